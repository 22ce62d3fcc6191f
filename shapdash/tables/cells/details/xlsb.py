"""The formats and hidden rows of a sheet in an .xlsb workbook ([MS-XLSB])."""

import re
import struct
import zipfile
from collections.abc import Iterator

from shapdash.tables.cells.details.number_formats import units_by_style
from shapdash.tables.cells.details.sheet import SheetDetails
from shapdash.tables.cells.sheet_size import linked_path

_ROW, _FORMAT, _STYLE, _SHEET, _CELL_STYLES = 0, 44, 47, 156, 617
_NUMBER_CELLS = {2, 5, 9}
_IS_HIDDEN, _OUTLINE_LEVEL = 0x10, 0x07
_HIDDEN_ROW = re.compile(
    rb"\x00[\x11\x19\x21\x29\x31].{2}[\x00-\x0f]\x00.{2}\x00\x00.{2}[\x00-\x03]"
    rb"[\x10-\x1f\x30-\x3f\x50-\x5f\x70-\x7f][\x00\x01][\x00-\x10]\x00\x00\x00",
    re.DOTALL,
)
"""A row's record, with the bit for hidden set. Other bytes may look the same."""


class XlsbDetails:
    """Reads the details of a workbook's sheets. A sheet without any is not searched."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._links = {}
        for kind, record in _records(archive.read("xl/workbook.bin")):
            if kind == _SHEET:
                link, end = _text(record, 8)
                self._links[_text(record, end)[0]] = link
        self._units = _units(archive)

    def read(self, sheet: str) -> SheetDetails:
        """Read one sheet's details."""
        path = linked_path(self._archive, "xl/_rels/workbook.bin.rels", self._links[sheet])
        data, details, units = self._archive.read(path), SheetDetails(), self._units
        if not (units or _HIDDEN_ROW.search(data)):
            return details
        formatted, row = [], 0
        for kind, record in _records(data):
            if kind in _NUMBER_CELLS:
                column, style = struct.unpack_from("<IH", record)
                if style in units:
                    formatted.append((units[style], row + 1, column + 1))
            elif kind == _ROW:
                row, flags = struct.unpack_from("<I7xB", record)
                is_hidden = bool(flags & _IS_HIDDEN)
                details.add_row(row + 1, is_hidden=is_hidden, outline_level=flags & _OUTLINE_LEVEL)
        details.add_formatted(formatted)
        return details


def _units(archive: zipfile.ZipFile) -> dict[int, str]:
    if "xl/styles.bin" not in archive.namelist():
        return {}
    codes = {}
    format_ids: list[int] = []
    for kind, record in _records(archive.read("xl/styles.bin")):
        if kind == _FORMAT:
            codes[struct.unpack_from("<H", record)[0]] = _text(record, 2)[0]
        elif kind == _CELL_STYLES:  # those before it were the named styles
            format_ids.clear()
        elif kind == _STYLE:
            format_ids.append(struct.unpack_from("<2xH", record)[0])
    return units_by_style(format_ids, codes)


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Give each record's kind and content."""
    offset = 0
    while offset < len(data):
        kind, offset = _number(data, offset)
        length, offset = _number(data, offset)
        yield kind, data[offset : offset + length]
        offset += length


def _number(data: bytes, offset: int) -> tuple[int, int]:
    """Read a number of up to four bytes, each with 7 bits and a flag for more. Give its end too."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = data[offset]
        number |= (byte & 0x7F) << shift
        offset += 1
        if byte < 0x80:
            break
    return number, offset


def _text(record: bytes, offset: int) -> tuple[str, int]:
    """Read a text that follows its length. Give its end too."""
    (length,) = struct.unpack_from("<i", record, offset)
    start = offset + 4
    end = start + 2 * max(length, 0)  # -1 stands for no text
    return record[start:end].decode("utf-16-le", "replace"), end
