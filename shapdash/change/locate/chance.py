"""Whether an average of sampled rows changed by more than chance would."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import scipy

from shapdash.arrays import Floats

LEVEL = 0.05
_FEW_EVENTS = 5


class Sample(NamedTuple):
    """One period's average, and how sure that is."""

    mean: float
    variance: float
    """Of the mean."""
    size: float
    """The number of equally weighted rows that would be as sure."""

    @classmethod
    def counted(cls, values: Floats, counts: Floats) -> "Sample":
        """Describe values that were each seen so many times."""
        size = float(counts.sum())
        mean = float(values @ counts) / size
        return cls(mean, float((values - mean) ** 2 @ counts) / (size - 1) / size, size)

    @classmethod
    def weighted(cls, values: Floats, weights: Floats) -> "Sample":
        """Describe rows with survey weights, by Taylor linearisation and Kish's effective size."""
        shares = weights / weights.sum()
        mean = float(values @ shares)
        rows = len(values)
        variance = float(np.sum((shares * (values - mean)) ** 2)) * rows / (rows - 1)
        return cls(mean, variance, 1 / float(shares @ shares))


@dataclass(frozen=True)
class Chance:
    """A two-sided test of the change in an average."""

    p_value: float
    margin: float
    """Half the width of the change's 95% interval."""
    test: str

    @property
    def is_noise(self) -> bool:
        """Whether chance could well have made the change."""
        return self.p_value >= LEVEL


def of_means(before: Sample, after: Sample) -> Chance:
    """Apply Welch's t test."""
    variance = before.variance + after.variance
    change = abs(after.mean - before.mean)
    if not variance:
        return Chance(0.0 if change else 1.0, 0.0, "Welch's t test")
    doubts = (side.variance**2 / max(side.size - 1, 1) for side in (before, after))
    freedom = variance**2 / sum(doubts)
    error = math.sqrt(variance)
    p_value = 2 * float(scipy.special.stdtr(freedom, -change / error))
    margin = error * float(scipy.special.stdtrit(freedom, 1 - LEVEL / 2))
    return Chance(p_value, margin, "Welch's t test")


def of_shares(before: Sample, after: Sample) -> Chance:
    """Compare two shares of counted trials: by a z test, or exactly where events are few."""
    successes = [round(side.mean * side.size) for side in (before, after)]
    pooled = sum(successes) / (before.size + after.size)
    error = math.sqrt(pooled * (1 - pooled) * (1 / before.size + 1 / after.size))
    margin = error * NormalDist().inv_cdf(1 - LEVEL / 2)
    if min(pooled, 1 - pooled) * min(before.size, after.size) >= _FEW_EVENTS:
        p_value = math.erfc(abs(after.mean - before.mean) / error / math.sqrt(2))
        return Chance(p_value, margin, "a z test of two proportions")
    failures = [round(before.size) - successes[0], round(after.size) - successes[1]]
    p_value = float(scipy.stats.fisher_exact([successes, failures]).pvalue)
    return Chance(p_value, margin, "Fisher's exact test")
