"""Adding, renaming and removing players, each as an act of its own."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from shapdash.analyses.team.setup import Player, TeamSetup
from shapdash.errors import InputError
from shapdash.reports.blocks import Text
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page
from shapdash.words import listing, verb


def edit_players(page: Page[TeamSetup]) -> None:
    """Draw the list of players, with a popover for renaming them."""
    draft, setup = page.draft, page.setup
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        page.controls.draw(
            st.multiselect,
            "Players",
            Binding(list(setup.names), partial(_change_list, draft, setup.players)),
            hash(setup.names),  # a list from before a rename must never reach the callback
            options=setup.names,
            accept_new_options=True,
            placeholder="Type names, such as Ann, Bo, Cy",
            help="Type a name to add a player. Until you close the tab, one who was removed "
            "comes back with their values.",
            wrap=True,
        )
        with st.popover("Rename", icon=":material/edit:", disabled=not setup.players):
            for number, player in enumerate(setup.players, 1):
                rename = Binding(player.name, partial(_rename, draft, player.id))
                page.controls.draw(
                    st.text_input, f"Player {number}", rename, label_visibility="collapsed"
                )


def _change_list(draft: Draft[TeamSetup], drawn: Sequence[Player], entries: list[str]) -> None:
    """Remove and add players to match the list. One entry may hold several new names."""
    names = {player.id: player.name for player in draft.setup.players}
    # A rename can arrive with the click, and the list then still has the old name.
    renamed = {player.name: names.get(player.id, player.name) for player in drawn}
    entries = [renamed.get(entry, entry) for entry in entries]

    def change(setup: TeamSetup) -> TeamSetup:
        typed = [entry for entry in entries if entry not in setup.names]
        for player in setup.players:
            if player.name not in entries:
                setup = setup.removing(player.id)
        for entry in typed:
            separator = ";" if ";" in entry else "[,\t\n]"
            for name in re.split(separator, entry):
                if name.strip():
                    setup = setup.adding(name)
        return setup.without_stale_source()

    former = {player.id for player in draft.setup.former}
    had_baseline = 0 in draft.setup.cells
    _attempt(draft, change)
    if had_baseline and 0 not in draft.setup.cells:
        draft.notice = Text("This is a new team, so the value with nobody was cleared.", "note")
    back = [player.name for player in draft.setup.players if player.id in former]
    if back:
        words = f"{listing(back)} {verb(len(back), 'is', 'are')} back, with the values from before."
        draft.notice = Text(words, "note")


def _rename(draft: Draft[TeamSetup], identity: int, name: str) -> None:
    _attempt(draft, lambda setup: setup.renaming(identity, name))


def _attempt(draft: Draft[TeamSetup], act: Callable[[TeamSetup], TeamSetup]) -> None:
    """Change the players, or leave them and their values alone if a name cannot be used."""
    try:
        draft.change(act)
    except InputError as error:
        draft.notice = Text(f"{error} The players are unchanged.", "error")
