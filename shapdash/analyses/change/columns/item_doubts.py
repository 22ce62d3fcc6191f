"""Signs that the column which was taken for the items does not name them."""

import numpy as np

from shapdash.analyses.change.records import Records, compared
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Ints
from shapdash.change.caveats import MANY_BLANKS, recurring_share
from shapdash.change.mix import MixRecords
from shapdash.notes import Choice, Note
from shapdash.words import quoted, shortened

_MOST_OTHERS = 2
_MOST_TRIED = 10
_LEAST_RECURRING = 0.1
"""Of the figure. Among few sales of many products, most sell in one period only."""


def item_doubts(
    setup: ChangeSetup, table: ChangeTable, records: Records, can_reread: bool
) -> list[Note]:
    """Doubt guessed items whose labels are written only once, or that do not recur."""
    if not setup.by or not isinstance(records, MixRecords):
        return []
    name = setup.by[0]
    if can_reread and _is_written_once(name, setup, table):
        fill = Choice("It belongs to the label above", {"fill_down": {name: True}})
        note = Note(f"{quoted(name)} is not filled down.", "assumption", choices=[fill])
        question = f"{quoted(name)} is often empty. What does such a row belong to?"
        return [note.in_doubt(question, Choice("It has no label", {"by": [name]}))]
    if setup.is_side_by_side or _recur(records.rows.codes, setup, records):
        return []
    categories = [
        n for n, kind in table.kinds.items() if kind == "category" and table.levels(n) > 1
    ]
    others = [n for n in categories if n not in setup.columns][:_MOST_TRIED]
    recurring = [n for n in others if _recur(table.items([n])[0], setup, records)]
    # Products that do not recur would be new and lost under any other items too.
    no_product = {"product": ()} if setup.product else {}
    choices = [
        Choice(f"Use {shortened(n, 40)}", {"by": [n], **no_product})
        for n in recurring[:_MOST_OTHERS]
    ]
    note = Note(
        f"The items are those of {quoted(name)}, although few recur.",
        "role",
        choices=[*choices, Choice("Use no items", {"by": (), **no_product})],
    )
    question = f"Most of {quoted(name)} is in one period only. Did those items come and go?"
    return [note.in_doubt(question, Choice("They came and went", {"by": [name]}))]


def _is_written_once(name: str, setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether a column is as a pivot table writes it: each label on its first row only."""
    is_blank = table.frame[name].isna().to_numpy()
    if is_blank[0] or is_blank.mean() <= MANY_BLANKS:
        return False
    periods = len(table.periods(setup).labels) if setup.period else 1
    return bool(table.frame[name].value_counts().max() <= periods)


def _recur(codes: Ints, setup: ChangeSetup, records: MixRecords) -> bool:
    """Tell whether enough of the items with these codes are in both periods."""
    weights = records.volumes if records.per_unit else records.amounts
    sizes = []
    for place in compared(setup, records):
        rows = np.flatnonzero(records.rows.periods.codes == place)
        in_period = None if weights is None else np.abs(np.nan_to_num(weights[rows]))
        sizes.append(np.bincount(codes[rows], in_period, codes.max() + 1).astype(float))
    return recurring_share(sizes, (sizes[0] > 0) & (sizes[1] > 0)) >= _LEAST_RECURRING
