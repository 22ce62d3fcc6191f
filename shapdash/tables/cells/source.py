"""Telling a file's format by its content, and handing it to that format's reader."""

import os
import re
from pathlib import Path
from typing import IO, Any, TypeAlias

from shapdash import limits
from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.tables.cells import parquet, spreadsheets, statistics_files, text_files
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.sizes import check_bytes
from shapdash.tables.file_table import Content, ReadOptions
from shapdash.words import quoted

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[Any]

_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": "a compressed archive",
    rb"\{\\rtf": "a rich-text document",
    rb"SQLite format": "a database",
    rb"\0{12}\xc2\xea\x81\x63": "a SAS catalogue of formats",
    rb"\*\*COMPRESSED\*\*": "a SAS archive from PROC CPORT",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table[ >])": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
}


def read_cells(
    source: Source, options: ReadOptions, content: Content, progress: Progress = None
) -> Grid:
    """Read a file's cells. Of the options, only the sheet, encoding and separator count here."""
    data, encoding = load_source(source), options.encoding
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    check_bytes(len(data))
    if not data:
        raise InputError("The file is empty.")
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, data[:1000]):
            raise InputError(f"This file is {kind}, not a table. Save the table as CSV or Excel.")
    if data.startswith(b"PAR1"):
        return parquet.read_parquet(data)
    program = statistics_files.program_of(data)
    if program:
        return statistics_files.read_statistics_file(data, program, encoding)
    if spreadsheets.is_workbook(data):
        return spreadsheets.read_sheet(data, options.sheet, content, progress)
    return text_files.read_text(data, encoding, options.separator, content, progress)


def load_bytes(path: str | os.PathLike[str]) -> bytes:
    """Read a file, with a clear error if it is too large or cannot be opened."""
    try:
        check_bytes(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {quoted(path, 200)}: {reason}.") from error


def load_source(source: Source) -> bytes | str:
    """Get the content of a path, of bytes or of an open file."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | os.PathLike):
        return load_bytes(source)
    if not hasattr(source, "read"):
        raise InputError(
            f"A table comes from a path, bytes or a file, not a {type(source).__name__}."
        )
    data: bytes | str = source.read(limits.FILE_BYTES + 1)
    return data
