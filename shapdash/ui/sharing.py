"""Saving a setup, opening it again, and keeping it in the page's address."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.reports.blocks import Text
from shapdash.saved import formats
from shapdash.saved.setup import Document, Setup
from shapdash.ui.draft import Draft
from shapdash.ui.session import session, widget_value
from shapdash.ui.text import literal

Opener = Callable[[Document], Setup]
_PARAMETER = "game"
_NOT_KEPT = "not-kept"
_TOO_LARGE = Text(
    "Your setup was too large for the address, so this is an example. Open the file that you "
    "saved, or import yours again.",
    "error",
)


def open_saved(draft: Draft[Any], opener: Opener, read: Callable[[], Document]) -> None:
    """Open the setup that `read` gives. Whatever is wrong with it, the current one stays."""
    try:
        draft.open(opener(read()))
    except InputError as error:
        draft.notice = Text(f"{error} What you had is unchanged.", "error")


def open_address(draft: Draft[Any], opener: Opener) -> None:
    """Load the setup in the address, once; or else the one that the tab held before a reload."""
    token = st.query_params.get(_PARAMETER)
    state = session()
    if token is not None and hash(token) not in state.addresses:
        state.addresses.add(hash(token))
        if token == _NOT_KEPT:
            draft.notice = _TOO_LARGE
        else:
            open_saved(draft, opener, lambda: formats.from_token(token))
    stored = state.stored.get(draft.name)
    if stored and not draft.is_touched:
        notice = draft.notice
        state.stored[draft.name] = ""
        open_saved(draft, opener, lambda: formats.from_token(stored, limits.SAVED_BYTES))
        if not draft.notice and notice is not _TOO_LARGE:
            draft.notice = notice


def keep_address(draft: Draft[Any]) -> str:
    """Put the setup in the address and the tab's storage, so that a reload brings it back.

    Returns why it cannot be saved, if it cannot. The last one that could be then stays.
    """
    state = session()
    obstacle = ""
    if draft.packed[0] != draft.setup:
        try:
            draft.packed = draft.setup, formats.to_token(draft.setup)
        except InputError as error:
            obstacle = str(error)
    saved, token = draft.packed
    if saved == draft.first:
        token = ""
    if draft.is_touched:
        state.stored[draft.name] = token
    if len(token) > limits.LINK_CHARACTERS:
        token = _NOT_KEPT
        st.caption("This is too large for the page's address. Save it as a file to keep it.")
    if not token:
        st.query_params.pop(_PARAMETER, None)
    elif st.query_params.get(_PARAMETER) != token:
        state.addresses.add(hash(token))
        st.query_params[_PARAMETER] = token
    return obstacle


def keep_guesses(draft: Draft[Any]) -> None:
    """Keep the columns that were guessed in the tab's storage, apart from the user's choices."""
    in_use = draft.with_guessed_columns(draft.setup)
    token = ""
    if in_use != draft.setup:
        with suppress(InputError):  # `keep_address` has said why it cannot be saved
            token = formats.to_token(in_use)
    session().stored[f"{draft.name}-guesses"] = token


def recall_guesses(draft: Draft[Any], opener: Opener) -> None:
    """Bring those back after a reload, so that a later file still gets the same analysis."""
    token = session().stored.get(f"{draft.name}-guesses")
    if draft.resolved or not token:
        return
    with suppress(InputError):
        in_use = opener(formats.from_token(token, limits.SAVED_BYTES))
        if draft.setup.with_columns_of(in_use).key() == in_use.key():
            draft.resolved = draft.setup.key(), in_use


def sharing_control(draft: Draft[Any], opener: Opener, file_name: str, obstacle: str) -> None:
    """Draw the control that saves the setup, and that opens a saved one."""
    setup = draft.to_save
    key = f"{draft.name}-saved"

    def arrive() -> None:
        file = widget_value(key)
        if file:
            open_saved(draft, opener, lambda: formats.from_json(file.getvalue()))

    # Opening it runs the page, which a fragment's edits do not.
    with st.popover("Save or share", icon=":material/share:", key="share", on_change="rerun"):
        if obstacle or setup is None:
            st.caption(literal(f"Mend this before you save: {obstacle}"), width=340)
        else:
            token = draft.packed[1] if setup is draft.packed[0] else formats.to_token(setup)
            _offer_file_and_link(setup, token, file_name)
        st.file_uploader(
            "Open a saved setup",
            "json",
            key=key,
            on_change=arrive,
            max_upload_size=limits.SAVED_BYTES // 10**6,
        )


def _offer_file_and_link(setup: Setup, token: str, file_name: str) -> None:
    st.download_button(
        "Save as a file",
        lambda: formats.to_json(setup),
        file_name,
        "application/json",
        on_click="ignore",
        width="stretch",
    )
    if len(token) > limits.LINK_CHARACTERS:
        st.caption("This is too large for a link.", width=340)
    else:
        st.markdown("Or copy this link")
        link = f"{st.context.url or ''}?{_PARAMETER}={token}"
        st.container(key="link", width=340).code(link, language=None)
    if setup.needs_file:
        st.caption(
            "Both hold your choices, and not the data. Open either with this file or a later one, "
            "to repeat the analysis.",
            width=340,
        )
