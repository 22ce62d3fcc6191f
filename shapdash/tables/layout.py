"""Every decision about a file, as one plain value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from shapdash.columns import Column
from shapdash.notes import Note
from shapdash.tables.cells.grid import Grid


@dataclass(frozen=True)
class Conversion:
    """How one column's cells become values."""

    marks: str
    """The decimal marks to try, in order. With none, the cells stay text."""
    missing_words: tuple[str, ...] = ()
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Each merged spelling, and the one that it becomes."""
    scale_points: Mapping[str, float] = field(default_factory=dict)
    """Each cell with more than a number, such as "5 - Good" or "1.2k", and its number."""


@dataclass(frozen=True)
class ColumnLayout:
    """Where a column is in the grid, and how it is read."""

    name: str
    position: int
    conversion: Conversion
    description: Column


@dataclass(frozen=True)
class FillDown:
    """The columns in which an empty cell takes the value above it."""

    positions: tuple[int, ...] = ()
    skipped: frozenset[int] = frozenset()
    """Rows that are left out, but still hand down their values."""

    def body(self, grid: Grid, left_out: frozenset[int]) -> Grid:
        """The rows of data, filled in."""
        body = grid.without(left_out)
        if not self.positions:
            return body
        own, columns = np.searchsorted(grid.rows, body.rows), list(body.columns)
        sources, giving = grid.filled_rows(left_out - self.skipped), np.full(len(grid.rows), -1)
        giving[sources] = sources
        for position in self.positions:
            cells = grid.columns[position]
            above = np.maximum.accumulate(np.where(cells.filled, giving, -1))[own]
            columns[position] = cells.take(np.where(above < 0, own, above))
        return replace(body, columns=columns)


@dataclass(frozen=True)
class Layout:
    """All that was decided about a grid, from which its table follows."""

    header_rows: tuple[int, ...]
    """Rows are numbered as a spreadsheet shows them. Two header rows are joined."""
    label_row: int | None
    left_out: frozenset[int]
    """Every filled row that is not data, the header among them."""
    kept: frozenset[int]
    """The rows that the user says are data, whatever they look like."""
    totals: tuple[int, ...]
    """The rows that are left out for summing up the others."""
    decimal: str
    columns: tuple[ColumnLayout, ...]
    notes: tuple[Note, ...]
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    fill_down: FillDown = field(default_factory=FillDown)

    def body(self, grid: Grid) -> Grid:
        """Pick the grid's rows of data, with their labels filled down."""
        return self.fill_down.body(grid, self.left_out)
