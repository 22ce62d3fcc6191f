"""Which period each row is in: a value of a column, or the month, quarter or year of a date."""

import re
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd

from shapdash import lexicon, limits
from shapdash.arrays import Bools, Ints
from shapdash.change import coverage
from shapdash.columns import find_column
from shapdash.dates import (
    MONTHS_IN,
    Dates,
    Grain,
    month_number,
    period_label,
    read_dates,
    read_period,
)
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.words import count, name_key, quoted, quoted_listing, suggestion, verb

_FEW_UNDATED = 0.02
"""Of the rows."""


@dataclass(frozen=True, eq=False)
class Periods:
    column: str
    codes: Ints
    """For each row, its place among `labels`, or -1."""
    labels: tuple[str, ...]
    """Earliest first, as far as that can be told."""
    grain: Grain | None = None
    incomplete: Mapping[int, Note] = field(default_factory=dict)
    """By place, a warning."""
    notes: tuple[Note, ...] = ()

    def find(self, wanted: object) -> int:
        label = value_label(wanted)
        if self.grain and (period := read_period(label)):
            label = period_label(*period)
        if label in self.labels:
            return self.labels.index(label)
        for place, other in enumerate(self.labels):
            if name_key(other) == name_key(label):
                return place
        others = (
            f"Its rows run from {self.labels[0]} to {self.labels[-1]}."
            if self.grain and self.labels
            else suggestion(label, self.labels)
            if self.labels and not label.isdigit()
            else f"It has {quoted_listing(self.labels, 12) or 'no values'}."
        )
        raise InputError(f"No row has {quoted(label)} in {quoted(self.column)}. {others}")

    def earlier(self, place: int) -> Bools:
        """Mark the rows from before a period began."""
        return (self.codes >= 0) & (self.codes < place)

    def pair(self, before: object, after: object) -> tuple[int, int]:
        if (places := (self.find(before), self.find(after)))[0] == places[1]:
            raise InputError(f"Both periods are {quoted(self.labels[places[0]])}. Choose two.")
        return places

    @property
    def latest(self) -> tuple[str, str]:
        """The last two, passing over incomplete ones if that leaves two."""
        if len(self.labels) < 2:
            raise InputError(
                f"Two periods are needed, but {quoted(self.column)} has "
                f"{'only ' + quoted(self.labels[0]) if self.labels else 'none'}."
            )
        whole = [label for place, label in enumerate(self.labels) if place not in self.incomplete]
        *_, before, after = whole if len(whole) > 1 else self.labels
        return before, after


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


def by_date(name: str, dates: Dates, grain: Grain, day_first: bool | None) -> Periods:
    if MONTHS_IN[grain] < MONTHS_IN[dates.finest]:
        raise InputError(f"{quoted(name)} holds {dates.finest}s, which have no {grain}s.")
    dates = dates.settled(day_first, grain)
    known = ~np.isnat(dates.days)
    months = dates.days[known].astype("datetime64[M]").astype(np.int64)
    numbers, places = np.unique(months // MONTHS_IN[grain], return_inverse=True)
    lookup = np.full(len(known) + 1, -1)
    lookup[:-1][known] = places
    codes = lookup[dates.codes]
    labels = tuple(period_label(grain, number) for number in numbers.tolist())
    gaps = coverage.gaps(dates.days[known], grain, numbers)
    if dates.swapped is not None:  # only what holds under both readings is plain
        others = coverage.gaps(dates.swapped[known], grain, numbers)
        gaps = {place: "it has rows for part of the year" for place in gaps if place in others}
    examples = f", such as {quoted(dates.unread[0])}" if dates.unread else ""
    undated = _left_out(codes, f"no date in {quoted(name)}{examples}")
    return Periods(
        name,
        codes,
        labels,
        grain,
        {
            place: warning(f"{labels[place]} looks incomplete: {gap}.", name)
            for place, gap in gaps.items()
        },
        (*dates.notes, *(note.quoting(examples) for note in undated)),
    )


def by_value(column: pd.Series) -> Periods:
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
    notes = _left_out(codes, f"nothing in {quoted(column.name)}")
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
    if isinstance(value, float | np.floating) and value.is_integer():
        return f"{value:.0f}"
    if isinstance(value, date | np.datetime64):
        value = pd.Timestamp(value).tz_localize(None)
    return str(value).strip().removesuffix(" 00:00:00")


def is_planned(label: str) -> bool:
    return lexicon.has_word(label, "planned")


def in_time(labels: list[str]) -> list[str]:
    return [labels[place] for place in _in_time(labels)]


def _in_time(labels: list[str]) -> list[int]:
    """By date, number or month if all have one; else as they come, with a budget first."""
    places = range(len(labels))
    with suppress(ValueError):  # which includes dates that cannot be read
        return sorted(places, key=[float(label) for label in labels].__getitem__)
    with suppress(InputError):
        dates = read_dates(pd.Series(labels, dtype="str"))
        if dates and not dates.unread:
            return np.argsort(dates.settled(None).days[dates.codes], kind="stable").tolist()
    months = [month_number(label) or 0 for label in labels]
    if all(months):
        # Oct, Nov, Dec, Jan is in order already.
        is_run = all((later - earlier) % 12 == 1 for earlier, later in pairwise(months))
        return list(places) if is_run else sorted(places, key=months.__getitem__)
    if len({re.sub(r"\d+", "0", label) for label in labels}) == 1:
        year = r"\d{4}|(?<=fy)\d\d|(?<=fy )\d\d|(?<=')\d\d"  # it comes first, also in "Q3 FY24"
        numbers = [re.findall(year, label.lower()) + re.findall(r"\d+", label) for label in labels]
        return sorted(places, key=lambda place: [float(number) for number in numbers[place]])

    def rank(place: int) -> int:
        if lexicon.has_word(labels[place], "earlier", "starting_point"):
            return 0
        return 1 if is_planned(labels[place]) else 2

    return sorted(places, key=rank)


def _left_out(codes: Ints, lack: str) -> tuple[Note, ...]:
    rows = int(np.count_nonzero(codes < 0))
    if not rows:
        return ()
    sentence = f"{count(rows, 'row')} {verb(rows, 'has', 'have')} {lack}, and so no period."
    # No reply can date them. If they are many, the periods rest on part of the table.
    return (Note(sentence, "warning" if rows > _FEW_UNDATED * len(codes) else "left out"),)
