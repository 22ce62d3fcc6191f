"""Measuring a sheet before it is loaded.

Calamine fills the whole rectangle between a sheet's cells, so a tiny file with one stray cell in
the far corner, or with rows marked as repeated, would take gigabytes.
"""

import re
import zipfile
from collections.abc import Iterator
from functools import cache, partial
from xml.etree import ElementTree

import pyarrow as pa

from shapdash import limits
from shapdash.parallel import Progress, report
from shapdash.tables.cells.sizes import check_row_bytes, check_size
from shapdash.tables.text import matches

_CHUNK_BYTES = 1 << 20
_TAIL_BYTES = 2_000
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<[^/]')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/?)>")
_ODS_REPEAT = re.compile(rb'-repeated="(\d+)"')


def whole_rows(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Give a sheet's XML in pieces that end with a row."""
    with archive.open(name) as stream:
        waiting: list[bytes] = []
        for block in iter(partial(stream.read, _CHUNK_BYTES), b""):
            rows, row_end, rest = block.rpartition(b"row>")
            if row_end:
                yield b"".join([*waiting, rows, row_end])
                waiting.clear()
            waiting.append(rest)
            check_row_bytes(len(waiting) * _CHUNK_BYTES)
        yield b"".join(waiting)


def has_match(chunk: bytes, pattern: str) -> bool:
    """Tell whether an RE2 pattern occurs in a piece of XML."""
    return bool(matches(pa.array([chunk], pa.large_binary()), pattern)[0])


def measure_xlsx(
    archive: zipfile.ZipFile, sheet: str, progress: Progress = None
) -> Iterator[bytes]:
    """Pass on a sheet's XML in pieces, and refuse the sheet once it proves too large.

    Its declared size is no guide: that counts cells that are only coloured, and can be wrong.
    """
    path = sheet_path(archive, sheet)
    rows, widest, done = 0, b"A", 0
    for chunk in whole_rows(archive, path):
        yield chunk
        done += len(chunk)
        report(progress, done / archive.getinfo(path).file_size)
        if not (b"v" in chunk or b"i" in chunk):  # no <v> or <is>, so no value
            continue
        # Listing every cell would take longer than loading the sheet. Rows come in order, so the
        # last few will do, unless a cell lies further right than any before it.
        wider = has_match(chunk, _right_of(widest.decode()))
        last = [] if wider else _FILLED_CELL.findall(chunk[-_TAIL_BYTES:])
        for letters, number in last or _FILLED_CELL.findall(chunk):
            widest = letters if (len(letters), letters) > (len(widest), widest) else widest
            rows = max(rows, int(number))
        check_size(rows, column_number(widest), limits.SHEET_CELLS)


def _right_of(letters: str) -> str:
    """A pattern for a filled cell in any later column."""
    later = [f"[A-Z]{{{len(letters) + 1},}}"] + [
        f"{letters[:place]}[{chr(ord(letter) + 1)}-Z][A-Z]{{{len(letters) - place - 1}}}"
        for place, letter in enumerate(letters)
        if letter != "Z"
    ]
    return f' r="(?:{"|".join(later)})\\d+"[^>/]*>\\s*<[^/]'


def sheet_path(archive: zipfile.ZipFile, sheet: str) -> str:
    """Find a sheet's file in an .xlsx archive."""
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    entry = {entry.get("name"): entry for entry in workbook.iterfind(".//{*}sheet")}[sheet]
    link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
    return linked_path(archive, "xl/_rels/workbook.xml.rels", link)


def linked_path(archive: zipfile.ZipFile, links_path: str, link: str) -> str:
    """Find the file that one of a workbook's links leads to."""
    links = ElementTree.fromstring(archive.read(links_path))
    target = {entry.get("Id"): entry.get("Target", "") for entry in links}[link]
    return target[1:] if target.startswith("/") else f"xl/{target}"


@cache
def column_number(letters: bytes) -> int:
    """Count columns from 1, so that AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def measure_ods(archive: zipfile.ZipFile) -> Iterator[bytes]:
    """Do the same for an ODS file. All sheets count together, since opening it loads them all."""
    earlier = rows = columns = row = column = 0
    for chunk in whole_rows(archive, "content.xml"):
        yield chunk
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
