"""Finding a survey's weights, and telling them from a weight in kilograms."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Floats
from shapdash.columns import is_numeric, label_of
from shapdash.notes import Choice, Note
from shapdash.ratings import codes_of, is_rating
from shapdash.tables import purposes
from shapdash.words import quoted, quoted_listing

_NEAR_ONE = 0.05
"""Weights are scaled for the whole sample, and a file may have lost some of its rows since."""
_EXACTLY_ONE = 0.001
_LEAST_SPREAD = 0.05
_MOST_GAPS = 0.05
_BODY_WEIGHTS = 30, 260
"""An average, in kilograms or pounds."""
_BODY_SPREAD = 0.35
_STRONG_LINK = 0.5
_GLANCE = 2_000
_MOST_OFFERED = 3


@dataclass(frozen=True)
class WeightColumn:
    """A column that may hold survey weights."""

    name: str
    proof: str = ""
    """Why it surely does, as the end of a sentence."""
    is_declared: bool = False
    may_be_measured: bool = False
    """Whether it could as well be how heavy something is, and so a predictor."""
    is_likely: bool = True

    def is_free(self, target: str | None, named: Collection[str]) -> bool:
        """Tell whether it can weight the rows. The user may have another use for the column."""
        return self.name != target and (self.is_declared or self.name not in named)


def find_weights(frame: pd.DataFrame, declared: str | None) -> list[WeightColumn]:
    """List the columns that may be weights, the surest first."""
    judged = (_judge(frame, name) for name in frame.columns if name != declared)
    found = sorted(filter(None, judged), key=lambda w: (not w.proof, not w.is_likely))
    if declared is None:
        return found
    return [WeightColumn(declared, "the file names as its weight", is_declared=True), *found]


def usual_weights(found: Sequence[WeightColumn], *, may_guess: bool) -> tuple[str, Note]:
    """Choose among one or more candidates. An empty name stands for no weights.

    Without `may_guess`, only a weight that the file declares is used.
    """
    first, *rivals = found
    unweighted = Choice("Do not weight", {"weights": ""})
    is_proved = bool(first.proof) and not any(rival.is_likely for rival in rivals)
    if first.is_declared or (is_proved and may_guess):
        sentence = f"Rows are weighted by {quoted(first.name)}, which {first.proof}."
        return first.name, Note(sentence, "role", matters=True, choices=[unweighted])

    offered = [first] if is_proved else found[:_MOST_OFFERED]
    offers = [Choice(f"Weight by {quoted(w.name, 40)}", {"weights": w.name}) for w in offered]
    names = quoted_listing([weight.name for weight in offered])
    unused = Note(
        f"The rows are not weighted, though {names} may be survey weights.", "role", choices=offers
    )
    if not may_guess:
        return "", unused
    if len(offered) > 1:
        question = "Which column holds the survey weights?"
    elif first.may_be_measured:
        question = f"Does {names} say how much each row counts, or how heavy something is?"
        unweighted = Choice("How heavy: do not weight", unweighted.options)
    else:
        question = f"Should the rows be weighted by {names}?"
    if not first.is_likely:
        return "", unused.in_doubt(question, unweighted)
    used = Note(
        f"Rows are weighted by {quoted(first.name)}, which looks like survey weights.",
        "role",
        choices=offers[1:] if first.proof else [*offers[1:], unweighted],
    )
    return first.name, used.in_doubt(question, offers[0]).changed(choices=[*offers[1:], unweighted])


def _judge(frame: pd.DataFrame, name: str) -> WeightColumn | None:
    """Go by a column's values. Its name or label says how much they have to show."""
    hint = purposes.weight_hint(name) or purposes.weight_hint(label_of(frame, name))
    if not (hint or frame[name].dtype.kind == "f") or not is_numeric(frame[name]):
        return None
    values = frame[name].to_numpy(dtype=float, na_value=np.nan)
    if not hint and (values[:_GLANCE] < 0).any():  # spares a pass over most measurements
        return None
    values = values[np.isfinite(values)]
    if len(values) < 2 or values.min() < 0 or values.min() == values.max() or values.max() > 1e12:
        return None
    proof = _proof(frame, name, hint, values)
    if proof:
        # Weights for just some of the rows would leave the others out.
        is_complete = (values > 0).sum() >= (1 - _MOST_GAPS) * len(frame)
        return WeightColumn(name, proof if is_complete else "")
    if hint in ("weight", "likely"):
        return _weight_or_measurement(frame, name, hint, values)
    is_scaled = _averages_one(values, _EXACTLY_ONE) and len(values) > 100
    return WeightColumn(name) if is_scaled and _is_survey(frame) else None


def _proof(frame: pd.DataFrame, name: str, hint: str, values: Floats) -> str:
    if hint == "sure":
        return "is named as a survey weight"
    if not hint or not _averages_one(values, _NEAR_ONE):
        return ""
    is_exact = _averages_one(values, _EXACTLY_ONE)
    # A car may weigh about a tonne, but then its weight goes with its other measurements.
    if is_exact or _is_survey(frame) or (hint != "mention" and not _is_linked(frame, name)):
        return "averages 1, as survey weights do"
    return ""


def _averages_one(values: Floats, margin: float) -> bool:
    is_scaled = abs(values.mean() - 1) <= margin and values.std() > _LEAST_SPREAD
    return bool(is_scaled and (values != np.round(values)).any())


def _weight_or_measurement(
    frame: pd.DataFrame, name: str, hint: str, values: Floats
) -> WeightColumn | None:
    """Judge a "Weight" that does not average 1. None stands for what is plainly a measurement."""
    mean = values.mean()
    lightest, heaviest = _BODY_WEIGHTS
    is_like_body = lightest < mean < heaviest and values.std() < _BODY_SPREAD * mean
    if is_like_body and any(map(purposes.is_height, frame.columns)):
        return None
    if _is_survey(frame):
        codes = codes_of(frame[name])
        if is_rating(codes) and _tops_of_ratings(frame)[codes[-1]] > 1:
            return None  # how a product's weight was rated
        return WeightColumn(name, may_be_measured=True, is_likely=not is_like_body)
    if is_like_body or _is_linked(frame, name):
        return None
    is_likely = hint == "likely" or 0.5 < mean < 2
    if is_likely or any(lexicon.has_word(other, "trait") for other in frame.columns):
        return WeightColumn(name, may_be_measured=True, is_likely=bool(is_likely))
    return None


def _is_linked(frame: pd.DataFrame, name: str) -> bool:
    """Tell whether a column goes closely with another measurement."""
    numbers = frame.iloc[:_GLANCE].select_dtypes("number").astype(float)
    own = frame[name].iloc[:_GLANCE].astype(float)
    others = numbers.loc[:, [other != name for other in numbers.columns]]
    with np.errstate(all="ignore"):  # a constant column has no correlation
        return bool((others.corrwith(own).abs() >= _STRONG_LINK).any())


def _is_survey(frame: pd.DataFrame) -> bool:
    """Tell whether a survey tool wrote the table, or three of its columns have the same answers."""
    if len(purposes.metadata(frame.columns)) > 1:
        return True
    if max(_tops_of_ratings(frame).values(), default=0) >= 3:
        return True
    words = frame.iloc[:_GLANCE].select_dtypes(exclude="number")
    answers = Counter(frozenset(column.dropna().unique()) for _, column in words.items())
    return any(3 <= len(scale) <= 12 and columns >= 3 for scale, columns in answers.items())


def _tops_of_ratings(frame: pd.DataFrame) -> Counter[float]:
    """Count the columns of ratings by their highest point. Codes such as 99 are passed over."""
    codes = (codes_of(column) for _, column in frame.iloc[:_GLANCE].items())
    points = (found[(found >= 0) & (found <= 11)] for found in codes)
    return Counter(found[-1] for found in points if len(found) > 3 and is_rating(found))
