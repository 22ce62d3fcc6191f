"""Members that are pasted or uploaded on the Voting page."""

from contextlib import suppress

import streamlit as st

from shapdash.errors import InputError
from shapdash.saved.edits import with_edits
from shapdash.saved.voting import VotingSetup
from shapdash.tables.decisions import Decision
from shapdash.tables.members import read_members
from shapdash.tables.members.columns import choose_names, choose_weights, weight_columns
from shapdash.tables.table import MEMBERS, Table
from shapdash.ui import overrides, uploads
from shapdash.ui.file_panel import FilePanel, Places, import_game, picker_grid
from shapdash.ui.jobs import compute
from shapdash.ui.state import Draft
from shapdash.ui.uploads import Upload
from shapdash.voting.quota import MAJORITY
from shapdash.voting.rules import Rule
from shapdash.words import listing

_OPTIONS = ("names", "weights", "quota", "free_float")


def controls(draft: Draft[VotingSetup]) -> None:
    with st.form("paste", border=False, width=340):
        pasted = st.text_area("Paste names and weights", placeholder="Red, 45\nBlue, 25\nGreen, 15")
        if st.form_submit_button("Use these"):
            uploads.keep(draft.name, Upload("Pasted text", pasted.encode("utf-8-sig", "replace")))
    uploads.uploader(draft.name, "Or upload a file")


def take(draft: Draft[VotingSetup], places: Places) -> None:
    def load(panel: FilePanel, table: Table) -> tuple[Decision, ...]:
        upload = panel.upload
        options = {name: value for name, value in upload.options.items() if name in _OPTIONS}
        members = compute(
            "members", (table, options), lambda _: read_members(table, **options), "Reading names…"
        )
        if len(candidates := weight_columns(table)) > 1:
            with panel.folded:
                label = "Columns that each make a rule, as two chambers do"
                chosen = choose_weights(table, options.get("weights"))
                overrides.select_columns(upload, label, "weights", candidates, chosen)
        _load(draft, upload, VotingSetup.of_members(members), options.get("quota", MAJORITY))
        return members.decisions

    import_game(draft, places, MEMBERS, _pickers, load)


def _pickers(upload: Upload, table: Table) -> None:
    weights, names = [], upload.options.get("names")
    with suppress(InputError):  # an open question leaves its picker empty
        weights = choose_weights(table, upload.options.get("weights"))
        names = choose_names(table, weights, names)
    titles: dict[tuple[str, ...], str] = {(name,): name for name in weight_columns(table)}
    titles |= {tuple(weights): listing(weights)} if weights else {}
    with picker_grid():
        overrides.select(upload, "Column of names", "names", {n: n for n in table.columns}, names)
        overrides.select(upload, "Column of weights", "weights", titles, tuple(weights))


def _load(draft: Draft[VotingSetup], upload: Upload, setup: VotingSetup, quota: str) -> None:
    """Only when the reading has changed, so that later edits stay."""
    earlier, read, chosen = draft.imported or (None, setup, quota)
    if (earlier, read) != (upload, setup):
        Rule(zip(setup.members, setup.rules[0].weights, strict=True))
        if earlier is upload:
            draft.load(with_edits(setup, read, draft.latest))
        else:
            draft.load(setup.with_quota(quota))
    if earlier is upload and chosen != quota:
        draft.reseed(draft.latest.with_quota(quota))
    draft.imported = (upload, setup, quota)
