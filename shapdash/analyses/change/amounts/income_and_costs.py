"""Income and costs that no subtotal sets against each other, so that only their names tell."""

from typing import NamedTuple

import numpy as np

from shapdash.analyses.change.amounts import line_names
from shapdash.analyses.change.amounts.line_names import COST, INCOME, UNKNOWN
from shapdash.analyses.change.amounts.lines import Lines, statement_columns
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.sums.signed import Parts
from shapdash.errors import InputError
from shapdash.lexicon import has_word, in_words, is_word
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.words import quoted, quoted_listing, shortened, suggestion, verb

NET_RESULT = "Net result"
_MOST_NAMED = 4
_MOST_WORDS_OF_RESULT = 5
_LEAST_KNOWN = 1 / 3
"""Of the lines. Among many products or agencies, one or two may be named like anything."""


class NamedSigns(NamedTuple):
    """The signs that follow from the lines' names."""

    lines: Lines
    signs: Parts
    subtract: tuple[str, ...]
    note: Note


def stated_signs(setup: ChangeSetup, columns: list[Lines]) -> NamedSigns | None:
    """Find the column that has what the user subtracts. A later file need not have all of it."""
    wanted = setup.subtract or ()
    places = [[lines.find(label) for label in wanted] for lines in columns]
    best = min(range(len(columns)), key=lambda column: places[column].count(None), default=None)
    found = [None] * len(wanted) if best is None else places[best]
    if setup.is_stated and None in found:
        label = wanted[found.index(None)]
        advice = "" if best is None else suggestion(label, columns[best].labels)
        raise InputError(f"No line is called {quoted(label)}, to be subtracted. {advice}".strip())
    if best is None or found.count(None) == len(found):
        return None
    lines = columns[best]
    costs = {line for total in found if total is not None for line in lines.statement.signs(total)}
    plain = [line for line in _plain_lines(lines) if line in costs or not lines.is_result[line]]
    sentence = f"As asked, {quoted_listing(wanted, _MOST_NAMED)} {verb(len(wanted), 'is', 'are')}"
    note = Note(f"{sentence} subtracted.", "method")
    return NamedSigns(lines, _signs(lines, plain, costs), wanted, note)


def signs_by_name(setup: ChangeSetup, columns: list[Lines]) -> NamedSigns | None:
    """Subtract the costs from the income. It is a doubt unless every name is plain."""
    mixed = [lines for lines in columns if _is_mixed(setup, lines)]
    if not mixed:
        return None
    lines = min(mixed, key=lambda lines: (not _is_plain(lines), len(lines.labels)))
    if not _is_plain(lines) and any(other.is_result.any() for other in mixed):
        return None
    plain = _plain_lines(lines)
    income = [line for line in plain if lines.roles[line] == INCOME]
    costs = [line for line in plain if line not in income]
    is_signed = min(lines.sizes[income]) >= 0 >= sum(lines.sizes[lines.roles == COST])
    if is_signed:
        costs = [line for line in costs if lines.sizes[line] < 0]
    subtract = tuple(lines.named(costs))
    sentence = (
        f"{quoted(lines.column)} has both income and costs. The result is "
        f"{quoted_listing(lines.named([n for n in plain if n not in costs]), _MOST_NAMED)} less "
        f"{quoted_listing(subtract, _MOST_NAMED)}."
    )
    note = Note(
        sentence, "role", matters=True, choices=_other_readings(setup, lines, income, costs)
    )
    if not (_is_plain(lines) or is_signed):
        question = (
            f"{quoted(lines.column)} seems to have both income and costs: "
            f"{quoted_listing(lines.named(income), 2)} beside {quoted_listing(subtract, 3)}. "
            "Which do you want?"
        )
        note = note.in_doubt(question, Choice("The income less the rest", {"subtract": subtract}))
    return NamedSigns(lines, _signs(lines, plain, set(costs)), subtract, note)


def _other_readings(
    setup: ChangeSetup, lines: Lines, income: list[int], costs: list[int]
) -> list[Choice]:
    """Offer each side alone, as far as a filter can tell them apart, and the plain sum."""
    choices = []
    if not any(label.endswith(" (2)") for label in lines.labels):
        for name, side in (("income", income), ("costs", costs)):
            choices.append(Choice(f"Only the {name}", {"only": {lines.column: lines.named(side)}}))
    return [*choices, Choice("Add them all up", setup.all_ordinary(lines.column))]


def _plain_lines(lines: Lines) -> list[int]:
    """List the lines that have figures, and are no subtotals."""
    return [line for line in lines.filled if line not in lines.statement.parts]


def _signs(lines: Lines, plain: list[int], costs: set[int]) -> Parts:
    """Subtract the costs, unless they are below zero already. In a ledger, the income is."""
    cost_sign = -1 if lines.sizes[list(costs)].sum() >= 0 else 1
    income = lines.sizes[[line for line in plain if line not in costs]].sum()
    income_sign = -1 if income < 0 and cost_sign < 0 else 1
    return {line: cost_sign if line in costs else income_sign for line in plain}


def _may_be_department(lines: Lines) -> bool:
    """Tell whether the only income is Sales, which may as well be those who spend on selling."""
    income = [label for label in lines.labels if line_names.role_of(label) == INCOME]
    has_plain_cost = any(has_word(label, "cost", "expense") for label in lines.labels)
    return not has_plain_cost and all(in_words(label) == "sales" for label in income)


def _is_mixed(setup: ChangeSetup, lines: Lines) -> bool:
    """Tell whether the lines are income and costs, and the amount's header allows both."""
    roles = lines.roles[_plain_lines(lines)]
    if INCOME not in roles or COST not in roles:
        return False
    if any(line_names.role_of(name) != UNKNOWN for name in setup.amounts):
        return False
    if _may_be_department(lines):
        return not has_word(lines.column, "spender") and (roles == COST).mean() >= 0.5
    has_plain_income = any(is_word(label, "sales", "income") for label in lines.labels)
    return has_plain_income or (roles != UNKNOWN).mean() >= _LEAST_KNOWN


def _is_plain(lines: Lines) -> bool:
    """Tell whether the names leave no doubt about any line."""
    plain = _plain_lines(lines)
    has_stray_total = any(has_word(label, "total") for label in lines.named(plain))
    if has_stray_total or _may_be_department(lines) or not lines.roles[plain].all():
        return False
    # A balanced budget has no result to explain, and a ledger's credits need not be income.
    is_balanced = np.isclose(
        *(lines.sizes[plain] @ (lines.roles[plain] == r) for r in (INCOME, COST))
    )
    return not (is_balanced or line_names.bank_roles(lines.column, lines.labels))


def check_no_stray_result(setup: ChangeSetup, table: ChangeTable) -> None:
    """Ask which line to explain, if a profit stands among lines that do not add up to it."""
    if setup.method != "records" or setup.volumes or setup.per_unit or setup.cost:
        return
    if any(line_names.role_of(name) != UNKNOWN for name in setup.amounts):
        return
    for lines in statement_columns(setup, table):
        results = [
            line
            for line in lines.filled
            if lines.is_result[line] and len(lines.labels[line].split()) <= _MOST_WORDS_OF_RESULT
        ]
        known = [line for line in lines.filled if lines.own_roles[line] != UNKNOWN]
        has_net = any(map(line_names.is_net_result, lines.named(results)))
        is_likely = has_net or len(results + known) >= _LEAST_KNOWN * len(lines.filled)
        if not (results and known and is_likely):
            continue
        results.sort(key=lambda line: (not line_names.is_net_result(lines.labels[line]), -line))
        largest = max(known, key=lambda line: (lines.own_roles[line], abs(lines.sizes[line])))
        labels = lines.named([*results[:2], largest])
        raise Question(
            f"{quoted(lines.column)} looks like a statement, but its lines do not add up to "
            f"{quoted(labels[0])}. Which line do you want?",
            (
                *(Choice(shortened(label, 40), {"line": label}) for label in labels),
                Choice("Add them all up", setup.all_ordinary(lines.column)),
            ),
        )
