"""A file's cells as text, before anything is known about headers or types."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Ints
from shapdash.errors import InputError

TEXT = pa.large_string()


@dataclass(frozen=True)
class Cells:
    """One column: trimmed text, null where empty."""

    text: pa.Array
    native: Bools | None = None
    """Where a spreadsheet holds a true number, which no decimal mark can change."""

    def take(self, rows: Ints | slice) -> "Cells":
        text = self.text[rows] if isinstance(rows, slice) else self.text.take(rows)
        return Cells(text, None if self.native is None else self.native[rows])

    @property
    def filled(self) -> Bools:
        return flags(self.text.is_valid())


@dataclass(frozen=True)
class Grid:
    columns: list[Cells]
    rows: Ints
    """The number of each row in the file, from 1."""
    lengths: Ints | None = None
    """In delimited text, how many cells each row was written with."""

    def take(self, rows: Ints | slice) -> "Grid":
        lengths = None if self.lengths is None else self.lengths[rows]
        return Grid([column.take(rows) for column in self.columns], self.rows[rows], lengths)

    def row(self, position: int) -> list[str | None]:
        return [column.text[position].as_py() for column in self.columns]


def flags(array: pa.Array) -> Bools:
    """An Arrow condition as a NumPy mask, false where null."""
    return np.asarray(array.fill_null(False).to_numpy(zero_copy_only=False))


def tidy(text: pa.Array) -> pa.Array:
    trimmed = pc.utf8_trim(text, " \t\r\n\u00a0\u202f\u2009\u200b\u3000\ufeff\x1a")
    empty = pc.equal(pc.binary_length(trimmed), 0)
    return pc.if_else(empty, None, trimmed) if pc.any(empty).as_py() else trimmed


def make_grid(columns: Sequence[Cells], first_row: int, lengths: Ints | None = None) -> Grid:
    """A grid without its empty rows."""
    used = np.zeros(len(columns[0].text) if columns else 0, dtype=bool)
    for column in columns:
        used |= column.filled
    if not used.any():
        raise InputError("The file is empty: it has no cells with anything in them.")
    grid = Grid(list(columns), np.arange(len(used)) + first_row, lengths)
    kept = np.flatnonzero(used)
    unbroken = kept[-1] - kept[0] + 1 == len(kept)
    return grid.take(slice(int(kept[0]), int(kept[-1]) + 1) if unbroken else kept)
