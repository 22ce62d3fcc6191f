"""What the rules for headers look at: the top of the file."""

import re
from functools import cached_property
from itertools import compress

import numpy as np
import pyarrow as pa

from shapdash import lexicon
from shapdash.arrays import Bools
from shapdash.tables.cells.grid import Grid
from shapdash.tables.guess.scales import NON_ANSWER, is_labelled_number
from shapdash.tables.numerals import COUNTED, is_code, is_missing_word, look_numeric
from shapdash.tables.suffixes import could_have_suffix, is_flag, multiple_of, split_suffixes
from shapdash.tables.text import flags, matches

TOP_ROWS = 200
_YEAR = r"(?:19|20)\d\d"
_DATE = r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_ANNOTATION = re.compile(r"[(\[{].*[)\]}]|.*\?|(\S+\s+){3,}\S+|units?", re.IGNORECASE | re.DOTALL)
_FIGURE = lexicon.pattern("points", "amount", "weight", "sales")
_HEADING = re.compile(
    rf"(total |no\.? of |number of )?({COUNTED}|{_FIGURE}"
    r"|number|count|won|no\.?|n|#|%|EUR|USD|GBP|[€$£])( won| held)?",
    re.IGNORECASE,
)


def _marked(text: pa.Array) -> tuple[Bools, Bools]:
    """Find the cells that may be flagged or abbreviated numbers, and those that plainly are.

    1.2k is a figure, 5k or 1b can also be a header, and 2024* is one.
    """
    is_marked, is_figure = np.zeros((2, len(text)), dtype=bool)
    if could_have_suffix(text).any():
        parts = split_suffixes(text)
        known = [end for end in parts["letters"].unique() if is_flag(end) or multiple_of(end)]
        parts = parts[parts["letters"].isin(known) & ~parts["figure"].str.fullmatch(_YEAR)]
        is_marked[parts.index] = True
        is_figure[parts.index] = parts["is_money"] | parts["figure"].str.contains(r"\d[.,]\d")
    return is_marked, is_figure


class Top:
    """The first filled rows of a grid, each cell marked as a number, a word or neither."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        text = pa.concat_arrays([column.text for column in grid.columns])

        def by_row(marks: Bools) -> Bools:
            return marks.reshape(len(grid.columns), -1).T

        self.filled = by_row(flags(text.is_valid()))
        self.number = by_row(look_numeric(text)).copy()
        self.code = by_row(is_code(text))
        non_answer = matches(text, NON_ANSWER) | is_labelled_number(text)
        is_marked, is_figure = _marked(text)
        self.number |= by_row(is_figure)
        is_neither = is_missing_word(text) | non_answer | is_marked
        self.word = self.filled & ~self.number & ~by_row(is_neither)
        # The lower half is mostly data, whatever stands above or below it.
        lower = slice(len(self.filled) // 2, None)
        numbers, words = self.number[lower].sum(axis=0), self.word[lower].sum(axis=0)
        self.numeric = (numbers >= np.maximum(words, 1)) | (self.number.sum(0) > self.word.sum(0))
        self.used = np.asarray(self.filled[lower].any(axis=0))

    @cached_property
    def holds_data(self) -> Bools:
        """Which rows have more numbers than words in the numeric columns."""
        numbers = (self.number & ~self.code & self.numeric).sum(axis=1)
        return np.asarray(numbers > (self.word & self.numeric).sum(axis=1))

    @cached_property
    def is_full(self) -> Bools:
        """Which rows fill most of the columns in use, or all but the corner."""
        covered = self.filled[:, self.used]
        only_corner_blank = (covered.shape[1] > 1) & covered[:, 1:].all(axis=1)
        return np.asarray((covered.mean(axis=1) >= 0.65) | only_corner_blank)

    def follows_gap(self, row: int) -> bool:
        """Tell whether an empty row stands just above this one."""
        return bool(row > 0 and self.grid.rows[row] > self.grid.rows[row - 1] + 1)

    def is_annotation(self, row: int) -> bool:
        """Words over the columns of numbers. One word alone may be a typing slip in real data."""
        words = (self.word[row] & self.numeric).sum()
        if not words or (self.number[row] & self.numeric).any():
            return False
        cells = self.grid.row(row)
        beside = [
            cell for cell, word in zip(cells, self.word[row] & ~self.numeric, strict=True) if word
        ]
        over = [
            cell for cell, word in zip(cells, self.word[row] & self.numeric, strict=True) if word
        ]
        if not beside or any(_ANNOTATION.fullmatch(cell or "") for cell in over):
            return True
        if len(set(over)) > 1 or self._has_word_over_dates(row):
            return True
        return all(_ANNOTATION.fullmatch(cell or "") for cell in beside)

    def _has_word_over_dates(self, row: int) -> bool:
        for column, cell in zip(self.grid.columns, self.grid.row(row), strict=True):
            below = column.text[row + 1 :]
            is_word = cell and not re.search(r"\d", cell)
            if is_word and len(below) > 1 and matches(below, _DATE).mean() > 0.9:
                return True
        return False

    def has_units(self, row: int) -> bool:
        """Tell whether a row has a unit in brackets, or a question, over a column of numbers."""
        over = compress(self.grid.row(row), self.numeric)
        return any(re.fullmatch(r"[(\[{].*[)\]}]|.*\?", cell or "") for cell in over)

    def is_heading(self, row: int) -> bool:
        """Such as "Party, Seats" under another header."""
        over = compress(self.grid.row(row), self.numeric)
        return bool(self.numeric.any()) and all(_HEADING.fullmatch(cell or "") for cell in over)
