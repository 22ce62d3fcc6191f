"""Rows at the top or the bottom that sum up the rest: totals, averages and the like.

A label alone proves little, since Max is a name and Total is a company. Arithmetic alone proves
little in a small table. A row is skipped on both together, or on a great deal of either.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any

import numpy as np

from shapdash import lexicon, limits
from shapdash.arrays import Bools, Floats
from shapdash.tables.cells.grid import Grid
from shapdash.tables.guess.rows import RowChoices
from shapdash.tables.text import matches
from shapdash.words import listing, quoted

_MOST_ROWS = 6
TOTAL = lexicon.pattern("total")
_ALSO_A_NAME = r"total|sum|suma|somme"
_MEAN = lexicon.pattern("average")
_STATISTICS: dict[str, Callable[[Floats], Any]] = {
    _MEAN: np.mean,
    lexicon.pattern("median"): np.median,
    r"sd|s\.d\.|std\.? ?dev\.?|standard deviation": partial(np.std, ddof=1),
    r"variance": partial(np.var, ddof=1),
}
_STATISTIC = "|".join(_STATISTICS)
_ALL = lexicon.pattern("all") + "( .*)?"
_FOLLOWER = (
    rf"({TOTAL}|{_MEAN})\b.*|{_STATISTIC}"
    r"|n|count|min(imum)?|max(imum)?|majority|quota"
)
_EXACT, _ROUNDED, _ROUGH = 1e-6, 5e-3, 0.02
_NEARLY_ALL = 0.75
"""A total can fall short of the sum, as when one visitor counts in several rows."""
_MOST_TIMES_COUNTED = 5
Values = Mapping[int, Floats]
"""The numeric columns, by position."""


class _Verdict(Enum):
    DATA = auto()
    PERHAPS_TOTAL = auto()
    TOTAL = auto()


@dataclass(frozen=True)
class _Candidate:
    """A row, and the others that it may sum up."""

    body: Grid
    values: Values
    position: int
    others: slice

    @cached_property
    def cells(self) -> list[str | None]:
        return self.body.row(self.position)

    def label(self, pattern: str) -> str | None:
        """Find a cell that is just such a word."""
        whole = re.compile(f"({pattern}) ?:?", re.IGNORECASE)
        return next(filter(whole.fullmatch, filter(None, self.cells)), None)

    def stands_among_numbers(self, label: str) -> bool:
        """Tell whether the label is in a column of numbers, where it can be no name."""
        return self.cells.index(label) in self.values

    @cached_property
    def figures(self) -> list[tuple[float, Floats]]:
        """Each of its numbers other than zero, with the other rows' numbers in that column."""
        pairs = ((column[self.position], column[self.others]) for column in self.values.values())
        return [(own, _without_gaps(rest)) for own, rest in pairs if np.isfinite(own) and own]

    def agreements(self, statistic: Callable[[Floats], Any], tolerance: float) -> list[bool]:
        """Tell, for each of its figures, whether it is that statistic of the others."""
        return [
            (len(rest) > 1 or statistic is np.sum)
            and bool(np.isclose(own, statistic(rest), tolerance, 0))
            for own, rest in self.figures
        ]

    def mostly_adds_up(self, tolerance: float) -> bool:
        """Allow for rates and averages among the columns, if one sum is too exact for chance."""
        sums = self.agreements(np.sum, tolerance)
        return sum(sums) >= max(1, len(sums) / 2) or self.has_unlikely_sum

    @cached_property
    def has_unlikely_sum(self) -> bool:
        """Whether a figure of three digits or more is the exact sum of three rows or more."""
        return any(
            is_sum and np.count_nonzero(rest) > 2 and len(f"{own:.9g}".strip("-0.")) > 2
            for is_sum, (own, rest) in zip(
                self.agreements(np.sum, _EXACT), self.figures, strict=True
            )
        )

    @cached_property
    def times_counted(self) -> list[float]:
        """The others' sum as a multiple of its figure, where that is the largest of its column."""
        return [
            rest.sum() / own for own, rest in self.figures if len(rest) and own > max(rest.max(), 0)
        ]

    @property
    def is_largest(self) -> bool:
        """Whether at least half of its figures are the largest of their column."""
        return len(self.times_counted) >= max(1, len(self.figures) / 2)

    def is_one_of_several(self, label: str) -> bool:
        """Tell whether other rows have its label too, though not the row just above it."""
        is_same = self._rows_with(label)[self.others]
        return bool(is_same.any() and not is_same[-1])

    def is_alone(self, label: str) -> bool:
        """Tell whether no other row has its label."""
        return bool(self._rows_with(label).sum() == 1)

    def _rows_with(self, label: str) -> Bools:
        return self.body.columns[self.cells.index(label)].equal_to(label)

    def labels_beside(self, label: str | None) -> list[bool]:
        """Tell, for each other column that labels nearly every row, whether it labels this one."""
        found = []
        for place, (column, cell) in enumerate(zip(self.body.columns, self.cells, strict=True)):
            # Among numbers, such as years, only a gap shows that the column may hold labels.
            could_label = place not in self.values or (not cell and place <= min(self.values))
            is_own = cell is not None and cell == label
            if could_label and not is_own and column.filled[self.others].mean() > 0.9:
                found.append(bool(cell))
        return found


def _without_gaps(numbers: Floats) -> Floats:
    """Copy a column only if it has gaps, since every large file's first and last rows get here."""
    is_known = np.isfinite(numbers)
    return numbers if is_known.all() else numbers[is_known]


def leave_out_totals(
    rows: RowChoices, body: Grid, values: Values, *, cautious: bool, of_measurements: bool
) -> list[int]:
    """Leave out the rows that sum up the others, and return their numbers.

    If `cautious`, a row must call itself a total: among coalitions, sums are expected. Outside a
    table `of_measurements`, the game's own reader looks at the top, and asks what is in doubt.
    """
    end = first = len(body.rows)
    while first > 2 and end - first < _MOST_ROWS:
        first -= 1
        if not _Candidate(body, values, first, slice(first)).label(_FOLLOWER):
            break
    for start in range(first, end):
        last = _Candidate(body, values, start, slice(start))
        if cautious and _follows_single_names(last):
            break
        verdict = _Verdict.TOTAL if _is_statistic(last) else _judge(last, cautious)
        if verdict is not _Verdict.DATA:
            return _leave_out(rows, last, range(start, end), verdict, asks=of_measurements)
    return _leave_out_other_totals(rows, body, values) if of_measurements and end > 2 else []


def _leave_out_other_totals(rows: RowChoices, body: Grid, values: Values) -> list[int]:
    """Look at the first row, and then for a total that has a few more lines below it."""
    top = _Candidate(body, values, 0, slice(1, None))
    verdict = _judge_first_row(top)
    if verdict is not _Verdict.DATA:
        return _leave_out(rows, top, range(1), verdict, asks=True)
    end = len(body.rows)
    for position in range(max(end - _MOST_ROWS, end * 2 // 3), end - 1):
        row = _Candidate(body, values, position, slice(position))
        label = row.label(TOTAL)
        if label and row.has_unlikely_sum and row.is_alone(label):
            return _leave_out(rows, row, range(position, position + 1), _Verdict.TOTAL, asks=True)
    return []


def _leave_out(
    rows: RowChoices, row: _Candidate, positions: range, verdict: _Verdict, *, asks: bool
) -> list[int]:
    numbers = row.body.rows[positions]
    lines = (_Candidate(row.body, row.values, place, row.others) for place in positions)
    where = listing(
        f"{number:,} ({quoted(name)})" if name else f"{number:,}"
        for number, name in zip(
            numbers, (line.label(r".*[^\W\d].*") for line in lines), strict=True
        )
    )
    sentence = f"Skipped row {where} as a totals row."
    if verdict is _Verdict.PERHAPS_TOTAL and asks:
        question = f"Is row {where} a total? It is not the sum of the other rows."
        replies = "It is a total", "It is an ordinary row"
        return rows.leave_out_in_doubt(numbers, sentence, question, replies)
    is_plain = row.label(TOTAL) and any(row.agreements(np.sum, _ROUNDED))
    return rows.leave_out(numbers, sentence, matters=not is_plain)


def _follows_single_names(row: _Candidate) -> bool:
    """Under "Ann" and "Bo", a total is what they achieve together."""
    label = row.label(TOTAL)
    if not label or row.position > limits.TABLE_PLAYERS:
        return False
    place = row.cells.index(label)
    names = row.body.columns[place].text
    is_named = place not in row.values and len(row.values) == len(row.body.columns) - 1
    return is_named and len(names.unique()) == len(names) and not matches(names, "[+,;&/]").any()


def _judge(row: _Candidate, cautious: bool) -> _Verdict:
    """Judge a row at the bottom."""
    label = row.label(TOTAL)
    if label:
        return _judge_called_total(row, label)
    label = row.label(rf"{TOTAL}\b.*")
    if label:
        return _Verdict.TOTAL if row.mostly_adds_up(_EXACT) else _Verdict.DATA
    return _Verdict.DATA if cautious else _judge_unnamed(row)


def _judge_called_total(row: _Candidate, label: str) -> _Verdict:
    is_grand = label.lower().startswith("grand")
    if is_grand or row.stands_among_numbers(label) or row.mostly_adds_up(_ROUNDED):
        return _Verdict.TOTAL
    if row.is_one_of_several(label):
        return _Verdict.DATA  # a customer, or a subtotal, which has to stay with its fellows
    beside = row.labels_beside(label)
    if beside and not any(beside):
        return _Verdict.TOTAL  # a row of data would have its date or its product
    could_be_name = row.label(_ALSO_A_NAME)
    if row.is_largest and not could_be_name:
        return _Verdict.TOTAL
    if beside and all(beside):
        return _Verdict.DATA
    if not row.is_largest:
        means = row.agreements(np.mean, _ROUGH)  # the total of a rate is an average
        is_possible = not could_be_name or (means and all(means))
        return _Verdict.PERHAPS_TOTAL if is_possible else _Verdict.DATA
    times = float(np.median(row.times_counted))
    # Subtotals make the rows add up to two or three times their total.
    fits = np.isclose(row.times_counted, round(times), rtol=0, atol=0.05)
    is_multiple = fits.mean() > 0.5 and times < _MOST_TIMES_COUNTED
    return _Verdict.PERHAPS_TOTAL if times * _NEARLY_ALL < 1 or is_multiple else _Verdict.DATA


def _judge_unnamed(row: _Candidate) -> _Verdict:
    sums = row.agreements(np.sum, _EXACT)
    beside = row.labels_beside(None)
    words = (cell for place, cell in enumerate(row.cells) if place not in row.values)
    has_text = len(row.values) < len(row.cells)
    is_nameless = (has_text or bool(beside)) and not any(words)
    if not (is_nameless or row.label(_ALL)):
        count = len(row.body.rows[row.others])
        is_proven = all(sums) and len(sums) > 1 and len(sums) * count >= 10
        return _Verdict.TOTAL if is_proven else _Verdict.DATA
    if (sums and all(sums)) or row.has_unlikely_sum:
        return _Verdict.TOTAL
    if not (is_nameless and beside and len(row.times_counted) > len(row.figures) / 2):
        return _Verdict.DATA
    if row.mostly_adds_up(_ROUNDED):
        return _Verdict.TOTAL
    is_near = np.median(row.times_counted) * _NEARLY_ALL < 1
    return _Verdict.PERHAPS_TOTAL if is_near else _Verdict.DATA


def _judge_first_row(row: _Candidate) -> _Verdict:
    """Judge a row at the top, where a total may also head just the first group."""
    label = row.label(rf"{TOTAL}\b.*")
    if not label:
        return _judge_unnamed(row)
    if row.mostly_adds_up(_ROUNDED if row.label(TOTAL) else _EXACT):
        return _Verdict.TOTAL
    is_near = row.is_largest and np.median(row.times_counted) * _NEARLY_ALL < 1
    return _judge_called_total(row, label) if is_near and row.label(TOTAL) else _Verdict.DATA


def _is_statistic(row: _Candidate) -> bool:
    for pattern, statistic in _STATISTICS.items():
        label = row.label(pattern)
        if label:
            close = row.agreements(statistic, _ROUGH)
            return row.stands_among_numbers(label) or sum(close) > len(close) / 2
    return False
