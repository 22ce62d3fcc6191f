"""What a regression predicts for the target's mean when its drivers move, and how surely.

Each fit also says how far every row pulls its prediction (the influence function). The pulls of one
person add up, and their squares give a standard error that assumes nothing about the residuals.
"""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, stdtrit

from shapdash.arrays import Floats, Ints
from shapdash.errors import InputError
from shapdash.parallel import checkpoint
from shapdash.regression.design import Design, Model, orthonormal_columns
from shapdash.regression.levers import Levers, Move
from shapdash.regression.newton import Newton
from shapdash.regression.pairwise import PairwiseFit
from shapdash.regression.people import effective_rows, likeness

_ROUNDING = 1e-10
_MOST_COMBINATIONS = 1024


class Gain(NamedTuple):
    """A change in the target's mean, in its standard deviations."""

    value: float
    margin: float
    """Half of its 95% range."""


class GainFit:
    """The full regression, and on demand the one on just the drivers that move."""

    def __init__(self, design: Design, levers: Levers, model: Model, people: Ints | None) -> None:
        self._design, self._levers, self._model, self._people = design, levers, model, people
        self._independent_rows = effective_rows(design.weights, people)
        self._pairs = None if design.answered is None else _Pairs.of(design)
        self._full = self._fit(list(range(design.matrix.shape[1] - 1)))

    def held_still(self, moves: Sequence[Move]) -> Gain:
        """Predict with the other drivers as they are; NaN if some of them dictate the raised."""
        if self._levers.is_tied(_mean_shift(moves, self._full.places)):
            return Gain(np.nan, np.nan)
        return self._gain(self._full, moves)

    def moving_along(self, moves: Sequence[Move]) -> Gain:
        """Predict from the raised drivers and the controls alone."""
        raised = [place for move in moves for place in move.places]
        return self._gain(self._fit([*range(self._design.controls), *raised]), moves)

    def _fit(self, places: list[int]) -> "_Linear | _Logistic":
        if self._model == "logistic":
            return _Logistic(self._design, places)
        if self._pairs:
            return _Pairwise(self._design, places, self._pairs)
        return _Linear(self._design, places)

    def _gain(self, fit: "_Linear | _Logistic", moves: Sequence[Move]) -> Gain:
        value, pulls = fit.predict(moves)
        if self._people is not None:
            pulls = self._by_person(pulls, self._people, len(fit.places))
        if len(pulls) < 2:
            return Gain(value, np.nan)
        error = np.sqrt(pulls @ pulls * len(pulls) / (len(pulls) - 1))
        freedom = min(self._independent_rows - 1, len(self._design.weights) - len(fit.places) - 1)
        return Gain(value, float(error * stdtrit(max(freedom, 1), 0.975)))

    def _by_person(self, pulls: Floats, people: Ints, columns: int) -> Floats:
        """Add up each person's pulls. Where their rows are alike, the fit has used up more."""
        weights = self._design.weights
        independent = effective_rows(weights, people, likeness(pulls, people))
        used_up = columns / independent - columns / effective_rows(weights, None)
        return np.asarray(np.bincount(people, pulls) / np.sqrt(1 - min(used_up, 0.5)))


class _Linear:
    """Least squares on some of the design's columns."""

    def __init__(self, design: Design, places: list[int]) -> None:
        self.places = places
        self._columns, weights = _columns(design, places), design.weights
        weighted = self._columns.T * weights
        self._inverse = _inverse(weighted @ self._columns)
        self._slopes = self._inverse @ (weighted @ design.matrix[:, -1])
        residuals = design.matrix[:, -1] - self._columns @ self._slopes
        leverage = weights * (1 + _squared_lengths(self._columns, self._inverse))
        self._scores = weights * _as_if_left_out(residuals, leverage)

    def predict(self, moves: Sequence[Move]) -> tuple[float, Floats]:
        """Give the gain, and each row's pull on it."""
        shift = _mean_shift(moves, self.places)
        pulls = self._pulls_through_slopes(shift)
        for move in moves:
            slopes = self._slopes[_among(move.places, self.places)]
            own = sum(
                chances * (shifts @ slopes)[codes] for chances, shifts, codes in move.outcomes
            )
            pulls += _pulls_through_rows(np.asarray(own), move.weights, [move])
        return float(self._slopes @ shift), pulls

    def _pulls_through_slopes(self, shift: Floats) -> Floats:
        return np.asarray(self._scores * (self._columns @ (self._inverse @ shift)))


class _Pairs(NamedTuple):
    """The pairwise correlations that the shares rest on, between all of the design's columns."""

    correlations: Floats
    answered: Floats
    """As [row, column]."""
    together: Floats
    """The weight of the rows behind each correlation; infinite for one that is only implied."""

    @classmethod
    def of(cls, design: Design) -> "_Pairs":
        assert design.answered is not None
        fit, sources = PairwiseFit(design), np.array(design.sources)
        answered = design.answered[:, sources].astype(float)
        together = (answered.T * design.weights) @ answered
        # That fit made each category's columns orthonormal, and this turns them back.
        products = (orthonormal_columns(design).T * design.weights) @ design.matrix
        root = fit.whole_root @ (products * (sources == sources[:, None]) / np.diag(together))
        together[answered.T @ answered < fit.fewest_together] = np.inf
        return cls(root.T @ root, answered, together)


class _Pairwise(_Linear):
    """Least squares from correlations that each have their own rows."""

    def __init__(self, design: Design, places: list[int], pairs: _Pairs) -> None:
        self.places = places
        used = [*places, -1]
        self._columns, self._weights = design.matrix[:, used], design.weights
        self._answered = pairs.answered[:, used]
        self._correlations = pairs.correlations[np.ix_(used, used)]
        self._together = pairs.together[np.ix_(used, used)]
        self._inverse = _inverse(self._correlations[:-1, :-1])
        self._slopes = self._inverse @ self._correlations[:-1, -1]

    def _pulls_through_slopes(self, shift: Floats) -> Floats:
        """Add a row's pulls on each correlation, and on each standard deviation."""
        columns, answered, squares = self._columns, self._answered, self._columns**2
        by_pair = np.outer([*(self._inverse @ shift), 0], [*-self._slopes, 1]) / self._together
        by_spread = (by_pair + by_pair.T) * self._correlations / 2
        pulls = _squared_lengths(columns, by_pair) - np.sum(squares @ by_spread * answered, axis=1)
        parts = self._slopes * shift
        by_column = np.append(-parts, parts.sum()) / np.diag(self._together) / 2
        pulls += (squares - answered) @ by_column
        # Residuals are smaller than errors, by the part of the rows that the fit has used up.
        rows = self._answered.sum(axis=0).min()
        return np.asarray(self._weights * pulls * np.sqrt(rows / max(rows - len(by_column), 1)))


class _Logistic:
    """A logistic regression on some of the design's columns, with the constant last."""

    def __init__(self, design: Design, places: list[int]) -> None:
        self.places = places
        weights, is_yes = design.weights, design.matrix[:, -1] > 0
        columns = np.column_stack([_columns(design, places), np.ones(len(weights))])
        newton = Newton(columns * np.where(is_yes, 1.0, -1.0)[:, None], weights)
        everything = np.ones((1, columns.shape[1]), dtype=bool)
        self._slopes = newton.fit(everything, np.zeros(columns.shape[1]))[1][0]
        self._columns, self._weights = columns, weights
        self._log_odds = columns @ self._slopes
        chances = expit(self._log_odds)
        curvature = weights * chances * (1 - chances)
        self._inverse = _inverse((columns.T * curvature) @ columns)
        leverage = curvature * _squared_lengths(columns, self._inverse)
        self._scores = weights * _as_if_left_out(is_yes - chances, leverage)
        self._yes_less_no = float(np.ptp(design.matrix[:, -1]))

    def predict(self, moves: Sequence[Move]) -> tuple[float, Floats]:
        """Average the rows' probabilities over every way in which they can move."""
        if math.prod(len(move.outcomes) for move in moves) > _MOST_COMBINATIONS:
            raise InputError(
                "That changes too many shares at once for a logistic regression. Change fewer, or "
                "use a linear regression."
            )
        spans = [_among(move.places, self.places) for move in moves]
        before = expit(self._log_odds)
        own, steepening = -before, -self._weights * before * (1 - before)
        gradient = np.zeros(len(self._slopes))
        for outcomes in product(*(move.outcomes for move in moves)):
            checkpoint()
            chances, log_odds = np.ones(len(before)), self._log_odds.copy()
            for outcome, span in zip(outcomes, spans, strict=True):
                chances *= outcome.chances
                log_odds += (outcome.shifts @ self._slopes[span])[outcome.codes]
            after = expit(log_odds)
            own += chances * after
            steepness = self._weights * chances * after * (1 - after)
            steepening += steepness
            for (_, shifts, codes), span in zip(outcomes, spans, strict=True):
                gradient[span] += np.bincount(codes, steepness, len(shifts)) @ shifts
        gradient += steepening @ self._columns
        pulls = self._scores * (self._columns @ (self._inverse @ gradient))
        pulls += _pulls_through_rows(own, self._weights, moves)
        return float(self._weights @ own) * self._yes_less_no, pulls * self._yes_less_no


def _columns(design: Design, places: list[int]) -> Floats:
    """Pick columns, without a copy if they are all that there are."""
    is_all = places == list(range(design.matrix.shape[1] - 1))
    return design.matrix[:, :-1] if is_all else design.matrix[:, places]


def _among(own: list[int], places: list[int]) -> list[int]:
    return [places.index(place) for place in own]


def _mean_shift(moves: Sequence[Move], places: list[int]) -> Floats:
    shift = np.zeros(len(places))
    for move in moves:
        shift[_among(move.places, places)] = move.mean_shift
    return shift


def _pulls_through_rows(gains: Floats, weights: Floats, moves: Sequence[Move]) -> Floats:
    """Allow for who happens to be in the sample, such as how many are at the top of a scale.

    A share rises by so many points however large it is, so the sizes of its levels do not count.
    """
    gains = gains - weights @ gains
    for levels in (move.levels for move in moves if move.levels is not None):
        sizes = np.maximum(np.bincount(levels, weights), _ROUNDING)
        gains = gains - (np.bincount(levels, weights * gains) / sizes)[levels]
    return weights * gains


def _inverse(products: Floats) -> Floats:
    """Invert cross-products, passing over the mixes of columns that never vary."""
    values, vectors = np.linalg.eigh(products)
    return np.asarray(vectors / np.where(values > _ROUNDING, values, np.inf) @ vectors.T)


def _squared_lengths(rows: Floats, metric: Floats) -> Floats:
    return np.asarray(np.einsum("rc,rc->r", rows @ metric, rows))


def _as_if_left_out(residuals: Floats, leverage: Floats) -> Floats:
    """Give each row's residual from a fit without it (HC3), so that small samples are covered."""
    return np.asarray(residuals / np.maximum(1 - leverage, 1e-3))
