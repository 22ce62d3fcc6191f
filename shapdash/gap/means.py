"""Groups' means with their intervals, and the test of the difference between two."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from shapdash.arrays import Bools, Floats, Ints
from shapdash.gap.result import TAIL


@dataclass(frozen=True)
class Comparison:
    """Two groups' means. `base` is each one's effective number of people, or of rows."""

    means: Floats
    base: Floats
    ends: Floats
    p_value: float
    freedom: float


class _Means:
    """Weighted means with linearised variances, on a scale from 0 (least value) to 1 (greatest).

    A unit is one person's rows in one group, or else a row.
    """

    def __init__(self, values: Floats, codes: Ints, weights: Floats, people: Ints | None) -> None:
        self.least, self.span = values.min(), np.ptp(values) or 1.0
        values = (values - self.least) / self.span
        self.is_yes_no = bool(((values == 0) | (values == 1)).all() and values.any())
        weights = weights / weights.max()
        shares = weights / np.bincount(codes, weights)[codes]
        self.means = np.bincount(codes, weights * values) / np.bincount(codes, weights)
        errors = shares * (values - self.means[codes])
        effective_rows = 1 / np.bincount(codes, shares**2)
        if people is not None:
            units, keys = pd.factorize(people * len(self.means) + codes)
            people, codes = np.divmod(keys, len(self.means))
            shares, errors = np.bincount(units, shares), np.bincount(units, errors)
        # A unit pulls the mean towards itself. With equal weights this is Bessel's correction.
        errors /= np.sqrt(np.maximum(1 - shares, 1e-12))
        self._units = people, codes, shares, errors
        self.variances = np.bincount(codes, errors**2)
        self.base = 1 / np.bincount(codes, shares**2)
        # For yes and no: the plain rows that would give this variance (Korn and Graubard).
        trials = np.divide(
            self.means * (1 - self.means),
            self.variances,
            out=self.base - 1,
            where=self.variances > 1e-24,
        )
        self.trials = np.minimum(trials + 1, effective_rows)

    def pairing(self) -> tuple[float, float]:
        """Give how far two groups are the same people, and the correlation of their means."""
        people, codes, shares, errors = self._units
        if people is None:
            return 0.0, 0.0

        def cosine(terms: Floats) -> float:
            first, second = (np.bincount(people, terms * (codes == code)) for code in (0, 1))
            return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) or 1))

        return cosine(shares), cosine(errors)


def group_means(
    values: Floats, codes: Ints, weights: Floats | None, people: Ints | None
) -> pd.DataFrame:
    """Give each code's `mean`, its 95% interval from `low` to `high`, and its `rows`.

    Rows without a code (−1), a value or a weight are skipped. One person gives no interval.
    """
    weights = np.ones(len(values)) if weights is None else weights
    used = (codes >= 0) & np.isfinite(values) & np.isfinite(weights) & (weights > 0)
    if not used.any():
        return pd.DataFrame(columns=["mean", "low", "high", "rows"], dtype=float)
    numbers, found = pd.factorize(codes[used], sort=True)
    groups = _Means(values[used], numbers, weights[used], None if people is None else people[used])
    centre, freedom = groups.means, np.maximum(groups.base - 1, 1)
    reach = stdtrit(freedom, 1 - TAIL) * np.sqrt(groups.variances)
    if groups.is_yes_no:  # Wilson's interval
        added = ndtri(1 - TAIL) ** 2 / groups.trials
        reach = np.sqrt(added * centre * (1 - centre) + added**2 / 4) / (1 + added)
        centre = (centre + added / 2) / (1 + added)
    reach[groups.base < 1 + 1e-9] = np.nan
    low, high = np.minimum(centre - reach, groups.means), np.maximum(centre + reach, groups.means)
    table = pd.DataFrame({"mean": groups.means, "low": low, "high": high}, found)
    return (groups.least + groups.span * table).assign(rows=np.bincount(numbers))


def compare_means(
    values: Floats, is_second: Bools, weights: Floats, people: Ints | None
) -> Comparison:
    """Run Welch's test, or Agresti and Caffo's if there are only two values."""
    groups = _Means(values, is_second.astype(int), weights, people)
    means, variances = groups.means, groups.variances
    if groups.is_yes_no:  # one more yes and one more no in each group
        means = (means * groups.trials + 1) / (groups.trials + 2)
        variances = means * (1 - means) / (groups.trials + 2)
    shared, correlation = groups.pairing()
    variance = variances.sum() - 2 * correlation * np.sqrt(variances.prod())
    error = np.sqrt(max(variance, 1e-24))
    # Satterthwaite's degrees of freedom. The same people in both groups count once.
    parts = np.maximum(variances, 1e-24) / np.maximum(variances, 1e-24).sum()
    parts /= np.sqrt(np.maximum(groups.base - 1, 1))
    freedom = 1 / (parts @ parts + 2 * shared * parts.prod())
    gap, reach = means[1] - means[0], stdtrit(freedom, 1 - TAIL) * error
    return Comparison(
        groups.least + groups.span * groups.means,
        groups.base,
        groups.span * np.array([gap - reach, gap + reach]),
        float(2 * stdtr(freedom, -abs(gap) / error)),
        float(freedom),
    )
