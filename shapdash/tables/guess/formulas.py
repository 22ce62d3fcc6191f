"""Formulas without stored values, as a workbook has them that a script wrote.

Their cells are empty. That is harmless in a title or a totals row, and refused in the table.
"""

import re
from collections.abc import Iterable, Set

import numpy as np

from shapdash import lexicon
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.spreadsheets import RECALCULATE
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.guess.rows import Row, RowChoices, guess_rows
from shapdash.words import quoted, quoted_listing, row_listing

_CALLED_TOTAL = re.compile(f"({lexicon.pattern('total', 'average')}) ?:?", re.IGNORECASE)
_MOST_OUTSIDE = 12
"""More rows of formulas than this, around the table, are likely to be the real table."""


def guess_rows_among_formulas(grid: Grid, options: ReadOptions) -> RowChoices:
    """Choose the rows as `guess_rows` does, and refuse a table that lacks its formulas' values."""
    skipped = set(options.skip_rows)
    lacking = {row: at for row, at in grid.formulas.uncalculated.items() if row not in skipped}
    if not lacking:
        return guess_rows(grid, options)
    try:
        rows = guess_rows(grid, options)
    except InputError as error:
        if max(lacking) < grid.rows[-1]:
            raise
        raise _refusal(grid, lacking, []) from error  # without the values, no rows were found

    summaries = _summaries(rows, lacking.keys()).difference(options.keep_rows)
    around = {row for row in lacking.keys() - summaries if _is_around(rows, row)}
    needed = lacking.keys() - summaries - (around if len(around) <= _MOST_OUTSIDE else set())
    if needed:
        places = sorted({place for row in needed for place in lacking[row]})
        raise _refusal(grid, needed, [rows.names[p] for p in places if 0 <= p < len(rows.names)])

    rows.left_out |= summaries
    where = row_listing(sorted(lacking))
    sentence = f"The formulas in {where} have no stored values, but are not part of the data."
    rows.notes.append(Note(sentence, "left out", rows=sorted(summaries)))
    return rows


def _summaries(rows: RowChoices, lacking: Set[int]) -> set[int]:
    """Pick the rows that have no number of their own, and are totals or stand below the table."""
    grid, header = rows.grid, max(rows.header, default=0)
    has_number = np.zeros(len(grid.rows), dtype=bool)
    for column in grid.columns:
        has_number |= ~np.isnan(column.numbers(".,"))
    numbered = set(grid.rows[has_number & (grid.rows > header)].tolist())
    if not numbered:
        return set()
    # The table ends at the first empty row or total after its last number.
    used = {*grid.rows[grid.filled_rows()].tolist(), *lacking}
    end = max(numbered) + 1
    while end in used and not _sums_up(grid, end):
        end += 1
    below = {row for row in lacking if row >= end}
    totals = {row for row in lacking - numbered if row > header and _sums_up(grid, row)}
    return totals | below if len(below) <= _MOST_OUTSIDE else totals


def _sums_up(grid: Grid, row: int) -> bool:
    if row in grid.formulas.summary_rows:
        return True
    position = row - int(grid.rows[0])
    cells = grid.row(position) if 0 <= position < len(grid.rows) else []
    return any(_CALLED_TOTAL.fullmatch(cell) for cell in cells if cell)


def _is_around(rows: RowChoices, row: int) -> bool:
    """Tell whether a row's formulas stand above the header, or in columns that it does not name."""
    if not rows.header or row in rows.header:
        return False
    named = {place for place, name in enumerate(rows.names) if name}
    return row < min(rows.header) or named.isdisjoint(rows.grid.formulas.uncalculated[row])


def _refusal(grid: Grid, rows: Iterable[int], names: Row) -> InputError:
    where = row_listing(sorted(rows), 3)
    if any(names):
        where = f"{quoted_listing(filter(None, names), 3)} ({where})"
    return InputError(
        f"On the sheet {quoted(grid.sheet)}, the formulas in {where} have no stored values. "
        + RECALCULATE
    )
