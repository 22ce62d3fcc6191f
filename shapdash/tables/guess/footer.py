"""Rows that stand in a table without being data: footnotes and repeated headers."""

import re

import numpy as np
import pyarrow as pa

from shapdash import lexicon
from shapdash.arrays import Bools, Ints
from shapdash.tables.cells.grid import Grid
from shapdash.tables.numerals import is_missing_word, look_numeric
from shapdash.tables.text import TEXT

_MOST_ROWS = 30
_FOOTNOTE = re.compile(
    rf"[*†©¹²³]|#(?!\d)|\(\w\) |({lexicon.pattern('footnote')}|n ?=)\b", re.IGNORECASE
)


def repeated_headers(grid: Grid, header: list[str | None]) -> Ints:
    """The rows where the header appears again, as it does in files that were pasted together."""
    named = [(column, name) for column, name in zip(grid.columns, header, strict=True) if name]
    if len(named) < 2:
        return grid.rows[:0]
    (first, name), *others = named
    rows = np.flatnonzero(first.equal_to(name))
    for column, name in others:
        rows = rows[column.take(rows).equal_to(name)] if len(rows) else rows
    return np.asarray(grid.rows[rows])


def count_footnotes(top: Grid, bottom: Grid) -> int:
    """How many rows at the bottom of the data are remarks."""
    text = pa.concat_arrays([column.text for column in top.columns])
    filled = np.array([column.filled.sum() for column in top.columns])
    numeric = 2 * look_numeric(text).reshape(len(filled), -1).sum(axis=1) > filled
    end, remarks = len(bottom.rows), 0
    for position in range(end - 1, max(0, end - 1 - _MOST_ROWS), -1):
        verdict = _is_remark(bottom, position, numeric, int((filled > 0).sum()))
        if verdict is False:
            break
        remarks = end - position if verdict else remarks
    return remarks


def _is_remark(bottom: Grid, position: int, numeric: Bools, width: int) -> bool | None:
    """None for what may be a row of data with gaps: a remark above it would settle that."""
    cells = bottom.row(position)
    filled = [place for place, cell in enumerate(cells) if cell]
    first = cells[filled[0]] or ""
    if bottom.columns[filled[0]].text.to_pylist().count(first) > 1:
        return False  # such as a plan called Base
    numbers = look_numeric(pa.array(cells, TEXT))
    has_data = (numbers & numeric).any()
    apart = bottom.rows[position] > bottom.rows[position - 1] + 1
    is_prose = len(first.split()) > 4 or first.endswith(".")
    marked = _FOOTNOTE.match(first) and not is_missing_word(pa.array([first], TEXT))[0]
    is_sparse = len(filled) < width or is_prose or (numeric[filled[0]] and not numbers[filled[0]])
    if marked and (":" in first or apart or (is_sparse and not has_data)):
        return not (has_data and len(filled) > max(2, len(cells) / 2))
    if numbers.any() or len(filled) > 1 or len(cells) == 1:
        return False
    is_worded = apart or is_prose or (numeric[filled[0]] and " " in first)
    return True if is_worded and "+" not in first else None
