"""A table whose answers have been scored."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from shapdash.arrays import Bools
from shapdash.columns import Column, only_columns
from shapdash.survey.questions import question_text, short_titles
from shapdash.survey.scoring import Scoring
from shapdash.tables.table import Table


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

    def non_answers(self, name: str) -> dict[Any, str]:
        """List the values that a column had in the file but lost as no answer, each in words."""
        scoring = self.scorings[name]
        return {answer: scoring.title(answer) for answer in scoring.missing}

    def had_one_of(self, name: str, non_answers: list[Any]) -> Bools:
        """Mark the rows in which a column had one of those."""
        return self.unscored[name].isin(non_answers).to_numpy(dtype=bool)

    def narrowed(self, names: Collection[str | None]) -> "ScoredTable":
        """Keep only the named columns."""
        return replace(
            self,
            frame=only_columns(self.frame, names),
            unscored=only_columns(self.unscored, names),
            scorings={name: scoring for name, scoring in self.scorings.items() if name in names},
        )
