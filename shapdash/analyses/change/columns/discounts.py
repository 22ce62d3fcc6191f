"""Finding a discount, what it is measured in, and whether the amount is before or after it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.items import priced_items
from shapdash.analyses.change.columns.lines import (
    DISCOUNT_KINDS,
    is_close,
    less_discount,
    lines_of,
    nearly_all,
)
from shapdash.analyses.change.columns.orders import repeating_in
from shapdash.analyses.change.columns.sample import Sample, line_amounts, ratio, taken_off
from shapdash.analyses.change.columns.steady import Neighbours
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats
from shapdash.change.steps import DiscountIs
from shapdash.lexicon import has_word

_MUCH_STEADIER = 0.25
_MANY_DISCOUNTS = 20
_FOLLOWING = 0.5
"""The correlation from which a discount grows with its line, and so is money."""


class DiscountReading(NamedTuple):
    """Values for the two options that say how a discount is read."""

    discount_is: DiscountIs
    before_discount: bool


def likely_discount(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Find the column, or the two side by side, of the discount on the setup's amount."""
    amount = sample.name_of(setup.amounts)
    used = {sample.name_of(names) for names in setup.measures.values()}
    proven = [line.discount for line in lines_of(sample) if amount in (line.total, line.price)]
    named = [name for name in sample.figures if role_of(name) == "discount"]
    for name in (*filter(None, proven), *named):
        values = taken_off(sample.figures[name])
        if name in used or not (values > 0).any() or (values < 0).sum() > (values > 0).sum():
            continue
        is_flag = set(np.unique(np.nan_to_num(values))) <= {0, 1}
        is_money = np.nanmax(values) > 1 and not has_word(name, "per_cent", "rate")
        if name in proven or not (is_flag or (is_money and repeating_in(values, sample))):
            return sample.columns[name]
    return ()


def discount_readings(
    setup: ChangeSetup, sample: Sample, *, is_list_price: bool = False
) -> list[DiscountReading]:
    """List the likeliest reading of the setup's discount, and then any that is still open.

    With `is_list_price`, an amount is before the discount unless something says otherwise.
    """
    possible = [
        DiscountReading(kind, is_before)
        for kind in ([setup.discount_is] if setup.discount_is else DISCOUNT_KINDS)
        for is_before in (False, True)
        if setup.before_discount in (None, is_before)
    ]
    if len(possible) == 1:
        return possible
    proven = [reading for reading in _proven(setup, sample) if reading in possible]
    if proven:
        return proven[:1]
    kinds = [setup.discount_is] if setup.discount_is else _likely_kinds(setup, sample)
    steadiest = _steadiest(setup, sample, kinds[0])
    if steadiest and not steadiest.before_discount and steadiest in possible:
        return [steadiest]

    amount = sample.name_of(setup.amounts)
    if setup.before_discount is not None:
        timings = [setup.before_discount]
    elif steadiest:
        timings = [steadiest.before_discount]
    elif headers.netness(amount) < 0 or _is_undiscounted(setup, sample):
        timings = [True]
    elif is_list_price:
        timings = [False, True] if headers.netness(amount) > 0 else [True]
    else:
        timings = [False]
    return [DiscountReading(kind, is_before) for is_before in timings for kind in kinds]


def list_prices(setup: ChangeSetup, sample: Sample) -> Floats:
    """Give each record's price before any discount, which says more about the product."""
    amount = sample.name_of(setup.amounts)
    for line in lines_of(sample):
        if line.total == amount:
            return sample.figures[line.price]
    setup = replace(setup, discount=setup.discount or likely_discount(setup, sample))
    if not setup.discount:
        return ratio(line_amounts(setup, sample), sample.values(setup.volumes))
    return _list_prices(setup, sample, discount_readings(setup, sample)[0])


def _list_prices(setup: ChangeSetup, sample: Sample, reading: DiscountReading) -> Floats:
    amounts, volumes = line_amounts(setup, sample), sample.values(setup.volumes)
    if reading.before_discount:
        return ratio(amounts, volumes)
    discounts, kind = sample.values(setup.discount), reading.discount_is
    net = less_discount(amounts, volumes, discounts, kind)
    gross = 2 * amounts - net if kind in ("line", "unit") else amounts * ratio(amounts, net)
    return ratio(gross, volumes)


def _proven(setup: ChangeSetup, sample: Sample) -> list[DiscountReading]:
    """List the readings by which the discount leads from another figure to the amount, or back."""
    amount, discount = sample.name_of(setup.amounts), sample.name_of(setup.discount)
    readings = [
        DiscountReading(line.discount_is, line.price == amount)
        for line in lines_of(sample)
        if line.discount == discount and line.discount_is and amount in (line.total, line.price)
    ]
    discounts = sample.values(setup.discount)
    has_one = np.nan_to_num(discounts) != 0
    amounts, volumes = line_amounts(setup, sample)[has_one], sample.values(setup.volumes)[has_one]
    for name, values in sample.figures.items():
        if name in (amount, discount) or role_of(name) not in ("sales", "amount", "price"):
            continue
        other = values[has_one] * (volumes if role_of(name) == "price" else 1)
        for kind in DISCOUNT_KINDS:
            for is_before, gross, net in ((False, other, amounts), (True, amounts, other)):
                expected = less_discount(gross, volumes, discounts[has_one], kind)
                if nearly_all(is_close(net, expected, volumes) & (net != gross)):
                    readings.append(DiscountReading(kind, is_before))
    return readings


def _is_undiscounted(setup: ChangeSetup, sample: Sample) -> bool:
    """Tell whether the amount is no more than a quantity times a price that is not called net."""
    amount = sample.name_of(setup.amounts)
    lines = (line for line in lines_of(sample) if line.total == amount and not line.discount)
    return headers.netness(amount) <= 0 and any(headers.netness(n.price) <= 0 for n in lines)


def _steadiest(setup: ChangeSetup, sample: Sample, likeliest: DiscountIs) -> DiscountReading | None:
    """Find the reading by which a product's list price stays the same as its discount changes."""
    discounts = np.nan_to_num(sample.values(setup.discount))
    pairs = Neighbours.within(sample, priced_items(setup, sample)).differing_in(discounts)

    def spread(kind: DiscountIs, is_before: bool) -> float:
        return pairs.spread(_list_prices(setup, sample, DiscountReading(kind, is_before)))

    as_written = spread(likeliest, True)
    if_net = {kind: spread(kind, False) for kind in DISCOUNT_KINDS}
    steadier = [kind for kind in if_net if if_net[kind] < _MUCH_STEADIER * as_written]
    if steadier:
        return DiscountReading(min(steadier, key=if_net.__getitem__), False)
    is_before = as_written < _MUCH_STEADIER * if_net[likeliest]
    return DiscountReading(likeliest, True) if is_before else None


def _likely_kinds(setup: ChangeSetup, sample: Sample) -> list[DiscountIs]:
    """Tell money from a part of the price, by the header and the sizes. Both, if neither tells."""
    table, column = sample.table, setup.discount[0]
    discounts = np.abs(sample.values(setup.discount))
    amounts = np.abs(line_amounts(setup, sample))
    is_given = (discounts > 0) & (amounts > 0)
    discounts, amounts = discounts[is_given], amounts[is_given]
    if not len(discounts):
        return ["line"]
    if column in table.percents:
        return ["fraction"]
    if has_word(column, "per_cent", "rate") and not has_word(column, "each"):
        return ["fraction" if discounts.max() <= 1 else "percent"]
    if table.currency(column) or has_word(column, "amount") or discounts.max() > 100:
        return ["unit" if has_word(column, "each") else "line"]
    if discounts.max() <= 1 and discounts.min() < 1:
        return ["fraction"]
    if has_word(column, "each"):
        return ["unit"]
    if len(discounts) < _MANY_DISCOUNTS:
        return ["line", "percent"] if setup.is_rate else ["line"]
    if (discounts > amounts).mean() > 0.01:
        return ["percent"]
    if discounts.std() and amounts.std() and np.corrcoef(discounts, amounts)[0, 1] > _FOLLOWING:
        return ["line"]
    return ["percent", "line"]
