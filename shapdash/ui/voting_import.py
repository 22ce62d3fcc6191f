"""Members that are pasted or uploaded on the Voting page."""

from typing import Any

import streamlit as st

from shapdash.saved.voting import VotingSetup
from shapdash.tables.members import pasted_members, read_members, weight_columns, weight_unit
from shapdash.tables.table import MEMBERS
from shapdash.ui import uploads
from shapdash.ui.jobs import compute
from shapdash.ui.state import Draft, pick_one
from shapdash.voting.rules import Rule


def controls(draft: Draft[VotingSetup]) -> None:
    with st.form("paste", border=False, width=340):
        pasted = st.text_area("Paste names and weights", placeholder="Red, 45\nBlue, 25\nGreen, 15")
        if st.form_submit_button("Use these"):
            uploads.keep(draft.name, uploads.Upload("Pasted text", pasted_members(pasted)))
    uploads.uploader(draft.name, "Or upload a file")


def take(draft: Draft[VotingSetup], details: Any) -> None:
    """Load the members once for each reading of the file, so that later edits stay."""
    if (upload := uploads.current(draft.name)) is None:
        return
    with details:
        table, options = uploads.read(draft.name, upload, MEMBERS)
    columns = weight_columns(table)
    column = (
        pick_one("Column of weights", columns, f"weights-{upload.digest}")
        if len(columns) > 1
        else None
    )
    members, notes = compute(
        "members",
        (upload, options, column),
        lambda _: read_members(table, column),
        "Reading the file…",
    )
    if st.session_state.get("voting-imported") != (upload, members):
        Rule(members)
        draft.load(VotingSetup.of_members(members, weight_unit(table, column)))
        st.session_state["voting-imported"] = (upload, members)
    draft.notes = notes
