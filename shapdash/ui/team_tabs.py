"""The Team bonus page's closer looks."""

import pandas as pd
import streamlit as st

from shapdash.errors import InputError
from shapdash.games.core import Stability, nucleolus, stability
from shapdash.parallel import Progress
from shapdash.reports import team
from shapdash.reports import team_depth as depth
from shapdash.reports.team import TeamView
from shapdash.ui import show
from shapdash.ui.jobs import compute
from shapdash.ui.state import pick_one
from shapdash.ui.text import literal
from shapdash.words import number


def draw_tabs(view: TeamView) -> None:
    show.tabs(
        "team-tab",
        {
            "The working": lambda: _working(view),
            "Table": lambda: show.table(team.main_sheet(view), "payouts", download=True),
            "Waterfall": lambda: show.chart(depth.waterfall_chart(view), "waterfall"),
            "Pairs": lambda: _pairs(view),
            "Would anyone leave?": lambda: _stability(view),
        },
    )


def _working(view: TeamView) -> None:
    words, numbers = show.first_screen()
    with words:
        player = pick_one("Player", view.game.players, "team-player")
        st.caption("A statement to send them")
        st.code(depth.statement(view, player), language=None, wrap_lines=True)
    with numbers:
        show.table(depth.working_sheet(view, player), "working")
        weight = (
            "A pair's effect is split between its two players."
            if view.is_log
            else (
                "A weight is the share of all orders of arrival in which just that group comes "
                "first."
            )
        )
        show.caption(
            f"The products add up to {number(view.shapley[player], 5)}, the Shapley value of "
            f"{player}. {weight}"
        )


def _pairs(view: TeamView) -> None:
    if chart := compute("pairs", view.game, lambda _: depth.pairs_chart(view), "Comparing pairs…"):
        show.chart(chart, "pairs")
    else:
        st.info("This needs at least two players.")


def _stability(view: TeamView) -> None:
    def work(progress: Progress) -> tuple[Stability, pd.Series | None, str]:
        stable = stability(view.game)
        try:
            return stable, nucleolus(view.game, progress=progress), ""
        except InputError as error:
            return stable, None, str(error)

    stable, shares, obstacle = compute("stability", view.game, work, "Checking every group…")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Would any group do better alone?", anchor=False)
        st.markdown(literal(depth.stability_finding(view, stable)))
        if stable.n_leavers:
            show.table(depth.leavers_sheet(view, stable), "leavers")
    with right:
        show.chart(depth.splits_chart(view, shares), "splits")
        show.caption(obstacle)
