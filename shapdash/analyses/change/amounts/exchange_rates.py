"""The columns that could convert amounts into one currency, and which way round they are."""

from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.rows import numbers_in
from shapdash.lexicon import has_word
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing, shortened

_SAMPLE_ROWS = 20_000
_MOST_DRIFT = 1.5
"""The highest rate of one currency over its lowest."""
_PLAINLY = 3.0
"""The factor between two currencies' usual amounts that no difference in what is sold explains."""


def conversions(setup: ChangeSetup, table: ChangeTable, currencies: str | None) -> list[Choice]:
    """Offer to convert by a column that may be an exchange rate, the likelier way round first."""
    if setup.method != "records":
        return []
    free = [name for name in table.numbers if name not in setup.columns]
    rates = [name for name in free if _may_be_rate(name, table, currencies)]
    rates.sort(key=lambda name: not has_word(name, "exchange_rate"))
    if not rates:
        return []
    pairs = (pair for pair in table.paired.values() if rates[0] in pair)
    columns = list(next(pairs, rates[:1]) if setup.is_side_by_side else rates[:1])
    name = shortened(rates[0], 30)
    choices = [
        Choice(f"Multiply by {name}", {"exchange_rate": columns, "divide_by_rate": False}),
        Choice(f"Divide by {name}", {"exchange_rate": columns, "divide_by_rate": True}),
    ]
    return choices[::-1] if _merit_of_dividing(rates[0], setup, table) > 1 else choices


def _sample(table: ChangeTable) -> pd.DataFrame:
    return table.frame.iloc[:: 1 + len(table.frame) // _SAMPLE_ROWS]


def _may_be_rate(name: str, table: ChangeTable, currencies: str | None) -> bool:
    """Go by the header; or else look for a steady number for each currency, and 1 for one."""
    rows = _sample(table)
    if not rows[name].min() > 0:
        return False
    if has_word(name, "exchange_rate"):
        return True
    if currencies is None:
        return False
    ranges = rows[name].groupby(rows[currencies], observed=True).agg(["min", "max"]).dropna()
    is_one = (ranges == 1).all(axis=1)
    is_steady = (ranges["max"] <= _MOST_DRIFT * ranges["min"]).all()
    return bool(is_steady and is_one.any() and (rows[name].dropna() % 1 != 0).any())


def _merit_of_dividing(rate: str, setup: ChangeSetup, table: ChangeTable) -> float:
    """Tell how many times closer together the amounts come by dividing than by multiplying."""
    rows = _sample(table)
    amounts, rates = np.abs(numbers_in(rows[setup.amounts[0]])), numbers_in(rows[rate])
    if setup.volumes and not setup.is_rate:
        volumes = np.abs(numbers_in(rows[setup.volumes[0]]))
        amounts = amounts / np.where(volumes > 0, volumes, np.nan)
    is_usable = (amounts > 0) & (rates > 0)
    if not is_usable.any():
        return 1.0
    amounts, rates = np.log(amounts[is_usable]), np.log(rates[is_usable])
    is_high = rates > (rates.min() + rates.max()) / 2
    if not is_high.any():
        return 1.0
    amount_gap, rate_gap = (
        np.median(logs[is_high]) - np.median(logs[~is_high]) for logs in (amounts, rates)
    )
    return float(np.exp(abs(amount_gap + rate_gap) - abs(amount_gap - rate_gap)))


def with_rates_settled(
    setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Turn the rates round if they are to divide. If they plainly seem to be, that is a doubt."""
    if setup.method != "records" or not setup.exchange_rate:
        return setup, table, []
    multiply = Choice("Multiply by it", {"divide_by_rate": False})
    note = Note(
        f"The amounts are divided by {quoted_listing(setup.exchange_rate)}.",
        "method",
        choices=[multiply],
    )
    rate = setup.exchange_rate[0]
    if setup.divide_by_rate is None and _merit_of_dividing(rate, setup, table) > _PLAINLY**2:
        question = f"The amounts are largest where {quoted(rate)} is high. How does it convert?"
        note = note.in_doubt(question, Choice("Divide by it", {"divide_by_rate": True}))
        setup = replace(setup, divide_by_rate=True)
    if not setup.divide_by_rate:
        return setup, table, []
    rates = pd.DataFrame({name: numbers_in(table.frame[name]) for name in setup.exchange_rate})
    # A rate of 0 or less stays, to be refused under its own value.
    return setup, table.with_values(rates.mask(rates > 0, 1 / rates)), [note]
