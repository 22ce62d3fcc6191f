"""Counting an order's total once, where each of the order's lines repeats it."""

import pandas as pd

from shapdash.analyses.change.columns.orders import repeated_for, repeating_in
from shapdash.analyses.change.columns.sample import sample_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.rows import numbers_in
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing, verb


def with_orders_counted_once(
    setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeTable, list[Note]]:
    """Share such a total evenly among the order's lines, and so any cost that repeats with it."""
    sample = sample_of(setup, table)
    order = repeated_for(setup, sample)
    if not order or not setup.period:
        if setup.once_per_order:
            return table, [Note("No order repeats its amount, so every row counts.", "values")]
        return table, []
    further = [*setup.volumes, *setup.cost]
    if setup.discount_is == "line":
        further += setup.discount
    names = [*setup.amounts]
    names += [name for name in further if repeating_in(sample.values([name]), sample) == order]

    keys = [table.frame[name].array for name in (order, setup.year, setup.period) if name]
    shares = pd.DataFrame({name: numbers_in(table.frame[name]) for name in names})
    lines = shares.groupby(keys, sort=False, dropna=False, observed=True).transform("count")
    lines[table.frame[order].isna().to_numpy()] = 1
    every_row = Choice("Each row's own amount", {"once_per_order": False})
    note = Note(
        f"{quoted_listing(names)} {verb(len(names), 'is', 'are')} the same in all the rows of one "
        f"{quoted(order)}, so each order counts once, shared evenly among its rows.",
        "assumption",
        matters=True,
        choices=[every_row],
    )
    if setup.once_per_order is None and not repeating_in(sample.values(setup.amounts), sample):
        question = f"{quoted(setup.amount)} repeats within each {quoted(order)}. What does it hold?"
        note = note.in_doubt(question, Choice("The whole order's total", {"once_per_order": True}))
    return table.with_values(shares / lines), [note]
