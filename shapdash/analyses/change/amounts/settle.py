"""The steps that leave only amounts which can be added up."""

from dataclasses import replace

from shapdash.analyses.change.amounts.currencies import with_currencies_settled
from shapdash.analyses.change.amounts.direction import with_direction
from shapdash.analyses.change.amounts.empty_cells import with_empty_cells_settled
from shapdash.analyses.change.amounts.exchange_rates import with_rates_settled
from shapdash.analyses.change.amounts.formula_doubts import with_formula_settled
from shapdash.analyses.change.amounts.income_and_costs import check_no_stray_result
from shapdash.analyses.change.amounts.line_columns import with_columns_as_lines
from shapdash.analyses.change.amounts.measures import check_one_measure
from shapdash.analyses.change.amounts.statements import with_signs
from shapdash.analyses.change.amounts.totals import without_totals
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.notes import Note
from shapdash.tables.table import Table


def with_amounts_settled(
    own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable, whole: ChangeTable, source: Table
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Give lines their signs, leave out totals, and ask about unlike amounts.

    `own` is the user's setup, and `whole` is `source` before the filter.
    """
    chosen = with_columns_as_lines(own, chosen, table)
    signed = with_signs(own, chosen, table, source)
    about_signs: list[Note] = []
    settled: list[str] = []
    if signed:
        chosen, table, about_signs, column = signed
        settled.append(column)
    else:
        chosen = replace(chosen, line=None, subtract=None)  # they may be of another table
    check_one_measure(own, chosen, table, settled)
    if not signed:
        check_no_stray_result(chosen, table)
    table = with_currencies_settled(chosen, table)
    chosen, table, about_rates = with_rates_settled(chosen, table)
    chosen, table, totals = without_totals(chosen, table, whole, source, settled)
    table, about_gaps = with_empty_cells_settled(chosen, table)
    chosen, about_formula = with_formula_settled(chosen, table)
    chosen, about_direction = with_direction(chosen, table)
    notes = [*about_signs, *about_rates, *totals, *about_gaps, *about_formula, *about_direction]
    return chosen, table, notes
