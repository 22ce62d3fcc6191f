"""The column that tells which file or sheet each row is from."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.columns import Kind
from shapdash.dates import month_number, read_dates
from shapdash.errors import InputError
from shapdash.tables.cells.grid import Cells
from shapdash.tables.stack.matching import column_key
from shapdash.tables.stack.names import is_period, is_scenario, is_wave, is_year, periods_among

_PERIOD_CONCEPTS = ("period", "scenario", "date", "year", "quarter", "month", "week")
_MOST_SCENARIOS = 4
_STRAYS = 0.02
"""The share of a file's rows, at either end, that may be dated into a neighbouring period."""


class PartColumn(NamedTuple):
    """Its name, kind and place, which decide whether it is taken for the table's periods."""

    name: str
    kind: Kind
    is_first: bool
    """Of several columns of dates, the first holds the periods."""


def plan_part_column(
    names: Sequence[str],
    noun: str,
    kinds: Mapping[str, Kind],
    dates: Sequence[Cells],
    heights: Sequence[int],
) -> PartColumn:
    """Decide on the column for parts with these names, in a table of these kinds and dates."""
    has_own_periods = bool(dates) or _names_periods(kinds)
    plain = noun.capitalize()
    if all(map(is_scenario, names)) and len(names) <= _MOST_SCENARIOS:
        return PartColumn(_free_name(["Scenario", plain], kinds), "category", True)
    if all(map(is_wave, names)):
        return PartColumn(_free_name(["Wave", plain], kinds), "date", True)
    if not all(map(is_period, names)):
        title = plain if has_own_periods else f"{plain} or period"
        return PartColumn(_free_name([title], kinds), "category", False)

    # Dates that run on from part to part say more than the parts' names. Others, such as when
    # each customer joined, must not be taken for the periods.
    has_real_dates = any(_follow_the_parts(cells, heights) for cells in dates)
    if all(map(is_year, names)):
        name = _free_name(["Year", plain], kinds)
        has_months = any(lexicon.is_word(column, "month", "quarter") for column in kinds)
        if name == "Year" and has_months and not dates:
            return PartColumn(name, "number", False)  # it is read together with the months
    else:
        name = _free_name(["Month" if all(map(month_number, names)) else "Period", plain], kinds)
        if any(lexicon.is_word(column, "year") for column in kinds):
            name = _free_name(["Period", plain], kinds)
    return PartColumn(name, "date", not has_real_dates)


def _names_periods(kinds: Mapping[str, Kind]) -> bool:
    """Tell whether a column is named for periods, or the periods stand side by side."""
    numbers = [name for name, kind in kinds.items() if kind == "number"]
    is_named = any(lexicon.is_word(name, *_PERIOD_CONCEPTS) for name in kinds)
    return is_named or len(periods_among(numbers)) > 1


def _free_name(wanted: list[str], taken: Mapping[str, Kind]) -> str:
    keys = set(map(column_key, taken))
    numbered = (f"{wanted[-1]} ({number})" for number in range(2, len(keys) + 3))
    return next(name for name in (*wanted, *numbered) if column_key(name) not in keys)


def _follow_the_parts(cells: Cells, heights: Sequence[int]) -> bool:
    """Tell whether each part has a span of these dates to itself."""
    try:
        dates = read_dates(pd.Series(cells.text, dtype="str", name="date"))
    except InputError:
        return False
    if dates is None:
        return False
    readings = [days for days in (dates.days, dates.swapped) if days is not None]
    return any(
        _are_apart(np.append(d, np.datetime64("NaT"))[dates.codes], heights) for d in readings
    )


def _are_apart(days: np.ndarray, heights: Sequence[int]) -> bool:
    spans = []
    for own in np.split(days, np.cumsum(heights)[:-1]):
        known = own[~np.isnat(own)].astype(np.int64)
        if not len(known):
            return False
        spans.append(np.quantile(known, [_STRAYS, 1 - _STRAYS]).tolist())
    return all(earlier[1] < later[0] for earlier, later in pairwise(sorted(spans)))
