"""What the user says about a file, and the table that is read from it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, Self, TypeAlias

import msgspec
import pandas as pd

from shapdash import limits
from shapdash.arrays import Ints
from shapdash.columns import KINDS, Column, Kind
from shapdash.errors import InputError
from shapdash.notes import Note, Options
from shapdash.options import PREPARATION, declared, option
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.layout import Conversion, Layout
from shapdash.tables.table import Table
from shapdash.tables.text import has_character
from shapdash.words import listing

Content = Literal["measurements", "members", "coalitions"]
MEASUREMENTS: Final = "measurements"
MEMBERS: Final = "members"
COALITIONS: Final = "coalitions"
if TYPE_CHECKING:  # `read_cells` takes the same options, but is always given one sheet
    Sheets: TypeAlias = Any
else:
    Sheets = Sequence[str | int] | str | int
ALL_SHEETS: Final = "all"
"""Those with the same columns, less any that sums up or repeats the others."""
FIRST_TABLE: Final = "first table"
"""The first sheet that holds a table, whatever the others hold."""
_RowNumber: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=limits.CELLS)]


def read_header_rows(text: str) -> int | list[int]:
    """Read a row's number, or several with commas between them."""
    rows = [int(row) for row in text.split(",")]
    return rows[0] if len(rows) == 1 else rows


def _by_column(help: str, **details: Any) -> Any:
    return option({}, PREPARATION, help, column="a column", **details)


def _rows(help: str) -> Any:
    return option((), PREPARATION, help, metavar="3,7", for_one_file=True)


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides, as `read_table` describes them. What is unset, the reader decides."""

    sheet: Sheets | None = option(
        None, PREPARATION, "in a workbook; A,B or all are stacked", metavar="NAME"
    )
    header_row: _RowNumber | Sequence[_RowNumber] | None = option(
        None,
        PREPARATION,
        "from 1; 1,2 joins two; 0 for none",
        metavar="ROW",
        read=read_header_rows,
    )
    label_row: int | None = option(
        None, PREPARATION, "units or question text; 0 for none", metavar="ROW"
    )
    encoding: str | None = option(None, PREPARATION, "such as cp1250", metavar="NAME")
    separator: str | None = option(None, PREPARATION, "between cells", metavar="CHARACTER")
    decimal: Literal[".", ","] | None = option(None, PREPARATION, ". or ,", metavar="MARK")
    skip_rows: Sequence[int] = _rows("rows to leave out")
    keep_rows: Sequence[int] = _rows("rows that are data, though they look like totals or notes")
    read_as: Mapping[str, Kind] = _by_column(
        "number, category, ID, date or “free text”", metavar="COLUMN=KIND"
    )
    labels: Mapping[str, str] = _by_column("a question or a longer name", flag=None)
    missing_words: Mapping[str, Sequence[str]] = _by_column(
        "the cells that count as missing", metavar="COLUMN=A,B"
    )
    merge_spellings: Mapping[str, bool] = _by_column(
        "whether North and NORTH are one value", metavar="COLUMN=no"
    )
    fill_down: Mapping[str, bool] = _by_column(
        "whether an empty cell takes the value above it", metavar="COLUMN=yes"
    )
    hidden_rows: bool | None = option(
        None, PREPARATION, "read the rows that a sheet hides, as with a filter"
    )
    stack_as: Mapping[str, str] = option(
        {},
        PREPARATION,
        "in stacked files, a column that is another one; NAME= keeps it apart",
        metavar="NAME=OTHER",
    )
    repeated_rows: bool | None = option(
        None, PREPARATION, "where stacked files overlap, count their shared rows each time"
    )
    in_part: Mapping[str, str] = option(
        {},
        PREPARATION,
        "an option for one of the stacked files or sheets, such as b.csv:header_row=3",
        metavar="PART:OPTION=VALUE",
        for_one_file=True,
    )

    @classmethod
    def among(cls, options: Options) -> Self:
        """Pick out those of the options that this class declares."""
        return cls(
            **{name: options[name] for name in declared(cls) if options.get(name) is not None}
        )

    def about_rows(self) -> Self:
        """Leave out the options that name a column, for when the names are not known yet."""
        nothing: dict[str, Any] = {name: {} for name in BY_COLUMN}
        return replace(self, **nothing)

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
        for by_column in (getattr(self, name) for name in (*BY_COLUMN, "stack_as", "in_part")):
            if not isinstance(by_column, Mapping):
                raise InputError(f"Give a value for each column by name, not {by_column!r}.")
        if not all(isinstance(name, str) for pair in self.stack_as.items() for name in pair):
            raise InputError('Give the same columns by name, such as {"Sales": "Revenue"}.')
        for kind in self.read_as.values():
            if kind not in KINDS:
                raise InputError(f"A column is read as {listing(KINDS, 9, 'or')}; not {kind!r}.")

    @property
    def header_rows(self) -> Sequence[int] | None:
        """The header's rows as a list, which is empty for no header. None leaves it open."""
        if self.header_row is None or isinstance(self.header_row, Sequence):
            return self.header_row
        return [self.header_row] if self.header_row else []


BY_COLUMN = tuple(name for name, found in declared(ReadOptions).items() if found.column)
"""The reader's options that give a value for each column, by name."""


def _are_rows(rows: object) -> bool:
    return isinstance(rows, Iterable) and all(isinstance(r, Integral) and int(r) > 0 for r in rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class FileTable(Table):
    """A table that still knows its file: each cell as it was written, and each row's number."""

    rows: Ints
    """The file's number for each row of the frame."""
    layout: Layout
    grid: Grid

    @cached_property
    def columns(self) -> dict[str, Column]:
        """Each column's description, as the reader made it."""
        return {column.name: column.description for column in self.layout.columns}

    @property
    def has_header(self) -> bool:
        """Whether the file named its columns."""
        return bool(self.layout.header_rows or self.grid.names)

    def notes_for(self, columns: Collection[str]) -> list[Note]:
        """Without those that are only about other columns."""
        return [d for d in self.notes if d.column is None or d.column in columns]

    @cached_property
    def _body(self) -> Grid:
        return self.layout.body(self.grid)

    def cells(self, name: str) -> Cells:
        """A column as the file has it, with any signs around its numbers."""
        position = next(column.position for column in self.layout.columns if column.name == name)
        return self._body.columns[position]

    def factorized(self) -> dict[str, tuple[Ints, pd.Index]]:
        """Give the codes and values of the encoded columns whose text was taken as it stood."""
        found = {}
        for column in self.layout.columns:
            cells = self._body.columns[column.position]
            codes = cells.codes() if column.conversion == Conversion("") else None
            if codes is not None and not has_character(cells.wordings, "\r"):
                found[column.name] = codes, pd.Index(cells.wordings, dtype="str", name=column.name)
        return found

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
