"""Saving a setup or making a link to it, and opening either."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.analyses.base import analysis_of, open_setup
from shapdash.errors import InputError
from shapdash.reports.blocks import Text
from shapdash.saved import formats
from shapdash.saved.project import SUFFIX, is_project
from shapdash.saved.setup import Document, Setup
from shapdash.saved.table_setup import TableSetup
from shapdash.ui import projects
from shapdash.ui.draft import Draft
from shapdash.ui.session import session, widget_value

_PARAMETER = "game"
_WIDTH = 340


def open_saved(draft: Draft[Any], read: Callable[[], Document]) -> None:
    """Open the setup that `read` gives. Whatever is wrong with it, the current one stays."""
    try:
        setup = open_setup(read(), analysis_of(draft.setup))
    except InputError as error:
        _refuse(draft, error)
        return
    draft.open(setup, draft.upload.files if draft.upload else ())
    if isinstance(setup, TableSetup):
        session().table_leader = draft


def _refuse(draft: Draft[Any], error: InputError) -> None:
    draft.notice = Text(f"{error} What you had is unchanged.", "error")


def open_link(draft: Draft[Any]) -> None:
    """Load any setup in the address, and take it out of there."""
    token = st.query_params.pop(_PARAMETER, None)
    state = session()
    if token is not None and hash(token) != state.opened_link:
        state.opened_link = hash(token)
        open_saved(draft, partial(formats.from_token, token))


def sharing_control(draft: Draft[Any], file_name: str) -> None:
    """Draw the menu that saves and opens. A link is made only while it is open."""
    key = f"{draft.name}-saved"

    def arrive() -> None:
        file = widget_value(key)
        if file:
            _open_file(draft, file.getvalue())

    menu = st.popover("Save or share", icon=":material/share:", key="share", on_change="rerun")
    with menu:
        if menu.open:
            _offer_file_and_link(draft.to_save, file_name)
            projects.project_controls()
        st.file_uploader(
            "Open a saved setup or project", ["json", SUFFIX], key=key, on_change=arrive
        )


def _open_file(draft: Draft[Any], data: bytes) -> None:
    if not is_project(data):
        open_saved(draft, partial(formats.from_json, data))
        return
    try:
        project = projects.checked_project(data)
    except InputError as error:
        _refuse(draft, error)
        return
    projects.open_project(session(), project)
    draft.notice = Text(projects.opened(project), "note")


def _offer_file_and_link(setup: Setup, file_name: str) -> None:
    st.download_button(
        "Save this page as a file",
        partial(formats.to_json, setup),
        file_name,
        "application/json",
        on_click="ignore",
        width="stretch",
    )
    token = formats.to_token(setup)
    if len(token) > limits.LINK_CHARACTERS:
        st.caption("This is too large for a link.", width=_WIDTH)
        return
    st.markdown("Or copy this link")
    link = f"{st.context.url or ''}?{_PARAMETER}={token}"
    st.container(key="link", width=_WIDTH).code(link, language=None)
    if setup.needs_file:
        about = "Both hold your choices, and not the data. Open them with this file or a later one."
    else:
        about = "Both hold the names and numbers on this page."
    st.caption(about, width=_WIDTH)
