"""The Change page's folded panel, which says what each column is.

Each control shows what is in use, guessed or not, and writes only what the user picks.
"""

from dataclasses import replace
from functools import partial

from shapdash.analyses.change.page.layout import CHOOSE, control_row
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import side_by_side
from shapdash.glossary import defined
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page

_MOST_SCALE_POINTS = 12
_COUNT_ROWS = {"": "Count the rows"}
_AMOUNT_IS = {False: "For the whole row", True: "For one unit, as a price is"}
_COST_IS = {"line": "The row's cost", "unit": "One unit's cost", "profit": "The profit"}
_DISCOUNT_IS = {
    "line": "Money off the row",
    "unit": "Money off one unit",
    "fraction": "A part, as in 0.15",
    "percent": "Per cent, as in 15",
}
_BEFORE_DISCOUNT = {False: "After the discount", True: "Before the discount"}


def choose_sides(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of two columns side by side."""
    draft, pick = page.draft, page.controls.pick_one
    before, after = shown.before, shown.after
    sides = [before, after]  # shared by the callbacks, since two choices can arrive in one run

    def choose_side(side: int, name: str) -> None:
        sides[side] = name
        draft.change(lambda setup: setup.with_sides(*sides))

    with control_row():
        pick("Before", table.numbers, Binding(before, partial(choose_side, 0)), placeholder=CHOOSE)
        pick("After", table.numbers, Binding(after, partial(choose_side, 1)), placeholder=CHOOSE)


def choose_side_volumes(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of the two periods' volumes, where they stand side by side."""
    draft, pick = page.draft, page.controls.pick_one
    volumes = _COUNT_ROWS | {name: name for name in table.numbers}
    chosen = [*(shown.volume or ()), "", ""][:2]

    def choose_volume(side: int, name: str) -> None:
        """Set the volumes and the two columns that they go with, be those only a guess so far."""
        chosen[side] = name
        volume = tuple(chosen) if any(chosen) else ()
        draft.edit(period=SIDE_BY_SIDE, before=shown.before, after=shown.after, volume=volume)

    with control_row():
        pick("Volume before", volumes, Binding(chosen[0], partial(choose_volume, 0)))
        pick("Volume after", volumes, Binding(chosen[1], partial(choose_volume, 1)))


def choose_amount_and_volume(
    page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable
) -> None:
    """Draw the choice of the two columns, where another holds the periods."""
    draft, pick = page.draft, page.controls.pick_one
    numbers = [name for name in table.numbers if name != shown.period]
    scales = [
        name
        for name, kind in table.kinds.items()
        if kind == "category" and name != shown.period and table.levels(name) <= _MOST_SCALE_POINTS
    ]
    volumes = _COUNT_ROWS | {name: name for name in numbers if name != shown.amount}
    volume = None if shown.volume is None else "".join(shown.volumes)

    def choose_amount(name: str) -> None:
        draft.change(lambda setup: replace(setup.with_amount(name), line=None))

    with control_row():
        pick(
            "Amount",
            {name: table.titled(name) for name in (*numbers, *scales)},
            Binding(shown.amount, choose_amount),
            placeholder=CHOOSE,
        )
        pick(
            "Volume",
            volumes,
            Binding(volume, lambda name: draft.edit(volume=(name,) if name else ())),
            help=defined("Volume"),
        )


def choose_further_columns(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of the product, the cost, the discount and the exchange rate."""
    draft, pick = page.draft, page.controls.pick_one
    if shown.volumes:
        bound = Binding(bool(shown.is_rate), lambda rate: draft.edit(is_rate=rate, name=""))
        pick("The amount is", _AMOUNT_IS, bound)
    if shown.volumes and not shown.per_unit:
        page.controls.pick_many(
            "Compare prices for each",
            choosable_items(shown, table),
            Binding(shown.product or (), lambda names: draft.edit(product=names)),
            help="The finest level of product. With none, prices are compared for each item.",
        )
    offered = _other_measures(shown, table)
    if len(offered) == 1:
        return

    def choose_discount(names: tuple[str, ...]) -> None:
        # While the amount is a guess, its discount would be guessed again.
        draft.change(
            lambda setup: replace(
                setup.with_columns_of(shown), discount=names, discount_is=None, before_discount=None
            )
        )

    with control_row():
        bound = Binding(shown.cost, lambda names: draft.change(lambda s: s.with_cost(names)))
        pick("Cost", offered, bound, help="With a cost, the figure is the profit.")
        if shown.cost:
            pick("It holds", _COST_IS, draft.bind("cost_is")._replace(value=shown.cost_is), "cost")
    with control_row():
        pick("Discount", offered, Binding(shown.discount, choose_discount))
        if shown.discount:
            bound = draft.bind("discount_is")._replace(value=shown.discount_is)
            pick("It holds", _DISCOUNT_IS, bound, "discount")
    if shown.discount:
        bound = draft.bind("before_discount")._replace(value=bool(shown.before_discount))
        pick("The amount stands", _BEFORE_DISCOUNT, bound)
    pick(
        "Exchange rate",
        offered,
        Binding(shown.exchange_rate, lambda names: draft.edit(exchange_rate=names, unit=None)),
        help="It multiplies the amount and the discount. The cost is in the report's currency.",
    )


def choosable_items(shown: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the columns that are neither the period nor a measure."""
    taken = replace(shown, by=(), product=(), year=None).columns
    return [name for name in table.kinds if name not in taken]


def _other_measures(shown: ChangeSetup, table: ChangeTable) -> dict[tuple[str, ...], str]:
    """List the columns of numbers that are left, or the pairs of them side by side, after None."""
    taken = (shown.period, shown.year, *shown.amounts, *shown.volumes)
    numbers = [name for name in table.numbers if name not in taken]
    offered: dict[tuple[str, ...], str] = {(): "None"}
    if shown.is_side_by_side:
        _, before, after = side_by_side.shared_and_own(*shown.amounts)
        pairs = side_by_side.measures(numbers, before, after)
        offered |= {tuple(map(str, pair)): stem for stem, pair in pairs.items()}
    paired = {name for pair in offered for name in pair}
    return offered | {(name,): name for name in numbers if name not in paired}
