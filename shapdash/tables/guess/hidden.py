"""Rows that a sheet hides, as with a filter.

A filter may select the data, or be left over from a quick look. A total of just the visible rows
shows that it selects. A total of all rows shows nothing, since SUM ignores a filter.
"""

import re
from typing import NamedTuple

import numpy as np

from shapdash import lexicon
from shapdash.arrays import Bools, Floats
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.guess.rows import RowChoices
from shapdash.words import count, row_listing, verb

_CALLED_TOTAL = re.compile(
    rf"\b({lexicon.pattern('total', 'average', 'all')})\b|\bsub-?total", re.IGNORECASE
)
_ROWS_AT_EACH_END = 3
_LEAST_UNNAMED_EVIDENCE = 10
"""Rows times columns that must add up, for a total that nothing else marks as one."""
_ROUNDING = 1e-9
_ALL_ROWS = Choice("All rows", {"hidden_rows": True})
_VISIBLE_ROWS = Choice("Only the visible rows", {"hidden_rows": False})


class Hiding(NamedTuple):
    """The rows that were left out on account of hidden rows, by number."""

    rows: frozenset[int] = frozenset()
    totals: tuple[int, ...] = ()
    """Those that sum up just the rows which are read."""


class _Total(NamedTuple):
    row: int
    fits_visible: bool
    fits_all: bool


def leave_out_hidden(rows: RowChoices, *, sums_are_data: bool) -> Hiding:
    """Decide whether hidden rows count, and leave out the totals of either reading."""
    grid, stated = rows.grid, rows.options.hidden_rows
    if not grid.hidden:
        return Hiding()
    body = grid.rows[rows.remaining].tolist()
    hidden = sorted(grid.hidden.intersection(body).difference(rows.options.keep_rows))
    if not hidden:
        return Hiding()
    totals = _find_totals(rows, hidden, sums_are_data)
    total_rows = {total.row for total in totals}.intersection(body)
    proofs = [total.row for total in totals if total.fits_visible and not total.fits_all]
    if not any(total.fits_all and total.row in grid.formulas.subtotal_rows for total in totals):
        # SUBTOTAL can be told to count rows that are hidden by hand, and then it fits all rows.
        proofs += sorted(grid.formulas.subtotal_rows - grid.hidden)
    has_visible = bool(set(body) - set(hidden) - total_rows)
    if stated is False and not has_visible:
        raise InputError("The sheet hides every row of data, so there are no visible rows to read.")

    are_read = not (proofs and has_visible) if stated is None else stated
    which = f"{count(len(hidden), 'hidden row')} ({row_listing(hidden, 3)})"
    which += f" {verb(len(hidden), 'is', 'are')}"
    if are_read:
        note = Note(f"The sheet's {which} read too.", "layout", choices=[_VISIBLE_ROWS])
        if not has_visible:
            note = note.changed(choices=())
        elif stated is None:
            question = (
                f"The sheet hides {len(hidden):,} of its {len(body) - len(total_rows):,} rows, as "
                "a filter does. Which rows should count?"
            )
            note = note.in_doubt(question, taken=_ALL_ROWS)
    else:
        why = f", since row {proofs[0]:,} sums up only the visible ones" if stated is None else ""
        sentence = f"The sheet's {which} left out{why}."
        note = Note(sentence, "left out", rows=hidden, matters=stated is None, choices=[_ALL_ROWS])
        rows.left_out |= frozenset(hidden)
    rows.notes.append(note)

    sentence = f"Skipped {row_listing(sorted(total_rows))} as a totals row."
    skipped = rows.leave_out(np.array(sorted(total_rows), int), sentence)
    fitting = [t.row for t in totals if (t.fits_all if are_read else t.fits_visible)]
    return Hiding(
        frozenset(skipped if are_read else [*skipped, *hidden]),
        tuple(row for row in skipped if row in fitting),
    )


def _find_totals(rows: RowChoices, hidden: list[int], sums_are_data: bool) -> list[_Total]:
    """Find the visible rows that sum up the visible rows or all rows, in the table or above it."""
    grid = rows.grid
    is_hidden = np.isin(grid.rows, hidden)
    is_formula = np.isin(grid.rows, list(grid.formulas.summary_rows)) & ~is_hidden
    is_body = np.zeros(len(grid.rows), dtype=bool)
    is_body[rows.remaining] = True
    visible = np.flatnonzero(is_body & ~is_hidden)
    titles = np.flatnonzero(grid.rows < min(rows.header, default=0))
    ends = [*visible[-_ROWS_AT_EACH_END:], *visible[:1], *titles[-_ROWS_AT_EACH_END:]]
    candidates = [] if sums_are_data else list(dict.fromkeys(ends))
    is_subtotal = np.isin(grid.rows, list(grid.formulas.subtotal_rows)) & ~is_hidden

    marks = rows.options.decimal or ".,"
    numbers = [column.numbers(marks) for column in grid.columns]
    is_marked = is_formula.copy()
    labels = [
        column
        for column, values in zip(grid.columns, numbers, strict=True)
        if (column.filled & np.isnan(values))[is_body].mean() > 0.5
    ]
    for position in candidates:
        is_nameless = bool(labels) and not any(column.filled[position] for column in labels)
        is_called = any(_CALLED_TOTAL.search(cell) for cell in grid.row(position) if cell)
        is_marked[position] |= is_nameless or is_called
    found = {int(p): _Total(int(grid.rows[p]), False, False) for p in np.flatnonzero(is_subtotal)}
    for position in candidates:
        # A total may stand beside others, or follow a row that only looks like one.
        for is_data in (is_body & ~is_marked & ~is_subtotal, is_body & ~is_formula):
            is_data[position] = False
            fits = [
                _sums_up(numbers, position, summed, is_marked=bool(is_marked[position]))
                for summed in (is_data & ~is_hidden, is_data)
            ]
            if any(fits):
                found[int(position)] = _Total(int(grid.rows[position]), *fits)
                break
    return [total for total in found.values() if total.row not in rows.options.keep_rows]


def _sums_up(numbers: list[Floats], position: int, summed: Bools, *, is_marked: bool) -> bool:
    """Tell whether a row holds the sums or means of some rows. Prices and years do not add up."""
    sums = means = filled = 0
    for column in numbers:
        value = column[position]
        parts = column[summed & np.isfinite(column)]
        if not (np.isfinite(value) and value and len(parts)):
            continue
        filled += 1
        sums += _is_rounded(value, parts.sum())
        means += len(set(parts[:100])) > 1 and _is_rounded(value, parts.mean())
    if is_marked:
        return sums + means >= max(1, filled / 3)
    return (
        sums == filled > 1 and summed.sum() > 1 and sums * summed.sum() >= _LEAST_UNNAMED_EVIDENCE
    )


def _is_rounded(value: float, exact: float) -> bool:
    """Tell whether a value is the exact one, or that rounded without losing a thousandth."""
    if abs(value - exact) <= _ROUNDING * abs(exact):
        return True
    is_close = abs(value - exact) <= 1e-3 * abs(exact)
    return bool(is_close and any(value == round(exact, digits) for digits in range(4)))
