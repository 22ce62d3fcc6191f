"""The finest level of product: the columns within which prices are fixed."""

from dataclasses import replace

import numpy as np

from shapdash.analyses.change.columns import headers
from shapdash.analyses.change.columns.discounts import list_prices
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.items import label_columns, named_product
from shapdash.analyses.change.columns.sample import SAMPLE_ROWS, Sample
from shapdash.analyses.change.columns.steady import Neighbours
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats
from shapdash.lexicon import has_word

_MOST_ADDED = 3
_MOST_TRIED = 30
_FIXED = 1e-3
"""A spread that rounding to cents explains."""
_BETTER, _MUCH_BETTER, _PLAINLY_BETTER = 0.85, 0.5, 0.1
"""The spread of prices with a further column, as a part of the spread without it."""
_FEWEST_PAIRS, _MANY_PAIRS = 3, 20
_RECURRING = 1 / 3
"""Pairs, as a part of the records. With a row for each item in two periods, it is a half."""
_FEW_PRODUCTS = 100


def likely_product(setup: ChangeSetup, sample: Sample) -> tuple[str, ...]:
    """Take the column that names the products, and any other that their prices depend on."""
    if not setup.volumes or setup.per_unit or setup.line:
        return ()
    labels = list(dict.fromkeys([*label_columns(setup, sample), *_sizes(setup, sample)]))
    if set(labels) <= set(setup.by or ()):
        return ()
    product = list(filter(None, [named_product(setup, sample)]))
    others = [n for n in labels if n not in product and _may_set_prices(n, sample)][:_MOST_TRIED]
    if not others:
        return tuple(product)
    if setup.exchange_rate:
        named = [name for name in others if has_word(name, "currency")]
        rates = sample.values(setup.exchange_rate)
        product += named[:1] or _steadying(rates, [], others, sample)
    if role_of(sample.name_of(setup.volumes)) == "trials":  # revenue per visit is no price
        return tuple(product)
    sample = _with_whole_products(sample, product[:1])
    return (*product, *_steadying(list_prices(setup, sample), product, others, sample))


def _sizes(setup: ChangeSetup, sample: Sample) -> list[str]:
    """List the numbers, such as 0.5 and 1 kg, that name a product's variants."""
    names = (name for name in sample.table.numbers if name not in setup.columns)
    return [name for name in names if has_word(name, "size") and role_of(name) == "unknown"]


def _may_set_prices(name: str, sample: Sample) -> bool:
    """Rule out orders, people, dates, and columns that only describe the price or the time."""
    if headers.names_people(name) or headers.names_orders(name):
        return False
    if headers.names_calendar(name) or role_of(name) in ("price", "discount"):
        return False
    in_time_order = sample.codes(name)[np.argsort(sample.times, kind="stable")]
    return bool(np.count_nonzero(np.diff(in_time_order)) >= sample.levels(name))


def _with_whole_products(sample: Sample, product: list[str]) -> Sample:
    """Of many products, sample a few with many rows each, so that their prices can be compared."""
    table = sample.table
    if not product or len(table.frame) <= SAMPLE_ROWS or sample.levels(product[0]) <= _FEW_PRODUCTS:
        return sample

    def sampled() -> Sample:
        codes, products = table.items(product)
        step = min(len(codes) // SAMPLE_ROWS, len(products) // (_FEW_PRODUCTS // 10))
        rows = np.flatnonzero((np.arange(len(products)) % step == 0)[codes])
        return replace(sample, rows=rows[:: len(rows) // (2 * SAMPLE_ROWS) + 1], _codes={})

    return table.remembered(("sample of products", sample, product[0]), sampled)


def _steadying(prices: Floats, known: list[str], others: list[str], sample: Sample) -> list[str]:
    """Find the further columns within which prices are much steadier.

    Two may do together what neither does alone, so a column that helps a little is kept on trial.
    """
    spread = Neighbours.within(sample, known).spread(prices, _FEWEST_PAIRS)
    accepted: list[str] = []
    on_trial: list[str] = []
    accepted_spread = spread
    while spread > _FIXED and len(on_trial) < _MOST_ADDED:
        trials = []
        for name in others:
            pairs = Neighbours.within(sample, [*known, *on_trial, name])
            found = pairs.spread(prices, _FEWEST_PAIRS)
            if len(pairs) >= _RECURRING * len(prices) and found < _BETTER * spread:
                trials.append((found, len(pairs), name))
        if not trials:
            break
        # A city fixes prices as well as its country does, and the country has fewer gaps.
        least = min(trials)[0]
        as_good = (trial for trial in trials if trial[0] <= least / _BETTER + _FIXED)
        spread, evidence, name = max(as_good, key=lambda trial: trial[1])
        on_trial.append(name)
        needed = _MUCH_BETTER if evidence >= _MANY_PAIRS else _PLAINLY_BETTER
        if spread < needed * accepted_spread:
            accepted, accepted_spread = list(on_trial), spread
    return accepted
