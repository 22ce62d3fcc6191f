"""The game of a least-squares regression."""

import math
from functools import cached_property

import numpy as np
from scipy import linalg

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress
from shapdash.regression import exact
from shapdash.regression.design import Design
from shapdash.regression.draws import Counts, cross_products
from shapdash.regression.factor import (
    REDUNDANT,
    WELL_CONDITIONED,
    cross_product_root,
    factorise,
    root_of,
    roots_of_products,
    triangle_of,
)
from shapdash.regression.orders import Orders
from shapdash.regression.sampling import follow, quick_shapley

EXACT_PLAYERS = 30
_EXACT_COST = 2.0**33
_SECONDS_PER_COST = 1e-9
_WORTH_LANES = 16


class LinearFit:
    def __init__(self, design: Design, root: Floats | None = None) -> None:
        self.design = design
        self.widths = design.widths
        self.whole_root = (
            cross_product_root(design.matrix, design.weights) if root is None else root
        )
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

    def follow(self, orders: Ints) -> tuple[Floats, Floats, Floats]:
        return follow(self.gains_along, orders)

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

    def resampled_roots(self, counts: Counts) -> Floats:
        """For each resample, a matrix with the cross-products of its centred columns."""
        rows, triangle = self._row_basis
        roots = roots_of_products(cross_products(rows, counts)) @ triangle
        return triangle_of(roots)[:, 1:, 1:]

    def resampled_shapley(self, counts: Counts, orders: Ints | None, resamples: int) -> Floats:
        roots = self.resampled_roots(counts)
        variance = np.sum(roots[:, :, -1] ** 2, axis=1)
        start = self.design.controls
        factors = factorise(roots.transpose(1, 2, 0))[start:, start:]
        if orders is None:
            compiled = self.cost * resamples > exact.WORTH_COMPILING
            shares = exact.gains_by_size(factors, self.widths, compiled=compiled).mean(axis=1).T
        else:
            roots = np.array([root_of(factor) for factor in factors.transpose(2, 0, 1)])
            shares = self._along_orders(roots, orders)
        return np.asarray(shares / np.where(variance > 1e-12, variance, np.nan)[:, None])

    def _along_orders(self, roots: Floats, orders: Ints) -> Floats:
        from shapdash.regression.orders_kernel import mean_gains  # loading Numba takes a moment

        shared = np.sum(roots[:, :-1, -1] ** 2, axis=1)
        products = roots.transpose(0, 2, 1) @ roots
        is_plain = np.linalg.eigvalsh(products[:, :-1, :-1])[:, 0] > WELL_CONDITIONED
        is_plain &= len(roots) >= _WORTH_LANES
        shares = np.empty((len(roots), len(self.widths)))
        if is_plain.any():
            lanes = np.ascontiguousarray(products[is_plain].transpose(1, 2, 0))
            sums = mean_gains(lanes, np.cumsum([0, *self.widths]), np.ascontiguousarray(orders))
            shares[is_plain] = (sums * shared[is_plain] / np.maximum(sums.sum(axis=0), 1e-300)).T
        for i in np.flatnonzero(~is_plain):
            shares[i] = quick_shapley(Orders(roots[i], self.widths).gains, orders, shared[i])
        return shares


def basis(columns: Floats) -> Floats:
    """Orthonormal columns with the same span."""
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(directions[:, lengths > REDUNDANT])
