"""What only the browser can do: keep every page's setup, tell its width, and move the focus."""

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

// A popover is drawn at the end of the document, so Tab would reach it last.
new MutationObserver(() => {
    const body = document.querySelector("[data-testid=stPopoverBody]");
    const first = body?.querySelector("[data-testid=stDownloadButton] button");
    if (!first || first.dataset.hadFocus) return;
    first.dataset.hadFocus = "yes";
    if (!body.contains(document.activeElement) || document.activeElement === body) first.focus();
}).observe(document.body, { childList: true, subtree: true });

const phone = matchMedia("(max-width: 640px)");

export default ({ data: { stored: data, is_narrow }, setTriggerValue }) => {
    phone.onchange = () => setTriggerValue("width", { is_narrow: phone.matches });
    if (phone.matches !== is_narrow) phone.onchange();
    try {
        const stored = JSON.parse(sessionStorage.getItem("shapdash") ?? "{}");
        if (Object.keys(stored).some(name => stored[name] && !(name in data))) {
            setTriggerValue("found", stored);
        }
        sessionStorage.setItem("shapdash", JSON.stringify({ ...stored, ...data }));
    } catch {}  // where storage is switched off, there is still the address
};
"""


def _take_stored() -> None:
    found = widget_value(_KEY, {}).get("found")
    if isinstance(found, dict):
        session().stored = {name: str(token) for name, token in found.items()} | session().stored


def _take_width() -> None:
    width = widget_value(_KEY, {}).get("width")
    if isinstance(width, dict):
        session().is_narrow = bool(width.get("is_narrow"))


def sync_storage() -> None:
    """Send the setups to the browser's storage for this tab.

    After a reload, the browser answers with what it holds, and the page runs again.
    """
    storage = st.components.v2.component("tab_storage", js=_SCRIPT)
    with st.container(key="storage"):
        data = {"stored": session().stored, "is_narrow": session().is_narrow}
        storage(key=_KEY, data=data, on_found_change=_take_stored, on_width_change=_take_width)
