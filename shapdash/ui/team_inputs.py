"""The Team bonus page's editor."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.examples import TEAMS, credit, datasets, team_example
from shapdash.reports.code import Origin, file_origin
from shapdash.reports.report import Sheet
from shapdash.reports.team import WORDS
from shapdash.saved.team import CURRENCIES, TeamSetup, Terms
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, ReadOptions
from shapdash.tables.teams import Records, read_records, result_columns, template
from shapdash.ui import show, team_grid, uploads
from shapdash.ui.jobs import compute
from shapdash.ui.state import Draft, example_picker, pick_one
from shapdash.words import count, listing

_SEASON = "A season's log (synthetic)"
_READINGS = {
    False: "A table: one value for each coalition",
    True: "A log: a row for each match or shift",
}
_KINDS = {"gain": "A gain: more is better", "cost": "A cost: less is better"}
_NEGATIVE = {
    "gain": {"zero": "Pay nothing, and rescale the rest", "charge": "Charge it"},
    "cost": {"zero": "Charge nothing, and rescale the rest", "charge": "Refund it"},
}


def edit(draft: Draft[TeamSetup], details: Any) -> TeamSetup:
    """Draw the inputs here, and what was read from a file in `details`."""
    row = st.container(horizontal=True, vertical_alignment="bottom", wrap=False)
    picker = row.container()
    importing = row.popover("Import", icon=":material/upload:")
    with importing:
        uploads.uploader(draft.name, "Upload a table or a log")
        st.caption(
            "One column of results, and either a column of names (Ann + Bo) or a yes/no column for "
            f"each player. Up to {limits.TABLE_PLAYERS} players in a table, {limits.LOG_PLAYERS} "
            "in a log.",
            width=340,
        )
    with uploads.importing(draft.name):
        _take_import(draft, details)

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
    draft.memory.setdefault("terms", draft.latest.terms)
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
        *examples, new = TEAMS
        example_picker(
            draft, [*examples, _SEASON, new], partial(_load_example, draft), edited=edited
        )
    if setup.is_typed:
        with importing:
            blank = Sheet(
                "Coalitions", template(setup.players, setup.values, WORDS[setup.kind].value)
            )
            show.csv_button("Download this table as a template", blank, "template")
    return setup


def _from_records(records: Records, as_log: bool, **fields: Any) -> TeamSetup:
    players = tuple(records.roster.names)
    if as_log:
        return TeamSetup(players, np.array([np.nan]), log=records, **fields)
    return TeamSetup(players, records.as_values(), **fields)


def _load_example(draft: Draft[TeamSetup], title: str) -> None:
    uploads.keep(draft.name, None)
    if title != _SEASON:
        draft.load(team_example(title), title)
        return
    table = load_table(datasets.season().to_csv(index=False).encode(), ReadOptions(), COALITIONS)
    setup = _from_records(
        read_records(table), True, terms=Terms(50_000), source="A made-up season of 150 matches."
    )
    draft.load(setup, title, origin=Origin(example="season"))


def _take_import(draft: Draft[TeamSetup], details: Any) -> None:
    """Load the records once for each reading of the file, so that later edits stay."""
    if (upload := uploads.current(draft.name)) is None:
        return
    with details:
        table, options = uploads.read(draft.name, upload, COALITIONS)
    columns = compute(
        "team-columns", (upload, options), lambda _: result_columns(table), "Reading the file…"
    )
    column = (
        pick_one("Column of results", columns, f"results-{upload.digest}")
        if len(columns) > 1
        else None
    )
    records = compute(
        "team-records",
        (upload, options, column),
        lambda _: read_records(table, column),
        "Reading the names…",
    )
    as_log = pick_one(
        "The file is",
        list(_READINGS),
        f"log-{upload.digest}",
        records.looks_like_log,
        format_func=_READINGS.get,
    )
    read = (
        upload,
        as_log,
        records.roster.names,
        hash(records.masks.tobytes() + records.results.tobytes()),
    )
    if st.session_state.get("team-imported") != read:
        # An example's kind and pool are no guide to the user's own file.
        kind, terms = draft.latest.kind, draft.latest.terms
        if draft.example:
            kind = "gain"
            terms = Terms() if terms == draft.memory.get("terms") else terms
        draft.load(_from_records(records, as_log, kind=kind, terms=terms))
        st.session_state["team-imported"] = read
    draft.notes, draft.origin = records.notes, file_origin(upload.name, options, result=column)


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
    first = slice(200)
    preview = {
        "Who took part": map(setup.log.roster.label, setup.log.masks[first].tolist()),
        WORDS[setup.kind].value: setup.log.results[first],
    }
    st.dataframe(
        pd.DataFrame({name: list(cells) for name, cells in preview.items()}).iloc[:, ::-1],
        hide_index=True,
        height=show.grid_height(6),
        alt="The first rows of the log",
    )
    baseline = st.number_input(
        "Result with nobody (baseline)",
        value=draft.seed.baseline,
        format="%.15g",
        key=draft.key("baseline"),
        placeholder="Work it out from the log",
    )
    draft.latest = replace(setup, values=np.array([baseline], dtype=float))


def _terms(draft: Draft[TeamSetup], kind: str, place: Any, more: Any) -> Terms:
    seed = draft.seed.terms
    with place.container(horizontal=True, wrap=False):
        pool = st.number_input(
            WORDS[kind].pool,
            0.0,
            float(limits.POOL),
            None if seed.pool is None else float(seed.pool),
            1000.0,
            "%.15g",
            draft.key("pool"),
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
        equal = st.number_input(
            "Shared equally, in %",
            0.0,
            100.0,
            100.0 * seed.equal_part,
            5.0,
            "%.6g",
            draft.key("equal"),
        )
        choices = _NEGATIVE[kind]
        negative = st.radio(
            "If someone's value is negative",
            choices,
            list(choices).index(draft.latest.terms.negative),
            choices.__getitem__,
            draft.key("negative", kind),
        )
    return Terms(pool, currency, round(equal / 100, 10), negative)  # type: ignore[arg-type]
