"""The Team bonus page, and its tabs."""

from functools import partial

import streamlit as st

from shapdash.analyses.team import ANALYSIS, report
from shapdash.analyses.team.examples import example
from shapdash.analyses.team.page_import import records_of
from shapdash.analyses.team.page_inputs import edit
from shapdash.analyses.team.result import TeamResult
from shapdash.analyses.team.setup import TeamSetup
from shapdash.reports.report import Section
from shapdash.ui import show
from shapdash.ui.frame import Page, open_page


def draw() -> None:
    with open_page(ANALYSIS, example) as page:
        with page.editing():
            edit(page)
        setup, records = page.setup, records_of(page.draft)
        game = page.solve(
            setup.game_key(records), lambda _: setup.game(records), "Working out the shares…"
        )
        result = TeamResult(game, setup.terms)
        page.present(
            result,
            report.build_report(setup, result, page.reading_notes),
            {
                report.WORKING: partial(_working, page, result),
                report.STABILITY: partial(_stability, page),
            },
        )
        with page.answer:
            show.notes(result.split.notes)
            show.caption(setup.credit if setup.source else "")


def _working(page: Page[TeamSetup], result: TeamResult, section: Section) -> None:
    player, (words, numbers) = report.focus_of(page.setup, result), show.first_screen()
    players, (statements, *workings) = result.game.players, section.sheets
    place = players.index(player)
    with words:
        page.controls.pick_one("Player", players, page.draft.bind("focus")._replace(value=player))
        st.caption("A statement to send them")
        st.code(statements.frame["Statement"][place], language=None, wrap_lines=True)
    with numbers:
        show.table(workings[place if len(workings) > 1 else 0], "working")


def _stability(page: Page[TeamSetup], section: Section) -> None:
    blocks, places = page.blocks(section), st.columns(2, gap="large")
    places[0].subheader("Would any group do better alone?", anchor=False)
    show.side_by_side(blocks, "splits", places)
