"""Spans of days: weeks, months, quarters, calendar or fiscal years, and ranges of dates."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Literal, TypeAlias

import numpy as np

from shapdash.arrays import Bools, Ints
from shapdash.dates import read_day
from shapdash.errors import InputError
from shapdash.words import quoted

Day: TypeAlias = np.datetime64
Grain: TypeAlias = Literal["week", "month", "quarter", "year"]
MONTHS_IN: dict[Grain, int] = {"week": 0, "month": 1, "quarter": 3, "year": 12}
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
ONE_DAY = np.timedelta64(1, "D")
THROUGH = ".."
"""Stands between the two ends of a range of dates."""
_FIRST_MONDAY = np.datetime64("1969-12-29")
_WEEK = re.compile(r"(?P<year>\d{4})[- ]?w(?P<week>\d\d?)|w(?P<first>\d\d?)[- ](?P<then>\d{4})")
_FISCAL = re.compile(r"(?:q([1-4])[- ])?fy ?(\d\d|\d{4})(/\d\d)?(?:[- ]q([1-4]))?")


def as_date(day: Day) -> date:
    """Turn NumPy's day into Python's."""
    moment: date = day.astype("datetime64[D]").item()
    return moment


def day_label(day: Day) -> str:
    """Write a day as in "1 Feb 2024"."""
    moment = as_date(day)
    return f"{moment.day} {MONTHS[moment.month - 1][:3]} {moment.year}"


def month_of(day: Day) -> int:
    """Count the months from January 1970 to a day's."""
    return int(day.astype("datetime64[M]").astype(np.int64))


def first_of(month: int) -> Day:
    """Give the first day of a month that is counted from January 1970."""
    return np.datetime64(month, "M").astype("datetime64[D]")


def months_later(day: Day, months: int) -> Day:
    """Give the same day of another month. One that the month lacks becomes the next one's first."""
    month = month_of(day)
    return min(first_of(month + months) + (day - first_of(month)), first_of(month + months + 1))


@dataclass(frozen=True, order=True)
class Span:
    """The days from one to another, with both of them."""

    first: Day
    last: Day

    @classmethod
    def of_months(cls, first: int, months: int) -> "Span":
        """Make a span of whole months."""
        return cls(first_of(first), first_of(first + months) - ONE_DAY)

    @property
    def days(self) -> int:
        """Its length, which is 0 if it ends before it begins."""
        return max(int((self.last - self.first) / ONE_DAY) + 1, 0)

    @property
    def is_whole_months(self) -> bool:
        """Whether it begins and ends with a month."""
        return as_date(self.first).day == 1 and month_of(self.last + ONE_DAY) > month_of(self.last)

    @property
    def text(self) -> str:
        """The way that an option names it."""
        return f"{self.first}{THROUGH}{self.last}"

    @property
    def label(self) -> str:
        """Its shortest name, such as "1 Mar–15 Apr 2024" or "Jul 2024–Jun 2025"."""
        first, last = day_label(self.first).split(), day_label(self.last).split()
        if self.is_whole_months:
            first, last = first[1:], last[1:]
        for shared in range(len(first), 0, -1):
            if first[-shared:] == last[-shared:]:
                first = first[:-shared]
                break
        return "–".join(filter(None, (" ".join(first), " ".join(last))))

    def holds(self, days: np.ndarray) -> Bools:
        """Mark the days that fall in it."""
        return np.asarray((days >= self.first) & (days <= self.last))

    def within(self, other: "Span") -> "Span":
        """Keep the days that the other has too."""
        return Span(max(self.first, other.first), min(self.last, other.last))

    def months_later(self, months: int) -> "Span":
        """Move it by whole months. The end of a month stays the end of a month."""
        end = months_later(self.last + ONE_DAY, months)
        return Span(months_later(self.first, months), end - ONE_DAY)

    def days_later(self, days: int) -> "Span":
        """Move it by some days."""
        return Span(self.first + days * ONE_DAY, self.last + days * ONE_DAY)

    def moved(self, source: "Span", target: "Span") -> "Span":
        """Find the part of `target` that matches this part of `source`."""
        if as_date(source.first).day == as_date(target.first).day and source.days > 7:
            part = self.months_later(month_of(target.first) - month_of(source.first))
        else:
            part = self.days_later(int((target.first - source.first) / ONE_DAY))
        last = target.last if self.last == source.last else part.last
        return Span(part.first, last).within(target)


@dataclass(frozen=True)
class Calendar:
    """Periods of one length, numbered from 1970. Weeks are those of ISO 8601."""

    grain: Grain
    fiscal_start: int = 1

    @property
    def _offset(self) -> int:
        return 0 if self.grain == "month" else self.fiscal_start - 1

    def numbers(self, days: np.ndarray) -> Ints:
        """Give the number of each day's period."""
        if self.grain == "week":
            return np.asarray((days - _FIRST_MONDAY).astype(np.int64) // 7)
        months = days.astype("datetime64[M]").astype(np.int64)
        return np.asarray((months - self._offset) // MONTHS_IN[self.grain])

    def number(self, day: Day) -> int:
        """Give the number of one day's period."""
        return int(self.numbers(np.array([day]))[0])

    def span(self, number: int) -> Span:
        """Give a period's days."""
        if self.grain == "week":
            return Span(_FIRST_MONDAY, _FIRST_MONDAY + 6 * ONE_DAY).days_later(7 * number)
        months = MONTHS_IN[self.grain]
        return Span.of_months(number * months + self._offset, months)

    def label(self, number: int) -> str:
        """Name a period, as in "W07 2024", "Mar 2024", "Q1 2024" or "FY2024/25"."""
        if self.grain == "week":
            year, week, _ = as_date(self.span(number).first).isocalendar()
            return f"W{week:02} {year}"
        years, month = divmod(number * MONTHS_IN[self.grain], 12)
        name = f"FY{1970 + years}/{(1971 + years) % 100:02}" if self._offset else str(1970 + years)
        within = {"month": MONTHS[month][:3], "quarter": f"Q{month // 3 + 1}", "year": ""}
        return f"{within[self.grain]} {name}".strip()

    def year_before(self, number: int) -> int:
        """Give the number of the same period a year earlier. For a week, that is 52 weeks."""
        return number - (52 if self.grain == "week" else 12 // MONTHS_IN[self.grain])


def read_period(label: str, fiscal_start: int = 1) -> tuple[Calendar, int] | None:
    """Read a week, month, quarter or year. A fiscal year goes by the year in which it ends."""
    text = label.strip().casefold()
    week = _WEEK.fullmatch(text)
    if week:
        year, number = int(week["year"] or week["then"]), int(week["week"] or week["first"])
        try:
            monday = np.datetime64(date.fromisocalendar(year, number, 1))
        except ValueError:
            return None
        return Calendar("week"), Calendar("week").number(monday)
    fiscal = _FISCAL.fullmatch(text)
    if fiscal:
        leading, written, into_next, trailing = fiscal.groups()
        year = int(written) + (2000 if len(written) == 2 else 0) + bool(into_next)
        text = f"{year}-q{leading or trailing}" if leading or trailing else str(year)
    grain: Grain | None
    if re.fullmatch(r"(18|19|20|21)\d\d", text):
        grain, day = "year", np.datetime64(f"{text}-01-01")
    else:
        day, grain = read_day(text)
    if grain is None:
        return None
    if grain != "month" and fiscal_start > 1:
        day = months_later(day, fiscal_start - 13)
    calendar = Calendar(grain, fiscal_start)
    return calendar, calendar.number(day)


def is_range(label: str | None) -> bool:
    """Tell whether a period is named by its two ends."""
    return THROUGH in (label or "")


def read_span(label: str, fiscal_start: int = 1) -> Span:
    """Read a range such as 2024-03-01..2024-04-15 or 2024-01..2024-06, or else one period."""
    ends = []
    for end in label.split(THROUGH, 1):
        period = read_period(end, fiscal_start)
        day, _ = read_day(end)
        if period is None and np.isnat(day):
            raise InputError(
                f"{quoted(label)} is no range of dates. Write one as in 2024-03-01..2024-04-15."
            )
        ends.append(period[0].span(period[1]) if period else Span(day, day))
    span = Span(ends[0].first, ends[-1].last)
    if not span.days:
        raise InputError(f"The range {quoted(label)} ends before it begins.")
    return span
