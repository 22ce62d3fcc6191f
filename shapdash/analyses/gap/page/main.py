"""The Gap page."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from shapdash.analyses.drivers.codebook import COLUMNS
from shapdash.analyses.drivers.needed_columns import score_for
from shapdash.analyses.drivers.page.columns import columns_view
from shapdash.analyses.drivers.page.inputs import (
    ask_for_order,
    choose_outcome,
    folded_options,
    offer_columns,
)
from shapdash.analyses.gap.analysis import ANALYSIS
from shapdash.analyses.gap.report.build import NOT_CAUSAL, TABLE
from shapdash.analyses.gap.setup import GapSetup
from shapdash.analyses.gap.sides import (
    REST,
    dividing_columns,
)
from shapdash.analyses.scoring import ScoredTable
from shapdash.errors import InputError
from shapdash.reports.report import Section
from shapdash.tables.table import Table
from shapdash.ui import show
from shapdash.ui.data_source import choose_predictors, choose_table, choose_target
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, Waiting, open_page


def draw() -> None:
    """Draw the page."""
    with open_page(ANALYSIS) as page:
        scored = None
        try:
            with page.editing():
                table = choose_table(page, partial(_scored, page))
                scored = _scored(page, table)
                _edit(page, scored)
            ask_for_order(page, scored)
            resolved = page.resolve(table)
            result = page.run(resolved)
        except (InputError, Waiting) as obstacle:
            if scored:
                offer_columns(page, scored, obstacle)
            raise
        page.show_guesses(result.notes)
        tabs: dict[str, Callable[[Section], None]] = {
            TABLE: partial(_table_tab, page),
            COLUMNS: lambda _: columns_view(page, resolved.table),
        }
        report = page.present(result, tabs)
        with page.answer:
            notes = sorted(report.plain_notes, key=lambda note: note.kind != "left out")
            page.show_notes(notes, in_view=int(bool(notes) and notes[0].kind == "left out"))


def _scored(page: Page[GapSetup], table: Table) -> ScoredTable:
    return score_for(page.setup.with_evident_group(table), table, page.run_step)


def _edit(page: Page[GapSetup], table: ScoredTable) -> None:
    choose_target(page, table)
    with st.container():  # its controls come and go, and must not shift the rest
        choose_outcome(page, table)
        _choose_per_cent(page, table)
    _choose_groups(page, table)
    with page.checking():  # the filter may be what is in the way
        choose_predictors(page, table, "What might account for it (drivers)")
    with folded_options(page, table):
        pass


def _choose_per_cent(page: Page[GapSetup], table: ScoredTable) -> None:
    """Offer per cent for an amount, which a rating or a share is not."""
    setup = page.setup.filled_in(table)
    scoring = table.scorings.get(str(setup.target))
    if setup.in_percent or (scoring and scoring.kind == "number" and not setup.is_yes_or_no(table)):
        bound = Binding(setup.in_percent, lambda on: page.draft.edit(in_percent=on))
        page.controls.draw(st.toggle, "Compare in per cent", bound)


def _choose_groups(page: Page[GapSetup], table: ScoredTable) -> None:
    """Draw the choice of the column, and of two of its values."""
    draft, pick = page.draft, page.controls.pick_one
    setup = page.setup.with_evident_roles(table)
    names = dividing_columns(table, [setup.target])
    pick(
        "The groups are in",
        {name: table.titled(name) for name in table.kinds if name in names or name == setup.group},
        Binding(setup.group, lambda name: draft.edit(group=name, between=None)),
        placeholder="Choose a column",
    )
    if setup.group is None or setup.group not in table.frame:
        return
    titles = {title: title for title in table.values(setup.group).values()}
    if len(titles) > 2:
        titles[REST] = "(the rest)"
    pair = [REST, REST, *(setup.between or ())][-2:]
    with suppress(InputError):  # spelt as the table has them
        words = table.values(setup.group)
        sides = setup.sides(table)
        pair = [words[side.values[0]] if len(side.values) == 1 else REST for side in sides]

    def choose(place: int, title: str) -> None:
        """Choose one group. If it is the other already, they change places."""
        if pair[1 - place] == title:
            pair[1 - place] = pair[place]
        pair[place] = title
        draft.edit(group=setup.group, between=tuple(pair))

    with st.container(horizontal=True, wrap=False, gap="small"):
        for place, label in enumerate(("From", "To")):
            pick(label, titles, Binding(pair[place], partial(choose, place)))


def _table_tab(page: Page[GapSetup], section: Section) -> None:
    page.draw(section)
    show.caption(NOT_CAUSAL)
