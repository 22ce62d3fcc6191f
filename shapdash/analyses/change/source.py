"""The table that a change is worked out from: a file, an example, or typed factors."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.analyses.change import examples
from shapdash.analyses.change.setup import ChangeSetup, Length
from shapdash.arrays import Bools
from shapdash.change.formula import parse_formula
from shapdash.change.periods import Periods, by_date, by_value, period_column
from shapdash.change.rows import is_yes_or_no
from shapdash.columns import is_numeric
from shapdash.dates import AmbiguousDates, Dates, read_dates
from shapdash.errors import InputError
from shapdash.examples import datasets
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.guess.totals import TOTAL
from shapdash.tables.numerals import CURRENCY
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.tables.table import Table
from shapdash.tables.text import TEXT, has_character, matches
from shapdash.tables.typed import not_a_number, read_typed
from shapdash.words import quoted, quoted_listing, row_listing, suggestion, verb

_PART_OF_YEAR = re.compile(r"(month|monat|mois|mes|maand|quarter|quartal|qtr)( ?(name|no))?", re.I)
_YEAR = re.compile(r"year|jahr|année|año|jaar", re.IGNORECASE)
_SUBTOTAL = rf"(?i)^({TOTAL}\b.*|.*\b{TOTAL}|all( \w+s)?|alle)[ :]*$"
_MULTIPLES = {
    "thousand": re.compile(r"\b000s?\b|\bk\b|\b[kt](eur|usd|gbp)\b|thousands?|\btsd\b", re.I),
    "million": re.compile(r"\b(m|mm|mn|mio|meur|musd|millions?)\b", re.IGNORECASE),
}
_SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$", "JPY": "¥", "INR": "₹"}


@dataclass(frozen=True, eq=False)
class Source(Table):
    currencies: Mapping[str, str] = field(default_factory=dict)
    """By column, the sign that its cells or its header have."""
    percents: Mapping[str, Bools] = field(default_factory=dict)
    """By column, the cells that had a per cent sign, and so are divided by 100."""
    _dates: dict[str, Dates | None] = field(default_factory=dict)
    _periods: dict[object, Periods] = field(default_factory=dict)

    @cached_property
    def numbers(self) -> list[str]:
        return [
            n for n, kind in self.kinds.items() if kind != "empty" and is_numeric(self.frame[n])
        ]

    @cached_property
    def outcomes(self) -> list[str]:
        """The columns of yes and no, or 1 and 0."""
        usable = (name for name, kind in self.kinds.items() if kind in ("number", "category"))
        return [name for name in usable if is_yes_or_no(self.frame[name])]

    def period(self, name: str) -> str | list[str]:
        """A month or a quarter that names no year is read with the column of years."""
        if _PART_OF_YEAR.fullmatch(name) and not re.search(r"\d{4}", str(self.frame[name].iloc[0])):
            for year in filter(_YEAR.fullmatch, self.numbers):
                if (
                    self.kinds[name] != "date"
                    and self.frame[year].dropna().between(1900, 2199).all()
                ):
                    return [year, name]
        return name

    def dates(self, name: str) -> Dates | None:
        if name not in self._dates:
            self._dates[name] = read_dates(period_column(self.frame, self.period(name)))
        return self._dates[name]

    def periods(self, name: str, length: Length | None, day_first: bool | None) -> Periods:
        if (key := (name, length, day_first)) not in self._periods:
            if length is None or length == "value" or (dates := self.dates(name)) is None:
                self._periods[key] = by_value(period_column(self.frame, self.period(name)))
            else:
                self._periods[key] = by_date(name, _settled(dates, day_first), length, day_first)
        return self._periods[key]

    def percent_notes(self, columns: Iterable[str]) -> list[str]:
        if not (names := [name for name in columns if name in self.percents]):
            return []
        return [f"In {quoted_listing(names)}, a cell such as 12% counts as 0.12."]

    def percent_code(self, columns: Iterable[str]) -> list[str]:
        lines = []
        for name in (name for name in columns if name in self.percents):
            signed, cells = self.percents[name], f"data[{name!r}]"
            if (signed | self.frame[name].isna()).all():
                lines.append(f"{cells} = {cells} / 100  # read_table drops per cent signs")
            else:
                rows = np.flatnonzero(signed).tolist()
                lines.append(f"{cells} = {cells}.mask(data.index.isin({rows}), {cells} / 100)")
        return lines


def _settled(dates: Dates, day_first: bool | None) -> Dates:
    try:
        return dates.settled(day_first)
    except AmbiguousDates as doubt:
        text, *readings = doubt.args
        choices = (Choice(r, {"day_first": not place}) for place, r in enumerate(readings))
        raise Question(text, tuple(choices)) from doubt


def standing(decisions: Iterable[Note]) -> list[Note]:
    """Without the reader's word on per cent signs, which do count here."""
    return [decision for decision in decisions if decision.kind != "per cent"]


def from_table(name: str, table: FileTable, notes: Iterable[str]) -> Source:
    _ask_about_totals(table)
    frame, currencies, percents = table.frame, {}, {}
    for column in (column for column in frame if is_numeric(frame[column])):
        written = table.cells(column).written
        if has_character(written, "%"):
            signed = percents[column] = matches(written, "%")
            frame = frame.assign(**{column: frame[column].mask(signed, frame[column] / 100)})
        header = f"{column} {table.columns[column].label}".replace("_", " ")
        words = pa.array(re.findall(r"[^\W\d]+|[^\w\s]", header), TEXT)
        if sign := _currency(written[:2000]) or _currency(words, whole=True):
            multiples = (word for word, pattern in _MULTIPLES.items() if pattern.search(header))
            currencies[column] = f"{next(multiples, '')} {sign}".strip()
    return Source(name, frame, tuple(notes), currencies=currencies, percents=percents)


def _ask_about_totals(table: FileTable) -> None:
    """The reader leaves out only those at the end. One among the rows would be counted twice."""
    named = np.zeros(len(table.rows), dtype=bool)
    for _, column in table.frame.select_dtypes("str").items():
        values = pa.array(column.dropna().unique(), TEXT)
        named |= column.isin(values.filter(matches(values, _SUBTOTAL)).to_pylist()).to_numpy()
    if rows := sorted(set(table.rows[named].tolist()) - table.layout.kept):
        raise Question(
            f"{row_listing(rows).capitalize()} {verb(len(rows), 'is', 'are')} named like a total. "
            "If so, the other rows would be counted twice. Leave them out?",
            (skip_rows("Leave them out", *rows), keep_rows("They are ordinary rows", *rows)),
        )


def _currency(cells: pa.Array, *, whole: bool = False) -> str:
    pattern = f"^(?P<sign>{CURRENCY})$" if whole else f"(?P<sign>{CURRENCY})"
    signs = pc.extract_regex(cells, pattern).drop_null().field("sign").unique().to_pylist()
    return _SYMBOLS.get(signs[0], signs[0]) if len(signs) == 1 else ""


def from_example(name: str) -> Source:
    frame = getattr(datasets, name)()
    return Source(examples.TITLES[name], frame, currencies=examples.CURRENCIES.get(name, {}))


class Unfilled(InputError):
    """A typed factor has no value yet."""


def from_typed(setup: ChangeSetup) -> Source:
    """A row for each period, and a column for each factor."""
    factors = [setup.factor(name) for name in parse_formula(setup.formula).names]
    cells = [(f.name, text) for f in factors for text in (f.before, f.after)]
    values, notes = read_typed(dict(enumerate(text for _, text in cells)))
    if not notes and (
        grouped := [t for _, t in cells if re.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}[^\d%]*", t)]
    ):
        notes = read_typed({0: grouped[0]})[1]  # beside 3.1%, 120.000 may still be thousands
    if unfilled := list(dict.fromkeys(name for name, text in cells if not text)):
        unused = [f.name for f in setup.factors if all(setup.factor(f.name) != g for g in factors)]
        hint = suggestion(unfilled[0], unused)
        raise Unfilled(
            f"Fill in both values of {quoted_listing(unfilled, 16)}. "
            f"{hint if hint.startswith('Did') else ''}".strip()
        )
    for place, (name, text) in enumerate(cells):
        if math.isnan(values[place]):
            raise not_a_number(text, f" for {quoted(name)}")
        values[place] /= 100 if "%" in text else 1
    for factor in factors:
        if ("%" in factor.before) != ("%" in factor.after):
            raise InputError(
                f"{quoted(factor.name)} goes from {factor.before} to {factor.after}. Write both "
                "with a per cent sign, or neither."
            )
    frame = pd.DataFrame(
        {f.name: [values[2 * i], values[2 * i + 1]] for i, f in enumerate(factors)}
    )
    signs = {f.name: _currency(pa.array([f.before, f.after], TEXT)) for f in factors}
    title = "Made-up numbers" if examples.has_example_numbers(setup) else "Typed numbers"
    percents = {f.name: np.ones(2, dtype=bool) for f in factors if "%" in f.before}
    currencies = {name: sign for name, sign in signs.items() if sign}
    return Source(title, frame, tuple(notes), currencies=currencies, percents=percents)
