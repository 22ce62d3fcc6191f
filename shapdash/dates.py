"""Dates as files spell them."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Floats, Ints
from shapdash.columns import is_date_name, is_numeric
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import quoted

Named: TypeAlias = Literal["month", "quarter"]
"""What a cell may name in place of a day."""
_ODD_NAMES = {"janner": 1, "mrz": 3, "mrt": 3}
"""Those that are not the start of a name in the lexicon."""
_TIME = r"[Tt ,]+\d{1,2}:\d\d.*$"
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_GLANCE = 200
_MOST_DAYS = 100_000
_MONTH = np.timedelta64(31, "D")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30")


class AmbiguousDates(InputError):
    """Day and month could be swapped. Its arguments are the question and the two readings."""

    def __str__(self) -> str:
        return f"{self.args[0]} Pass day_first=True or day_first=False."


class _Cell(NamedTuple):
    day_first: date | None
    month_first: date | None
    grain: Named | None = None
    """Set where it names a whole month or quarter."""
    is_swappable: bool = False


@dataclass(frozen=True, eq=False)
class Dates:
    """A column's dates, each different one read once."""

    codes: Ints
    """For each row, its place in `days`, or -1 if it is empty."""
    days: np.ndarray
    """NaT for a cell that is no date."""
    unread: tuple[str, ...] = ()
    swapped: np.ndarray | None = None
    """With the month first, where nothing in the column tells which is meant."""
    question: tuple[str, str, str] = ("", "", "")
    finest: Named = "month"
    notes: tuple[Note, ...] = ()
    evident_day_first: bool | None = None
    """The order that the series as a whole shows, though no one date does."""

    def settled(self, day_first: bool | None, *, only_years: bool = False) -> "Dates":
        """Raises `AmbiguousDates` if the order is unknown, unless only years are needed."""
        if day_first is None:
            day_first = self.evident_day_first
        if self.swapped is None or (day_first is None and only_years):
            return self
        if day_first is None:
            raise AmbiguousDates(*self.question)
        return replace(self, days=self.days if day_first else self.swapped, swapped=None)

    def on_days(self, days: Floats) -> "Dates":
        """Move each row from the first of its month to its day, if every row has a real one."""
        if (self.codes < 0).any() or not ((days >= 1) & (days <= 31)).all():
            return self
        codes, pairs = pd.factorize(self.codes * 31 + days.astype(int) - 1)
        firsts = self.days[pairs // 31]
        moved = firsts + (pairs % 31).astype("timedelta64[D]")
        are_real = (moved.astype("datetime64[M]") == firsts.astype("datetime64[M]")).all()
        return replace(self, codes=codes, days=moved) if are_real and days.max() > 7 else self


def read_dates(column: pd.Series) -> Dates | None:
    """None if the column does not hold dates."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if column.dtype.kind == "M":
        local = column.dt.tz_localize(None) if getattr(column.dtype, "tz", None) else column
        days = local.to_numpy().astype("datetime64[D]")
        codes, distinct = pd.factorize(days.view(np.int64))
        return Dates(np.where(np.isnat(days), -1, codes), distinct.view("datetime64[D]"))
    if is_numeric(column):
        return _from_numbers(column)
    glance = column.iloc[: 10 * _GLANCE].dropna()
    sample = _without_times((glance if len(glance) else column.dropna())[:_GLANCE])
    if not _are_mostly_dates(sample.tolist()):
        return None
    codes, written = pd.factorize(column)
    merged, cells = pd.factorize(_without_times(pd.Series(written)))
    if len(cells) > _MOST_DAYS:
        return None
    dates = _from_text(str(column.name), np.append(merged, -1)[codes], list(cells))
    return dates if len(dates.unread) <= max(2, len(cells) / 5) else None  # weeks begin like months


@lru_cache(maxsize=4096)
def is_date(label: str) -> bool:
    """Tell whether one label, such as a header, is a date."""
    has_digits = any(map(str.isdigit, label))
    return has_digits and read_dates(pd.Series([label], dtype="str")) is not None


def _are_mostly_dates(cells: list[str]) -> bool:
    """Tell whether four in five are dates. Most columns of text show early that they are not."""
    others = 0
    for cell in cells:
        others += _read_cell(cell) is None
        if others > len(cells) / 5:
            return False
    return bool(cells)


def _without_times(cells: pd.Series) -> pd.Series:
    return cells.astype("str").str.replace(_TIME, "", regex=True)


def _from_numbers(column: pd.Series) -> Dates | None:
    """20240131, 202401, or a spreadsheet's day numbers in a column that is called a date."""
    name, glance = str(column.name).casefold(), column.iloc[:_GLANCE].dropna()
    if not len(glance) or not 20_000 < glance.median() < 2100_00_00:
        return None
    numbers = np.floor(column.to_numpy(dtype=float, na_value=np.nan))
    if glance.median() > 1900_00_00:  # ledgers write 0 or 99991231 for no date
        numbers[(numbers == 0) | ((numbers > 2200_00_00) & (numbers <= 9999_12_31))] = np.nan
    codes, distinct = pd.factorize(numbers)
    is_named = re.search(lexicon.pattern("date"), name) or is_date_name(column.name)
    if distinct.min() > 20_000 and distinct.max() < 60_000 and is_named:
        note = Note(
            f"The numbers in {quoted(column.name)} are read as a spreadsheet's dates.",
            "values",
            column=column.name,
        )
        return Dates(codes, _SPREADSHEET_EPOCH + distinct.astype(int), notes=(note,))
    if len(distinct) > _MOST_DAYS or re.search(lexicon.pattern("week", "quarter"), name):
        return None
    cells = [f"{number:.0f}" for number in distinct]
    return _from_text(str(column.name), codes, cells) if all(map(_read_cell, cells)) else None


def _from_text(name: str, codes: Ints, written: list[str]) -> Dates:
    century = "20" if _start_with_short_years(written) else ""
    cells = [_read_cell(century + text) or _Cell(None, None) for text in written]
    pairs = list(zip(written, cells, strict=True))
    days = np.array([cell.day_first for cell in cells], dtype="datetime64[D]")
    swapped = np.array([cell.month_first for cell in cells], dtype="datetime64[D]")
    only_day = [text for text, cell in pairs if cell.day_first and not cell.month_first]
    only_month = [text for text, cell in pairs if cell.month_first and not cell.day_first]
    if only_day and only_month:
        raise InputError(
            f"{quoted(name)} mixes dates with the day first, such as {only_day[0]}, and with the "
            f"month first, such as {only_month[0]}. Write them all one way."
        )
    dates = Dates(
        codes,
        swapped if only_month else days,
        tuple(text for text, cell in pairs if not (cell.day_first or cell.month_first)),
        finest="quarter" if any(cell.grain == "quarter" for cell in cells) else "month",
        notes=tuple(_short_years(name, pairs)),
    )
    doubtful = [(t, c) for t, c in pairs if c.is_swappable and c.day_first != c.month_first]
    if only_day or only_month:
        return _half_converted(name, cells, dates)
    if not doubtful:
        return dates
    text, cell = doubtful[0]
    readings = [f"{day.day} {day:%B %Y}" for day in cell[:2] if day]
    question = f"In {quoted(name)}, is {text} {readings[0]} or {readings[1]}?"
    dates = replace(dates, swapped=swapped, question=(question, readings[0], readings[1]))
    return replace(dates, evident_day_first=_evident_order(cells))


def _start_with_short_years(written: list[str]) -> bool:
    """Tell whether 24-01-15 is in 2024: else the dates would be a few days of many years."""
    if not all(re.fullmatch(r"[1-3]\d([-/.])(0\d|1[0-2])\1[0-3]\d", text) for text in written):
        return False
    firsts, lasts = ({int(text[place : place + 2]) for text in written} for place in (0, 6))
    return min(firsts) > 12 and max(firsts) - min(firsts) <= 3 and len(lasts) > 10


def _short_years(name: str, pairs: list[tuple[str, _Cell]]) -> list[Note]:
    """24-01-15 and Jan-24 could be read otherwise, so one example shows how they were."""
    for text, cell in pairs:
        day = cell.day_first
        if day and day == (cell.month_first or day) and not re.search(r"\d{4}", text):
            meant = f"{day:%B %Y}" if cell.grain else f"{day.day} {day:%B %Y}"
            example = f"{text} is read as {meant}"
            note = Note(f"In {quoted(name)}, {example}.", "values", column=name)
            return [note.quoting(example, "years are written with two digits")]
    return []


def _half_converted(name: str, cells: list[_Cell], dates: Dates) -> Dates:
    """Undo the work of a spreadsheet that was set to the other order.

    It converts the dates that it can, and wrongly. Those after the 12th stay text.
    """
    is_stored = np.array([bool(c.day_first) and not c.is_swappable and not c.grain for c in cells])
    stored = dates.days[is_stored].tolist()
    is_split = not any(c.is_swappable and c.day_first and c.month_first for c in cells)
    if len(stored) < 5 or not is_split or any(day.day > 12 for day in stored):
        return dates
    restored = dates.days.copy()
    restored[is_stored] = [date(day.year, day.day, day.month) for day in stored]
    if _span(restored) > _span(dates.days) + _MONTH:
        return dates  # two exports, one after the other, that each write dates their own way
    sentence = (
        f"In {quoted(name)}, only the days up to the 12th are stored as dates, so a spreadsheet "
        "has swapped their days and months. They are swapped back."
    )
    note = Note(sentence, "values", column=name, matters=True)
    return replace(dates, days=restored, notes=(*dates.notes, note))


def _span(days: np.ndarray) -> np.timedelta64:
    span: np.timedelta64 = np.nanmax(days) - np.nanmin(days)
    return span


def _evident_order(cells: list[_Cell]) -> bool | None:
    """Tell whether the day comes first in a monthly series, such as 01/11/2023 to 01/02/2024.

    Read the other way, it would have only a few days of one January after another.
    """
    days = [cell.day_first for cell in cells if cell.day_first and cell.is_swappable]
    firsts, seconds = {day.day for day in days}, {day.month for day in days}
    if len({day.year for day in days}) < 2 or max(len(firsts), len(seconds)) < 4:
        return None
    if firsts == {1}:
        return True
    return False if seconds == {1} else None


def month_number(word: str) -> int | None:
    """Read a month's name, or its first three letters or more."""
    start = _plain(word).rstrip(".")
    if len(start) < 3:
        return None
    numbers = {number for name, number in _month_numbers().items() if name.startswith(start)}
    return numbers.pop() if len(numbers) == 1 else None


@cache
def _month_numbers() -> dict[str, int]:
    numbers = dict(_ODD_NAMES)
    for names in lexicon.entries()["month_names"].values():
        for number, name in enumerate(names.split("|"), 1):
            numbers[_plain(name)] = number
    return numbers


def _plain(text: str) -> str:
    return lexicon.without_accents(text.strip().casefold())


def _read_cell(written: str) -> _Cell | None:
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b| de\b| of\b", "", _WEEKDAY.sub("", _plain(written)))
    if len(text) > 40 or not re.fullmatch(r"[a-z0-9 ,./'-]+", text):
        return None
    compact = re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)?", text)
    if compact:
        text = "-".join(filter(None, compact.groups()))
    parts = re.findall(r"[a-z]+|\d+", text)
    numbers, words = [p for p in parts if p.isdigit()], [p for p in parts if not p.isdigit()]
    if words == ["q"] and len(numbers) == 2:
        quarter, year = sorted(numbers, key=len)
        return _cell(year, 3 * int(quarter) - 2, 1, "quarter")
    if words and words != ["m"]:
        if len(words) > 1 or not (month := month_number(words[0])) or len(numbers) not in (1, 2):
            return None
        if len(numbers) == 1:  # 15-Jan has no year
            is_year = len(numbers[0]) == 4 or parts[0] == words[0]
            return _cell(numbers[0], month, 1, "month") if is_year else None
        day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
        return _cell(year, month, int(day))
    if len(numbers) == 2 and 4 in map(len, numbers):
        number, year = sorted(numbers, key=len)
        return _cell(year, int(number), 1, "month")
    if len(numbers) != 3:
        return None
    if len(numbers[0]) == 4:
        return _cell(numbers[0], int(numbers[1]), int(numbers[2]))
    first, second = int(numbers[0]), int(numbers[1])
    readings = _date(numbers[2], second, first), _date(numbers[2], first, second)
    return _Cell(*readings, is_swappable=True) if any(readings) else None


def _cell(year: str, month: int, day: int, grain: Named | None = None) -> _Cell | None:
    found = _date(year, month, day)
    return _Cell(found, found, grain) if found else None


def _date(year: str, month: int, day: int) -> date | None:
    full = int(year)
    if len(year) == 2:
        full += 2000 if full < 69 else 1900  # as POSIX has it
    with suppress(ValueError, OverflowError):
        return date(full, month, day) if 1800 < full < 2200 else None
    return None


def read_day(label: str) -> tuple[np.datetime64, Named | None]:
    """Read one date, and tell if it names a month or a quarter. NaT if it is none, or unclear."""
    cell = _read_cell(label)
    readings = {day for day in cell[:2] if day} if cell else set()
    if cell is None or len(readings) != 1:
        return np.datetime64("NaT", "D"), None
    return np.datetime64(readings.pop()), cell.grain
