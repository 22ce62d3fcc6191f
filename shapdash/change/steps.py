"""Each line's steps from its list price to its profit: discount, exchange rate and cost."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from shapdash.arrays import Floats
from shapdash.change.result import COST, DISCOUNT, EXCHANGE_RATE, RATE
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import number, quoted

CostIs = Literal["line", "unit", "profit"]
"""What the line cost; what one unit did; or what was left after the cost."""
DiscountIs = Literal["line", "unit", "fraction", "percent"]
"""Money off the line, or off one unit; or a part of the list price, as 0.15 or as 15."""
Steps: TypeAlias = dict[str, Floats]
"""By factor, what it adds to each line or item. Rate has the amount at list price."""


@dataclass(frozen=True, eq=False)
class Measure:
    """A column's numbers, and its name for a message."""

    name: str
    values: Floats


@dataclass(frozen=True, eq=False)
class MarginMeasures:
    """The columns that lead from an amount to a profit, and how each is to be read."""

    cost: Measure | None = None
    cost_is: CostIs = "line"
    discount: Measure | None = None
    discount_is: DiscountIs = "line"
    before_discount: bool = False
    exchange_rate: Measure | None = None


def steps_of(
    amounts: Floats, volumes: Floats | None, margin: MarginMeasures
) -> tuple[Steps, list[Note]]:
    """Work out the steps, which add up to each line's figure. An empty discount is none."""
    units = 1.0 if volumes is None else volumes
    steps, paid = {RATE: amounts}, amounts
    notes: list[Note] = []
    if margin.discount:
        filled = Measure(margin.discount.name, np.nan_to_num(margin.discount.values))
        given = _taken_off(filled, amounts, notes)
        discounts = _discounts(given, amounts, units, margin)
        paid = amounts - discounts if margin.before_discount else amounts
        steps = {RATE: paid + discounts, DISCOUNT: -discounts}
    revenue = paid * _exchange_rates(margin.exchange_rate) if margin.exchange_rate else paid
    if margin.cost and margin.cost_is == "profit":
        steps[COST] = margin.cost.values - revenue
    elif margin.cost:
        costs = _taken_off(margin.cost, amounts, notes).values
        steps[COST] = -costs * units if margin.cost_is == "unit" else -costs
    if margin.exchange_rate:
        steps[EXCHANGE_RATE] = revenue - paid
    return steps, notes


def total_of(steps: Steps) -> Floats:
    """Add up the steps. With a cost among them, that gives the profit."""
    first, *rest = steps.values()
    return sum(rest, first)


def revenue_of(steps: Steps) -> Floats:
    """Add up the steps before the cost: what was paid, in the report's currency."""
    return total_of({name: step for name, step in steps.items() if name != COST})


def _taken_off(measure: Measure, amounts: Floats, notes: list[Note]) -> Measure:
    """Drop the minus signs that a ledger gives to whatever is taken off."""
    if np.nansum(measure.values) >= 0 or np.nansum(amounts) <= 0:
        return measure
    sentence = f"{quoted(measure.name)} is written with minus signs, and is taken off all the same."
    notes.append(Note(sentence, "values", column=measure.name))
    return Measure(measure.name, -measure.values)


def _discounts(
    given: Measure, amounts: Floats, units: Floats | float, margin: MarginMeasures
) -> Floats:
    """Give the money that was taken off each line."""
    if margin.discount_is == "line":
        return given.values
    if margin.discount_is == "unit":
        return np.nan_to_num(given.values * units)
    whole = 100 if margin.discount_is == "percent" else 1
    if given.values.max(initial=0) > whole:
        raise InputError(
            f"{quoted(given.name)} has {number(given.values.max())}, which as a part of the price "
            "would be over 100%. Say what the discount is: money, or a number of per cent."
        )
    parts = given.values / whole
    if margin.before_discount:
        return amounts * parts
    # A line that was given away tells nothing of its list price.
    return np.divide(amounts * parts, 1 - parts, out=np.zeros(len(parts)), where=parts < 1)


def _exchange_rates(rates: Measure) -> Floats:
    lowest = np.fmin.reduce(rates.values, initial=np.inf)
    if lowest <= 0:
        raise InputError(
            f"{quoted(rates.name)} has {number(lowest)}, but an exchange rate is above zero."
        )
    return rates.values
