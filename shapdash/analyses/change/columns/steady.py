"""How steady a figure is within an item. A price is steady, and a line's total is not."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from shapdash.analyses.change.columns.sample import Sample, ratio
from shapdash.arrays import Bools, Floats, Ints

_LARGEST_STEP = 1.0
"""In logarithms. A few wild rows must not outweigh the rest."""
_FEWEST_PAIRS = 10


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Pairs of records of the same item, one after the other in time.

    A price that is raised once differs in only one of its item's pairs.
    """

    earlier: Ints
    later: Ints

    @classmethod
    def within(cls, sample: Sample, items: Sequence[str]) -> Self:
        """Pair each record with the next one that has the same values in these columns."""
        groups = sample.groups(items)
        order = np.lexsort((sample.times, groups))
        is_same = groups[order[:-1]] == groups[order[1:]]
        return cls(order[:-1][is_same], order[1:][is_same])

    def __len__(self) -> int:
        return len(self.earlier)

    def differing_in(self, values: Floats) -> Self:
        """Keep the pairs whose two values differ."""
        differs: Bools = values[self.earlier] != values[self.later]
        return type(self)(self.earlier[differs], self.later[differs])

    def spread(self, values: Floats, fewest: int = _FEWEST_PAIRS) -> float:
        """Measure the usual step within a pair, as a part of the value. NaN if pairs are few.

        A step that all items take together, as with a general price rise, does not count.
        """
        factors = ratio(values[self.later], values[self.earlier])
        steps = np.log(factors[factors > 0])
        if len(steps) < fewest:
            return np.nan
        return float(np.minimum(np.abs(steps - np.median(steps)), _LARGEST_STEP).mean())
