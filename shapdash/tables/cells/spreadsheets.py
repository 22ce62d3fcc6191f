"""Excel and OpenDocument workbooks, cut into a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from shapdash import limits
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.parallel import Progress, report, stage
from shapdash.tables.cells.cover_sheets import first_table
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.cells.sheet_size import check_ods_size, check_xlsx_size
from shapdash.tables.cells.sizes import check_size, check_unpacked
from shapdash.tables.file_table import Content
from shapdash.tables.text import TEXT, tidy
from shapdash.words import find_name, quoted, quoted_listing

_OTHER_ARCHIVES = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "Index/": "a Numbers file",
}
_BATCH_CELLS = 500_000


def is_workbook(data: bytes) -> bool:
    """Tell whether a file begins as a ZIP archive or an old Excel file does."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def sheet_names(data: bytes) -> list[str]:
    """List a workbook's worksheets."""
    with _opened(data) as workbook:
        return _worksheets(workbook)


def read_sheet(data: bytes, sheet: str | int | None, content: Content, progress: Progress) -> Grid:
    """Read the chosen sheet's cells, or those of the first that holds a table."""
    with _opened(data) as workbook:

        @cache
        def load(name: str) -> calamine.CalamineSheet:
            if data.startswith(b"PK"):
                check_xlsx_size(zipfile.ZipFile(io.BytesIO(data)), name, stage(progress, 0, 0.2))
            return workbook.get_sheet_by_name(name)

        names = _worksheets(workbook)
        name = first_table(names, load, content) if sheet is None else _find_sheet(names, sheet)
        cells = load(name)
        if cells.start is None:
            raise InputError(f"The sheet {quoted(name)} is empty.")
        check_size(cells.height, cells.width, limits.SHEET_CELLS)
        columns = _columns(cells, stage(progress, 0.7, 1))
    others = quoted_listing(other for other in names if other != name)
    chosen = Note(f"Read the sheet {quoted(name)}. The workbook also has {others}.", "layout")
    return Grid(
        columns,
        np.arange(cells.height) + cells.start[0] + 1,
        format=f"Sheet {quoted(name)}",
        sheet=name,
        notes=(chosen,) if sheet is None and others else (),
    )


@contextmanager
def _opened(data: bytes) -> Iterator[calamine.CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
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


_DAMAGE = (KeyError, ValueError, EOFError, OSError, RuntimeError, SyntaxError)
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def _check_archive(archive: zipfile.ZipFile) -> None:
    names = archive.namelist()
    check_unpacked(sum(entry.file_size for entry in archive.infolist()))
    if "content.xml" in names:
        check_ods_size(archive)
    elif not any(re.match(r"xl[/\\]", name, re.IGNORECASE) for name in names):
        kinds = (
            kind for start, kind in _OTHER_ARCHIVES.items() for n in names if n.startswith(start)
        )
        raise InputError(
            f"This is {next(kinds, 'a ZIP archive')}, not a table. Use a CSV or Excel file."
        )


def _worksheets(workbook: calamine.CalamineWorkbook) -> list[str]:
    """Visible sheets first."""
    sheets = [s for s in workbook.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if not sheets:
        raise InputError("The workbook has no sheet of cells.")
    sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
    return [sheet.name for sheet in sheets]


def _find_sheet(names: list[str], sheet: str | int) -> str:
    if isinstance(sheet, int):
        if 0 <= sheet < len(names):
            return names[sheet]
        raise InputError(
            f"There is no sheet at position {sheet}. Choose from {quoted_listing(names)}."
        )
    return find_name(sheet, names, "sheet")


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
        is_number = np.fromiter(map(float.__instancecheck__, cells.flat), bool).reshape(-1, width)
        batch = slice(start, start + len(cells))
        native[batch][is_number] = cells[is_number].astype(float)
        others = cells[~is_number].tolist()
        word_at[batch][~is_number] = np.arange(len(others)) + len(words)
        words += [str(cell).upper() if type(cell) is bool else str(cell) for cell in others]
        report(progress, start / height)
    text = tidy(pa.array(words, TEXT))
    return [
        Cells(text.take(pa.array(places, mask=places < 0)), numbers)
        for places, numbers in zip(word_at.T, native.T, strict=True)
    ]
