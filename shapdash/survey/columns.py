"""Scoring every column: the guesses, as the user's choices correct them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash import limits
from shapdash.columns import Column, column_kind, describe, is_numeric, multi_selects
from shapdash.ratings import codes_of, stray_codes
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.guess import as_rating, guess
from shapdash.survey.lists import SEPARATORS, list_separator
from shapdash.survey.scoring import Scoring
from shapdash.survey.vocabulary import is_non_answer
from shapdash.survey.wording import Wording
from shapdash.tables.values import answer_text

_GLANCE = 2_000


def score_columns(
    data: pd.DataFrame,
    choices: AnswerChoices,
    *,
    automatic: bool = True,
    settled: Collection[object] = (),
) -> dict[Any, Scoring]:
    """Decide how each column is scored.

    Without `automatic`, and in the `settled` columns, only what the user has said is applied.
    """
    guessed = {name for name in data.columns if automatic and name not in settled}
    found = {name: _tally(column, choices, name in guessed) for name, column in data.items()}
    wording = Wording(found)
    scorings = {}
    for name, scoring in found.items():
        kind, order = choices.kinds.get(name), choices.scales.get(name)
        if order:
            scoring = _in_order(scoring, order)
        elif kind and kind != "scale":
            scoring = _as_kind(data[name], scoring, kind)
        elif kind or name in guessed:
            scoring = guess(data[name], scoring, wording)
            if scoring.kind == "category":
                scoring = _by_another_column(scoring, choices)
            if kind and scoring.kind != "scale" and scoring.counts:
                scoring = _in_order(scoring, map(answer_text, scoring.answers))
                scoring = replace(scoring, basis="" if is_numeric(data[name]) else "alphabet")
        elif scoring.kind == "number":
            scoring = as_rating(replace(scoring, titles={}))
        else:
            scoring = replace(scoring, titles={})
        scorings[name] = scoring
    lists = multi_selects(data)
    return scorings | {
        n: replace(scorings[n], kind="multi-select", separator=s)
        for n, s in lists.items()
        if n not in choices.kinds
    }


def _tally(column: pd.Series, choices: AnswerChoices, automatic: bool) -> Scoring:
    """A column's answers, and which of them are no answer."""
    name, description, codes = column.name, describe(column), codes_of(column)
    labels = {answer_text(code): label for code, label in description.value_labels.items()}
    marked = choices.not_answered.get(name, ())
    counts: dict[Any, int] = {}
    has_answers = description.kind == "category" or _may_hold_answers(column, description)
    if has_answers or len(codes) or labels or marked or name in choices.scales:
        counted = column.value_counts(sort=False)
        tallies = zip(counted.index.tolist(), counted.tolist(), strict=True)
        order: Any = float if is_numeric(column) else str
        counts = {a: rows for a, rows in sorted(tallies, key=lambda t: order(t[0])) if rows}
    titles = (
        {a: labels[answer_text(a)] for a in counts if answer_text(a) in labels} if labels else {}
    )
    scoring = Scoring(description.kind, description, counts, titles)
    missing, strays = scoring.among(marked), []
    kept = scoring.among(choices.answered.get(name, ()) + choices.scales.get(name, ()))
    if automatic and len(counts) > 1:
        worded = titles if is_numeric(column) or titles else {a: str(a) for a in counts}
        if len(worded) <= 10 * limits.CATEGORIES:
            missing += [a for a, words in worded.items() if a not in kept and is_non_answer(words)]
        if choices.kinds.get(name, "scale") == "scale":
            left = codes[~pd.Series(codes).isin(missing)]
            found = scoring.among(stray_codes(left, f"{name} {description.label}"))
            is_coded_category = len(titles) == len(counts)
            strays = [a for a in found if a not in kept and not is_coded_category]
    everything = tuple(dict.fromkeys(missing + strays))
    return replace(scoring, missing=everything, strays=tuple(strays), kept=tuple(kept))


def _may_hold_answers(column: pd.Series, description: Column) -> bool:
    """Ages, or the answers of a handful of rows, can pass for IDs or free text."""
    if description.kind not in ("ID", "free text") or is_numeric(column):
        return False
    is_few = column.iloc[:_GLANCE].nunique() <= 2 * limits.CATEGORIES
    return is_few and column_kind(column) == description.kind  # and not because the user said so


def _in_order(scoring: Scoring, order: Iterable[str]) -> Scoring:
    order = list(order)
    points = {a: n for n, point in enumerate(order, 1) for a in scoring.among([point])}
    points = {answer: n for answer, n in points.items() if answer not in scoring.missing}
    scoring = replace(scoring, kept=(*scoring.kept, *points))
    scoring = replace(scoring, missing=(*scoring.missing, *scoring.inexperienced))
    outsiders = tuple(answer for answer in scoring.answers if answer not in points)
    return replace(scoring, kind="scale", points=points, length=len(order), outsiders=outsiders)


def _by_another_column(scoring: Scoring, choices: AnswerChoices) -> Scoring:
    """An order that the user gave once holds for every column with those answers."""
    for order in choices.scales.values():
        answers = set(scoring.answers) - set(scoring.inexperienced)
        if len(answers) > 1 and answers <= set(scoring.among(order)):
            is_worded = not all(answer_text(point).lstrip("-").isdigit() for point in order)
            if is_worded:
                return replace(_in_order(scoring, order), basis="shared")
    return scoring


def _as_kind(column: pd.Series, scoring: Scoring, kind: str) -> Scoring:
    if kind == "multi-select":
        text = "".join(map(str, column.dropna().unique()[:1000]))
        used = next((separator for separator in SEPARATORS if separator in text), ",")
        return replace(scoring, kind=kind, separator=list_separator(column) or used)
    return replace(scoring, kind=kind)
