"""Finding the few segments that moved unlike the rest."""

import math
from collections import Counter
from collections.abc import Collection
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from shapdash.arrays import Bools
from shapdash.change.locate import noise
from shapdash.change.locate.cube import Cube, Segment
from shapdash.change.locate.excess import added_up, figure_table
from shapdash.change.locate.levels import levels_of, sets_to_search
from shapdash.change.locate.moves import Moves, moves_of, scales_of
from shapdash.change.locate.sums import ratio
from shapdash.parallel import checkpoint

_MOST_SEGMENTS = 5
_FALSE_ALARMS = 0.06
_LEAST_EXCESS = 0.002
"""Of the whole figure."""
_LEAST_SHARE = _LEAST_EXCESS / 2
"""A smaller segment would not matter even if it vanished."""
_LEAST_GAP = 0.02
"""Between a segment's growth and the rest's."""
_LEAST_GAIN, _LEAST_SURPRISE = 0.15, 0.3
"""Of the first segment's. A later one needs either."""
_LEAST_REST = 0.25
"""Of the figure in each period. Less would be no trend to compare with."""
_ALIKE = 1 / 3
"""Of the widest gap among the parts of a segment. If all have so much, they are one."""
_VERY_CLEAR = 1.3
"""Times the threshold."""
_DEEPER = 1.1
_TIE = 1e-9
_LARGE = 1 / 3
"""Of the figure."""
_CARRIER_SCORE = 2.5
"""What is asked of a member of a table of sums that carries most of the change."""


class _Candidate(NamedTuple):
    segment: Segment
    gain: float
    surprise: float
    threshold: float
    """The squared z-score that chance would rarely reach, among so many segments."""

    def gain_to_beat(self, depth: int, is_paired: bool) -> float:
        """Ask more of a deeper segment of records, since trimming off some rows always gains."""
        is_deeper = depth > len(self.segment) and not is_paired
        return self.gain * (_DEEPER if is_deeper else 1 + _TIE)

    def is_minor_beside(self, first: "_Candidate") -> bool:
        is_small = abs(self.surprise) < _LEAST_SURPRISE * abs(first.surprise)
        return is_small and self.gain < _LEAST_GAIN * first.gain


def search(cells: Cube, is_paired: bool, of_orders: Collection[str]) -> list[Segment]:
    """Take the segment that stands out most, remove its cells, and repeat.

    Args:
        is_paired: Whether the cells are sums with the same rows in both periods, and not records.
        of_orders: The dimensions that are the same on all the lines of an order.
    """
    sets = sets_to_search(cells, _LEAST_SHARE)
    found: list[_Candidate] = []
    confirmed = 0
    left, wholes = cells, cells.sums.sizes.sum(axis=1)
    while len(found) < _MOST_SEGMENTS and len(left) > 1:
        checkpoint()
        best = _best(levels_of(left, sets), is_paired, of_orders)
        if best is None or (found and best.is_minor_beside(found[0])):
            break
        inside = left.within(best.segment)
        rest = left.only(~inside)
        if found and (rest.sums.sizes.sum(axis=1) < _LEAST_REST * wholes).any():
            break
        found.append(best)
        if not is_paired:
            stands = True
        elif confirmed == len(found) - 1:
            stands = _is_beyond_scatter(best, left, inside, rest)
        else:
            # Odd cells hide each other, so a later segment that is very clear confirms the earlier.
            score = noise.paired_score(left.sums, inside, rest.sums)
            stands = score > _VERY_CLEAR * best.threshold and 2 * len(rest) >= len(cells)
        if stands:
            confirmed = len(found)
        left = rest
    return _merged(cells, _standing_whole(cells, found[:confirmed]))


def ranked_dimensions(cells: Cube, is_paired: bool, of_orders: Collection[str]) -> list[str]:
    """List the dimensions that have several members, first that whose member stands out most."""
    strengths = {}
    for name in sorted(cells.members, key=lambda name: len(cells.members[name])):
        level = cells.by([name])
        moves = moves_of(level.sums)
        if len(level) > 1 and is_paired:
            strengths[name] = moves.gains.max()
        elif len(level) > 1:
            peers = moves.shares > _LEAST_SHARE
            scores = noise.record_scores(level.sums, peers, by_order=name in of_orders)
            # Among many members, the best would score about this much by chance.
            strengths[name] = scores.max() - 2 * math.log(len(level))
    return sorted(strengths, key=strengths.__getitem__, reverse=True)


def _best(levels: list[Cube], is_paired: bool, of_orders: Collection[str]) -> _Candidate | None:
    """Find the segment with the largest gain, among those that matter and are not chance."""
    sets_by_depth = Counter(len(level.members) for level in levels)
    best = None
    for level in levels:
        moves = moves_of(level.sums)
        peers = moves.shares > _LEAST_SHARE
        # The risk of a false alarm is shared between the depths, their sets and their segments.
        tries = len(sets_by_depth) * sets_by_depth[len(level.members)] * max(int(peers.sum()), 1)
        chance = _FALSE_ALARMS / tries
        threshold = NormalDist().inv_cdf(chance / 2) ** 2
        eligible = moves.gains > (best.gain_to_beat(len(level.members), is_paired) if best else 0)
        if eligible.any():
            eligible &= _matter(level, moves)
        if eligible.any() and not is_paired:
            by_order = all(name in of_orders for name in level.members)
            eligible &= noise.record_scores(level.sums, peers, by_order=by_order) > threshold
        if eligible.any():
            gains = np.where(eligible, moves.gains, 0.0)
            place = _furthest(level, gains >= gains.max() * (1 - _TIE))
            surprise = moves.surprises[place]
            best = _Candidate(level.segment_at(place), gains[place], surprise, threshold)
    return best


def _matter(level: Cube, moves: Moves) -> Bools:
    """Mark the segments whose difference from the rest is large enough to be worth telling."""
    matter = np.ones(len(level), dtype=bool)
    for scale in scales_of(level.sums):
        gaps = scale.gaps * np.sign(moves.gaps)
        matter &= (gaps > _LEAST_GAP) & (gaps * scale.shares > _LEAST_EXCESS)
    if level.sums.volumes is not None:
        # A large segment that lags behind an average's change only mirrors those that lead it.
        matter &= (moves.gaps * moves.own > 0) | (moves.shares < _LARGE)
    return matter


def _furthest(level: Cube, are_tied: Bools) -> int:
    """Choose the segment that changed most. Each of two halves is as unlike the other."""
    places = np.flatnonzero(are_tied)
    before, after = level.sums.figures[:, places]
    return int(places[ratio(np.abs(after - before), np.abs(after) + np.abs(before)).argmax()])


def _is_beyond_scatter(candidate: _Candidate, cells: Cube, inside: Bools, rest: Cube) -> bool:
    """Judge a segment of a table of sums by how much the other cells scatter."""
    score = noise.paired_score(cells.sums, inside, rest.sums)
    if score > candidate.threshold:
        return True
    if cells.sums.volumes is not None or len(candidate.segment) > 1 or score < _CARRIER_SCORE:
        return False
    before, after = cells.sums.amounts.sum(axis=1)
    change = after - before
    excess = figure_table(added_up(cells, [inside]), rest.sums, cells.sums)["excess"][0]
    return bool(abs(change) > 2 * _LEAST_GAP * abs(before) and excess / change > 0.5)


def _standing_whole(cells: Cube, found: list[_Candidate]) -> list[Segment]:
    """Drop segments that stood out only once an earlier one was cut from them. All show whole."""
    moves = moves_of(cells.sums)
    usual = moves.together(~cells.within_any(candidate.segment for candidate in found))
    beyond = moves.shifts - usual * moves.weights
    return [
        candidate.segment
        for place, candidate in enumerate(found)
        if not place or beyond[cells.within(candidate.segment)].sum() / candidate.surprise > _ALIKE
    ]


def _merged(cells: Cube, segments: list[Segment]) -> list[Segment]:
    """Replace segments by one that holds them, if what else it holds moved much as they did."""
    for first, second in combinations(segments, 2):
        parent = dict(first.items() & second.items())
        children = [s for s in segments if parent.items() < s.items()]
        if not parent:
            continue
        moves = moves_of(cells.sums)
        in_parent, in_children = cells.within(parent), cells.within_any(children)
        usual = moves.together(~in_parent & ~cells.within_any(segments))
        gaps = [moves.together(cells.within(child)) - usual for child in children]
        others = in_parent & ~in_children
        if moves.weights[others].any():
            gaps.append(moves.together(others) - usual)
        leading = max(gaps, key=abs)
        if all(gap * leading > _ALIKE * leading**2 for gap in gaps):
            kept = [s for s in segments if not parent.items() <= s.items()]
            kept.insert(segments.index(first), parent)
            return _merged(cells, kept)
    return segments
