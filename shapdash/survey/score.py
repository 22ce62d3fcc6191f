"""The public entry to scoring a survey."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from shapdash.columns import (
    NO_WORDS,
    Column,
    attach_descriptions,
    check_table,
    find_column,
    is_numeric,
)
from shapdash.errors import InputError
from shapdash.survey.choices import ANSWER_KINDS, AnswerChoices, AnswerKind
from shapdash.survey.columns import score_columns
from shapdash.survey.notes import scoring_notes
from shapdash.survey.scoring import Scoring
from shapdash.tables.values import answer_keys, answer_text
from shapdash.words import listing, name_key, quoted, quoted_listing

Answers = Iterable[object]


def score_answers(
    data: pd.DataFrame,
    *,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
    automatic: bool = True,
) -> pd.DataFrame:
    """Turn a survey's answers into numbers that `attribute_r2` can use.

    Returns a DataFrame with the same columns and rows; `attrs["notes"]` says what was done. A word
    scale becomes 1..k from low to high, by the whole scale even if a point went unused. Numbered
    answers keep their numbers, non-answers become NaN, and tick boxes 1 or 0.

    Args:
        scales: A column's answers from low to high. Other columns with the same words follow it,
            unless they are a known scale.
        not_answered: More answers or codes that are missing, by column or as a list for all.
        answered: Likewise, those to keep although they look like non-answers.
        kinds: By column: "scale", "number", "category", "tick box" or "multi-select".
        automatic: False applies only the arguments above.

    >>> survey = pd.DataFrame({"Q": ["Agree", "Don't know", "Strongly disagree", "Neutral"]})
    >>> score_answers(survey)["Q"].tolist()
    [4.0, nan, 1.0, 3.0]
    """
    check_table(data)
    data = without_blanks(data)
    choices = _choices(data, scales, not_answered, answered, kinds)
    scorings = score_columns(data, choices, automatic=automatic)
    check_scales(scorings)
    scored = apply_scorings(data, scorings)
    scored.attrs["notes"] = (*data.attrs.get("notes", ()), *scoring_notes(scorings))
    return scored


def without_blanks(data: pd.DataFrame) -> pd.DataFrame:
    """Turn each empty string into a blank, as it is in a file."""
    data = data.copy(deep=False)
    for name, dtype in data.dtypes.items():
        if dtype.kind == "O":
            column = data[name]
            blanks = [
                cell for cell in column.unique() if isinstance(cell, str) and not cell.strip()
            ]
            if blanks:
                data[name] = column.mask(column.isin(blanks))
    return data


def _choices(
    data: pd.DataFrame,
    scales: Mapping[Any, Answers] | None,
    not_answered: Mapping[Any, Answers] | Answers | None,
    answered: Mapping[Any, Answers] | Answers | None,
    kinds: Mapping[Any, AnswerKind] | None,
) -> AnswerChoices:
    """Check the caller's arguments, and name each column as the table does."""

    def by_column(given: Any, role: str) -> dict[Any, tuple[str, ...]]:
        if given is not None and not isinstance(given, Mapping):
            given = dict.fromkeys(data.columns, _listed(given))
        return {find_column(data, n, role): _listed(v) for n, v in (given or {}).items()}

    if not all(isinstance(given, Mapping | None) for given in (scales, kinds)):
        raise InputError('Give scales and kinds by column, such as {"Q1": ["Never", "Always"]}.')
    role = "a column of answers"
    stated: dict[Any, AnswerKind] = {
        find_column(data, name, role): kind for name, kind in (kinds or {}).items()
    }
    choices = AnswerChoices(
        by_column(scales, "a scale"),
        by_column(not_answered, role),
        by_column(answered, role),
        stated,
    )
    check_choices(choices)
    return choices


def check_choices(choices: AnswerChoices) -> None:
    """Raise for a scale or a kind that no column could have."""
    for name, order in choices.scales.items():
        if len(set(answer_keys(order))) < max(2, len(order)):
            raise InputError(f"The scale of {quoted(name)} needs two or more answers, each once.")
    for kind in choices.kinds.values():
        if kind not in ANSWER_KINDS:
            known = listing(map(quoted, ANSWER_KINDS), joiner="or")
            raise InputError(f"A column's kind is {known}, not {quoted(kind)}.")


def already_scored(data: pd.DataFrame) -> list[Hashable]:
    """List the columns that `score_answers` has been through, whatever it made of them."""
    return list(data.attrs.get("columns", ())) if data.attrs.get("is_scored") else []


def _listed(answers: object) -> tuple[str, ...]:
    if isinstance(answers, Iterable) and not isinstance(answers, str):
        return tuple(map(answer_text, answers))
    return (answer_text(answers),)


def check_scales(scorings: Mapping[Any, Scoring]) -> None:
    """Refuse a stated scale that has no place for one of its column's answers."""
    for name, scoring in scorings.items():
        if scoring.kind == "scale" and scoring.outsiders:
            raise InputError(
                f"The scale given for {quoted(name)} has no place for "
                f"{quoted_listing(map(scoring.title, scoring.outsiders))}. Add that to the scale, "
                "or mark it as not answered."
            )


def apply_scorings(data: pd.DataFrame, scorings: Mapping[Any, Scoring]) -> pd.DataFrame:
    """Make a copy of the table with each column scored and described."""
    scored = data.copy(deep=False)
    descriptions: dict[Any, Column] = {}
    for name, scoring in scorings.items():
        column = data[name]
        values, descriptions[name] = _apply(column, scoring)
        if values is not column:
            scored[name] = values
    attach_descriptions(scored, descriptions)
    lists: dict[Hashable, str] = {n: s.separator for n, s in scorings.items() if s.separator}
    scales = [name for name, scoring in scorings.items() if scoring.kind == "scale"]
    scored.attrs.update(multi_select=lists, scales=scales, is_scored=True)
    return scored


def _apply(column: pd.Series, scoring: Scoring) -> tuple[pd.Series, Column]:
    kind, description = scoring.kind, scoring.description
    as_number = Column("number", description.label)
    if kind == "tick box":
        unticked = [a for a in scoring.answers if name_key(scoring.title(a)) in NO_WORDS or a == 0]
        is_ticked = column.notna() & ~column.isin(unticked if len(scoring.counts) > 1 else [])
        ticks = is_ticked.astype(float).mask(column.isin(scoring.missing))
        return ticks, as_number._replace(value_labels={0: "No", 1: "Yes"})
    if kind == "scale" and (scoring.length or not is_numeric(column)):
        numbers = np.array([*scoring.points.values(), np.nan])
        codes, answers = pd.factorize(column)
        places = pd.Index(list(scoring.points), dtype=object).get_indexer(answers.astype(object))
        places = np.append(places, -1)[codes]
        labels = {number: scoring.title(answer) for answer, number in scoring.points.items()}
        return pd.Series(numbers[places], column.index), as_number._replace(value_labels=labels)
    if scoring.missing:
        column = column.mask(column.isin(scoring.missing))
    if kind in ("category", "multi-select"):
        if scoring.titles or (is_numeric(column) and description.kind != "category"):
            titles = column.map(scoring.title, na_action="ignore").astype(object)
            return titles, Column("category", description.label)
        return column, description._replace(kind="category")
    if kind == "number" and not is_numeric(column):
        numbers = pd.to_numeric(column, errors="coerce")
        words = column[numbers.isna()].dropna()
        if words.size:
            raise InputError(
                f"{quoted(column.name)} cannot be numbers, since it holds {quoted(words.iloc[0])}. "
                "Make it a scale or a category, or mark that as not answered."
            )
        return numbers, as_number
    return column, description._replace(kind="number") if kind == "number" else description
