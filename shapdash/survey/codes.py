"""Setting aside a code that is next to the scale, in every column of its battery."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from shapdash.survey.evidence import (
    CARRIES_ON,
    Evidence,
    Split,
    beyond,
    explained,
    is_in_numbers,
    numbers_of,
    splits_of,
)
from shapdash.survey.scoring import Scoring


class _Battery(NamedTuple):
    """A scale on which some column has codes, found or marked."""

    top: float
    codes: frozenset[float]


def without_codes(scorings: Mapping[Any, Scoring], evidence: Evidence) -> dict[Any, Scoring]:
    """Set aside the likely codes, as doubts, in every column that is on the same scale."""
    open_ratings = {
        name: scoring
        for name, scoring in scorings.items()
        if name in evidence.ratings and is_in_numbers(name, scoring) and not scoring.is_stated
    }
    changed = {}
    batteries = _batteries(scorings, evidence) if open_ratings else []
    for name, scoring in open_ratings.items():
        for battery in batteries:
            codes = _codes_in(name, scoring, battery, evidence)
            if codes:
                changed[name] = _without(scoring, codes, battery.codes)
                break

    # Who was not asked a module has a 0 in all its questions, on whatever scale.
    now = {**scorings, **changed}
    skipped = [name for name in evidence.ratings if 0 in now[name].missing]
    for name, scoring in open_ratings.items():
        is_open = 0 in scoring.points and 0 not in {*scoring.kept, *explained(name, scoring)}
        if is_open and name not in changed and evidence.shares_zeros(name, skipped):
            now[name] = _without(scoring, (0,), frozenset({0}))
    return now


def _without(scoring: Scoring, codes: tuple[Any, ...], battery_codes: frozenset[float]) -> Scoring:
    return replace(
        scoring,
        missing=(*scoring.missing, *codes),
        points={answer: n for answer, n in scoring.points.items() if answer not in codes},
        suspects=codes,
        battery_codes=tuple(sorted(battery_codes)),
    )


def _batteries(scorings: Mapping[Any, Scoring], evidence: Evidence) -> list[_Battery]:
    """Collect the codes by the top of the scale that they stand beside, the longest scale first."""
    by_top: dict[float, set[float]] = {}
    for name, natural in evidence.ratings.items():
        scoring = scorings[name]
        marked = {natural.points[a] for a in scoring.missing if a in natural.points}
        kept = {natural.points[a] for a in scoring.kept if a in natural.points}
        possible = {code for split in splits_of(name, natural) for code in beyond(natural, split)}
        codes = (evidence.codes.get(name, set()) - kept) | (marked & possible)
        points = [number for number in numbers_of(natural) if number not in codes]
        codes = {code for code in codes if points and not points[0] < code < points[-1]}
        if codes:
            by_top.setdefault(points[-1], set()).update(codes)
    # A column in which only the 0 showed has the same scale as those in which the 6 did too.
    for top in sorted(by_top):
        shorter = [other for other, codes in by_top.items() if other < top and top in codes]
        if shorter:
            by_top[shorter[0]] |= by_top.pop(top)
    return [_Battery(top, frozenset(by_top[top])) for top in sorted(by_top, reverse=True)]


def _codes_in(
    name: Hashable, scoring: Scoring, battery: _Battery, evidence: Evidence
) -> tuple[Any, ...]:
    """Pick out a column's answers that are the battery's codes, unless it is on another scale."""
    natural = evidence.ratings[name]
    points = [number for number in numbers_of(natural) if number not in battery.codes]
    own = evidence.codes.get(name, set())
    if len(points) < 2 or not battery.top - 1 <= points[-1] <= battery.top:
        return ()
    if not own and _falls_away_like_count(natural):
        return ()
    codes = []
    doubted = battery.codes - explained(name, scoring)
    for answer, number in scoring.points.items():
        if number not in doubted or answer in scoring.kept:
            continue
        turn = evidence.turn(name, Split(number, points[0], points[-1], True))
        if number in own or not turn or turn.size > CARRIES_ON:
            codes.append(answer)
    return tuple(codes)


def _falls_away_like_count(scoring: Scoring) -> bool:
    """Tell whether a column starts at 0, and has nearly all its rows among the lowest numbers."""
    rows = np.array([scoring.counts[answer] for answer in scoring.points])
    numbers = np.array([*scoring.points.values()])
    rated = rows[numbers > 0]
    return bool(numbers[0] == 0 and np.all(np.diff(rated[1:]) <= 0) and rated[0] > 2 * rated[-1])
