"""The Change page's choices of columns and periods.

Each control shows what is in use, guessed or not, and writes only what the user picks.
"""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.analyses.change.guess_periods import lengths, with_periods_chosen
from shapdash.analyses.change.page.formula import edit_typed, formula_box
from shapdash.analyses.change.page.source import read_table, source_controls
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.resolve import columns_chosen, filtered_table, gone, whole_table
from shapdash.analyses.change.setup import SIDE_BY_SIDE, ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.errors import InputError
from shapdash.glossary import defined
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.ui import guesses
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.row_filter import choose_filter
from shapdash.words import quoted_listing

_LENGTHS = {"month": "Months", "quarter": "Quarters", "year": "Years", "value": "Each value"}
_MOST_SCALE_POINTS = 12
_CHOOSE = "Choose a column"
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
    _choose_periods(page, shown, table)
    _choose_items(page, shown, table)
    if shown.method == "formula" and shown.period is not None and not shown.formula.strip():
        request = "Type a formula with the names in your file."
        if shown.period:
            request += f" Its numbers are in {quoted_listing(table.numbers, 12)}."
        raise Waiting(request)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, wrap=False, gap="small")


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
    with _row():
        pick(
            "Amount",
            {name: table.titled(name) for name in (*numbers, *scales)},
            Binding(shown.amount, lambda name: draft.change(lambda s: s.with_amount(name))),
            placeholder=_CHOOSE,
        )
        pick(
            "Volume",
            volumes,
            Binding(volume, lambda name: draft.edit(volume=(name,) if name else ())),
            help=defined("Volume"),
        )


def _choose_periods(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of periods.

    What cannot be used holds the answer back, but leaves the controls that can mend it.
    """
    draft, pick = page.draft, page.controls.pick_one
    was_side_by_side = shown.is_side_by_side

    def choose_column(name: str) -> None:
        draft.change(lambda setup: setup.with_period(name, was_side_by_side=was_side_by_side))

    columns = {name: name for name, kind in table.kinds.items() if kind != "empty"}
    row = _row()
    with row:
        pick(
            "Periods are in",
            columns | {SIDE_BY_SIDE: "Two columns side by side"},
            Binding(shown.period, choose_column),
            placeholder=_CHOOSE,
        )
    if shown.is_side_by_side:
        _choose_sides(page, shown, table)
    if not shown.period:
        return

    # A length, a period or an order of dates is about this column, be it only a guess so far.
    choose = partial(draft.edit, period=shown.period, before=None, after=None)

    def reply(choice: Choice) -> None:
        choose(**choice.options)

    offered = []
    labels: tuple[str, ...] = ()
    try:
        offered = lengths(shown, table)
        shown = with_periods_chosen(shown, table)
        labels = table.periods(shown).labels[::-1]
    except Question:
        pass  # resolving raises it again, with where each reply leads
    except InputError as error:
        page.hold(error)
    if len(offered) > 1:
        with row:
            bound = Binding(shown.every, lambda length: choose(every=length))
            pick("Compare", {length: _LENGTHS[length] for length in offered}, bound)
    if labels:
        periods = {"every": shown.every, "before": shown.before, "after": shown.after}

        def fix(**chosen: str) -> None:
            """Choosing one period fixes the other too. Both choices can arrive in one run."""
            periods.update(chosen)
            choose(**periods)

        with _row():
            pick("Before", labels, Binding(shown.before, lambda label: fix(before=label)))
            pick("After", labels, Binding(shown.after, lambda label: fix(after=label)))
    note = _order_of_dates(shown, table) if offered else None
    if note:
        with page.places.guesses:
            guesses.listed([note], reply, "dates")


def _order_of_dates(shown: ChangeSetup, table: ChangeTable) -> Note | None:
    """Recall the user's reply on whether the day comes first, with a way to change it."""
    dates = table.dates(shown.period or "", shown.year)
    if shown.day_first is None or dates is None or dates.swapped is None:
        return None
    _, day_first, month_first = dates.question
    taken, other = (day_first, month_first) if shown.day_first else (month_first, day_first)
    choice = Choice(f"It is {other}", {"day_first": not shown.day_first})
    return Note(f"Dates are read as you chose, as in {taken}.", "values", choices=[choice])


def _choose_sides(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft, pick = page.draft, page.controls.pick_one
    before, after = shown.before, shown.after
    sides = [before, after]  # shared by the callbacks, since two choices can arrive in one run

    def choose_side(side: int, name: str) -> None:
        sides[side] = name
        draft.change(lambda setup: setup.with_sides(*sides))

    with _row():
        pick("Before", table.numbers, Binding(before, partial(choose_side, 0)), placeholder=_CHOOSE)
        pick("After", table.numbers, Binding(after, partial(choose_side, 1)), placeholder=_CHOOSE)
    if shown.method != "records":
        return
    volumes = _COUNT_ROWS | {name: name for name in table.numbers}
    chosen = [*(shown.volume or ()), "", ""][:2]

    def choose_volume(side: int, name: str) -> None:
        """Set the volumes and the two columns that they go with, be those only a guess so far."""
        chosen[side] = name
        volume = tuple(chosen) if any(chosen) else ()
        draft.edit(period=SIDE_BY_SIDE, before=sides[0], after=sides[1], volume=volume)

    with _row():
        pick("Volume before", volumes, Binding(chosen[0], partial(choose_volume, 0)))
        pick("Volume after", volumes, Binding(chosen[1], partial(choose_volume, 1)))


def _choose_items(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft = page.draft
    taken = replace(shown, by=(), year=None).columns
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
