"""A few thousand rows from all over a table, on which its columns are tried out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Floats, Ints
from shapdash.change import side_by_side
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.lexicon import has_word

SAMPLE_ROWS = 4_000
_RUN = 20
"""Rows are taken in runs, which keep the lines of an order together."""
_LARGEST = 1e100
_YEARS = 1900, 2100
_STRAYS = 0.05
_FEWEST_NUMBERED = 30
_MOST_SKIPPED = 1.5
"""The range of the rows' numbers, over the count of rows."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Some of a table's rows. Side by side, each is a record for either period."""

    table: ChangeTable
    rows: Ints
    period: str | None
    year: str | None
    sides: tuple[str, ...]
    """The amount's two columns, if periods are side by side."""
    _codes: dict[str, Ints] = field(default_factory=dict)

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """By the name of each figure, its column, or its two side by side."""
        numbers = number_columns(self.table, self.period, self.year)
        if not self.sides:
            return {name: (name,) for name in numbers if not self.holds_labels(name)}
        shared, before, after = side_by_side.shared_and_own(*self.sides)
        pairs = side_by_side.measures(numbers, before, after)
        columns = {stem: tuple(map(str, pair)) for stem, pair in pairs.items()}
        return columns if self.sides in columns.values() else columns | {shared: self.sides}

    @cached_property
    def figures(self) -> dict[str, Floats]:
        """By name, the values of each figure."""
        return {name: self.values(columns) for name, columns in self.columns.items()}

    def name_of(self, columns: Sequence[str]) -> str:
        """Find the figure that is in this column, or in these two."""
        names = (name for name, own in self.columns.items() if own == tuple(columns))
        return next(names, columns[0] if columns else "")

    def values(self, columns: Sequence[str]) -> Floats:
        """Read a column, or two side by side. No column gives ones, and words give NaN."""
        if not columns:
            return np.ones(len(self.rows) * (len(self.sides) or 1))
        names = (columns[0], columns[-1]) if self.sides else columns[:1]
        return np.concatenate([self._numbers(name) for name in names])

    def _numbers(self, name: str) -> Floats:
        column = self.table.frame[name].iloc[self.rows]
        if not is_numeric(column):
            return np.full(len(column), np.nan)
        values = column.to_numpy(dtype=float, na_value=np.nan)
        return np.where(np.abs(values) < _LARGEST, values, np.nan)

    def codes(self, name: str) -> Ints:
        """Number each record's value in a column from 0, with -1 for an empty cell."""
        if name not in self._codes:
            codes = pd.factorize(self.table.frame[name].iloc[self.rows])[0]
            self._codes[name] = np.tile(codes, len(self.sides) or 1)
        return self._codes[name]

    def levels(self, name: str) -> int:
        """Count a column's different values."""
        return int(self.codes(name).max(initial=-1)) + 1

    def groups(self, names: Sequence[str]) -> Ints:
        """Number each record's combination of values in these columns."""
        groups = np.zeros(len(self.times), dtype=np.intp)
        for name in names:
            groups = pd.factorize(groups * (self.levels(name) + 1) + self.codes(name) + 1)[0]
        return groups

    def determines(self, name: str, other: str) -> bool:
        """Tell whether records that share one column's value nearly all share the other's."""
        values, pairs = (int(self.groups(names).max()) + 1 for names in ([name], [name, other]))
        return pairs - values <= _STRAYS * (len(self.times) - values)

    @cached_property
    def times(self) -> Ints:
        """For each record, a number that is the same within a period, and rises with its date."""
        if self.sides:
            return np.repeat([0, 1], len(self.rows))
        if not self.period:
            return np.zeros(len(self.rows), dtype=np.intp)
        try:
            dates = self.table.dates(self.period, self.year)
        except InputError:  # which the user is told when the periods are cut
            dates = None
        if dates is None or not len(dates.days):
            return self.codes(self.period)
        days: Ints = dates.days.view(np.int64)[dates.codes[self.rows]]
        return days

    def is_money(self, name: str) -> bool:
        """Tell whether a figure has a currency, or is not all whole numbers."""
        return bool(self.table.currency(self.columns[name][0])) or not is_whole(self.figures[name])

    def holds_labels(self, name: str) -> bool:
        """Tell whether a column's numbers are codes, years or row numbers, which nobody adds up."""
        is_dated = headers.ends_in(name, "year")
        is_about_things = headers.ends_in(name, "product", "segment")
        is_about_people = headers.ends_in(name, "person")
        is_code = headers.names_code(name) or headers.is_calendar_word(name)
        if not (is_code or is_dated or is_about_things or is_about_people):
            return role_of(name) == "unknown" and self._numbers_the_rows(name)
        values = self._numbers(name)
        if name in self.table.currencies or not is_whole(values):
            return False
        if is_code or (role_of(name) == "sales" and has_word(name, "order")):  # Sales Order Item
            return True
        if is_dated:
            return not ((values < _YEARS[0]) | (values > _YEARS[1])).any()
        if role_of(name) == "sales":  # a Sales Region is numbered from 1, unlike Sales Staff
            return bool(np.nanmax(values, initial=0) <= 2 * self.levels(name) <= len(values))
        return is_about_things and role_of(name) == "unknown" and not has_word(name, "counted")

    def _numbers_the_rows(self, name: str) -> bool:
        """Tell whether each row has a whole number of its own, and few numbers are skipped."""
        whole = self.table.unfiltered.table if self.table.unfiltered else self.table
        column = whole.frame[name]
        if len(column) < _FEWEST_NUMBERED or self.levels(name) < len(self.rows):
            return False

        def is_numbered() -> bool:
            is_dense = float(column.max()) - float(column.min()) < _MOST_SKIPPED * len(column)
            return is_dense and column.is_unique

        return is_whole(self._numbers(name)) and whole.remembered(("numbered", name), is_numbered)


def sample_of(setup: ChangeSetup, table: ChangeTable) -> Sample:
    """Sample the table, once for each way of laying out its periods."""
    sides = setup.amounts if setup.is_side_by_side and len(setup.amounts) == 2 else ()
    layout = setup.period, setup.year, sides
    return table.remembered(
        ("sample", layout), lambda: Sample(table, spread_rows(len(table.frame)), *layout)
    )


def spread_rows(rows: int) -> Ints:
    """Choose runs of rows at even distances, from the first row to the last."""
    if rows <= SAMPLE_ROWS:
        return np.arange(rows)
    starts = np.linspace(0, rows - _RUN, SAMPLE_ROWS // _RUN).astype(np.intp)
    return np.add.outer(starts, np.arange(_RUN)).ravel()


def number_columns(table: ChangeTable, period: str | None, year: str | None) -> list[str]:
    """List the columns of numbers, less the periods and those that were read as IDs or dates."""
    numbers = (name for name in table.numbers if table.kinds[name] not in ("ID", "date"))
    return [name for name in numbers if name not in (period, year, *table.numbered_days)]


def has_amount(setup: ChangeSetup) -> bool:
    """Tell whether the amount is chosen: its column, or two different ones side by side."""
    return len(set(setup.amounts)) == (2 if setup.is_side_by_side else 1)


def line_amounts(setup: ChangeSetup, sample: Sample) -> Floats:
    """Give what each record adds to the total of the setup's amount."""
    amounts = sample.values(setup.amounts)
    return amounts * sample.values(setup.volumes) if setup.is_rate else amounts


def taken_off(values: Floats) -> Floats:
    """Drop the minus signs that a ledger gives to a cost or a discount."""
    return -values if np.nansum(values) < 0 else values


def is_whole(values: Floats) -> bool:
    """Tell whether no value has a fraction."""
    return not (values % 1 > 0).any()


def ratio(above: Floats, below: Floats) -> Floats:
    """Divide, with NaN in place of a division by zero."""
    with np.errstate(all="ignore"):
        quotients = above / below
    return np.where(np.isfinite(quotients), quotients, np.nan)


def typical(values: Floats) -> float:
    """Take the median of the values that there are. NaN if there are none."""
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan
