"""Asking for a column that the table gave no reason to choose."""

from itertools import combinations

from shapdash.analyses.change.columns.amount import possible_amounts, sum_of_the_rest
from shapdash.analyses.change.columns.guess import options_for_amount
from shapdash.analyses.change.columns.sample import number_columns, sample_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.errors import InputError
from shapdash.lexicon import has_word
from shapdash.notes import Choice
from shapdash.tables.questions import Question
from shapdash.words import shortened

_MOST_REPLIES = 4
_MOST_PERIODS = 60
_LONGEST_LABEL = 60
_FEW_VALUES = 20
"""A column of so few numbers may hold codes, and is offered after the measurements."""


class Unchosen(InputError):
    """The user has to choose a column, and the table has none to suggest."""


def check_chosen(setup: ChangeSetup, table: ChangeTable) -> None:
    """Ask for the first thing that is still open."""
    if setup.period is None:
        _ask("Which column holds the periods to compare?", _periods(setup, table))
        raise Unchosen("Choose the column that holds the periods, such as a date or a year.")
    if setup.is_side_by_side and len(setup.amounts) < 2:
        _ask("Which two columns do you want to compare?", _sides(setup, table))
        raise Unchosen("Choose the two columns to compare, one for before and one for after.")
    if setup.method == "records" and not setup.amounts:
        _ask("Which figure do you want to explain?", _amounts(setup, table))
        raise Unchosen("Choose the amount: the column whose total or average has changed.")
    if setup.method == "records" and setup.is_side_by_side and len(setup.volumes) == 1:
        raise Unchosen("Choose a column of volume for both periods, or for neither.")


def _ask(question: str, choices: list[Choice]) -> None:
    if len(choices) > _MOST_REPLIES:
        question += " It can also be a column that is not offered here."
    if choices:
        raise Question(question, tuple(choices[:_MOST_REPLIES]))


def _periods(setup: ChangeSetup, table: ChangeTable) -> list[Choice]:
    """Offer the columns whose few values recur; and two columns of numbers, side by side."""
    most = min(_MOST_PERIODS, max(2, len(table.frame) - 1))
    names = [n for n in table.kinds if n not in setup.columns and 1 < table.levels(n) <= most]
    names.sort(key=table.levels)
    choices = [Choice(shortened(name, _LONGEST_LABEL), {"period": name}) for name in names]
    numbers = number_columns(table, setup.period, setup.year)
    if setup.method == "records" and not setup.amount and len(numbers) == 2:
        choices += _sides(setup, table)
    return choices


def _sides(setup: ChangeSetup, table: ChangeTable) -> list[Choice]:
    last = number_columns(table, setup.period, setup.year)[-3:]
    pairs = [
        (setup.before or before, setup.after or after) for before, after in combinations(last, 2)
    ]
    return [
        Choice(
            shortened(f"From {before} to {after}", _LONGEST_LABEL),
            {"before": before, "after": after},
        )
        for before, after in dict.fromkeys(reversed(pairs))
        if before != after
    ]


def _amounts(setup: ChangeSetup, table: ChangeTable) -> list[Choice]:
    """Offer the columns of numbers, each with the volume and the figure that would go with it."""
    names = possible_amounts(setup, table)
    names.sort(key=lambda name: (not has_word(name, "overall"), table.levels(name) <= _FEW_VALUES))
    names = list(dict.fromkeys([*sum_of_the_rest(names, sample_of(setup, table)), *names]))
    return [
        Choice(
            shortened(table.titled(name), _LONGEST_LABEL), options_for_amount(name, setup, table)
        )
        for name in names[: _MOST_REPLIES + 1]
    ]
