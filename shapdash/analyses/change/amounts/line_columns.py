"""A statement with a column for each line, whose result is explained as a formula of them."""

from dataclasses import replace

import numpy as np

from shapdash import limits
from shapdash.analyses.change.amounts import line_names
from shapdash.analyses.change.amounts.lines import MOST_LINES, Lines
from shapdash.analyses.change.amounts.measures import check_one_statement
from shapdash.analyses.change.records import compared, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.formula import written_name
from shapdash.change.rows import numbers_in
from shapdash.change.sums.grid import ItemGrid
from shapdash.change.sums.signed import Parts
from shapdash.errors import InputError
from shapdash.lexicon import has_word
from shapdash.notes import Choice
from shapdash.tables.questions import Question
from shapdash.words import quoted, shortened

_FEWEST_LINES = 4
"""Sales, a discount and a cost make up the profit of sales lines too."""


def with_columns_as_lines(own: ChangeSetup, setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Ask whether to explain the result of such a statement. The reply names it as the `line`."""
    is_wanted = setup.line in table.numbers and own.amount in (None, setup.line)
    is_open = own.amount is None and not (own.line or own.volume or own.cost or own.per_unit)
    has_units = any(has_word(name, "units") for name in setup.volumes)
    if (
        setup.method != "records"
        or not setup.period
        or not (is_wanted or (is_open and not has_units))
    ):
        return setup
    names = [name for name in table.numbers if name not in (setup.period, setup.year)]
    if not _FEWEST_LINES < len(names) <= MOST_LINES or not any(map(line_names.is_result, names)):
        return setup
    lines = _lines_of(names, setup, table)
    if lines.results or any(map(line_names.is_net_result, names)):
        check_one_statement(own, setup, table)
    if not lines.results:
        return setup
    total = names.index(setup.line) if setup.line in names else lines.reached(lines.results[0])
    terms = _terms(lines, total)
    if is_wanted and len(terms) == 1:
        raise InputError(
            f"No other columns add up to {quoted(setup.line)}. Choose it as the amount instead."
        )
    if is_wanted:
        return replace(
            setup.with_amount(None),
            method="formula",
            formula=_formula(lines, total, terms),
            volume=None,
            line=None,
        )
    if len(terms) < _FEWEST_LINES:
        return setup
    amount = setup.amounts[0]
    raise Question(
        f"The columns are the lines of a statement, which add up to {quoted(names[total])}. "
        "Which do you want to explain?",
        (
            Choice(f"{shortened(names[total], 40)}, by its lines", {"line": names[total]}),
            Choice(f"{shortened(amount, 40)} alone", {"amount": amount}),
        ),
    )


def _lines_of(names: list[str], setup: ChangeSetup, table: ChangeTable) -> Lines:
    """Add up each column in the two periods. One with an empty cell there is no line."""
    records = records_of(setup, table)
    sides = [records.rows.periods.codes == place for place in compared(setup, records)]
    sums = np.array(
        [[numbers_in(table.frame[name])[side].sum() for side in sides] for name in names]
    )
    is_complete = ~np.isnan(sums).any(axis=1)
    is_money = [not (line_names.is_memo(name) or name in table.percents) for name in names]
    money = np.where((is_complete & is_money)[:, None], sums, 0.0)
    grid = ItemGrid.of([money], np.ones(len(names)), max(side.sum() for side in sides))
    no_headings = np.zeros(len(names), dtype=bool)
    return Lines("", np.arange(len(names)), names, grid, no_headings, setup.line or "")


def _terms(lines: Lines, total: int) -> Parts:
    """Replace subtotals by their parts, the outermost first, for as long as a formula has room."""
    parts, terms = lines.statement.parts, {total: 1}
    waiting = [total]
    for line in waiting:
        if line in parts and len(terms) + len(parts[line]) - 1 <= limits.FACTORS:
            terms = {
                part: sign * inner_sign
                for term, sign in terms.items()
                for part, inner_sign in (parts[line] if term == line else {term: 1}).items()
            }
            waiting += parts[line]
    return terms


def _formula(lines: Lines, total: int, terms: Parts) -> str:
    signed = (
        f"{'+' if sign > 0 else '-'} {written_name(lines.labels[line])}"
        for line, sign in terms.items()
    )
    title = "".join(letter for letter in lines.labels[total] if letter not in '="“`*^+')
    return f"{title} = {' '.join(signed).removeprefix('+ ')}"
