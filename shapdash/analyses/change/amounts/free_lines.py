"""Sales lines with units but an amount of zero: goods given away, or corrections of the stock."""

import numpy as np
import pandas as pd

from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.rows import numbers_in
from shapdash.notes import Choice, Note
from shapdash.words import count, verb

_MOST_FREE = 0.1
"""Of the rows. Where more have no amount, zero is an ordinary outcome, as of a visit."""


def with_free_lines_settled(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeTable, list[Note]]:
    """Count no units for such lines if the user says so. As sales they would lower the prices."""
    if setup.method != "records" or setup.is_side_by_side or setup.per_unit or not setup.volumes:
        return table, []
    is_open = setup.count_free_units is None and own.volume is None and bool(setup.product)
    if not is_open and setup.count_free_units is not False:
        return table, []
    volumes = numbers_in(table.frame[setup.volumes[0]])
    is_free = (numbers_in(table.frame[setup.amounts[0]]) == 0) & (np.abs(volumes) > 0)
    rows = int(is_free.sum())
    if not rows or (is_open and rows > _MOST_FREE * len(volumes)):
        return table, []

    found = f"{count(rows, 'line')} {verb(rows, 'has', 'have')} units but an amount of 0."
    given_away = Choice("They were given away", {"count_free_units": True})
    if not is_open:
        note = Note(f"{found} Those units are not counted.", "left out", choices=[given_away])
        counted = pd.DataFrame({setup.volumes[0]: np.where(is_free, 0.0, volumes)})
        return table.with_values(counted), [note]
    no_sales = Choice("They are no sales", {"count_free_units": False})
    note = Note(f"{found} Those units count as given away.", "assumption", choices=[no_sales])
    question = f"{found} Were they given away, or are they no sales, such as corrections of stock?"
    return table, [note.in_doubt(question, given_away)]
