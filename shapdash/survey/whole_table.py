"""Scoring a table again and again, with other choices, at the cost of only what they change."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from shapdash.survey.choices import AnswerChoices
from shapdash.survey.columns import score_columns
from shapdash.survey.memo import memo_of
from shapdash.survey.score import already_scored, before_scoring, without_blanks
from shapdash.survey.scoring import Scoring
from shapdash.tables.table import Table


def unscored_frame(table: Table) -> pd.DataFrame:
    """Give the frame that scoring starts from: if `score_answers` left a doubt, the one it had."""

    def prepare() -> pd.DataFrame:
        before = before_scoring(table.frame)
        frame = without_blanks(table.frame if before is None else before.data)
        frame.attrs.pop("before_scoring", None)
        frame.attrs.pop("as_read", None)
        return frame

    return memo_of(table).recall("unscored", None, prepare)


def table_scorings(
    table: Table, choices: AnswerChoices, automatic: bool, settled: Collection[object]
) -> dict[Any, Scoring]:
    """Decide how each of a table's columns is scored."""
    frame, before = unscored_frame(table), before_scoring(table.frame)
    if before is not None:
        choices, automatic = before.choices.updated(vars(choices)), True
    settled = {*settled, *already_scored(frame)}
    return score_columns(frame, choices, automatic=automatic, settled=settled, memo=memo_of(table))
