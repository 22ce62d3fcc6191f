"""The details of the sheets in an OpenDocument workbook."""

import html
import re
import zipfile
from itertools import product

from shapdash.parallel import checkpoint
from shapdash.tables.cells.details.sheet import SheetDetails
from shapdash.tables.cells.durations import seconds_in
from shapdash.tables.cells.sheet_size import has_match, whole_rows
from shapdash.tables.signs import SYMBOLS

_HINT = (
    r'value-type="(percentage|currency|time)"|table-row [^>]*visibility="(filter|collapse)"'
    r'|table:formula="[^>]*(/>|>\s*</)'
)
_TAG = re.compile(
    rb"<(/?table:table-row-group|table:(?:table|table-row|(?:covered-)?table-cell))"
    rb"(\s[^>]*|/?)>(\s*<text:p\b[^>]*>([^<]*))?"
)
_ATTRIBUTE = re.compile(r'\s([^\s=]+)="([^"]*)"')
_TELLING = re.compile(rb'-repeated=|formula=|value-type="(?:percentage|currency|time)"')
_TWO_PARTS = re.compile(r"-?(\d+):\d\d([.,]\d+)?")


def are_hinted_at(chunk: bytes) -> bool:
    """Tell whether a piece of the workbook has any detail that is worth a search."""
    return has_match(chunk, _HINT)


def read_ods_details(archive: zipfile.ZipFile) -> dict[str, SheetDetails]:
    """Read every sheet's details, by name. The workbook's size must have been checked."""
    sheets: dict[str, SheetDetails] = {}
    sheet = _Sheet()
    for chunk in whole_rows(archive, "content.xml"):
        checkpoint()
        for tag, attributes, paragraph, shown in _TAG.findall(chunk):
            if tag == b"table:table":
                sheet.store_formatted()
                sheet = _Sheet()
                sheets[html.unescape(_parsed(attributes).get("table:name", ""))] = sheet.details
            elif tag.endswith(b"group"):
                sheet.level += -1 if tag.startswith(b"/") else 1
            elif tag.endswith(b"row"):
                sheet.start_rows(_parsed(attributes))
            else:
                if sheet.is_row_waiting and b"value-type" in attributes:
                    sheet.add_rows()
                if _TELLING.search(attributes):
                    sheet.add_cells(_parsed(attributes), shown.decode() if paragraph else None)
                else:
                    sheet.column += 1
        sheet.store_formatted()
    return sheets


def _parsed(attributes: bytes) -> dict[str, str]:
    return dict(_ATTRIBUTE.findall(attributes.decode()))


class _Sheet:
    """Follows the rows and cells, which have no addresses, and may be marked as repeated."""

    def __init__(self) -> None:
        self.details = SheetDetails()
        self.level = 0
        self.column = 1
        self.is_row_waiting = False
        """Only rows with a value are recorded, since an empty one may stand for a million."""
        self._rows = range(1, 1)
        self._is_hidden = False
        self._formatted: list[tuple[str, int, int]] = []

    def start_rows(self, attributes: dict[str, str]) -> None:
        count = int(attributes.get("table:number-rows-repeated", 1))
        self._rows, self.column = range(self._rows.stop, self._rows.stop + count), 1
        self._is_hidden = attributes.get("table:visibility", "visible") != "visible"
        self.is_row_waiting = self._is_hidden or self.level > 0

    def add_rows(self) -> None:
        for row in self._rows:
            self.details.add_row(row, is_hidden=self._is_hidden, outline_level=self.level)
        self.is_row_waiting = False

    def add_cells(self, attributes: dict[str, str], shown: str | None) -> None:
        count = int(attributes.get("table:number-columns-repeated", 1))
        columns = range(self.column, self.column + count)
        self.column = columns.stop
        if "table:formula" in attributes:
            first = self._rows.start, columns.start
            self.details.add_formula(*first, attributes["table:formula"])
            if shown is None and not any(name.startswith("office:") for name in attributes):
                self.details.uncalculated.append(first)
        unit = _unit(attributes, shown or "")
        if unit:
            self._formatted += [(unit, *place) for place in product(self._rows, columns)]

    def store_formatted(self) -> None:
        """Move the cells found so far into arrays, which take far less memory."""
        self.details.add_formatted(self._formatted)
        self._formatted = []


def _unit(attributes: dict[str, str], shown: str) -> str:
    kind = attributes.get("office:value-type")
    if kind == "percentage":
        return "%"
    if kind == "currency":
        code = attributes.get("office:currency", "")
        return SYMBOLS.get(code, code)
    if kind != "time":
        return ""
    two_parts = _TWO_PARTS.fullmatch(shown)
    seconds = seconds_in(attributes.get("office:time-value", ""))
    if not two_parts or seconds is None:
        return "h:m:s"
    return "m:s" if int(two_parts[1]) == abs(seconds) // 60 else "h:m"
