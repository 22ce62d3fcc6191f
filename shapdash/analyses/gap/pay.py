"""Which columns hold pay: the one to explain, and those that are therefore no drivers."""

from collections.abc import Sequence

from shapdash.analyses.drivers.defaults.copies import parts_of
from shapdash.lexicon import has_word, is_word
from shapdash.tables.table import Table

_LONGEST_SCALE = 15
"""The most values that ratings, grades and bands usually have."""


def is_pay(table: Table, name: str) -> bool:
    """Tell whether a column holds amounts of pay, as a pay grade or a rating of pay does not."""
    return has_word(_heading(table, name), "pay") and _holds_amounts(table, name)


def only_pay(table: Table) -> str | None:
    """Find the one column of pay, apart from such as its logarithm or a starting salary."""
    names = [name for name in table.kinds if is_pay(table, name)]
    names = [n for n in names if not has_word(_heading(table, n), "not_main_pay")] or names
    if len(names) != 1:
        return None
    # Beside an overall rating, an income only describes the respondent.
    headings = [_heading(table, name) for name in table.kinds]
    is_survey = any(
        has_word(heading, "overall", "recommend", "wave") or is_word(heading, "satisfied")
        for heading in headings
    )
    return None if is_survey and has_word(names[0], "trait") else names[0]


def other_pay(table: Table, target: str, names: Sequence[str]) -> list[str]:
    """List the columns that are pay too: a bonus, a starting salary, or the target's own parts."""
    if not is_pay(table, target):
        return []
    amounts = [name for name in names if _holds_amounts(table, name)]
    parts = parts_of(table.frame, target, amounts)
    return [n for n in amounts if n in parts or is_pay(table, n) or is_word(n, "pay_extra")]


def _heading(table: Table, name: str) -> str:
    return f"{name} {table.columns[name].label}"


def _holds_amounts(table: Table, name: str) -> bool:
    return table.kinds[name] == "number" and table.levels(name) > _LONGEST_SCALE
