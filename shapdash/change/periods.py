"""Which period each row is in: a value of a column, or a span of days that its date falls in."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from shapdash import lexicon, limits
from shapdash.arrays import Bools, Ints
from shapdash.change.calendars import MONTHS_IN, Calendar, Span, read_period, read_span
from shapdash.columns import find_column
from shapdash.dates import Dates, month_number, read_dates
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import count, name_key, quoted, quoted_listing, suggestion, verb

_FEW_UNDATED = 0.02
"""Of the rows."""
_YEAR = re.compile(r"\d{4}|(?<=fy)\d\d|(?<=fy )\d\d|(?<=')\d\d")
_SEASONS = ("spring", "summer", "autumn", "winter")


@dataclass(frozen=True, eq=False)
class Periods:
    """A table's periods, and the rows of each."""

    column: str
    codes: Ints
    """For each row, its place among `labels`, or -1."""
    labels: tuple[str, ...]
    """Earliest first, as far as that can be told."""
    notes: tuple[Note, ...] = ()
    dates: Dates | None = None
    spans: tuple[Span, ...] = ()
    """If they go by `dates`, the days of each."""
    calendar: Calendar | None = None
    """None for values, and for ranges of dates."""
    fiscal_start: int = 1
    incomplete: Mapping[int, Note] = field(default_factory=dict)
    """By place, why `steps` passes a period over."""
    uncut: "Periods | None" = None
    """The same periods with all their rows, if two of these were cut to the span they share."""

    def find(self, wanted: object) -> int:
        """Give the place of a period, however it is spelt."""
        label = value_label(wanted)
        period = read_period(label, self.fiscal_start)
        if self.calendar and period:
            label = period[0].label(period[1])
        elif self.spans and not self.calendar and label not in self.labels:
            label = read_span(label, self.fiscal_start).label
        if label in self.labels:
            return self.labels.index(label)
        for place, other in enumerate(self.labels):
            if name_key(other) == name_key(label):
                return place
        others = f"It has {quoted_listing(self.labels, 12) or 'no values'}."
        if self.calendar and self.labels:
            others = f"Its rows run from {self.labels[0]} to {self.labels[-1]}."
        elif self.labels and not label.isdigit():
            others = suggestion(label, self.labels)
        raise InputError(f"No row has {quoted(label)} in {quoted(self.column)}. {others}")

    def pair(self, before: object, after: object) -> tuple[int, int]:
        """Give the places of two different periods."""
        places = self.find(before), self.find(after)
        if places[0] == places[1]:
            raise InputError(f"Both periods are {quoted(self.labels[places[0]])}. Choose two.")
        return places

    def earlier(self, place: int) -> Bools:
        """Mark the rows from before a period began, also those that are cut or in no period."""
        if self.dates:
            is_earlier = self.dates.days < self.spans[place].first
            return np.asarray(np.append(is_earlier, False)[self.dates.codes])
        codes = self.whole.codes
        return (codes >= 0) & (codes < place)

    @property
    def whole(self) -> "Periods":
        """These periods before any were cut."""
        return self.uncut or self

    @property
    def steps(self) -> list[tuple[int, int]]:
        """The pairs of neighbouring periods of which neither is incomplete."""
        pairs = pairwise(range(len(self.labels)))
        return [pair for pair in pairs if not self.incomplete.keys() & pair]

    def cut(self, kept: Bools, spans: Mapping[int, Span]) -> "Periods":
        """Put the rows that are not kept in no period. `spans` has the new days, by place."""
        days = tuple(spans.get(place, span) for place, span in enumerate(self.spans))
        return replace(self, codes=np.where(kept, self.codes, -1), spans=days, uncut=self)

    def of_rows(self, kept: Bools) -> "Periods":
        """Give the same periods for a table that has only some of the rows."""
        return replace(
            self,
            codes=self.codes[kept],
            dates=self.dates and replace(self.dates, codes=self.dates.codes[kept]),
            uncut=self.uncut and self.uncut.of_rows(kept),
        )


def period_column(data: pd.DataFrame, period: Hashable | Sequence[Hashable]) -> pd.Series:
    """A year beside a month or a quarter becomes one column, with cells such as 2024-Q1."""
    if not isinstance(period, list | tuple):
        return data[find_column(data, period, "the period")]
    years, parts = (data[find_column(data, name, "the period")] for name in period)
    is_quarter = lexicon.has_word(parts.name, "quarter") or name_key(parts.name) == "q"

    def within(cell: object) -> str:
        label = value_label(cell)
        return f"Q{label}" if is_quarter and label.isdigit() else label

    codes, pairs = pd.factorize(pd.MultiIndex.from_arrays([years, parts]))
    labels = [
        None if pd.isna(y) or pd.isna(p) else f"{value_label(y)}-{within(p)}" for y, p in pairs
    ]
    return pd.Series(pd.array(labels, dtype="str")[codes], data.index, name=parts.name)


def by_date(name: str, dates: Dates, calendar: Calendar) -> Periods:
    """Sort the rows into weeks, months, quarters or years."""
    if dates.finest == "quarter" and MONTHS_IN[calendar.grain] < 3:
        raise InputError(f"{quoted(name)} holds quarters, which have no {calendar.grain}s.")
    known = ~np.isnat(dates.days)
    found, places = np.unique(calendar.numbers(dates.days[known]), return_inverse=True)
    lookup = np.full(len(known) + 1, -1, dtype=np.int32)
    lookup[:-1][known] = places
    codes, numbers = lookup[dates.codes], found.tolist()
    return Periods(
        name,
        codes,
        tuple(map(calendar.label, numbers)),
        _date_notes(name, dates),
        dates,
        tuple(map(calendar.span, numbers)),
        calendar,
        calendar.fiscal_start,
    )


def by_range(name: str, dates: Dates, ranges: Sequence[str], fiscal_start: int) -> Periods:
    """Sort the rows into two ranges of dates. Any others are in no period."""
    first, second = sorted(read_span(text, fiscal_start) for text in ranges)
    if first.within(second).days:
        raise InputError(f"{first.label} and {second.label} overlap. Choose two that do not.")
    lookup = np.full(len(dates.days) + 1, -1, dtype=np.int32)
    for place, span in enumerate((first, second)):
        is_within = span.holds(dates.days)
        if not is_within.any():
            whole = Span(np.nanmin(dates.days), np.nanmax(dates.days))
            raise InputError(
                f"No row has a date in {span.label}. Those in {quoted(name)} cover {whole.label}."
            )
        lookup[:-1][is_within] = place
    labels = first.label, second.label
    notes = _date_notes(name, dates)
    return Periods(
        name, lookup[dates.codes], labels, notes, dates, (first, second), None, fiscal_start
    )


def _date_notes(name: str, dates: Dates) -> tuple[Note, ...]:
    examples = f", such as {quoted(dates.unread[0])}" if dates.unread else ""
    is_undated = np.append(np.isnat(dates.days), True)[dates.codes]
    undated = _left_out(is_undated, f"no date in {quoted(name)}{examples}")
    return (*dates.notes, *(note.quoting(examples) for note in undated))


def by_value(column: pd.Series) -> Periods:
    """Make a period of each of a column's values."""
    codes, values = pd.factorize(column)
    if len(values) > limits.PERIODS:
        raise InputError(
            f"{quoted(column.name)} has {len(values):,} different values, and the limit for "
            f"periods is {limits.PERIODS:,}."
        )
    labels = [value_label(value) for value in values]
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    order = np.argsort(values).tolist() if is_ordered else _in_time(labels)
    ordered = list(dict.fromkeys(labels[place] for place in order))
    notes = _left_out(codes < 0, f"nothing in {quoted(column.name)}")
    totals = [label for label in ordered if lexicon.has_word(label, "total")]
    if totals and len(ordered) - len(totals) > 1:
        ordered = [label for label in ordered if label not in totals]
        ordered = ordered if is_ordered else in_time(ordered)
        sentence = f"Left out of {quoted(column.name)} as no period: {quoted_listing(totals, 3)}."
        notes += (Note(sentence, "left out"),)
    places = {label: place for place, label in enumerate(ordered)}
    codes = np.array([*(places.get(label, -1) for label in labels), -1], dtype=np.int32)[codes]
    return Periods(str(column.name), codes, tuple(ordered), notes=notes)


def value_label(value: object) -> str:
    """Write a cell as the name of a period: 2024 for 2024.0, and a date without its midnight."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return f"{value:.0f}"
    if isinstance(value, date | np.datetime64):
        value = pd.Timestamp(value).tz_localize(None)
    return str(value).strip().removesuffix(" 00:00:00")


def is_planned(label: str) -> bool:
    """Tell whether a label is one such as Budget or Forecast."""
    return lexicon.has_word(label, "planned")


def has_year(label: str) -> bool:
    """Tell whether a label has a year in it, as 2024, FY24 and Summer 2024 do."""
    return _YEAR.search(label.lower()) is not None


def year_earlier(label: str) -> str:
    """Name the same period of the year before, as Q1 FY23 is for Q1 FY24."""
    return re.sub(_YEAR.pattern, lambda year: f"{int(year[0]) - 1:02}", label, flags=re.IGNORECASE)


def in_time(labels: list[str]) -> list[str]:
    """Put the names of periods in order, the earliest first."""
    return [labels[place] for place in _in_time(labels)]


def wraps_round(labels: list[str]) -> bool:
    """Tell whether labels run on through a new year, as Nov, Dec, Jan do; or Q4, Q1; or 52, 1."""
    numbers = [month_number(label) or 0 for label in labels]
    ends = {12}
    if not all(numbers):
        found = [re.fullmatch(r"(\D*)(\d\d?)", label) for label in labels]
        numbers = [int(match[2]) for match in found if match]
        is_quarter = all(match and match[1].casefold() in ("q", "t") for match in found)
        ends = {4} if is_quarter else {12, 13, 52, 53}
    jumps = [(one, other) for one, other in pairwise(numbers) if other != one + 1]
    return len(numbers) == len(labels) and len(jumps) == 1 and jumps[0] in {(n, 1) for n in ends}


def _in_time(labels: list[str]) -> list[int]:
    """Order by date, number, month or year if all have one; else as they come, a budget first."""
    places = range(len(labels))
    if wraps_round(labels):
        return list(places)
    with suppress(ValueError):  # which includes dates that cannot be read
        return sorted(places, key=[float(label) for label in labels].__getitem__)
    with suppress(InputError):
        dates = read_dates(pd.Series(labels, dtype="str"))
        if dates and not dates.unread:
            return np.argsort(dates.settled(None).days[dates.codes], kind="stable").tolist()
    months = [month_number(label) or 0 for label in labels]
    if all(months):
        return sorted(places, key=months.__getitem__)
    years = [[int(year) for year in _YEAR.findall(label.lower())] for label in labels]
    if len({re.sub(r"\d+", "0", label) for label in labels}) == 1:
        numbers = [[float(number) for number in re.findall(r"\d+", label)] for label in labels]
        return sorted(places, key=lambda place: (years[place], numbers[place]))
    if not all(years):
        return sorted(places, key=lambda place: _rank(labels[place]))
    seasons = [_season(label) for label in labels]
    if years == sorted(years) and len(_SEASONS) in seasons:
        seasons = [0] * len(labels)  # winter begins a year or ends it, and the file shows which
    return sorted(places, key=lambda place: (years[place], seasons[place], _rank(labels[place])))


def _season(label: str) -> int:
    """Number the season in a label from 1 for spring, or give 0."""
    return next((n for n, name in enumerate(_SEASONS, 1) if lexicon.has_word(label, name)), 0)


def _rank(label: str) -> int:
    if lexicon.has_word(label, "earlier", "starting_point"):
        return 0
    return 1 if is_planned(label) else 2


def _left_out(is_left_out: Bools, lack: str) -> tuple[Note, ...]:
    rows = int(np.count_nonzero(is_left_out))
    if not rows:
        return ()
    sentence = f"{count(rows, 'row')} {verb(rows, 'has', 'have')} {lack}, and so no period."
    # No reply can date them. If they are many, the periods rest on part of the table.
    return (Note(sentence, "warning" if rows > _FEW_UNDATED * len(is_left_out) else "left out"),)
