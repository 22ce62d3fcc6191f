"""The figures in which sums are looked for, and the claims that are made about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy

from shapdash.arrays import Bools, Floats, Ints

COMPARED = slice(0, 2)
"""The cells in which candidates are sought. They are then checked in all."""
_SAMPLE = 500
_FLOAT_NOISE = 1e-9
_POWERS_OF_TEN = 10.0 ** np.arange(-6, 10)
_MOSTLY = 0.9


@dataclass(frozen=True, eq=False)
class ItemGrid:
    """Each item's figures, with the items in the order of the table."""

    values: Floats
    """A row for each item, and a cell for each period and measure. The compared ones lead."""
    priors: Floats
    """What an item's name does to the odds of a coincidence: 1 unless it is named like a total."""
    rows_per_cell: float
    """How many of the table's rows, each perhaps rounded, make up a usual value."""
    periods: int
    """How many of the cells are the first measure's. The others must add up, but prove nothing."""
    units: Floats
    """By cell, the power of ten to which the values may have been rounded."""
    steps: Floats
    """By cell, the step between likely values. A budget goes up in fives or hundreds."""

    @classmethod
    def of(cls, measures: Sequence[Floats], priors: Floats, rows_per_cell: float) -> "ItemGrid":
        """Put the measures side by side, each with a column for each period."""
        values = np.hstack(measures)
        noise = _FLOAT_NOISE * np.abs(values).max(axis=0)
        cells = [cell[cell != 0] for cell in values[:_SAMPLE].T]
        round_steps = np.outer(_POWERS_OF_TEN, [1, 5]).ravel()
        units = [last_digit(cell) for cell in cells]
        steps = [_largest_step(cell, round_steps, _MOSTLY) for cell in cells]
        periods = measures[0].shape[1]
        return cls(
            values, priors, rows_per_cell, periods, np.fmax(units, noise), np.fmax(steps, noise)
        )

    @property
    def is_named(self) -> Bools:
        """Which items are named like a total."""
        return self.priors < 1

    def among(self, places: Ints) -> "ItemGrid":
        """Keep some of the items."""
        return replace(self, values=self.values[places], priors=self.priors[places])

    def common_steps(self, members: "scipy.sparse.csr_array", totals: Ints) -> Floats:
        """Find what each total and its parts are all multiples of, such as a price they share."""
        values = self.values[:, COMPARED]
        unit = max(self.units[COMPARED].min(), _FLOAT_NOISE * np.abs(values).max())
        own = np.gcd.reduce(np.round(values / unit).astype(np.int64), axis=1)
        of_parts = np.gcd.reduceat(own[members.indices], members.indptr[:-1])
        return np.asarray(unit * np.gcd(of_parts, own[totals]))

    def rounding(self, parts: Ints) -> Floats:
        """Give the units by which rounding can part a total from the sum of so many parts."""
        return np.asarray(np.sqrt(self.rows_per_cell * (parts + 1)))


def last_digit(values: Floats) -> float:
    """Find the power of ten to which all the values may have been rounded."""
    return _largest_step(values, _POWERS_OF_TEN, 1.0)


def _largest_step(values: Floats, steps: Floats, share: float) -> float:
    """Find the largest step of which this share of the values are multiples."""
    if not len(values):
        return 1.0
    multiples = values / steps[:, None]
    whole = np.round(multiples)
    is_multiple = (np.abs(multiples - whole) < 1e-4) & (whole != 0)
    return float(steps[is_multiple.mean(axis=1) >= share].max(initial=0.0))


class Claim(NamedTuple):
    """That an item is the sum of some others."""

    total: int
    parts: Ints
    tries: float
    """How many such claims could have been made, any of which might have held by chance."""
    side: int = 0
    """-1 if the parts stand just before the total, 1 if just after it, and otherwise 0."""


def membership(claims: Sequence[Claim], items: int) -> "scipy.sparse.csr_array":
    """Build a matrix with a row for each claim, and a one for each of its parts."""
    parts = np.concatenate([claim.parts for claim in claims])
    starts = np.cumsum([0, *(len(claim.parts) for claim in claims)])
    return scipy.sparse.csr_array((np.ones(len(parts)), parts, starts), shape=(len(claims), items))
