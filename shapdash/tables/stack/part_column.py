"""The column that tells which file or sheet each row is from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash import lexicon
from shapdash.arrays import Ints
from shapdash.columns import Kind
from shapdash.dates import read_dates
from shapdash.errors import InputError
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.stack.matching import column_key
from shapdash.tables.stack.names import (
    is_period,
    is_scenario,
    is_wave,
    is_year,
    pattern_of,
    periods_among,
    periods_and_rest,
)
from shapdash.tables.text import TEXT

_PERIOD_CONCEPTS = ("period", "scenario", "date", "year", "quarter", "month", "week")
_MOST_SCENARIOS = 4
_PARTS_OF_YEAR = {"month": "Month", "q #": "Quarter"}
_STRAYS = 0.02
"""The share of a file's rows, at either end, that may be dated into a neighbouring period."""


class PartColumn(NamedTuple):
    """A column of the parts' names. Its name, kind and place decide if it is the periods."""

    name: str
    labels: Sequence[str]
    """One for each part."""
    kind: Kind
    holds_periods: bool = False
    """If so it stands first, since of several columns of dates, the first holds the periods."""

    def added_to(self, grid: Grid, part_of_row: Ints) -> Grid:
        """Put it beside the grid's columns."""
        cells = Cells(pa.array(self.labels, TEXT).take(part_of_row))
        if self.holds_periods:
            return replace(grid, columns=[cells, *grid.columns], names=(self.name, *grid.names))
        return replace(grid, columns=[*grid.columns, cells], names=(*grid.names, self.name))


def plan_part_columns(
    names: Sequence[str],
    noun: str,
    kinds: Mapping[str, Kind],
    dates: Sequence[Cells],
    part_of_row: Ints,
) -> list[PartColumn]:
    """Decide on the column for parts with these names, in a table of these kinds and dates.

    Names such as "North 2024" and "South 2025" give two columns.
    """
    plain = noun.capitalize()
    if all(map(is_period, names)):
        return [_for_periods(names, plain, kinds, dates, part_of_row)]
    periods, rest = periods_and_rest(names)
    if periods and all(rest):
        places = pd.factorize(np.array(periods))[0]
        first = _for_periods(periods, plain, kinds, dates, places[part_of_row])
        return [first, PartColumn(_free_name([plain], [*kinds, first.name]), rest, "category")]
    title = plain if dates or _names_periods(kinds) else f"{plain} or period"
    return [PartColumn(_free_name([title], kinds), names, "category")]


def _for_periods(
    names: Sequence[str],
    plain: str,
    kinds: Mapping[str, Kind],
    dates: Sequence[Cells],
    period_of_row: Ints,
) -> PartColumn:
    def named(title: str, kind: Kind, *, holds_periods: bool = True) -> PartColumn:
        return PartColumn(_free_name([title, plain], kinds), names, kind, holds_periods)

    if all(map(is_scenario, names)) and len(set(names)) <= _MOST_SCENARIOS:
        return named("Scenario", "category")
    if all(map(is_wave, names)):
        return named("Wave", "date")

    # Dates that run on from part to part say more than the parts' names. Others, such as when
    # each customer joined, must not be taken for the periods.
    has_real_dates = any(_follow_the_periods(cells, period_of_row) for cells in dates)
    has_years = any(lexicon.is_word(column, "year") for column in kinds)
    has_months = any(lexicon.is_word(column, "month", "quarter") for column in kinds)
    if all(map(is_year, names)):
        if has_months and not has_years and not dates:
            return named("Year", "number")  # it is read together with the months
        return named("Year", "date", holds_periods=not has_real_dates)
    title = _PARTS_OF_YEAR.get(pattern_of(names[0]), "Period")
    if title != "Period" and has_years and not has_months and not dates:
        return named(title, "category")  # it is read together with the years
    return named(title, "date", holds_periods=not has_real_dates)


def _names_periods(kinds: Mapping[str, Kind]) -> bool:
    """Tell whether a column is named for periods, or the periods stand side by side."""
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    is_named = any(lexicon.has_word(name, *_PERIOD_CONCEPTS) for name in kinds)
    return is_named or len(periods_among(numbers)) > 1


def _free_name(wanted: list[str], taken: Iterable[str]) -> str:
    keys = set(map(column_key, taken))
    numbered = (f"{wanted[-1]} ({number})" for number in range(2, len(keys) + 3))
    return next(name for name in (*wanted, *numbered) if column_key(name) not in keys)


def _follow_the_periods(cells: Cells, period_of_row: Ints) -> bool:
    """Tell whether each period has a span of these dates to itself."""
    try:
        dates = read_dates(pd.Series(cells.text, dtype="str", name="date"))
    except InputError:
        return False
    if dates is None:
        return False
    readings = [days for days in (dates.days, dates.swapped) if days is not None]
    by_row = (np.append(days, np.datetime64("NaT", "D"))[dates.codes] for days in readings)
    return any(_are_apart(days, period_of_row) for days in by_row)


def _are_apart(days: np.ndarray, period_of_row: Ints) -> bool:
    numbers = pd.Series(np.where(np.isnat(days), np.nan, days.astype(np.int64)))
    by_period = numbers.groupby(period_of_row)
    starts, ends = by_period.quantile(_STRAYS), by_period.quantile(1 - _STRAYS)
    spans = sorted(zip(starts, ends, strict=True))
    return all(earlier[1] < later[0] for earlier, later in pairwise(spans))
