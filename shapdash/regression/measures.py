"""The measures that Shapley values are compared with, and the reasons that they differ."""

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.regression.factor import REDUNDANT, triangle_of
from shapdash.regression.linear import LinearFit, basis

_ENDLESS_INFLATION = 1e18
_NEGLIGIBLE = 1e-12


def coefficients(fit: LinearFit) -> Floats:
    """Standardised coefficients. Those of least length, so that duplicates share equally."""
    left, lengths, right = np.linalg.svd(fit.root[:, :-1], full_matrices=False)
    kept = lengths > REDUNDANT
    return np.asarray(right[kept].T @ (left[:, kept].T @ fit.root[:, -1] / lengths[kept]))


def net_effects(fit: LinearFit) -> tuple[Floats, Floats]:
    """Each player's net effect (Pratt's measure), and the direct part of it."""
    beta = coefficients(fit)
    parts = np.array([fit.root[:, span] @ beta[span] for span in fit.spans])
    net = parts @ fit.root[:, -1]
    return np.where(np.abs(net) < _NEGLIGIBLE, 0.0, net), (parts**2).sum(axis=1)


def relative_weights(fit: LinearFit) -> Floats:
    """Johnson's (2000) weights. A player enters as an orthonormal basis, so coding is moot."""
    bases = [basis(fit.root[:, span]) for span in fit.spans]
    owner = np.repeat(np.arange(len(bases)), [part.shape[1] for part in bases])
    if not len(owner):
        return np.zeros(len(bases))
    left, lengths, right = np.linalg.svd(np.hstack(bases), full_matrices=False)
    kept = lengths > REDUNDANT
    left, lengths, right = left[:, kept], lengths[kept], right[kept]
    loadings = (right.T * lengths) @ right
    slopes = right.T @ (left.T @ fit.root[:, -1])
    # Summing within a player before squaring keeps the result free of that player's basis.
    parts = np.add.reduceat(loadings * slopes, np.unique(owner, return_index=True)[1], axis=1)
    return np.bincount(owner, np.sum(parts**2, axis=1), minlength=len(bases))


def _plain_columns(fit: LinearFit) -> list[Floats]:
    """Each player's columns before the controls are partialled out."""
    columns = fit.whole_root[:, fit.design.controls :]
    return [columns[:, span] for span in fit.spans]


def inflation_factors(fit: LinearFit) -> Floats:
    """Variance inflation; for several columns, Fox and Monette's generalised factor per column."""
    factors = []
    for columns, span in zip(_plain_columns(fit), fit.spans, strict=True):
        own, inverse = triangle_of(columns), triangle_of(fit.inverse_root[span].T)
        lengths = np.linalg.svd(own @ inverse.T, compute_uv=False)
        lengths = lengths[: basis(columns).shape[1]]
        factors.append(np.exp(2 * np.log(lengths).mean()) if len(lengths) else np.nan)
    return np.where(np.array(factors) > _ENDLESS_INFLATION, np.inf, factors)


def correlations(fit: LinearFit) -> Floats:
    """Between players. One of several columns gets the largest (canonical) one, without sign."""
    columns = _plain_columns(fit)
    firsts = np.column_stack([part[:, 0] for part in columns])
    matrix = firsts.T @ firsts
    bases = [basis(part) for part in columns]
    for i in np.flatnonzero(np.array(fit.widths) > 1):
        for j, other in enumerate(bases):
            overlap = bases[i].T @ other
            matrix[i, j] = matrix[j, i] = np.linalg.norm(overlap, 2) if overlap.size else 0.0
    return np.clip(matrix, -1, 1)


def player_details(fit: LinearFit, slopes: Floats) -> pd.DataFrame:
    """Direction and the figures behind it, given the model's coefficient for each column."""
    design = fit.design
    first = np.array([span.start for span in fit.spans])
    single = np.where(np.array(fit.widths) == 1, 1.0, np.nan)
    lengths = np.linalg.norm(fit.root, axis=0)
    scale = lengths[first] * lengths[-1]
    correlation = (
        single * (fit.root[:, -1] @ fit.root[:, first]) / np.where(scale > REDUNDANT, scale, np.nan)
    )
    slope = single * slopes[first]
    direction = np.select(
        [
            np.isnan(correlation) | (np.abs(slope) < 1e-9),
            slope * correlation < -_NEGLIGIBLE,
            slope > 0,
        ],
        ["", "mixed", "positive"],
        "negative",
    )
    return pd.DataFrame(
        {
            "direction": direction,
            "correlation": correlation,
            "coefficient": slope,
            "vif": inflation_factors(fit),
            "mean": np.where(design.numeric, design.means[design.controls + first], np.nan),
            "rating": design.ratings,
        },
        index=design.players,
    )
