"""Shapley values from random orders of entry, for when there are too many subsets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.games.orders import random_orders
from shapdash.parallel import Progress, checkpoint, fan_out, report, stage
from shapdash.regression.fit import Sampled

_FEWEST_PAIRS = 32
_MOST_SECONDS = 120.0
_TASK_SECONDS = 0.02
_MOST_TASKS = 32


@dataclass(frozen=True)
class Sample:
    shapley: Floats
    std_errors: Floats
    gains_by_size: Floats
    orders: int

    @property
    def error(self) -> float:
        """The expected distance from the exact values, over all players together."""
        return float(np.linalg.norm(self.std_errors))


def paired_orders(players: int, pairs: int, rng: np.random.Generator) -> Ints:
    """Random orders, each followed by its reverse, whose errors largely cancel."""
    forward = random_orders(players, pairs, rng)
    return np.stack([forward, forward[:, ::-1]], axis=1).reshape(-1, players)


def quick_shapley(gains_along: Callable[[Ints], Floats], orders: Ints, whole: float) -> Floats:
    """A rough estimate from a few orders, scaled so that it adds up to `whole`."""
    checkpoint()
    shares = np.sum([np.nanmean(gains_along(order), axis=1) for order in orders], axis=0)
    return np.asarray(shares * whole / max(shares.sum(), 1e-300))


def sample_shapley(
    fit: Sampled, tolerance: float, seed: int, progress: Progress, fewest_pairs: int = _FEWEST_PAIRS
) -> Sample:
    """Draw orders until `error` is within the tolerance, or the work allowed is spent."""
    players = len(fit.widths)
    rng = np.random.default_rng(seed)
    most = max(fewest_pairs, int(_MOST_SECONDS / fit.order_seconds / 2))
    task_orders = max(2, int(_TASK_SECONDS / fit.order_seconds))
    means = np.empty((0, players))
    by_size, seen = np.zeros((2, players, players))
    wanted, shown = fewest_pairs, 0.0
    while len(means) < wanted:
        batch = min(wanted - len(means), max(fewest_pairs, len(means)))
        orders = paired_orders(players, batch, rng)
        tasks = np.array_split(orders, min(_MOST_TASKS, -(-len(orders) // task_orders)))
        goal = max(shown, (len(means) + batch) / wanted if len(means) else 0.05)
        estimates, sums, counts = zip(
            *fan_out(fit.follow, tasks, stage(progress, shown, goal)), strict=True
        )
        shown = goal
        by_size += sum(sums)
        seen += sum(counts)
        means = np.vstack([means, np.vstack(estimates).reshape(batch, 2, players).mean(axis=1)])
        balanced = _add_up(means, fit.r2 - fit.controls_r2)
        variance = balanced.var(axis=0, ddof=2)
        needed = variance.sum() / tolerance**2
        wanted = len(means) if needed <= len(means) else int(min(most, 1.1 * needed + 8))
    report(progress, 1.0)
    by_size /= np.where(seen > 0, seen, np.nan)
    return Sample(balanced.mean(axis=0), np.sqrt(variance / len(means)), by_size, 2 * len(means))


def follow(gains_along: Callable[[Ints], Floats], orders: Ints) -> tuple[Floats, Floats, Floats]:
    """See `Sampled.follow`."""
    estimates = np.empty(orders.shape)
    sums, counts = np.zeros((2, orders.shape[1], orders.shape[1]))
    for i, order in enumerate(orders):
        gains = gains_along(order)
        known = ~np.isnan(gains)
        gains[~known] = 0.0
        estimates[i] = gains.sum(axis=1) / np.count_nonzero(known, axis=1)
        sums += gains
        counts += known
    return estimates, sums, counts


def _add_up(estimates: Floats, whole: float) -> Floats:
    """Make each row sum to `whole`. Its excess is a control variate, so this cuts the error."""
    excess = estimates.sum(axis=1) - whole
    centred = excess - excess.mean()
    if centred @ centred < 1e-24:
        return estimates
    blame = centred @ (estimates - estimates.mean(axis=0)) / (centred @ centred)
    return estimates - np.outer(excess, blame)
