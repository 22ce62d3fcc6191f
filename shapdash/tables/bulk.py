"""A short cut for large, clean text files.

The top of the file is read in the usual way. If that finds nothing to remark on, Arrow parses the
whole file straight into those types, never holding its numbers as text. At any surprise this
gives up, and the usual way reads it all.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from shapdash import limits
from shapdash.errors import InputError
from shapdash.parallel import fan_out
from shapdash.tables.delimited import read_delimited
from shapdash.tables.grid import TEXT, Cells, tidy
from shapdash.tables.layout import table_from_grid
from shapdash.tables.numerals import MISSING_WORDS
from shapdash.tables.table import MEASUREMENTS, Table, check_size
from shapdash.tables.totals import ANY_LABEL
from shapdash.tables.values import MARK_NAMES, Marks, convert_columns, marks_for

WORTH_TRYING = 2_000_000
_TOP_BYTES = 100_000
_NULLS = ["", *MISSING_WORDS, *(word.upper() for word in MISSING_WORDS), "NaN"]
_LABELS = pa.dictionary(pa.int32(), pa.string())


def read_bulk(data: bytes, header_row: int | None, decimal: str | None) -> tuple[Table, str] | None:
    """The table and its separator, from UTF-8."""
    cut = data.find(b"\n", _TOP_BYTES) + 1
    if not cut or data.count(b'"', 0, cut) % 2 or b', "' in data[:cut]:
        return None
    try:
        grid, separator = read_delimited(data[:cut])
        top = table_from_grid(grid, header_row, marks_for(decimal, separator), MEASUREMENTS)
    except InputError:
        return None
    names = list(top.frame.columns)
    if top.notes or not top.has_header or separator == " " or len(names) != len(grid.columns):
        return None
    if top.frame.size * len(data) / cut > limits.CELLS / 2:
        check_size(data.count(b"\n") - 1, len(names))

    has_quotes = data.find(b'"', data.find(b"\n")) > 0
    mark = next(mark for mark, name in MARK_NAMES.items() if name == top.description)
    try:
        parsed = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                column_names=names, skip_rows=int(top.rows[0]) - 1, block_size=1 << 20
            ),
            arrow_csv.ParseOptions(
                delimiter=separator, ignore_empty_lines=False, newlines_in_values=has_quotes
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
    if pa.int64() in parsed.schema.types and _may_hold_codes(data, separator):
        return None
    cleaned = fan_out(partial(_clean, marks=Marks(mark)), parsed.columns)
    columns = dict(zip(names, cleaned, strict=True))
    if any(column is None for column in columns.values()):
        return None
    frame = pd.DataFrame(columns, copy=False)
    if _may_hold_other_rows(frame):
        return None
    return replace(top, frame=frame, rows=np.arange(len(frame)) + top.rows[0]), separator


def _arrow_type(column: pd.Series) -> pa.DataType:
    """Whole numbers stay whole, since the top has not shown what a later 1.500 would mean."""
    if column.dtype.kind not in "if":
        return _LABELS
    return pa.int64() if (column.dropna() % 1 == 0).all() else pa.float64()


def _clean(column: pa.ChunkedArray, marks: Marks) -> pd.Series | None:
    """The column, if the usual way would have nothing to change or say."""
    if column.type != _LABELS:
        values = np.require(column.to_numpy(), requirements="W")
        return None if np.isinf(values).any() else pd.Series(values, copy=False)
    coded = column.unify_dictionaries().combine_chunks()
    labels = tidy(coded.dictionary.cast(TEXT))
    converted, _, notes = convert_columns({"": Cells(labels)}, np.arange(len(labels)), marks)
    odd = pc.any(pc.match_substring_regex(labels, f'[\\r\\n]|^"|{ANY_LABEL}')).as_py()
    if notes or odd or converted[""].dtype.kind in "if":
        return None
    return pd.Series(labels.take(coded.indices), dtype="str")


def _may_hold_codes(data: bytes, separator: str) -> bool:
    """Arrow reads 007 as 7, so only the text can show a cell that starts that way."""
    ends = pa.py_buffer(np.array([0, len(data)], dtype=np.int64))
    text = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])
    return bool(pc.match_substring_regex(text, rf'[\n{separator}][ "]*0\d\d')[0].as_py())


def _may_hold_other_rows(frame: pd.DataFrame) -> bool:
    """Empty rows anywhere, or a footnote or totals row at the end."""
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
