"""A regression compressed to a small triangle, from which any subset's fit follows.

A factor holds the cross-products of the columns (target last) as UᵀDU, with D on the diagonal
and the unit upper triangle U above it. Its last axis runs over many factors ("lanes") at once.
The last diagonal entry is the target's variance left unexplained.

This square-root form keeps twice the digits of a correlation matrix, which is what nearly
collinear columns need. The update is Gentleman's (1973) rotation without square roots.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from shapdash.arrays import Floats

LANES = 128
"""Factors worked on side by side: enough to vectorise, few enough to stay in the cache."""
REDUNDANT = 1e-9
"""A standardised column whose residual is shorter than this adds nothing."""
PIVOT_FLOOR = REDUNDANT**2
WELL_CONDITIONED = 1e-5
"""With no eigenvalue below this, plain cross-products are accurate to about 1e-11."""


def cross_product_root(columns: Floats, weights: Floats) -> Floats:
    """A small square matrix with the same cross-products as the weighted columns."""
    step = max(4096, 4 * columns.shape[1])

    def blocks() -> Iterator[Floats]:
        for start in range(0, len(columns), step):
            yield columns[start : start + step] * np.sqrt(weights[start : start + step, None])

    products = reduce(np.add, (block.T @ block for block in blocks()))
    if np.linalg.eigvalsh(products)[0] > WELL_CONDITIONED:
        return np.linalg.cholesky(products).T
    root = np.zeros_like(products)
    for block in blocks():
        root = triangle_of(np.vstack([root, block]))
    return root


def roots_of_products(products: Floats) -> Floats:
    """A square root of each of a stack of cross-products. What is only rounding counts as zero."""
    values, vectors = np.linalg.eigh(products)
    lengths = np.sqrt(np.where(values > 1e-12, values, 0.0))
    return np.asarray(lengths[..., None] * vectors.transpose(0, 2, 1))


def triangle_of(columns: Floats) -> Floats:
    """The R of a QR factorisation."""
    return np.asarray(np.linalg.qr(columns, mode="r"))


def factorise(roots: Floats) -> Floats:
    """Turn roots (rows, columns, lanes) into factors, by modified Gram-Schmidt."""
    rest = np.array(roots)
    size = rest.shape[1]
    factors = np.zeros((size, size, rest.shape[2]))
    for j in range(size):
        column = rest[:, j]
        pivot = np.einsum("rl,rl->l", column, column)
        useful = pivot > PIVOT_FLOOR
        factors[j, j] = pivot * useful
        row = np.einsum("rl,rcl->cl", column, rest[:, j + 1 :]) / np.where(useful, pivot, np.inf)
        factors[j, j + 1 :] = row
        rest[:, j + 1 :] -= column[:, None] * row
    return factors


def root_of(factor: Floats) -> Floats:
    """The upper-triangular root of one factor."""
    unit = np.triu(factor, 1) + np.eye(len(factor))
    return np.sqrt(np.diag(factor))[:, None] * unit


def with_first(factors: Floats, width: int) -> Floats:
    """The factors of the other columns once the first `width` are in the model."""
    return factors[width:, width:]


def without_first(factors: Floats, width: int) -> Floats:
    """The factors of the other columns with the first `width` left out of the model."""
    rest = factors[width:, width:].copy()
    for dropped in range(width):
        weight = factors[dropped, dropped]
        row = factors[dropped, width:].copy()
        for j in range(len(rest) - 1):
            pulled = weight * row[j]
            pivot = rest[j, j] + pulled * row[j]
            useful = pivot > PIVOT_FLOOR
            inverse = useful / np.maximum(pivot, PIVOT_FLOOR)
            kept = rest[j, j] * inverse + ~useful
            upper = rest[j, j + 1 :]
            blended = kept * upper + (pulled * inverse) * row[j + 1 :]
            row[j + 1 :] -= row[j] * upper
            rest[j, j + 1 :] = blended
            rest[j, j] = pivot * useful
            weight = weight * kept
        rest[-1, -1] += weight * row[-1] ** 2
    return rest
