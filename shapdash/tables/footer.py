"""Rows that stand in a table without being data: footnotes and repeated headers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools
from shapdash.tables.grid import TEXT, Grid, flags
from shapdash.tables.numerals import is_missing_word, look_numeric
from shapdash.words import quoted

MOST_FOOTER_ROWS = 30
_FOOTNOTE = re.compile(
    r"[*†©¹²³]|#(?!\d)|\(\w\) |(sources?|notes?|base|quelle|bron|exported|generated|printed|n "
    r"?=)\b",
    re.IGNORECASE,
)


def repeated_headers(body: Grid, header: list[str | None]) -> Bools:
    """Where the header appears again, as it does in files that were pasted together."""
    repeats = np.full(len(body.rows), sum(map(bool, header)) > 1)
    for column, name in zip(body.columns, header, strict=True):
        if name and repeats.any():
            repeats &= flags(pc.equal(column.text, name))
    return repeats


def footnotes(body: Grid, numeric: Bools) -> tuple[int, list[str]]:
    """How many rows at the bottom are remarks, and a note that says so."""
    end = len(body.rows)
    remarks = 0
    for position in range(end - 1, max(0, end - 1 - MOST_FOOTER_ROWS), -1):
        cells = body.row(position)
        filled = [place for place, cell in enumerate(cells) if cell]
        first = cells[filled[0]] or ""
        marked = bool(_FOOTNOTE.match(first)) and not is_missing_word(pa.array([first], TEXT))[0]
        numbers = look_numeric(pa.array(cells, TEXT))
        apart = body.rows[position] > body.rows[position - 1] + 1
        if marked and (":" in first or apart or not (numbers & numeric).any()):
            if len(filled) > max(2, len(cells) / 2) and (numbers & numeric).any():
                break
        elif numbers.any() or len(filled) > 1 or len(cells) == 1:
            break
        elif not (
            apart
            or len(first.split()) > 4
            or first.endswith(".")
            or (numeric[filled[0]] and " " in first)
        ):
            continue  # perhaps a row of data with gaps; a remark above it would settle that
        if "+" not in first or marked:
            remarks = end - position
    if not remarks:
        return 0, []
    text = next(cell for cell in body.row(end - remarks) if cell)
    return remarks, [f"Skipped the footnote from row {body.rows[end - remarks]:,}: {quoted(text)}."]
