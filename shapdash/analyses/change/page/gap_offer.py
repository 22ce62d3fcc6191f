"""Pointing to the Gap page, where a change is one between groups of people."""

from shapdash.analyses.change.run import ChangeResult
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.lexicon import has_word
from shapdash.ui.frame import Page
from shapdash.ui.handover import offer_page

_FEWEST_ROWS = 50


def offer_gap(page: Page[ChangeSetup], result: ChangeResult) -> None:
    """Offer it for groups of people, or an average of single rows: a regression fits those best."""
    setup, periods = result.resolved.setup, result.records.rows.periods
    if (
        not (setup.needs_file and setup.period and setup.amount)
        or len(periods.codes) < _FEWEST_ROWS
    ):
        return
    is_weighted_rating = setup.is_rate and result.chance is not None
    is_mean_of_rows = setup.per_unit and (is_weighted_rating or not setup.volumes)
    if not (is_mean_of_rows or has_word(setup.period, "gender", "ethnicity")):
        return
    if setup.year or result.resolved.table.levels(setup.period) != len(periods.labels):
        return  # its periods are made from dates, and are no values of a column
    options = {"target": setup.amount, "group": setup.period, "between": result.periods}
    offer_page(page, "gap", "See which of the other columns account for it, on Gap", options)
