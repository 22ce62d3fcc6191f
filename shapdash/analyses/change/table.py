"""The table that a change is worked out from, with 5% as 0.05 and its periods remembered."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash import lexicon
from shapdash.analyses.change.periods.headers import is_period_or_date, latest_pairs
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Bools, Ints
from shapdash.change.calendars import Calendar, is_range
from shapdash.change.periods import (
    Periods,
    by_date,
    by_range,
    by_value,
    period_column,
    value_label,
    wraps_round,
)
from shapdash.change.rows import code_items, is_yes_or_no
from shapdash.columns import attach_descriptions, is_numeric, label_of, only_columns
from shapdash.dates import AmbiguousDates, Dates, read_dates
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.tables.signs import currency_in, percent_cells, read_percent_text, signs_of
from shapdash.tables.table import Table
from shapdash.tables.text import TEXT
from shapdash.words import quoted, quoted_listing

Found = TypeVar("Found")
_GLANCE, _SAMPLE_ROWS = 2_000, 100_000
_PART_OF_YEAR = re.compile(lexicon.pattern("month", "quarter") + "( ?(name|no|number|id))?")


class Unfiltered(NamedTuple):
    """The table that another's rows were taken from."""

    table: "ChangeTable"
    kept: Bools


@dataclass(frozen=True, eq=False, kw_only=True)
class ChangeTable(Table):
    """A table whose per cent signs count."""

    currencies: Mapping[str, str] = field(default_factory=dict)
    """By column, the sign that its cells have."""
    percents: Mapping[str, Bools] = field(default_factory=dict)
    """By column, the cells that had a per cent sign, and so are divided by 100."""
    unfiltered: Unfiltered | None = None
    """None unless rows have been left out."""
    settled_periods: Periods | None = None
    """Once a setup is resolved, its periods, with the two that are compared cut to their span."""
    known_codes: Mapping[str, tuple[Ints, pd.Index]] = field(default_factory=dict)
    """What `Table.factorized` gave for these very rows and values."""
    _dates: dict[object, Dates | None] = field(default_factory=dict)
    _periods: dict[object, Periods] = field(default_factory=dict)
    _items: dict[object, tuple[Ints, pd.Index]] = field(default_factory=dict)
    _found: dict[Hashable, Any] = field(default_factory=dict)

    def remembered(self, key: Hashable, work: Callable[[], Found]) -> Found:
        """Work something out about these rows once, however many readings are tried."""
        if key not in self._found:
            self._found[key] = work()
        found: Found = self._found[key]
        return found

    def with_rows(self, kept: Bools, note: Note | None = None) -> "ChangeTable":
        """Keep some of the rows, and any note that says why."""
        frame = self.frame[kept]
        attach_descriptions(frame, self.columns)
        percents = {name: signed[kept] for name, signed in self.percents.items()}
        notes = (*self.notes, note) if note else self.notes
        unfiltered = Unfiltered(self, kept)
        if self.unfiltered:
            unfiltered = Unfiltered(self.unfiltered.table, self.unfiltered.kept.copy())
            unfiltered.kept[self.unfiltered.kept] = kept
        return ChangeTable(
            frame,
            self.name,
            notes,
            currencies=self.currencies,
            percents=percents,
            unfiltered=unfiltered,
            settled_periods=self.settled_periods and self.settled_periods.of_rows(kept),
        )

    def own_rows(self, marks: Bools, table: "ChangeTable") -> Bools:
        """Carry marks over from the rows of `table`, which is this one, or this one unfiltered."""
        return marks if table is self or self.unfiltered is None else marks[self.unfiltered.kept]

    def uncut(self) -> "ChangeTable":
        """Give the table with whole periods, as a chart of each period needs them."""
        return replace(self, settled_periods=self.settled_periods and self.settled_periods.whole)

    def with_values(self, columns: pd.DataFrame) -> "ChangeTable":
        """Put new values in some of the columns."""
        frame = self.frame.copy(deep=False)
        for name, column in columns.items():
            frame[name] = column.array
        return replace(
            self, frame=frame, known_codes={}, _dates={}, _periods={}, _items={}, _found={}
        )

    def narrowed(self, names: Collection[str]) -> "ChangeTable":
        """Keep only the named columns, and nothing that was worked out from the others."""
        frame = only_columns(self.frame, names)
        return replace(self, frame=frame, unfiltered=None, known_codes={}, _items={}, _found={})

    def items(self, by: Sequence[str]) -> tuple[Ints, pd.Index]:
        """Give each row's place among the items that these columns name, and those items."""
        if len(by) == 1 and by[0] in self.known_codes:
            codes, values = self.known_codes[by[0]]
            return codes.astype(np.intp), values  # not kept, since they are up to 8 times as large
        if tuple(by) not in self._items:
            self._items[tuple(by)] = code_items(self.frame, by)
        return self._items[tuple(by)]

    def levels(self, name: str) -> int:
        """Count a column's different values, unless the reader has."""
        return len(self.known_codes[name][1]) if name in self.known_codes else super().levels(name)

    @cached_property
    def numbers(self) -> list[str]:
        """The columns of numbers."""
        filled = (name for name, kind in self.kinds.items() if kind != "empty")
        return [name for name in filled if is_numeric(self.frame[name])]

    @cached_property
    def outcomes(self) -> list[str]:
        """The columns of yes and no, or 1 and 0."""
        usable = (name for name, kind in self.kinds.items() if kind in ("number", "category"))
        return [name for name in usable if is_yes_or_no(self.frame[name])]

    @cached_property
    def paired(self) -> dict[str, tuple[str, str]]:
        """For the last two periods that are named in headers, each measure's two columns."""
        is_to_come = {n: is_period_or_date(n) and not self.frame[n].any() for n in self.numbers}
        filled = [name for name in self.numbers if not is_to_come[name]]
        return latest_pairs(filled) or latest_pairs(self.numbers)

    def currency(self, name: str) -> str:
        """Find a column's currency in its cells or its header, as in "€" or "thousand €"."""
        header = f"{name} {label_of(self.frame, name)}".replace("_", " ")
        words = pa.array(re.findall(r"[^\W\d]+|[^\w\s]", header), TEXT)
        sign = self.currencies.get(name) or currency_in(words, whole=True)
        for multiple in ("thousand", "million"):
            if sign and lexicon.has_word(header, multiple):
                return f"{multiple} {sign}"
        return sign

    @cached_property
    def numbered_days(self) -> list[str]:
        """The columns of numbers that are dates, such as 20240131."""

        def are_days(name: str) -> bool:
            glance = self.frame[name].iloc[:_GLANCE].dropna()
            if glance.empty or not 1900_00_00 < glance.median() < 2100_00_00:
                return False
            is_told = glance.nunique() >= 5 or lexicon.has_word(name, "date")  # by chance, few are
            return is_told and self.dates(name, "") is not None

        return list(filter(are_days, self.numbers))

    def year_beside(self, period: str) -> str:
        """Find the column of years for a month or a quarter that names none. Empty if none."""
        if not _PART_OF_YEAR.fullmatch(lexicon.in_words(period)) or self.frame.empty:
            return ""
        if re.search(r"\d{4}", str(self.frame[period].iloc[0])) or self.kinds[period] == "date":
            return ""
        for name in self.numbers:
            is_year = lexicon.is_word(lexicon.in_words(name).removesuffix(" id"), "year")
            if is_year and self.frame[name].dropna().between(1900, 2199).all():
                return "" if self._is_fiscal(name, period) else name
        return ""

    def _is_fiscal(self, year: str, month: str) -> bool:
        """Tell whether a year's months run on past December, so that it is no calendar year."""
        rows = self.frame[[year, month]].iloc[:_SAMPLE_ROWS].dropna().drop_duplicates()
        runs = (list(map(value_label, months)) for _, months in rows.groupby(year)[month])
        return any(map(wraps_round, runs))

    def dates(self, period: str, year: str | None) -> Dates | None:
        """Read a column as dates, if it holds any."""
        if (period, year) not in self._dates:
            dates = read_dates(self._period_column(period, year))
            days = [name for name in self.numbers if lexicon.is_word(name, "day")]
            if dates and year and days and dates.finest == "month":
                dates = dates.on_days(self.frame[days[0]].to_numpy(dtype=float, na_value=np.nan))
            self._dates[period, year] = dates
        return self._dates[period, year]

    def settled_dates(self, setup: ChangeSetup) -> Dates:
        """Read the setup's dates, and ask whether the day comes first if that is unclear."""
        dates = self.dates(setup.period or "", setup.year)
        if dates is None:
            raise InputError(f"{quoted(setup.period)} holds no dates.")
        named = [label for label in (setup.before, setup.after) if label and label.isdigit()]
        needs_only_years = setup.every == "year" and len(named) == 2 and setup.first_month == 1
        try:
            return dates.settled(setup.day_first, only_years=needs_only_years)
        except AmbiguousDates as doubt:
            text, day, month = doubt.args
            choices = Choice(day, {"day_first": True}), Choice(month, {"day_first": False})
            raise Question(text, choices) from doubt

    def periods(self, setup: ChangeSetup) -> Periods:
        """Sort the rows into the periods that the setup asks for."""
        if self.settled_periods:
            return self.settled_periods
        ranges = (setup.before or "", setup.after or "")
        has_ranges = setup.every != "value" and all(ranges) and any(map(is_range, ranges))
        length = ranges if has_ranges else setup.every
        names_times = ":" in "".join(ranges)
        key = setup.period, setup.year, length, setup.day_first, setup.first_month, names_times
        if key not in self._periods:
            self._periods[key] = self._sorted(setup, ranges if has_ranges else (), names_times)
        return self._periods[key]

    def _sorted(self, setup: ChangeSetup, ranges: Sequence[str], names_times: bool) -> Periods:
        assert setup.period
        if ranges:
            return by_range(setup.period, self.settled_dates(setup), ranges, setup.first_month)
        if setup.every and setup.every != "value" and self.dates(setup.period, setup.year):
            calendar = Calendar(setup.every, setup.first_month)
            return by_date(setup.period, self.settled_dates(setup), calendar)
        if not names_times and self.has_times_of_day(setup.period):
            dates = self.settled_dates(setup)
            days = np.append(dates.days, np.datetime64("NaT"))[dates.codes]
            return by_value(pd.Series(days, name=setup.period))
        return by_value(self._period_column(setup.period, setup.year))

    def has_times_of_day(self, name: str) -> bool:
        """Tell whether a column tells apart the moments of several days, as a till's does."""
        if self.kinds.get(name) != "date" or ":" not in str(self.frame[name].dropna().iloc[0]):
            return False
        dates = self.dates(name, "")
        return dates is not None and 1 < len(np.unique(dates.days)) < self.levels(name)

    def _period_column(self, period: str, year: str | None) -> pd.Series:
        return period_column(self.frame, [year, period] if year else period)

    def percent_notes(self, columns: Iterable[str]) -> list[Note]:
        """Say which of these columns were divided by 100."""
        names = [name for name in columns if name in self.percents]
        if not names:
            return []
        return [Note(f"In {quoted_listing(names)}, a cell such as 12% counts as 0.12.", "per cent")]


def change_table(table: Table) -> ChangeTable:
    """Divide each cell that had a per cent sign by 100, and note each column's currency."""
    frame, signs = table.frame.copy(deep=False), signs_of(table.frame)
    percents = {}
    for name, dtype in table.frame.dtypes.items():
        if name in signs:
            signed = percent_cells(frame[name], signs[name])
        elif dtype.kind == "O" and (read := read_percent_text(frame[name])):
            frame[name], signed = read
        else:
            continue
        if signed.any():
            values = frame[name].to_numpy(dtype=float, na_value=np.nan)
            frame[name] = np.where(signed, values / 100, values)
            percents[name] = signed
    currencies = {str(name): found.currency for name, found in signs.items() if found.currency}
    # The reader said that it dropped the per cent signs, but here they do count.
    notes = tuple(note for note in table.notes if note.kind != "per cent")
    codes = {name: known for name, known in table.factorized().items() if name not in percents}
    return ChangeTable(
        frame, table.name, notes, currencies=currencies, percents=percents, known_codes=codes
    )
