"""An open Excel or OpenDocument workbook, whatever its format."""

import io
import re
import zipfile
from functools import cached_property
from threading import Lock

import python_calamine as calamine

from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.tables.cells.details import ods
from shapdash.tables.cells.details.sheet import SheetDetails
from shapdash.tables.cells.details.xls import XlsDetails
from shapdash.tables.cells.details.xlsb import XlsbDetails
from shapdash.tables.cells.details.xlsx import XlsxDetails
from shapdash.tables.cells.sheet_size import measure_ods, measure_xlsx
from shapdash.tables.cells.sizes import check_unpacked

_OTHER_ARCHIVES = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint file",
    "Index/": "a Numbers file",
}


class OpenWorkbook:
    """Gives each sheet's cells, after checking their size, and the details that go with them."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.in_use = Lock()
        """Calamine serves one thread at a time."""
        self._archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        self._parts = self._archive.namelist() if self._archive else []
        self._has_hints: dict[str, bool] = {}
        self._has_ods_hints = False
        if self._archive:
            self._check(self._archive)
        self._sheets = self._book.sheets_metadata
        self._unread = set(self.worksheets(visible_only=True))

    def _check(self, archive: zipfile.ZipFile) -> None:
        check_unpacked(sum(entry.file_size for entry in archive.infolist()))
        if "content.xml" in self._parts:
            for chunk in measure_ods(archive):
                self._has_ods_hints = self._has_ods_hints or ods.are_hinted_at(chunk)
        elif not any(re.match(r"xl[/\\]", part, re.IGNORECASE) for part in self._parts):
            kinds = (
                kind
                for start, kind in _OTHER_ARCHIVES.items()
                if any(part.startswith(start) for part in self._parts)
            )
            raise InputError(
                f"This is {next(kinds, 'a ZIP archive')}, not a table. Use a CSV or Excel file."
            )

    def worksheets(self, *, visible_only: bool = False) -> list[str]:
        """List the sheets of cells, the visible ones first."""
        sheets = [sheet for sheet in self._sheets if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        if not sheets:
            raise InputError("The workbook has no sheet of cells.")
        visible = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        hidden = [sheet.name for sheet in sheets if sheet.name not in visible]
        return visible if visible_only else visible + hidden

    def load(self, sheet: str, progress: Progress) -> calamine.CalamineSheet:
        """Load a sheet's cells."""
        if self._archive and "xl/workbook.xml" in self._parts:
            chunks = measure_xlsx(self._archive, sheet, progress)
            hints = [self._xlsx.are_hinted_at(chunk) for chunk in chunks]
            self._has_hints[sheet] = any(hints)
        return self._book.get_sheet_by_name(sheet, load_merged_cells=False)

    def details(self, sheet: str) -> SheetDetails:
        """Read the details of a sheet that has been loaded."""
        if not self._archive:
            return self._xls.read([entry.name for entry in self._sheets].index(sheet))
        if "xl/workbook.xml" in self._parts:
            return self._xlsx.read(sheet, is_hinted_at=self._has_hints[sheet])
        if "xl/workbook.bin" in self._parts:
            return self._xlsb.read(sheet)
        return self._ods[sheet] if self._has_ods_hints else SheetDetails()

    def finish(self, sheet: str) -> None:
        """Record that a sheet has been read. After the last, free what was parsed."""
        self._unread.discard(sheet)
        if not self._unread:
            for parsed in ("_book", "_xls", "_ods"):
                vars(self).pop(parsed, None)

    @cached_property
    def _book(self) -> calamine.CalamineWorkbook:
        return calamine.CalamineWorkbook.from_filelike(io.BytesIO(self.data))

    @cached_property
    def _xls(self) -> XlsDetails:
        return XlsDetails(self.data)

    @cached_property
    def _xlsx(self) -> XlsxDetails:
        assert self._archive is not None
        return XlsxDetails(self._archive)

    @cached_property
    def _xlsb(self) -> XlsbDetails:
        assert self._archive is not None
        return XlsbDetails(self._archive)

    @cached_property
    def _ods(self) -> dict[str, SheetDetails]:
        assert self._archive is not None
        return ods.read_ods_details(self._archive)
