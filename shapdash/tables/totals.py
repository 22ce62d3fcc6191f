"""Rows at the bottom that sum up the rest: totals, averages and the like.

A label alone proves little, since Max is a name and Total is a company. Arithmetic alone proves
little in a small table. A row is skipped on both together, or on a great deal of either.
"""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from shapdash.tables.grid import Grid, flags
from shapdash.words import listing, quoted

_MOST_ROWS = 6
_TOTAL = (
    r"(grand |sub-? ?|overall |column |eind)?"
    r"(totals?|sum|summe|somme|suma|gesamt(ergebnis|summe)?|insgesamt|totaal|totale|totalt)"
)
_STATISTICS = {
    "mean": r"(overall |column )?(average|avg|mean|mittelwert|durchschnitt|moyenne)",
    "median": r"(overall |column )?(median|médiane)",
    "std": r"sd|s\.d\.|std\.? ?dev\.?|standard deviation",
    "var": r"variance",
}
_STATISTIC = "|".join(_STATISTICS.values())
_ALL = r"(all|overall|alle)( .*)?"
_FOLLOWER = (
    rf"({_TOTAL}|{_STATISTICS['mean']})\b.*|{_STATISTIC}"
    r"|n|count|min(imum)?|max(imum)?|majority|quota"
)
ANY_LABEL = rf"(?i)^({_TOTAL}\b.*|{_STATISTIC}) ?:?$"


def count_totals(body: Grid, numbers: pd.DataFrame, *, cautious: bool) -> tuple[int, list[str]]:
    """How many rows to skip, and a note. The columns of `numbers` are positions in `body`.

    If `cautious`, a row must call itself a total: in a table of coalitions, sums are expected.
    """
    end = first = len(body.rows)
    while first > 2 and end - first < _MOST_ROWS:
        first -= 1
        if not _label(body, first, _FOLLOWER):
            break
    for start in range(first, end):
        if _is_total(body, numbers, start, cautious) or _is_statistic(body, numbers, start):
            names = (_label(body, row, r".*[^\W\d].*") for row in range(start, end))
            rows = zip(body.rows[start:], names, strict=True)
            where = listing(
                f"{row:,} ({quoted(name)})" if name else f"{row:,}" for row, name in rows
            )
            return end - start, [f"Skipped row {where} as a totals row."]
    return 0, []


def _label(body: Grid, position: int, pattern: str) -> str | None:
    cells = filter(None, body.row(position))
    return next((c for c in cells if re.fullmatch(f"({pattern}) ?:?", c, re.IGNORECASE)), None)


def _matches(row: pd.Series, expected: pd.Series, tolerance: float) -> np.ndarray:
    """For each number in the row other than zero, whether it is what was expected."""
    values = row.to_numpy(dtype=float)
    return np.asarray(
        np.isclose(values, expected, rtol=tolerance, atol=0)[np.nan_to_num(values) != 0]
    )


def _is_total(body: Grid, numbers: pd.DataFrame, position: int, cautious: bool) -> bool:
    row, above = numbers.iloc[position], numbers.iloc[:position]
    exact = _matches(row, above.sum(), 1e-6)
    if label := _label(body, position, _TOTAL):
        rough, larger = _matches(row, above.sum(), 5e-3), row > above.max()
        unmistakable = (
            label.lower().startswith("grand") or body.row(position).index(label) in numbers
        )
        return bool(
            unmistakable
            or rough.sum() >= max(1, len(rough) / 2)
            or larger.sum() > max(1, len(row) / 2)
        )
    if not exact.any():
        return False
    if _label(body, position, rf"{_TOTAL}\b.*"):
        return bool(exact.mean() >= 0.5)
    if cautious or not exact.all():
        return False
    words = (cell for place, cell in enumerate(body.row(position)) if place not in numbers)
    nameless = len(numbers.columns) < len(body.columns) and not any(words)
    if nameless or _label(body, position, _ALL):
        return True
    return len(exact) > 1 and len(exact) * position >= 10


def _is_statistic(body: Grid, numbers: pd.DataFrame, position: int) -> bool:
    for statistic, pattern in _STATISTICS.items():
        if label := _label(body, position, pattern):
            close = _matches(numbers.iloc[position], numbers.iloc[:position].agg(statistic), 0.02)
            return bool(body.row(position).index(label) in numbers or close.sum() > len(close) / 2)
    return False


def doubtful_totals(body: Grid, frame: pd.DataFrame) -> list[str]:
    """A note on rows that are called totals but were kept."""
    called = np.zeros(len(body.rows), dtype=bool)
    for column, name in zip(body.columns[:3], frame.columns, strict=False):
        if frame[name].dtype.kind not in "if" or frame[name].hasnans:
            called |= flags(pc.match_substring_regex(column.text, f"(?i)^{_TOTAL} ?:?$"))
    if not called.any():
        return []
    where = listing(f"{row:,}" for row in body.rows[called])
    return [f"Row {where} is called a total but is kept as data. Delete it if it sums other rows."]
