"""Sheets that only sum up or repeat other sheets, and would be counted twice."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.columns import number_columns
from shapdash.words import quoted, quoted_listing

_ROUNDING = 1e-4
"""Of a column's sum. A summary's figures are often rounded."""


def find_repeats(sheets: Mapping[str, pd.DataFrame], periods: Collection[str]) -> dict[str, str]:
    """Say, for each sheet that adds nothing to the others, why. All have the same columns.

    One of the `periods` may equal another, as when a budget is the same in every month.
    """
    sums = _sums(sheets)
    reasons: dict[str, str] = {}
    # The smallest go first, so that a year is held against its months, with no quarters between.
    for name in sorted(sheets, key=lambda name: (abs(sums[name]).sum(), name not in periods)):
        others = {other: sums[other] for other in sheets if other != name and other not in reasons}
        summed = _summed_by(sums[name], others, least_columns=2 if name in periods else 1)
        if summed:
            reasons[name] = f"sums up {quoted_listing(summed, 3)}"

    rows = {name: _rows(frame) for name, frame in sheets.items() if name not in reasons}
    for name in reversed([name for name in rows if name not in periods]):
        others_left = (other for other in rows if other != name and other not in reasons)
        wider = next((other for other in others_left if rows[name] <= rows[other]), None)
        if wider:
            reasons[name] = f"repeats rows of {quoted(wider)}"
    return reasons


def _sums(sheets: Mapping[str, pd.DataFrame]) -> dict[str, Floats]:
    shared = set.intersection(*(set(number_columns(frame)) for frame in sheets.values()))
    return {name: frame[sorted(shared)].sum().to_numpy(float) for name, frame in sheets.items()}


def _summed_by(total: Floats, others: Mapping[str, Floats], least_columns: int) -> list[str]:
    """Find neighbouring sheets that add up to the total in half of the columns.

    The other columns may be prices or shares, which are not added up.
    """
    names, sums = list(others), np.array(list(others.values()))
    needed = max(least_columns, len(total) / 2)
    for first in range(len(names) - 1):
        running = sums[first:].cumsum(axis=0)[1:]
        is_equal = (abs(running - total) <= _ROUNDING * abs(total)) & (total != 0)
        found = np.flatnonzero(is_equal.sum(axis=1) >= needed)
        if len(found):
            return names[first : first + found[-1] + 2]
    return []


def _rows(frame: pd.DataFrame) -> Counter[int]:
    """Count each different row, whether its numbers are stored as whole or not."""
    alike = frame.astype(dict.fromkeys(number_columns(frame), float))
    return Counter(pd.util.hash_pandas_object(alike, index=False).tolist())
