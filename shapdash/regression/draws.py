"""Bootstrap resamples as counts of rows, and the sums that a batch of them gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shapdash.arrays import Bools, Floats, Ints
from shapdash.parallel import checkpoint

Counts: TypeAlias = NDArray[np.uint8]
"""How often each row is drawn, as `counts[resample, row]`."""
_TABLE_FLOATS = 2**17
_WORTH_A_TABLE = 16


def resample_counts(draw: Sequence[int], rows: int) -> Ints:
    """How often each row appears in the resample that `draw` seeds."""
    checkpoint()
    return np.bincount(np.random.default_rng(draw).integers(rows, size=rows), minlength=rows)


@dataclass(frozen=True)
class Draws:
    """Rows are drawn within strata, and a stratum's draw is the same whichever others are there."""

    seed: int
    strata: Ints
    """Of each row, or of each person if there are `people`."""
    people: Ints | None = None
    """Each row's person. People are then drawn, each with all of their rows."""

    @classmethod
    def within(cls, strata: Ints, seed: int, people: Ints | None) -> "Draws":
        """Draw within each row's stratum. A person in several goes by their first row."""
        if people is None:
            return cls(seed, strata)
        _, first_rows, numbers = np.unique(people, return_index=True, return_inverse=True)
        return cls(seed, strata[first_rows], numbers)

    @property
    def rows(self) -> int:
        """How many rows a resample has a count for."""
        return len(self.strata if self.people is None else self.people)

    def among(self, rows: Ints | Bools) -> "Draws":
        """Narrow it to some rows. A person is drawn equally often in every such part."""
        if self.people is None:
            return replace(self, strata=self.strata[rows])
        return replace(self, people=self.people[rows])

    @cached_property
    def _members(self) -> dict[int, Ints | slice]:
        found = np.unique(self.strata).tolist()
        return {
            stratum: np.flatnonzero(self.strata == stratum) if len(found) > 1 else slice(None)
            for stratum in found
        }

    def counts(self, numbers: Sequence[int]) -> Counts:
        counts = np.empty((len(numbers), len(self.strata)), dtype=np.uint8)
        for stratum, members in self._members.items():
            rows = len(self.strata[members])
            for line, number in zip(counts, numbers, strict=True):
                line[members] = resample_counts((self.seed, 1, number, stratum), rows)
        return counts if self.people is None else counts.take(self.people, axis=1)


def cross_products(columns: Floats, counts: Counts) -> Floats:
    """Each resample's cross-products, as `products[resample, column, column]`."""
    width = columns.shape[1]
    if len(counts) < _WORTH_A_TABLE:
        return np.array([(columns * times[:, None]).T @ columns for times in counts])
    # With a table of each row's products, all resamples are one matrix multiplication.
    upper, lower = np.triu_indices(width)
    starts = np.searchsorted(upper, np.arange(width + 1))
    step = max(256, _TABLE_FLOATS // len(upper))
    sums, table = np.zeros((len(upper), len(counts))), np.empty((len(upper), step))
    for first in range(0, len(columns), step):
        checkpoint()
        chunk = np.ascontiguousarray(columns[first : first + step].T)
        part = table[:, : chunk.shape[1]]
        for j in range(width):
            np.multiply(chunk[j], chunk[j:], out=part[starts[j] : starts[j + 1]])
        sums += part @ counts[:, first : first + step].astype(float).T
    products = np.empty((len(counts), width, width))
    products[:, upper, lower] = products[:, lower, upper] = sums.T
    return products
