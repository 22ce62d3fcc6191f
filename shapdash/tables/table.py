"""A described table, and what its columns seem to be for."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Ints
from shapdash.columns import (
    Column,
    Kind,
    Record,
    attach_descriptions,
    check_table,
    describe,
    multi_selects,
    options_in,
    unsuitable_predictors,
)
from shapdash.notes import Note, Options
from shapdash.tables import purposes
from shapdash.tables.values import value_titles
from shapdash.words import quoted

_NEARLY_EMPTY = 0.2


class AsRead(Record):
    """Lets an analysis in Python try the other readings of a file that left a doubt.

    It travels in the frame's `attrs`. As an empty dict, it adds nothing to a stored frame.
    """

    def __init__(self, frame: pd.DataFrame, reread: Callable[[Options], "Table"] | None) -> None:
        super().__init__()
        self.frame, self.reread = frame.copy(deep=False), reread

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()


@dataclass(frozen=True, eq=False)
class Table:
    """What every analysis starts from: a frame, with each column described."""

    frame: pd.DataFrame
    name: str = ""
    notes: tuple[Note, ...] = ()
    """On how it was read."""
    set_aside: tuple[str, ...] = ()
    """Columns of an example that are no predictors by default."""
    target: str | None = None
    """That of an example."""
    reread: Callable[[Options], "Table"] | None = field(default=None, repr=False)
    """Reads its file again, with more of the reader's options, to try another reading."""

    @classmethod
    def of(cls, data: pd.DataFrame) -> "Table":
        """Wrap a frame from Python, with any notes that `read_table` left in it."""
        check_table(data)
        notes = tuple(note for note in data.attrs.get("notes", ()) if isinstance(note, Note))
        frame = data.copy(deep=False)
        as_read = frame.attrs.pop("as_read", None)
        is_unchanged = isinstance(as_read, AsRead) and as_read.frame.equals(frame)
        return cls(frame, notes=notes, reread=as_read.reread if is_unchanged else None)

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Each column's description."""
        return {name: describe(column) for name, column in self.frame.items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Each column's kind, such as number, category or ID."""
        return {name: column.kind for name, column in self.columns.items()}

    def label(self, name: str) -> str:
        """Give a column's question or unit, if the file has one."""
        return self.columns[name].label

    def titled(self, name: str) -> str:
        """Write a column's name with its label, as in "Q1: Staff"."""
        label = self.label(name)
        if not label:
            return str(name)
        is_named = f"{label} ".casefold().startswith(f"{name} ".casefold())
        return label if is_named else f"{name}: {label}"

    def question(self, name: str) -> str:
        """Give a column's whole question, or else its name."""
        return str(name)

    def values(self, name: str) -> dict[Any, str]:
        """List a column's values in order, each in words."""
        return value_titles(self.frame[name], self.columns[name].value_labels)

    def separator(self, name: str) -> str:
        """Give what stands between a multi-select's options. Any other column has nothing."""
        return multi_selects(self.frame).get(name, "")

    def filter_options(self, name: str) -> dict[Any, str]:
        """List what a filter can keep: the values, or each option of a multi-select."""
        separator = self.separator(name)
        if not separator:
            return self.values(name)
        options = {option for cell in self.values(name) for option in options_in(cell, separator)}
        return {option: option for option in sorted(options)}

    def non_answers(self, name: str) -> dict[Any, str]:
        """List the values that a column had in the file but lost as no answer, each in words."""
        return {}

    def had_one_of(self, name: str, non_answers: list[Any]) -> Bools:
        """Mark the rows in which a column had one of those."""
        return np.zeros(len(self.frame), dtype=bool)

    def with_rows(self, kept: Bools, note: Note) -> "Table":
        """Keep some of the rows, under their own index, and say why."""
        frame = self.frame[kept]
        attach_descriptions(frame, self.columns)
        return Table(frame, self.name, (*self.notes, note), self.set_aside, self.target)

    def factorized(self) -> dict[str, tuple[Ints, pd.Index]]:
        """Give what `pd.factorize` would, for those columns of text where the reader knows it.

        The codes are as narrow as can be, so widen them before any arithmetic.
        """
        return {}

    @cached_property
    def _levels(self) -> dict[str, int]:
        return {}

    def levels(self, name: str) -> int:
        """Count a column's different values. A count past the limit on categories is rough."""
        if name not in self._levels:
            glance = self.frame[name].iloc[:2000].nunique()
            self._levels[name] = (
                glance if glance > limits.CATEGORIES else self.frame[name].nunique()
            )
        return self._levels[name]

    @property
    def declared_weight(self) -> str | None:
        """The column that the file itself names as its weight, as SPSS files can."""
        name: str | None = self.frame.attrs.get("weight")
        return name if name in self.frame else None

    @cached_property
    def weights(self) -> list[str]:
        """The columns that look like survey weights."""
        if self.declared_weight:
            return [self.declared_weight]
        in_survey = (
            bool(self.tool_records) or sum(bool(c.value_labels) for c in self.columns.values()) > 2
        )
        return [
            name for name in self.kinds if purposes.is_weight(self.frame[name], in_survey=in_survey)
        ]

    @cached_property
    def tool_records(self) -> list[str]:
        """The columns that a survey tool added, such as when each respondent began."""
        return purposes.metadata(self.kinds)

    @cached_property
    def targets(self) -> list[str]:
        """The possible targets, likeliest first. Among equals the last column sums up the rest."""
        lists = multi_selects(self.frame)

        def likelihood(name: str) -> tuple[bool, int, bool, bool]:
            is_number = self.kinds[name] == "number"
            fits = is_number or (self.kinds[name] == "category" and self.levels(name) == 2)
            named = purposes.target_likelihood(f"{name} {self.columns[name].label}")
            could_fit = fits or (self.kinds[name] == "category" and self.levels(name) <= 11)
            is_usable = name not in self.unsuitable and name not in lists
            return is_usable, named if could_fit else min(named, 0), fits, is_number

        filled = [name for name, kind in self.kinds.items() if kind != "empty"]
        return sorted(filled, key=likelihood)[::-1]

    @cached_property
    def evident_target(self) -> str | None:
        """The column that is plainly the target. In nearly every file, the user has to be asked."""
        if self.target:
            return self.target
        return next((name for name in self.targets if purposes.is_plainly_target(name)), None)

    @cached_property
    def _filled(self) -> pd.Series:
        return self.frame.count()

    @cached_property
    def unsuitable(self) -> dict[Any, Note]:
        """The columns that make no sense as predictors, each with a note that says why."""
        return self._unsuitable(self._nearly_empty)

    def unsuitable_for(self, target: str | None) -> dict[Any, Note]:
        """Give those for one target. What was asked along with it is not nearly empty."""
        if target not in self.frame or self._filled[target] in (0, len(self.frame)):
            return self.unsuitable
        if target not in self._by_target:
            asked = self.frame.loc[self.frame[target].notna(), self._nearly_empty]
            is_sparse = asked.count() < _NEARLY_EMPTY * len(asked)
            self._by_target[target] = self._unsuitable(asked.columns[is_sparse])
        return self._by_target[target]

    @cached_property
    def _by_target(self) -> dict[str | None, dict[Any, Note]]:
        return {}

    @property
    def _nearly_empty(self) -> pd.Index:
        return self._filled.index[self._filled < _NEARLY_EMPTY * len(self.frame)]

    def _unsuitable(self, nearly_empty: pd.Index) -> dict[Any, Note]:
        reasons = {
            **dict.fromkeys(nearly_empty, "it is nearly empty"),
            **dict.fromkeys(self.tool_records, "it is the survey tool's own record"),
            **dict.fromkeys(self.weights, "it looks like survey weights"),
        }
        notes = {
            name: Note(f"{quoted(name)} is left out: {why}.", "left out", column=name)
            for name, why in reasons.items()
        }
        return notes | unsuitable_predictors(self.kinds)

    @cached_property
    def _follow_ups(self) -> dict[str, dict[str, Note]]:
        return {}

    def follow_ups(self, target: str | None) -> dict[str, Note]:
        """Find the columns that were asked only after one answer to the target."""
        if (
            target is None
            or target not in self.frame
            or not 1 < self.levels(target) <= limits.CATEGORIES
        ):
            return {}
        if target in self._follow_ups:
            return self._follow_ups[target]
        asked = self.frame[target]
        gappy = self._filled.index[self._filled < len(self.frame)].drop(target, errors="ignore")
        self._follow_ups[target] = {
            name: Note(
                f"{quoted(name)} is left out: it has values for only one answer to the target.",
                "left out",
                column=name,
            )
            for name in gappy
            if asked[self.frame[name].notna()].nunique() == 1
        }
        return self._follow_ups[target]

    def default_predictors(self, target: str | None) -> tuple[str, ...]:
        """List the columns that make sense as predictors of the target."""
        others = tuple(name for name in self.kinds if name != target)
        if len(others) == 1 and self.kinds[others[0]] == "row number":
            return others  # a trend over time
        barred = {*self.unsuitable_for(target), *self.follow_ups(target), *self.set_aside}
        return tuple(name for name in others if name not in barred)
