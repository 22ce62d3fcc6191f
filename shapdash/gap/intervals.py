"""How far each part of a gap moves when the groups are resampled."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from shapdash.arrays import Floats, Ints
from shapdash.gap.fit import PooledFit
from shapdash.gap.result import TAIL
from shapdash.parallel import Progress, report

_BLOCKS = 500
"""In each group. With so many, drawing blocks is as good as drawing rows."""
_BATCH = 100


def part_errors(
    fit: PooledFit,
    membership: Floats,
    people: Ints | None,
    resamples: int,
    seed: int,
    progress: Progress,
) -> Floats:
    """Give each resample's change in the players' parts, and last in what is unexplained.

    Means are worked out afresh. Coefficients take one Newton step from the fit, so a resample
    needs only sums over blocks of rows, and one that misses a rare level cannot break down.
    """
    rng = np.random.default_rng(seed)
    blocks, sizes = _form_blocks(fit.groups, people, rng)
    scores, sums, totals = _sum_blocks(fit, blocks, sum(sizes))
    report(progress, 0.5)

    def parts(counts: Floats) -> Floats:
        weight = (counts @ totals)[:, :, fit.sources]
        shifts = counts @ sums / np.where(weight > 0, weight, np.inf)
        first, second = fit.means[:, None] + shifts
        coefficients = fit.coefficients + (counts - 1) @ scores @ fit.inverse
        explained = (coefficients * (second - first)[:, :-1]) @ membership
        return np.column_stack([explained, (second - first)[:, -1] - explained.sum(axis=1)])

    found = []
    for start in range(0, resamples, _BATCH):
        batch = min(_BATCH, resamples - start)
        counts = [rng.multinomial(size, np.full(size, 1 / size), batch) for size in sizes]
        found.append(parts(np.hstack(counts).astype(float)))
        report(progress, 0.5 + 0.5 * (start + batch) / resamples)
    return np.asarray(np.vstack(found) - parts(np.ones((1, sum(sizes)))))


def interval(errors: Floats, freedom: float) -> Floats:
    """Give the low and high percentiles, widened for a small sample as Student's t is."""
    widening = np.sqrt((freedom + 1) / freedom) * stdtrit(freedom, TAIL) / ndtri(TAIL)
    low, high = np.quantile(errors, [TAIL, 1 - TAIL], axis=0, method="weibull") * widening
    return np.array([np.minimum(low, 0), np.maximum(high, 0)])


def _form_blocks(
    groups: Ints, people: Ints | None, rng: np.random.Generator
) -> tuple[Ints, list[int]]:
    """Deal people, or rows, into blocks. Those who are in both groups are a third stratum."""
    people = np.arange(len(groups)) if people is None else people
    strata = sum((group + 1) * (np.bincount(people, groups == group) > 0) for group in (0, 1))
    blocks = np.empty(people.max() + 1, dtype=int)
    sizes: list[int] = []
    for stratum in (1, 2, 3):
        members = np.flatnonzero(strata == stratum)
        if len(members):
            blocks[members] = sum(sizes) + rng.permutation(len(members)) % _BLOCKS
            sizes.append(min(len(members), _BLOCKS))
    return blocks[people], sizes


def _sum_blocks(fit: PooledFit, blocks: Ints, size: int) -> tuple[Floats, Floats, Floats]:
    """Sum each block's scores, and by group its deviations from the means and their weights."""
    columns, sources = len(fit.sources), fit.answered.shape[1]
    cells = fit.groups * size + blocks
    sums = np.zeros((2 * size, 2 * columns - 1 + sources))
    for rows, scores, correction in fit.influences():
        has = fit.answered[rows]
        deviations = (fit.columns[rows] - fit.means[fit.groups[rows]]) * has[:, fit.sources]
        deviations[:, -1] += correction
        places = cells[rows], np.arange(len(has))
        adder = csr_array((fit.weights[rows], places), shape=(2 * size, len(has)))
        sums += adder @ np.hstack([scores, deviations, has])
    scores, deviations, totals = np.split(
        sums.reshape(2, size, -1), [columns - 1, -sources], axis=2
    )
    return scores.sum(axis=0), deviations, totals
