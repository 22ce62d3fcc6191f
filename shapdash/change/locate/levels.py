"""The sets of dimensions whose segments are searched."""

from itertools import combinations
from math import comb

import numpy as np

from shapdash.change.locate.cube import Cube
from shapdash.change.locate.moves import moves_of

_DEEPEST = 3
_ALWAYS_COMBINED = 5
_MOST_WORK = 2_000_000
"""Cells times sets of dimensions, in one round."""


def sets_to_search(cells: Cube, least_share: float) -> list[tuple[str, ...]]:
    """List the sets of one to three dimensions, the smallest and coarsest first.

    A dimension needs a member with `least_share` of the figure. If there are too many sets for so
    many cells, only the dimensions in which most happened are combined.
    """
    gains = {}
    for name in sorted(cells.members, key=lambda name: len(cells.members[name])):
        moves = moves_of(cells.by([name]).sums)
        if np.count_nonzero(moves.weights) > 1 and moves.shares.max() > least_share:
            gains[name] = moves.gains.max()
    leading = sorted(gains, key=gains.__getitem__, reverse=True)
    while (
        len(leading) > _ALWAYS_COMBINED and comb(len(leading), _DEEPEST) * len(cells) > _MOST_WORK
    ):
        leading.pop()

    combined = [name for name in gains if name in leading]
    # City with Country is no other segment than City alone.
    nested = {pair for pair in combinations(combined, 2) if cells.determines(*reversed(pair))}
    sets: list[tuple[str, ...]] = [(name,) for name in gains]
    for depth in range(2, _DEEPEST + 1):
        sets += [s for s in combinations(combined, depth) if nested.isdisjoint(combinations(s, 2))]
    return sets


def levels_of(cells: Cube, sets: list[tuple[str, ...]]) -> list[Cube]:
    """Add the cells up to each set of dimensions, from the smallest cube that has them."""
    levels: list[Cube] = []
    for names in reversed(sets):
        sources = (level for level in levels if set(names) <= level.members.keys())
        levels.append(min(sources, key=len, default=cells).by(names))
    return levels[::-1]
