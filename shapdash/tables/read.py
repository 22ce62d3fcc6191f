"""The one reader behind every upload and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from shapdash.columns import Kind
from shapdash.notes import Options
from shapdash.parallel import Progress, stage
from shapdash.tables.apply import apply_layout
from shapdash.tables.cells.source import Source
from shapdash.tables.file_table import MEASUREMENTS, Content, FileTable, ReadOptions, Sheets
from shapdash.tables.guess.columns import column_names
from shapdash.tables.guess.layout import guess_layout
from shapdash.tables.questions import combine
from shapdash.tables.stack.files import File, load_files
from shapdash.tables.stack.part_options import with_own_options
from shapdash.tables.stack.parts import Parts, cells_key, read_parts
from shapdash.tables.stack.stacking import stacked_columns, stacked_table
from shapdash.tables.table import AsRead

_MOST_ROWS_OF_A_STATEMENT = 5_000


def read_table(
    source: Source | Sequence[Source],
    *,
    sheet: Sheets | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | Sequence[int] | None = None,
    separator: str | None = None,
    label_row: int | None = None,
    skip_rows: Sequence[int] = (),
    keep_rows: Sequence[int] = (),
    read_as: Mapping[str, Kind] | None = None,
    labels: Mapping[str, str] | None = None,
    missing_words: Mapping[str, Sequence[str]] | None = None,
    merge_spellings: Mapping[str, bool] | None = None,
    fill_down: Mapping[str, bool] | None = None,
    hidden_rows: bool | None = None,
    stack_as: Mapping[str, str] | None = None,
    repeated_rows: bool | None = None,
    in_part: Mapping[str, str] | None = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """Read delimited text, Excel, ODS, Parquet, SPSS, Stata or SAS; the content decides which.

    Returns a DataFrame. Its `.attrs["notes"]` lists whatever was skipped, inferred or assumed, and
    `.attrs["columns"]` gives each column's `kind`, `label` and `value_labels`. Each option
    overrides one of the reader's decisions. Rows are counted from 1, as a spreadsheet shows them.

    Args:
        source: A path, the file's bytes, or an open file. Those in a list are stacked, with a
            column for their names, and their rows are numbered through.
        sheet: A sheet's name, or its position from 0; a list of them to stack; "all"; or
            "first table". By default that first table, unless the sheets are periods.
        encoding: Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
        decimal: "." or ",". By default the file's own numbers decide.
        header_row: The row with the column names, a list of rows to join, or 0 for none.
        separator: The character between cells.
        label_row: The row with units or question text, or 0 for none.
        skip_rows: Rows to leave out.
        keep_rows: Rows that are data, though they look like a title, a total or a footnote.
        read_as: By column: "number", "category", "ID", "date" or "free text".
        labels: By column, its question or a longer name.
        missing_words: By column, the cells that count as missing.
        merge_spellings: By column, whether "North" and "NORTH" are one value.
        fill_down: By column, whether an empty cell takes the value above it.
        hidden_rows: Whether the rows that a sheet hides, as with a filter, are read too.
        stack_as: In a stack, the column that each of these is, as in {"Sales": "Revenue"}.
            An empty name keeps a column apart.
        repeated_rows: Where stacked files overlap, whether their shared rows count each time.
        in_part: Options for just one stacked file or sheet, as in {"b.csv:header_row": "3"}.
        progress: Called with the fraction done. An exception raised in it stops the read.

    >>> read_table(b"Prices\\nitem;price\\ntea;1.234,50\\n")["price"].tolist()
    [1234.5]
    """
    table = load_table(source, ReadOptions.among(locals()), MEASUREMENTS, progress)
    # In a statement, Change may want the rows back that were taken for subtotals.
    lacks_rows = any(note.kind == "left out" and len(note.rows) for note in table.notes)
    is_small = len(table.frame) <= _MOST_ROWS_OF_A_STATEMENT
    if any(note.doubt for note in table.notes) or (lacks_rows and is_small):
        table.frame.attrs["as_read"] = AsRead(table.frame, table.reread)
    return table.frame


def load_table(
    source: Source | Sequence[Source],
    options: ReadOptions,
    content: Content = MEASUREMENTS,
    progress: Progress = None,
) -> FileTable:
    """Run all three steps of reading, on one file or several."""
    return table_from_files(load_files(source), options, content, progress)


def table_from_files(
    files: Sequence[File], options: ReadOptions, content: Content, progress: Progress = None
) -> FileTable:
    """Run all three steps on files that are in memory."""
    parts = read_parts(files, options, content, stage(progress, 0, 0.6))
    return table_from_parts(parts, options, content, stage(progress, 0.6, 1))


def table_from_parts(
    parts: Parts, options: ReadOptions, content: Content, progress: Progress = None
) -> FileTable:
    """Run all that an override has to repeat, unless it is of the sheet, encoding or separator."""
    if len(parts.members) > 1:
        table = stacked_table(parts, options, content, progress)
    else:
        grid = parts.members[0].grid
        layout = guess_layout(
            grid, _for_lone_part(parts, options), content, stage(progress, 0, 0.8)
        )
        layout = replace(layout, notes=(*parts.notes, *layout.notes))
        table = apply_layout(grid, layout, stage(progress, 0.8, 1))
    return replace(table, reread=partial(_read_again, parts, options, content))


def columns_of(parts: Parts, options: ReadOptions, content: Content) -> list[str]:
    """List what the columns will be called. The options that name a column are passed over."""
    if len(parts.members) > 1:
        return stacked_columns(parts, options.about_rows(), content)
    return column_names(parts.members[0].grid, _for_lone_part(parts, options).about_rows())


def _for_lone_part(parts: Parts, options: ReadOptions) -> ReadOptions:
    return with_own_options(options, parts.members[0].place.title)


def _read_again(parts: Parts, options: ReadOptions, content: Content, more: Options) -> FileTable:
    options = ReadOptions.among(combine(vars(options), more))
    if cells_key(parts.files, options) != parts.key:
        parts = read_parts(parts.files, options, content)
    return table_from_parts(parts, options, content)
