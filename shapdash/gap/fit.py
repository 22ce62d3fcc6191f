"""One regression for both groups, from their within-group covariances."""

from collections.abc import Iterator

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.parallel import checkpoint
from shapdash.regression.design import Design, orthonormal_columns
from shapdash.regression.pairwise import FEWEST_TOGETHER
from shapdash.regression.repair import repair
from shapdash.regression.rows import Missing

_ROUNDING = 1e-10
_MOST_NOISE = 0.1
_CHUNK_CELLS = 2**19


def means_by_group(columns: Floats, has: Bools, sources: Ints, weights: Floats) -> Floats:
    """Average each column, whose gaps are zero, under each row of `weights`. NaN if it has none."""
    totals = np.array([weights @ answers for answers in has.T]).T[:, sources]
    return np.asarray(weights @ columns / np.where(totals > 0, totals, np.nan))


class PooledFit:
    """The target is the last column, and all columns are in the design's standard units.

    A source is a column of the table, which may be several of the design's.

    Attributes:
        means: Of each column among all who have it, as [group, column].
        is_fitted: The rows that the coefficients come from.
        pair_rows: How many of those have both sources, as [group, source, source].
        width: The drivers' columns that vary.
        is_one_sided: The sources that a group lacks. They are left out of the fit.
        restates: The sources from which the group can be worked out, so that any part would be
            arbitrary. They stay in the fit, which then compares like with like.
    """

    def __init__(self, design: Design, is_second: Bools, missing: Missing) -> None:
        self.columns, self.sources = orthonormal_columns(design), np.array(design.sources)
        self.weights, self.groups = design.weights, is_second.astype(int)
        self.group_weights = np.array([~is_second, is_second]) * self.weights
        shape = len(is_second), len(design.names)
        self.answered = np.ones(shape, bool) if design.answered is None else design.answered.copy()
        answers = np.array([self.answered[rows].sum(axis=0) for rows in (~is_second, is_second)])
        self.is_one_sided = answers.min(axis=0) < FEWEST_TOGETHER
        self.columns[:, self.is_one_sided[self.sources]] = 0.0
        self.answered[:, self.is_one_sided] = True  # or its gaps would cost the others their rows
        self.means = means_by_group(self.columns, self.answered, self.sources, self.group_weights)

        self._missing = missing
        self.is_fitted = np.asarray(self.answered.all(axis=1)) | (missing != "drop")
        self._centres = means_by_group(
            self.columns, self.answered, self.sources, self.group_weights * self.is_fitted
        )
        self._products, self._pair_weights, self.pair_rows = self._sum_pairs()
        self.width = int(self.columns[:, :-1].any(axis=0).sum())

        found = self._covariances([0, 1])
        self._pooled, self.largest_repair = self._repaired(found, self.pair_rows.sum(axis=0))
        self.inverse = _inverse(self._pooled[:-1, :-1])
        self.coefficients = self.inverse @ self._pooled[:-1, -1]
        self.restates = self._find_restating(found[:-1, :-1])

    def chunks(self) -> Iterator[tuple[slice, Floats, Floats]]:
        """Yield some rows, their centred columns, and the sources that the fit takes from them."""
        step = _CHUNK_CELLS // len(self.sources)
        centres = np.nan_to_num(self._centres)
        for start in range(0, len(self.columns), step):
            checkpoint()
            rows = slice(start, start + step)
            has = self.answered[rows] & self.is_fitted[rows, None]
            centred = (self.columns[rows] - centres[self.groups[rows]]) * has[:, self.sources]
            yield rows, centred, (has | (self._missing == "fill")).astype(float)

    def _sum_pairs(self) -> tuple[Floats, Floats, Floats]:
        """Sum each group's products of columns, and the weight and rows behind pairs of sources."""
        columns, sources = len(self.sources), self.answered.shape[1]
        products, (weight, size) = (
            np.zeros((2, columns, columns)),
            np.zeros((2, 2, sources, sources)),
        )
        for rows, all_centred, all_has in self.chunks():
            for group in (0, 1):
                own = self.groups[rows] == group
                centred, has, weights = all_centred[own], all_has[own], self.weights[rows][own]
                products[group] += (centred.T * weights) @ centred
                weight[group] += (has.T * weights) @ has
                size[group] += has.T @ has
        return products, weight, size

    def _per_weight(self, groups: list[int]) -> Floats:
        """Give one over the weight behind each pair of columns, or 0 where it is too few rows."""
        is_enough = self.pair_rows[groups].sum(axis=0) >= FEWEST_TOGETHER
        weight = np.where(is_enough, self._pair_weights[groups].sum(axis=0), np.inf)
        return np.asarray(1 / weight[np.ix_(self.sources, self.sources)])

    def _covariances(self, groups: list[int]) -> Floats:
        return np.asarray(self._products[groups].sum(axis=0) * self._per_weight(groups))

    def _repaired(self, found: Floats, pair_rows: Floats) -> tuple[Floats, float]:
        """Make pairwise covariances fit together, and give the largest change to a correlation."""
        if not np.ptp(pair_rows):
            return found, 0.0
        spread = np.sqrt(np.diag(found))
        varies = np.ix_(spread**2 > _ROUNDING, spread**2 > _ROUNDING)
        if spread[-1] ** 2 <= _ROUNDING:
            return found, 0.0
        scale = np.outer(spread, spread)[varies]
        noise = min(pair_rows[pair_rows >= FEWEST_TOGETHER].min() ** -0.5, _MOST_NOISE)
        correlations, repaired = found[varies] / scale, found.copy()
        change = repair(correlations[None], noise)[0] - correlations
        repaired[varies] += change * scale
        return repaired, float(np.abs(change).max())

    def _find_restating(self, covariances: Floats) -> Bools:
        """Mark the sources in any mix that differs between the groups, but never within one."""
        centres = np.where(np.isnan(self._centres), self.means, self._centres)
        difference = (centres[1] - centres[0])[:-1]
        unseen = difference - _inverse(covariances) @ (covariances @ difference)
        return np.bincount(self.sources[:-1], unseen**2, self.answered.shape[1]) > 1e-8

    def separation(self) -> tuple[float, int]:
        """Give the adjusted R² of the group on the drivers, and the source with the most of it."""
        difference = (self.means[1] - self.means[0])[:-1]
        # These add up to the squared Mahalanobis distance between the groups.
        effects = np.bincount(self.sources[:-1], difference * (self.inverse @ difference), 1)
        unexplained = 1 / (1 + self.group_weights.sum(axis=1).prod() * effects.sum())
        rows = self.is_fitted.sum()
        return float(1 - unexplained * (rows - 1) / (rows - 1 - self.width)), int(effects.argmax())

    def own_coefficients(self, group: int) -> Floats:
        """Fit one group alone. What it cannot tell stays as pooled; too few rows give NaN."""
        if self.pair_rows[group].diagonal().min() < self.width + 2:
            return np.full(len(self.coefficients), np.nan)
        own, _ = self._repaired(self._covariances([group]), self.pair_rows[group])
        misfit = own[:-1, -1] - own[:-1, :-1] @ self.coefficients
        return np.asarray(self.coefficients + _inverse(own[:-1, :-1]) @ misfit)

    def influences(self) -> Iterator[tuple[slice, Floats, Floats]]:
        """Yield some rows, what each adds to the normal equations, and a correction to its target.

        A fit makes residuals smaller than the true errors, and the correction undoes that (HC3).
        """
        per_weight = self._per_weight([0, 1])
        to_residual = np.append(-self.coefficients, 1.0)
        observed = (per_weight * to_residual).T
        expected = (per_weight * to_residual * self._covariances([0, 1])).T
        for rows, centred, has in self.chunks():
            drivers, has = centred[:, :-1], has[:, self.sources]
            leverage = np.einsum("ij,ij->i", drivers @ self.inverse, drivers)
            leverage *= self.weights[rows] * per_weight[-1, -1]
            correction = centred @ to_residual * (1 / (1 - np.clip(leverage, 0, 0.9)) - 1)
            centred[:, -1] += correction
            scores = centred * (centred @ observed) - has * (has @ expected)
            yield rows, scores[:, :-1], correction


def _inverse(covariances: Floats) -> Floats:
    """Invert what varies, so that columns which repeat each other share a coefficient."""
    values, vectors = np.linalg.eigh(covariances)
    return np.asarray(vectors / np.where(np.abs(values) > _ROUNDING, values, np.inf) @ vectors.T)
