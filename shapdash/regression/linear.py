"""The game of a least-squares regression."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import linalg

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress
from shapdash.regression import exact
from shapdash.regression.bootstrap import resample_counts
from shapdash.regression.design import Design
from shapdash.regression.factor import (
    REDUNDANT,
    cross_product_root,
    factorise,
    root_of,
)
from shapdash.regression.orders import Orders
from shapdash.regression.sampling import quick_shapley

EXACT_PLAYERS = 30
_EXACT_COST = 2.0**33
_SECONDS_PER_COST = 1e-9


class LinearFit:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.widths = design.widths
        self.whole_root = cross_product_root(design.matrix, design.weights)
        controls = design.controls
        self.factor = factorise(self.whole_root[..., None])[controls:, controls:]
        self.root = root_of(self.factor[..., 0])
        """The players' columns and the target, with the controls partialled out."""
        self.r2 = float(np.clip(1 - self.factor[-1, -1, 0], 0, 1))
        unexplained = self.root[:, -1] @ self.root[:, -1]
        self.controls_r2 = float(np.clip(1 - unexplained, 0, 1)) if controls else 0.0
        self.cost = exact.walk_cost(self.widths) if len(self.widths) <= EXACT_PLAYERS else math.inf
        self.exact_seconds = self.cost * _SECONDS_PER_COST
        self.order_seconds = 1e-4 + len(self.root) ** 2 * 5e-8

    @property
    def can_be_exact(self) -> bool:
        return self.cost <= _EXACT_COST

    @cached_property
    def orders(self) -> Orders:
        return Orders(self.root, self.widths)

    @cached_property
    def spans(self) -> list[slice]:
        """Each player's columns in `root`."""
        ends = np.cumsum(self.widths)
        return [slice(end - width, end) for end, width in zip(ends, self.widths, strict=True)]

    @cached_property
    def inverse_root(self) -> Floats:
        """Its rows' cross-products are the inverse of the predictors' correlation matrix."""
        triangle = self.orders.ridged[:-1, :-1]
        return np.asarray(linalg.solve_triangular(triangle, np.eye(len(triangle))))

    def gains_by_size(self, progress: Progress) -> Floats:
        compiled = self.cost > exact.WORTH_COMPILING
        gains = exact.gains_by_size(self.factor, self.widths, compiled=compiled, progress=progress)
        return gains[..., 0]

    def gains_along(self, order: Ints) -> Floats:
        return self.orders.gains(order)

    def alone_and_last(self) -> tuple[Floats, Floats]:
        target, fitted = self.root[:, -1], self.orders.ridged[:-1, -1]
        alone = [basis(self.root[:, span]).T @ target for span in self.spans]
        last = [np.linalg.qr(self.inverse_root[span].T)[0].T @ fitted for span in self.spans]
        return np.array([part @ part for part in alone]), np.array([part @ part for part in last])

    @cached_property
    def _row_basis(self) -> tuple[Floats, Floats]:
        """Resamples reweight an orthonormal basis, where cross-products lose no accuracy."""
        columns = np.column_stack([np.ones(len(self.design.matrix)), self.design.matrix])
        orthonormal, triangle = np.linalg.qr(columns * np.sqrt(self.design.weights)[:, None])
        return orthonormal, triangle

    def resampled_shapley(
        self, draws: Sequence[Sequence[int]], orders: Ints | None, resamples: int
    ) -> Floats:
        rows, triangle = self._row_basis
        counts = (resample_counts(draw, len(rows)) for draw in draws)
        products = np.array([(rows * times[:, None]).T @ rows for times in counts])
        values, vectors = np.linalg.eigh(products)
        lengths = np.sqrt(np.where(values > 1e-12, values, 0.0))
        roots = (lengths[..., None] * vectors.transpose(0, 2, 1)) @ triangle
        factors = factorise(roots.transpose(1, 2, 0))
        variance = np.array([np.sum(root_of(f)[1:, -1] ** 2) for f in factors.transpose(2, 0, 1)])
        start = 1 + self.design.controls
        factors = factors[start:, start:]
        if orders is None:
            compiled = self.cost * resamples > exact.WORTH_COMPILING
            shares = exact.gains_by_size(factors, self.widths, compiled=compiled).mean(axis=1).T
        else:
            roots = np.array([root_of(factor) for factor in factors.transpose(2, 0, 1)])
            shared = np.sum(roots[:, :-1, -1] ** 2, axis=1)
            walkers = (Orders(root, self.widths).gains for root in roots)
            shares = np.array(
                [quick_shapley(w, orders, r2) for w, r2 in zip(walkers, shared, strict=True)]
            )
        return np.asarray(shares / np.where(variance > 1e-12, variance, np.nan)[:, None])


def basis(columns: Floats) -> Floats:
    """Orthonormal columns with the same span."""
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(directions[:, lengths > REDUNDANT])
