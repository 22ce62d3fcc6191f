"""The Team bonus page, and its tabs."""

from dataclasses import replace
from functools import partial

import streamlit as st

from shapdash.analyses.team import ANALYSIS
from shapdash.analyses.team.examples import example
from shapdash.analyses.team.page.importing import records_of
from shapdash.analyses.team.page.inputs import edit
from shapdash.analyses.team.report import build as report
from shapdash.analyses.team.report import leaving
from shapdash.analyses.team.report.view import TeamResult, baseline_question
from shapdash.analyses.team.setup import TeamSetup
from shapdash.games.log import LoggedGame
from shapdash.games.payouts import NeedsBaseline
from shapdash.notes import Choice, Note
from shapdash.reports.report import Section
from shapdash.tables.questions import Question
from shapdash.ui import guesses, show
from shapdash.ui.frame import Page, Waiting, open_page


def draw() -> None:
    with open_page(ANALYSIS, example) as page:
        with page.editing():
            edit(page)
        setup, records = page.setup, records_of(page.draft)
        game = page.solve(
            setup.game_key(records), partial(setup.game, records), "Working out the shares…"
        )
        result = TeamResult.of(game, setup.terms, records)
        if isinstance(game, LoggedGame):
            _check_baseline(page, result, game)
        built = report.build_report(setup, result, page.reading_notes)
        page.present(
            result,
            built,
            {
                report.WORKING: partial(_working, page, result),
                report.STABILITY: partial(_stability, page, result),
            },
        )
        with page.answer:
            show.notes(built.notes, 2)
            show.caption(setup.credit if setup.source else "")


def _check_baseline(page: Page[TeamSetup], result: TeamResult, game: LoggedGame) -> None:
    """Zero is no natural floor for results that can be negative, such as goal difference."""
    draft, is_open = page.draft, page.setup.baseline is None and game.kind == "gain"

    def choose(choice: Choice) -> None:
        draft.load(replace(draft.setup, **choice.options))

    try:
        if is_open and game.scores.mean() < 0 and result.terms.equal_part < 1:
            raise baseline_question(NeedsBaseline.of(game))
        result.split  # noqa: B018  (it raises if there is no gain)
    except Question as question:
        with page.places.finding:
            guesses.ask(question, choose, "baseline")
        raise Waiting from None
    if is_open and game.assumes_baseline and game.scores.min() < 0:
        note = "Only what lies above zero is shared out, though some results are below it."
        offers = baseline_question(NeedsBaseline.of(game)).choices
        offers = tuple(replace(c, label=f"{c.label} as the baseline") for c in offers)
        with page.places.guesses:
            guesses.listed([Note(note, "role", matters=True, choices=offers)], choose, "baseline")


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


def _stability(page: Page[TeamSetup], result: TeamResult, section: Section) -> None:
    blocks, places = page.blocks(section), st.columns(2, gap="large")
    places[0].subheader("Would any group do better alone?", anchor=False)
    show.side_by_side(blocks, "splits", places)
    if leaving.has_other_bill(result):
        is_scaled = leaving.scales_costs(result, page.setup.scales_costs)
        bound = page.draft.bind("scales_costs")._replace(value=is_scaled)
        with places[0]:
            page.controls.draw(st.toggle, "The costs are in another unit than the bill", bound)
