"""The Change page's choices of columns and periods.

Each control shows what is in use, guessed or not, and writes only what the user picks.
"""

from dataclasses import replace
from functools import partial

import streamlit as st

from shapdash.analyses.change.page.formula import edit_typed, formula_box
from shapdash.analyses.change.page.layout import CHOOSE, control_row
from shapdash.analyses.change.page.periods import choose_periods
from shapdash.analyses.change.page.source import read_table, source_controls
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.resolve import columns_chosen, filtered_table, gone, whole_table
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.glossary import defined
from shapdash.tables.table import Table
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.row_filter import choose_filter
from shapdash.words import quoted_listing

_MOST_SCALE_POINTS = 12
_COUNT_ROWS = {"": "Count the rows"}


def edit(page: Page[ChangeSetup]) -> Table | None:
    """Draw the inputs, and return the table. Typed factors have none."""
    draft = page.draft
    place = source_controls(page)
    if page.setup.method == "typed":
        with place:
            edit_typed(page)
        return None
    source = read_table(page)
    whole = whole_table(source, page.run_step)
    if gone(page.setup, whole):
        with page.places.remedies:
            page.controls.button(
                "Start afresh with this file",
                lambda: draft.load(draft.setup.afresh(draft.setup.data)),
            )
    with page.checking():  # a filter that leaves no rows must stay within reach
        _choose_columns(page, filtered_table(page.setup, whole, page.run_step))
    with st.expander("Filter", icon=":material/filter_alt:"):
        choose_filter(page, whole)
    return source


def _choose_columns(page: Page[ChangeSetup], table: ChangeTable) -> None:
    shown = columns_chosen(page.setup, table, page.run_step)
    if shown.method == "formula":
        formula_box(page)
    elif not shown.is_side_by_side:
        _choose_measures(page, shown, table)
    choose_periods(page, shown, table)
    if shown.is_side_by_side:
        _choose_sides(page, shown, table)
    _choose_items(page, shown, table)
    if shown.method == "formula" and shown.period is not None and not shown.formula.strip():
        request = "Type a formula with the names in your file."
        if shown.period:
            request += f" Its numbers are in {quoted_listing(table.numbers, 12)}."
        raise Waiting(request)


def _choose_measures(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft, pick = page.draft, page.controls.pick_one
    numbers = [name for name in table.numbers if name != shown.period]
    scales = [
        name
        for name, kind in table.kinds.items()
        if kind == "category" and name != shown.period and table.levels(name) <= _MOST_SCALE_POINTS
    ]
    volumes = _COUNT_ROWS | {name: name for name in numbers if name != shown.amount}
    volume = None if shown.volume is None else "".join(shown.volumes)
    with control_row():
        pick(
            "Amount",
            {name: table.titled(name) for name in (*numbers, *scales)},
            Binding(shown.amount, lambda name: draft.change(lambda s: s.with_amount(name))),
            placeholder=CHOOSE,
        )
        pick(
            "Volume",
            volumes,
            Binding(volume, lambda name: draft.edit(volume=(name,) if name else ())),
            help=defined("Volume"),
        )


def _choose_sides(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft, pick = page.draft, page.controls.pick_one
    before, after = shown.before, shown.after
    sides = [before, after]  # shared by the callbacks, since two choices can arrive in one run

    def choose_side(side: int, name: str) -> None:
        sides[side] = name
        draft.change(lambda setup: setup.with_sides(*sides))

    with control_row():
        pick("Before", table.numbers, Binding(before, partial(choose_side, 0)), placeholder=CHOOSE)
        pick("After", table.numbers, Binding(after, partial(choose_side, 1)), placeholder=CHOOSE)
    if shown.method != "records":
        return
    volumes = _COUNT_ROWS | {name: name for name in table.numbers}
    chosen = [*(shown.volume or ()), "", ""][:2]

    def choose_volume(side: int, name: str) -> None:
        """Set the volumes and the two columns that they go with, be those only a guess so far."""
        chosen[side] = name
        volume = tuple(chosen) if any(chosen) else ()
        draft.edit(period=SIDE_BY_SIDE, before=sides[0], after=sides[1], volume=volume)

    with control_row():
        pick("Volume before", volumes, Binding(chosen[0], partial(choose_volume, 0)))
        pick("Volume after", volumes, Binding(chosen[1], partial(choose_volume, 1)))


def _choose_items(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft = page.draft
    taken = replace(shown, by=(), product=(), year=None).columns
    page.controls.pick_many(
        "Items or segments",
        [name for name in table.kinds if name not in taken],
        Binding(shown.by or (), lambda names: draft.edit(by=names)),
        help=defined("Mix"),
    )
    has_amount = len(shown.amounts) == (2 if shown.is_side_by_side else 1)
    if shown.method == "records" and has_amount:
        page.controls.pick_one(
            "Figure to explain",
            summary.measures(shown.amounts, shown.volumes),
            Binding(
                (bool(shown.per_unit), bool(shown.is_rate)),
                lambda kind: draft.edit(per_unit=kind[0], is_rate=kind[1], name="", unit=None),
            ),
        )
