"""Keeping the rows that have certain values, and leaving out those that have others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from shapdash.arrays import Bools
from shapdash.columns import options_in
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.options import Affects, option
from shapdash.tables.table import Table
from shapdash.tables.values import answer_keys, values_by_name
from shapdash.words import count, listing, quoted, suggestion

Values: TypeAlias = Mapping[str, Sequence[str]]
"""Some of the values of each column."""
_MOST_IN_SETTINGS = 40


def only_option(affects: Affects) -> Any:
    """Declare the option `only`, which is the same for every analysis."""
    return option(
        {},
        affects,
        "keep just the rows with one of these values",
        column="a filter",
        is_essential=True,
        metavar="COLUMN=A,B",
        label="Only",
        write=_in_settings,
    )


def without_option(affects: Affects) -> Any:
    """Declare the option `without`. A column with no values says that all its rows are wanted."""
    return option(
        {},
        affects,
        "leave out the rows with one of these values",
        column="a filter",
        metavar="COLUMN=A,B",
        label="Without",
        write=_in_settings,
    )


def _in_settings(by_column: Values) -> str:
    return "; ".join(
        f"{name} is {listing(values, _MOST_IN_SETTINGS, joiner='or')}"
        for name, values in by_column.items()
        if values
    )


class Condition(NamedTuple):
    """What a filter asks of one column."""

    column: str
    values: list[Any]
    """As the table has them."""
    non_answers: list[Any]
    """As the file had them, before scoring made them gaps."""
    is_kept: bool


@dataclass(frozen=True)
class RowFilter:
    """The rows that the user wants. A column for which no values are chosen keeps every row."""

    only: Values
    without: Values
    is_stated: bool = False
    """Whether a value to leave out has to be there. Next month's file may simply not have it."""

    @property
    def columns(self) -> list[str]:
        """The columns that it goes by."""
        conditions = [*self.only.items(), *self.without.items()]
        return list(dict.fromkeys(name for name, values in conditions if values))

    def conditions(self, table: Table) -> Iterator[Condition]:
        """List each column with its values as the table has them, and whether those are kept."""
        for name, wanted in self.only.items():
            if wanted:
                yield _condition(table, name, wanted, is_kept=True, must_exist=True)
        for name, unwanted in self.without.items():
            if unwanted:
                yield _condition(table, name, unwanted, is_kept=False, must_exist=self.is_stated)

    def passing(self, table: Table) -> Bools:
        """Mark the rows that pass. At least one has to."""
        passes = np.ones(len(table.frame), dtype=bool)
        for name, values, non_answers, is_kept in self.conditions(table):
            matches = table.frame[name].isin(values).to_numpy()
            if non_answers:
                matches = matches | table.had_one_of(name, non_answers)
            passes &= matches == is_kept
        if self.columns and not passes.any():
            raise InputError(f"No row passes the whole filter: {self.in_words(table)}.")
        return passes

    def apply(self, table: Table) -> Table:
        """Give the table with just the rows that pass, and a note that says so."""
        if not self.columns:
            return table
        passes = self.passing(table)
        return table.with_rows(passes, self.note(table, passes))

    def note(self, table: Table, passes: Bools) -> Note:
        """Say how many rows pass."""
        kept = f"{int(passes.sum()):,} of {count(len(passes), 'row')}"
        return Note(f"The filter keeps {kept}: {self.in_words(table)}.", "left out")

    def in_words(self, table: Table) -> str:
        """Describe it, as in "Region is North or West"."""
        conditions = []
        for by_column, links in (
            (self.only, ("is", "includes")),
            (self.without, ("is not", "does not include")),
        ):
            for name, values in by_column.items():
                if values:
                    link = links[1] if table.separator(name) else links[0]
                    named = listing(_titles(table, name, values), joiner="or")
                    conditions.append(f"{table.question(name)} {link} {named}")
        return "; ".join(conditions)


def _condition(
    table: Table, name: str, wanted: Sequence[str], *, is_kept: bool, must_exist: bool
) -> Condition:
    if name not in table.frame:
        raise InputError(f"There is no column {quoted(name)} to filter by.")
    titles = table.filter_options(name)
    by_name = values_by_name(titles)
    set_aside = values_by_name(table.non_answers(name))
    values, non_answers = [], []
    for answer, key in zip(wanted, answer_keys(wanted), strict=True):
        if key in by_name:
            values += by_name[key]
        elif key in set_aside:
            non_answers += set_aside[key]
        elif must_exist:
            raise InputError(
                f"The filter asks for {quoted(answer)}, which no row has in {quoted(name)}. "
                f"{suggestion(answer, titles.values())}"
            )
    separator = table.separator(name)
    if separator:  # an option counts, whatever else was ticked with it
        values = [cell for cell in table.values(name) if {*values} & {*options_in(cell, separator)}]
    return Condition(name, values, non_answers, is_kept)


def _titles(table: Table, name: str, wanted: Sequence[str]) -> list[str]:
    titles = table.non_answers(name) | table.filter_options(name)
    by_name = values_by_name(titles)
    return [
        titles[by_name[key][0]] if key in by_name else str(answer)
        for answer, key in zip(wanted, answer_keys(wanted), strict=True)
    ]
