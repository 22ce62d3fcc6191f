"""Excel and OpenDocument workbooks, cut into a grid."""

import struct
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from itertools import chain, islice
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from shapdash import limits
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.parallel import Progress, report, stage
from shapdash.tables.cells.cover_sheets import first_table
from shapdash.tables.cells.details.sheet import SheetDetails
from shapdash.tables.cells.details.shown import as_shown
from shapdash.tables.cells.durations import duration_text
from shapdash.tables.cells.grid import Cells, Formulas, Grid
from shapdash.tables.cells.open_workbook import OpenWorkbook
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.file_table import Content
from shapdash.tables.text import TEXT, tidy
from shapdash.words import find_name, quoted, quoted_listing

RECALCULATE = (
    "The program that wrote the workbook did not calculate them. Open it in Excel, or recalculate "
    "it in LibreOffice, and save it again."
)
_BATCH_CELLS = 500_000
_NUMBER_TYPES = {float, int}
_DAMAGE = (LookupError, ValueError, EOFError, OSError, RuntimeError, SyntaxError, struct.error)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")

# Opening a workbook parses its shared text, or all of it. So that reading several sheets does that
# once, it stays open for as long as a grid of it is in use.
_open_by_data_id: WeakValueDictionary[int, OpenWorkbook] = WeakValueDictionary()
_kept_open_by: WeakKeyDictionary[Grid, OpenWorkbook] = WeakKeyDictionary()


def is_workbook(data: bytes) -> bool:
    """Tell whether a file begins as a ZIP archive or an old Excel file does."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_names(data: bytes, *, visible_only: bool = False) -> list[str]:
    """List a workbook's worksheets."""
    with _opened(data) as workbook:
        return workbook.worksheets(visible_only=visible_only)


def read_sheet(data: bytes, sheet: str | int | None, content: Content, progress: Progress) -> Grid:
    """Read the chosen sheet's cells, or those of the first that holds a table."""
    with _opened(data) as workbook:

        @cache
        def load(name: str) -> calamine.CalamineSheet:
            return workbook.load(name, stage(progress, 0, 0.2))

        names = workbook.worksheets()
        name = first_table(names, load, content) if sheet is None else _find_sheet(names, sheet)
        cells = load(name)
        check_size(cells.height, cells.width, limits.SHEET_CELLS)
        details = workbook.details(name)
        workbook.finish(name)
        if details.uncalculated and cells.height < 2:  # at most a header has values
            raise InputError(
                f"The formulas on the sheet {quoted(name)} have no stored values. {RECALCULATE}"
            )
        if cells.start is None:
            raise InputError(f"The sheet {quoted(name)} is empty.")
        first_row, first_column = (index + 1 for index in cells.start)
        columns = _columns(cells, stage(progress, 0.7, 1))
        columns = as_shown(columns, details, (first_row, first_column))
    others = quoted_listing(other for other in names if other != name)
    chosen = Note(f"Read the sheet {quoted(name)}. The workbook also has {others}.", "layout")
    grid = Grid(
        columns,
        np.arange(cells.height) + first_row,
        hidden=details.hidden_rows(),
        formulas=_formulas(details, first_column),
        format=f"Sheet {quoted(name)}",
        sheet=name,
        notes=(chosen,) if sheet is None and others else (),
    )
    _open_by_data_id[id(data)] = _kept_open_by[grid] = workbook
    return grid


@contextmanager
def _opened(data: bytes) -> Iterator[OpenWorkbook]:
    try:
        workbook = _open_by_data_id.get(id(data)) or OpenWorkbook(data)
        with workbook.in_use:
            yield workbook
    except InputError:
        raise
    except OverflowError as error:
        raise InputError(
            "A cell is formatted as a date or a duration, but its number is too large to be one. "
            "Format it as a number, or save the sheet as CSV."
        ) from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, *_DAMAGE) as error:
        locked = isinstance(error, calamine.PasswordError) or _ENCRYPTED in data
        cause = "is protected by a password" if locked else "is damaged, or is not a workbook"
        raise InputError(
            f"The file {cause}. Open it and save a plain .xlsx or CSV copy."
        ) from error


def _find_sheet(names: list[str], sheet: str | int) -> str:
    if isinstance(sheet, int):
        if 0 <= sheet < len(names):
            return names[sheet]
        raise InputError(
            f"There is no sheet at position {sheet}. Choose from {quoted_listing(names)}."
        )
    return find_name(sheet, names, "sheet")


def _formulas(details: SheetDetails, first_column: int) -> Formulas:
    uncalculated = defaultdict(list)
    for row, column in details.uncalculated:
        uncalculated[row].append(column - first_column)
    return Formulas(
        dict(uncalculated), frozenset(details.summary_rows), frozenset(details.subtotal_rows)
    )


def _columns(sheet: calamine.CalamineSheet, progress: Progress) -> list[Cells]:
    """Numbers are never turned into text and back, which would take longer than loading them."""
    assert sheet.start is not None
    height, width = sheet.height, sheet.width
    native = np.full((height, width), np.nan, order="F")
    words: list[str] = []
    word_at = np.full((height, width), -1, np.int32, order="F")
    rows = islice(sheet.iter_rows(), sheet.start[0], None)  # it begins at row 1, filled or not
    step = max(1, _BATCH_CELLS // width)
    for start in range(0, height, step):
        cells = np.fromiter(chain.from_iterable(islice(rows, step)), object).reshape(-1, width)
        types = map(type, cells.flat)
        is_number = np.fromiter(map(_NUMBER_TYPES.__contains__, types), bool).reshape(-1, width)
        batch = slice(start, start + len(cells))
        native[batch][is_number] = cells[is_number].astype(float)
        others = cells[~is_number].tolist()
        word_at[batch][~is_number] = np.arange(len(others)) + len(words)
        words += [cell if type(cell) is str else _as_text(cell) for cell in others]
        report(progress, start / height)
    text = tidy(pa.array(words, TEXT))
    return [
        Cells(text.take(pa.array(places, mask=places < 0)), numbers)
        for places, numbers in zip(word_at.T, native.T, strict=True)
    ]


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        return duration_text(cell.total_seconds())
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
