"""Sheets that only sum up or repeat other sheets, and would be counted twice."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.columns import number_columns
from shapdash.tables.stack.names import pattern_of
from shapdash.words import quoted, quoted_listing

_ROUNDING = 1e-4
"""Of a column's sum. A summary's figures are often rounded."""
_EXACT = 1e-9
_LARGE = 1_000
_MOST_CODES = 100


def find_repeats(sheets: Mapping[str, pd.DataFrame], periods: Collection[str]) -> dict[str, str]:
    """Say, for each sheet that adds nothing to the others, why. All have the same columns.

    One of the `periods` may equal another, as when a budget is the same in every month. It may
    sum up shorter periods, but never its peers.
    """
    sums = _sums(sheets)
    reasons: dict[str, str] = {}
    # The smallest go first, so that a year is held against its months, with no quarters between.
    for name in sorted(sheets, key=lambda name: abs(sums[name]).sum()):
        others = [other for other in sheets if other != name and other not in reasons]
        runs = [
            others[first:end]
            for first in range(len(others))
            for end in _ends_of_runs(sums[name], [sums[other] for other in others], first)
        ]
        for run in runs:
            is_shorter = len(sheets[name]) < len(sheets[run[0]]) and name not in periods
            is_peer = name in periods and pattern_of(name) in map(pattern_of, run)
            if (len(run) > 1 and not is_peer) or is_shorter:
                reasons[name] = f"sums up {quoted_listing(run, 3)}"

    rows = {name: _rows(frame) for name, frame in sheets.items() if name not in reasons}
    for name in reversed([name for name in rows if name not in periods]):
        others_left = (other for other in rows if other != name and other not in reasons)
        wider = next((other for other in others_left if rows[name] <= rows[other]), None)
        if wider:
            reasons[name] = f"repeats rows of {quoted(wider)}"
    return reasons


def _sums(sheets: Mapping[str, pd.DataFrame]) -> dict[str, Floats]:
    """Add up each sheet's figures. Years, and codes that every sheet has, only count the rows."""
    frames = list(sheets.values())
    shared = set.intersection(*(set(number_columns(frame)) for frame in frames))

    def is_figure(column: str) -> bool:
        is_year = all(frame[column].dropna().isin(range(1900, 2100)).all() for frame in frames)
        values = {frozenset(frame[column].dropna().unique()[:_MOST_CODES]) for frame in frames}
        return not is_year and len(values) > 1

    figures = sorted(filter(is_figure, shared))
    return {name: frame[figures].sum().to_numpy(float) for name, frame in sheets.items()}


def _ends_of_runs(total: Floats, sums: list[Floats], first: int) -> list[int]:
    """Find where the sheets from `first` on add up to the total.

    Half of the columns must, with the largest among them. The rest may be prices or shares.
    """
    if not total.any():
        return []
    gaps = abs(np.cumsum(sums[first:], axis=0) - total)
    is_equal = (gaps <= _ROUNDING * abs(total)) & (total != 0)
    fits = (2 * is_equal.sum(axis=1) >= len(total)) & is_equal[:, abs(total).argmax()]
    # A lone sum that is rounded, or small and whole, can fit by chance.
    is_telling = (abs(total) >= _LARGE) | (total != total.round())
    is_exact = (gaps <= _EXACT * abs(total)) & is_telling
    fits &= (is_equal.sum(axis=1) > 1) | is_exact.any(axis=1)
    return [first + int(place) + 1 for place in np.flatnonzero(fits)]


def _rows(frame: pd.DataFrame) -> Counter[int]:
    """Count each different row, whether its numbers are stored as whole or not."""
    alike = frame.astype(dict.fromkeys(number_columns(frame), float))
    return Counter(pd.util.hash_pandas_object(alike, index=False).tolist())
