"""The two periods' rows, added up for each combination of the dimensions' members."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Ints
from shapdash.change.locate.sums import Sums

Segment: TypeAlias = Mapping[str, int]
"""For each of some dimensions, the place of one of its members."""
_DENSE = 4
"""Up to this many combinations for each row, counting them all is quicker than hashing."""


@dataclass(frozen=True, eq=False)
class Cube:
    """The combinations that have rows."""

    members: Mapping[str, pd.Index]
    """By dimension, its values."""
    codes: Mapping[str, Ints]
    """By dimension, each cell's place among its members."""
    sums: Sums

    def __len__(self) -> int:
        return len(self.sums)

    def by(self, names: Sequence[str]) -> "Cube":
        """Add the cells up to fewer dimensions."""
        if not names:
            return Cube({}, {}, self.sums.grouped(np.zeros(len(self), dtype=np.intp), 1))
        members = {name: self.members[name] for name in names}
        groups, codes = combinations({name: self.codes[name] for name in names}, members)
        return Cube(members, codes, self.sums.grouped(groups, len(codes[names[0]])))

    def within(self, segment: Segment) -> Bools:
        """Mark the cells of a segment."""
        inside = np.ones(len(self), dtype=bool)
        for name, member in segment.items():
            inside &= self.codes[name] == member
        return inside

    def within_any(self, segments: Iterable[Segment]) -> Bools:
        """Mark the cells of some segments."""
        inside = np.zeros(len(self), dtype=bool)
        for segment in segments:
            inside |= self.within(segment)
        return inside

    def only(self, kept: Bools) -> "Cube":
        """Keep some of the cells."""
        places = np.flatnonzero(kept)
        codes = {name: column[places] for name, column in self.codes.items()}
        return Cube(self.members, codes, self.sums.at(places))

    def segment_at(self, place: int) -> Segment:
        """Give the segment that one cell is."""
        return {name: int(column[place]) for name, column in self.codes.items()}

    def determines(self, fine: str, coarse: str) -> bool:
        """Tell whether one dimension nests in another, as City does in Country."""
        parents = np.zeros(len(self.members[fine]), dtype=np.intp)
        parents[self.codes[fine]] = self.codes[coarse]
        return bool(np.array_equal(parents[self.codes[fine]], self.codes[coarse]))


def combinations(
    codes: Mapping[str, Ints], members: Mapping[str, pd.Index]
) -> tuple[Ints, dict[str, Ints]]:
    """Number the combinations that occur. Give each row's number, and each number's members."""
    first, *others = codes
    keys: Ints = codes[first].astype(np.intp)
    size = len(members[first])
    for name in others:
        if size * len(members[name]) >= 2**62:
            keys, size = _renumbered(keys, size)
        keys *= len(members[name])
        keys += codes[name]
        size *= len(members[name])
    keys, size = _renumbered(keys, size)
    examples = np.empty(size, dtype=np.intp)
    examples[keys] = np.arange(len(keys))
    return keys, {name: column[examples].astype(np.intp) for name, column in codes.items()}


def _renumbered(keys: Ints, size: int) -> tuple[Ints, int]:
    """Close the gaps between keys that lie below `size`, and count them."""
    if size > _DENSE * len(keys):
        numbers, found = pd.factorize(keys)
        return numbers, len(found)
    occurs = np.zeros(size, dtype=bool)
    occurs[keys] = True
    if occurs.all():
        return keys, size
    places = np.cumsum(occurs) - 1
    return places[keys], int(places[-1]) + 1
