"""Amounts in different currencies are never added up."""

import re

import numpy as np
import pandas as pd

from shapdash.analyses.change.records import Records, columns_of, compared, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.factors import FormulaRecords
from shapdash.columns import is_numeric
from shapdash.lexicon import has_word
from shapdash.notes import Choice
from shapdash.tables.questions import Question
from shapdash.tables.values import answer_text
from shapdash.words import name_key, quoted, quoted_listing

_MOST_OFFERED = 3
_GLANCE = 200
_MAIN_CODES = re.compile(r"EUR|USD|GBP|CHF|JPY|CNY|[€$£¥]")
_ANY_CODE = re.compile(r"[A-Z]{3}|[A-Z]{0,2}[^\w\s]")
_MONEY = ("sales", "price", "amount", "cost", "profit", "tax")
_NO_MONEY = ("units", "trials", "successes", "headcount", "rating")
_CONVERTED = Choice("The amounts are converted already", {"converted": True})


def check_one_currency(setup: ChangeSetup, table: ChangeTable) -> None:
    """Ask which currency to keep, if the compared rows have several and nothing converts them."""
    names = [name for name, column in table.frame.items() if _holds_currencies(column)]
    if setup.converted or not names:
        return
    records = records_of(setup, table)
    figures = setup.amounts if setup.method == "records" else columns_of(records, setup)
    if not any(_may_be_unconverted(name, table) for name in figures):
        return
    rows = table.frame
    if setup.period:
        rows = rows[np.isin(records.rows.periods.codes, compared(setup, records))]
    counts = {name: rows[name].value_counts().loc[lambda n: n > 0] for name in names}
    if _converts(records) or any(_is_the_reports(name, counts[name]) for name in names):
        return
    for name in names:
        currencies = [answer_text(currency) for currency in counts[name].index]
        if len(set(map(name_key, currencies))) > 1:
            choices = [
                Choice(f"Only {currency}", {"only": {name: [currency]}})
                for currency in currencies[:_MOST_OFFERED]
            ]
            raise Question(
                f"{quoted(name)} has {quoted_listing(currencies, 4)}, and amounts in different "
                "currencies cannot be added up. Which do you want?",
                (*choices, _CONVERTED),
            )


def _holds_currencies(column: pd.Series) -> bool:
    """Go by the header, or else by values such as EUR and SEK."""
    glance = column.iloc[:_GLANCE].dropna()
    if glance.empty or is_numeric(glance):
        return False
    if has_word(column.name, "currency"):
        return True
    cells = set(map(str, glance.tolist()))
    # One alone may be a region's code, as EUR is beside AME and ASI.
    main_codes = sum(bool(_MAIN_CODES.fullmatch(cell)) for cell in cells)
    return all(map(_ANY_CODE.fullmatch, cells)) and main_codes >= min(2, len(cells))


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
