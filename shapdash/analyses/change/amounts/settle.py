"""The steps that leave only amounts which can be added up."""

from shapdash.analyses.change.amounts.currencies import check_one_currency
from shapdash.analyses.change.amounts.formula_doubts import with_formula_settled
from shapdash.analyses.change.amounts.measures import check_one_measure
from shapdash.analyses.change.amounts.totals import without_totals
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.notes import Note
from shapdash.tables.table import Table


def with_amounts_settled(
    own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable, whole: ChangeTable, source: Table
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Leave out totals, and ask about unlike amounts. `own` is the user's setup."""
    check_one_measure(own, chosen, table)
    check_one_currency(chosen, table)
    chosen, table, totals = without_totals(chosen, table, whole, source)
    chosen, about_formula = with_formula_settled(chosen, table)
    return chosen, table, [*totals, *about_formula]
