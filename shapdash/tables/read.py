"""The one reader behind every upload and the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from shapdash.columns import Kind
from shapdash.notes import Options
from shapdash.parallel import Progress, stage
from shapdash.tables.apply import apply_layout
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.source import Source, read_cells
from shapdash.tables.file_table import MEASUREMENTS, Content, FileTable, ReadOptions
from shapdash.tables.guess.layout import guess_layout
from shapdash.tables.questions import combine
from shapdash.tables.table import AsRead


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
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
    progress: Progress = None,
) -> pd.DataFrame:
    """Read delimited text, Excel, ODS, Parquet or SPSS; the content decides which.

    Returns a DataFrame. Its `.attrs["notes"]` lists whatever was skipped, inferred or assumed, and
    `.attrs["columns"]` gives each column's `kind`, `label` and `value_labels`. Each option
    overrides one of the reader's decisions. Rows are counted from 1, as a spreadsheet shows them.

    Args:
        source: A path, the file's bytes, or an open file.
        sheet: A sheet's name, or its position from 0. By default the first that holds a table.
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
        progress: Called with the fraction done. An exception raised in it stops the read.

    >>> read_table(b"Prices\\nitem;price\\ntea;1.234,50\\n")["price"].tolist()
    [1234.5]
    """
    table = load_table(source, ReadOptions.among(locals()), MEASUREMENTS, progress)
    if any(note.doubt for note in table.notes):
        table.frame.attrs["as_read"] = AsRead(table.frame, table.reread)
    return table.frame


def load_table(
    source: Source, options: ReadOptions, content: Content = MEASUREMENTS, progress: Progress = None
) -> FileTable:
    """Run all three steps of reading."""
    grid = read_cells(source, options, content, stage(progress, 0, 0.6))
    return table_from_grid(grid, options, content, stage(progress, 0.6, 1))


def table_from_grid(
    grid: Grid, options: ReadOptions, content: Content, progress: Progress = None
) -> FileTable:
    """All that an override has to repeat, unless it is of the sheet, encoding or separator."""
    layout = guess_layout(grid, options, content, stage(progress, 0, 0.8))
    table = apply_layout(grid, layout, stage(progress, 0.8, 1))
    return replace(table, reread=partial(_read_again, grid, options, content))


def _read_again(grid: Grid, options: ReadOptions, content: Content, more: Options) -> FileTable:
    return table_from_grid(grid, ReadOptions.among(combine(vars(options), more)), content)
