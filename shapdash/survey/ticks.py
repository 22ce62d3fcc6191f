"""Telling people who ticked no box from people who never saw the boxes."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from shapdash.arrays import Bools
from shapdash.survey.memo import Memo
from shapdash.survey.questions import battery_of
from shapdash.survey.scoring import TICK_BOXES, Scoring
from shapdash.survey.vocabulary import is_none_of_these

_FAR_MORE = 3.0
"""Times the rows without a tick that the ticks themselves lead one to expect."""
_LEAST_SHARE = 0.1
_FEWEST_ROWS = 20
_MISSED_TICKS = 12
"""Were a group like the rest, so many of it would have ticked. None by chance is 1 in 160,000."""
_FEWEST_SCALES = 3
_MOST_ROUTES = 12
_LATER_QUESTIONS = 3
_GLANCE = 500


class _Unseen(NamedTuple):
    """The rows that never saw a battery, and what shows it."""

    rows: Bools
    basis: str
    gate: Hashable | None = None


def with_unseen(
    data: pd.DataFrame, scorings: Mapping[Any, Scoring], memo: Memo
) -> dict[Any, Scoring]:
    """Mark, in each battery of tick boxes, the people who were never shown it."""
    changed: dict[Any, Scoring] = {}
    is_survey = sum(scoring.kind == "scale" for scoring in scorings.values()) >= _FEWEST_SCALES
    for question, names in _batteries(scorings).items():
        guessed = [name for name in names if scorings[name].basis == "blanks"]
        routed = [name for name in names if scorings[name].kind == "routed tick box"]
        if routed:
            is_blank = data[names].isna().all(axis=1).to_numpy()
            changed |= {name: replace(scorings[name], unseen=is_blank) for name in routed}
        # Outside a survey, marks are mere flags, unless they share a heading.
        if not guessed or len(names) < 2 or not (is_survey or isinstance(question, str)):
            continue
        has_none = any(is_none_of_these(str(a)) for n in names for a in scorings[n].counts)
        find = partial(_find_unseen, data, names, has_none, memo)
        found = memo.recall(("unseen", names[0]), names, find)
        if found is None:
            continue
        for name in guessed:
            changed[name] = replace(
                scorings[name],
                kind="routed tick box",
                unseen=found.rows,
                basis=found.basis,
                gate=found.gate,
            )
    return {**scorings, **changed}


def _batteries(scorings: Mapping[Any, Scoring]) -> dict[Hashable, list[Any]]:
    """Group the tick boxes by their question. Those without one go with their neighbours."""
    batteries: dict[Hashable, list[Any]] = {}
    others_before = 0
    for name, scoring in scorings.items():
        if scoring.kind in TICK_BOXES:
            question = battery_of(name, scoring.description.label)
            batteries.setdefault(question or others_before, []).append(name)
        else:
            others_before += 1
    return batteries


def _find_unseen(
    data: pd.DataFrame, names: list[Any], has_none: bool, memo: Memo
) -> _Unseen | None:
    ticks = data[names].notna().sum(axis=1).to_numpy()
    is_blank = ticks == 0
    if not is_blank.any():
        return None
    if has_none:  # whoever saw the boxes had one to tick
        return _Unseen(is_blank, "none box")

    gate, is_routed = _gate(data, names[0], is_blank, memo)
    is_unseen = is_routed | _broke_off(memo.recall("filled", None, data.notna), names[-1], is_blank)
    if _has_too_many_blanks(ticks[~is_unseen], len(names)):
        return _Unseen(is_blank, "many blanks")
    return _Unseen(is_unseen, "routed", gate) if is_unseen.any() else None


def _gate(
    data: pd.DataFrame, first: Hashable, is_blank: Bools, memo: Memo
) -> tuple[Hashable | None, Bools]:
    """Find the earlier question after some answers to which, or none, nobody ticked a box."""
    gate, is_routed = None, np.zeros(len(data), bool)
    ticking = 1 - is_blank.mean()
    for name in data.columns[: data.columns.get_loc(first)]:
        routes = memo.recall(("routes", name), None, partial(_routes, data, name))
        rows, ticked = np.bincount(routes), np.bincount(routes, ~is_blank)
        is_closed = ((ticked == 0) & (rows * ticking >= _MISSED_TICKS))[routes]
        if is_closed.sum() > is_routed.sum():
            gate, is_routed = name, is_closed
    return gate, is_routed


def _routes(data: pd.DataFrame, name: Hashable) -> np.ndarray:
    """Number each row's answer, a blank too. Among many answers, only a blank can be a route."""
    column = data[name]
    if column.iloc[:_GLANCE].nunique() <= _MOST_ROUTES:
        routes, answers = pd.factorize(column, use_na_sentinel=False)
        if len(answers) <= _MOST_ROUTES + 1:
            return routes.astype(np.uint8)
    return column.isna().to_numpy(dtype=np.uint8)


def _broke_off(is_filled: pd.DataFrame, last: Hashable, is_blank: Bools) -> Bools:
    """Mark the people who answered nothing from the battery on, where most people went on."""
    later = is_filled.iloc[:, is_filled.columns.get_loc(last) + 1 :]
    asked = later.loc[:, ~later.all()]  # what is always filled, such as a weight, is no question
    if (asked[~is_blank].mean() > 0.5).sum() < _LATER_QUESTIONS:
        return np.zeros(len(is_blank), bool)
    return np.asarray(is_blank & ~asked.any(axis=1).to_numpy())


def _has_too_many_blanks(ticks: np.ndarray, boxes: int) -> bool:
    """Tell whether far more people have no tick than those with one or two ticks suggest.

    The estimate is Chao's, of the animals that no trap caught, from those caught once and twice.
    """
    none, one, two = np.bincount(ticks, minlength=3)[:3]
    expected = (boxes - 1) / boxes * (one + 1) ** 2 / (2 * max(two, 1))
    is_many = none - expected >= max(_FEWEST_ROWS, _LEAST_SHARE * len(ticks))
    return bool(is_many and none > _FAR_MORE * expected)
