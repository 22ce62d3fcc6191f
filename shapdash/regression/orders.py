"""Everything that one order of entry says about a least-squares game.

One triangular factorisation gives each player's gain at their own place in the order. It also
gives, for a player of one column, the gain at every other place with the rest left in order.
Averaging over those removes the luck of coming first, which is most of the sampling error.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from shapdash.arrays import Floats, Ints
from shapdash.regression.factor import REDUNDANT, WELL_CONDITIONED, triangle_of


class Orders:
    def __init__(self, root: Floats, widths: Sequence[int]) -> None:
        self.root = root
        self.widths = np.array(widths)
        self.owner = np.repeat(np.arange(len(widths)), widths)
        self.products = root.T @ root
        self.plain = np.linalg.eigvalsh(self.products[:-1, :-1])[0] > WELL_CONDITIONED
        self.products[-1, -1] += 1.0  # keeps a perfect fit factorisable; no gain depends on it

    @cached_property
    def ridged(self) -> Floats:
        """The root with a ridge so slight that it only makes redundant columns gain nothing."""
        ridge = REDUNDANT / 10 * np.eye(len(self.root))[:-1]
        return triangle_of(np.vstack([self.root, ridge]))

    def gains(self, order: Ints) -> Floats:
        """See `Fit.gains_along`."""
        place = np.argsort(order)
        entering = np.argsort(place[self.owner], kind="stable")
        lower, steps = self._factorise(np.append(entering, len(entering)))

        # Row j covers the model of the first k columns with column j added (while j >= k), then
        # that of the first k + 1 with j taken out. Each is a covariance squared over a variance.
        inverse = lapack.dtrtri(lower.T, lower=0)[0]
        joining = np.tri(len(steps), dtype=bool)
        covariance = np.where(joining, _sums_to_end(lower * steps), np.cumsum(inverse * steps, 1))
        variance = np.where(joining, _sums_to_end(lower * lower), np.cumsum(inverse * inverse, 1))
        by_column = covariance**2 / variance
        if len(entering) == len(order):
            return by_column[place]

        ends = np.cumsum(self.widths[order])
        starts = ends - self.widths[order]
        gains = np.where(
            np.tri(len(order), dtype=bool),
            by_column[np.ix_(starts, starts)],
            by_column[np.ix_(starts, ends - 1)],
        )
        gains[self.widths[order] > 1] = np.nan
        np.fill_diagonal(gains, np.add.reduceat(steps**2, starts))
        return gains[place]

    def _factorise(self, columns: Ints) -> tuple[Floats, Floats]:
        """The predictors' lower triangle, and the target's step along each of them."""
        if self.plain:
            products = self.products.take(columns, 0).take(columns, 1)
            lower = lapack.dpotrf(products.T, lower=0, overwrite_a=1)[0].T
        else:
            lower = triangle_of(self.ridged[:, columns]).T
        return np.ascontiguousarray(lower[:-1, :-1]), lower[-1, :-1]


def _sums_to_end(terms: Floats) -> Floats:
    return np.cumsum(terms[:, ::-1], axis=1)[:, ::-1]
