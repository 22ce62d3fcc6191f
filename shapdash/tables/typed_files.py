"""Parquet and SPSS files, whose columns already have names and types."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pyreadstat

from shapdash import limits
from shapdash.errors import InputError
from shapdash.tables.table import check_size, check_unpacked
from shapdash.words import quoted_listing


def read_parquet(data: bytes) -> tuple[pd.DataFrame, list[str]]:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        facts = file.metadata
        groups = [facts.row_group(i) for i in range(facts.num_row_groups)]
        check_size(facts.num_rows, facts.num_columns)
        check_unpacked(sum(group.total_byte_size for group in groups))
        nested = [field.name for field in file.schema_arrow if not _is_plain(field.type)]
        names = [name for name in file.schema_arrow.names if name not in nested]
        # As dictionaries, a long text repeated in every row can be measured before it is spelt out.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=names).read(names)
        check_unpacked(sum(map(_spelt_out_bytes, table.columns)))
        kept = [
            i for i, name in enumerate(table.column_names) if not name.startswith("__index_level_")
        ]
        frame = table.select(kept).to_pandas(ignore_metadata=True, date_as_object=False)
    except (pa.ArrowException, OSError) as error:
        raise InputError("The Parquet file is damaged or cut short. Export it again.") from error
    notes = [f"Left out, as they hold lists or binary data: {quoted_listing(nested)}."]
    return frame, notes if nested else []


def _is_plain(kind: pa.DataType) -> bool:
    binary = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
    return not (pa.types.is_nested(kind) or binary or pa.types.is_fixed_size_binary(kind))


def _spelt_out_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type) or pa.types.is_primitive(column.type.value_type):
        return int(column.nbytes)
    lengths = (pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in column.chunks)
    return sum(pc.sum(part).as_py() or 0 for part in lengths)


def read_spss(data: bytes, encoding: str | None) -> tuple[pd.DataFrame, list[str]]:
    """Codes are kept in place of their labels, so that a labelled scale stays numeric."""
    try:
        facts = pyreadstat.read_sav(
            io.BytesIO(data), metadataonly=True, user_missing=True, encoding=encoding
        )[1]
        columns = max(1, facts.number_columns or 0)
        check_size(facts.number_rows or 0, columns)
        # A file need not declare its number of rows.
        most_rows = limits.CELLS // columns + 1 if facts.number_rows is None else 0
        frame = pyreadstat.read_sav(io.BytesIO(data), encoding=encoding, row_limit=most_rows)[0]
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"The SPSS file cannot be read: {error}. Save it again.") from error
    check_size(len(frame), columns)
    notes = []
    if facts.missing_ranges:
        notes.append(
            f"SPSS missing codes count as missing in {quoted_listing(facts.missing_ranges)}."
        )
    if labelled := facts.variable_value_labels:
        notes.append(
            f"Read as their numeric codes: {quoted_listing(labelled)}. Mark any that are not "
            "scales as categories."
        )
    return frame, notes
