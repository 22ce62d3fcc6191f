"""Replacing each column's answers by the numbers that its scoring gives them."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from shapdash.columns import NO_WORDS, Column, attach_descriptions, is_numeric
from shapdash.errors import InputError
from shapdash.survey.memo import Memo
from shapdash.survey.scoring import TICK_BOXES, Scoring
from shapdash.survey.vocabulary import is_unticked
from shapdash.words import name_key, quoted


def apply_scorings(
    data: pd.DataFrame, scorings: Mapping[Any, Scoring], memo: Memo | None = None
) -> pd.DataFrame:
    """Make a copy of the table with each column scored and described."""
    memo = memo or Memo()
    scored = data.copy(deep=False)
    descriptions: dict[Any, Column] = {}
    for name, scoring in scorings.items():
        work = partial(_changed_column, data, name, scoring)
        if scoring.unseen is None:
            values, descriptions[name] = memo.recall(("numbers", name), scoring, work)
        else:  # those rows depend on the other boxes too
            values, descriptions[name] = work()
        if values is not None:
            scored[name] = values
    attach_descriptions(scored, descriptions)
    lists: dict[Hashable, str] = {n: s.separator for n, s in scorings.items() if s.separator}
    scales = [name for name, scoring in scorings.items() if scoring.kind == "scale"]
    scored.attrs.update(multi_select=lists, scales=scales, is_scored=True)
    return scored


def _changed_column(
    data: pd.DataFrame, name: Any, scoring: Scoring
) -> tuple[pd.Series | None, Column]:
    column = data[name]
    values, description = scored_column(column, scoring)
    return None if values is column else values, description


def _ticks(column: pd.Series, scoring: Scoring) -> pd.Series:
    def is_no(answer: Any) -> bool:
        title = scoring.title(answer)
        return name_key(title) in NO_WORDS or is_unticked(title) or answer == 0

    unticked = list(filter(is_no, scoring.answers)) if len(scoring.counts) > 1 else []
    is_ticked = column.notna() & ~column.isin(unticked)
    ticks = is_ticked.astype(float).mask(column.isin(scoring.missing))
    return ticks if scoring.unseen is None else ticks.mask(scoring.unseen)


def scored_column(column: pd.Series, scoring: Scoring) -> tuple[pd.Series, Column]:
    """Score one column, and describe the outcome."""
    kind, description = scoring.kind, scoring.description
    as_number = Column("number", description.label)
    if kind in TICK_BOXES:
        return _ticks(column, scoring), as_number._replace(value_labels={0: "No", 1: "Yes"})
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
