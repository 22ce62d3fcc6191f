"""Examples and files that are loaded into the Team bonus page."""

from typing import Any

import numpy as np
import streamlit as st

from shapdash import limits
from shapdash.examples import datasets, team_example
from shapdash.reports.code import Origin, file_origin
from shapdash.saved.team import TeamSetup, Terms
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, ReadOptions
from shapdash.tables.teams import Records, read_records, result_columns
from shapdash.ui import uploads
from shapdash.ui.jobs import compute
from shapdash.ui.state import Draft, pick_one

SEASON = "A season's log (synthetic)"
_READINGS = {
    False: "A table: one value for each coalition",
    True: "A log: a row for each match or shift",
}


def controls(draft: Draft[TeamSetup]) -> None:
    uploads.uploader(draft.name, "Upload a table or a log")
    st.caption(
        "One column of results, and either a column of names (Ann + Bo) or a yes/no column for "
        f"each player. Up to {limits.TABLE_PLAYERS} players in a table, {limits.LOG_PLAYERS} "
        "in a log.",
        width=340,
    )


def _from_records(records: Records, as_log: bool, **fields: Any) -> TeamSetup:
    players = tuple(records.roster.names)
    if as_log:
        return TeamSetup(players, np.array([np.nan]), log=records, **fields)
    return TeamSetup(players, records.as_values(), **fields)


def load_example(draft: Draft[TeamSetup], title: str) -> None:
    uploads.keep(draft.name, None)
    if title != SEASON:
        draft.load(team_example(title), title)
        return
    table = load_table(datasets.season().to_csv(index=False).encode(), ReadOptions(), COALITIONS)
    setup = _from_records(
        read_records(table), True, terms=Terms(50_000), source="A made-up season of 150 matches."
    )
    draft.load(setup, title, origin=Origin(example="season"))


def take(draft: Draft[TeamSetup], details: Any) -> None:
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
