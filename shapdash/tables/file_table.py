"""What the user says about a file, and the table that is read from it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from numbers import Integral
from typing import Final, Literal

import pandas as pd

from shapdash.arrays import Ints
from shapdash.columns import KINDS, Column, Kind
from shapdash.errors import InputError
from shapdash.notes import Note, Options
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.layout import Layout
from shapdash.words import listing

Content = Literal["measurements", "members", "coalitions"]
MEASUREMENTS: Final = "measurements"
MEMBERS: Final = "members"
COALITIONS: Final = "coalitions"
BY_COLUMN = ("read_as", "labels", "missing_words", "merge_spellings", "fill_down")
"""The options that give a value for each column, by name."""


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides, as `read_table` describes them. What is unset, the reader decides."""

    sheet: str | int | None = None
    header_row: int | Sequence[int] | None = None
    encoding: str | None = None
    decimal: str | None = None
    separator: str | None = None
    label_row: int | None = None
    skip_rows: Sequence[int] = ()
    keep_rows: Sequence[int] = ()
    read_as: Mapping[str, Kind] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    missing_words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    merge_spellings: Mapping[str, bool] = field(default_factory=dict)
    fill_down: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def among(cls, options: Options) -> "ReadOptions":
        """Those of `options` that are about the file, and not about a game in it."""
        given = {f.name: options.get(f.name) for f in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f'The decimal mark must be "." or ",", not {self.decimal!r}.')
        mark = "," if self.separator is None else self.separator
        if not (isinstance(mark, str) and len(mark) == 1 and mark.isascii()) or mark in '"\r\n':
            raise InputError(f"{mark!r} cannot separate cells. Give one character, such as ;.")
        if not _are_rows(self.header_rows or ()):
            raise InputError(
                f"The header row is counted from 1, or is 0 for none; not {self.header_row!r}."
            )
        for rows in (self.skip_rows, self.keep_rows, [self.label_row or 1]):
            if not _are_rows(rows):
                raise InputError(f"Give rows as numbers counted from 1, not as {rows!r}.")
        for by_column in (getattr(self, option) for option in BY_COLUMN):
            if not isinstance(by_column, Mapping):
                raise InputError(f"Give a value for each column by name, not {by_column!r}.")
        for kind in self.read_as.values():
            if kind not in KINDS:
                raise InputError(f"A column is read as {listing(KINDS, 9, 'or')}; not {kind!r}.")

    @property
    def header_rows(self) -> Sequence[int] | None:
        if self.header_row is None or isinstance(self.header_row, Sequence):
            return self.header_row
        return [self.header_row] if self.header_row else []


def _are_rows(rows: object) -> bool:
    return isinstance(rows, Iterable) and all(isinstance(r, Integral) and int(r) > 0 for r in rows)


@dataclass(frozen=True, eq=False)
class FileTable:
    frame: pd.DataFrame
    rows: Ints
    """The file's number for each row of the frame."""
    layout: Layout
    grid: Grid

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {column.name: column.description for column in self.layout.columns}

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.layout.notes

    @property
    def has_header(self) -> bool:
        return bool(self.layout.header_rows or self.grid.names)

    def notes_for(self, columns: Collection[str]) -> list[Note]:
        """Without those that are only about other columns."""
        return [d for d in self.layout.notes if d.column is None or d.column in columns]

    @cached_property
    def _body(self) -> Grid:
        return self.layout.body(self.grid)

    def cells(self, name: str) -> Cells:
        """A column as the file has it, with any signs around its numbers."""
        position = next(column.position for column in self.layout.columns if column.name == name)
        return self._body.columns[position]

    @cached_property
    def written(self) -> pd.DataFrame:
        """The cells as text, by row number: among names, "NA" is no missing value."""
        return self._as_text(self._body)

    @cached_property
    def totals(self) -> pd.DataFrame:
        """The same for the rows that were left out as totals."""
        return self._as_text(self.grid.numbered(self.layout.totals))

    def _as_text(self, grid: Grid) -> pd.DataFrame:
        text = {c.name: grid.columns[c.position].text for c in self.layout.columns}
        series = {name: pd.Series(cells, dtype="str") for name, cells in text.items()}
        return pd.DataFrame(series).set_axis(grid.rows)
