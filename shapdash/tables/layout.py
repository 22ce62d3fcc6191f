"""From a grid of text to a table: header, body, footer, then types."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash.arrays import Bools
from shapdash.errors import InputError
from shapdash.tables import footer
from shapdash.tables.delimited import too_many_cells
from shapdash.tables.grid import Grid
from shapdash.tables.header import find_header, name_columns
from shapdash.tables.numerals import look_numeric
from shapdash.tables.table import Keeping, Table
from shapdash.tables.totals import count_totals, doubtful_totals
from shapdash.tables.values import MARK_NAMES, Marks, convert_columns
from shapdash.words import listing

_SAMPLE_ROWS = 50


def table_from_grid(grid: Grid, header_row: int | None, marks: Marks, keeping: Keeping) -> Table:
    header = find_header(grid, header_row)
    notes = list(header.notes)
    body = grid.take(slice(header.body_start, None))
    cells: list[str | None] = [None] * len(grid.columns)
    if header.position is not None:
        cells = grid.row(header.position)
        repeats = footer.repeated_headers(body, cells)
        if repeats.any():
            notes.append(f"Skipped the header where it is repeated, in row {_rows(body, repeats)}.")
            body = body.take(np.flatnonzero(~repeats))
    if not len(body.rows):
        raise InputError("The file has a header but no rows of data below it.")

    remarks, found = footer.footnotes(body, _numeric_columns(body))
    body = body.take(slice(len(body.rows) - remarks))
    notes += found
    if header.position is not None and grid.lengths is not None:
        cells = _align(cells, int(grid.lengths[header.position]), body, notes)

    kept = [i for i, column in enumerate(body.columns) if cells[i] or column.filled.any()]
    body = replace(body, columns=[body.columns[i] for i in kept])
    names, found = name_columns([cells[i] for i in kept])
    notes += found if header.position is not None else []

    frame, mark, value_notes = _convert(body, names, marks)
    totals, found = count_totals(
        body,
        frame.set_axis(range(len(names)), axis=1).select_dtypes("number"),
        cautious=keeping.sums,
    )
    if totals:
        body = body.take(slice(len(body.rows) - totals))
        frame, mark, value_notes = _convert(body, names, marks)
    notes += found + doubtful_totals(body, frame) + value_notes

    typed = None
    if keeping.typed:
        typed = pd.DataFrame(
            {n: pd.Series(c.text, dtype="str") for n, c in zip(names, body.columns, strict=True)}
        )
    has_header = header.position is not None
    return Table(frame, tuple(notes), body.rows, MARK_NAMES[mark], has_header, typed, mark)


def _convert(body: Grid, names: list[str], marks: Marks) -> tuple[pd.DataFrame, str, list[str]]:
    columns, mark, notes = convert_columns(
        dict(zip(names, body.columns, strict=True)), body.rows, marks
    )
    return pd.DataFrame(columns, copy=False), mark, notes


def _numeric_columns(body: Grid) -> Bools:
    tops = [column.text[:_SAMPLE_ROWS] for column in body.columns]
    numbers = look_numeric(pa.concat_arrays(tops)).reshape(len(tops), -1).sum(axis=1)
    return np.asarray(2 * numbers > [len(top) - top.null_count for top in tops])


def _rows(body: Grid, where: Bools) -> str:
    return listing(f"{row:,}" for row in body.rows[where][:1000])


def _align(cells: list[str | None], written: int, body: Grid, notes: list[str]) -> list[str | None]:
    """Hold each row's length against the header's, since a shifted cell is a silent misread."""
    assert body.lengths is not None
    named = max(place for place, cell in enumerate(cells, 1) if cell)
    beyond = np.zeros(len(body.rows), dtype=bool)
    for column in body.columns[written:]:
        beyond |= column.filled
    if beyond.any():
        first = body.columns[0].text
        if (body.lengths == written + 1).all() and cells[0] and len(first.unique()) == len(first):
            notes.append("The header is one cell short, so the first column is read as row names.")
            return [None, *cells[:-1]]
        row = int(beyond.argmax())
        raise too_many_cells(int(body.rows[row]), int(body.lengths[row]), written)
    if (short := body.lengths < named).any():
        notes.append(f"Row {_rows(body, short)} has too few cells; the last ones count as missing.")
    return cells
