"""Finding the few segments that moved unlike the rest."""

from collections import Counter
from collections.abc import Collection
from itertools import combinations
from math import comb
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.locate import noise
from shapdash.change.locate.cube import Cube, Segment
from shapdash.change.locate.moves import Moves, moves_of
from shapdash.change.locate.sums import ratio
from shapdash.parallel import checkpoint

MOST_SEGMENTS = 5
_DEEPEST = 3
_FALSE_ALARMS = 0.06
_LEAST_EXCESS = 0.002
"""Of the whole figure."""
_LEAST_GAP = 0.02
"""Between a segment's growth and the rest's."""
_LEAST_GAIN = 0.15
"""Of the first segment's."""
_MOST_WORK = 3_000_000
"""Cells times sets of dimensions, in one round."""
_TIE = 1e-9


class _Candidate(NamedTuple):
    segment: Segment
    gain: float
    threshold: float
    """The squared z-score that chance would rarely reach, among so many segments."""


def search(cells: Cube, is_paired: bool, of_orders: Collection[str] = ()) -> list[Segment]:
    """Take the segment that stands out most, remove its cells, and repeat.

    Args:
        is_paired: Whether the cells are sums with the same rows in both periods, and not records.
        of_orders: The dimensions that are the same on all the lines of an order.
    """
    sets = _sets_to_search(cells)
    found: list[_Candidate] = []
    confirmed = 0
    left = cells
    while len(found) < MOST_SEGMENTS and len(left) > 1:
        checkpoint()
        best = _best(left, sets, is_paired, of_orders)
        if best is None or (found and best.gain < _LEAST_GAIN * found[0].gain):
            break
        found.append(best)
        inside = left.within(best.segment)
        rest = left.only(~inside)
        # Two odd cells hide each other, so a later segment that stands out confirms the earlier.
        may_confirm = confirmed == len(found) - 1 or 2 * len(rest) >= len(cells)
        if not is_paired or (may_confirm and _is_beyond_scatter(left, inside, rest, best)):
            confirmed = len(found)
        left = rest
    return [candidate.segment for candidate in found[:confirmed]]


def _sets_to_search(cells: Cube) -> list[tuple[str, ...]]:
    """List the sets of one to three dimensions, the smallest and coarsest first."""
    names = sorted(cells.members, key=lambda name: len(cells.members[name]))
    strengths = {}
    for name in names:
        moves = moves_of(cells.by([name]).sums)
        if np.count_nonzero(moves.weights) > 1 and moves.shares.max() > _LEAST_EXCESS / 2:
            strengths[name] = moves.gains.max()
    combined = sorted(strengths, key=strengths.__getitem__, reverse=True)
    while len(combined) > 5 and comb(len(combined), _DEEPEST) * len(cells) > _MOST_WORK:
        combined.pop()
    combined = [name for name in names if name in combined]
    nested = {pair for pair in combinations(combined, 2) if cells.determines(*pair[::-1])}
    sets: list[tuple[str, ...]] = [(name,) for name in names if name in strengths]
    for depth in range(2, _DEEPEST + 1):
        sets += [s for s in combinations(combined, depth) if nested.isdisjoint(combinations(s, 2))]
    return sets


def _levels(cells: Cube, sets: list[tuple[str, ...]]) -> list[Cube]:
    """Add the cells up to each set of dimensions, from the smallest table that has them."""
    levels: list[Cube] = []
    for names in reversed(sets):
        sources = (level for level in levels if set(names) <= level.members.keys())
        levels.append(min(sources, key=len, default=cells).by(names))
    return levels[::-1]


def _best(
    cells: Cube, sets: list[tuple[str, ...]], is_paired: bool, of_orders: Collection[str]
) -> _Candidate | None:
    """Find the segment with the largest gain, among those that matter and are not chance."""
    levels = [(level, moves_of(level.sums)) for level in _levels(cells, sets)]
    tried: Counter[int] = Counter()
    for level, moves in levels:
        tried[len(level.members)] += int(np.count_nonzero(_are_large(moves)))
    best = None
    for level, moves in levels:
        chance = _FALSE_ALARMS / len(tried) / max(tried[len(level.members)], 1)
        threshold = NormalDist().inv_cdf(chance / 2) ** 2
        eligible = _matter(level, moves)
        if not is_paired and eligible.any():
            by_order = all(name in of_orders for name in level.members)
            eligible &= _squared_scores(level, moves, by_order) > threshold
        if not eligible.any():
            continue
        gains = np.where(eligible, moves.gains, 0.0)
        place = _furthest(level, gains >= gains.max() * (1 - _TIE))
        if best is None or gains[place] > best.gain * (1 + _TIE):
            best = _Candidate(level.segment_at(place), float(gains[place]), threshold)
    return best


def _are_large(moves: Moves) -> Bools:
    """Mark the segments that would matter if they doubled or vanished."""
    return moves.shares > _LEAST_EXCESS / 2


def _matter(level: Cube, moves: Moves) -> Bools:
    """Mark the segments whose difference from the rest is large enough to be worth telling."""
    gaps = ratio(moves.surprises, moves.weights * (1 - moves.shares - 1e-12))
    matter: Bools = (np.abs(gaps) > _LEAST_GAP) & (np.abs(gaps) * moves.shares > _LEAST_EXCESS)
    if level.sums.volumes is not None:
        matter &= gaps * moves.own > 0
    return matter


def _squared_scores(level: Cube, moves: Moves, by_order: bool) -> Floats:
    variances = noise.record_variances(level.sums, by_order=by_order)
    dispersion = noise.peer_dispersion(moves, variances, _are_large(moves))
    return ratio(moves.surprises**2, dispersion * noise.surprise_variances(variances, moves.shares))


def _furthest(level: Cube, are_tied: Bools) -> int:
    """Choose the segment that changed most. Each of two halves is as unlike the other."""
    places = np.flatnonzero(are_tied)
    before, after = level.sums.figures[:, places]
    return int(places[ratio(np.abs(after - before), np.abs(after) + np.abs(before)).argmax()])


def _is_beyond_scatter(cells: Cube, inside: Bools, rest: Cube, best: _Candidate) -> bool:
    """Tell whether a segment strays further than the other cells' scatter accounts for."""
    moves = moves_of(cells.sums)
    scatter = noise.Scatter.among(rest.sums)
    share = moves.shares[inside].sum()
    own, others = (scatter.variances(moves.weights[part]) for part in (inside, ~inside))
    variance = ((1 - share) ** 2 * own + share**2 * others).max()
    return bool(moves.surprises[inside].sum() ** 2 > best.threshold * variance)
