"""A regression on correlations that each come from the rows which have both columns."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.regression.design import Design, orthonormal_columns
from shapdash.regression.draws import Counts, cross_products
from shapdash.regression.factor import roots_of_products, triangle_of
from shapdash.regression.linear import LinearFit
from shapdash.regression.repair import LARGE_REPAIR, explained_in, faulty_direction, repair
from shapdash.words import count, listing, quoted

FEWEST_TOGETHER = 3
_ENOUGH_TOGETHER = 30
_STRAY_PART = 0.1
"""Of the rarer column's rows. So few are those who strayed from a survey's routing."""
_MOST_NOISE = 0.1
_COMPLETE = 0.99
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
        self._columns = orthonormal_columns(design)
        self.notes: list[Note] = []
        self._is_apart = self._check_overlap(design)[np.ix_(self._source, self._source)]
        self._noise = min(self.fewest_together**-0.5, _MOST_NOISE)
        found = self._correlations(np.ones((1, len(design.matrix)), dtype=np.uint8))
        self._note_undefined(design, found[0])
        self._found = self._completed(found)
        repaired = repair(self._found, self._noise)
        change = float(np.abs(repaired - self._found).max())
        if change:
            sentence = (
                "The correlations come from different rows and contradict each other, so their "
                f"matrix was repaired: the largest change to a correlation is {change:.2g}."
            )
            self.notes.append(Note(sentence, "warning" if change > LARGE_REPAIR else "estimate"))
        super().__init__(design, triangle_of(roots_of_products(repaired)[0]))

    def contradicting(self) -> list[Hashable]:
        """Find columns with gaps without which the correlations agree with each other."""
        gaps = (1 - self._answered.mean(axis=0)) + _ROUNDING
        gaps[-1] = 0.0  # the target stays
        kept = np.ones(len(self._source), dtype=bool)
        least_r2 = self._r2_of_complete_columns()
        names: list[Hashable] = []
        while True:
            direction = faulty_direction(self._found[0][np.ix_(kept, kept)], self._noise, least_r2)
            if direction is None:
                return names
            blame = np.bincount(self._source[kept], direction**2, len(gaps)) * gaps
            names.append(self.design.names[blame.argmax()])
            kept &= self._source != blame.argmax()

    def _r2_of_complete_columns(self) -> float:
        """Give the R² of just those that have a value in nearly every row with the target."""
        with_target = self._answered[self._answered[:, -1]]
        is_complete = (with_target.mean(axis=0) >= _COMPLETE)[self._source]
        if is_complete.sum() < 2:
            return 0.0
        own = self._found[0][np.ix_(is_complete, is_complete)]
        return explained_in(repair(own[None], self._noise)[0])

    def _check_overlap(self, design: Design) -> Bools:
        """Mark the pairs that share too few rows. All must share some with the target."""
        present = self._answered.astype(np.float32)
        together = (present.T @ present).astype(int)
        thinnest = together[-1, :-1].argmin()
        if together[-1, thinnest] < FEWEST_TOGETHER:
            name = quoted(design.names[thinnest])
            raise InputError(
                f"Too few rows ({together[-1, thinnest]}) have values in {name} and "
                f"{quoted(design.names[-1])} together to give a correlation. Leave {name} out."
            )
        rarer = np.minimum.outer(np.diag(together), np.diag(together))
        is_apart = together < np.clip(_STRAY_PART * rarer, FEWEST_TOGETHER, _ENOUGH_TOGETHER)
        is_apart[-1] = is_apart[:, -1] = False
        self.fewest_together = int(together[~is_apart].min())
        pairs = together[np.triu(~is_apart, 1)]
        span = listing(dict.fromkeys(f"{n:,}" for n in (pairs.min(), pairs.max())), joiner="to")
        self.notes.append(
            Note(
                "Each correlation comes from the rows that have both columns (pairwise): "
                f"{span} "
                "rows. That assumes that those who answered are like those who did not.",
                "assumption",
            )
        )
        apart = np.argwhere(np.triu(is_apart))
        if len(apart):
            example = " and ".join(quoted(design.names[source], 40) for source in apart[0])
            self.notes.append(
                Note(
                    f"Few or no rows have both of {count(len(apart), 'pair')} of columns, such as "
                    f"{example}. They are taken to correlate only as far as their links to the "
                    "other columns imply.",
                    "assumption",
                )
            )
        return np.asarray(is_apart)

    def _completed(self, found: Floats) -> Floats:
        """Fill in the pairs that share no rows, as unrelated once the common columns are given."""
        found = np.nan_to_num(found)
        if not self._is_apart.any():
            return found
        is_common = ~self._is_apart.any(axis=0)
        links = found[:, :, is_common]
        inverse = np.linalg.pinv(repair(links[:, is_common], self._noise), 1e-4, hermitian=True)
        implied = np.clip(links @ inverse @ links.swapaxes(1, 2), -1, 1)
        return np.where(self._is_apart, implied, found)

    def _note_undefined(self, design: Design, found: Floats) -> None:
        varies = ~np.isnan(np.diag(found))
        undefined = np.argwhere(
            np.triu(np.isnan(found) & varies & varies[:, None] & ~self._is_apart)
        )
        pairs = {
            f"{quoted(design.names[i], 40)} with {quoted(design.names[j], 40)}": None
            for i, j in self._source[undefined]
        }
        if pairs:
            self.notes.append(
                Note(
                    "Where one column never varies in the rows that have the other, their "
                    f"correlation is taken as zero: {listing(pairs, 3)}.",
                    "assumption",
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
        return roots_of_products(repair(self._completed(self._correlations(counts)), self._noise))
