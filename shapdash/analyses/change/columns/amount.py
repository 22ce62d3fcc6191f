"""Ranking the figures that could be the amount: by their arithmetic first, then by their words."""

from collections.abc import Iterable
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.lines import FEW_FIGURES, Line, lines_of
from shapdash.analyses.change.columns.orders import is_order_total
from shapdash.analyses.change.columns.sample import Sample, ratio, sample_of, typical
from shapdash.analyses.change.columns.volume import steadiest_volume
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Floats
from shapdash.lexicon import has_word, in_words, is_word

_NEARLY_EMPTY = 0.05
"""Of the rows. A column with fewer figures holds remarks on some of them."""
_MOST_TRIED = 30
_UNLIKE = 3


class Tier(IntEnum):
    """Kinds of figure, the likeliest amount first."""

    REVENUE = auto()
    AMOUNT = auto()
    PRICE_OF_UNITS = auto()
    COST_OR_PROFIT = auto()
    SUCCESSES = auto()
    PRICE = auto()
    RATING = auto()
    RATE = auto()
    UNKNOWN = auto()


class Rank(NamedTuple):
    """Why one figure is a likelier amount than another. The lowest wins."""

    is_unknown: bool
    is_beside_the_point: bool
    is_for_an_order: bool
    tier: Tier
    is_before_discount: bool
    """Another line total has a discount taken off, and this one has not."""
    grossness: int
    is_no_line_total: bool
    has_charges: bool
    is_part: bool
    """Its header says more than Sales or Total Sales, as Online Sales does."""


def likely_measure(names: Iterable[str]) -> str | None:
    """Choose the amount among measures that are known only by their names."""
    names = list(names)
    ranks = {name: _rank(name, has_units=_has_units(names)) for name in names}
    best = min(names, key=ranks.__getitem__, default=None)
    return best if best is not None and not ranks[best].is_unknown else None


def likely_amounts(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the likeliest amount, and then any other that the table gives as much reason for."""
    sample = sample_of(setup, table)
    names = [name for name in sample.figures if name not in setup.volumes]
    names = _without_remarks(list(dict.fromkeys([*names, *_answers(sample)])), sample)
    ranks = {name: _rank_in(name, sample) for name in names}
    if all(rank.is_beside_the_point or rank.tier >= Tier.RATE for rank in ranks.values()):
        # A budget alone is about its revenue, and not about the rates that it assumes.
        planned = [n for n in names if has_word(n, "planned") and ranks[n].tier is Tier.REVENUE]
        ranks = {name: ranks[name] for name in planned} or ranks
    best = min(ranks.values(), default=None)
    if best and not best.is_unknown:
        return _rivals(ranks, sample)
    usable = [name for name in names if role_of(name) not in ("units", "trials")]
    if len(usable) == 1:
        return usable
    possible = possible_amounts(setup, table)
    return _priced(usable, setup, sample) or (possible if len(possible) == 1 else [])


def possible_amounts(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the numbers that could be worth explaining. Those that say when or where are not."""
    sample, taken = sample_of(setup, table), {*setup.columns, *table.weights}
    names = [name for name in sample.figures if name not in taken]
    figures = _without_remarks(names, sample)
    return [name for name in figures if not has_word(name, "day", "month", "year")] or names


def sum_of_the_rest(names: list[str], sample: Sample) -> list[str]:
    """Find a figure that adds up the others in nearly every row, whatever it is called."""
    if len(names) < 3:
        return []
    values = np.nan_to_num([sample.values([name]) for name in names])
    is_sum = np.isclose(2 * values, values.sum(axis=0), rtol=0.01)
    return [name for name, share in zip(names, is_sum.mean(axis=1), strict=True) if share > 0.9]


def is_for_an_order(name: str, sample: Sample) -> bool:
    """Tell whether a figure is the total of an order, beside the amounts of that order's lines."""
    return sample.table.remembered(
        ("order total", sample, name),
        lambda: any(
            is_order_total(sample.figures[name], lines, sample)
            for lines in _other_amounts(name, sample)
        ),
    )


def _other_amounts(name: str, sample: Sample) -> list[Floats]:
    """Work out what each line came to, in the first few ways that do without this figure."""
    others = {n: values for n, values in sample.figures.items() if n != name}
    units = _units(sample)
    priced = [values * units for n, values in others.items() if role_of(n) == "price"]
    summed = [values for n, values in others.items() if role_of(n) in ("sales", "amount")]
    return [*priced[:2], *summed[:3]]


def _answers(sample: Sample) -> list[str]:
    """List the columns of yes and no that are not written as numbers."""
    return [name for name in sample.table.outcomes if name not in sample.table.numbers]


def _without_remarks(names: list[str], sample: Sample) -> list[str]:
    """Pass over coordinates, and figures that are nearly empty beside others that are not."""
    places = [name for name in names if is_word(name, "coordinate")]
    if places:
        names = [name for name in names if name not in places and in_words(name) != "long"]
    empty = {n for n in names if n in sample.figures and _is_nearly_empty(sample.figures[n])}
    return [name for name in names if name not in empty] or names


def _is_nearly_empty(values: Floats) -> bool:
    return bool(np.isfinite(values).sum() < _NEARLY_EMPTY * len(values))


def _has_units(names: Iterable[str]) -> bool:
    return any(role_of(n) == "units" and not headers.is_beside_the_point(n) for n in names)


def _rank_in(name: str, sample: Sample) -> Rank:
    sales = [line for line in lines_of(sample) if _is_sale(line, sample)]
    line = next((line for line in sales if line.total == name), None)
    is_total = name in sample.figures and role_of(name) in ("sales", "amount")
    return _rank(
        name,
        line,
        is_discounted=any(line.discount for line in sales),
        is_for_an_order=is_total and is_for_an_order(name, sample),
        has_units=_has_units(sample.figures),
    )


def _is_sale(line: Line, sample: Sample) -> bool:
    """Tell whether a line's total is what was charged, and not a cost or a count."""
    total, price = role_of(line.total), role_of(line.price)
    if total in ("profit", "count", "trials") or price in ("cost", "unit cost"):
        return False
    if price == "price" or total in ("sales", "amount"):
        return True
    is_of_people = role_of(line.quantity) == "trials"
    return total != "cost" and len(sample.figures) <= FEW_FIGURES and not is_of_people


def _rank(
    name: str,
    line: Line | None = None,
    *,
    has_units: bool,
    is_discounted: bool = False,
    is_for_an_order: bool = False,
) -> Rank:
    tier = _tier(name, line, has_units)
    is_whole = has_word(name, "total", "world", "converted", "closing")
    is_plain = is_whole or is_word(name, "sales", "amount")
    return Rank(
        is_unknown=tier is Tier.UNKNOWN,
        is_beside_the_point=headers.is_beside_the_point(name),
        is_for_an_order=is_for_an_order,
        tier=tier,
        is_before_discount=bool(is_discounted and line and not line.discount),
        # A closing figure is net of all its movements, of which Net new MRR is one.
        grossness=-1 if has_word(name, "closing") else -headers.netness(name),
        is_no_line_total=line is None,
        has_charges=bool(line and line.has_charges),
        is_part=not is_plain,
    )


def _tier(name: str, line: Line | None, has_units: bool) -> Tier:
    role = role_of(name)
    if role == "sales" or (line and role != "cost" and role_of(line.price) == "price"):
        return Tier.REVENUE
    if role == "amount" or line:
        return Tier.AMOUNT
    if role == "price":
        return Tier.PRICE_OF_UNITS if has_units else Tier.PRICE
    if role in ("cost", "profit"):
        return Tier.COST_OR_PROFIT
    if role == "count" and has_word(name, "successes"):
        return Tier.SUCCESSES
    if has_word(name, "rating"):
        return Tier.RATING
    return Tier.RATE if role in ("rate", "unit cost") else Tier.UNKNOWN


def _rivals(ranks: dict[str, Rank], sample: Sample) -> list[str]:
    """List the best figure, and then those that no arithmetic puts behind it."""
    names = sorted(ranks, key=ranks.__getitem__)
    best = ranks[names[0]]
    usable = [n for n in names if not (ranks[n].is_beside_the_point or ranks[n].is_for_an_order)]
    prices = [name for name in usable if ranks[name].tier is Tier.PRICE_OF_UNITS]
    revenues = [name for name in usable if ranks[name].tier is Tier.REVENUE]
    if names[0] in prices:
        # A discount says why a net price differs from a list price.
        if any(role_of(name) == "discount" for name in sample.figures):
            return [name for name in prices if ranks[name].grossness == best.grossness]
        return prices
    if best.tier is Tier.AMOUNT and prices and not _is_near_price(names[0], prices[0], sample):
        return [names[0], prices[0]]
    if names[0] not in revenues:
        return names[:1]
    if best.is_no_line_total:
        return sum_of_the_rest(revenues, sample) or [n for n in revenues if ranks[n] == best]
    if role_of(names[0]) == "sales":
        return names[:1]
    unexplained = [name for name in revenues if ranks[name].is_no_line_total]
    return [names[0], *(n for n in unexplained if ranks[n].grossness == best.grossness)]


def _is_near_price(name: str, price: str, sample: Sample) -> bool:
    """Tell whether an amount is of the size of the price times the units."""
    gross = sample.figures[price] * _units(sample)
    factor = abs(typical(ratio(sample.values([name]), gross)))
    return bool(np.isnan(factor) or 1 / _UNLIKE < factor < _UNLIKE)


def _units(sample: Sample) -> Floats:
    """Read the first figure that is called a quantity. Without one, each record is a unit."""
    names = (name for name in sample.figures if _has_units([name]))
    return next((sample.figures[name] for name in names), sample.values(()))


def _priced(names: list[str], setup: ChangeSetup, sample: Sample) -> list[str]:
    """Find money that follows a count at a steady price. A tax does too, so the largest wins."""
    vague = [name for name in names if name in sample.figures and role_of(name) == "unknown"]
    money = list(filter(sample.is_money, vague[:_MOST_TRIED]))
    money.sort(key=lambda name: -np.nansum(sample.figures[name]))
    return next(([name] for name in money if steadiest_volume(name, setup, sample)), [])
