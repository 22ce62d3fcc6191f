"""The Team bonus page, and its tabs."""

from functools import partial

import streamlit as st

from shapdash.analyses.team.analysis import ANALYSIS
from shapdash.analyses.team.page.importing import table_of
from shapdash.analyses.team.page.inputs import edit
from shapdash.analyses.team.report import leaving
from shapdash.analyses.team.report.build import STABILITY, WORKING
from shapdash.analyses.team.report.view import TeamView
from shapdash.analyses.team.resolve import ResolvedTeam
from shapdash.analyses.team.setup import TeamSetup
from shapdash.reports.report import Section
from shapdash.tables.questions import Question
from shapdash.ui import show
from shapdash.ui.frame import Page, Waiting, open_page
from shapdash.ui.game_source import is_about_file


def draw() -> None:
    """Draw the editor, split the pool, and present the report."""
    with open_page(ANALYSIS) as page:
        with page.editing():
            edit(page)
        result = page.run(_resolve(page))
        page.show_guesses(result.notes)
        view = TeamView(result)
        tabs = {WORKING: partial(_working, page, view), STABILITY: partial(_stability, page, view)}
        report = page.present(result, tabs)
        with page.answer:
            show.notes(report.plain_notes, 2)
            show.caption(page.setup.source_line if page.setup.source else "")


def _resolve(page: Page[TeamSetup]) -> ResolvedTeam:
    """Settle the game. A log outlasts its upload, but a reply about it has nowhere to go then."""
    try:
        resolved: ResolvedTeam = page.resolve(table_of(page.draft))
    except Question as question:
        if page.draft.upload is None and is_about_file(question, page.setup):
            raise Waiting(f"{question.text} Import the file again to reply.") from None
        raise
    return resolved


def _working(page: Page[TeamSetup], view: TeamView, section: Section) -> None:
    words, numbers = show.first_screen()
    statements, *workings = section.sheets
    place = view.game.players.index(view.focus)
    with words:
        bound = page.draft.bind("focus")._replace(value=view.focus)
        page.controls.pick_one("Player", view.game.players, bound)
        st.caption("A statement to send them")
        st.code(statements.frame["Statement"][place], language=None, wrap_lines=True)
    with numbers:
        show.table(workings[place if len(workings) > 1 else 0], "working")


def _stability(page: Page[TeamSetup], view: TeamView, section: Section) -> None:
    blocks = page.blocks(section)
    places = st.columns(2, gap="large")
    places[0].subheader("Would any group do better alone?", anchor=False)
    show.side_by_side(blocks, "splits", places)
    if leaving.has_other_bill(view):
        is_scaled = leaving.scales_costs(view, page.setup.scales_costs)
        bound = page.draft.bind("scales_costs")._replace(value=is_scaled)
        with places[0]:
            page.controls.draw(st.toggle, "The costs are in another unit than the bill", bound)
