"""One rule with any number of members, exactly, through Owen's multilinear extension.

If each other member joins with probability t, a member swings with some chance. That chance is
the Banzhaf value at t = 1/2, and its integral over t is the Shapley-Shubik index. It is a
polynomial, so Gauss-Legendre nodes integrate it without error.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.special import roots_legendre

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress, fan_out
from shapdash.voting.body import Swings

WORTH_COMPILING = 5e7
_MOST_COST = 6e10
_MOST_TOTAL = 20_000_000
_TASKS = 16


def quadrature(members: int) -> tuple[Floats, Floats]:
    """Rising nodes on 0 to 1 and their weights. The count is odd, so the middle one is 1/2."""
    nodes, weights = roots_legendre((members // 2 + 1) | 1)
    return (nodes + 1) / 2, weights / 2


def cost(weights: np.ndarray, quota: int) -> float:
    """Roughly the multiply-adds needed; infinite past the time or memory allowed."""
    total = int(weights.sum())
    if max(quota, total - quota) > _MOST_TOTAL:
        return np.inf
    rising = np.sort(weights).astype(float)
    spread = np.minimum(np.cumsum(rising), 12 * np.sqrt(np.cumsum(rising**2)))
    work = float(len(weights) / 4 + 1) * (spread.sum() + 4 * total)
    return work if work <= _MOST_COST else np.inf


def swings(weights: Ints, quotas: Sequence[int], progress: Progress = None) -> list[Swings]:
    """The swings under each quota. The distributions are built once for all of them."""
    total = int(weights.sum())
    nodes, node_weights = quadrature(len(weights))
    # Taking a member back out is stable only up to t = 1/2. Above it, count the votes against.
    lower = len(nodes) // 2 + 1
    bars = np.array([[quota, total - quota + 1] for quota in quotas])
    distinct, place = np.unique(weights, return_inverse=True)
    rising = np.sort(weights[weights > 0])
    if lower * len(weights) * bars.max() <= WORTH_COMPILING:
        chances = _swing_chances(rising, distinct, bars.ravel(), nodes[:lower])
    else:
        from shapdash.voting.one_rule_kernel import swing_chances  # loading Numba takes a moment

        batches = np.array_split(nodes[:lower], min(lower, _TASKS))
        work = partial(swing_chances, rising, distinct, bars.ravel())
        chances = np.concatenate(fan_out(work, batches, progress), axis=2)
    chances = np.maximum(chances, 0).reshape(len(quotas), 2, len(distinct), lower)[:, :, place]

    results = []
    for quota, (direct, dual) in zip(quotas, chances, strict=True):
        counts = weights >= _lightest_that_counts(weights, quota)
        by_node = np.hstack([direct, dual[:, -2::-1]]) if lower > 1 else direct
        # With a very high or low quota, only the side that sums small chances keeps its digits.
        banzhaf = (direct if 2 * quota <= total + 1 else dual)[:, -1]
        results.append(Swings(by_node @ node_weights * counts, banzhaf * counts))
    return results


def _swing_chances(rising: Ints, distinct: Ints, bars: Ints, nodes: Floats) -> Floats:
    """`chances[bar, weight, node]` that the others' total is short of the bar by at most weight."""
    chance = np.zeros((bars.max(), len(nodes)))
    chance[0] = 1.0
    for weight in rising:
        joined = chance[:-weight] * nodes
        chance *= 1 - nodes
        chance[weight:] += joined
    at_most = np.cumsum(chance, axis=0)
    signs = (-nodes / (1 - nodes)) ** np.arange(bars.max() // rising[0] + 1)[:, None] / (1 - nodes)
    chances = np.zeros((len(bars), len(distinct), len(nodes)))
    for b, bar in enumerate(bars):
        for w in np.flatnonzero(distinct):
            windows = at_most[bar - 1 :: -distinct[w]].copy()
            windows[:-1] -= windows[1:]
            chances[b, w] = np.einsum("kn,kn->n", windows, signs[: len(windows)])
    return chances


def _lightest_that_counts(weights: Ints, quota: int) -> int:
    """The least weight that ever swings, found on a bit set so that "no power" is certain."""
    quota = min(quota, int(weights.sum()) - quota + 1)  # a game and its dual have the same swings
    reachable, below_quota, lightest = 1, (1 << quota) - 1, 0
    for weight in sorted(weights[weights > 0].tolist(), reverse=True):
        if reachable.bit_length() - 1 + weight >= quota:
            lightest = weight
        reachable |= (reachable << min(weight, quota)) & below_quota
    return lightest
