"""Putting members into named blocs."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shapdash.analyses.voting.game import free_name
from shapdash.analyses.voting.setup import Bloc, VotingSetup
from shapdash.options import Group
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page


def edit_blocs(page: Page[VotingSetup]) -> None:
    """Draw a box for each bloc, and a button that adds one. No member can be in two."""
    draft = page.draft
    blocs = page.setup.blocs
    names = page.setup.settled.names
    for place, bloc in enumerate(blocs):
        taken = {member for other in blocs if other is not bloc for member in other.members}
        with st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
                page.controls.draw(st.text_input, "Bloc", _name(draft, place), place)
                key = draft.key("dissolve", place, len(blocs))  # a double click takes only one
                page.controls.button("Dissolve", partial(_dissolve, draft, place), key)
            offered = {member: name for member, name in names.items() if member not in taken}
            page.controls.pick_many(
                "Its members", offered, _members(draft, place), place, placeholder="Choose members"
            )
    page.controls.button("Add a bloc", partial(_add, draft), icon=":material/add:")


def _add(draft: Draft[VotingSetup]) -> None:
    blocs = draft.setup.blocs
    new: Bloc = Group(free_name("Bloc", [bloc.name for bloc in blocs], len(blocs) + 1), ())
    draft.edit(blocs=(*blocs, new))


def _dissolve(draft: Draft[VotingSetup], place: int) -> None:
    blocs = draft.setup.blocs
    draft.edit(blocs=blocs[:place] + blocs[place + 1 :])


def _edit(draft: Draft[VotingSetup], place: int, **fields: Any) -> None:
    blocs = (
        replace(bloc, **fields) if position == place else bloc
        for position, bloc in enumerate(draft.setup.blocs)
    )
    draft.edit(blocs=tuple(blocs))


def _name(draft: Draft[VotingSetup], place: int) -> Binding:
    def rename(text: str) -> None:
        others = [bloc.name for i, bloc in enumerate(draft.setup.blocs) if i != place]
        name = " ".join(text.split())
        if name:
            _edit(draft, place, name=free_name(name, others))

    return Binding(draft.setup.blocs[place].name, rename)


def _members(draft: Draft[VotingSetup], place: int) -> Binding:
    return Binding(draft.setup.blocs[place].members, lambda ids: _edit(draft, place, members=ids))
