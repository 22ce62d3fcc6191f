"""Parquet files, with the index that pandas wrote into them."""

import re
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.sizes import check_size, check_unpacked
from shapdash.tables.cells.typed_files import typed_grid
from shapdash.words import quoted_listing

_UNNAMED_LEVEL = re.compile(r"__index_level_\d+__")
_YEARS = range(1800, 2200)


def read_parquet(data: bytes) -> Grid:
    """Read a Parquet file's columns, with their types."""
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        facts = file.metadata
        groups = [facts.row_group(i) for i in range(facts.num_row_groups)]
        check_size(facts.num_rows, facts.num_columns)
        check_unpacked(sum(group.total_byte_size for group in groups))
        nested = [field.name for field in file.schema_arrow if not _is_plain(field.type)]
        names = [name for name in file.schema_arrow.names if name not in nested]
        # As dictionaries, a long text repeated in every row can be measured before it is expanded.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names).read(names)
        check_unpacked(sum(map(_expanded_bytes, table.columns)))
        frame = _without_period_types(table).to_pandas(ignore_metadata=True, date_as_object=False)
        frame = _with_index_first(frame, file.schema_arrow.pandas_metadata or {})
    except InputError:
        raise
    except (pa.ArrowException, OSError, OverflowError, KeyError, TypeError, ValueError) as error:
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from error
    sentence = f"Left out, as they hold lists or binary data: {quoted_listing(nested)}."
    return typed_grid(frame, "Parquet", [Note(sentence, "left out")] if nested else [])


def _is_plain(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_plain(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType):
        return _is_plain(kind.storage_type) or kind == pa.uuid()
    return not (pa.types.is_nested(kind) or "binary" in str(kind))


def _expanded_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.nbytes)
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def _without_period_types(table: pa.Table) -> pa.Table:
    """Write pandas' periods as text, such as 2024Q1. They are stored as counts from 1970."""
    for column in (table.schema.pandas_metadata or {}).get("columns", ()):
        name, dtype = column.get("field_name"), str(column.get("numpy_type"))
        if dtype.startswith("period[") and name in table.column_names:
            counts = table[name].cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
            periods = pd.arrays.PeriodArray(counts, dtype=pd.api.types.pandas_dtype(dtype))
            text = pa.array(pd.Series(periods).astype("str"))
            table = table.set_column(table.column_names.index(name), name, text)
    return table


def _with_index_first(frame: pd.DataFrame, metadata: dict[str, Any]) -> pd.DataFrame:
    """Make the index the first columns, as in a CSV file, unless it only numbers the rows."""
    levels = []
    for level in metadata.get("index_columns", ()):
        if isinstance(level, dict):  # a range is stored only as its ends
            numbers = range(level["start"], level["stop"], level["step"])
            if len(numbers) == len(frame):  # else another program has since changed the rows
                levels.append(pd.Series(numbers, name=level["name"]))
        elif level in frame:
            levels.append(frame.pop(level))
    kept = []
    for level in levels:
        if level.name is not None and not _UNNAMED_LEVEL.fullmatch(str(level.name)):
            if level.name not in frame or not level.equals(frame[level.name]):
                kept.append(level)
        elif not _numbers_rows(level) and not _repeats_a_column(level, frame):
            kept.append(level.rename("Index"))
    # Spark and Dask leave this column in the file, without the metadata that explains it.
    frame = frame.drop(columns=[name for name in frame if _UNNAMED_LEVEL.fullmatch(str(name))])
    return pd.concat([*kept, frame], axis=1) if kept else frame


def _numbers_rows(level: pd.Series) -> bool:
    """Tell whether an unnamed index is the default one, perhaps filtered, and not years."""
    if level.dtype.kind not in "iu":
        return False
    return not (level.min() in _YEARS and level.max() in _YEARS and level.nunique() <= 100)


def _repeats_a_column(level: pd.Series, frame: pd.DataFrame) -> bool:
    """Tell whether the index was set from a column that is still there."""
    return any(level.equals(column) for _, column in frame.items())
