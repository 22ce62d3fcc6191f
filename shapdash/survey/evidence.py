"""Finding the codes next to a scale that are no ratings, such as 6 for "never used" on 1 to 5.

People who gave no rating are like everyone else in their other answers. So at such a code the other
columns fall back towards their average, where a real rating would carry their trend on.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from shapdash.arrays import Floats
from shapdash.parallel import one_blas_thread
from shapdash.ratings import could_be_rated
from shapdash.survey.legend import legend_in
from shapdash.survey.scoring import Scoring
from shapdash.survey.trend import FALSE_ALARMS, Turn, as_numbers, turn_at

_USUAL_TOPS = (5, 7, 10)
_RARER_TOPS = (4, 6)
_RARER = 20
"""How much less of the chance of a false alarm goes to a code that is not customary."""
_FALLS_BACK = 0.4
"""The least part of the way from the scale's end to the average that the other columns go."""
_SOME_TREND = 2.2
CARRIES_ON = -2.0
"""A code at which the trend goes on so clearly is a rating. These are all in standard errors."""
_CLEAR_BESIDE_OTHERS = 0.7
"""Enough of a turn where another rating stops short of the code, and so shows the scale."""
_CLEAR_TOGETHER = 2.6
_SAME_ROWS = 0.75
"""The correlation between having a code in one column, and in another."""
_WITNESSES = 3
_WITNESSES_TRIED = 15
_ENOUGH_ROWS = 30_000
_ENOUGH_CELLS = 3_000_000


class Split(NamedTuple):
    """A column's values, read as a scale with a code beyond one of its ends."""

    code: float
    low: float
    top: float
    is_customary: bool


class Evidence:
    """How the table's other columns behave at the ends of each rating. No choice changes it."""

    def __init__(
        self,
        scorings: Mapping[Any, Scoring],
        guessed: Collection[Hashable],
        scored: Callable[[Hashable], pd.Series],
        rows: int,
    ) -> None:
        self.ratings = {n: s for n, s in scorings.items() if n in guessed and is_in_numbers(n, s)}
        self._scorings, self._scored, self._rows = scorings, scored, rows
        self._turns: dict[tuple[Hashable, Split], Turn | None] = {}

    @cached_property
    def codes(self) -> dict[Hashable, set[float]]:
        """For each rating, the codes that its own trend shows to be none."""
        sharing: dict[Split, dict[Hashable, Turn]] = {}
        for name, scoring in self.ratings.items():
            for split in splits_of(name, scoring):
                turn = self.turn(name, split)
                if turn:
                    sharing.setdefault(split, {})[name] = turn
        found: dict[Hashable, set[float]] = {}
        for split, turns in sharing.items():
            for name in self._turning(split, turns):
                found.setdefault(name, set()).update(beyond(self.ratings[name], split))
        return found

    def _turning(self, split: Split, turns: Mapping[Hashable, Turn]) -> list[Hashable]:
        """Pick the ratings that turn back at a code. The likelier the code, the less it takes."""
        sizes = np.array([turn.size for turn in turns.values()])
        chance = FALSE_ALARMS / (2 * len(self.ratings))
        needed = -scipy.special.ndtri(chance if split.is_customary else chance / _RARER)
        if not split.is_customary:
            is_outvoted = (sizes < CARRIES_ON).sum() >= (sizes > needed).sum()
            if is_outvoted or len(self.ratings) < _WITNESSES:
                return []
        together = sizes.sum() / np.sqrt(len(sizes))
        if len(sizes) > 1 and together > (_CLEAR_TOGETHER if split.is_customary else needed):
            needed = 0
        elif split.is_customary and self._is_past_others(split) and together > 0:
            needed = _CLEAR_BESIDE_OTHERS
        return [n for n, turn in turns.items() if turn.size > needed and turn.fallen > _FALLS_BACK]

    def _is_past_others(self, split: Split) -> bool:
        """Tell whether another rating ends just below the code, and none goes on beyond it."""
        tops = {numbers_of(scoring)[-1] for scoring in self.ratings.values()}
        return split.code > split.top and split.top in tops and split.code + 1 not in tops

    def turn(self, name: Hashable, split: Split) -> Turn | None:
        """Measure the turn at a code in the columns that follow the rating most closely."""
        if (name, split) not in self._turns:
            self._turns[name, split] = self._pooled_turn(name, split)
        return self._turns[name, split]

    def shares_zeros(self, name: Hashable, others: Collection[Hashable]) -> bool:
        """Tell whether a rating is 0 in much the same rows as one of the others."""

        def zeros(column: Hashable) -> Floats:
            return _standardised((self._samples[column] == 0).astype(float))

        return any(zeros(name) @ zeros(other) > _SAME_ROWS for other in others)

    def _pooled_turn(self, name: Hashable, split: Split) -> Turn | None:
        values = self._samples[name]
        is_judged = ((values >= split.low) & (values <= split.top)) | (values == split.code)
        rating = np.where(is_judged, values, np.nan)
        turns: list[Turn] = []
        for other in self._closest[name]:
            witness = self._safe[other]
            if other in self.ratings and _has_same_end(self.ratings[other], self.ratings[name]):
                witness = np.where(witness == split.code, np.nan, witness)
            turn = turn_at(split.code, rating, witness, _SOME_TREND)
            if turn:
                turns.append(turn)
            if len(turns) == _WITNESSES:
                break
        if not turns:
            return None
        # An average is no noisier than its parts, however closely they are related.
        weights = [turn.trend**2 for turn in turns]
        return Turn(*np.average(turns, axis=0, weights=weights))

    @cached_property
    def _witnesses(self) -> list[Hashable]:
        return [
            name
            for name, scoring in self._scorings.items()
            if scoring.kind in ("scale", "number", "tick box")
            or (scoring.kind == "category" and len(scoring.answers) == 2)
        ]

    @cached_property
    def _sampled_rows(self) -> np.ndarray | slice:
        most = min(_ENOUGH_ROWS, _ENOUGH_CELLS // len(self._witnesses))
        if self._rows <= most:
            return slice(None)
        return np.sort(np.random.default_rng(0).choice(self._rows, most, replace=False))

    @cached_property
    def _samples(self) -> dict[Hashable, Floats]:
        rows = self._sampled_rows
        return {name: as_numbers(self._scored(name).iloc[rows]) for name in self._witnesses}

    @cached_property
    def _safe(self) -> dict[Hashable, Floats]:
        """Each column less its customary codes: who skips one question often skips the next."""
        safe = {}
        for name, values in self._samples.items():
            if name in self.ratings:
                splits = splits_of(name, self.ratings[name])
                codes = [split.code for split in splits if split.is_customary]
                safe[name] = np.where(np.isin(values, codes), np.nan, values)
            else:  # so that no square overflows
                safe[name] = values / (np.nanmax(np.abs(values), initial=0) or 1)
        return safe

    @cached_property
    def _closest(self) -> dict[Hashable, list[Hashable]]:
        """For each rating, the columns that clearly go with it, the closest first."""
        standard = np.array([_standardised(values) for values in self._safe.values()])
        is_rating = [name in self.ratings for name in self._witnesses]
        with one_blas_thread():
            links = np.abs(standard[is_rating] @ standard.T) * np.sqrt(standard.shape[1])
        closest = {}
        for name, row in zip(self.ratings, links, strict=True):
            places = np.argsort(-row)[: _WITNESSES_TRIED + 1]
            others = (self._witnesses[place] for place in places if row[place] > 1)
            closest[name] = [other for other in others if other != name]
        return closest


def _standardised(values: Floats) -> Floats:
    """Centre the values and give them a length of one, with zero for each gap."""
    is_known = ~np.isnan(values)
    centred = np.where(is_known, values - values[is_known].sum() / max(is_known.sum(), 1), 0)
    return np.asarray(centred / (np.sqrt(np.square(centred).sum()) or 1))


def is_in_numbers(name: Hashable, scoring: Scoring) -> bool:
    """Tell whether a column could be a rating whose answers are its own numbers."""
    is_own = scoring.kind == "scale" and scoring.basis in ("", "numbered") and not scoring.length
    return is_own and could_be_rated(f"{name} {scoring.description.label}")


def numbers_of(scoring: Scoring) -> list[float]:
    """List the numbers that a scale's answers have, from the lowest."""
    return sorted(set(scoring.points.values()))


def _has_same_end(first: Scoring, second: Scoring) -> bool:
    return numbers_of(first)[-1] == numbers_of(second)[-1]


def splits_of(name: Hashable, scoring: Scoring) -> Iterator[Split]:
    """List the ways in which a column's values could be a usual scale and a code beside it."""
    numbers = numbers_of(scoring)
    worded = explained(name, scoring)
    if numbers[0] < 0:
        return
    for top in sorted((*_USUAL_TOPS, *_RARER_TOPS)):
        above = [number for number in numbers if number > top]
        most_codes = 2 if top in _USUAL_TOPS else 1
        if top in numbers and 0 < len(above) <= most_codes and not worded.intersection(above):
            yield Split(above[0], 1, top, top in _USUAL_TOPS and len(above) == 1)
    if numbers[0] == 0 and 0 not in worded and numbers[-1] >= min(_RARER_TOPS):
        # The highest number may be a code too, so the trend stops short of it where it can.
        end = max((top for top in _USUAL_TOPS if top <= numbers[-1]), default=numbers[-1])
        yield Split(0, 1, end, numbers[-1] < 8)


def explained(name: Hashable, scoring: Scoring) -> set[float]:
    """Collect the numbers that a label or the header shows to be points of the scale."""
    labelled = {n for answer, n in scoring.points.items() if scoring.has_scale_word(answer)}
    return {*labelled, *legend_in(f"{name} {scoring.description.label}")}


def beyond(scoring: Scoring, split: Split) -> set[float]:
    """Collect the numbers that are past the scale's end, on the side of the code."""
    if split.code < split.low:
        return {split.code}
    return {number for number in numbers_of(scoring) if number > split.top}
