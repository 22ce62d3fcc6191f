"""A sparse catalogue, most of whose products sell in only one of the two periods."""

from typing import NamedTuple

import numpy as np

from shapdash.analyses.change.columns.items import label_columns, named_product
from shapdash.analyses.change.columns.sample import Sample
from shapdash.analyses.change.periods.guess import with_periods_chosen
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.change.caveats import recurring_share
from shapdash.change.rows import numbers_in
from shapdash.errors import InputError
from shapdash.lexicon import has_word

_FEWEST_PRODUCTS = 20
"""With fewer, each product that came or went is news."""
_SPARSE, _RECURRING = 0.5, 0.8
"""The part of the amount that comes from what is in both periods."""


class Coarser(NamedTuple):
    """The column of products that seldom recur, and that of their groups, which do."""

    product: str
    group: str


def coarser_level(own: ChangeSetup, setup: ChangeSetup, sample: Sample) -> Coarser | None:
    """Find the finest group of products that recurs, unless the user chose items or a product."""
    if own.by is not None or own.product is not None or not setup.period or setup.per_unit:
        return None
    product = named_product(setup, sample)
    if not product or sample.levels(product) < _FEWEST_PRODUCTS:
        return None
    groups = [n for n in label_columns(setup, sample) if _groups_products(n, product, sample)]
    if not groups:
        return None
    table = sample.table
    try:
        dated = with_periods_chosen(setup, table)
        periods = table.periods(dated)
        sides = [periods.codes == place for place in periods.pair(dated.before, dated.after)]
        amounts = numbers_in(table.frame[setup.amounts[0]])
    except InputError:  # which the user is told once the columns are chosen
        return None

    def recurring(name: str) -> float:
        codes, items = table.items([name])
        sizes = [
            np.bincount(codes[s], np.abs(np.nan_to_num(amounts[s])), len(items)) for s in sides
        ]
        return recurring_share(sizes, (sizes[0] > 0) & (sizes[1] > 0))

    if recurring(product) >= _SPARSE:
        return None
    groups.sort(key=sample.levels, reverse=True)
    return next((Coarser(product, name) for name in groups if recurring(name) >= _RECURRING), None)


def _groups_products(name: str, product: str, sample: Sample) -> bool:
    """Tell a column such as Brand from one such as Customer type, which varies within a product."""
    if not has_word(name, "product", "product_group") or has_word(name, "payment", "order"):
        return False
    is_coarser = sample.levels(name) < sample.levels(product)
    return is_coarser and sample.determines(product, name)
