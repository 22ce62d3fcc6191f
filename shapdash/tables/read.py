"""The one reader behind every upload and the command line."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash import limits
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.tables import bulk, separators, spreadsheets, typed_files
from shapdash.tables.delimited import decode, read_delimited
from shapdash.tables.grid import TEXT, Cells, tidy
from shapdash.tables.header import name_columns
from shapdash.tables.layout import table_from_grid
from shapdash.tables.table import MEASUREMENTS, Keeping, ReadOptions, Table
from shapdash.tables.values import Marks, convert_columns, finite, marks_for
from shapdash.words import quoted

Source: TypeAlias = str | os.PathLike[str] | bytes | IO[Any]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY": "a compressed archive",
    rb"\{\\rtf": "a rich-text document",
    rb"SQLite format": "a database",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table[ >])": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"': "JSON",
}


def read_table(
    source: Source,
    *,
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
) -> pd.DataFrame:
    """Read delimited text, Excel, ODS, Parquet or SPSS; the content decides which.

    Whatever was skipped, inferred or assumed is listed, in words, in `.attrs["notes"]`.

    Args:
        source: A path, the file's bytes, or an open file.
        sheet: A sheet's name, or its position from 0. By default the first that holds a table.
        encoding: Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
        decimal: "." or ",". By default the file's own numbers decide.
        header_row: The row with the column names, counted from 1; 0 if there is none.

    >>> read_table(b"Prices\\nitem;price\\ntea;1.234,50\\n")["price"].tolist()
    [1234.5]
    """
    table = load_table(source, ReadOptions(sheet, header_row, encoding, decimal))
    table.frame.attrs["notes"] = table.notes
    return table.frame


def load_table(source: Source, options: ReadOptions, keeping: Keeping = MEASUREMENTS) -> Table:
    _check(options)
    data, options = _load_bytes(source, options)
    for signature, kind in _NOT_TABLES.items():
        if re.match(signature, data[:1000]):
            raise InputError(f"This file is {kind}, not a table. Save the table as CSV or Excel.")
    if data.startswith(b"PAR1"):
        return _from_frame(*typed_files.read_parquet(data), "Parquet", options, keeping)
    if data.startswith((b"$FL2", b"$FL3")):
        return _from_frame(*typed_files.read_spss(data, options.encoding), "SPSS", options, keeping)

    if not is_workbook(data):
        return _from_text(data, options, keeping)
    grid, sheet, notes = spreadsheets.read_sheet(data, options.sheet)
    table = table_from_grid(grid, options.header_row, Marks(options.decimal), keeping)
    return _described(table, f"Sheet {quoted(sheet)}", notes)


def _from_text(data: bytes, options: ReadOptions, keeping: Keeping) -> Table:
    text, encoding = decode(data, options.encoding)
    if len(text) != len(data) or not text.isascii():  # plain ASCII is UTF-8 already
        data = text.removeprefix("\ufeff").encode(errors="replace")
    del text
    if b"\0" in data:
        raise InputError(
            "The file is not text, Excel, ODS, Parquet or SPSS: it holds binary data. If it is "
            "UTF-16 text, choose that encoding."
        )
    is_bulky = len(data) > bulk.WORTH_TRYING and keeping == MEASUREMENTS
    if is_bulky and (found := bulk.read_bulk(data, options.header_row, options.decimal)):
        table, separator = found
    else:
        grid, separator = read_delimited(data)
        table = table_from_grid(
            grid, options.header_row, marks_for(options.decimal, separator), keeping
        )

    notes = []
    if encoding == "cp1252" and options.encoding is None:
        notes.append("Read as Windows-1252. If letters look wrong, choose the encoding.")
    description = f"Text in {encoding.replace('_', '-').upper()}"
    if separator != separators.NONE:
        description += f", separated by {separators.NAMES.get(separator, quoted(separator))}"
    return _described(table, description, notes)


def _described(table: Table, source: str, notes: list[str]) -> Table:
    return replace(
        table, notes=(*notes, *table.notes), description=f"{source}, {table.description}"
    )


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOKS)


def _check(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError(f'The decimal mark must be "." or ",", not {options.decimal!r}.')
    row = options.header_row
    if row is not None and not (isinstance(row, int) and row >= 0):
        raise InputError(f"The header row is counted from 1, or is 0 for none; not {row!r}.")


def _load_bytes(source: Source, options: ReadOptions) -> tuple[bytes, ReadOptions]:
    if isinstance(source, str | os.PathLike):
        try:
            _check_bytes(Path(source).stat().st_size)
            with Path(source).open("rb") as file:
                return _load_bytes(file, options)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"Cannot open {quoted(source, 200)}: {reason}.") from error
    if isinstance(source, bytes | bytearray | memoryview):
        data = bytes(source)
    elif hasattr(source, "read"):
        data = source.read(limits.FILE_BYTES + 1)
    else:
        raise InputError(
            f"A table comes from a path, bytes or a file, not a {type(source).__name__}."
        )
    if isinstance(data, str):
        data, options = data.encode(), replace(options, encoding="utf-8")
    _check_bytes(len(data))
    if not data:
        raise InputError("The file is empty.")
    return data, options


def _check_bytes(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"The file is larger than the limit of {limits.FILE_BYTES / 1e6:,.0f} MB. "
            "Save a copy with fewer rows or columns."
        )


def _from_frame(
    frame: pd.DataFrame, notes: list[str], kind: str, options: ReadOptions, keeping: Keeping
) -> Table:
    """Typed columns stay as they are; text gets the same cleaning as in any other file."""
    if frame.empty:
        raise InputError("The file has no rows of data.")
    names, found = name_columns([str(name).strip() for name in frame.columns])
    frame = frame.set_axis(names, axis=1)
    typed = frame.astype("str") if keeping.typed else None
    rows = np.arange(1, len(frame) + 1)
    text = {}
    for name, column in frame.items():
        if column.dtype.kind in "biumM":
            continue
        if is_numeric(column):
            frame[name] = finite(name, column.to_numpy(float, na_value=np.nan), rows, notes)
        else:
            text[name] = Cells(
                tidy(pa.table({"": column.astype("str")})[0].combine_chunks().cast(TEXT))
            )
    converted, _, value_notes = convert_columns(text, rows, Marks(options.decimal))
    for name, column in converted.items():
        frame[name] = column
    return Table(frame, (*notes, *found, *value_notes), rows, kind, typed=typed)
