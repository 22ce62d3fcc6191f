"""Scoring every column: the guesses, as the user's choices correct them."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from shapdash import limits
from shapdash.columns import Column, column_kind, describe, is_numeric, multi_selects
from shapdash.ratings import codes_of, is_far_code, stray_codes
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.codes import without_codes
from shapdash.survey.direction import with_direction
from shapdash.survey.evidence import Evidence
from shapdash.survey.guess import as_rating, guess
from shapdash.survey.legend import legend_in
from shapdash.survey.lists import SEPARATORS, list_separator
from shapdash.survey.memo import Memo
from shapdash.survey.numbers import scored_column
from shapdash.survey.orders import by_another_column, in_order, in_plain_order
from shapdash.survey.scoring import Scoring
from shapdash.survey.ticks import with_unseen
from shapdash.survey.vocabulary import is_non_answer, is_plainly_opt_out
from shapdash.survey.wording import Wording
from shapdash.tables.values import answer_text

_GLANCE = 2_000


def score_columns(
    data: pd.DataFrame,
    choices: AnswerChoices,
    *,
    automatic: bool = True,
    settled: Collection[object] = (),
    memo: Memo | None = None,
) -> dict[Any, Scoring]:
    """Decide how each column is scored, with the likeliest reading wherever there is a doubt.

    Without `automatic`, and in the `settled` columns, only what the user has said is applied.
    A `memo` must have been used for no other data.
    """
    memo = memo or Memo()
    guessed = {name for name in data.columns if automatic and name not in settled}
    scorings = _each_column(data, choices, guessed, memo)
    if guessed:
        evidence = memo.recall("evidence", guessed, partial(_evidence, data, guessed, memo))
        scorings = _with_near_strays(without_codes(scorings, evidence))
    scorings = with_unseen(data, scorings, memo)
    for name in guessed | choices.kinds.keys() & scorings.keys():
        scorings[name] = with_direction(name, scorings[name])
    lists = multi_selects(data)
    return scorings | {
        n: replace(scorings[n], kind="multi-select", separator=s)
        for n, s in lists.items()
        if n not in choices.kinds
    }


def _each_column(
    data: pd.DataFrame, choices: AnswerChoices, guessed: set[Any], memo: Memo
) -> dict[Any, Scoring]:
    """Score each column by its own answers, and by the words that the others use."""
    said = {name: (choices.about(name), name in guessed) for name in data.columns}
    tallies = {
        name: memo.recall(
            ("tally", name), said[name], partial(_tally, data, name, choices, guessed)
        )
        for name in data.columns
    }
    wording = Wording(tallies)
    scorings = {}
    for name, tally in tallies.items():
        work = partial(_score, data, name, tally, choices, name in guessed, wording)
        others = (wording, choices.scales) if tally.counts and tally.kind != "number" else None
        scorings[name] = memo.recall(("guess", name), (said[name], others), work)
    return scorings


def _score(
    data: pd.DataFrame,
    name: Any,
    tally: Scoring,
    choices: AnswerChoices,
    automatic: bool,
    wording: Wording,
) -> Scoring:
    column, kind, order = data[name], choices.kinds.get(name), choices.scales.get(name)
    if order:
        return replace(in_order(tally, order), is_stated=True)
    if kind == "number":
        backwards = with_direction(name, guess(column, tally, wording), keep_numbers=True)
        if backwards.basis == "backwards":
            return replace(backwards, is_stated=True)
    if kind and kind != "scale":
        return replace(_as_kind(column, tally, kind), is_stated=True)
    if not kind and not automatic:
        untitled = replace(tally, titles={})
        return as_rating(untitled) if tally.kind == "number" else untitled

    scoring = guess(column, tally, wording)
    if scoring.kind == "category" or scoring.outsiders:
        scoring = by_another_column(tally, choices) or scoring
    if kind and scoring.kind != "scale" and scoring.counts:
        scoring = in_plain_order(column, tally)
    return scoring


def _evidence(data: pd.DataFrame, guessed: set[Any], memo: Memo) -> Evidence:
    """Gather it from the columns as they would be read without any choices."""
    scorings = _each_column(data, AnswerChoices(), guessed, memo)
    return Evidence(scorings, guessed, lambda n: scored_column(data[n], scorings[n])[0], len(data))


def _with_near_strays(scorings: Mapping[Any, Scoring]) -> dict[Any, Scoring]:
    """Doubt a stray such as 8 or -1, unless another column has strays of that sort too."""
    near = {
        name: tuple(code for code in scoring.strays if not is_far_code(code))
        for name, scoring in scorings.items()
    }
    columns_by_sign = Counter(codes[0] < 0 for codes in near.values() if codes)
    alone = {n: codes for n, codes in near.items() if codes and columns_by_sign[codes[0] < 0] == 1}
    return {**scorings, **{n: replace(scorings[n], near_strays=c) for n, c in alone.items()}}


def _tally(data: pd.DataFrame, name: Any, choices: AnswerChoices, guessed: set[Any]) -> Scoring:
    """Count a column's answers, and find which of them are no answer."""
    column = data[name]
    description, codes = describe(column), codes_of(column)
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
    if name in guessed and len(counts) > 1:
        worded = titles if is_numeric(column) or titles else {a: str(a) for a in counts}
        if len(worded) <= 10 * limits.CATEGORIES:
            missing += [a for a, words in worded.items() if a not in kept and is_non_answer(words)]
        if choices.kinds.get(name, "scale") == "scale":
            left = codes[~pd.Series(codes).isin(missing)]
            found = scoring.among(stray_codes(left, f"{name} {description.label}"))
            is_coded_category = len(titles) == len(counts)
            strays = [a for a in found if a not in kept and not is_coded_category]
        known = {*kept, *missing, *filter(is_far_code, strays)}
        explained = [code for code in _named_in_header(name, scoring) if code not in known]
        strays = [code for code in strays if code not in explained]
        scoring = replace(scoring, opt_outs=tuple(explained))
        missing += explained
    everything = tuple(dict.fromkeys(missing + strays))
    return replace(scoring, missing=everything, strays=tuple(strays), kept=tuple(kept))


def _named_in_header(name: Hashable, scoring: Scoring) -> list[Any]:
    """List the codes that the header explains as no answer, as in "(6 = never used)"."""
    legend = legend_in(f"{name} {scoring.description.label}")
    return scoring.among(code for code, words in legend.items() if is_plainly_opt_out(words))


def _may_hold_answers(column: pd.Series, description: Column) -> bool:
    """Ages, or the answers of a handful of rows, can pass for IDs or free text."""
    if description.kind not in ("ID", "free text") or is_numeric(column):
        return False
    is_few = column.iloc[:_GLANCE].nunique() <= 2 * limits.CATEGORIES
    return is_few and column_kind(column) == description.kind  # and not because the user said so


def _as_kind(column: pd.Series, scoring: Scoring, kind: str) -> Scoring:
    if kind == "multi-select":
        text = "".join(map(str, column.dropna().unique()[:1000]))
        used = next((separator for separator in SEPARATORS if separator in text), ",")
        return replace(scoring, kind=kind, separator=list_separator(column) or used)
    return replace(scoring, kind=kind)
