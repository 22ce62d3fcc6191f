"""KernelSHAP: Shapley values from a regression on a sample of coalitions.

Coalitions come in complementary pairs, drawn without replacement and evenly over their sizes
(Musco and Witter's Leverage SHAP). Only the difference within a pair bears on Shapley values, and
it is an odd function of the ±1 memberships. The regression has a free term for every feature and
shrunken terms for all interactions of three, five and more, which one kernel sums in closed form.
It passes through every sampled pair, so efficiency holds, and nothing is selected or dropped.
"""

from itertools import combinations
from math import comb

import numpy as np
from scipy import linalg
from scipy.special import roots_legendre

from shapdash.arrays import Bools, Floats

_BLOCK_PAIRS = 2048
_NUGGET = 1e-9
_NODES, _NODE_WEIGHTS = roots_legendre(8)


def smallest_budget(features: int) -> int:
    return 2 * features + 8


def draw_coalitions(features: int, pairs: int, rng: np.random.Generator) -> Bools:
    """One side of each pair: everyone, each feature alone, then the other sizes in random order."""
    available = {
        size: comb(features, size) // (1 + (2 * size == features))
        for size in range(2, features // 2 + 1)
    }
    left, drawn = pairs - 1 - features, [np.zeros((0, features), dtype=bool)]
    for done, size in enumerate(sorted(available, key=lambda size: available[size])):
        share = left / (len(available) - done)
        wanted = min(available[size], int(share + rng.random()), left)
        drawn.append(_of_size(features, size, wanted, available[size], rng))
        left -= wanted
    fixed = [np.ones((1, features), dtype=bool), np.eye(features, dtype=bool)]
    return np.vstack([*fixed, rng.permutation(np.vstack(drawn))])


def _of_size(
    features: int, size: int, wanted: int, available: int, rng: np.random.Generator
) -> Bools:
    """At half of the features, a pair is represented by its side with the first feature."""
    found: dict[tuple[int, ...], None] = {}
    halves = 2 * size == features
    if available <= 4 * wanted:
        everything = [c for c in combinations(range(features), size) if not halves or c[0] == 0]
        found = dict.fromkeys(everything[i] for i in rng.choice(available, wanted, replace=False))
    while len(found) < wanted:
        others = np.sort(rng.choice(np.arange(halves, features), size - halves, replace=False))
        found[(0, *others.tolist()) if halves else tuple(others.tolist())] = None
    coalitions = np.zeros((wanted, features), dtype=bool)
    np.put_along_axis(
        coalitions, np.array(list(found), dtype=int).reshape(wanted, size), True, axis=1
    )
    return coalitions


def fit_pairs(coalitions: Bools, inside: Floats, outside: Floats) -> tuple[Floats, Floats]:
    """Shapley values and standard errors, from the values of both sides of each pair."""
    features = coalitions.shape[1]
    singles = slice(1, features + 1)
    strengths = _interaction_strengths(inside[singles] - outside[0], inside[0] - outside[singles])
    blocks = -(-len(coalitions) // _BLOCK_PAIRS)
    fits = []
    for block in range(blocks):
        rows = np.r_[: features + 1, features + 1 + block : len(coalitions) : blocks]
        fits.append(_regress(2.0 * coalitions[rows] - 1, (inside - outside)[rows] / 2, strengths))
    values, variances = np.mean(fits, axis=0)
    return values, np.sqrt(variances / blocks)


def _interaction_strengths(first: Floats, last: Floats) -> Floats:
    """Features that matter, and differently so first and last, are the likeliest to interact."""
    sway = np.sqrt(first**2 + last**2 + 2 * (first - last) ** 2)
    relative = sway / (sway.mean() or 1.0) + 0.3
    return np.asarray(np.minimum(0.6 * relative / np.sqrt(relative @ relative + 1), 0.8))


def _regress(signs: Floats, odd: Floats, strengths: Floats) -> tuple[Floats, Floats]:
    pairs, features = signs.shape
    # A term's prior variance is the product of its features' strengths.
    kernel = np.sinh((signs * np.arctanh(strengths)) @ signs.T) * np.sqrt(np.prod(1 - strengths**2))
    kernel -= (signs * strengths) @ signs.T
    scale = kernel[0, 0]
    kernel[np.diag_indices(pairs)] += _NUGGET * scale
    lower = linalg.cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    whiten = linalg.lapack.dtrtri(lower, lower=1, overwrite_c=1)[0]

    # Each pair's kernel function has Shapley values of its own, by Owen's integral.
    bumps = np.zeros(signs.shape)
    for node, weight in zip((_NODES + 1) / 2, _NODE_WEIGHTS / 2, strict=True):
        for factors in (1 + node * strengths * signs, 1 - node * strengths * signs):
            bumps += weight * strengths * signs * (factors.prod(axis=1)[:, None] / factors - 1)

    basis, triangle = np.linalg.qr(whiten @ signs)
    back = whiten.T @ basis

    def unexplained(columns: Floats) -> Floats:
        return np.asarray(whiten.T @ (whiten @ columns) - back @ (back.T @ columns))

    influence = unexplained(bumps) + 2 * linalg.solve_triangular(triangle, back.T).T
    # The jackknife: how far the values move when one sampled pair is left out.
    sampled = slice(features + 1 if pairs >= 3 * features else 1, None)
    held_out = unexplained(odd) / np.maximum(
        np.sum(whiten**2, axis=0) - np.sum(back**2, axis=1), 1e-300
    )
    return odd @ influence, np.sum((influence * held_out[:, None])[sampled] ** 2, axis=0)
