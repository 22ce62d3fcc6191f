"""Refusing a file that is past the limits, before it takes the memory."""

from shapdash import limits
from shapdash.errors import InputError

_ROW_BYTES = 200_000_000
"""More than a row could take with the longest text in each of the columns that are allowed."""


def check_bytes(size: int) -> None:
    """Refuse a file that is too large."""
    if size > limits.FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {limits.FILE_BYTES / 1e6:,.0f} MB. "
            "Save a copy with fewer rows or columns."
        )


def check_size(rows: int, columns: int, most_cells: int = limits.CELLS) -> None:
    """Refuse a table with too many columns or cells."""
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


def check_row_bytes(size: int) -> None:
    """Refuse a sheet with a row that never ends."""
    if size > _ROW_BYTES:
        raise InputError("The sheet is damaged: one of its rows has no end. Save it again.")


def check_unpacked(size: int) -> None:
    """Refuse a compressed file that would be too large when unpacked."""
    if size > limits.UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {size / 1e6:,.0f} MB, and the limit is "
            f"{limits.UNPACKED_BYTES / 1e6:,.0f} MB. Save a copy with less in it."
        )
