"""Rows at the bottom that sum up the rest: totals, averages and the like.

A label alone proves little, since Max is a name and Total is a company. Arithmetic alone proves
little in a small table. A row is skipped on both together, or on a great deal of either.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from shapdash import lexicon, limits
from shapdash.arrays import Floats
from shapdash.notes import Note
from shapdash.tables.cells.grid import Grid
from shapdash.tables.guess.rows import RowChoices
from shapdash.tables.questions import skip_rows
from shapdash.tables.text import matches
from shapdash.words import listing, quoted, row_listing

_MOST_ROWS = 6
TOTAL = lexicon.pattern("total")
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
Values = Mapping[int, Floats]
"""The numeric columns, by position."""


def leave_out_totals(rows: RowChoices, body: Grid, values: Values, *, cautious: bool) -> list[int]:
    """If `cautious`, a row must call itself a total: among coalitions, sums are expected."""
    end = first = len(body.rows)
    while first > 2 and end - first < _MOST_ROWS:
        first -= 1
        if not _label(body, first, _FOLLOWER):
            break
    for start in range(first, end):
        if cautious and _follows_single_names(body, values, start):
            break
        if _is_total(body, values, start, cautious) or _is_statistic(body, values, start):
            names = (_label(body, row, r".*[^\W\d].*") for row in range(start, end))
            where = listing(
                f"{row:,} ({quoted(name)})" if name else f"{row:,}"
                for row, name in zip(body.rows[start:], names, strict=True)
            )
            certain = _label(body, start, TOTAL) and any(_agree(values, start, np.sum, 5e-3))
            sentence = f"Skipped row {where} as a totals row."
            return rows.leave_out(body.rows[start:], sentence, matters=not certain)
    return []


def _label(body: Grid, position: int, pattern: str) -> str | None:
    cells = filter(None, body.row(position))
    return next((c for c in cells if re.fullmatch(f"({pattern}) ?:?", c, re.IGNORECASE)), None)


def _stands_among_numbers(body: Grid, values: Values, position: int, label: str) -> bool:
    return body.row(position).index(label) in values


def _follows_single_names(body: Grid, values: Values, position: int) -> bool:
    """Under "Ann" and "Bo", a total is what they achieve together."""
    label = _label(body, position, TOTAL)
    if not label or position > limits.TABLE_PLAYERS:
        return False
    place = body.row(position).index(label)
    names = body.columns[place].text
    is_named = place not in values and len(values) == len(body.columns) - 1
    return is_named and len(names.unique()) == len(names) and not matches(names, "[+,;&/]").any()


def _agree(
    values: Values, position: int, statistic: Callable[[Floats], Any], tolerance: float
) -> Iterator[bool]:
    """For each number in the row other than zero, whether it is that statistic of those above."""
    for column in values.values():
        if np.isfinite(column[position]) and column[position]:
            above = column[:position][np.isfinite(column[:position])]
            enough = len(above) > 1 or statistic is np.sum
            yield enough and bool(np.isclose(column[position], statistic(above), tolerance, 0))


def _is_total(body: Grid, values: Values, position: int, cautious: bool) -> bool:
    label = _label(body, position, TOTAL)
    if label:
        rough = list(_agree(values, position, np.sum, 5e-3))
        larger = sum(v[position] > np.fmax.reduce(v[:position]) for v in values.values())
        return bool(
            label.lower().startswith("grand")
            or _stands_among_numbers(body, values, position, label)
            or sum(rough) >= max(1, len(rough) / 2)
            or larger > max(1, len(values) / 2)
        )
    if _label(body, position, rf"{TOTAL}\b.*"):
        exact = list(_agree(values, position, np.sum, 1e-6))
        return sum(exact) >= max(1, len(exact) / 2)
    if cautious or not all(_agree(values, position, np.sum, 1e-6)):
        return False
    sums = len(list(_agree(values, position, np.sum, 1e-6)))
    words = (column.filled[position] for i, column in enumerate(body.columns) if i not in values)
    nameless = len(values) < len(body.columns) and not any(words)
    if nameless or _label(body, position, _ALL):
        return sums > 0
    return sums > 1 and sums * position >= 10


def _is_statistic(body: Grid, values: Values, position: int) -> bool:
    for pattern, statistic in _STATISTICS.items():
        label = _label(body, position, pattern)
        if label:
            close = list(_agree(values, position, statistic, 0.02))
            return (
                _stands_among_numbers(body, values, position, label) or sum(close) > len(close) / 2
            )
    return False


def doubtful_totals(rows: RowChoices, body: Grid, values: Values) -> list[Note]:
    """Rows that are called totals but were kept."""
    called: set[int] = set()
    for place, column in enumerate(body.columns[:3]):
        worded = column.unread(values[place]) if place in values else np.arange(len(column))
        found = matches(column.take(worded).text, f"(?i)^{TOTAL} ?:?$")
        called.update(body.rows[worded[found]].tolist())
    doubted = sorted(called.difference(rows.options.keep_rows))
    if not doubted:
        return []
    sentence = f"Kept as data, though called a total: {row_listing(doubted)}."
    return [
        Note(
            sentence,
            "layout",
            rows=doubted,
            matters=True,
            choices=[skip_rows("Leave it out", *doubted)],
        )
    ]
