"""The formats and hidden rows of a sheet in an .xls workbook ([MS-XLS])."""

import re
import struct
from collections.abc import Iterator

from shapdash.tables.cells.details.compound_file import read_stream
from shapdash.tables.cells.details.number_formats import units_by_style
from shapdash.tables.cells.details.sheet import SheetDetails

_END, _SHEET, _FORMAT, _STYLE, _ROW = 0x000A, 0x0085, 0x041E, 0x00E0, 0x0208
_NUMBER_CELLS, _RUN_OF_NUMBERS = {0x0203, 0x027E, 0x0006}, 0x00BD
_EXCEL_97 = 0x0600
_IS_NAMED_STYLE, _IS_HIDDEN, _OUTLINE_LEVEL = 0x04, 0x20, 0x07
_HEAD = struct.Struct("<HH")
_CELL = struct.Struct("<HHH")
_HIDDEN_ROW = re.compile(rb"\x08\x02\x10\x00.{12}[\x20-\x3f\x60-\x7f\xa0-\xbf\xe0-\xff]", re.DOTALL)
"""A row's record, with the bit for hidden set. Other bytes may look the same."""


class XlsDetails:
    """Reads the details of a workbook's sheets. A workbook without any is not searched."""

    def __init__(self, data: bytes) -> None:
        self._stream = read_stream(data, ("workbook", "book"))
        (version,) = struct.unpack_from("<H", self._stream, _HEAD.size)
        self._starts: list[int] = []
        codes, format_ids = {}, []
        for kind, record in self._records(0):
            if kind == _SHEET:
                self._starts.append(struct.unpack_from("<I", record)[0])
            elif kind == _FORMAT:
                codes[struct.unpack_from("<H", record)[0]] = _format_code(record, version)
            elif kind == _STYLE:
                _, format_id, flags = _CELL.unpack_from(record)
                # Every workbook has the named styles Percent and Currency, which no cell refers to.
                format_ids.append(0 if flags & _IS_NAMED_STYLE else format_id)
        self._units = units_by_style(format_ids, codes)
        self._has_any = bool(self._units or _HIDDEN_ROW.search(self._stream))

    def read(self, position: int) -> SheetDetails:
        """Read the details of the sheet at this position among all of the workbook's."""
        details, units = SheetDetails(), self._units
        if not self._has_any:
            return details
        formatted = []
        for kind, record in self._records(self._starts[position]):
            if kind in _NUMBER_CELLS:
                row, column, style = _CELL.unpack_from(record)
                if style in units:
                    formatted.append((units[style], row + 1, column + 1))
            elif kind == _RUN_OF_NUMBERS:
                row, first = _HEAD.unpack_from(record)
                for column, (style,) in enumerate(struct.iter_unpack("<H4x", record[4:-2]), first):
                    if style in units:
                        formatted.append((units[style], row + 1, column + 1))
            elif kind == _ROW:
                row, flags = struct.unpack_from("<H10xB", record)
                is_hidden = bool(flags & _IS_HIDDEN)
                details.add_row(row + 1, is_hidden=is_hidden, outline_level=flags & _OUTLINE_LEVEL)
        details.add_formatted(formatted)
        return details

    def _records(self, offset: int) -> Iterator[tuple[int, bytes]]:
        """Give each record's kind and content, up to the end of the part that starts here."""
        while offset + _HEAD.size <= len(self._stream):
            kind, length = _HEAD.unpack_from(self._stream, offset)
            if kind == _END:
                return
            start = offset + _HEAD.size
            offset = start + length
            yield kind, self._stream[start:offset]


def _format_code(record: bytes, version: int) -> str:
    if version < _EXCEL_97:
        return record[3:].decode("cp1252", "replace")
    is_wide = record[4:5] == b"\x01"
    return record[5:].decode("utf-16-le" if is_wide else "latin-1", "replace")
