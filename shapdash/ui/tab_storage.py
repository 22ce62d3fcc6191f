"""Keeping every page's setup in the browser tab, since an address holds only one of them."""

import streamlit as st

from shapdash.ui.session import session, widget_value

_KEY = "tab-storage"
_SCRIPT = """
// Streamlit adds to the history whenever a query changes, so that Back would never leave the page.
const push = history.pushState.bind(history);
history.pushState = (state, title, url) =>
    new URL(url, location).pathname === location.pathname
        ? history.replaceState(state, title, url)
        : push(state, title, url);

export default ({ data, setTriggerValue }) => {
    try {
        const stored = JSON.parse(sessionStorage.getItem("shapdash") ?? "{}");
        if (Object.keys(stored).some(name => stored[name] && !(name in data))) {
            setTriggerValue("found", stored);
        }
        sessionStorage.setItem("shapdash", JSON.stringify({ ...stored, ...data }));
    } catch {}  // where storage is switched off, there is still the address
};
"""


def _found() -> None:
    if isinstance(found := widget_value(_KEY, {}).get("found"), dict):
        session().stored = {name: str(token) for name, token in found.items()} | session().stored


def sync_storage() -> None:
    """After a reload, the browser answers with what it holds, and the page runs again."""
    storage = st.components.v2.component("tab_storage", js=_SCRIPT)
    with st.container(key="storage"):
        storage(key=_KEY, data=session().stored, on_found_change=_found)
