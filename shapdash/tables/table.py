"""What to read, and what was read."""

from dataclasses import dataclass

import pandas as pd

from shapdash import limits
from shapdash.arrays import Ints
from shapdash.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """The user's overrides. None means that the reader decides."""

    sheet: str | int | None = None
    header_row: int | None = None
    encoding: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class Keeping:
    """What a table of names needs kept, which a table of measurements is better without."""

    typed: bool = False
    """The cells as they were typed: the name "NA" is no missing value."""
    sums: bool = False
    """A last row that happens to be the sum of the others."""


MEASUREMENTS, MEMBERS, COALITIONS = Keeping(), Keeping(typed=True), Keeping(typed=True, sums=True)


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...]
    rows: Ints
    """The file's number for each row of the frame, for messages."""
    description: str
    """The format and settings that were used, in words."""
    has_header: bool = True
    typed: pd.DataFrame | None = None
    decimal: str = "."


def check_size(rows: int, columns: int, most_cells: int = limits.CELLS) -> None:
    if columns > limits.COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {limits.COLUMNS:,}. "
            "Save a copy with only the columns that you need."
        )
    if rows * columns > most_cells:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns, and the limit for this kind of "
            f"file is {most_cells:,} cells. Save a copy with fewer rows or columns."
        )


def check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{limits.UNPACKED_BYTES / 1e6:,.0f} MB. Save a copy with less in it."
        )
