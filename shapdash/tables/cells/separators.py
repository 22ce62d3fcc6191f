"""Which character separates the cells of a text file."""

import csv
import io
from collections import Counter
from itertools import dropwhile, islice

import numpy as np
import pyarrow as pa

from shapdash.tables.numerals import look_numeric
from shapdash.tables.text import TEXT, tidy

NAMES = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", " ": "spaces"}
NONE = "\x1f"
"""Stands in for the separator of a file with one column."""
_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000


def find_separator(sample: str) -> str:
    """The separator that cuts the sample into the most even rows of the cleanest cells."""
    if not sample.strip(",;|\t \r\n"):
        return next((mark for mark in "\t;|," if mark in sample), NONE)
    lines = [line for line in sample.splitlines()[:_SAMPLE_ROWS] if line.strip()]
    one_name = len(lines) > 1 and set(",\t").isdisjoint(lines[0].strip())
    if one_name and _numeric(lines[1:]).all():
        return NONE
    scores = {mark: _score(sample, mark) for mark in "\t;|," if mark in sample}
    if scores and max(scores.values()) > 0:
        return max(scores, key=lambda mark: scores[mark])
    rows = _split(sample, " ")[1:]
    spaced = len(rows) > 1 and len({len(row) for row in rows}) == 1 and len(rows[0]) > 1
    numeric = spaced and any(
        _numeric(list(column)).mean() > 0.6 for column in list(zip(*rows, strict=True))[1:20]
    )
    return " " if numeric else NONE


def _split(sample: str, mark: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=mark, skipinitialspace=True)
    rows: list[list[str]] = []
    try:
        rows.extend(islice((row for row in reader if "".join(row).strip()), _SAMPLE_ROWS))
    except csv.Error:
        return rows  # the reader proper names the row at fault
    return rows


def _numeric(cells: list[str]) -> np.ndarray:
    return look_numeric(tidy(pa.array(cells, TEXT)))


def _score(sample: str, mark: str) -> float:
    rows = _split(sample, mark)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width = max(widths, key=lambda cells: (widths[cells], cells))
    split = [row for row in rows if len(row) > 1]
    cells = list(islice((cell for row in split for cell in row), _SAMPLE_CELLS))
    # A wrong separator leaves the right one, or its quotes, inside the cells. Prose has commas.
    leftovers = set('\t;|"' if mark == "," else '\t;|",')
    mixed = [cell for cell in cells if not leftovers.isdisjoint(cell)]
    clean = 1 - (~_numeric(mixed)).sum() / len(cells) / 2
    if mark == "," and any(_is_header_of(rival, rows) for rival in "\t;|"):
        clean /= 2
    return float((widths[width] + len(split)) / (2 * len(rows)) * clean)


def _is_header_of(rival: str, rows: list[list[str]]) -> bool:
    """As in "Team;Points" above "Ann, Bo, Cy;3", where commas cut every row but the header."""
    below_title = list(islice(dropwhile(lambda row: rival not in "".join(row), rows), 3))
    return (
        len(below_title) > 1
        and len(below_title[0]) == 1
        and all(rival in "".join(row) for row in below_title)
    )
