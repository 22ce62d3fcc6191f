"""A column of dates as a whole: how far its figures reach, and which periods they fill."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from shapdash.analyses.change.periods.headers import names_period
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.calendars import Calendar, Span, month_of
from shapdash.change.coverage import names_time, shared_spans
from shapdash.change.reach import Reach
from shapdash.dates import Dates
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import count, quoted

_WHOLE = 0.92
"""Of a period: over eleven months of a year."""


def yardstick(setup: ChangeSetup, table: ChangeTable) -> ChangeTable:
    """Give the table that shows how far the data goes, which is the one before the filter.

    A product that stopped selling in June does not make the year end then. A filter on a column of
    time, or on Budget and Actual, does say where the periods end.
    """
    columns = setup.row_filter.columns
    if table.unfiltered is None or not columns:
        return table
    only = [str(value) for values in setup.only.values() for value in values]
    without = [str(value) for values in setup.without.values() for value in values]
    is_timed = any(names_time(name) or name in (setup.period, setup.year) for name in columns)
    if is_timed or any(map(names_period, [*only, *without])):
        return table
    with suppress(InputError):  # the filter may be there to leave unreadable dates out
        if not setup.period or table.unfiltered.table.periods(setup).labels:
            return table.unfiltered.table
    return table


@dataclass(frozen=True, eq=False)
class Entries:
    """The rows of one period, or of all, and their amounts."""

    rows: Bools
    """Those that are not empty."""
    amounts: Floats | None
    """None where 0 is a figure like any other, as in an average."""

    @classmethod
    def of(cls, setup: ChangeSetup, table: ChangeTable, side: int = 0) -> "Entries":
        """Take every row of the amount's column, or of one of the two that stand side by side."""
        name = dict(enumerate(setup.amounts)).get(side if setup.is_side_by_side else 0)
        if setup.method != "records" or name not in table.numbers:
            return cls(np.ones(len(table.frame), dtype=bool), None)
        amounts = table.frame[name].to_numpy(dtype=float, na_value=np.nan)
        return cls(~np.isnan(amounts), None if setup.per_unit else amounts)

    def among(self, rows: Bools) -> "Entries":
        """Keep some of the rows."""
        return replace(self, rows=self.rows & rows)

    def counted(self, codes: Ints, size: int) -> tuple[Ints, Floats]:
        """For each code from 0 up, give the number of rows and the size of their amounts."""
        places = np.where(self.rows, codes, -1) + 1
        rows = np.bincount(places, minlength=size + 1)[1:]
        if self.amounts is None:
            return rows, rows.astype(float)
        return rows, np.bincount(places, np.abs(self.amounts), size + 1)[1:].astype(float)

    def reach(self, dates: Dates) -> Reach | None:
        """Find the days that have figures."""
        return Reach.of(dates.days, *self.counted(dates.codes, len(dates.days)))


@dataclass(frozen=True, eq=False)
class Timeline:
    """The days that have figures, as periods of one calendar see them."""

    calendar: Calendar
    own: Reach
    """Of the rows that pass the filter."""
    reach: Reach
    """Of the whole file, without any stray rows or an unfinished last day."""
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, setup: ChangeSetup, table: ChangeTable, calendar: Calendar) -> "Timeline":
        """Look at the setup's column of dates."""
        own = reach_of(setup, table)
        whole = reach_of(setup, yardstick(replace(setup, every="year"), table))
        bulk = whole.without_strays()
        reach = bulk.without_partial_end()
        if np.diff(calendar.numbers(bulk.days[-3:])).all():
            reach = bulk  # each step is a period, so a thin one cannot be cut, and is asked about
        return cls(calendar, own, reach, _set_aside(setup, whole, bulk, reach))

    @property
    def begun(self) -> list[int]:
        """The numbers of the periods that have figures, other than stray ones."""
        days = self.own.days[self.reach.span.holds(self.own.days)]
        numbers: list[int] = np.unique(self.calendar.numbers(days)).tolist()
        return numbers

    @property
    def whole(self) -> list[int]:
        """Those of them that the file covers, or so nearly that a cut costs little."""
        spans = {number: self.calendar.span(number) for number in self.begun}
        return [
            n for n, span in spans.items() if self.reach.covered(span).days > _WHOLE * span.days
        ]

    def shared_days(self, numbers: list[int]) -> int:
        """Count the days that two periods share."""
        if len(numbers) != 2:
            return 0
        periods = [self.calendar.span(number) for number in numbers]
        return min(span.days for span in shared_spans(periods, [self.reach] * 2))


def _set_aside(setup: ChangeSetup, whole: Reach, bulk: Reach, reach: Reach) -> tuple[Note, ...]:
    """Tell of the stray rows that `bulk` goes without, and of a last day that `reach` does."""
    sentences = []
    strays = int(whole.rows.sum() - bulk.rows.sum())
    if strays:
        sentences.append(
            f"The periods go by {bulk.span.label}, since {quoted(setup.period)} has only "
            f"{count(strays, 'row')} outside that."
        )
    if reach is not bulk:
        day = bulk.days[-1]
        last = Span.of_months(month_of(day), 1) if bulk.is_monthly else Span(day, day)
        sentences.append(
            f"The last {bulk.step_name}, {last.label}, has far less than those before it, and "
            "counts as unfinished."
        )
    return tuple(Note(sentence, "assumption") for sentence in sentences)


def reach_of(setup: ChangeSetup, table: ChangeTable) -> Reach:
    """Find the days of the setup's column of dates that have figures; failing those, rows."""

    def work() -> Reach:
        dates = table.settled_dates(setup)
        all_rows = Entries(np.ones(len(table.frame), dtype=bool), None)
        reach = Entries.of(setup, table).reach(dates) or all_rows.reach(dates)
        if reach is None:
            raise InputError(f"No row has a date in {quoted(setup.period)}.")
        return reach

    dating = setup.period, setup.year, setup.day_first
    return table.remembered(("reach", dating, setup.method, setup.amounts, setup.per_unit), work)
