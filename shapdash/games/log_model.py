"""The regression behind a log: player effects and shrunken pair effects.

    result = baseline + sum of shares present - (sum of pair effects split by the line-up) / 2

Written this way a player's coefficient is their Shapley value: their own effect plus half of each
of their pairs'. Shares scatter around a common mean and pair effects around zero. How widely is
unknown, so the answer averages over a grid of both spreads, each weighted by how well it fits.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax, stdtrit

from shapdash.arrays import Bools, Floats
from shapdash.parallel import checkpoint, one_blas_thread

_SIGNAL_TO_NOISE = 10.0 ** np.append(np.arange(-3, 3, 0.33), np.arange(3, 9))
_CHUNK_ROWS = 2_000


@dataclass(frozen=True)
class LogFit:
    baseline: float
    shapley: Floats
    margins: Floats
    """Half the width of each 95% interval."""
    pairs: Floats


def fit_log(present: Bools, scores: Floats, baseline: float | None) -> LogFit:
    """`baseline` is estimated if it is None."""
    rows, players = present.shape
    offset = float(scores.mean()) if baseline is None else baseline
    scale = float(np.abs(scores - offset).max()) or 1.0
    main, mixed, pair_products = _cross_products(present, (scores - offset) / scale)
    strengths, axes = np.linalg.eigh(pair_products)
    strengths = np.maximum(strengths, 0)
    mixed = axes.T @ mixed
    # Columns of `main`: each player's deviation, the common mean, the baseline, the result.
    free = players + 1 + (baseline is None)
    to_shares = np.hstack([np.eye(players), np.ones((players, 1)), np.zeros((players, 1))])[
        :, :free
    ]
    freedom = rows - (free - players)
    variation = float(present.var(axis=0).sum())
    pair_variation = max(float(strengths.sum() - np.sum(mixed[:, -2] ** 2) / rows) / rows, 1e-9)

    evidence, means, variances, pair_effects = [], [], [], []
    with one_blas_thread():
        for pair_ratio in _SIGNAL_TO_NOISE[::2]:
            shrink = 1 / (strengths + pair_variation / pair_ratio)
            reduced = main - (mixed.T * shrink) @ mixed
            pair_volume = np.log1p(strengths * pair_ratio / pair_variation).sum()
            for ratio in _SIGNAL_TO_NOISE:
                ridge = (np.arange(free) < players) * variation / ratio + 1e-13 * main.max()
                precision = reduced[:free, :free] + np.diag(ridge)
                mean = np.linalg.solve(precision, reduced[:free, -1])
                residual = max(reduced[-1, -1] - mean @ reduced[:free, -1], 1e-11 * rows)
                volume = np.linalg.slogdet(precision)[1] + players * np.log(ratio) + pair_volume
                prior = _log_prior(ratio) + _log_prior(pair_ratio)
                evidence.append(prior - (volume + freedom * np.log(residual)) / 2)
                means.append(mean)
                spread = np.sum(to_shares.T * np.linalg.solve(precision, to_shares.T), axis=0)
                variances.append(spread * residual / freedom)
                pair_effects.append(shrink * (mixed[:, -1] - mixed[:, :free] @ mean))

    weights = softmax(evidence)
    mean = weights @ np.array(means)
    shares = np.array(means) @ to_shares.T
    variance = weights @ (np.array(variances) + (shares - weights @ shares) ** 2)
    pairs = np.zeros((players, players))
    pairs[np.triu_indices(players, 1)] = axes @ (weights @ np.array(pair_effects))
    return LogFit(
        offset + scale * float(mean[-1]) * (baseline is None),
        scale * (weights @ shares),
        scale * stdtrit(freedom, 0.975) * np.sqrt(np.maximum(variance, 0)),
        scale * (pairs + pairs.T),
    )


def _log_prior(ratio: float) -> float:
    """Uniform in the signal's share of the standard deviation, on a grid of logarithms."""
    return float(np.log(ratio) / 2 - 1.5 * np.log1p(ratio))


def _cross_products(present: Bools, scores: Floats) -> tuple[Floats, Floats, Floats]:
    """Of the main columns, of the pair columns with those, and of the pair columns."""
    lineups, which, counts = np.unique(present, axis=0, return_inverse=True, return_counts=True)
    averages = np.bincount(which.ravel(), scores) / counts
    first, second = np.triu_indices(present.shape[1], 1)
    split = present.shape[1] + 3
    products = np.zeros((split + len(first), split + len(first)))
    for start in range(0, len(lineups), _CHUNK_ROWS):
        checkpoint()
        part = slice(start, start + _CHUNK_ROWS)
        rows = lineups[part]
        apart = (rows[:, first] != rows[:, second]) / -2
        columns = np.column_stack(
            [rows, rows.sum(axis=1), np.ones(len(rows)), averages[part], apart]
        )
        columns *= np.sqrt(counts[part])[:, None]
        products += columns.T @ columns
    products[split - 1, split - 1] = scores @ scores  # repeats' scatter is what shows the noise
    return products[:split, :split], products[split:, :split], products[split:, split:]
