"""The columns that may hold totals among their values, and each value's figures."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash import lexicon, limits
from shapdash.analyses.change.records import (
    Records,
    columns_of,
    compared,
    for_records,
    has_factor_rows,
)
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Floats, Ints
from shapdash.change.factors import FormulaRecords
from shapdash.change.sums.grid import ItemGrid
from shapdash.columns import is_numeric
from shapdash.ratings import codes_of
from shapdash.tables.text import TEXT, matches

WHOLE, SUBTOTAL = 1e-4, 1e-2
"""What a name such as World, or Total Europe, does to the odds that a sum is a coincidence."""
_TOTAL, _ALL = lexicon.pattern("total"), lexicon.pattern("all")
_WHOLE_NAME = rf"(?i)^\W*({_TOTAL}|{lexicon.pattern('world')}|{_ALL}( \pL+[sn])?)\W*$"
_SUBTOTAL_NAME = rf"(?i)^\W*({_TOTAL}|{_ALL})\b|\b{_TOTAL}\W*$"
_COUNTRY = "(?-i:[A-Z][A-Z.]{1,3})"
_NATIONAL_NAME = rf"(?i)^({_TOTAL}\W*{_COUNTRY}|{_COUNTRY}\W*{_TOTAL})$"
"""Such as TotalUS, or UK total."""
_MOST_OTHER_COLUMNS = 20
_SMALL_TABLE = 50_000
"""In a longer one, a column with many values or with numbers is a detail of each record."""
_GLANCE = 2_000
_MOST_PERIODS = 60
_MOST_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class ValueFigures:
    """A column's values, in the order of the table, with their figures."""

    values: pd.Index
    rows: Ints
    """How many rows each has in the periods that were added up."""
    grids: list[ItemGrid]
    """One for records. A formula has one for each factor, since only some of them add up."""


def columns_to_check(setup: ChangeSetup, table: ChangeTable, records: Records) -> Iterator[str]:
    """List the items' columns, and then others by which the rows may be broken down."""
    if has_factor_rows(records):
        yield from setup.by if setup.by and len(setup.by) == 1 else ()
        return
    yield from setup.by or ()
    used = {*setup.columns, *columns_of(records, setup)}
    is_small = len(table.frame) <= _SMALL_TABLE
    found = 0
    for name in table.frame:
        if name not in used and found < _MOST_OTHER_COLUMNS:
            column = table.frame[name]
            if _may_break_down(column, is_small):
                found += 1
                yield name


def settled_codes(setup: ChangeSetup, table: ChangeTable, settled: list[str]) -> list[Ints]:
    """Code the rows by each column that the user has vouched for, or that is `settled`."""
    names = [*setup.columns_vouched_for, *settled]
    return [table.items([name])[0] for name in names if name in table.frame]


def _may_break_down(column: pd.Series, is_small: bool) -> bool:
    glance = column.iloc[:_GLANCE]
    if is_numeric(glance):
        return is_small and 2 < len(codes_of(column)) <= len(column) / 2
    if pd.api.types.infer_dtype(glance) not in ("string", "categorical", "mixed-integer"):
        return False
    return is_small or glance.nunique() <= limits.CATEGORIES


def figures_by(name: str, setup: ChangeSetup, table: ChangeTable, records: Records) -> ValueFigures:
    """Add up each measure by the column's values, in the compared and the latest periods."""
    return figures_of(*table.items([name]), setup, records)


def figures_of(codes: Ints, values: pd.Index, setup: ChangeSetup, records: Records) -> ValueFigures:
    """Do the same for any values, given each row's place among them."""
    codes = records.rows.codes if has_factor_rows(records) else for_records(codes, records)
    periods, pair = records.rows.periods, compared(setup, records)
    others = [place for place in reversed(range(len(periods.labels))) if place not in pair]
    places = [*pair, *others][: max(2, min(_MOST_PERIODS, _MOST_CELLS // len(values)))]
    # Rows of any further period, or of none, go to a last cell, which is then dropped.
    cell_of_period = np.full(len(periods.labels) + 1, len(places))
    cell_of_period[places] = np.arange(len(places))
    width = len(places) + 1
    cells = codes * width + cell_of_period[periods.codes]

    def added_up(numbers: Floats | None) -> Floats:
        sums = np.bincount(cells, numbers, len(values) * width)
        if numbers is not None and np.isnan(sums).any():
            sums = np.bincount(cells, np.nan_to_num(numbers), len(values) * width)
        return sums.reshape(-1, width)[:, :-1].astype(float)

    rows = added_up(None)
    usual_rows = float(np.median(rows[rows > 0]))
    priors = _priors(values)
    grids = [
        ItemGrid.of([added_up(numbers) for numbers in together], priors, usual_rows)
        for together in _measures(records)
    ]
    return ValueFigures(values, rows.sum(axis=1).astype(int), grids)


def _measures(records: Records) -> list[list[Floats]]:
    """List the sets of numbers that a total would have to sum."""
    if isinstance(records, FormulaRecords):
        return [[values] for values in records.values]
    if records.volumes is None:
        return [[records.amounts]]
    amounts = records.amounts * records.volumes if records.is_rate else records.amounts
    return [[amounts, records.volumes]]


def _priors(values: pd.Index) -> Floats:
    priors = np.ones(len(values))
    if values.dtype.kind == "O":
        labels = pa.array(values.astype("str"), TEXT)
        priors[matches(labels, _SUBTOTAL_NAME)] = SUBTOTAL
        priors[matches(labels, _WHOLE_NAME)] = WHOLE
        is_national = matches(labels, _NATIONAL_NAME)
        if ((priors < 1) | is_national).sum() == 1:  # beside others, it is a subtotal
            priors[is_national] = WHOLE
    return priors
