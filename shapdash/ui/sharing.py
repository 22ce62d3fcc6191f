"""Saving a game, opening it again, and sharing it as a link."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import example_behind
from shapdash.saved import formats
from shapdash.saved.formats import Setup
from shapdash.saved.team import TeamSetup
from shapdash.ui import show, uploads
from shapdash.ui.state import Draft
from shapdash.ui.text import literal

_PARAMETER = "game"
_NOT_KEPT = "not-kept"


def _open(draft: Draft[Setup], read: Callable[[], Setup]) -> None:
    """Whatever is wrong with the saved game, the current one stays."""
    try:
        setup = read()
        draft.load(setup, example_behind(setup))
        uploads.keep(draft.name, None)
    except InputError as error:
        st.session_state["unopened"] = f"{error} Your current game is unchanged."


def open_link(draft: Draft[Setup]) -> None:
    """Load the game in the address, once; and say why, if a link or file could not be opened."""
    token = st.query_params.get(_PARAMETER)
    if token is not None and hash(token) not in draft.addresses:
        draft.addresses.add(hash(token))
        if token == _NOT_KEPT:
            st.session_state["unopened"] = (
                "The address cannot hold a log or a large game, so this is an example. Import "
                "your file again, or open the game that you saved."
            )
        else:
            _open(draft, lambda: formats.from_token(token, type(draft.latest)))
    with st.container(), show.errors():
        if "unopened" in st.session_state:
            raise InputError(st.session_state.pop("unopened"))


def keep_address(draft: Draft[Setup], first_example: Setup) -> None:
    """So that a reload brings the game back. One that does not work leaves the last that did."""
    setup = draft.latest
    if setup.identity == first_example.identity:
        draft.address = None
    elif isinstance(setup, TeamSetup) and not setup.is_typed:
        draft.address = None if draft.example else _NOT_KEPT
    elif not (draft.is_asking or draft.refusal):
        with suppress(InputError):
            setup.check_savable()
            draft.address = _token(setup)
    if draft.address is None:
        st.query_params.pop(_PARAMETER, None)
    elif st.query_params.get(_PARAMETER) != draft.address:
        st.query_params[_PARAMETER] = draft.address
        draft.addresses.add(hash(draft.address))
    if draft.address == _NOT_KEPT:
        st.caption("The address cannot hold a log or a large game, so a reload would lose it.")


def _token(setup: Setup) -> str:
    try:
        return formats.to_token(setup)
    except InputError:
        return _NOT_KEPT


def sharing_control(draft: Draft[Setup], file_name: str) -> None:
    setup, key = draft.latest, f"{draft.name}-saved"

    def arrive() -> None:
        if file := st.session_state[key]:
            _open(draft, lambda: formats.from_json(file.getvalue(), type(setup)))

    with st.popover("Save or share", icon=":material/share:"):
        try:
            setup.check_savable()
            st.download_button(
                "Save as a file",
                lambda: formats.to_json(setup),
                file_name,
                "application/json",
                on_click="ignore",
                width="stretch",
            )
            link = f"{st.context.url or ''}?{_PARAMETER}={formats.to_token(setup)}"
            st.markdown("A link with this game in it")
            st.container(key="link", width=340).code(link, language=None)
        except InputError as error:
            st.caption(literal(error), width=340)
        st.file_uploader(
            "Open a saved game",
            "json",
            key=key,
            on_change=arrive,
            max_upload_size=limits.SAVED_BYTES // 10**6,
        )
