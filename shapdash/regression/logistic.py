"""The game of a logistic regression, whose value is McFadden's R²."""

from dataclasses import replace

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.games.subsets import gains_by_size, membership
from shapdash.parallel import Progress, checkpoint, fan_out
from shapdash.regression.design import Design
from shapdash.regression.draws import Counts
from shapdash.regression.newton import Newton
from shapdash.regression.sampling import quick_shapley

_EXACT_SECONDS = 60.0
_ALWAYS_EXACT_PLAYERS = 8
_BATCH_FLOATS = 2**17


class LogisticFit:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.widths = design.widths
        players, rows = len(self.widths), len(design.matrix)
        outcome = design.matrix[:, -1] > 0
        columns = np.column_stack([np.ones(rows), design.matrix[:, :-1]])
        self.newton = Newton(columns * np.where(outcome, 1.0, -1.0)[:, None], design.weights)
        self.fixed = 1 + design.controls
        self.owner = np.repeat(np.arange(players), self.widths)

        rate = float(design.weights @ outcome)
        self.null_loss = -rate * np.log(rate) - (1 - rate) * np.log1p(-rate)
        self.start = np.zeros(columns.shape[1])
        self.start[0] = np.log(rate / (1 - rate))
        ends = self._columns(np.array([[False] * players, [True] * players]))
        losses, coefficients = self.newton.fit(ends, self.start)
        self.controls_r2 = (
            max(0.0, float(1 - losses[0] / self.null_loss)) if design.controls else 0.0
        )
        self.r2 = max(0.0, float(1 - losses[1] / self.null_loss))
        self.coefficients = coefficients[1]
        self.separated = self._is_separated(ends[1:], losses[1])

        fit_seconds = 2e-5 + rows * (1e-7 + columns.shape[1] ** 2 * 3e-10)
        self.exact_seconds = 2.0**players * fit_seconds
        self.order_seconds = players * fit_seconds

    @property
    def can_be_exact(self) -> bool:
        return len(self.widths) <= _ALWAYS_EXACT_PLAYERS or self.exact_seconds <= _EXACT_SECONDS

    def _is_separated(self, everything: Bools, loss: float) -> bool:
        """Under separation the fit has no optimum, so Newton's next step is still a long one."""
        return bool(loss < 1e-9 or self.newton.next_move(everything, self.coefficients) > 0.5)

    def _columns(self, coalitions: Bools) -> Bools:
        always = np.ones((len(coalitions), self.fixed), dtype=bool)
        return np.hstack([always, coalitions[:, self.owner]])

    def _batch_values(self, coalitions: Bools) -> Floats:
        losses = self.newton.fit(self._columns(coalitions), self.start)[0]
        return np.asarray(1 - losses / self.null_loss)

    def _values(self, coalitions: Bools, progress: Progress = None) -> Floats:
        size = max(1, _BATCH_FLOATS // max(len(self.design.matrix), len(self.start) ** 2))
        batches = [coalitions[start : start + size] for start in range(0, len(coalitions), size)]
        return np.concatenate(fan_out(self._batch_values, batches, progress))

    def gains_by_size(self, progress: Progress) -> Floats:
        return gains_by_size(self._values(membership(len(self.widths)), progress))

    def own_gains(self, order: Ints) -> Floats:
        """Each player's gain at their own place in the order."""
        position = np.argsort(order)
        between = self._values(position < np.arange(1, len(order))[:, None])
        return np.diff([self.controls_r2, *between, self.r2])[position]

    def gains_along(self, order: Ints) -> Floats:
        gains = np.full((len(order), len(order)), np.nan)
        gains[order, np.arange(len(order))] = self.own_gains(order)[order]
        return gains

    def alone_and_last(self) -> tuple[Floats, Floats]:
        single = np.eye(len(self.widths), dtype=bool)
        return self._values(single) - self.controls_r2, self.r2 - self._values(~single)

    def resampled_shapley(self, counts: Counts, orders: Ints | None, resamples: int) -> Floats:
        shares = np.full((len(counts), len(self.widths)), np.nan)
        for i, times in enumerate(counts):
            checkpoint()
            weights = self.design.weights * times
            drawn = weights > 0
            matrix = self.design.matrix[drawn]
            if np.ptp(matrix[:, -1]) == 0:
                continue
            fit = LogisticFit(
                replace(self.design, matrix=matrix, weights=weights[drawn] / weights.sum())
            )
            if orders is None:
                shares[i] = fit.gains_by_size(None).mean(axis=1)
            else:
                shares[i] = quick_shapley(fit.gains_along, orders, fit.r2 - fit.controls_r2)
        return shares
