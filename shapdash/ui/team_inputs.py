"""The Team bonus page's editor."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.examples import TEAMS, credit, team_example
from shapdash.reports.report import Sheet
from shapdash.reports.team import WORDS
from shapdash.saved.team import CURRENCIES, TeamSetup, Terms
from shapdash.tables.teams import Records, template
from shapdash.ui import show, team_grid, team_import
from shapdash.ui.file_panel import Places
from shapdash.ui.number_box import number_box
from shapdash.ui.state import Draft, example_picker, step_aside
from shapdash.words import count, listing

_KINDS = {"gain": "A gain: more is better", "cost": "A cost: less is better"}
_NEGATIVE = {
    "gain": {"zero": "Pay nothing, and rescale the rest", "charge": "Charge it"},
    "cost": {"zero": "Charge nothing, and rescale the rest", "charge": "Refund it"},
}


def edit(draft: Draft[TeamSetup], places: Places) -> TeamSetup:
    """Draw the inputs here, and what was read from a file in `places`."""
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    picker = row.container()
    importing = row.popover("Import", icon=":material/upload:")
    with importing:
        team_import.controls(draft)
    team_import.take(draft, places)
    *examples, new = TEAMS
    titles, load = [*examples, team_import.SEASON, new], partial(team_import.load_example, draft)
    if draft.is_asking:
        with picker:
            return step_aside(draft, titles, load)

    records, pool, more = (
        st.container(),
        st.container(),
        st.expander("Equal part, costs and more", icon=":material/tune:"),
    )
    with more:
        kind = st.selectbox(
            "What is shared",
            _KINDS,
            list(_KINDS).index(draft.seed.kind),
            _KINDS.__getitem__,
            draft.key("kind"),
        )
    draft.latest = replace(draft.latest, kind=kind, terms=_terms(draft, kind, pool, more))  # type: ignore[arg-type]
    with records:
        if draft.latest.is_typed:
            team_grid.edit_players(draft)
            team_grid.edit_values(draft)
        else:
            _describe_records(draft)

    setup = draft.latest
    edited = False
    if draft.example in TEAMS:
        original = team_example(draft.example)
        edited = original.game_key != setup.game_key
        setup = draft.latest = replace(setup, source=credit(original.source, edited))
    with picker:
        example_picker(draft, titles, load, edited=edited)
    if setup.is_typed:
        with importing:
            blank = Sheet(
                "Coalitions", template(setup.players, setup.values, WORDS[setup.kind].value)
            )
            show.csv_button("Download this table as a template", blank, "template")
    return setup


def _describe_records(draft: Draft[TeamSetup]) -> None:
    setup = draft.latest
    size = (
        count(len(setup.log.masks), "row")
        if setup.log
        else count(int(np.isfinite(setup.values).sum()), "coalition")
    )
    st.text(f"{size} for {count(len(setup.players), 'player')}: {listing(setup.players, 12)}.")
    if setup.log is None:
        st.caption(
            f"Tables of up to {limits.TYPED_PLAYERS} players can be edited here. Edit this one in "
            "its file."
        )
        return
    if not draft.origin.file_name:  # a file has a preview of its own
        _preview(setup.log, setup.kind)
    with draft.checking():
        baseline = number_box(
            "Result with nobody (baseline)",
            draft.seed.baseline,
            draft.key("baseline"),
            placeholder="Work it out from the log",
        )
        draft.latest = replace(setup, values=np.array([baseline], dtype=float))


def _preview(log: Records, kind: str) -> None:
    first = slice(200)
    preview = {
        "Who took part": map(log.roster.label, log.masks[first].tolist()),
        WORDS[kind].value: log.results[first],
    }
    st.dataframe(
        pd.DataFrame({name: list(cells) for name, cells in preview.items()}).iloc[:, ::-1],
        hide_index=True,
        height=show.grid_height(6),
        alt="The first rows of the log",
    )


def _terms(draft: Draft[TeamSetup], kind: str, place: Any, more: Any) -> Terms:
    seed = draft.seed.terms
    pool, equal_part = draft.latest.terms.pool, draft.latest.terms.equal_part
    with place.container(horizontal=True, wrap=False):
        with draft.checking():
            pool = number_box(
                WORDS[kind].pool,
                seed.pool,
                draft.key("pool"),
                0,
                limits.POOL,
                placeholder=f"The total {kind}",
            )
        currency = st.selectbox(
            "Currency",
            CURRENCIES,
            list(CURRENCIES).index(seed.currency),
            key=draft.key("currency"),
            width=110,
        )
    with more:
        with draft.checking():
            start = round(100 * seed.equal_part, 8)
            equal = number_box("Shared equally, in %", start, draft.key("equal"), 0, 100)
            equal_part = round((equal or 0) / 100, 10)
        choices = _NEGATIVE[kind]
        negative = st.radio(
            "If someone's value is negative",
            choices,
            list(choices).index(draft.latest.terms.negative),
            choices.__getitem__,
            draft.key("negative", kind),
        )
    return Terms(pool, currency, equal_part, negative)  # type: ignore[arg-type]
