"""The details of a sheet in an .xlsx workbook.

They are searched for with patterns, since an XML parser would take ten times as long as calamine.
"""

import re
import zipfile
from collections.abc import Iterator
from itertools import chain
from xml.etree import ElementTree

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.parallel import checkpoint
from shapdash.tables.cells.details.number_formats import units_by_style
from shapdash.tables.cells.details.sheet import FormattedCells, SheetDetails
from shapdash.tables.cells.sheet_size import column_number, has_match, sheet_path, whole_rows

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_YES = ("1", "true")

# Hints are looked for in every sheet, so they use Arrow's patterns, which are the quicker to fail.
_HIDDEN_ROW = r"""row [^>]*hidden=["'](1|true)"""
_A_FORMULA = r"<(\w+:)?f( [^>]*)?(/>|>[^<]*</(\w+:)?f>)\s*"
_CELL_NOT_OF_TEXT = r'[<:]c( +([^t >][^ >]*|t="\w"))*>\s*'
_VALUE = r"<(\w+:)?v ?"
_NO_VALUE = rf"{_A_FORMULA}</|{_CELL_NOT_OF_TEXT}{_A_FORMULA}{_VALUE}(/>|></)"
_ZERO = rf"{_A_FORMULA}{_VALUE}>0(\.0)?<"
_RESULT = rf"{_A_FORMULA}{_VALUE}>[0.]*[^0.<]"

_ROW = re.compile(rb'<row r="(\d+)"([^>]* (?:hidden|outlineLevel)="[1-9t][^>]*)')
_HIDDEN = re.compile(rb' hidden="(?:1|true)')
_LEVEL = re.compile(rb' outlineLevel="(\d)')
_FORMULA = re.compile(
    rb'<c r="([A-Z]{1,3})(\d+)"([^>]*)>\s*<f\b[^>]*?(?:/>|>([^<]*)</f>)\s*(<v>[^<]*|<v ?/>|<is>)?'
)
_UNUSUAL = re.compile(rb'<(?:\w+:c[ >]|(?:c|row)(?:>|/| (?!r=")))')
_PREFIX = re.compile(rb"(?<=[</])\w+:(?=(?:row|c|f|v|is)[ >/])")
_ROW_OR_CELL = re.compile(rb"<(row|c)\b([^>]*)>")
_ADDRESS = re.compile(rb' r="([A-Z]{0,3})(\d+)"')


class XlsxDetails:
    """Reads the details of a workbook's sheets. A sheet without any is not searched."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._units = _units(archive)
        settings = ElementTree.fromstring(archive.read("xl/workbook.xml")).find("{*}calcPr")
        # XlsxWriter stores 0 for every formula, and asks Excel to calculate on opening.
        self._is_stale = settings is not None and settings.get("fullCalcOnLoad") in _YES

    def are_hinted_at(self, chunk: bytes) -> bool:
        """Tell whether a piece of a sheet has a hidden row, or a formula that may lack a value."""
        # A single letter is far quicker to rule out, and most sheets of numbers have neither.
        if b"h" in chunk and has_match(chunk, _HIDDEN_ROW):
            return True
        if b"f" not in chunk:
            return False
        if self._is_stale and not has_match(chunk, _RESULT) and has_match(chunk, _ZERO):
            return True
        return has_match(chunk, _NO_VALUE)

    def read(self, sheet: str, *, is_hinted_at: bool) -> SheetDetails:
        """Search a sheet for formats, and if it gave a hint, for hidden rows and formulas."""
        details = SheetDetails()
        if not (self._units or is_hinted_at):
            return details
        zeros: list[tuple[int, int]] = []
        has_results = False
        for chunk in _usually_spelled(whole_rows(self._archive, sheet_path(self._archive, sheet))):
            checkpoint()
            if self._units:
                details.formatted += _formatted(chunk, self._units)
            if not is_hinted_at:
                continue
            for row, attributes in _ROW.findall(chunk):
                level = _LEVEL.search(attributes)
                details.add_row(
                    int(row),
                    is_hidden=bool(_HIDDEN.search(attributes)),
                    outline_level=int(level[1]) if level else 0,
                )
            formulas = _FORMULA.findall(chunk) if b"<f" in chunk else []
            for letters, row, attributes, formula, value in formulas:
                place = int(row), column_number(letters)
                details.add_formula(*place, formula.decode(errors="replace"))
                is_empty = value in (b"<v>", b"<v/>", b"<v />")
                if not value or (is_empty and b't="str"' not in attributes):  # "" is a result
                    details.uncalculated.append(place)
                elif value in (b"<v>0", b"<v>0.0"):
                    zeros.append(place)
                else:
                    has_results = True
        if self._is_stale and not has_results:
            details.uncalculated += zeros
        return details


def _units(archive: zipfile.ZipFile) -> dict[int, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {
        int(entry.get("numFmtId", 0)): entry.get("formatCode", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (int(entry.get("numFmtId", 0)) for entry in styles.iterfind("{*}cellXfs/{*}xf"))
    return units_by_style(used, codes)


def _formatted(chunk: bytes, units: dict[int, str]) -> Iterator[FormattedCells]:
    """Find the cells that have these styles, one unit at a time."""
    for unit in dict.fromkeys(units.values()):
        styles = "|".join(str(style) for style in units if units[style] == unit)
        if not has_match(chunk, f' s="(?:{styles})"'):
            continue
        pattern = rf'<c r="([A-Z]{{1,3}}\d{{1,9}})"[^>]*? s="(?:{styles})"'
        addresses = pa.array(re.findall(pattern.encode(), chunk), pa.string())
        if len(addresses):  # a row can have a style too
            letters = pc.ascii_rtrim(addresses, "0123456789").dictionary_encode()
            numbers = [column_number(name.encode()) for name in letters.dictionary.to_pylist()]
            rows = pc.ascii_ltrim(addresses, _LETTERS).cast(pa.int32()).to_numpy()
            yield FormattedCells(unit, rows, np.array(numbers, np.int32)[letters.indices])


def _usually_spelled(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Spell rows and cells as Excel does: without a prefix, and with their address first.

    Some programs leave addresses out, and then each cell follows the one before it.
    """
    first = next(chunks, b"")
    if not _UNUSUAL.search(first):
        yield from chain([first], chunks)
        return
    row = column = 0

    def respell(tag: re.Match[bytes]) -> bytes:
        nonlocal row, column
        attributes = tag[2].replace(b"'", b'"')
        address, others = _ADDRESS.search(attributes), _ADDRESS.sub(b"", attributes)
        if tag[1] == b"row":
            row, column = int(address[2]) if address else row + 1, 0
            return b'<row r="%d"%b>' % (row, others)
        if address:
            row, column = int(address[2]), column_number(address[1])
        else:
            column += 1
        return b'<c r="%b%d"%b>' % (_column_letters(column), row, others)

    for chunk in chain([first], chunks):
        yield _ROW_OR_CELL.sub(respell, _PREFIX.sub(b"", chunk))


def _column_letters(number: int) -> bytes:
    letters = ""
    while number:
        number, place = divmod(number - 1, len(_LETTERS))
        letters = _LETTERS[place] + letters
    return letters.encode()
