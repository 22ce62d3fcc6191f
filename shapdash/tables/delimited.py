"""CSV, TSV and other delimited text, cut into a grid."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from shapdash.errors import InputError
from shapdash.parallel import fan_out
from shapdash.tables.grid import TEXT, Cells, Grid, flags, make_grid, tidy
from shapdash.tables.separators import find_separator
from shapdash.tables.table import check_size
from shapdash.words import quoted

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATOR_LINE = re.compile(rb'"?sep=(.)"?[,;\t|]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_BYTES = 200_000
_LONG_LINE = 1_000_000
_HEAD_ROWS = 200
_BATCH_CELLS = 500_000


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    if encoding is not None:
        try:
            return data.decode(encoding), encoding
        except (LookupError, UnicodeError) as error:
            raise InputError(f"The file cannot be read as {quoted(encoding)}: {error}.") from error
    # Judging how messy the text looks would take € and − in valid UTF-8 for mojibake, so the
    # sample is made too small to judge, and validity decides.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100.0,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. If it is a table, choose its "
            "encoding, or save it again as “CSV UTF-8”."
        )
    return str(match), match.encoding


def read_delimited(data: bytes) -> tuple[Grid, str]:
    """The grid and the separator, from UTF-8."""
    first_row = 1
    if declared := _SEPARATOR_LINE.match(data):
        separator, data, first_row = declared[1].decode(errors="replace"), data[declared.end() :], 2
    else:
        separator = find_separator(data[:_SAMPLE_BYTES].decode(errors="ignore"))
    if separator in '"\r\n':
        raise InputError("The “sep=” line names a character that cannot separate cells.")

    records = _Records(data, separator, first_row)
    head = list(islice(records, _HEAD_ROWS))
    width = max((_filled_length(row) for row in head), default=0)
    if len(head) == _HEAD_ROWS and not width:
        head.extend(records.through_first_filled(_HEAD_ROWS))
        width = max(map(_filled_length, head))
    check_size(data.count(b"\n") or data.count(b"\r"), width)

    parts = [_transposed(head, width)]
    lengths = [np.array([len(row) for row in head], dtype=np.int32)]
    if width and (rest := _read_even_rest(records, len(head[-1]), width)) is not None:
        parts.append(rest)
        lengths.append(np.full(len(rest[0]), len(head[-1]), dtype=np.int32))
    else:
        while batch := list(islice(records, _BATCH_CELLS // max(width, 1))):
            _check_lengths(batch, width, records.next_row - len(batch))
            parts.append(_transposed(batch, width))
            lengths.append(np.array([len(row) for row in batch], dtype=np.int32))

    columns = fan_out(_joined, list(zip(*parts, strict=True)), threads=len(data) > _SAMPLE_BYTES)
    grid = make_grid(columns, first_row, np.concatenate(lengths))
    if b'"' in data:
        _check_quotes(grid, separator, unpaired=data.count(b'"') % 2 == 1)
    return grid, separator


class _Records:
    """The csv module's rows, keeping count of the bytes and rows behind them."""

    def __init__(self, data: bytes, separator: str, first_row: int) -> None:
        self.data, self.separator = data, separator
        self.position, self.next_row = 0, first_row
        self._reader = csv.reader(self._lines(), delimiter=separator, skipinitialspace=True)

    def _lines(self) -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline=""):
            self.position += len(line.encode())
            if len(line) > _LONG_LINE:  # refused before it becomes millions of cells
                check_size(1, line.count(self.separator) + 1)
            yield line

    def __iter__(self) -> "_Records":
        return self

    def __next__(self) -> list[str]:
        try:
            row = next(self._reader)
        except csv.Error as error:
            raise InputError(
                f"A cell in row {self.next_row:,} is over {csv.field_size_limit():,} characters "
                "long. Usually a quotation mark opens there and is never closed."
            ) from error
        self.next_row += 1
        return row

    def through_first_filled(self, more: int) -> Iterator[list[str]]:
        for row in self:
            yield row
            if _filled_length(row):
                yield from islice(self, more)
                return


def _filled_length(row: list[str]) -> int:
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell.strip()), 0)


def _transposed(rows: list[list[str]], width: int) -> list[pa.ChunkedArray]:
    columns = list(islice(zip_longest(*rows), width))
    columns += [(None,) * len(rows)] * (width - len(columns))
    return [pa.chunked_array([pa.array(column, TEXT)]) for column in columns]


def _read_even_rest(records: _Records, written: int, width: int) -> list[pa.ChunkedArray] | None:
    """The remaining rows at Arrow's speed, or None if they need the more forgiving csv module."""
    data, separator = records.data, records.separator
    has_quotes = b'"' in data
    if records.position == len(data) or written < width or separator == " ":
        return None
    if has_quotes and f'{separator} "'.encode() in data:
        return None
    names = [str(i) for i in range(written)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(data)[records.position :]),
            arrow_csv.ReadOptions(column_names=names, block_size=1 << 22),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=has_quotes, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, TEXT),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    beyond_is_empty = all(column.null_count == len(column) for column in table.columns[width:])
    return table.columns[:width] if beyond_is_empty else None


def _joined(parts: tuple[pa.ChunkedArray, ...]) -> Cells:
    return Cells(tidy(pa.concat_arrays([chunk for part in parts for chunk in part.chunks])))


def too_many_cells(row: int, cells: int, expected: int) -> InputError:
    return InputError(
        f"Row {row:,} has {cells:,} cells where the table has {expected:,} columns. A separator "
        "inside a value, such as the comma in 1,500, needs quotation marks around that value."
    )


def _check_lengths(rows: list[list[str]], width: int, first_row: int) -> None:
    for number, row in enumerate(rows, first_row):
        if len(row) > width and _filled_length(row) > width:
            raise too_many_cells(number, _filled_length(row), width)


def _check_quotes(grid: Grid, separator: str, *, unpaired: bool) -> None:
    """An unclosed quotation mark silently swallows the rows after it into one cell."""
    others = len(grid.columns) - 1
    cell = f"[^{re.escape(separator)}\\r\\n]*"
    whole_row = f"[\\r\\n]{cell}({re.escape(separator)}{cell}){{{min(others, 500)},}}[\\r\\n]"
    if not unpaired and others < 3:
        return
    pattern = f"[\\r\\n]{cell}{re.escape(separator)}" if unpaired else whole_row
    for column in grid.columns:
        characters = np.frombuffer(column.text.buffers()[2] or b"", np.uint8)
        if characters.min(initial=255) > ord("\r"):
            continue
        swallowed = flags(pc.match_substring_regex(column.text, pattern))
        if swallowed.any():
            raise InputError(
                f"A quotation mark opens in row {grid.rows[swallowed.argmax()]:,} and is not "
                "closed there, so the rows below it run into one cell. Close or remove it."
            )
