"""Parquet and SPSS files, whose columns already have names and types."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyreadstat

from shapdash import limits
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.cells.sizes import check_size, check_unpacked
from shapdash.tables.questions import Question
from shapdash.tables.text import TEXT, tidy
from shapdash.words import quoted, quoted_listing

_ENCODING_TROUBLE = ("encoding", "character set", "codec")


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
        kept = [
            i for i, name in enumerate(table.column_names) if not name.startswith("__index_level_")
        ]
        frame = table.select(kept).to_pandas(ignore_metadata=True, date_as_object=False)
        sentence = Note(
            f"Left out, as they hold lists or binary data: {quoted_listing(nested)}.", "left out"
        )
        return _grid(frame, "Parquet", [sentence] if nested else [])
    except (pa.ArrowException, OSError, UnicodeError, OverflowError) as error:
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from error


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


def read_spss(data: bytes, encoding: str | None) -> Grid:
    """Codes are kept in place of their labels, so that a labelled scale stays numeric."""
    try:
        frame, facts, notes = _load_spss(data, encoding)
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, TypeError, ValueError) as error:
        # In a wrong encoding the names come out empty, and pyreadstat raises a TypeError.
        garbled = isinstance(error, TypeError) and encoding is not None
        if not (garbled or any(word in str(error) for word in _ENCODING_TROUBLE)):
            raise InputError(f"The SPSS file cannot be read: {error}. Save it again.") from error
        tried = quoted(encoding) if encoding else "the encoding that it declares"
        likely = {"cp1252": "Western European", "utf-8": "UTF-8"}
        raise Question(
            f"The SPSS file's text is not in {tried}. Choose its encoding.",
            tuple(Choice(likely[name], {"encoding": name}) for name in likely if name != encoding),
        ) from error
    if facts.missing_ranges:
        coded = quoted_listing(facts.missing_ranges)
        notes.append(Note(f"SPSS missing codes count as missing in {coded}.", "values"))
    labels = {name: label for name, label in facts.column_names_to_labels.items() if label}
    grid = _grid(frame, "SPSS", notes)
    return replace(grid, labels=labels, value_labels=facts.variable_value_labels, encoding=encoding)


def _load_spss(data: bytes, encoding: str | None) -> tuple[pd.DataFrame, Any, list[Note]]:
    def load(**options: Any) -> tuple[pd.DataFrame, Any]:
        return pyreadstat.read_sav(io.BytesIO(data), encoding=encoding, **options)

    facts = load(metadataonly=True, user_missing=True)[1]
    columns = max(1, facts.number_columns or 0)
    check_size(facts.number_rows or 0, columns)
    # A file need not declare its number of rows.
    most_rows = limits.CELLS // columns + 1 if facts.number_rows is None else 0
    notes = []
    try:
        frame = load(row_limit=most_rows)[0]
    except OverflowError:
        formats = facts.original_variable_types
        dates = [
            name for name in formats if any(w in formats[name] for w in ("DATE", "TIME", "YMD"))
        ]
        frame = load(row_limit=most_rows, disable_datetime_conversion=True)[0].drop(columns=dates)
        notes.append(
            Note(f"Left out, as a date is out of range: {quoted_listing(dates)}.", "left out")
        )
    check_size(len(frame), columns)
    return frame, facts, notes


def _grid(frame: pd.DataFrame, name: str, notes: list[Note]) -> Grid:
    if frame.empty:
        raise InputError(" ".join(["The file has no rows of data.", *notes]))
    return Grid(
        [_cells(column) for _, column in frame.items()],
        np.arange(1, len(frame) + 1),
        names=tuple(str(column).strip() for column in frame.columns),
        format=name,
        notes=tuple(notes),
    )


def _cells(column: pd.Series) -> Cells:
    numeric = is_numeric(column)
    if numeric or column.dtype.kind in "mM":
        native = column.to_numpy(float, na_value=np.nan) if numeric else None
        return Cells(pa.nulls(len(column), TEXT), native, column)
    return Cells(tidy(pa.table({"": column.astype("str")})[0].combine_chunks().cast(TEXT)))
