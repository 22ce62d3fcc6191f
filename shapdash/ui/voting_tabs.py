"""The Voting page's closer looks."""

import pandas as pd
import streamlit as st

from shapdash.reports import voting
from shapdash.reports import voting_depth as depth
from shapdash.reports.voting import VotingView
from shapdash.ui import show
from shapdash.ui.jobs import compute
from shapdash.ui.number_box import number_box
from shapdash.ui.state import pick_many, pick_one
from shapdash.ui.text import literal
from shapdash.voting import scenarios
from shapdash.voting.coalitions import minimal_winning
from shapdash.voting.power import VotingPower, voting_power, why_not_listed
from shapdash.voting.refusals import Refusals
from shapdash.voting.rules import Condition
from shapdash.words import count

_MOST_COALITIONS = 1_000


def draw_tabs(view: VotingView) -> None:
    show.tabs(
        "voting-tab",
        {
            "Table": lambda: _table(view),
            "Build a coalition": lambda: _coalition(view),
            "Winning coalitions": lambda: _winning(view),
            "What if": lambda: _what_if(view),
            "Other quotas": lambda: _quotas(view),
        },
    )


def _table(view: VotingView) -> None:
    show.table(voting.main_sheet(view), "power", download=True)
    show.caption(
        "Shapley-Shubik: how often a member casts the deciding vote as members join in random "
        "order. Banzhaf: their share of the cases where one member can turn a win into a loss."
    )
    if reason := why_not_listed(view.body):
        show.caption(f"Deegan-Packel, Holler and Johnston are not shown. {reason}")
    else:
        show.caption(
            "Deegan-Packel and Holler count only coalitions with nobody to spare. Johnston splits "
            "each win between the members who are critical to it."
        )
    if chart := depth.everyone_chart(view):
        show.chart(chart, "everyone")


def _coalition(view: VotingView) -> None:
    inputs, picture = show.first_screen()
    with inputs:
        chosen = pick_many(
            "Who is in?",
            view.body.labels,
            "voting-coalition",
            view.body.voters[:1],
            placeholder="Choose members",
        )
        wins, sentence, lines = depth.verdict(view, chosen)
        (st.success if wins else st.warning)("\n\n".join(map(literal, [sentence, *lines])))
    with picture:
        show.chart(depth.seating_chart(view, chosen), "seating", titled=False)


def _winning(view: VotingView) -> None:
    if reason := why_not_listed(view.body):
        st.info(reason)
        return
    members = view.body.members
    with st.grid(2):
        required = pick_many("Must be in", members, "voting-in", placeholder="Anyone")
        barred = pick_many(
            "Must be out",
            [m for m in members if m not in required],
            "voting-out",
            placeholder="No one",
        )
    listed, total = compute(
        "winning",
        (view.setup, required, barred),
        lambda _: minimal_winning(view.body, required, barred, _MOST_COALITIONS),
        "Listing coalitions…",
    )
    cut = f" The {len(listed):,} smallest are listed." if len(listed) < total else ""
    st.markdown(
        f"**{count(total, 'minimal winning coalition')}**: each wins, and has no member to "
        f"spare.{cut}"
    )
    if listed:
        show.table(depth.coalitions_sheet(view, listed), "winning", download=True)


def _what_if(view: VotingView) -> None:
    members, setup = view.body.members, view.setup
    if len(members) < 2:
        st.info("This needs at least two members.")
        return
    inputs, picture = show.first_screen()
    before = view.index
    with inputs:
        change = st.segmented_control(
            "What if…",
            ["Members merge", "Weight moves"],
            default="Members merge",
            required=True,
            key="voting-change",
            persist_state="session",
            label_visibility="collapsed",
            format_func=lambda name: name.replace("Weight moves", f"Move {literal(view.unit)}"),
        )
        if change == "Members merge":
            names = pick_many(
                "Who merges?",
                members,
                "voting-merge",
                view.body.voters[-2:],
                placeholder="Choose members",
            )
            if len(names) < 2:
                st.info("Choose two or more members.")
                return
            bloc = " + ".join(names)
            after = _power_after(
                (setup, names), *scenarios.merged(setup.condition(), setup.refusals, names, bloc)
            )
            before = pd.concat([pd.Series({bloc: before[names].sum()}), before.drop(names)])
            subject = depth.merger_finding(before[bloc], after.table["shapley_shubik"][bloc])
        else:
            source = pick_one("From", members, "voting-from", view.body.voters[-1])
            target = pick_one(
                "To", [m for m in members if m != source], "voting-to", view.body.voters[0]
            )
            amount = number_box("How many", 1, "voting-amount", 0, persist_state="session") or 0
            condition = scenarios.moved(setup.condition(), source, target, amount)
            after = _power_after((setup, source, target, amount), condition, setup.refusals)
            subject = voting.largest_change(
                view.power, after, "That takes", "Nobody's power changes."
            )
        st.markdown(literal(subject + (" These are estimates." if not after.exact else "")))
    with picture:
        show.chart(depth.change_chart(before, after), "what-if")


def _power_after(key: object, condition: Condition, refusals: Refusals) -> VotingPower:
    return compute(
        "what-if",
        key,
        lambda progress: voting_power(condition, refusals=refusals, progress=progress),
        "Counting again…",
    )


def _quotas(view: VotingView) -> None:
    setup = view.setup
    curves = compute(
        "quotas",
        setup,
        lambda progress: scenarios.power_by_quota(setup.condition(), setup.refusals, progress),
        "Trying each quota…",
    )
    show.chart(depth.quota_chart(view, curves), "quotas")
