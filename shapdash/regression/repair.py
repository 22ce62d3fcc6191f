"""Correlations that come from different rows, and so may not fit together.

The target is the last column of each matrix. `noise` is about the error of one correlation.
"""

import numpy as np

from shapdash.arrays import Floats

LARGE_REPAIR = 0.05
"""A change to a correlation."""
_FLATTERING = 0.03
_LOST = 0.01
"""Both in R²."""
_ROUNDING = 1e-10


def repair(matrices: Floats, noise: float) -> Floats:
    """Turn each of a stack of correlation matrices into one with no negative eigenvalue."""
    repaired = matrices.copy()
    for number in np.flatnonzero(np.linalg.eigvalsh(matrices)[:, 0] < -_ROUNDING):
        repaired[number] = _raised(_without_thin_links(matrices[number], noise))
    return repaired


def explained_in(matrix: Floats) -> float:
    """Give the R² that a valid matrix implies."""
    links = matrix[-1, :-1]
    return float(links @ np.linalg.pinv(matrix[:-1, :-1], _ROUNDING, hermitian=True) @ links)


def faulty_direction(matrix: Floats, noise: float, least_r2: float) -> Floats | None:
    """Find a mix of columns whose correlations are far from fitting together, or distort R².

    `least_r2` is what some of the columns are known to explain. More columns cannot explain less.
    """
    if len(matrix) < 3:
        return None
    repaired = repair(matrix[None], noise)[0]
    change = np.abs(repaired - matrix).max()
    if change > LARGE_REPAIR or (change and explained_in(repaired) < least_r2 - _LOST):
        return np.asarray(np.linalg.eigh(matrix)[1][:, 0])
    values, vectors = np.linalg.eigh(repaired[:-1, :-1])
    is_thin = (values > _ROUNDING) & (values < noise)
    explained = (repaired[-1, :-1] @ vectors) ** 2 / np.where(is_thin, values, np.inf)
    if explained.sum() > _FLATTERING:
        return np.append(vectors[:, explained.argmax()], 0.0)
    return None


def _without_thin_links(matrix: Floats, noise: float) -> Floats:
    """Unlink the target from mixes of predictors that hardly vary, such as twins' difference.

    Such a link is mostly error, and divided by so small a variance it would explain much.
    """
    values, vectors = np.linalg.eigh(matrix[:-1, :-1])
    thin = vectors[:, values < noise]
    unlinked = matrix.copy()
    unlinked[-1, :-1] = unlinked[:-1, -1] = matrix[-1, :-1] - thin @ (matrix[-1, :-1] @ thin)
    return unlinked


def _raised(matrix: Floats) -> Floats:
    """Raise all eigenvalues to the size of the most negative one, which shows that of the noise.

    The nearest valid matrix would not do: it is singular, which makes R² one.
    """
    values, vectors = np.linalg.eigh(matrix)
    if values[0] >= -_ROUNDING:
        return matrix
    raised = (vectors * np.maximum(values, -values[0])) @ vectors.T
    scale = np.sqrt(np.diag(matrix) / np.diag(raised))
    return np.asarray(raised * scale * scale[:, None])
