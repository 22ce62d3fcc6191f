"""Measuring a sheet before it is loaded.

Calamine fills the whole rectangle between a sheet's cells, so a tiny file with one stray cell in
the far corner, or with rows marked as repeated, would take gigabytes.
"""

import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import pyarrow as pa

from shapdash import limits
from shapdash.parallel import Progress, report
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.text import matches

_CHUNK_BYTES = 1 << 20
_TAIL_BYTES = 2_000
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<[^/]')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/?)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Pieces of an XML file that end between tags, and show how the next tag begins."""
    with archive.open(name) as stream:
        rest = b""
        while block := stream.read(_CHUNK_BYTES):
            text = rest + block
            last = max(text.rfind(b"<", 0, -1), 0)
            rest = text[last:][-_CHUNK_BYTES:]
            yield text[: last + 2]


def check_xlsx_size(archive: zipfile.ZipFile, sheet: str, progress: Progress = None) -> None:
    """Refuse a sheet that is too large, before it is loaded.

    Its declared size is no guide: that counts cells that are only coloured, and can be wrong.
    """
    if "xl/workbook.xml" not in archive.namelist():
        return
    path = _sheet_path(archive, sheet)
    rows, widest, done = 0, b"A", 0
    for chunk in _chunks(archive, path):
        done += len(chunk)
        report(progress, done / archive.getinfo(path).file_size)
        if not (b"v" in chunk or b"i" in chunk):  # no <v> or <is>, so no value
            continue
        # Listing every cell would take longer than loading the sheet. Rows come in order, so the
        # last few will do, unless a cell lies further right than any before it.
        wider = matches(pa.array([chunk], pa.large_binary()), _right_of(widest.decode()))[0]
        last = [] if wider else _FILLED_CELL.findall(chunk[-_TAIL_BYTES:])
        for letters, number in last or _FILLED_CELL.findall(chunk):
            widest = letters if (len(letters), letters) > (len(widest), widest) else widest
            rows = max(rows, int(number))
        check_size(rows, _column_number(widest), limits.SHEET_CELLS)


def _right_of(letters: str) -> str:
    """A pattern for a filled cell in any later column."""
    later = [f"[A-Z]{{{len(letters) + 1},}}"] + [
        f"{letters[:place]}[{chr(ord(letter) + 1)}-Z][A-Z]{{{len(letters) - place - 1}}}"
        for place, letter in enumerate(letters)
        if letter != "Z"
    ]
    return f' r="(?:{"|".join(later)})\\d+"[^>/]*>\\s*<[^/]'


def _sheet_path(archive: zipfile.ZipFile, sheet: str) -> str:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = {entry.get("name"): entry for entry in workbook.iterfind(".//{*}sheet")}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
    target = {entry.get("Id"): entry.get("Target", "") for entry in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def check_ods_size(archive: zipfile.ZipFile) -> None:
    """All sheets count together, since opening the file loads them all."""
    earlier = rows = columns = row = column = 0
    for chunk in _chunks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                earlier += rows * columns
                rows = columns = row = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value-type" in attributes:
                    rows, columns = row, max(columns, column)
        check_size(rows, columns, limits.SHEET_CELLS)
        check_size(earlier + rows * columns, 1, limits.SHEET_CELLS)
