"""The fit of every subset of players, summed by subset size without being stored.

Each player in turn is either in or out, so the subsets form a binary tree. A subtree reports one
array, `sums[row, size, lane]`: row 0 adds up the unexplained variance of its subsets of each
size, and row 1 + i does so over those that contain its i-th player.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import comb

from shapdash.arrays import Floats
from shapdash.parallel import Progress, fan_out
from shapdash.regression.factor import LANES, with_first, without_first

_CACHE_FLOATS = 2**17
_SPREAD_FLOATS = 2**22
_TASK_FLOATS = 2**19
_SPREAD_LANES = 64 * LANES
_WORTH_THREADS = 2**21
WORTH_COMPILING = 2**25
"""Below this `walk_cost`, NumPy is done long before a compiler would be."""


def walk_cost(widths: Sequence[int]) -> float:
    """Roughly the multiply-adds of one walk: 4 a subset when every player is one column."""
    ordered = sorted(widths, reverse=True)
    return sum(
        2.0**depth * width * (sum(ordered[depth:]) ** 2 + (sum(ordered[depth + 1 :]) + 1) ** 2) / 3
        for depth, width in enumerate(ordered)
    )


def gains_by_size(
    factors: Floats, widths: Sequence[int], *, compiled: bool, progress: Progress = None
) -> Floats:
    """Each player's mean gain on joining k others, as `gains[player, k, lane]`.

    Wide players should come first: the deepest levels of the tree are visited most.
    """
    spread = 0
    if walk_cost(widths) * factors.shape[2] > _WORTH_THREADS:
        while (
            len(widths) - spread > 8
            and factors.shape[2] < _SPREAD_LANES
            and factors.size < _SPREAD_FLOATS
        ):
            factors = _branch(factors, widths[spread])
            spread += 1
    step = min(LANES, max(1, _TASK_FLOATS // len(factors) ** 2))
    tasks = [factors[..., start : start + step] for start in range(0, factors.shape[2], step)]
    walker = partial(_compiled_walk if compiled else _walk, widths=widths[spread:])
    sums = np.concatenate(fan_out(walker, tasks, progress), axis=2)
    for _ in range(spread):
        sums = _merge(*np.split(sums, 2, axis=2))
    return _mean_gains(sums)


def _branch(factors: Floats, width: int) -> Floats:
    return np.concatenate([without_first(factors, width), with_first(factors, width)], axis=2)


def _walk(factors: Floats, widths: Sequence[int]) -> Floats:
    """Breadth first while the lanes fit the cache, depth first from there."""
    if not widths:
        return factors
    width, rest = widths[0], widths[1:]
    if factors.size <= _CACHE_FLOATS:
        return _merge(*np.split(_walk(_branch(factors, width), rest), 2, axis=2))
    return _merge(
        _walk(without_first(factors, width), rest), _walk(with_first(factors, width), rest)
    )


def _compiled_walk(factors: Floats, widths: Sequence[int]) -> Floats:
    from shapdash.regression.exact_kernel import walk  # loading Numba takes a moment

    return np.asarray(walk(np.ascontiguousarray(factors), np.array(widths, dtype=np.int64)))


def _merge(absent: Floats, present: Floats) -> Floats:
    """The sums of a node, from those of its subtrees without and with its player."""
    rows, sizes, lanes = absent.shape
    sums = np.zeros((rows + 1, sizes + 1, lanes))
    sums[0, :-1] = absent[0]
    sums[0, 1:] += present[0]
    sums[1, 1:] = present[0]
    sums[2:, :-1] = absent[1:]
    sums[2:, 1:] += present[1:]
    return sums


def _mean_gains(sums: Floats) -> Floats:
    players = len(sums) - 1
    before = sums[0, :-1] - sums[1:, :-1]
    after = sums[1:, 1:]
    return np.asarray((before - after) / comb(players - 1, np.arange(players))[:, None])
