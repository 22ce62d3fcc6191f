"""Whether a rise is bad news, as it is in spending."""

from dataclasses import replace

import numpy as np

from shapdash.analyses.change.amounts import line_names
from shapdash.analyses.change.amounts.line_names import COST, INCOME
from shapdash.analyses.change.amounts.lines import worded_columns
from shapdash.analyses.change.records import compared, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.mix import MixRecords
from shapdash.change.periods import is_planned
from shapdash.lexicon import has_word
from shapdash.notes import Choice, Note

_LEAST_SHARE_IN_A_BUDGET = 0.3
_ENOUGH_IN_A_BUDGET = 3


def with_direction(setup: ChangeSetup, table: ChangeTable) -> tuple[ChangeSetup, list[Note]]:
    """Go by the figure's name, or else by those of its lines. If none tells, it stays open."""
    if setup.lower_is_better is not None:
        return setup, []
    lower_is_better = _is_lower_better(setup, table)
    setup = replace(setup, lower_is_better=lower_is_better)
    if not lower_is_better:
        return setup, []
    other = Choice("A rise is good", {"lower_is_better": False})
    return setup, [Note("Going by the names, a rise is shown as bad.", "method", choices=[other])]


def _is_lower_better(setup: ChangeSetup, table: ChangeTable) -> bool | None:
    records = records_of(setup, table)
    if not isinstance(records, MixRecords):
        return _by_name(records.formula.title)
    if setup.cost:
        return False
    found = _by_name(" ; ".join(setup.amounts))
    if found is None and not setup.volumes:
        periods = records.rows.periods.labels
        is_budget = any(is_planned(periods[place]) for place in compared(setup, records))
        found = _by_lines(setup, table, is_budget)
    # Costs that are written below zero get better as they rise.
    return found and bool(np.nansum(records.amounts) >= 0)


def _by_name(name: str) -> bool | None:
    if has_word(name, "cost", "expense") and not has_word(name, "profit"):
        return True
    if has_word(name, "sales", "income", "profit"):
        return False
    return True if has_word(name, "unwanted") else None


def _by_lines(setup: ChangeSetup, table: ChangeTable, is_budget: bool) -> bool | None:
    """Look for a column whose values are costs, or for departments with a budget."""
    columns = worded_columns(setup, table)
    for labels in sorted(columns.values(), key=len):
        roles = [line_names.role_of(label) for label in labels]
        if set(roles) == {INCOME}:
            return False
        least = len(roles) / 2 if len(roles) > 2 else len(roles)
        if is_budget:
            least = min(_LEAST_SHARE_IN_A_BUDGET * len(roles), _ENOUGH_IN_A_BUDGET)
        if roles.count(COST) >= max(least, roles.count(INCOME) + 1):
            return True
    return True if is_budget and any(has_word(name, "spender") for name in columns) else None
