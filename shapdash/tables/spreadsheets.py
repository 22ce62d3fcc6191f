"""Excel and OpenDocument workbooks, cut into a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from shapdash import limits
from shapdash.errors import InputError
from shapdash.tables.grid import TEXT, Cells, Grid, make_grid, tidy
from shapdash.tables.sheet_size import check_ods_size, check_xlsx_size
from shapdash.tables.table import check_size, check_unpacked
from shapdash.words import find_name, quoted, quoted_listing

_OTHER_ARCHIVES = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "Index/": "a Numbers file",
}


def sheet_names(data: bytes) -> list[str]:
    with _opened(data) as workbook:
        return _worksheets(workbook)


def read_sheet(data: bytes, sheet: str | int | None) -> tuple[Grid, str, list[str]]:
    """The grid, the sheet's name, and notes."""
    with _opened(data) as workbook:
        names = _worksheets(workbook)
        name = (
            _find_sheet(names, sheet) if sheet is not None else _first_table(data, workbook, names)
        )
        cells = _load(data, workbook, name)
        if cells.start is None:
            raise InputError(f"The sheet {quoted(name)} is empty.")
        check_size(cells.height, cells.width, limits.SHEET_CELLS)
        columns = [_cells(column) for column in zip(*cells.to_python(), strict=True)]
    notes = []
    if sheet is None and len(names) > 1:
        others = quoted_listing(other for other in names if other != name)
        notes.append(f"Read the sheet {quoted(name)}. The workbook also has {others}.")
    return make_grid(columns, cells.start[0] + 1), name, notes


@contextmanager
def _opened(data: bytes) -> Iterator[calamine.CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except InputError:
        raise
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


def _load(data: bytes, workbook: calamine.CalamineWorkbook, name: str) -> calamine.CalamineSheet:
    if data.startswith(b"PK"):
        check_xlsx_size(zipfile.ZipFile(io.BytesIO(data)), name)
    return workbook.get_sheet_by_name(name)


def _find_sheet(names: list[str], sheet: str | int) -> str:
    if isinstance(sheet, int):
        if 0 <= sheet < len(names):
            return names[sheet]
        raise InputError(
            f"There is no sheet at position {sheet}. Choose from {quoted_listing(names)}."
        )
    return find_name(sheet, names, "sheet")


def _first_table(data: bytes, workbook: calamine.CalamineWorkbook, names: list[str]) -> str:
    """Pass over empty sheets, and cover sheets with no numbers or only one column."""
    filled = []
    for name in names if len(names) > 1 else ():
        cells = _load(data, workbook, name)
        filled += [name] if cells.start is not None else []
        top = cells.to_python(nrows=50)
        if cells.width > 1 and sum(any(map(_is_number, row)) for row in top) > 1:
            return name
    return (filled or names)[0]


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _cells(values: Sequence[object]) -> Cells:
    native = np.fromiter(map(_is_number, values), dtype=bool, count=len(values))
    return Cells(tidy(pa.array(map(_spelling, values), TEXT, size=len(values))), native)


def _spelling(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
