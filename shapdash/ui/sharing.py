"""Saving a game, opening it again, and sharing it as a link."""

from collections.abc import Callable

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.saved import formats
from shapdash.saved.formats import Setup
from shapdash.ui import show, uploads
from shapdash.ui.state import Draft
from shapdash.ui.text import literal

_PARAMETER = "game"


def _open(draft: Draft[Setup], read: Callable[[], Setup]) -> None:
    """Whatever is wrong with the saved game, the current one stays."""
    try:
        draft.load(read())
        uploads.keep(draft.name, None)
    except InputError as error:
        st.session_state["unopened"] = f"{error} Your current game is unchanged."


def open_link(draft: Draft[Setup]) -> None:
    """Load the game in the address, once; and say why, if a link or file could not be opened."""
    token = st.query_params.get(_PARAMETER)
    if token is not None and token != st.session_state.get("opened-link"):
        st.session_state["opened-link"] = token
        _open(draft, lambda: formats.from_token(token, type(draft.latest)))
    with st.container(), show.errors():
        if "unopened" in st.session_state:
            raise InputError(st.session_state.pop("unopened"))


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
