"""Finding the columns in which a line's total is its price times its quantity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import get_args

import numpy as np

from shapdash.analyses.change.columns.headers import Role, role_of
from shapdash.analyses.change.columns.sample import Sample, ratio, typical
from shapdash.arrays import Bools, Floats
from shapdash.change.steps import DiscountIs

DISCOUNT_KINDS: tuple[DiscountIs, ...] = get_args(DiscountIs)
FEW_FIGURES = 12
"""Among more, one may be the product of two others without being the point of the table."""
_MOST_FIGURES = 24
_MOST_RECORDS = 1_000
_NEARLY_ALL = 0.9
_MOST = 0.75
_NEAR = 0.15, 2.0
"""The total over price times quantity, with the deepest discount or the highest charges."""
_HIGHEST_TAX = 0.3
_CENT = 0.0101
_LOOSEST = 0.02
"""Of a total. Rounding explains no more, however small the figures are."""


@dataclass(frozen=True)
class Line:
    """The figures of which total = price x quantity, less any discount, plus any charges."""

    total: str
    price: str
    quantity: str
    discount: str = ""
    discount_is: DiscountIs | None = None
    has_charges: bool = False
    """Whether the total includes a tax, freight or the like."""


def lines_of(sample: Sample) -> list[Line]:
    """Find each way in which one figure is the product of two others."""
    return sample.table.remembered(("lines", sample), lambda: list(_search(sample)))


def less_discount(gross: Floats, quantity: Floats, discount: Floats, kind: DiscountIs) -> Floats:
    """Take a discount off each line. Some tills write it with a minus sign."""
    size = np.abs(np.nan_to_num(discount))
    if kind == "line":
        return gross - size * np.sign(gross)
    if kind == "unit":
        return gross - size * quantity
    return gross * (1 - size / (100 if kind == "percent" else 1))


def is_close(found: Floats, expected: Floats, quantity: Floats | float = 1.0) -> Bools:
    """Mark the records that agree, given that a total and a unit's price are both rounded."""
    rounding = np.where(found % 1 == 0, 0.5, _CENT) + _CENT / 2 * np.abs(quantity)
    return np.abs(found - expected) <= np.minimum(rounding, _LOOSEST * np.abs(found)) + 1e-9


def nearly_all(holds: Bools) -> bool:
    """Tell whether a relation holds in at least two records, and in all but a stray few."""
    return len(holds) >= 2 and bool(holds.mean() >= _NEARLY_ALL)


def _search(sample: Sample) -> Iterator[Line]:
    names = sorted(sample.figures, key=lambda name: role_of(name) == "unknown")[:_MOST_FIGURES]
    step = len(sample.values(())) // _MOST_RECORDS + 1
    figures = {name: sample.figures[name][::step] for name in names}
    totals = [n for n in names if role_of(n) not in ("rate", "units", "discount", "charge")]
    if len(names) < 3 or not totals:
        return
    all_totals = np.array([figures[name] for name in totals])
    for price, quantity in _prices_and_quantities(sample, names):
        factors = ratio(all_totals, figures[price] * figures[quantity])
        near = ((factors > _NEAR[0]) & (factors < _NEAR[1])).sum(axis=1)
        known = (np.isfinite(factors) & (factors != 0)).sum(axis=1)
        for place in np.flatnonzero(near > _MOST * known):
            if totals[place] not in (price, quantity):
                yield from _best_fit(Line(totals[place], price, quantity), figures)


def _prices_and_quantities(sample: Sample, names: list[str]) -> Iterator[tuple[str, str]]:
    """Pair the figures. Of two whole numbers with no telling header, the smaller is the count."""

    def having(*roles: Role) -> list[str]:
        return [name for name in names if role_of(name) in roles]

    vague = having("unknown", "amount")
    vague = vague if len(vague) <= FEW_FIGURES else []
    for_one = having("price", "unit cost", "rate", "cost")
    yield from product([*for_one, *vague], having("units", "trials", "count"))
    # Beside a price, Sales or Amount may well count the units.
    yield from product(having("price"), [*vague, *having("sales")])
    counts = [name for name in vague if role_of(name) == "unknown" and not sample.is_money(name)]
    for price, quantity in product([*having("unit cost", "rate", "cost"), *vague], counts):
        is_larger = typical(sample.figures[price]) > typical(sample.figures[quantity])
        if price not in vague or sample.is_money(price) or is_larger:
            yield price, quantity


def _best_fit(plain: Line, figures: dict[str, Floats]) -> list[Line]:
    """Give the form of the line that fits the most records, if that is nearly all of them."""
    total, price, quantity = figures[plain.total], figures[plain.price], figures[plain.quantity]
    is_known = np.isfinite(total * price * quantity) & (price * quantity != 0)
    # Where either factor is 1, a copy of the other would pass for their product.
    is_telling = is_known & (quantity != 1) & (price != 1)
    if is_telling.sum() < 2:
        return []
    best, most = [], 0
    for line, expected in _forms(plain, figures):
        fits = is_close(total, expected, quantity) & is_known
        if fits.sum() > most and nearly_all(fits[is_known]) and fits[is_telling].mean() > _MOST:
            best, most = [line], fits.sum()
        if most == is_known.sum():
            break
    return best


def _forms(plain: Line, figures: dict[str, Floats]) -> Iterator[tuple[Line, Floats]]:
    """Work out the total in each way that a file might, the simplest first."""
    quantity = figures[plain.quantity]
    gross = figures[plain.price] * quantity
    others = [name for name in figures if name not in (plain.total, plain.price, plain.quantity)]
    named = [name for name in others if role_of(name) == "discount"]
    nets = [(plain, gross)]
    yield nets[0]
    for name in named or [n for n in others if role_of(n) in ("unknown", "rate")]:
        for kind in DISCOUNT_KINDS:
            line = replace(plain, discount=name, discount_is=kind)
            nets.append((line, less_discount(gross, quantity, figures[name], kind)))
            yield nets[-1]

    charges = [np.nan_to_num(figures[name]) for name in others if role_of(name) == "charge"]
    for line, net in nets if named else nets[:1]:
        charged = replace(line, has_charges=True)
        for charge in charges:
            for total in (net + charge, net * (1 + charge), net * (1 + charge / 100)):
                yield charged, total
        yield charged, net + sum(charges)
        tax = typical(ratio(figures[plain.total], net)) - 1
        if 0 < tax < _HIGHEST_TAX:
            yield charged, net * (1 + tax)
