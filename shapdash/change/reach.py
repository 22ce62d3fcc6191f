"""How far a table's dates reach, and whether a stretch without rows is more than chance."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.change.calendars import ONE_DAY, Calendar, Day, Span, as_date, month_of

_CHANCE = 0.02
"""A pause that is rarer than this is taken for missing rows."""
_ENOUGH_GAPS, _NEAR_GAPS = 50, 200
_SLIGHT = 0.02
"""Of a period, or of the rows."""
_MOST = 0.75
"""Of a period."""
_PLAIN_HOLE, _SHORTEST_HOLE = 0.08, 7
"""Of a period, which is just under a month of a year; and in days."""
_HOLIDAYS = ("01-01", "12-24", "12-25", "12-26", "12-31")
"""Days on which so many close that they are never missed."""


@dataclass(frozen=True, eq=False)
class Reach:
    """The days that have figures.

    Time is counted in steps, on each of which rows are to be expected: months for monthly or
    coarser figures, and otherwise the days of the week that are in use. Weekly figures use one.
    """

    days: np.ndarray
    """Each once, and in order."""
    rows: Ints
    sizes: Floats
    """For each day, its number of rows and the size of its amounts."""

    @classmethod
    def of(cls, days: np.ndarray, rows: Ints, sizes: Floats) -> "Reach | None":
        """Add up the counts of days that may repeat, in any order. None if none has a figure.

        Zeros at the end are taken to be still to come, if they outlast any run of zeros before.
        """
        is_used = ~np.isnat(days) & (rows > 0)
        distinct, places = np.unique(days[is_used], return_inverse=True)
        counts = np.bincount(places, rows[is_used]).astype(np.int64)
        reach = cls(distinct, counts, np.bincount(places, sizes[is_used]).astype(float))
        filled = np.flatnonzero(reach.sizes)
        if not len(filled):
            return None
        is_to_come = len(distinct) - filled[-1] > np.diff(filled).max(initial=1)
        return reach._part(slice(filled[-1] + 1)) if is_to_come else reach

    @cached_property
    def is_monthly(self) -> bool:
        """Whether one day stands for a month, a quarter or a year."""
        return len(np.unique(self.days.astype("datetime64[M]"))) > 0.9 * len(self.days)

    @property
    def is_quarterly(self) -> bool:
        """Whether one day stands for a quarter."""
        return self.is_monthly and _usual_pause(self._gaps) == 2 and not (self._positions % 3).any()

    @cached_property
    def weekdays(self) -> list[bool]:
        """From Monday on, whether each day of the week is in use."""
        counts = np.bincount((self.days.astype(np.int64) + 3) % 7, minlength=7)
        if self.is_monthly or counts.max() < 2:
            return [True] * 7
        return [bool(count > 0.2 * counts.max()) for count in counts]

    @property
    def is_weekly(self) -> bool:
        """Whether one day stands for a week."""
        return sum(self.weekdays) == 1

    @property
    def is_dense(self) -> bool:
        """Whether nearly every step has rows."""
        return self.is_quarterly or _usual_pause(self._gaps) <= 1

    @property
    def step_name(self) -> str:
        """What its steps are called."""
        if self.is_monthly or self.is_weekly:
            return "month" if self.is_monthly else "week"
        return "day" if all(self.weekdays) else "working day"

    @cached_property
    def open_days(self) -> np.busdaycalendar:
        """The days on which rows are to be expected."""
        years = np.unique(self.days.astype("datetime64[Y]"))
        holidays = np.array([f"{year}-{day}" for year in years for day in _HOLIDAYS], "M8[D]")
        holidays = holidays[:0] if self.is_weekly else np.setdiff1d(holidays, self.days)
        return np.busdaycalendar(self.weekdays, holidays)

    @property
    def span(self) -> Span:
        """From its first day to its last; for monthly figures, in whole months."""
        if not self.is_monthly:
            return Span(self.days[0], self.days[-1])
        first = month_of(self.days[0])
        return Span.of_months(first, month_of(self.days[-1]) - first + 1)

    def steps(self, span: Span) -> int:
        """Count the steps in a span."""
        if not span.days:
            return 0
        if self.is_monthly:
            return month_of(span.last) - month_of(span.first) + 1
        return int(np.busday_count(span.first, span.last + ONE_DAY, busdaycal=self.open_days))

    def rows_in(self, span: Span) -> int:
        """Count the rows in a span."""
        return int(self.rows[span.holds(self.days)].sum())

    @cached_property
    def _positions(self) -> Ints:
        """For each day, the number of steps since the first."""
        if self.is_monthly:
            months = Calendar("month").numbers(self.days)
            return np.asarray(months - months[0])
        steps = np.busday_count(self.days[0], self.days, busdaycal=self.open_days)
        return np.asarray(steps, dtype=np.int64)

    @cached_property
    def _gaps(self) -> Ints:
        """The numbers of steps without rows, between those with some."""
        return np.asarray(np.diff(np.unique(self._positions)) - 1)

    def covered(self, period: Span) -> Span:
        """Give the part of a period that is neither before the rows begin, nor after they end."""
        first, last = period.first, period.last
        if self._is_missed(Span(first, self.span.first - ONE_DAY), period, self._gaps[:_NEAR_GAPS]):
            first = self._rounded(self.span.first).first
        if self._is_missed(Span(self.span.last + ONE_DAY, last), period, self._gaps[-_NEAR_GAPS:]):
            last = self._rounded(self.span.last).last
        return Span(first, last).within(period)

    def lack(self, period: Span) -> str:
        """Say what a period lacks at its start or its end, if anything."""
        covered = self.covered(period)
        if not covered.days:
            return "has only a few stray rows"
        return "" if covered == period else f"has figures only for {covered.label}"

    def _is_missed(self, empty: Span, period: Span, gaps: Ints) -> bool:
        if not empty.days:
            return False
        steps = self.steps(empty)
        if empty.days <= _SLIGHT * period.days and steps <= self._gaps.max(initial=0):
            return False
        # However sparse the sales, the first days of a month do not stand for all of it.
        is_most = not self.is_monthly and steps > 0 and empty.days > _MOST * period.days
        return steps > _usual_pause(gaps) or is_most or empty.days >= period.days

    def _rounded(self, day: Day) -> Span:
        """Widen a day to each end of its month or quarter that is no more than a pause away."""
        pause = min(_usual_pause(self._gaps), 3)
        calendar = Calendar("quarter" if self.is_quarterly else "month")
        around = calendar.span(calendar.number(day))
        is_early = self.steps(Span(around.first, day - ONE_DAY)) <= pause
        is_late = self.steps(Span(day + ONE_DAY, around.last)) <= pause
        return Span(around.first if is_early else day, around.last if is_late else day)

    def holes(self, period: Span) -> list[Span]:
        """List the plain stretches of a period that have no rows, the longest first."""
        days = self.days[period.holds(self.days)]
        lasts, firsts = days, days
        if self.is_monthly:
            months = days.astype("datetime64[M]")
            firsts, lasts = months.astype("M8[D]"), (months + 1).astype("M8[D]") - ONE_DAY
        starts = np.append(period.first, lasts + ONE_DAY)
        ends = np.append(firsts - ONE_DAY, period.last)
        least = max(_PLAIN_HOLE * period.days - 2, _SHORTEST_HOLE)  # February counts in a year
        is_long = (ends - starts) / ONE_DAY + 1 >= least
        holes = map(Span, starts[is_long], ends[is_long])
        # Among many chance pauses, the longest is well over the usual.
        longest = _usual_pause(self._gaps) * (2 if self.is_dense else 4)
        plain = [hole for hole in holes if self.steps(hole) > longest]
        return sorted(plain, key=lambda hole: -hole.days)

    def without_strays(self) -> "Reach":
        """Leave out the few rows that lie well before or after the rest, as mistyped dates do."""
        positions, pause = self._positions, _usual_pause(self._gaps)
        end = _bulk(positions, self.rows, pause)
        start = len(positions) - _bulk(positions[-1] - positions[::-1], self.rows[::-1], pause)
        if end < len(positions) and self._is_off_season(Span(self.days[end], self.days[-1]), -12):
            end = len(positions)
        if start and self._is_off_season(Span(self.days[0], self.days[start - 1]), 12):
            start = 0
        return self._part(slice(start, end))

    def _is_off_season(self, thin: Span, months: int) -> bool:
        """Tell whether a stretch with few rows had about as few in another year."""
        other = thin.months_later(months)
        is_known = other.within(self.span) == other and 28 <= thin.days < 365
        return is_known and 0 < self.rows_in(other) <= 3 * self.rows_in(thin)

    def without_partial_end(self) -> "Reach":
        """Leave out the last day, week or month if it has far less than those before it."""
        last = as_date(self.days[-1])
        if len(self.days) < 5 or (f"{last:%m-%d}" in _HOLIDAYS and "day" in self.step_name):
            return self
        # Saturdays are held against Saturdays, if there are enough.
        alike = np.flatnonzero((self.days[-1] - self.days[:-1]).astype(np.int64) % 7 == 0)[-4:]
        if self.is_monthly or len(alike) < 2:
            alike = np.arange(len(self.days) - 5, len(self.days) - 1)
        has_few_rows = falls_short(self.rows[-1], self.rows[alike])
        # A row for each day and product is there from the morning on, but with little in it.
        is_steady = "day" in self.step_name and np.ptp(self.rows[[*alike, -1]]) == 0
        is_small = is_steady and self.sizes[-1] < 0.5 * self.sizes[-29:-1].min()
        return self._part(slice(-1)) if has_few_rows or is_small else self

    def _part(self, kept: slice) -> "Reach":
        return replace(self, days=self.days[kept], rows=self.rows[kept], sizes=self.sizes[kept])


def falls_short(rows: int, earlier: Ints) -> bool:
    """Tell whether a count is well below the least of some earlier ones, and not by chance."""
    least = float(earlier.min())
    return bool(rows < min(0.7 * least, least - 2 * math.sqrt(least)))


def _usual_pause(gaps: Ints) -> int:
    """Give the most steps in a row that may have no rows by chance, or by a regular spacing."""
    if len(gaps) >= _ENOUGH_GAPS:
        return int(np.quantile(gaps, 1 - _CHANCE, method="lower"))
    if len(gaps) > 2:  # the longest may be a hole
        gaps = np.sort(gaps)[:-1]
    if not len(gaps) or np.ptp(gaps) == 0:
        return int(gaps.max(initial=0))
    # Too few to show their own spread, so each step is taken to be empty by the same chance.
    empty = gaps.sum() / (gaps.sum() + len(gaps))
    return int(math.log(_CHANCE) / math.log(empty))


def _bulk(positions: Ints, rows: Ints, pause: int) -> int:
    """Count the days before the rows thin out for good, to a tenth of their recent rate."""
    so_far = np.cumsum(rows)
    most_strays = max(2, _SLIGHT * so_far[-1])
    earliest = int(np.searchsorted(so_far, so_far[-1] - most_strays))
    recent = int(np.searchsorted(so_far, 0.7 * so_far[earliest]))
    if earliest - recent < 2:
        return len(rows)
    rate = (so_far[earliest] - so_far[recent]) / max(positions[earliest] - positions[recent], 1)
    surplus = (so_far - 0.2 * rate * positions)[earliest:]
    last = earliest + int(surplus.argmax())
    steps = positions[-1] - positions[last]
    is_thin = so_far[-1] - so_far[last] <= 0.1 * rate * steps
    return last + 1 if is_thin and steps > 2 * pause else len(rows)
