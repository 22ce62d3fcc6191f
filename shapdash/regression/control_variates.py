"""Sampling a logistic game through a stand-in that is a thousand times cheaper to follow.

A subset's McFadden R² is close to a smooth function of two least-squares R²: that of the 0/1
target, and that of the weighted problem at the full model's fit, which is the deviance to second
order. The stand-in is such a function. It is sampled along many orders, and what it misses along
few, so the sum is unbiased however well it fits.
"""

import numpy as np
from scipy.special import expit

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress, fan_out, stage
from shapdash.regression.logistic import LogisticFit
from shapdash.regression.sampling import Sample, paired_orders, sample_shapley

_PILOT_PAIRS = 4
_FEWEST_PAIRS = 16
_POWERS = np.array([(1, 0), (2, 0), (3, 0), (4, 0), (0, 1), (0, 2), (1, 1)])
_RIDGE = 1e-8
_BATCH_FLOATS = 2**18


class _StandIn:
    def __init__(self, fit: LogisticFit, seed: int) -> None:
        design = fit.design
        self.widths, self.controls_r2 = fit.widths, 0.0
        self.order_seconds = 1e-5 + design.matrix.shape[1] ** 2 * 3e-8
        self._owner = np.concatenate([np.full(design.controls, -1), fit.owner])
        log_odds = fit.coefficients[0] + design.matrix[:, :-1] @ fit.coefficients[1:]
        curvature = expit(log_odds) * expit(-log_odds) + 1e-6
        at_fit = np.column_stack([design.matrix[:, :-1], log_odds])
        self._products = [
            _correlations(design.matrix, design.weights),
            _correlations(at_fit, design.weights * curvature),
        ]
        # Fitted to orders that are then set aside, which keeps the remainder's estimate fair.
        pilot = paired_orders(len(fit.widths), _PILOT_PAIRS, np.random.default_rng([seed, 2]))
        real = np.concatenate(fan_out(fit.own_gains, list(pilot)))
        terms = self._terms(pilot)
        self._blend = np.linalg.lstsq(terms.reshape(len(real), -1), real, rcond=1e-5)[0]
        self.r2 = float(terms[0].sum(axis=0) @ self._blend)

    def _terms(self, orders: Ints) -> Floats:
        """What each player's entry adds to each term of the function: [order, player, term]."""
        places = np.argsort(orders, axis=1)
        when = np.where(self._owner < 0, -1, places[:, self._owner])
        entering = np.argsort(when, axis=1, kind="stable")
        entering = np.column_stack([entering, np.full(len(orders), len(self._owner))])
        widths = np.column_stack(
            [np.full(len(orders), (self._owner < 0).sum()), np.take(self.widths, orders)]
        )
        terms = np.ones((*widths.shape, len(_POWERS)))
        for products, powers in zip(self._products, _POWERS.T, strict=True):
            ordered = products[entering[:, :, None], entering[:, None, :]]
            steps = np.roll(np.linalg.cholesky(ordered)[:, -1] ** 2, 1, axis=1)
            steps[:, 0] = 0.0
            r2 = np.take_along_axis(steps.cumsum(axis=1), widths.cumsum(axis=1), axis=1)
            terms *= np.polynomial.polynomial.polyvander(r2, powers.max())[..., powers]
        return np.take_along_axis(np.diff(terms, axis=1), places[..., None], axis=1)

    def own_gains(self, orders: Ints) -> Floats:
        size = max(1, _BATCH_FLOATS // len(self._owner) ** 2)
        batches = (orders[start : start + size] for start in range(0, len(orders), size))
        return np.vstack([self._terms(batch) @ self._blend for batch in batches])

    def follow(self, orders: Ints) -> tuple[Floats, Floats, Floats]:
        return _tally(orders, self.own_gains(orders))


class _Remainder:
    def __init__(self, fit: LogisticFit, stand_in: _StandIn) -> None:
        self._fit, self._stand_in = fit, stand_in
        self.widths, self.order_seconds = fit.widths, fit.order_seconds
        self.r2, self.controls_r2 = fit.r2 - stand_in.r2, fit.controls_r2

    def follow(self, orders: Ints) -> tuple[Floats, Floats, Floats]:
        real = np.array([self._fit.own_gains(order) for order in orders])
        return _tally(orders, real - self._stand_in.own_gains(orders))


def sample_logistic(fit: LogisticFit, tolerance: float, seed: int, progress: Progress) -> Sample:
    stand_in = _StandIn(fit, seed)
    most = sample_shapley(stand_in, tolerance * 0.6, seed + 1, stage(progress, 0, 0.1))
    allowed = np.sqrt(max(tolerance**2 - most.error**2, tolerance**2 / 2))
    rest = sample_shapley(
        _Remainder(fit, stand_in), allowed, seed, stage(progress, 0.1, 1), _FEWEST_PAIRS
    )
    # The two parts can be negative, where no share can.
    shapley = np.maximum(most.shapley + rest.shapley, 0)
    return Sample(
        shapley * (fit.r2 - fit.controls_r2) / max(shapley.sum(), 1e-300),
        np.hypot(most.std_errors, rest.std_errors),
        np.maximum(most.gains_by_size + np.nan_to_num(rest.gains_by_size), 0),
        most.orders + rest.orders,
    )


def _correlations(columns: Floats, weights: Floats) -> Floats:
    """With a ridge, and room for a perfect fit, so that they can always be factorised."""
    products = np.cov(columns.T, aweights=weights, bias=True)
    spread = np.sqrt(np.maximum(np.diag(products), 1e-12))
    ridge = np.diag([*[_RIDGE] * (len(spread) - 1), 1.0])
    return np.asarray(products / spread / spread[:, None] + ridge)


def _tally(orders: Ints, gains: Floats) -> tuple[Floats, Floats, Floats]:
    players = orders.shape[1]
    cells = (np.arange(players) * players + np.argsort(orders, axis=1)).ravel()
    sums, counts = (np.bincount(cells, w, players**2) for w in (gains.ravel(), None))
    return gains, sums.reshape(players, -1), counts.reshape(players, -1).astype(float)
