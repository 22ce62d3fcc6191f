"""Figures that belong to a whole order, in a table with a row for each of its lines."""

import numpy as np
import pandas as pd

from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.sample import Sample, ratio
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats, Ints
from shapdash.lexicon import has_word

_FEWEST_ORDERS = 2
_FEWEST_ALONE = 10
"""Without the lines' own amounts, only the repeats are evidence."""
_MOST = 0.8
_FURTHEST = np.log(1.5)
"""Between an order's total and the sum of its lines, with discounts, tax and freight."""


def is_order_total(values: Floats, lines: Floats, sample: Sample) -> bool:
    """Tell whether a figure stands once in an order, or repeats in it, and sums its `lines`."""
    filled = pd.Series(values).ffill().to_numpy()
    runs = np.cumsum(np.append(True, filled[1:] != filled[:-1]))
    keys = (sample.codes(name) for name in _order_keys(sample))
    from_each_figure = np.cumsum(~np.isnan(values))
    return any(_sums_lines(values, lines, orders) for orders in (from_each_figure, runs, *keys))


def repeating_in(values: Floats, sample: Sample, fewest: int = _FEWEST_ALONE) -> str:
    """Find a column of orders whose lines all have the same figure. Empty if there is none."""
    for name in _order_keys(sample):
        orders = sample.codes(name)
        is_used = (orders >= 0) & (np.nan_to_num(values) != 0)
        # Equal instalments of one order differ in their dates.
        keys = [orders[is_used], sample.times[is_used]]
        by_order = pd.Series(values[is_used]).groupby(keys).agg(["size", "nunique"])
        several = by_order[by_order["size"] > 1]
        # One price for everything repeats too, but not only within an order.
        is_varied = len(np.unique(values[is_used])) > len(by_order) / 4
        if len(several) >= fewest and (several["nunique"] == 1).all() and is_varied:
            return name
    return ""


def repeated_for(setup: ChangeSetup, sample: Sample) -> str:
    """Find the column of orders whose totals the setup's amount repeats. Empty if it does not."""
    if setup.method != "records" or not setup.amount or setup.once_per_order is False:
        return ""
    if setup.once_per_order:
        fewest = 1
    elif role_of(setup.amount) in ("sales", "amount") and not (setup.is_rate or setup.per_unit):
        fewest = _FEWEST_ORDERS
    else:
        return ""
    return sample.table.remembered(
        ("repeated", sample, setup.amount, fewest),
        lambda: repeating_in(sample.values(setup.amounts), sample, fewest),
    )


def _order_keys(sample: Sample) -> list[str]:
    """List the columns that may number the orders: they have many values, of which some recur."""
    if sample.sides:
        return []
    kinds, rows = sample.table.kinds, len(sample.rows)
    named = (n for n in kinds if has_word(n, "order") and not has_word(n, "product", "date"))
    labels = (name for name in named if name not in sample.columns and kinds[name] != "date")
    return [name for name in labels if rows / 50 < sample.levels(name) < rows]


def _sums_lines(values: Floats, lines: Floats, orders: Ints) -> bool:
    is_line = (orders >= 0) & (lines > 0)
    records = pd.DataFrame({"value": values[is_line], "line": lines[is_line]})
    by_order = records.groupby(orders[is_line])
    total, first = by_order["value"].max().to_numpy(), by_order["line"].first().to_numpy()
    is_several = (by_order.size().to_numpy() > 1) & (total > 0)
    is_one_figure = (total == by_order["value"].min().to_numpy())[is_several]
    from_sum = np.abs(np.log(ratio(total, by_order["line"].sum().to_numpy())[is_several]))
    from_first = np.abs(np.log(ratio(total, first)[is_several]))
    fits = is_one_figure & (from_sum < np.minimum(from_first, _FURTHEST))
    # One repeat may be chance. A figure that is missing just where the sum says so is not.
    fewest = 1 if records["value"].isna().any() else _FEWEST_ORDERS
    return len(fits) >= fewest and bool(fits.mean() >= _MOST)
