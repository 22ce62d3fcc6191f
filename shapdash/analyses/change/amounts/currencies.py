"""Amounts in different currencies are never added up."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash.analyses.change.amounts.exchange_rates import conversions
from shapdash.analyses.change.records import Records, columns_of, compared, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.factors import FormulaRecords
from shapdash.change.rows import BLANK
from shapdash.columns import is_numeric
from shapdash.lexicon import has_word, in_words
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.tables.values import answer_text
from shapdash.words import quoted, quoted_listing

_MOST_OFFERED = 3
_GLANCE = 200
_MOST_CURRENCIES = 40
_KNOWN_CODE = re.compile(
    r"(?<![A-Za-z])((?i:EUR|USD|GBP|CHF|JPY|CNY)|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN"
    r"|ZAR|SGD|HKD|KRW)(?![A-Za-z])|[A-Z]{0,2}[€$£¥]"
)
_CURRENCY_NAME = re.compile(
    r"(?i)([\w.]+ )*(euro|dollar|sterling|pound|yen|yuan|franc|kron[ae]|rupee|peso|z[lł]oty)s?"
)
_CODES = {"€": "EUR", "£": "GBP", "$": "USD", "US$": "USD", "¥": "JPY"}
_PART_COLUMNS = ("File", "Sheet")
_ANY_CODE = re.compile(r"[A-Z]{3}|[A-Z]{0,2}[^\w\s]")
_MONEY = ("sales", "price", "amount", "cost", "profit", "tax")
_NO_MONEY = ("units", "trials", "successes", "headcount", "rating")
_CONVERTED = Choice("The amounts are converted already", {"converted": True})


def with_currencies_settled(setup: ChangeSetup, table: ChangeTable) -> ChangeTable:
    """Ask which currency to keep, if the compared rows have several and nothing converts them."""
    records = records_of(setup, table)
    figures = setup.amounts if setup.method == "records" else columns_of(records, setup)
    is_converted = setup.converted or bool(setup.exchange_rate) or _converts(records)
    if not is_converted:
        _check_sides(setup, table)
        if any(_may_be_unconverted(name, table) for name in figures):
            _check_rows(setup, table, records)
    mixed = [note for note in table.notes if note.column in figures and _is_about_signs(note)]
    if not mixed:
        return table
    notes = [note for note in table.notes if note not in mixed]
    if not is_converted:
        offers = conversions(setup, table, None)
        notes += [_with_replies(note, offers) for note in mixed]
    return replace(table, notes=tuple(notes))


def _is_about_signs(note: Note) -> bool:
    """Recognise the reader's doubt about a column whose cells have several currencies' signs."""
    doubt = note.doubt
    return bool(doubt and doubt.needs_consent and "read_as" in doubt.choices[0].options)


def _with_replies(note: Note, replies: list[Choice]) -> Note:
    assert note.doubt
    taken, *others = note.doubt.choices
    question = "The amounts are in several currencies. How are they to be added up?"
    if not replies:
        return note
    return note.changed(choices=[*replies, *others]).in_doubt(question, taken, needs_consent=True)


def _check_sides(setup: ChangeSetup, table: ChangeTable) -> None:
    """Refuse to compare two columns that are in different currencies."""
    signs = [table.currency(name).split()[-1:] for name in setup.amounts]
    if len(signs) == 2 and all(signs) and signs[0] != signs[1]:
        before, after = setup.amounts
        raise Question(
            f"{quoted(before)} is in {signs[0][0]} and {quoted(after)} in {signs[1][0]}, and "
            "amounts in different currencies cannot be compared. Choose two columns in one.",
            (*conversions(setup, table, None), _CONVERTED),
        )


def _check_rows(setup: ChangeSetup, table: ChangeTable, records: Records) -> None:
    names = currency_columns(table)
    if not names:
        return
    rows = table.frame[names]
    if setup.period:
        rows = rows[np.isin(records.rows.periods.codes, compared(setup, records))]
    counts = {name: rows[name].value_counts().loc[lambda n: n > 0] for name in names}
    if any(_is_the_reports(name, counts[name]) for name in names):
        return
    for name in names:
        values: dict[str, list[str]] = {}
        for value in map(answer_text, counts[name].index):
            values.setdefault(_currency_in(value) or value.strip().upper(), []).append(value)
        if len(values) > 1:
            offers = conversions(setup, table, name)
            choices = [
                Choice(f"Only {currency}", {"only": {name: spellings}})
                for currency, spellings in list(values.items())[: _MOST_OFFERED - bool(offers)]
            ]
            raise Question(
                f"{quoted(name)} has {quoted_listing(values, 4)}, and amounts in different "
                "currencies cannot be added up. Which do you want?",
                (*offers, *choices, _CONVERTED),
            )


def currency_columns(table: ChangeTable) -> list[str]:
    """List the columns that say which currency a row is in."""
    return [name for name in table.frame if _holds_currencies(name, table)]


def _holds_currencies(name: str, table: ChangeTable) -> bool:
    """Go by the header, or else by values such as EUR and SEK, or sheets such as Sales (USD)."""
    glance = table.frame[name].iloc[:_GLANCE].dropna()
    if glance.empty or is_numeric(glance) or glance.dtype.kind == "M":
        return False
    if has_word(name, "currency") or in_words(name) in ("cur", "curr"):
        return True
    first = set(map(str, glance.tolist()))
    if len(first) > _MOST_CURRENCIES:
        return False
    if not any(_currency_in(cell) or _CURRENCY_NAME.fullmatch(cell) for cell in first):
        return False
    cells = set(map(str, table.items([name])[1])) - {BLANK}
    if len(cells) > 1 and all(map(_CURRENCY_NAME.fullmatch, cells)):
        return True
    # One alone may be a region's code, as EUR is beside AME and ASI.
    known = [cell for cell in cells if _currency_in(cell)]
    if all(map(_ANY_CODE.fullmatch, cells)):
        return len(known) >= min(2, len(cells))
    # "Gift card USD" names a product, unless the names differ in nothing else.
    rest = {re.sub(r"[\W\d_]", "", _KNOWN_CODE.sub("", cell)).casefold() for cell in cells}
    return len(known) == len(cells) and (len(rest) == 1 or name in _PART_COLUMNS)


def _currency_in(text: str) -> str:
    """Find the code of a well-known currency in a cell. Empty if there is none."""
    found = _KNOWN_CODE.search(text)
    return _CODES.get(found[0], found[0].upper()) if found else ""


def _may_be_unconverted(name: str, table: ChangeTable) -> bool:
    """Tell whether a column may be money whose currency neither its header nor its cells give."""
    if table.currency(name) or has_word(name, "converted") or name in table.percents:
        return False
    if has_word(name, *_MONEY):
        return True
    return not (has_word(name, *_NO_MONEY) or name in table.outcomes)


def _is_the_reports(name: str, counts: pd.Series) -> bool:
    """Tell whether a column names the one currency that everything is reported in."""
    return len(counts) == 1 and has_word(name, "converted")


def _converts(records: Records) -> bool:
    """Tell whether the user's formula has an exchange rate among its factors."""
    return isinstance(records, FormulaRecords) and any(
        has_word(name, "exchange_rate") for name in records.formula.names
    )
