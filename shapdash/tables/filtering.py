"""Keeping the rows that have certain values, and leaving out those that have others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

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

    def conditions(self, table: Table) -> Iterator[tuple[str, list[Any], bool]]:
        """List each column with its values as the table has them, and whether those are kept."""
        for name, wanted in self.only.items():
            if wanted:
                yield name, _values(table, name, wanted, must_exist=True), True
        for name, unwanted in self.without.items():
            if unwanted:
                yield name, _values(table, name, unwanted, must_exist=self.is_stated), False

    def passing(self, table: Table) -> Bools:
        """Mark the rows that pass. At least one has to."""
        passes = np.ones(len(table.frame), dtype=bool)
        for name, values, is_kept in self.conditions(table):
            passes &= table.frame[name].isin(values).to_numpy() == is_kept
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


def _values(table: Table, name: str, wanted: Sequence[str], *, must_exist: bool) -> list[Any]:
    if name not in table.frame:
        raise InputError(f"There is no column {quoted(name)} to filter by.")
    titles = table.filter_options(name)
    by_name = values_by_name(titles)
    values = []
    for answer, key in zip(wanted, answer_keys(wanted), strict=True):
        if key not in by_name and must_exist:
            raise InputError(
                f"The filter asks for {quoted(answer)}, which no row has in {quoted(name)}. "
                f"{suggestion(answer, titles.values())}"
            )
        values += by_name.get(key, [])
    separator = table.separator(name)
    if separator:  # an option counts, whatever else was ticked with it
        values = [cell for cell in table.values(name) if {*values} & {*options_in(cell, separator)}]
    return values


def _titles(table: Table, name: str, wanted: Sequence[str]) -> list[str]:
    titles = table.filter_options(name)
    by_name = values_by_name(titles)
    return [
        titles[by_name[key][0]] if key in by_name else str(answer)
        for answer, key in zip(wanted, answer_keys(wanted), strict=True)
    ]
