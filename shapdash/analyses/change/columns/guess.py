"""Filling in the columns that a setup leaves open."""

from dataclasses import replace

from shapdash.analyses.change.columns.amount import likely_amounts, likely_measure
from shapdash.analyses.change.columns.figure import with_figure_chosen
from shapdash.analyses.change.columns.items import formula_items, record_items
from shapdash.analyses.change.columns.margin import with_margin_read
from shapdash.analyses.change.columns.product import likely_product
from shapdash.analyses.change.columns.sample import has_amount, sample_of
from shapdash.analyses.change.columns.sparse import coarser_level
from shapdash.analyses.change.periods.guess import likely_period, with_year
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.columns import find_column
from shapdash.notes import Options


def with_columns_chosen(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Make each open choice of a column, where the table gives a reason for one."""
    setup = replace(setup, method=setup.method or setup.usual_method)
    if setup.period is None:
        setup = replace(setup, period=likely_period(table))
    setup = with_year(setup, table)
    return _with_the_rest(setup, _with_amount(setup, table), table)


def _with_amount(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    if setup.is_side_by_side and not (setup.before or setup.after) and table.paired:
        before, after = table.paired[likely_measure(table.paired) or next(iter(table.paired))]
        return replace(setup, before=before, after=after)
    if setup.is_side_by_side and setup.method == "records":
        sides = [
            side and str(find_column(table.frame, side, "a period"))
            for side in (setup.before, setup.after)
        ]
        return replace(setup, before=sides[0], after=sides[1])
    if setup.method == "records" and setup.amount is None:
        return replace(setup, amount=next(iter(likely_amounts(setup, table)), None))
    return setup


def _with_the_rest(own: ChangeSetup, setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Choose what goes with the amount. `own` is the setup before that was guessed."""
    sample = sample_of(setup, table)
    if setup.method == "records" and has_amount(setup):
        if None in (setup.volume, setup.is_rate, setup.per_unit):
            setup = with_figure_chosen(setup, sample)
        setup = with_margin_read(own, setup, sample)
        coarser = coarser_level(own, setup, sample)
        if coarser:
            setup = replace(setup, by=(coarser.group,), product=())
        if setup.product is None:
            setup = replace(setup, product=likely_product(setup, sample))
    if setup.by is None and setup.period is not None:
        items = record_items if setup.method == "records" else formula_items
        setup = replace(setup, by=items(setup, sample))
    return setup


def options_for_amount(name: str, own: ChangeSetup, table: ChangeTable) -> Options:
    """Write the reply that chooses an amount, with all that would have been guessed for it.

    `own` has the periods' column, and otherwise only what the user chose.
    """
    return amount_options(_with_the_rest(own, replace(own, amount=name), table))


def amount_options(chosen: ChangeSetup) -> Options:
    """Spell out the amount and what goes with it, since Python guesses none of that once named."""
    options = {
        "amount": chosen.amount,
        "volume": "".join(chosen.volumes),
        "per_unit": chosen.per_unit,
        "is_rate": chosen.is_rate,
        "discount": "".join(chosen.discount),
        "discount_is": chosen.discount_is,
        "before_discount": chosen.before_discount,
    }
    return {option: value for option, value in options.items() if value}
