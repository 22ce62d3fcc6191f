"""Rows that stand in a table without being data: totals, footnotes and repeated headers."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools
from shapdash.tables.grid import TEXT, Grid, flags
from shapdash.tables.numerals import is_missing_word, look_numeric
from shapdash.words import listing, quoted

_MOST_FOOTER_ROWS = 30
_SUMMARY = (
    r"(?i)^(grand |sub-?|overall |column )?(totals?|sum|summe|gesamt|insgesamt|totaal|totale|totalt"
    r"|average|avg|mean|mittelwert|median|std\.? ?dev\.?|count|min|max)\b"
)
_TOTAL_ALONE = r"(?i)^(grand |sub-? ?)?(totals?|sum|summe|gesamt|totaal) ?:?$"
_FOOTNOTE = re.compile(
    r"[*†©#¹²³]|\(\w\) |(sources?|notes?|base|quelle|bron|exported|generated|printed|n ?=)\b",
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
    for position in range(end - 1, max(0, end - 1 - _MOST_FOOTER_ROWS), -1):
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
        elif not (apart or len(first.split()) > 3 or (numeric[filled[0]] and " " in first)):
            continue  # perhaps a row of data with gaps; a remark above it would settle that
        if "+" not in first or marked:
            remarks = end - position
    if not remarks:
        return 0, []
    text = next(cell for cell in body.row(end - remarks) if cell)
    return remarks, [f"Skipped the footnote from row {body.rows[end - remarks]:,}: {quoted(text)}."]


def summaries(body: Grid, numbers: pd.DataFrame) -> tuple[int, list[str]]:
    """How many rows at the bottom are totals or averages of the rest, and notes."""
    end = len(body.rows)
    while end > 2 and len(body.rows) - end < 6 and _label(body, end - 1):
        end -= 1
    # Labels alone prove little: Max is a name and Total is a company.
    for start in range(end, len(body.rows)):
        if _sums_up(numbers, start, labelled=True) or _is_plainly_total(body, numbers, start):
            rows = range(start, len(body.rows))
            where = listing(f"{body.rows[row]:,} ({quoted(_label(body, row))})" for row in rows)
            return len(rows), [f"Skipped row {where} as a totals row."]
    last = len(body.rows) - 1
    cells = body.row(last)
    named = any(cells) and not look_numeric(pa.array([c for c in cells if c], TEXT)).all()
    if last > 2 and not named and _sums_up(numbers, last, labelled=False):
        return 1, [
            f"Skipped row {body.rows[last]:,} as a totals row: it is the sum of those above."
        ]
    return 0, []


def _label(body: Grid, position: int) -> str | None:
    return next((cell for cell in body.row(position) if cell and re.match(_SUMMARY, cell)), None)


def _sums_up(numbers: pd.DataFrame, position: int, *, labelled: bool) -> bool:
    above, row = numbers.iloc[:position], numbers.iloc[position].astype(float)
    given = row.notna() & (row != 0)
    if not given.any():
        return False
    is_sum = np.isclose(row, above.sum(), rtol=5e-3 if labelled else 1e-6, atol=0)[given]
    if labelled:
        is_mean = np.isclose(row, above.mean(), rtol=5e-3, atol=0)[given]
        return bool(is_sum.mean() >= 0.5 or (is_mean | is_sum).sum() >= max(2, given.sum() / 2))
    return bool(is_sum.all() and given.sum() > 1 and position > 2)


def _is_plainly_total(body: Grid, numbers: pd.DataFrame, position: int) -> bool:
    """A label that no name would have, or one standing among numbers, needs no arithmetic."""
    label = _label(body, position) or ""
    place = body.row(position).index(label)
    if place in numbers.columns:
        return True
    if flags(pc.equal(body.columns[place].text, label)).sum() > 1:
        return False
    if re.fullmatch(r"(?i)(average|avg|mean|mittelwert|grand total|totals):?|.*:", label):
        return True
    larger = numbers.iloc[position] > numbers.iloc[:position].max()
    return bool(re.match(_TOTAL_ALONE, label) and larger.sum() > max(1, len(larger) / 2))


def doubtful_totals(body: Grid, frame: pd.DataFrame) -> list[str]:
    """A note on rows that are called totals but were kept."""
    called = np.zeros(len(body.rows), dtype=bool)
    for column, name in zip(body.columns[:3], frame.columns, strict=False):
        if frame[name].dtype.kind not in "if" or frame[name].hasnans:
            called |= flags(pc.match_substring_regex(column.text, _TOTAL_ALONE))
    if not called.any():
        return []
    where = listing(f"{row:,}" for row in body.rows[called][:1000])
    return [f"Row {where} is called a total but is kept as data. Delete it if it sums other rows."]
