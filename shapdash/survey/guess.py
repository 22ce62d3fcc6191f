"""Guessing what kind of answers a column holds."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.columns import is_numeric
from shapdash.lexicon import has_word
from shapdash.ratings import codes_of, is_rating, stray_codes
from shapdash.survey import scales
from shapdash.survey.lists import list_separator
from shapdash.survey.opt_outs import off_scale
from shapdash.survey.questions import battery_of
from shapdash.survey.scales import word_scale
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_non_answer, is_opt_out, is_scale_word, is_unticked
from shapdash.survey.wording import Wording
from shapdash.tables.values import answer_text

_MOST_WORDED = 30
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
    if len(answers) == 2 and sum(is_unticked(scoring.title(a)) for a in answers) == 1:
        return replace(scoring, kind="tick box", basis="unticked", unseen=column.isna().to_numpy())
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
    return scoring


def _guess_codes(column: pd.Series, scoring: Scoring) -> Scoring:
    scoring = _without_opt_outs(scoring, scoring.titles)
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
    return as_rating(scoring)


def as_rating(scoring: Scoring) -> Scoring:
    """Take a few whole numbers for a scale whose points are those numbers."""
    answers = scoring.answers
    if len(answers) > 2 and is_rating(codes_of(pd.Series(answers))):
        return replace(scoring, kind="scale", points={answer: answer for answer in answers})
    return scoring


def _without_opt_outs(scoring: Scoring, words: Mapping[Any, str]) -> Scoring:
    """Set aside answers such as "Never used it", if the others form a scale."""
    worded = {answer: words[answer] for answer in scoring.answers if answer in words}
    if not worded or len(worded) > _MOST_WORDED:
        return scoring
    opt_outs, unknown = off_scale(frozenset(worded.values()))
    if not opt_outs and not unknown and not word_scale(frozenset(worded.values())):
        sounding = tuple(filter(is_opt_out, worded.values()))
        rest = [text for text in worded.values() if text not in sounding]
        is_in_numbers = len(worded) < len(scoring.answers) or scales.numbered(rest)
        opt_outs = sounding if is_in_numbers else ()
    free = {answer: text for answer, text in worded.items() if answer not in scoring.kept}
    aside = tuple(answer for answer, text in free.items() if text in opt_outs)
    outsiders = tuple(answer for answer, text in free.items() if text in unknown)
    unlisted = (answer for answer in aside if not is_non_answer(free[answer], beside_scale=True))
    return replace(
        scoring,
        missing=(*scoring.missing, *aside, *outsiders),
        opt_outs=(*scoring.opt_outs, *unlisted),
        outsiders=outsiders,
    )


def _guess_words(name: Hashable, scoring: Scoring, wording: Wording) -> Scoring | None:
    scoring = _without_opt_outs(scoring, {a: answer_text(a) for a in scoring.answers})
    texts = {answer: answer_text(answer) for answer in scoring.answers}
    found = scales.numbered(texts.values())
    if found and _are_names(name, scoring, [label for _, label in found.values()]):
        return None
    # Bare numerals are text only because the user said so, or for a word among them.
    if found and (scoring.missing or any(label for _, label in found.values())):
        numbers = pd.Series({a: found[text][0] for a, text in texts.items()}).sort_values()
        strays = stray_codes(codes_of(numbers), f"{name} {scoring.description.label}")
        aside = tuple(numbers.index[numbers.isin(strays)])
        points, missing = numbers.drop(list(aside)).to_dict(), scoring.missing + aside
        return replace(scoring, kind="scale", points=points, missing=missing, basis="numbered")
    scale = wording.scale(name, scoring)
    if not scale:
        return None
    in_order = sorted(texts, key=lambda answer: scale.points[texts[answer]])
    points = {answer: scale.points[texts[answer]] for answer in in_order}
    is_own = len(scale.points) == len(points)
    basis = "words" if is_own else "other columns"
    return replace(scoring, kind="scale", points=points, length=scale.length, basis=basis)


def _are_names(name: Hashable, scoring: Scoring, labels: list[str]) -> bool:
    """Tell whether numbered answers are a list, as "1. Married" and "2. Single" are."""
    header = f"{name} {scoring.description.label}"
    if battery_of(name, scoring.description.label) or has_word(header, "rating", "satisfied"):
        return False
    # One alone may be a name too, as Support is among departments.
    return all(labels) and sum(map(is_scale_word, labels)) < min(2, len(labels) - 1)
