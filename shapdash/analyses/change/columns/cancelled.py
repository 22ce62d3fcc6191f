"""Orders that an export lists with their amounts, although they were cancelled."""

from collections.abc import Iterator

import numpy as np

from shapdash.analyses.change.columns.headers import names_people, role_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.lexicon import has_word, is_word
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing

_MANY = 0.05
"""Of the rows. Most files of orders have a few, which are not worth a question."""


def cancelled_notes(own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable) -> Iterator[Note]:
    """Say that such orders count, or ask, unless the user's filter or items go by their status."""
    amount = chosen.amounts[0]
    if role_of(amount) not in ("sales", "amount", "price") or has_word(amount, "standing"):
        return
    decided = {*own.only, *own.without, *(own.by or ())}
    for name, kind in table.kinds.items():
        if kind != "category" or name in decided or not _is_an_orders_status(name):
            continue
        codes, statuses = table.items([name])
        is_cancelled = np.array([is_word(status, "cancelled") for status in statuses], dtype=bool)
        if not is_cancelled.any():
            continue
        values = list(map(str, statuses[is_cancelled]))
        rows = f"rows whose {quoted(name)} is {quoted_listing(values)}"
        leave_out = Choice("Leave them out", {"without": {name: values}})
        note = Note(f"The {rows} count too.", "assumption", matters=True, choices=[leave_out])
        if is_cancelled[codes].mean() >= _MANY:
            note = note.in_doubt(
                f"Do the {rows} count?", Choice("Count them", {"without": {name: []}})
            )
        yield note
        return


def _is_an_orders_status(header: str) -> bool:
    """Rule out a customer's or a subscription's status: what they paid before still counts."""
    return has_word(header, "status") and not (
        names_people(header) or has_word(header, "subscription")
    )
