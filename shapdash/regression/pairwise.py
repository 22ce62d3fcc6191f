"""A regression on correlations that each come from the rows which have both columns."""

from functools import cached_property

import numpy as np

from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.notes import Note, warning
from shapdash.regression.design import Design
from shapdash.regression.draws import Counts, cross_products
from shapdash.regression.factor import roots_of_products, triangle_of
from shapdash.regression.linear import LinearFit
from shapdash.words import listing, quoted

_FEWEST_TOGETHER = 3
_ROUNDING = 1e-10
_CHUNK_ROWS = 2048


class PairwiseFit(LinearFit):
    """Correlations are those of `DataFrame.corr()`, with weights.

    A category's columns are made orthonormal and share one variance, so that the result does not
    depend on which of its levels comes first.
    """

    def __init__(self, design: Design) -> None:
        assert design.answered is not None
        self._answered, self._weights = design.answered, design.weights
        self._source = np.array(design.sources)
        self._columns = self._orthonormal(design.matrix)
        self.notes: list[Note] = []
        self._check_overlap(design)
        found = self._correlations(np.ones((1, len(design.matrix)), dtype=np.uint8))
        self._note_undefined(design, found[0])
        found = np.nan_to_num(found)
        repaired = _repair(found)
        if change := float(np.abs(repaired - found).max()):
            self.notes.append(
                warning(
                    "The correlations come from different rows and contradict each other, so "
                    "their matrix was repaired: the largest change to a correlation is "
                    f"{change:.2g}. R² may be flattered. Leave out the columns with most gaps."
                )
            )
        super().__init__(design, triangle_of(roots_of_products(repaired)[0]))

    def _orthonormal(self, matrix: Floats) -> Floats:
        columns = np.array(matrix, order="C")
        for source in np.flatnonzero(np.bincount(self._source) > 1):
            block = columns[:, self._source == source]
            products = (block.T * self._weights) @ block
            values, vectors = np.linalg.eigh(products / (self._weights @ self._answered[:, source]))
            scale = np.where(values > _ROUNDING, values, np.inf) ** -0.5
            columns[:, self._source == source] = block @ (vectors * scale)
        return columns

    def _check_overlap(self, design: Design) -> None:
        present = self._answered.astype(np.float32)
        together = (present.T @ present).astype(int)
        first, second = np.unravel_index(together.argmin(), together.shape)
        self.fewest_together = int(together.min())
        if self.fewest_together < _FEWEST_TOGETHER:
            pair = listing(dict.fromkeys(quoted(design.names[i]) for i in (first, second)))
            raise InputError(
                f"Too few rows ({self.fewest_together}) have values in {pair} together to give a "
                "correlation. Leave one of them out."
            )
        pairs = together[np.triu_indices(len(together), 1)]
        span = listing(dict.fromkeys(f"{n:,}" for n in (pairs.min(), pairs.max())), joiner="to")
        self.notes.append(
            Note(
                "Each correlation comes from the rows that have both columns (pairwise): "
                f"{span} "
                "rows. That assumes that those who answered are like those who did not.",
                "assumption",
            )
        )

    def _note_undefined(self, design: Design, found: Floats) -> None:
        varies = ~np.isnan(np.diag(found))
        undefined = np.argwhere(np.triu(np.isnan(found) & varies & varies[:, None]))
        pairs = {
            f"{quoted(design.names[i], 40)} with {quoted(design.names[j], 40)}": None
            for i, j in self._source[undefined]
        }
        if pairs:
            self.notes.append(
                warning(
                    "Where one column never varies in the rows that have the other, their "
                    f"correlation is taken as zero: {listing(pairs, 3)}."
                )
            )

    @cached_property
    def _terms(self) -> Floats:
        """Each row's weighted presence, values and squares, side by side."""
        terms = np.hstack([self._answered, self._columns, self._columns**2])
        terms *= self._weights[:, None]
        return terms

    @cached_property
    def _rooted(self) -> Floats:
        return np.asarray(self._columns * np.sqrt(self._weights)[:, None])

    def _sums_where_answered(self, counts: Counts) -> Floats:
        """Of the terms, over the rows that have each source column: [resample, term, source]."""
        by_row = np.ascontiguousarray(counts.T)

        def over(rows: np.ndarray) -> Floats:
            total = np.zeros((len(counts), self._terms.shape[1]))
            for start in range(0, len(rows), _CHUNK_ROWS):
                part = rows[start : start + _CHUNK_ROWS]
                total += by_row[part].astype(float).T @ self._terms[part]
            return total

        # Gaps are usually few, and then it is quicker to take them from the whole.
        whole = over(np.arange(len(by_row)))
        sums = [
            whole - over(np.flatnonzero(~has)) if has.mean() > 0.5 else over(np.flatnonzero(has))
            for has in self._answered.T
        ]
        return np.stack(sums, axis=2)

    def _correlations(self, counts: Counts) -> Floats:
        """As [resample, column, column]; NaN where one of the two does not vary."""
        source, sources = self._source, self._answered.shape[1]
        sums = self._sums_where_answered(counts)[:, :, source]
        weight, firsts, squares = np.split(sums, [sources, sources + len(source)], axis=1)
        weight = np.where(weight > 1e-13, weight, np.nan)[:, source]
        means = firsts / weight
        same_source = source == source[:, None]
        variance = (
            same_source / same_source.sum(axis=1) @ np.nan_to_num(squares / weight - means**2)
        )
        spread = np.sqrt(np.where(variance > _ROUNDING, variance, np.nan))
        covariance = cross_products(self._rooted, counts) / weight - means * means.swapaxes(1, 2)
        return np.asarray(covariance / (spread * spread.swapaxes(1, 2)))

    def resampled_roots(self, counts: Counts) -> Floats:
        return roots_of_products(_repair(np.nan_to_num(self._correlations(counts))))


def _repair(matrices: Floats) -> Floats:
    """Correlation matrices with no negative eigenvalue.

    The most negative one shows the size of the noise, and all are raised to at least that. The
    nearest valid matrix would not do: it is singular, which makes R² one.
    """
    values, vectors = np.linalg.eigh(matrices)
    repaired = matrices.copy()
    for i in np.flatnonzero(values[:, 0] < -_ROUNDING):
        raised = (vectors[i] * np.maximum(values[i], -values[i, 0])) @ vectors[i].T
        scale = np.sqrt(np.diag(matrices[i]) / np.diag(raised))
        repaired[i] = raised * scale * scale[:, None]
    return repaired
