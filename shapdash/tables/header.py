"""Finding the header among title rows above it and units below it."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools
from shapdash.errors import InputError
from shapdash.tables.grid import Grid, flags
from shapdash.tables.numerals import SCALE_END, is_code, is_missing_word, look_numeric
from shapdash.words import count, listing, quoted, quoted_listing

_SAMPLE_ROWS = 200
_MOST_UNIT_ROWS = 3
_NON_ANSWER = (
    r"(?i)^(unknown|don.?t know|dk|refused|not sure|no answer|missing|pending|tbd|\?+)$|"
    + SCALE_END
)
_SURVEY_TOOL = re.compile(r'\{"ImportId".*|(Open-Ended )?Response')
_ANNOTATION = re.compile(r"[(\[{].*[)\]}]|.*\?|(\S+\s+){3,}\S+|units?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Header:
    position: int | None
    """In the grid; None if the file has no header."""
    body_start: int
    notes: list[str]


class _Top:
    """The first rows of a grid, each cell marked as a number, a word or neither."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        text = pa.concat_arrays([column.text[:_SAMPLE_ROWS] for column in grid.columns])

        def by_row(marks: Bools) -> Bools:
            return marks.reshape(len(grid.columns), -1).T

        self.filled = by_row(flags(text.is_valid()))
        self.number = by_row(look_numeric(text))
        self.code = by_row(is_code(text))
        non_answer = flags(pc.match_substring_regex(text, _NON_ANSWER))
        self.word = self.filled & ~self.number & ~by_row(is_missing_word(text) | non_answer)
        # The lower half is mostly data, whatever stands above or below it.
        lower = slice(len(self.filled) // 2, None)
        numbers, words = self.number[lower].sum(axis=0), self.word[lower].sum(axis=0)
        self.numeric = (numbers >= np.maximum(words, 1)) | (self.number.sum(0) > self.word.sum(0))
        self.used = self.filled[lower].any(axis=0)

    @cached_property
    def holds_data(self) -> Bools:
        numbers = (self.number & ~self.code & self.numeric).sum(axis=1)
        return np.asarray(numbers > (self.word & self.numeric).sum(axis=1))

    @cached_property
    def is_full(self) -> Bools:
        covered = self.filled[:, self.used]
        only_corner_blank = (covered.shape[1] > 1) & covered[:, 1:].all(axis=1)
        return np.asarray((covered.mean(axis=1) >= 0.65) | only_corner_blank)

    def follows_gap(self, row: int) -> bool:
        return bool(row > 0 and self.grid.rows[row] > self.grid.rows[row - 1] + 1)


def find_header(grid: Grid, header_row: int | None) -> Header:
    if header_row == 0:
        return Header(None, 0, [])
    if header_row is None:
        top = _Top(grid)
        position, start = _locate(top)
    else:
        position = int(np.searchsorted(grid.rows, header_row))
        if position == len(grid.rows) or grid.rows[position] != header_row:
            raise InputError(f"Row {header_row:,} is empty, so it cannot be the header.")
        start = position + 1

    notes = []
    if above := (start if position is None else position):
        first = next(cell for cell in grid.row(0) if cell)
        notes.append(
            f"Skipped {count(above, 'row')} above the table, starting with {quoted(first)}."
        )
    if position is None:
        notes.append("No header was found, so every row is read as data.")
        return Header(None, start, notes)
    notes += [f"The header is row {grid.rows[position]:,}."] if above else []

    body_start = start + _annotation_rows(grid.take(slice(start, None)))
    for row in range(start, body_start):
        cells = quoted_listing((cell for cell in grid.row(row) if cell), 3)
        notes.append(f"Skipped row {grid.rows[row]:,} as units or question text: {cells}.")
    return Header(position, body_start, notes)


def _annotation_rows(body: Grid) -> int:
    most = min(_MOST_UNIT_ROWS, len(body.rows) - 1)
    if most < 1:
        return 0
    # Qualtrics and SurveyMonkey mark their extra header rows, even where all answers are text.
    for row in reversed(range(most)):
        cells = body.row(row)
        marks = [cell for cell in cells if cell and _SURVEY_TOOL.fullmatch(cell)]
        if marks and (marks[0].startswith("{") or (row == 0 and not cells[0])):
            return row + 1
    below = _Top(body)
    return next((row for row in range(most) if not _is_annotation(below, row)), most)


def _locate(top: _Top) -> tuple[int | None, int]:
    """The header's position, if there is one, and the position after it."""
    rows = range(len(top.filled))
    data = [row for row in rows if top.holds_data[row] and top.is_full[row]]
    # "Year, 2024" above a header is a title line, not the start of the data.
    worded = [row for row in rows if top.is_full[row] and not top.holds_data[row]]
    first_data = next((row for row in data if not _precedes_header(top, row, worded)), len(rows))
    candidates = [row for row in worded if row < first_data]
    if not data and candidates:
        # With no numbers to go by, only a plain sign of a title passes a row over.
        passed = [r for r in candidates[:10] if _is_remark(top, r) and _is_set_apart(top, r)]
        position = next((row for row in candidates if row not in passed), candidates[0])
        return position, position + 1
    if first_data < len(rows) and _is_numbered_header(top, first_data):
        candidates = [row for row in candidates if not _is_remark(top, row)]
    if not candidates:
        sparse = [row for row in rows if row < first_data and top.word[row].sum() > 1]
        if first_data == len(rows):
            return 0, 1
        if _is_numbered_header(top, first_data):
            return first_data, first_data + 1
        return (sparse[-1], sparse[-1] + 1) if sparse else (None, first_data)

    last_column = np.flatnonzero(top.used)[-1]
    covered = (top.filled & top.used).sum(axis=1)
    most = covered[candidates].max()
    fullest = [row for row in candidates if covered[row] >= most - top.filled[row, last_column]]
    blocks = np.cumsum([top.follows_gap(row) for row in rows])
    # Where empty rows set a block of remarks apart, the header is in the block with the data.
    if data and first_data < len(rows) and blocks[fullest[-1]] == blocks[first_data]:
        fullest = [row for row in fullest if blocks[row] == blocks[first_data]]
    position = next((row for row in fullest if not _is_remark(top, row)), fullest[-1])
    return position, position + 1


def _precedes_header(top: _Top, row: int, worded: list[int]) -> bool:
    if row > 10 or any(earlier < row and not _is_remark(top, earlier) for earlier in worded):
        return False
    later = (r for r in worded if row < r <= row + 10 and r + 1 < len(top.filled))
    return any((top.word[r] >= top.used).all() and top.holds_data[r + 1] for r in later)


def _is_set_apart(top: _Top, row: int) -> bool:
    first = next(cell for cell in top.grid.row(row) if cell)
    gap_below = row + 1 < len(top.filled) and top.follows_gap(row + 1)
    return gap_below or ":" in first or first.startswith("# ")


def _is_remark(top: _Top, row: int) -> bool:
    """Such as "Exported by:, Ann", "# made by, Bo" or a title with a comma in it."""
    cells = [cell for cell in top.grid.row(row) if cell]
    if cells[0].endswith(":") and len(cells) == 2:
        return True
    if top.filled[row].sum() >= top.used.sum() > 2:
        return False
    # Two columns cannot show a title by its length, but a second row of plain words does.
    headed_below = row + 2 < len(top.filled) and (top.word[row + 1] >= top.used).all()
    if (
        top.used.sum() == 2
        and " " in cells[0]
        and headed_below
        and not _is_annotation(top, row + 1)
    ):
        return bool(top.holds_data[row + 2])
    short = not top.filled[row, np.flatnonzero(top.used)[-1]]
    return bool(short or cells[0].startswith("# ") or ": " in cells[0])


def _is_numbered_header(top: _Top, row: int) -> bool:
    """Whether a row of numbers is years or 1, 2, 3, as headers are."""
    cells = [
        cell for cell, number in zip(top.grid.row(row), top.number[row], strict=True) if number
    ]
    if not all(cell and cell.isascii() and cell.isdigit() and len(cell) <= 4 for cell in cells):
        return False
    numbers = np.array([int(cell or 0) for cell in cells])
    years = ((numbers >= 1900) & (numbers <= 2100)).all() and len(set(numbers)) == len(numbers)
    counting = len(numbers) > 2 and numbers[0] in (0, 1) and (np.diff(numbers) == 1).all()
    return bool((years and len(numbers) > 1) or counting)


def _is_annotation(below: _Top, row: int) -> bool:
    """Words over the columns of numbers. One word alone may be a typing slip in real data."""
    words = (below.word[row] & below.numeric).sum()
    if not words or (below.number[row] & below.numeric).any():
        return False
    cells = below.grid.row(row)
    beside = [
        cell for cell, word in zip(cells, below.word[row] & ~below.numeric, strict=True) if word
    ]
    over = [cell for cell, word in zip(cells, below.word[row] & below.numeric, strict=True) if word]
    if not beside or any(_ANNOTATION.fullmatch(cell or "") for cell in over):
        return True
    return len(set(over)) > 1 or all(_ANNOTATION.fullmatch(cell or "") for cell in beside)


def name_columns(cells: list[str | None]) -> tuple[list[str], list[str]]:
    """Distinct names for the header's cells, and notes on those that had to be made up."""
    typed = [" ".join(cell.split()) if cell else "" for cell in cells]
    taken, seen = set(typed), Counter[str]()
    names: list[str] = []
    blank: list[str] = []
    renamed: list[str] = []
    for place, text in enumerate(typed, 1):
        name = stem = text or f"Column {place}"
        if not text or seen[text]:
            while name in taken:
                seen[stem] = max(seen[stem], 1) + 1
                name = f"{stem} ({seen[stem]})"
            taken.add(name)
            (renamed if text else blank).append(quoted(name))
        seen[text] = max(seen[text], 1)
        names.append(name)
    notes = [f"Columns with a blank header are called {listing(blank)}."] if blank else []
    notes += [f"Duplicate headers are told apart as {listing(renamed)}."] if renamed else []
    return names, notes
