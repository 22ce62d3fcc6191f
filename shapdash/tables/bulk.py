"""A short cut for large, clean text files.

The two ends of the file are read in the usual way. If that finds nothing to remark on, Arrow parses
the whole file straight into those types. At any surprise this gives up, and the usual way reads it.
"""

from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from shapdash import limits
from shapdash.errors import InputError
from shapdash.parallel import fan_out
from shapdash.tables.delimited import read_delimited
from shapdash.tables.footer import MOST_FOOTER_ROWS
from shapdash.tables.grid import TEXT, Cells, tidy
from shapdash.tables.labels import seems_all_words
from shapdash.tables.layout import table_from_grid
from shapdash.tables.numerals import MISSING_WORDS
from shapdash.tables.table import MEASUREMENTS, Table, check_size
from shapdash.tables.totals import ANY_LABEL
from shapdash.tables.values import Marks, convert_columns, marks_for

WORTH_TRYING = 2_000_000
_TOP_BYTES = 100_000
_NULLS = ["", *MISSING_WORDS, *(word.upper() for word in MISSING_WORDS), "NaN"]
# Two kinds of Arrow text, so that a parsed column tells which it holds.
_DIGITS = pa.string()
_LABELS = TEXT


def read_bulk(data: bytes, header_row: int | None, decimal: str | None) -> tuple[Table, str] | None:
    """The table and its separator, from UTF-8."""
    cut = data.find(b"\n", _TOP_BYTES) + 1
    if not cut or data.count(b'"', 0, cut) % 2 or b', "' in data[:cut]:
        return None
    ends = data[:cut] + _last_lines(data, cut)
    try:
        grid, separator = read_delimited(ends)
        top = table_from_grid(grid, header_row, marks_for(decimal, separator), MEASUREMENTS)
    except InputError:
        return None
    names = list(top.frame.columns)
    if top.notes or not top.has_header or separator == " " or len(names) != len(grid.columns):
        return None
    if top.frame.size * len(data) / len(ends) > limits.CELLS / 2:
        check_size(data.count(b"\n") - 1, len(names))

    # Unwarned, Arrow misreads a quoted line break that falls between two of its blocks.
    has_quotes = data.find(b'"', data.find(b"\n")) > 0
    mark = top.decimal
    try:
        parsed = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=int(top.rows[0]) - 1, block_size=1 << 20
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False,
                column_types={name: _arrow_type(column) for name, column in top.frame.items()},
                null_values=_NULLS,
                decimal_point=mark,
            ),
        )
    except pa.ArrowInvalid:
        return None
    check_size(parsed.num_rows, len(names))
    cleaned = fan_out(partial(_clean, marks=Marks(mark)), parsed.columns)
    columns = dict(zip(names, cleaned, strict=True))
    if any(column is None for column in columns.values()):
        return None
    frame = pd.DataFrame(columns, copy=False)
    if _may_hold_other_rows(frame):
        return None
    return replace(top, frame=frame, rows=np.arange(len(frame)) + top.rows[0]), separator


def _last_lines(data: bytes, earliest: int) -> bytes:
    """As many as a footnote may take."""
    start = len(data)
    for _ in range(MOST_FOOTER_ROWS + 1):
        start = max(data.rfind(b"\n", 0, start - 1) + 1, earliest)
    return data[start:]


def _arrow_type(column: pd.Series) -> pa.DataType:
    """Whole numbers come as text: Arrow would read a later 007 as 7, and 1.500 is in doubt."""
    if column.dtype.kind not in "if":
        return _LABELS
    return pa.float64() if (column.to_numpy() % 1 > 0).any() else _DIGITS


def _clean(column: pa.ChunkedArray, marks: Marks) -> pd.Series | None:
    """The column, if the usual way would have nothing to change or say."""
    if column.type == _LABELS:
        return _labels(column, marks)
    numbers = _whole_numbers(column) if column.type == _DIGITS else column
    if numbers is None:
        return None
    values = np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in numbers.chunks])
    only_gaps = len(values) - np.count_nonzero(np.isfinite(values)) == numbers.null_count
    return pd.Series(values, copy=False) if only_gaps else None


def _whole_numbers(text: pa.ChunkedArray) -> pa.ChunkedArray | None:
    """Gaps and padding are looked for only where the cast fails, since each look takes as long."""
    if (numbers := _integers(text)) is None:
        numbers = _integers(_with_gaps(text))
    if numbers is None:
        text = pc.ascii_trim(text, " ")
        numbers = _integers(_with_gaps(text))
    long = text.filter(pc.greater(pc.binary_length(text), 2))
    has_codes = pc.any(pc.starts_with(long, "0")).as_py()  # such as 007 or 0x1F
    return None if has_codes else numbers


def _with_gaps(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(text, pa.array(_NULLS)), None, text)


def _integers(text: pa.ChunkedArray) -> pa.ChunkedArray | None:
    try:
        return text.cast(pa.int64())
    except pa.ArrowInvalid:
        return None


def _labels(column: pa.ChunkedArray, marks: Marks) -> pd.Series | None:
    written = column.unique()
    labels = tidy(written)
    if pc.any(pc.match_substring_regex(labels, f'[\\r\\n]|^"|{ANY_LABEL}')).as_py():
        return None
    if not labels.equals(written):
        column = labels.take(pc.index_in(column, written))
    # Among numbers, what the column holds depends on how often each label occurs.
    judged = labels if seems_all_words(column) else column.combine_chunks()
    converted, _, notes = convert_columns({"": Cells(judged)}, np.arange(len(judged)), marks)
    if notes or converted[""].dtype.kind in "if":
        return None
    return pd.Series(column, dtype="str")


def _may_hold_other_rows(frame: pd.DataFrame) -> bool:
    """The header again or empty rows anywhere, or a footnote or totals row at the end."""
    labels = (column for _, column in frame.items() if column.dtype.kind not in "if")
    if any((column == column.name).any() for column in islice(labels, 1)):
        return True
    empty = np.ones(len(frame), dtype=bool)
    for _, column in frame.items():
        if not (empty := empty & column.isna().to_numpy()).any():
            break
    if empty.any() or frame.iloc[-1].isna().mean() >= 0.5:
        return True
    last = [(column.iloc[-1], column) for _, column in frame.items() if column.dtype.kind in "if"]
    given = [(value, column) for value, column in last if value and not pd.isna(value)][:2]
    return bool(given) and all(
        np.isclose(2 * value, column.sum(), rtol=1e-2) for value, column in given
    )
