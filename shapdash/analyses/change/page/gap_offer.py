"""Pointing to the Gap page, where a change is one between groups of people."""

from shapdash.analyses.change.run import ChangeResult
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.ui.frame import Page
from shapdash.ui.handover import offer_page


def offer_gap(page: Page[ChangeSetup], result: ChangeResult) -> None:
    """Offer it for an average of single rows, which a regression on their columns explains best."""
    setup, periods = result.resolved.setup, result.records.rows.periods
    is_mean_of_rows = result.chance is not None and (setup.is_rate or not setup.volumes)
    if not (setup.needs_file and setup.period and is_mean_of_rows):
        return
    if setup.year or result.resolved.table.levels(setup.period) != len(periods.labels):
        return  # its periods are made from dates, and are no values of a column
    options = {"target": setup.amount, "group": setup.period, "between": result.periods}
    offer_page(page, "gap", "See which of the other columns account for it, on Gap", options)
