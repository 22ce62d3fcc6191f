"""Step 3: a grid and a layout give the table. Nothing is guessed here."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Floats, Ints
from shapdash.columns import attach_descriptions
from shapdash.memory import trim_allocators
from shapdash.parallel import Progress, fan_out
from shapdash.tables.cells.grid import CELLS_WORTH_THREADS, ROWS_WORTH_TRIMMING, Cells, Grid
from shapdash.tables.file_table import FileTable
from shapdash.tables.layout import ColumnLayout, Conversion, Layout
from shapdash.tables.signs import attach_signs, find_signs
from shapdash.tables.text import TEXT, flags, has_character, matches


def apply_layout(grid: Grid, layout: Layout, progress: Progress = None) -> FileTable:
    """Convert the grid's cells as the layout says."""
    body = layout.body(grid)
    values = fan_out(
        lambda column: _series(body.columns[column.position], column),
        layout.columns,
        progress,
        threads=len(body.rows) * len(layout.columns) > CELLS_WORTH_THREADS,
    )
    names = [column.name for column in layout.columns]
    frame = pd.DataFrame(dict(zip(names, values, strict=True)), copy=False)
    table = FileTable(frame, notes=layout.notes, rows=body.rows, layout=layout, grid=grid)
    attach_descriptions(frame, table.columns)
    signs = {
        column.name: find_signs(body.columns[column.position], series)
        for column, series in zip(layout.columns, values, strict=True)
        if column.conversion.marks
    }
    attach_signs(frame, signs)
    for cells in body.columns:
        cells.forget_numbers()
    if len(frame) > ROWS_WORTH_TRIMMING:
        trim_allocators()
    frame.attrs["notes"] = table.notes
    if grid.weight:
        frame.attrs["weight"] = grid.weight
    return table


def _series(cells: Cells, column: ColumnLayout) -> pd.Series:
    conversion, stored = column.conversion, cells.stored
    if stored is not None and stored.dtype.kind in "biumM" and not conversion.missing_words:
        is_numeric = cells.native is not None
        if bool(conversion.marks) == is_numeric and column.description.kind != "category":
            return stored.reset_index(drop=True)
    if not conversion.marks:
        return pd.Series(to_labels(cells, conversion), dtype="str")
    values = to_numbers(cells, conversion)
    if stored is None and are_whole(values):
        largest = np.abs(values).max(initial=0.0)  # NaN if any is missing
        if largest < 2**63:
            # Long IDs have more digits than a float keeps.
            if largest >= 2**53 and matches(cells.text, r"^-?\d+$").all():
                return pd.Series(cells.text.cast(pa.int64()).to_numpy())
            return pd.Series(values.astype(np.int64), copy=False)
    return pd.Series(values, copy=False)


def are_whole(values: Floats) -> bool:
    """Missing values aside."""
    parts = values[:200], values  # the first few usually settle it
    return not any((np.floor(part) < part).any() for part in parts)


def to_numbers(cells: Cells, conversion: Conversion) -> Floats:
    """Read a column as numbers, with NaN for what is missing."""
    values = cells.numbers(conversion.marks)
    if conversion.scale_points:
        points = np.array([*conversion.scale_points.values(), np.nan])
        places = _places(cells.written, list(conversion.scale_points))
        values = np.where(places < 0, values, points[places])
    missing = np.isinf(values)
    if conversion.missing_words:
        missing |= _places(cells.text, list(conversion.missing_words)) >= 0
    return np.where(missing, np.nan, values) if missing.any() else values


def to_labels(cells: Cells, conversion: Conversion) -> pa.Array:
    """Read a column as text, with its spellings merged and null for what is missing."""
    text = cells.text
    if conversion.missing_words:
        missing = flags(pc.is_in(text, pa.array(conversion.missing_words, TEXT)))
        text = pc.if_else(missing, None, text)
    if conversion.spellings:
        places = pc.index_in(text, pa.array(list(conversion.spellings), TEXT))
        text = pc.coalesce(pa.array(list(conversion.spellings.values()), TEXT).take(places), text)
    if has_character(text, "\r"):
        text = pc.replace_substring_regex(text, r"\r\n?", "\n")
    return text


def _places(text: pa.Array, words: list[str]) -> Ints:
    """Each cell's position among `words`, or -1."""
    return np.asarray(pc.index_in(text, pa.array(words, TEXT)).fill_null(-1))
