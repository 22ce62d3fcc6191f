"""How far the shares would move with another sample of rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.parallel import Progress, fan_out
from shapdash.regression.draws import Draws
from shapdash.regression.fit import Fit
from shapdash.regression.sampling import paired_orders, quick_shapley

_ORDER_PAIRS = 8
_TASK_SECONDS = 0.5
_TASK_FLOATS = 2**20
_TASK_COUNTS = 2**26
_EXACT_SECONDS = 20.0


@dataclass(frozen=True)
class Resampled:
    low: Floats
    high: Floats
    percentages: Floats
    """Of each resample's own shared R², as [resample, player]; NaN where it has none."""
    percent_interval: tuple[Floats, Floats]
    outranks: Floats
    notes: tuple[Note, ...]


def resample(
    fit: Fit, shapley: Floats, chance: Floats, resamples: int, draws: Draws, progress: Progress
) -> Resampled:
    """Find 95% intervals around `shapley`, and how often each player outranks each other.

    The part of a share that is `chance` does not count towards its rank.
    """
    seconds = 2 * _ORDER_PAIRS * fit.order_seconds
    orders = None
    if fit.can_be_exact and fit.exact_seconds <= max(2 * seconds, _EXACT_SECONDS / resamples):
        seconds = fit.exact_seconds
    else:
        orders = paired_orders(len(shapley), _ORDER_PAIRS, np.random.default_rng([draws.seed, 0]))

    room = min(_TASK_FLOATS / sum(fit.widths) ** 2, _TASK_COUNTS / draws.rows)
    size = max(1, int(min(128, _TASK_SECONDS / seconds, room)))
    batches = [range(resamples)[start : start + size] for start in range(0, resamples, size)]
    work = partial(_shares, fit, draws, orders, resamples)
    shares = np.vstack(fan_out(work, batches, progress))
    has_fit = ~np.isnan(shares).any(axis=1)
    shares = shares[has_fit]
    if len(shares) < 2:
        raise InputError("The target is constant in nearly every resample. Use more resamples.")

    drawn = "rows" if draws.people is None else "people"
    notes = [
        Note(
            f"The 95% intervals come from {len(shares):,} bootstrap resamples of the {drawn}.",
            "estimate",
        )
    ]
    if len(shares) < resamples:
        notes.append(
            Note(
                f"{resamples - len(shares):,} more were skipped: their target was constant.",
                "estimate",
            )
        )
    if orders is not None:
        # Every resample used the same orders, so their common error can be measured and removed.
        shares += shapley - quick_shapley(fit.gains_along, orders, fit.r2 - fit.controls_r2)
        notes.append(
            Note(
                f"To save time, each resample is estimated from {len(orders)} orders of entry.",
                "estimate",
            )
        )
    low, high = _interval(shares, shapley)
    percentages = np.full((resamples, len(shapley)), np.nan)
    percentages[has_fit] = _percentages(shares)
    in_percent = _percent_interval(percentages, _percentages(shapley))
    outranks = _outranks(_beyond_chance(shares, shapley, chance))
    return Resampled(low, high, percentages, in_percent, outranks, tuple(notes))


def _shares(fit: Fit, draws: Draws, orders: Ints | None, resamples: int, batch: range) -> Floats:
    return fit.resampled_shapley(draws.counts(batch), orders, resamples)


def _percentages(shares: Floats) -> Floats:
    whole = shares.sum(axis=-1, keepdims=True)
    return np.asarray(100 * shares / np.where(whole > 1e-12, whole, np.nan))


def _percent_interval(resampled: Floats, estimate: Floats) -> tuple[Floats, Floats]:
    """As `_interval`, but at both ends, since no percentage is ever above 100 either."""
    resampled = resampled[~np.isnan(resampled[:, 0])]
    if not len(resampled):
        return estimate, estimate
    return _interval(resampled, estimate)[0], 100 - _interval(100 - resampled, 100 - estimate)[0]


def _interval(shares: Floats, estimate: Floats) -> tuple[Floats, Floats]:
    """Percentiles, with the lower end moved down by the resamples' upward bias.

    No share is ever negative, so plain percentiles would never cover a true share of zero.
    """
    low, high = np.quantile(shares, [0.025, 0.975], axis=0)
    bias = np.maximum(shares.mean(axis=0) - estimate, 0)
    return np.clip(low - bias, 0, estimate), np.maximum(high, estimate)


def _beyond_chance(shares: Floats, estimate: Floats, chance: Floats) -> Floats:
    """Centre an inflated share on what is real. Resampling inflates it a second time."""
    real = np.maximum(shares - shares.mean(axis=0) + estimate - chance, 0)
    return np.where(chance > 0, real, shares)


def _outranks(shares: Floats) -> Floats:
    """A tie counts half to each side."""
    leads = (column[:, None] - shares for column in shares.T)
    return np.array([((lead > 1e-12) + (np.abs(lead) <= 1e-12) / 2).mean(axis=0) for lead in leads])
