"""Keeping users' text as text in a CSV file that a spreadsheet will open."""

import re

import pandas as pd

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
_RISKY = re.compile(
    r"\s*[=+\-@＝＋－＠\t\r].*|[\d\s.,:/%$€£()eE+-]*\d[\d\s.,:/%$€£()eE+-]*|true|false"
    r"|(\d{1,2}[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?\d{1,4}",
    re.IGNORECASE | re.DOTALL,
)


def guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _RISKY.fullmatch(cell) else cell


def unguarded(text: str) -> str:
    return text[1:] if guarded(text[1:]) == text else text


def to_csv(frame: pd.DataFrame) -> str:
    """The columns as CSV, with a leading apostrophe on text that a spreadsheet would change."""
    safe = frame.apply(
        lambda column: column if column.dtype.kind in "biuf" else column.map(guarded)
    )
    return str(safe.rename(columns=guarded).to_csv(index=False, lineterminator="\n"))
