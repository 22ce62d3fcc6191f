"""Weighted logistic regressions on many subsets of columns at once."""

import numpy as np

from shapdash.arrays import Bools, Floats

_TABLE_FLOATS = 2**22
_MOST_STEPS = 100
_SETTLED = 1e-11
_LAST_STEP = 1e-7


class Newton:
    """Fits by Newton's method. `signed` is the design, negated in rows where the target is 0."""

    def __init__(self, signed: Floats, weights: Floats) -> None:
        self.signed = np.asfortranarray(signed)
        self.weights = weights
        rows, columns = signed.shape
        self.pairs = np.triu_indices(columns)
        # With a table of products, one matrix multiplication gives a whole batch its Hessians.
        self.products = None
        if columns <= 24 and rows * len(self.pairs[0]) <= _TABLE_FLOATS:
            self.products = signed[:, self.pairs[0]] * signed[:, self.pairs[1]] * weights[:, None]
        self.weighted = signed * weights[:, None]

    def fit(self, used: Bools, start: Floats) -> tuple[Floats, Floats]:
        """The least mean log loss and its coefficients, for each row of the mask `used`."""
        coefficients = start * used
        losses = np.empty(len(used))
        active = np.arange(len(used))
        loss, wrong = self._evaluate(coefficients)
        for _ in range(_MOST_STEPS):
            step, decrement = self._step(wrong, used[active])
            # The quadratic model is good to the decrement's 3/2 power, except under separation,
            # where steps stay long however little they gain.
            short = np.abs(step).max(axis=1) < 0.01
            done = (decrement < _SETTLED) | ((decrement < _LAST_STEP) & short)
            losses[active] = loss - done * decrement / 2
            coefficients[active[done & short]] += step[done & short]
            active, step, loss = active[~done], step[~done], loss[~done]
            if not len(active):
                break
            new_loss, wrong = self._evaluate(coefficients[active] + step)
            for _ in range(40):
                worse = np.flatnonzero(new_loss > loss + 1e-15)
                if not len(worse):
                    break
                step[worse] /= 2
                halved = coefficients[active[worse]] + step[worse]
                new_loss[worse], wrong[worse] = self._evaluate(halved)
            coefficients[active] += step
            loss = new_loss
        return np.maximum(losses, 0.0), coefficients

    def next_move(self, used: Bools, coefficients: Floats) -> float:
        """How far one more step would move the log odds of the row that it moves most."""
        step = self._step(self._evaluate(coefficients[None])[1], used)[0]
        return float(np.abs(self.signed @ step[0]).max())

    def _evaluate(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Mean log loss, and the probability that each row gives to the wrong class."""
        against = -coefficients @ self.signed.T
        excess = np.maximum(against - 500, 0) @ self.weights if against.max() > 500 else 0.0
        odds = np.exp(np.clip(against, -100, 500, out=against), out=against)
        total = odds + 1.0
        odds /= total
        return np.log(total, out=total) @ self.weights + excess, odds

    def _step(self, wrong: Floats, used: Bools) -> tuple[Floats, Floats]:
        gradient = (wrong @ self.weighted) * used
        curvature = wrong * (1.0 - wrong)
        if self.products is None:
            step = np.zeros_like(gradient)
            for i, mask in enumerate(used):
                part = self.signed[:, mask] * np.sqrt(curvature[i] * self.weights)[:, None]
                step[i, mask] = _solve(part.T @ part, gradient[i, mask])
        else:
            hessians = np.empty((len(used), used.shape[1], used.shape[1]))
            upper, lower = self.pairs
            hessians[:, upper, lower] = hessians[:, lower, upper] = curvature @ self.products
            step = _solve(hessians * (used[:, :, None] & used[:, None, :]), gradient)
        return step, np.einsum("sc,sc->s", step, gradient)


def _solve(hessians: Floats, gradients: Floats) -> Floats:
    """A faint ridge covers unused, constant and duplicate columns alike."""
    ridge = 1e-14 * np.trace(hessians, axis1=-2, axis2=-1)[..., None, None] + 1e-30
    damped = hessians + ridge * np.eye(hessians.shape[-1])
    return np.asarray(np.linalg.solve(damped, gradients[..., None])[..., 0])
