"""CSV, TSV and other delimited text, cut into a grid.

The file is cut into blocks. Arrow reads a block's rows of the usual length, fast, and hands over
the odd ones, such as a title. The csv module reads anything, slowly: it gets those odd rows, and
any block that does not suit Arrow.
"""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from shapdash import limits
from shapdash.arrays import Ints
from shapdash.errors import InputError
from shapdash.memory import trim_allocators
from shapdash.parallel import Progress, fan_out, stage
from shapdash.tables.cells.grid import CELLS_WORTH_THREADS, ROWS_WORTH_TRIMMING, Cells, Grid
from shapdash.tables.cells.separators import find_separator
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.text import TEXT, characters, has_character, matches, tidy, tidy_encoded

_SEPARATOR_LINE = re.compile(rb'"?sep=([^"\r\n\x80-\xff])"?[,;\t|]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SAMPLE_BYTES = 200_000
_BLOCK_BYTES = 1 << 20
_SMALL_BYTES = 1 << 14
_BATCH_ROWS = 2_000
_SAMPLE_ROWS = 100
_PLAINLY_RAGGED = 0.4
_ROWS_WORTH_ENCODING = 2_000
_REPEATS_WORTH_ENCODING = 4
_MOST_LINES_IN_A_CELL = 500


@dataclass(frozen=True)
class _Rows:
    columns: list[pa.Array | None]
    """Up to the last that holds anything."""
    lengths: Ints
    ends_in_quotes: bool = False
    overlong: bool = False
    """Whether reading stopped after these rows, at a cell too long for the csv module."""

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def usual(self) -> "_Rows":
        return self

    def pop_column(self, place: int) -> pa.Array:
        """Hand a column over, so that a large file's cells are never all in memory twice."""
        if place >= self.width:
            return pa.nulls(len(self.lengths), TEXT)
        column, self.columns[place] = self.columns[place], None
        return column

    def repetitive_columns(self) -> list[int]:
        """Find the columns that take much less room and work if they are dictionary-encoded."""
        if len(self.lengths) < _ROWS_WORTH_ENCODING:
            return []
        most = len(self.lengths) / _REPEATS_WORTH_ENCODING
        return [i for i, cells in enumerate(self.columns) if len(pc.unique(cells)) <= most]

    def encode(self, places: list[int]) -> None:
        for place in places:
            if place < self.width:
                self.columns[place] = pc.dictionary_encode(self.columns[place])


class _MixedRows:
    """Rows of the usual length, with odd ones among them.

    A column is merged only when it is asked for, which is after the table's size is checked: one
    very long row would otherwise fill the memory with empty cells.
    """

    def __init__(self, usual: _Rows, odd: _Rows, odd_positions: Ints) -> None:
        self.usual, self._odd = usual, odd
        usual_count, odd_count = len(usual.lengths), len(odd.lengths)
        usual_rows_above = odd_positions - np.arange(odd_count)
        self._order = np.insert(
            np.arange(usual_count, dtype=np.int32),
            usual_rows_above,
            np.arange(odd_count) + usual_count,
        )
        self.lengths = np.concatenate([usual.lengths, odd.lengths])[self._order]
        self.width = max(usual.width, odd.width)
        self.ends_in_quotes = usual.ends_in_quotes
        self.overlong = False

    def pop_column(self, place: int) -> pa.Array:
        both = _joined([self.usual.pop_column(place), self._odd.pop_column(place)])
        return both.take(self._order)


_Part: TypeAlias = _Rows | _MixedRows


def read_delimited(data: bytes, separator: str | None, progress: Progress = None) -> Grid:
    """`data` is UTF-8, with or without its byte order mark."""
    first_row, start = 1, len(BOM_UTF8) if data.startswith(BOM_UTF8) else 0
    declared = _SEPARATOR_LINE.match(data, start)
    if declared:
        separator, start, first_row = separator or declared[1].decode(), declared.end(), 2
    sample = data[start : start + _SAMPLE_BYTES].decode(errors="ignore")
    separator = separator or find_separator(sample)
    parts = _read_blocks(data, start, separator, stage(progress, 0, 0.8))

    height = 0
    for part in parts:
        height += len(part.lengths)
        if part.overlong:
            raise InputError(
                f"A cell in row {first_row + height:,} is over {csv.field_size_limit():,} "
                "characters long. Usually a quotation mark opens there and is never closed."
            )
    width = max((part.width for part in parts), default=0)
    check_size(height, width)
    columns = fan_out(
        partial(_column, parts),
        range(width),
        stage(progress, 0.8, 1),
        threads=height * width > CELLS_WORTH_THREADS,
    )
    lengths = np.concatenate([np.zeros(0, np.int32), *(part.lengths for part in parts)])
    grid = Grid(columns, np.arange(height) + first_row, lengths, separator=separator)
    quotes = _count(data, b'"', start, len(data))
    if quotes:
        _check_quotes(grid, separator, unpaired=quotes % 2 == 1)
    return grid


def _read_blocks(data: bytes, first: int, separator: str, progress: Progress) -> Sequence[_Part]:
    spans, start = [], first
    while start < len(data):
        stop = _block_end(data, start)
        spans.append((start, stop))
        start = stop
    parts = _read_span(data, separator, spans[0]) if spans else []
    if len(spans) > 1:
        widths = np.concatenate([np.minimum(p.lengths, p.width) for p in parts])
        usual = int(np.median(widths)) if len(widths) else 0
        if usual * len(widths) * len(spans) > limits.CELLS / 2:
            check_size(_count(data, b"\n", first, len(data)), usual)
        repetitive = parts[0].usual.repetitive_columns() if parts else []

        def read(span: tuple[int, int]) -> list[_Part]:
            block = _read_span(data, separator, span)
            for part in block:
                part.usual.encode(repetitive)
            return block

        parts += [part for block in fan_out(read, spans[1:], progress) for part in block]
    if any(part.ends_in_quotes for part in parts[:-1]):
        # A stray quotation mark, as in 6'3", made a cut fall inside a cell of several lines.
        return list(_by_csv_module(data[first:], separator))
    return parts


def _block_end(data: bytes, start: int) -> int:
    """Find the first line end, a block further on, that seems to be outside quotation marks."""
    end = first = data.find(b"\n", start + _BLOCK_BYTES) + 1 or len(data)
    quotes = _count(data, b'"', start, end)
    for _ in range(_MOST_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return end
        start, end = end, data.find(b"\n", end) + 1 or len(data)
        quotes += data.count(b'"', start, end)
    return first


def _count(data: bytes, character: bytes, start: int, stop: int) -> int:
    """Count a character between two places. NumPy is several times quicker than `bytes.count`."""
    if data.find(character, start, stop) < 0:
        return 0
    codes = np.frombuffer(data, np.uint8)[start:stop]
    pieces = (codes[at : at + _BLOCK_BYTES] for at in range(0, len(codes), _BLOCK_BYTES))
    return sum(int(np.count_nonzero(piece == ord(character))) for piece in pieces)


def _read_span(data: bytes, separator: str, span: tuple[int, int]) -> list[_Part]:
    start, stop = span
    block = data[start:stop]
    # Arrow takes longer to start than a small block takes to read, and it cannot take a run of
    # spaces for one separator.
    if len(block) > _SMALL_BYTES and separator != " ":
        rows = _by_arrow(block, separator)
        if rows is not None:
            return [rows]
    return list(_by_csv_module(block, separator))


def _by_arrow(block: bytes, separator: str) -> _Part | None:
    """Read a block, or return None if the csv module had better read all of it."""
    width, odd_share = _usual_length(block, separator)
    if not 0 < width <= limits.COLUMNS:
        return None
    if odd_share > _PLAINLY_RAGGED and odd_share * _line_count(block) > _BATCH_ROWS:
        return None  # Arrow would only give up half way
    # Arrow fills every empty line out to the full width, before the size can be checked.
    if width * len(block) > limits.CELLS and width * _line_count(block) > limits.CELLS:
        return None
    try:
        table, odd_rows = _arrow_table(block, separator, width)
    except pa.ArrowInvalid:
        return None
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    if table.num_rows == 0 or _is_misled_by_spaces(block, separator, columns, odd_rows):
        return None
    is_open = _is_open(columns[-1][-1].as_py() or "", block)
    while columns and columns[-1].null_count == table.num_rows:
        columns.pop()
    usual = _Rows(columns, np.full(table.num_rows, width, np.int32), is_open)
    if not odd_rows:
        return usual

    odd = next(_by_csv_module("".join(row.text + "\n" for row in odd_rows).encode(), separator))
    if odd.overlong or odd.ends_in_quotes or len(odd.lengths) != len(odd_rows):
        return None  # a cell runs on past the place where Arrow ended its row
    # Arrow numbers rows from 1, and counts a row once however many lines its cells have.
    return _MixedRows(usual, odd, np.array([row.number - 1 for row in odd_rows]))


def _arrow_table(
    block: bytes, separator: str, width: int
) -> tuple[pa.Table, list[arrow_csv.InvalidRow]]:
    """Read the rows of `width` cells, and set the others aside.

    Each of those costs a call into Python, so past one batch of them this raises `ArrowInvalid`.
    """
    odd_rows: list[arrow_csv.InvalidRow] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        odd_rows.append(row)
        return "skip" if len(odd_rows) <= _BATCH_ROWS else "error"

    names, has_quotes = [str(place) for place in range(width)], b'"' in block
    table = arrow_csv.read_csv(
        pa.BufferReader(block),
        # With threads of its own, Arrow would not know the odd rows' numbers.
        arrow_csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
        arrow_csv.ParseOptions(
            delimiter=separator,
            quote_char='"' if has_quotes else False,  # Arrow is quicker if it need not look
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, TEXT),
            null_values=[""],
            strings_can_be_null=True,
        ),
    )
    return table, odd_rows


def _usual_length(block: bytes, separator: str) -> tuple[int, float]:
    """Among the first rows, find the length that holds the most cells, and the others' share."""
    sample = _records(block[: csv.field_size_limit()], separator)
    lengths = [len(row) for row in islice(sample, _SAMPLE_ROWS)]
    usual = int(np.bincount(lengths, weights=lengths).argmax())
    return usual, 1 - lengths.count(usual) / len(lengths)


def _line_count(block: bytes) -> int:
    """Count the commoner kind of line end."""
    return max(_count(block, end, 0, len(block)) for end in (b"\r", b"\n"))


def _is_misled_by_spaces(
    block: bytes, separator: str, columns: list[pa.Array], odd_rows: list[arrow_csv.InvalidRow]
) -> bool:
    """Tell whether it matters that Arrow takes a quotation mark after a space for text.

    It does not inside a quoted cell, nor in an odd row of one line, which is read again anyway.
    """
    spaced_quote = rb' "(?<![^ \r\n%b] ")' % re.escape(separator.encode())
    if b'"' not in block or not re.search(spaced_quote, block):
        return False
    if any("\n" in row.text or "\r" in row.text for row in odd_rows):
        return True
    return any(has_character(cells, '"') and matches(cells, '^ +"').any() for cells in columns)


def _is_open(last_cell: str, block: bytes) -> bool:
    """Tell whether the block's last line break may have been read as part of a quoted cell."""
    if not last_cell.endswith("\n"):
        return False
    # A quotation mark alone on the last line closes the cell, unless it is the one that opens it.
    is_closed = block.rstrip(b"\r\n").endswith(b'\n"') and last_cell.strip("\r\n") != ""
    return not is_closed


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
        height += len(rows)
        check_size(height, len(columns))
        yield _Rows(
            [pa.array(column, TEXT) for column in columns],
            np.array([len(row) for row in rows], np.int32),
            bool(rows and rows[-1]) and _is_open(rows[-1][-1], block),
            overlong,
        )


def _column(parts: Sequence[_Part], place: int) -> Cells:
    whole = _joined([part.pop_column(place) for part in parts])
    if len(whole) > ROWS_WORTH_TRIMMING:
        trim_allocators()  # the pieces' room is too scattered for reuse
    return Cells(tidy(whole) if whole.type == TEXT else tidy_encoded(whole))


def _joined(pieces: list[pa.Array]) -> pa.Array:
    """Join a column's pieces. If any is dictionary-encoded, so is the whole."""
    if any(piece.type != TEXT for piece in pieces):
        pieces = [piece.dictionary_encode() if piece.type == TEXT else piece for piece in pieces]
    return pa.concat_arrays(pieces)


def _check_quotes(grid: Grid, separator: str, *, unpaired: bool) -> None:
    """An unclosed quotation mark silently swallows the rows after it into one cell."""
    others = len(grid.columns) - 1
    cell = f"[^{re.escape(separator)}\\r\\n]*"
    whole_row = f"[\\r\\n]{cell}({re.escape(separator)}{cell}){{{min(others, 500)},}}[\\r\\n]"
    if not unpaired and others < 3:
        return
    pattern = f"[\\r\\n]{cell}{re.escape(separator)}" if unpaired else whole_row
    for column in grid.columns:
        if characters(column.wordings).min(initial=255) > ord("\r"):
            continue
        swallowed = matches(column.text, pattern)
        if swallowed.any():
            raise InputError(
                f"A quotation mark opens in row {grid.rows[swallowed.argmax()]:,} and is not "
                "closed there, so the rows below it run into one cell. Close or remove it."
            )
