"""The table with its answers scored, which the regression and the page's controls work from."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, is_object_dtype

from shapdash.analyses.base import Runner
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.columns import Column, only_columns, options_in
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.options import PREPARATION
from shapdash.survey import targets
from shapdash.survey.columns import score_columns
from shapdash.survey.questions import question_text, short_titles
from shapdash.survey.score import already_scored, apply_scorings, without_blanks
from shapdash.survey.scoring import Scoring
from shapdash.tables.table import Table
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

    def values(self, name: str) -> dict[Any, str]:
        """List a column's scored values in order, each with its words."""
        return targets.value_titles(self.frame[name], self.columns[name].value_labels)

    def filter_options(self, name: str) -> dict[Any, str]:
        """List what a filter can keep: the values, or each option of a multi-select."""
        separator = self.scorings[name].separator
        if not separator:
            return self.values(name)
        options = {option for cell in self.values(name) for option in options_in(cell, separator)}
        return {option: option for option in sorted(options)}

    def narrowed(self, names: Collection[str | None]) -> "ScoredTable":
        """Keep only the named columns."""
        return replace(
            self,
            frame=only_columns(self.frame, names),
            unscored=only_columns(self.unscored, names),
            scorings={name: scoring for name, scoring in self.scorings.items() if name in names},
        )


def scored_table(setup: DatasetSetup, table: Table, runner: Runner) -> ScoredTable:
    """Score the table's answers, as the setup corrects them."""
    setup = setup.named_as(table.frame)
    if setup.is_stated:
        table = _without_unused_numbers(setup, _without_lists(setup, table))
    key = table, setup.key(PREPARATION)
    return runner("Scoring answers…", key, lambda _: _score(setup, table))


def _without_lists(setup: DatasetSetup, table: Table) -> Table:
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


def _without_unused_numbers(setup: DatasetSetup, table: Table) -> Table:
    """Spare the time to score what cannot matter. Answers in words can place another's scale."""
    if setup.target is None or setup.predictors is None:
        return table
    needed = {*setup.columns, *table.weights, *table.tool_records}
    for name, column in table.columns.items():
        if column.kind != "number" or column.value_labels:
            needed.add(name)
    return replace(table, frame=only_columns(table.frame, needed))


def _score(setup: DatasetSetup, table: Table) -> ScoredTable:
    frame = without_blanks(table.frame)
    # The user has said what these are, so nothing in them is taken for a non-answer.
    settled = {setup.weights, *setup.categorical, *already_scored(frame)}
    scorings = score_columns(frame, setup.answers, automatic=setup.survey, settled=settled)
    for name in setup.labels.keys() & scorings.keys():
        described = scorings[name].description._replace(label=setup.labels[name])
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
