"""Exports from web analytics: comment lines, a total's label past the last column, more tables."""

import re

import numpy as np
import pyarrow as pa

from shapdash import lexicon
from shapdash.arrays import Ints
from shapdash.tables.cells.grid import Grid
from shapdash.tables.numerals import look_numeric
from shapdash.tables.text import TEXT

_CALLED_TOTAL = re.compile(rf"\b{lexicon.pattern('total')}\b", re.IGNORECASE)
_MOST_TOTALS = 4
"""A comparison of two date ranges has a total for each, and one for the change."""
_MOST_GAPS = 20
_MOST_COMMENTS = 30


def totals_with_a_cell_too_many(grid: Grid, positions: Ints, width: int) -> Ints:
    """Find the first and last rows that are like ",,4300,9150,Grand total" under four names."""
    found: list[int] = []
    for from_the_edge in (positions[:_MOST_TOTALS], positions[::-1][:_MOST_TOTALS]):
        for position in from_the_edge:
            if not _has_label_at_the_end(grid.row(position), width):
                break
            found.append(position)
    is_all = len(set(found)) == len(positions)
    return np.asarray(grid.rows[[] if is_all else sorted(set(found))])


def _has_label_at_the_end(cells: list[str | None], width: int) -> bool:
    if len(cells) <= width or not cells[width] or any(cells[width + 1 :]) or all(cells[:width]):
        return False
    *figures, label = filter(None, cells)
    are_numbers = look_numeric(pa.array([*figures, label], TEXT))
    if are_numbers[-1] or not are_numbers.any():
        return False
    return bool(_CALLED_TOTAL.search(label) or (not cells[0] and are_numbers[:-1].all()))


def next_table(grid: Grid, positions: Ints, names: list[str | None]) -> tuple[int, int] | None:
    """Find where the table ends and another's header stands, in a file that opens with comments.

    Both are places in `positions`, which are the rows below the first header.
    """
    if not _is_comment(grid.row(grid.first_filled_row or 0)):
        return None
    for start in np.flatnonzero(np.diff(grid.rows[positions]) > 1)[:_MOST_GAPS] + 1:
        block = range(start, min(start + _MOST_COMMENTS, len(positions) - 1))
        header = next((row for row in block if not _is_comment(grid.row(positions[row]))), None)
        if header is None:
            continue
        cells, below = grid.row(positions[header]), grid.row(positions[header + 1])
        is_named = np.array([bool(cell) for cell in cells]) & ~look_numeric(pa.array(cells, TEXT))
        is_number_below = look_numeric(pa.array(below, TEXT))
        heads_numbers = is_number_below.any() and is_named[is_number_below].all()
        if heads_numbers and is_named.sum() > 1 and cells != names:
            return int(start), header
    return None


def _is_comment(cells: list[str | None]) -> bool:
    return bool(re.match(r"#(\s|-|$)", cells[0] or ""))
