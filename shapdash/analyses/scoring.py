"""The table with its answers scored, which an analysis and its page's controls work from."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, is_object_dtype

from shapdash.analyses.base import Runner
from shapdash.columns import Column, only_columns
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.saved.table_choices import TableChoices
from shapdash.survey.columns import score_columns
from shapdash.survey.notes import scoring_notes
from shapdash.survey.questions import question_text, short_titles
from shapdash.survey.score import (
    already_scored,
    apply_scorings,
    check_choices,
    check_scales,
    without_blanks,
)
from shapdash.survey.scoring import Scoring
from shapdash.survey.trend import code_note, suspect_codes
from shapdash.tables.table import Table
from shapdash.tables.values import answer_text
from shapdash.words import quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredTable(Table):
    """A table whose answers have been scored."""

    scorings: Mapping[str, Scoring]
    unscored: pd.DataFrame

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Each column's description, which scoring has just made."""
        return dict(self.frame.attrs["columns"])

    @cached_property
    def _short_labels(self) -> dict[Any, str]:
        return short_titles({name: c.label for name, c in self.columns.items() if c.label})

    @cached_property
    def answer_sets(self) -> dict[str, set[str]]:
        """Each column's answers, in words."""
        return {name: set(map(s.title, s.counts)) for name, s in self.scorings.items()}

    def label(self, name: str) -> str:
        """Give a column's label, less any stem that it shares with others."""
        return self._short_labels.get(name, "")

    def question(self, name: str) -> str:
        """Give a column's whole question, or else its name."""
        return question_text(name, self.columns[name].label)

    def narrowed(self, names: Collection[str | None]) -> "ScoredTable":
        """Keep only the named columns."""
        return replace(
            self,
            frame=only_columns(self.frame, names),
            unscored=only_columns(self.unscored, names),
            scorings={name: scoring for name, scoring in self.scorings.items() if name in names},
        )


def scored_table(setup: TableChoices, table: Table, runner: Runner) -> ScoredTable:
    """Score the table's answers, as the setup corrects them."""
    setup = setup.named_as(table.frame)
    if setup.is_stated:
        check_choices(setup.answers)
        table = without_lists(setup, table)
    key = table, setup.survey, setup.answers, setup.settled_columns, setup.column_labels
    scored = runner("Scoring answers…", key, lambda _: _score(setup, table))
    if setup.is_stated:
        check_scales(scored.scorings)
    return scored


def answer_notes(
    setup: TableChoices, table: ScoredTable, in_use: Sequence[str], target: str
) -> list[Note]:
    """Say how the columns in use were scored, with a doubt wherever the data leaves one."""
    notes = scoring_notes({name: table.scorings[name] for name in in_use})
    if not setup.survey:  # the user wants the columns as they are
        return notes
    ratings = [name for name in in_use if name != target and name not in setup.settled_columns]
    for name, codes in suspect_codes(table.frame, target, ratings).items():
        scoring = table.scorings[str(name)]
        words = {number: scoring.title(answer) for answer, number in scoring.points.items()}
        answers = [words.get(code) or answer_text(code) for code in codes]
        if not set(scoring.among(answers)) <= set(scoring.kept):
            notes.append(code_note(name, answers))
    return notes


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
    frame = without_blanks(table.frame)
    settled = {*setup.settled_columns, *already_scored(frame)}
    scorings = score_columns(frame, setup.answers, automatic=setup.survey, settled=settled)
    for name in setup.column_labels.keys() & scorings.keys():
        described = scorings[name].description._replace(label=setup.column_labels[name])
        scorings[name] = replace(scorings[name], description=described)

    def still_holds(note: Note) -> bool:
        """Scoring has its own say on labelled codes, in place of the reader's."""
        scoring = scorings.get(note.column)
        return not (note.kind == "codes" and scoring and scoring.titles)

    return ScoredTable(
        apply_scorings(frame, scorings),
        table.name,
        tuple(filter(still_holds, table.notes)),
        table.set_aside,
        table.target,
        scorings=scorings,
        unscored=frame,
    )
