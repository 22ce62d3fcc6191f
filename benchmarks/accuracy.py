"""Simulations in which the truth is known."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

import shapdash as sd
from benchmarks.measure import Row
from tests.seasons import compare

_SLOPES = np.array([0.5, 0.3, 0.2, 0.1, 0.0])
_MIXING = np.linalg.cholesky(0.5 ** np.abs(np.subtract.outer(range(5), range(5))))
_SAMPLES = 400


def _table(noise: np.ndarray) -> pd.DataFrame:
    x = noise[:, :-1] @ _MIXING.T
    return pd.DataFrame(x).assign(y=x @ _SLOPES + noise[:, -1])


def run() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    # Orthonormal noise gives a sample whose correlations are exactly the population's.
    noise = rng.normal(size=(50, 6))
    truth = sd.attribute_r2(_table(np.linalg.qr(noise - noise.mean(axis=0))[0]), "y").table[
        "shapley"
    ]
    for rows in (100, 500):
        tables = (
            sd.attribute_r2(_table(rng.normal(size=(rows, 6))), "y", bootstrap=500, seed=seed).table
            for seed in range(_SAMPLES)
        )
        covered = np.mean([truth.between(table["low"], table["high"]) for table in tables], axis=0)
        spread = f"{covered.min():.1%} to {covered.max():.1%} by predictor"
        yield Row(
            f"R² intervals' coverage, {rows} rows",
            f"{covered.mean():.1%}",
            "",
            spread,
            "about 95%",
            abs(covered.mean() - 0.95) < 0.02,
        )
    for job, options in (
        ("12 players, 120 matches", {}),
        ("11 of 25 players, 38 matches", {"players": 25, "matches": 38, "fixed_size": 11}),
    ):
        ours, naive, coverage = compare(range(100), **options)
        result = f"{naive / ours:.1f}× less; intervals cover {coverage:.0%}"
        yield Row(
            f"Log error, {job}",
            f"{ours:.2f}",
            f"with minus without: {naive:.2f}",
            result,
            "less",
            ours < naive,
        )
