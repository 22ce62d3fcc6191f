"""SPSS, Stata and SAS files, read through pyreadstat."""

import io
import re
import struct
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from shapdash import limits
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.cells import coded_dates
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.cells.spss_weight import declared_weight
from shapdash.tables.cells.typed_files import typed_grid
from shapdash.tables.questions import Question
from shapdash.words import quoted, quoted_listing

_ENCODING_TROUBLE = ("encoding", "character set", "codec", "byte sequence")
_DAMAGE = (TypeError, ValueError, OverflowError, struct.error)


class Program(NamedTuple):
    """One format of a statistics program."""

    name: str
    signature: bytes
    """A pattern for the start of its files."""
    reader: str
    """The function of pyreadstat, which is slow to load, and so waits for such a file."""
    dates: tuple[coded_dates.Coding, ...]


_SPSS = Program("SPSS", rb"\$FL[23]", "read_sav", coded_dates.SPSS)
_SAS_TRANSPORT = Program("SAS", rb"HEADER RECORD\*{7}LIB(RARY|V8)", "read_xport", coded_dates.SAS)
_TRANSPORT_RECORD_BYTES = 80
_PROGRAMS = (
    _SPSS,
    # Before Stata 13, a file starts with its release (104 to 115), its byte order, and a 1.
    Program("Stata", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01", "read_dta", coded_dates.STATA),
    Program("SAS", rb"\0{12}\xc2\xea\x81\x60", "read_sas7bdat", coded_dates.SAS),
    _SAS_TRANSPORT,
)


def program_of(data: bytes) -> Program | None:
    """Tell which program wrote a file, if one of these did."""
    return next((program for program in _PROGRAMS if re.match(program.signature, data)), None)


def read_statistics_file(data: bytes, program: Program, encoding: str | None) -> Grid:
    """Read the variables. Codes are kept in place of their labels, so a scale stays numeric."""
    import pyreadstat

    if program is _SAS_TRANSPORT and len(data) % _TRANSPORT_RECORD_BYTES:
        # It declares no number of rows, so this is the only sign that some are missing.
        raise InputError("The SAS file is cut short: it ends within a record. Export it again.")
    try:
        frame, facts = _load(data, program, encoding)
        numeric = [n for n, kind in facts.readstat_variable_types.items() if kind != "string"]
        weight = declared_weight(data, numeric) if program is _SPSS else None
    except InputError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, *_DAMAGE) as error:
        raise _refusal(error, program, encoding) from error

    notes = _decode_numbers(frame, facts, numeric, program)
    value_labels, has_missing_codes = {}, list(facts.missing_ranges)
    for name, labels in facts.variable_value_labels.items():
        # Stata's missing codes, .a to .z, are labelled by their letters.
        valid = {c: text for c, text in labels.items() if isinstance(c, str) != (name in numeric)}
        if len(valid) < len(labels):
            has_missing_codes.append(name)
        if valid:
            value_labels[name] = valid
    if has_missing_codes:
        coded = quoted_listing(has_missing_codes)
        notes.append(Note(f"{program.name} missing codes count as missing in {coded}.", "values"))
    return replace(
        typed_grid(frame, program.name, notes),
        labels={name: label for name, label in facts.column_names_to_labels.items() if label},
        value_labels=value_labels,
        weight=weight,
        encoding=encoding,
    )


def _load(data: bytes, program: Program, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    def load(**options: Any) -> Any:
        return getattr(pyreadstat, program.reader)(
            io.BytesIO(data), encoding=encoding, disable_datetime_conversion=True, **options
        )

    # SPSS's missing codes are only listed if they are to be kept.
    keeping_codes = {"user_missing": True} if program is _SPSS else {}
    declared = load(metadataonly=True, **keeping_codes)[1]
    columns = max(1, declared.number_columns or 0)
    check_size(declared.number_rows or 0, columns)
    # A file need not declare its number of rows.
    most_rows = limits.CELLS // columns + 1 if declared.number_rows is None else 0
    frame, facts = load(row_limit=most_rows)
    check_size(len(frame), columns)
    facts.missing_ranges = declared.missing_ranges
    return frame, facts


def _refusal(error: Exception, program: Program, encoding: str | None) -> InputError:
    # In a wrong encoding the names come out empty, and pyreadstat raises a TypeError.
    garbled = isinstance(error, TypeError) and encoding is not None
    if not (garbled or any(word in str(error) for word in _ENCODING_TROUBLE)):
        return InputError(f"The {program.name} file cannot be read: {error}. Save it again.")
    tried = quoted(encoding) if encoding else "the encoding that it declares"
    likely = {"cp1252": "Western European", "utf-8": "UTF-8"}
    return Question(
        f"The {program.name} file's text is not in {tried}. Choose its encoding.",
        tuple(Choice(likely[name], {"encoding": name}) for name in likely if name != encoding),
    )


def _decode_numbers(
    frame: pd.DataFrame, facts: Any, numeric: list[str], program: Program
) -> list[Note]:
    """Give the numeric variables the values that their program shows, in place."""
    out_of_range = []
    for name in numeric:
        coding = coded_dates.coding_of(facts.original_variable_types[name], program.dates)
        if coding:
            try:
                frame[name] = coded_dates.decode_dates(frame[name].astype(float), coding)
            except OverflowError:
                out_of_range.append(name)
                del frame[name]
        elif facts.readstat_variable_types[name] == "float":
            frame[name] = _as_typed(frame[name])
    sentence = f"Left out, as a date is out of range: {quoted_listing(out_of_range)}."
    return [Note(sentence, "left out")] if out_of_range else []


def _as_typed(column: pd.Series) -> pd.Series:
    """Read Stata's single precision as the decimal that was typed: 0.1, not 0.10000000149."""
    shortest = pa.array(column.astype("float32")).cast(pa.string())
    return pd.Series(shortest.cast(pa.float64()).to_numpy(zero_copy_only=False))
