"""Guessing what kind of answers a column holds."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.columns import is_numeric
from shapdash.ratings import codes_of, is_rating, stray_codes
from shapdash.survey import scales
from shapdash.survey.lists import list_separator
from shapdash.survey.scales import word_scale
from shapdash.survey.scoring import Scoring
from shapdash.survey.wording import Wording
from shapdash.tables.values import answer_text

_MOST_SEARCHED = 12
_ANSWER_KINDS = ("number", "category", "free text")


def guess(column: pd.Series, scoring: Scoring, wording: Wording) -> Scoring:
    """Decide whether a column is a scale, a tick box, a list or what it was read as."""
    answers = scoring.answers
    is_text_id = scoring.kind == "ID" and not is_numeric(column) and scoring.counts
    if column.dtype.kind in "bmM" or not (scoring.kind in _ANSWER_KINDS or is_text_id):
        return scoring
    if len(scoring.counts) == 1 and answers and column.isna().any():
        is_tick = not is_numeric(column) or answers[0] in range(1, 100)
        if is_tick and not wording.battery_scale(column.name, scoring):
            return replace(scoring, kind="tick box", basis="blanks")
    if is_numeric(column):
        return _guess_codes(column, scoring)
    if scoring.titles:
        return scoring
    if scoring.counts and (scaled := _guess_words(column.name, scoring, wording)):
        return scaled
    if scoring.missing and answers and pd.to_numeric(pd.Series(answers), "coerce").notna().all():
        return replace(scoring, kind="number")
    separator = list_separator(column)
    if separator:
        return replace(scoring, kind="multi-select", separator=separator, basis="lists")
    return replace(scoring, outsiders=_outsiders(answers))


def _guess_codes(column: pd.Series, scoring: Scoring) -> Scoring:
    scoring = _without_experience(scoring, scoring.titles) or scoring
    answers, titles = scoring.answers, scoring.titles
    if answers and all(answer in titles for answer in answers):
        labels = [titles[answer] for answer in answers]
        scale = word_scale(frozenset(labels))
        if scale:
            points = {a: scale.points[titles[a]] for a in answers}
            if list(points.values()) == sorted(points.values()):
                return replace(scoring, kind="scale", points={a: a for a in answers})
            points = dict(sorted(points.items(), key=lambda item: item[1]))
            return replace(
                scoring, kind="scale", points=points, length=scale.length, basis="recoded"
            )
        is_own_number = sum(titles[a] == answer_text(a) for a in answers) >= len(answers) / 2
        is_scored = column.name in column.attrs.get("scales", ())
        if not (is_own_number or is_scored or scales.numbered(labels)):
            return replace(scoring, kind="category", basis="labels")
    numbered = scales.numbered(list(titles.values())) or {}
    words = {a: numbered[titles[a]][1] if numbered else titles[a] for a in answers if a in titles}
    return _with_direction(as_rating(scoring), words)


def _with_direction(scoring: Scoring, labels: Mapping[Any, str]) -> Scoring:
    """Numbered answers keep their numbers, but their top box is where the labels say."""
    by_number = {
        number: labels[a]
        for a, number in scoring.points.items()
        if any(map(str.isalpha, labels.get(a, "")))
    }
    if not scales.runs_backwards(by_number):
        return scoring
    return replace(scoring, points=dict(reversed([*scoring.points.items()])), basis="backwards")


def as_rating(scoring: Scoring) -> Scoring:
    """Take a few whole numbers for a scale whose points are those numbers."""
    answers = scoring.answers
    if len(answers) > 2 and is_rating(codes_of(pd.Series(answers))):
        return replace(scoring, kind="scale", points={answer: answer for answer in answers})
    return scoring


def _without_experience(scoring: Scoring, words: Mapping[Any, str]) -> Scoring | None:
    """Less an answer such as "Never used it", if the others form a scale."""
    left = [answer for answer in scoring.answers if answer in words]
    aside = scoring.inexperienced if words else []
    whole = word_scale(frozenset(words[answer] for answer in left)) if aside else None
    if not aside or (whole and len(set(whole.points.values())) == len(left)):
        return None  # "Trifft nicht zu" can be a point of its own
    rest = [words[answer] for answer in left if answer not in aside]
    is_scale = (
        len(left) < len(scoring.answers) or word_scale(frozenset(rest)) or scales.numbered(rest)
    )
    return replace(scoring, missing=(*scoring.missing, *aside)) if is_scale else None


def _guess_words(name: Hashable, scoring: Scoring, wording: Wording) -> Scoring | None:
    scoring = _without_experience(scoring, {a: str(a) for a in scoring.answers}) or scoring
    texts = {answer: answer_text(answer) for answer in scoring.answers}
    found = scales.numbered(texts.values())
    # Bare numerals are text only because the user said so, or for a word among them.
    if found and (scoring.missing or any(label for _, label in found.values())):
        numbers = pd.Series({a: found[text][0] for a, text in texts.items()}).sort_values()
        strays = stray_codes(codes_of(numbers), f"{name} {scoring.description.label}")
        aside = tuple(numbers.index[numbers.isin(strays)])
        points, missing = numbers.drop(list(aside)).to_dict(), scoring.missing + aside
        scoring = replace(scoring, kind="scale", points=points, missing=missing, basis="numbered")
        return _with_direction(scoring, {a: found[text][1] for a, text in texts.items()})
    scale = wording.scale(name, scoring)
    if scale:
        points = {
            a: scale.points[texts[a]] for a in sorted(texts, key=lambda a: scale.points[texts[a]])
        }
        return replace(scoring, kind="scale", points=points, length=scale.length, basis="words")
    return None


def _outsiders(answers: list[Any]) -> tuple[Any, ...]:
    """The one answer without which the others would be a scale."""
    texts = frozenset(map(str, answers))
    if not 3 < len(texts) <= _MOST_SEARCHED:
        return ()
    odd = [answer for answer in answers if word_scale(texts - {str(answer)})]
    return tuple(odd) if len(odd) == 1 else ()
