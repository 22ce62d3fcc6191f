"""The columns that a margin bridge could use, and how they are read."""

from dataclasses import dataclass, replace

from shapdash.analyses.change.columns.costs import cost_readings, likely_cost
from shapdash.analyses.change.columns.discounts import discount_readings, likely_discount
from shapdash.analyses.change.columns.headers import role_of
from shapdash.analyses.change.columns.sample import Sample, has_amount, sample_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable


@dataclass(frozen=True)
class MarginColumns:
    """Each is one column, or two side by side, or none if the table has no such thing."""

    cost: tuple[str, ...] = ()
    """It may hold a profit or a unit's cost, which `resolve` sees if `cost_is` is left open."""
    discount: tuple[str, ...] = ()


def margin_columns(setup: ChangeSetup, table: ChangeTable) -> MarginColumns:
    """Find the cost and the discount that go with the setup's amount and volume."""
    if setup.method in ("formula", "typed") or not has_amount(setup):
        return MarginColumns()
    if setup.line or (setup.per_unit and not setup.volumes):
        return MarginColumns()

    def found() -> MarginColumns:
        sample = sample_of(setup, table)
        return MarginColumns(
            setup.cost or likely_cost(setup, sample),
            setup.discount or likely_discount(setup, sample),
        )

    key = "margin", tuple(setup.measures.items()), setup.is_rate, setup.period, setup.year
    return table.remembered(key, found)


def with_margin_read(own: ChangeSetup, setup: ChangeSetup, sample: Sample) -> ChangeSetup:
    """Say how the cost and the discount are read. `own` is the user's setup."""
    setup = with_discount_to_try(own, setup, sample)
    if setup.discount:
        is_list_price = is_guessed_price(own, setup, sample)
        kind, is_before = discount_readings(setup, sample, is_list_price=is_list_price)[0]
        if own.discount or is_before:
            setup = replace(setup, discount_is=kind, before_discount=is_before)
        else:  # the price is net already, as a line's total would be
            setup = replace(setup, discount=())
    if setup.cost and setup.cost_is is None:
        setup = replace(setup, cost_is=cost_readings(setup, sample)[0])
    return setup


def with_discount_to_try(own: ChangeSetup, setup: ChangeSetup, sample: Sample) -> ChangeSetup:
    """Give the user's discount; or, if revenue is worked out from a price, the table's."""
    discount = own.discount
    setup = replace(
        setup, discount=discount, discount_is=own.discount_is, before_discount=own.before_discount
    )
    if not discount and is_guessed_price(own, setup, sample):
        setup = replace(setup, discount=likely_discount(setup, sample))
    return setup


def is_guessed_price(own: ChangeSetup, setup: ChangeSetup, sample: Sample) -> bool:
    """Tell whether revenue is a price that the user did not choose, times a quantity."""
    is_revenue = bool(setup.is_rate and setup.volumes and not setup.per_unit)
    is_price = role_of(sample.name_of(setup.amounts)) == "price"
    return is_revenue and is_price and not own.amounts and not setup.is_side_by_side
