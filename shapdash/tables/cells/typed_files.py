"""The grid of a file whose columns already have names and types."""

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.text import TEXT, tidy


def typed_grid(frame: pd.DataFrame, format_name: str, notes: list[Note]) -> Grid:
    """Turn a frame's columns into cells that keep their types."""
    if frame.empty:
        raise InputError(" ".join(["The file has no rows of data.", *notes]))
    return Grid(
        [_cells(column) for _, column in frame.items()],
        np.arange(1, len(frame) + 1),
        names=tuple(str(column).strip() for column in frame.columns),
        format=format_name,
        notes=tuple(notes),
    )


def _cells(column: pd.Series) -> Cells:
    numeric = is_numeric(column)
    if numeric or column.dtype.kind in "mM":
        native = column.to_numpy(float, na_value=np.nan) if numeric else None
        return Cells(pa.nulls(len(column), TEXT), native, column)
    return Cells(tidy(pa.table({"": column.astype("str")})[0].combine_chunks().cast(TEXT)))
