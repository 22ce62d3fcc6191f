"""The table with its answers scored, which an analysis and its page's controls work from."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
from pandas.api.types import infer_dtype, is_object_dtype

from shapdash.analyses.base import Runner
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.saved.table_choices import TableChoices
from shapdash.survey.doubts import doubt_notes, unused_boxes_doubt
from shapdash.survey.memo import memo_of
from shapdash.survey.notes import scoring_notes
from shapdash.survey.numbers import apply_scorings
from shapdash.survey.score import before_scoring, check_choices, check_scales
from shapdash.survey.scored_table import ScoredTable
from shapdash.survey.whole_table import table_scorings, unscored_frame
from shapdash.tables.table import Table
from shapdash.words import quoted

__all__ = ["ScoredTable", "answer_notes", "scored_table", "without_lists"]


def scored_table(setup: TableChoices, table: Table, runner: Runner) -> ScoredTable:
    """Score the table's answers, as the setup corrects them."""
    setup = setup.named_as(table.frame)
    if setup.is_stated:
        check_choices(setup.answers)
        table = without_lists(setup, table)
    key = table, setup.survey, setup.answers, setup.settled_columns, setup.column_labels
    # The other readings of most doubts are not about the answers, and share one scored table.
    work = partial(memo_of(table).recall, "table", key[1:], partial(_score, setup, table))
    scored = runner("Scoring answers…", key, lambda _: work())
    if setup.is_stated:
        check_scales(scored.scorings, only_misspelt=setup.survey)
    return scored


def answer_notes(
    setup: TableChoices, table: ScoredTable, in_use: Sequence[str], target: str
) -> list[Note]:
    """Say how the columns in use were scored, with a doubt wherever the data leaves one."""
    scorings = {name: table.scorings[name] for name in in_use}
    notes = scoring_notes(scorings, target)
    if not setup.survey:  # the user wants the columns as they are
        return notes
    unused = {name: scoring for name, scoring in table.scorings.items() if name not in scorings}
    return [*doubt_notes(scorings), *unused_boxes_doubt(unused), *notes]


def without_lists(setup: TableChoices, table: Table) -> Table:
    """Leave out the columns of lists or the like, which a frame from Python may have."""
    frame = table.frame
    untyped = [name for name, dtype in frame.dtypes.items() if is_object_dtype(dtype)]
    lists = [name for name in untyped if _holds_lists(frame[name])]
    if not lists:
        return table
    named = [name for name in lists if name in setup.columns]
    if named:
        raise InputError(f"{quoted(named[0])} holds lists. Give each cell one value.")
    notes = [
        Note(f"{quoted(name)} is left out: it holds lists.", "left out", column=name)
        for name in lists
    ]
    return replace(table, frame=frame.drop(columns=lists), notes=(*table.notes, *notes))


def _holds_lists(column: pd.Series) -> bool:
    is_mixed = infer_dtype(column).startswith("mixed")
    return is_mixed and not all(isinstance(cell, Hashable) for cell in column.tolist())


def _score(setup: TableChoices, table: Table) -> ScoredTable:
    frame = unscored_frame(table)
    scorings = table_scorings(table, setup.answers, setup.survey, setup.settled_columns)
    is_scored_again = before_scoring(table.frame) is not None
    for name in setup.column_labels.keys() & scorings.keys():
        described = scorings[name].description._replace(label=setup.column_labels[name])
        scorings[name] = replace(scorings[name], description=described)

    def still_holds(note: Note) -> bool:
        """Scoring has its own say on labelled codes, in place of the reader's."""
        if note.kind == "scoring" and is_scored_again:
            return False
        scoring = scorings.get(note.column)
        return not (note.kind == "codes" and scoring and scoring.titles)

    return ScoredTable(
        apply_scorings(frame, scorings, memo_of(table)),
        table.name,
        tuple(filter(still_holds, table.notes)),
        table.set_aside,
        table.target,
        scorings=scorings,
        unscored=frame,
    )
