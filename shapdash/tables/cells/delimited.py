"""CSV, TSV and other delimited text, cut into a grid.

Arrow reads rows of equal length, fast. The csv module reads anything, slowly. So the file is cut
into blocks, and a block that Arrow refuses is halved until the uneven rows are in a small one.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from shapdash import limits
from shapdash.arrays import Ints
from shapdash.errors import InputError
from shapdash.parallel import Progress, fan_out, stage
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.cells.separators import find_separator
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.text import TEXT, characters, matches, tidy

_SEPARATOR_LINE = re.compile(rb'"?sep=([^"\r\n\x80-\xff])"?[,;\t|]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_BYTES = 200_000
_BLOCK_BYTES = 1 << 21
_SMALL_BYTES = 1 << 14
_BATCH_ROWS = 2_000
_MOST_LINES_IN_A_CELL = 500


@dataclass(frozen=True)
class _Rows:
    columns: list[pa.Array]
    """Up to the last that holds anything."""
    lengths: Ints
    ends_in_quotes: bool = False
    overlong: bool = False
    """Whether reading stopped after these rows, at a cell too long for the csv module."""


def read_delimited(data: bytes, separator: str | None, progress: Progress = None) -> Grid:
    """`data` is UTF-8."""
    first_row = 1
    if declared := _SEPARATOR_LINE.match(data):
        separator, data, first_row = separator or declared[1].decode(), data[declared.end() :], 2
    separator = separator or find_separator(data[:_SAMPLE_BYTES].decode(errors="ignore"))
    parts = _read_blocks(data, separator, stage(progress, 0, 0.8))

    height = 0
    for part in parts:
        height += len(part.lengths)
        if part.overlong:
            raise InputError(
                f"A cell in row {first_row + height:,} is over {csv.field_size_limit():,} "
                "characters long. Usually a quotation mark opens there and is never closed."
            )
    width = max((len(part.columns) for part in parts), default=0)
    check_size(height, width)
    columns = fan_out(
        partial(_column, parts),
        range(width),
        stage(progress, 0.8, 1),
        threads=len(data) > _BLOCK_BYTES,
    )
    lengths = np.concatenate([np.zeros(0, np.int32), *(part.lengths for part in parts)])
    grid = Grid(columns, np.arange(height) + first_row, lengths, separator=separator)
    if b'"' in data:
        _check_quotes(grid, separator, unpaired=data.count(b'"') % 2 == 1)
    return grid


def _read_blocks(data: bytes, separator: str, progress: Progress) -> list[_Rows]:
    spans, start = [], 0
    while start < len(data):
        spans.append((start, start := _row_end(data, start, start + _BLOCK_BYTES, len(data))))
    read = partial(_read_span, data, separator)
    parts = read(spans[0]) if spans else []
    if len(spans) > 1:
        widths = np.concatenate([np.minimum(p.lengths, len(p.columns)) for p in parts])
        usual = int(np.median(widths)) if len(widths) else 0
        if usual * len(widths) * len(spans) > limits.CELLS / 2:
            check_size(data.count(b"\n"), usual)
        parts += [part for block in fan_out(read, spans[1:], progress) for part in block]
    if any(part.ends_in_quotes for part in parts[:-1]):
        # A stray quotation mark, as in 6'3", made a cut fall inside a cell of several lines.
        return list(_by_csv_module(data, separator))
    return parts


def _row_end(data: bytes, start: int, least: int, stop: int) -> int:
    """The first line end from `least` on that seems to be outside quotation marks."""
    end = first = data.find(b"\n", least, stop) + 1 or stop
    quotes = data.count(b'"', start, end) if data.find(b'"', start, end) >= 0 else 0
    for _ in range(_MOST_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return end
        start, end = end, data.find(b"\n", end, stop) + 1 or stop
        quotes += data.count(b'"', start, end)
    return first


def _read_span(data: bytes, separator: str, span: tuple[int, int]) -> list[_Rows]:
    start, stop = span
    if stop - start > _SMALL_BYTES and separator != " ":
        if rows := _by_arrow(data[start:stop], separator):
            return [rows]
        if (middle := _row_end(data, start, (start + stop) // 2, stop)) < stop:
            halves = (start, middle), (middle, stop)
            return [rows for half in halves for rows in _read_span(data, separator, half)]
    return list(_by_csv_module(data[start:stop], separator))


def _by_arrow(block: bytes, separator: str) -> _Rows | None:
    has_quotes = b'"' in block
    if has_quotes and re.search(rb' "(?<![^ \r\n%b] ")' % re.escape(separator.encode()), block):
        return None  # Arrow takes a quotation mark after a space for text
    width = len(next(_records(block[: csv.field_size_limit()], separator), ()))
    if not 0 < width <= limits.COLUMNS:
        return None
    names = [str(place) for place in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(block),
            arrow_csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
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
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    is_open = _is_open(columns[-1][-1].as_py() or "", block)
    while columns and columns[-1].null_count == table.num_rows:
        columns.pop()
    return _Rows(columns, np.full(table.num_rows, width, np.int32), is_open)


def _is_open(last_cell: str, block: bytes) -> bool:
    """Whether the block's last line break was read as part of a quoted cell."""
    return last_cell.endswith("\n") and not block.rstrip(b"\r\n").endswith(b'\n"')


def _records(block: bytes, separator: str) -> Iterator[list[str]]:
    def lines() -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(block), "utf-8", "ignore", newline=""):
            if len(line) > 1_000_000:  # refused before it becomes millions of cells
                check_size(1, line.count(separator) + 1)
            yield line

    return csv.reader(lines(), delimiter=separator, skipinitialspace=True)


def _by_csv_module(block: bytes, separator: str) -> Iterator[_Rows]:
    records, overlong, height = _records(block, separator), False, 0
    while not overlong:
        rows: list[list[str]] = []
        try:
            rows.extend(islice(records, _BATCH_ROWS))
        except csv.Error:
            overlong = True
        if not rows and not overlong:
            return
        columns = list(zip_longest(*rows))
        while columns and not any(cell and cell.strip() for cell in columns[-1]):
            columns.pop()
        check_size(height := height + len(rows), len(columns))
        yield _Rows(
            [pa.array(column, TEXT) for column in columns],
            np.array([len(row) for row in rows], np.int32),
            bool(rows and rows[-1]) and _is_open(rows[-1][-1], block),
            overlong,
        )


def _column(parts: list[_Rows], place: int) -> Cells:
    pieces = [
        part.columns[place] if place < len(part.columns) else pa.nulls(len(part.lengths), TEXT)
        for part in parts
    ]
    return Cells(tidy(pa.concat_arrays(pieces)))


def _check_quotes(grid: Grid, separator: str, *, unpaired: bool) -> None:
    """An unclosed quotation mark silently swallows the rows after it into one cell."""
    others = len(grid.columns) - 1
    cell = f"[^{re.escape(separator)}\\r\\n]*"
    whole_row = f"[\\r\\n]{cell}({re.escape(separator)}{cell}){{{min(others, 500)},}}[\\r\\n]"
    if not unpaired and others < 3:
        return
    pattern = f"[\\r\\n]{cell}{re.escape(separator)}" if unpaired else whole_row
    for column in grid.columns:
        if characters(column.text).min(initial=255) > ord("\r"):
            continue
        swallowed = matches(column.text, pattern)
        if swallowed.any():
            raise InputError(
                f"A quotation mark opens in row {grid.rows[swallowed.argmax()]:,} and is not "
                "closed there, so the rows below it run into one cell. Close or remove it."
            )
