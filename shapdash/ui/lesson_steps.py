"""The five steps of the How it works page."""

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import FIRST_TEAM, FIRST_VOTING, team_example, voting_example
from shapdash.games.game import Game
from shapdash.reports import lesson as teach
from shapdash.reports import lesson_models
from shapdash.reports.lesson import Lesson
from shapdash.reports.report import Format
from shapdash.reports.team import WORDS
from shapdash.reports.team_depth import steps_sheet
from shapdash.saved.team import TeamSetup
from shapdash.saved.voting import VotingSetup
from shapdash.ui import show
from shapdash.ui.jobs import compute
from shapdash.ui.state import pick_one
from shapdash.ui.text import literal
from shapdash.words import percent

_SOURCES = ("Team bonus", "Voting power")


def choose_lesson() -> tuple[Lesson, str]:
    """The game now on another page, and a remark if it had to be replaced or is estimated."""
    source = st.segmented_control(
        "Game",
        _SOURCES,
        default=_SOURCES[0],
        required=True,
        key="lesson-source",
        persist_state="session",
        label_visibility="collapsed",
    )
    is_team = source == _SOURCES[0]
    example = team_example(FIRST_TEAM) if is_team else voting_example(FIRST_VOTING)
    draft = st.session_state.get("team" if is_team else "voting")
    try:
        lesson = _lesson(draft.latest if draft else example)
    except InputError as error:
        return _lesson(
            example
        ), f"The game on the {source} page cannot be used, so this is its first example. {error}"
    return lesson, "" if lesson.game.exact else "Some of this game's values are estimates."


def _lesson(setup: TeamSetup | VotingSetup) -> Lesson:
    if len(setup.players if isinstance(setup, TeamSetup) else setup.members) > limits.TYPED_PLAYERS:
        raise InputError(f"It has more than {limits.TYPED_PLAYERS} players.")
    if isinstance(setup, TeamSetup):
        game = compute("lesson", setup.game_key, lambda _: setup.solved_game(), "Loading the game…")
        return Lesson(game, WORDS[setup.kind].value)
    if setup.free_float:
        raise InputError("A free float has countless players.")
    return Lesson(teach.voting_game(setup), "Wins")


def orders(lesson: Lesson) -> None:
    last = len(lesson.orders)
    key = f"orders-{last}"
    seen = st.session_state.setdefault(key, 1)
    show.finding(teach.order_finding(lesson, seen))
    if last > 1:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.button(
                "Next order",
                type="primary",
                disabled=seen == last,
                on_click=lambda: st.session_state.update(
                    {key: min(last, st.session_state[key] + 1)}
                ),
            )
            st.button(
                "All orders",
                disabled=seen == last,
                on_click=st.session_state.update,
                args=({key: last},),
            )
            st.slider(
                "Orders so far",
                1,
                last,
                key=key,
                persist_state="session",
                label_visibility="collapsed",
            )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(teach.order_chart(lesson, seen), "order")
    with right:
        show.chart(teach.average_chart(lesson, seen), "average")


def formula(lesson: Lesson) -> None:
    players = lesson.game.players
    show.finding(
        "Only who came before matters, not their order. So count each group once, weighted by "
        "its share of the orders."
    )
    left, right = st.columns([4, 5], gap="medium")
    with left:
        st.latex(teach.FORMULA)
        st.markdown(
            "A group *S* can arrive before you in |*S*|! orders, and the rest after you in "
            "(*n*\u00a0−\u00a0|*S*|\u00a0−\u00a01)!, out of *n*! in all. With three players, the "
            "weights for joining nobody, one, the other, and both are 1/3, 1/6, 1/6 and 1/3."
        )
        show.table(teach.weights_sheet(len(players)), "weights")
    with right:
        _working(lesson.game, pick_one("Player", players, "lesson-player"), lesson.value, Format())


def _working(game: Game, player: str, value: str, shown: Format) -> None:
    st.latex(teach.formula_with_numbers(game, game.players.index(player)))
    show.table(steps_sheet(game, player, value, shown), "lesson-working")


def fairness(lesson: Lesson) -> None:
    show.finding(
        "Shapley proved that no other way of splitting keeps all four of these promises. Here "
        "they are, tried on this game."
    )
    with st.grid(2, min_column_width=300):
        for name, words, holds in teach.axiom_checks(lesson):
            with st.card(name):
                st.markdown(literal(words))
                st.badge(
                    "Holds" if holds else "Fails",
                    icon=":material/check:" if holds else ":material/close:",
                    color="green" if holds else "red",
                )


def regression() -> None:
    game = compute("lesson-r2", None, lambda _: lesson_models.r2_game(), "Fitting…")
    show.finding(
        "Now the players are three predictors, and a coalition's value is the R² of a regression "
        "on just those."
    )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(lesson_models.r2_chart(game), "lesson-r2")
    with right:
        _working(game, pick_one("Predictor", game.players, "lesson-predictor"), "R²", Format(3))


def kernel_shap() -> None:
    found = compute("lesson-kernel", None, lesson_models.convergence, "Training a small network…")
    headline = st.container()
    budget = st.select_slider(
        "Budget of coalitions", lesson_models.BUDGETS, key="lesson-budget", persist_state="session"
    )
    outcome = "Trying them all gives the exact values."
    if not found.by_budget[budget].exact:
        outcome = (
            f"KernelSHAP tries {budget} of them and comes within {percent(found.error(budget))} "
            "of the exact values."
        )
    with headline:
        show.finding(
            "One prediction of a neural network has ten players, and so 1,024 coalitions. "
            f"{outcome}"
        )
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(lesson_models.estimate_chart(found, budget), "lesson-estimate")
    with right:
        show.chart(lesson_models.error_chart(found, budget), "lesson-error")
