"""Keeping users' text as text in a CSV file that a spreadsheet will open."""

import csv
import re

import pandas as pd

# What a spreadsheet would run as a formula, or turn into a number, date or truth value.
_RISKY = re.compile(
    r"\s*[=+\-@＝＋－＠\t\r].*|[\d\s.,:/%$€£()eE+-]*\d[\d\s.,:/%$€£()eE+-]*|true|false"
    r"|(\d{1,2}[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?\d{1,4}",
    re.IGNORECASE | re.DOTALL,
)
# Quotation marks shield only a row's first cell from a spreadsheet that splits on semicolons.
_INNER_FORMULA = r"(?<=[;\t\r\n])%s(?=[\s\"]*[=+\-@＝＋－＠])"


def guarded(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _RISKY.fullmatch(cell) else cell


def _guarded_within(cell: object) -> object:
    return guarded(re.sub(_INNER_FORMULA % "", "'", cell)) if isinstance(cell, str) else cell


def unguarded(text: str) -> str:
    """Take off the apostrophes that guard formulas."""
    return re.sub(_INNER_FORMULA % "'", "", text[1:] if guarded(text[1:]) == text else text)


def to_csv(frame: pd.DataFrame) -> str:
    """The columns as CSV, with an apostrophe before text that a spreadsheet would change or run."""
    guards = [_guarded_within if place else guarded for place in range(len(frame.columns))]
    safe = pd.DataFrame(
        {
            place: column if column.dtype.kind in "biuf" else column.map(guards[place])
            for place, (_, column) in enumerate(frame.items())
        }
    )
    safe.columns = [guard(name) for guard, name in zip(guards, frame.columns, strict=True)]
    text = str(safe.to_csv(index=False, lineterminator="\n"))
    if ";" not in text and "\t" not in text:
        return text
    return str(safe.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC))
