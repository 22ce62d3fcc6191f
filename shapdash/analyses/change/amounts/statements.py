"""A statement's or a budget's lines get their signs, so that they add up to its result."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.analyses.change.amounts.income_and_costs import (
    NET_RESULT,
    signs_by_name,
    stated_signs,
)
from shapdash.analyses.change.amounts.line_names import COST, INCOME
from shapdash.analyses.change.amounts.lines import Lines, statement_columns
from shapdash.analyses.change.amounts.measures import check_one_statement
from shapdash.analyses.change.records import records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable, change_table
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.rows import BLANK, numbers_in
from shapdash.change.sums.signed import Parts
from shapdash.errors import InputError
from shapdash.lexicon import has_word, is_word
from shapdash.notes import Choice, Note
from shapdash.tables.table import Table
from shapdash.words import quoted, quoted_listing, shortened, suggestion, verb

ROUNDING, OTHER_LINES = "Rounding", "Other lines"
_MOST_NAMED, _MOST_OFFERED = 4, 3
_MOST_ROWS_READ_AGAIN = 5_000
_FLOAT_NOISE = 1e-9
_LEAST_INCOME = 0.5
"""Of the largest line."""


class Signed(NamedTuple):
    """A table whose lines add up to one figure."""

    setup: ChangeSetup
    table: ChangeTable
    notes: list[Note]
    column: str
    """The one that names the lines."""


def with_signs(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable, source: Table
) -> Signed | None:
    """Give each line its sign, if the table is a statement. `own` is the user's setup."""
    is_stated = bool(setup.line or setup.subtract)
    if own.per_unit is None and any(_has_some_percents(name, table) for name in setup.amounts):
        setup = replace(setup, per_unit=False)  # those cells may be a line of margins
    if setup.method != "records" or setup.per_unit or setup.cost:
        if is_stated and setup.is_stated:
            raise InputError("A statement's lines make up a total, with no cost and not per unit.")
        return None
    if setup.volumes and not is_stated:
        return None
    with_totals = _with_skipped_totals(setup, table, source)
    if with_totals is not None:
        found = _signed(own, setup, with_totals, statement_columns(setup, with_totals))
        if found:
            return found
    columns = statement_columns(setup, table)
    found = _signed(own, setup, table, columns)
    if not found and setup.is_stated and setup.line:
        known = [label for lines in columns for label in lines.labels]
        advice = suggestion(setup.line, known) if known else ""
        raise InputError(f"No line is called {quoted(setup.line)}. {advice}".strip())
    return found


def _has_some_percents(name: str, table: ChangeTable) -> bool:
    return name in table.percents and 2 * table.percents[name].sum() < table.frame[name].count()


def _with_skipped_totals(
    setup: ChangeSetup, table: ChangeTable, source: Table
) -> ChangeTable | None:
    """Bring back the rows that the reader took for totals, since the signs follow from them."""
    skipped = [
        row
        for note in source.notes
        if note.kind == "left out" and (note.choices or note.matters)
        for row in note.rows
    ]
    if not skipped or source.reread is None or len(source.frame) > _MOST_ROWS_READ_AGAIN:
        return None
    try:
        whole = change_table(replace(source.reread({"keep_rows": skipped}), name=source.name))
        if list(whole.frame) != list(table.frame) or whole.numbers != table.numbers:
            return None
        with_totals = whole.with_rows(setup.row_filter.passing(whole))
        records_of(setup, with_totals)
    except InputError:  # those rows do not fit the table
        return None
    return with_totals


def _signed(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable, columns: list[Lines]
) -> Signed | None:
    """Go by what the user subtracts; or else by a subtotal; or else by the names."""
    if any(lines.is_result.any() for lines in columns):
        check_one_statement(own, setup, table)
    named = stated_signs(setup, columns) if setup.subtract else None
    if named is None:
        for lines in columns:
            total = lines.find(setup.line) if setup.line else None
            if total is not None:
                return _explained(own, setup, table, lines, total)
        if setup.is_stated and setup.line not in (None, NET_RESULT):
            return None
        for lines in columns:
            if lines.results:
                return _explained(own, setup, table, lines, lines.results[0])
        named = signs_by_name(setup, columns)
    if named is None:
        return None
    row_signs = _row_signs(named.lines, named.signs)
    totals = []
    for lines in columns:
        row_signs[np.isin(lines.codes, list(lines.statement.parts))] = 0
        totals += lines.named(sorted(lines.statement.parts))
    notes = [named.note]
    if totals:
        what = verb(len(totals), "a subtotal", "subtotals")
        notes.append(
            Note(f"Left out as {what}: {quoted_listing(totals, _MOST_NAMED)}.", "left out")
        )
    setup = replace(
        setup,
        line=setup.line or NET_RESULT,
        subtract=named.subtract,
        lower_is_better=bool(setup.lower_is_better),
    )
    table = _with_row_signs(setup, table, named.lines, row_signs)
    return Signed(setup, table, notes, named.lines.column)


def _explained(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable, lines: Lines, total: int
) -> Signed:
    """Keep the lines that make up a subtotal, each with its sign."""
    reached = lines.reached(total)
    signs, label = lines.statement.signs(reached), lines.labels[total]
    incomes = [
        sign * lines.sizes[line] for line, sign in signs.items() if lines.roles[line] == INCOME
    ]
    income = max(incomes, key=abs, default=0.0)
    if abs(income) < _LEAST_INCOME * np.abs(lines.sizes[list(signs)]).max():
        income = 0.0  # such as a small loss under "Other income"
    # A ledger has its income, and so its profit, below zero.
    is_profit = lines.is_result[total] and not has_word(label, "shortfall")
    direction = -1 if income < 0 and is_profit and len(signs) > 1 else 1
    signs = {line: direction * sign for line, sign in signs.items()}
    is_nameless = label.startswith(BLANK) or is_word(label.split(" (")[0], "total")
    is_nameless &= total in lines.results[:1]
    lower_is_better = setup.lower_is_better
    if lower_is_better is None:
        is_spending = lines.own_roles[total] == COST and lines.sizes[total] > 0
        is_shortfall = has_word(label, "shortfall") and lines.sizes[total] > 0 and not income
        lower_is_better = bool(is_spending or is_shortfall or direction * income < 0)
    setup = replace(
        setup,
        by=(lines.column,) if own.by is None else setup.by,
        line=NET_RESULT if is_nameless else label,
        lower_is_better=lower_is_better,
    )
    notes = _notes(setup, lines, total, signs)
    row_signs = _row_signs(lines, signs)
    if total not in signs:
        table, row_signs = _with_gap(setup, table, lines, total, row_signs, direction)
    table = _with_row_signs(setup, table, lines, row_signs, total if total not in signs else None)
    return Signed(setup, table, notes, lines.column)


def _row_signs(lines: Lines, signs: Parts) -> Floats:
    """Give each row the sign of its line, or 0 if that is left out."""
    by_line = np.zeros(len(lines.labels))
    by_line[list(signs)] = list(signs.values())
    return by_line[lines.codes]


def _with_gap(
    setup: ChangeSetup,
    table: ChangeTable,
    lines: Lines,
    total: int,
    row_signs: Floats,
    direction: int,
) -> tuple[ChangeTable, Floats]:
    """Put what the lines miss of their total in its own rows, so that they come to it."""
    blocks = _blocks(setup, table, lines.codes == total, row_signs != 0)
    rows = np.flatnonzero(lines.codes == total)
    rows = rows[np.unique(blocks[rows], return_index=True)[1]]
    weights = np.where(lines.codes == total, direction, -row_signs)
    columns, is_needed = {}, False
    for name in setup.amounts:
        values = numbers_in(table.frame[name]).copy()
        terms = np.nan_to_num(values) * weights
        gaps = np.bincount(blocks, terms)[blocks[rows]]
        gaps[np.abs(gaps) <= _FLOAT_NOISE * np.abs(terms).max()] = 0.0
        values[rows] = np.where(np.isnan(values[rows]), np.nan, gaps)
        columns[name], is_needed = values, is_needed or bool(gaps.any())
    if not is_needed:
        return table, row_signs
    row_signs = row_signs.copy()
    row_signs[rows] = 1
    return table.with_values(pd.DataFrame(columns)), row_signs


def _blocks(setup: ChangeSetup, table: ChangeTable, is_total: Bools, is_part: Bools) -> Ints:
    """Number the repeats of the statement: one for each period, month, department and the like."""
    blocks = table.periods(setup).codes + 1 if setup.period else np.zeros(len(is_total), dtype=int)
    for name in table.frame.columns.difference(setup.amounts):
        codes, values = table.items([name])
        if np.isin(codes[is_part], codes[is_total]).all():
            blocks = pd.factorize(blocks.astype(np.int64) * len(values) + codes)[0]
    return np.asarray(blocks)


def _with_row_signs(
    setup: ChangeSetup,
    table: ChangeTable,
    lines: Lines,
    row_signs: Floats,
    gap: int | None = None,
) -> ChangeTable:
    """Multiply the amounts by their signs, and drop the rows that have none."""
    columns = pd.DataFrame({n: numbers_in(table.frame[n]) * row_signs for n in setup.amounts})
    labels = np.array(lines.labels, dtype=object)
    if gap is not None:
        labels[gap] = ROUNDING if lines.reached(gap) == gap else OTHER_LINES
    if gap is not None or len(labels) > len(table.items([lines.column])[1]):
        columns[lines.column] = pd.array(labels, dtype="str")[lines.codes]
    table = table.with_values(columns).with_rows(row_signs != 0)
    # The per cent signs of memo lines have gone with them.
    return replace(table, percents={n: cells for n, cells in table.percents.items() if cells.any()})


def _notes(setup: ChangeSetup, lines: Lines, total: int, signs: Parts) -> list[Note]:
    """Say how the lines make up the total, and offer the other subtotals."""
    name, reached = quoted(setup.line), lines.reached(total)
    others = [line for line in lines.results if line != total][:_MOST_OFFERED]
    choices = [
        Choice(f"Explain {shortened(label, 30)}", {"line": label}) for label in lines.named(others)
    ]
    if total in signs:
        sentence = f"No other lines add up to {name}, so it is shown alone."
        return [Note(sentence, "left out", matters=True, choices=choices)]
    subtotal = name if reached == total else quoted(lines.labels[reached])
    sentence = f"{subtotal} is the sum of its {len(signs):,} lines"
    subtracted = lines.named([line for line, sign in signs.items() if sign < 0])
    if subtracted:
        sentence += f", with {quoted_listing(subtracted, _MOST_NAMED)} subtracted"
    sentence += "."
    if reached != total:
        sentence += f" The rest do not add up to {name}, so they count as {quoted(OTHER_LINES)}."
    notes = [Note(sentence, "role", matters=True, choices=choices)]
    rest = lines.named([line for line in lines.filled if line not in (total, *signs)])
    if rest:
        what = verb(len(rest), "a subtotal or no part", "subtotals or no parts")
        notes.append(
            Note(f"Left out as {what} of {name}: {quoted_listing(rest, _MOST_NAMED)}.", "left out")
        )
    return notes
