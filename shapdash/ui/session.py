"""All that a browser tab's session holds. No other module touches `st.session_state`."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from shapdash.ui.draft import Draft
from shapdash.ui.job import JobBoard
from shapdash.ui.uploads import Upload


@dataclass
class Session:
    """The state of one browser tab, shared by all its pages."""

    page: str = ""
    """The title of the one on screen."""
    drafts: dict[str, Draft[Any]] = field(default_factory=dict)
    """By analysis."""
    table_leader: Draft[Any] | None = None
    """Where a table was last chosen. Other analyses of a table follow it."""
    jobs: JobBoard = field(default_factory=JobBoard)
    addresses: set[int] = field(default_factory=set)
    """A hash of each that this tab has had, since a quick second edit brings the older one."""
    stored: dict[str, str] = field(default_factory=dict)
    """What the browser keeps for this tab: setups by analysis, games set aside, and the leader."""
    template: tuple[str, bytes] | None = None
    """The name and content of the user's PowerPoint template."""
    handed: dict[str, Upload] = field(default_factory=dict)
    """A file that was dropped on Home, by the place on a page that is to take it."""
    is_narrow: bool = False
    """Whether the window is as narrow as a phone's."""


def session() -> Session:
    """Give this tab's state, which is made on first use."""
    state: Session = st.session_state.setdefault("session", Session())
    return state


def has_widget(key: str) -> bool:
    """Tell whether Streamlit still holds a widget's state. It drops those that are not drawn."""
    return key in st.session_state


def widget_value(key: str, default: Any = None) -> Any:
    """Read what a widget holds, in a callback or before the widget is drawn."""
    return st.session_state.get(key, default)


def set_widget(key: str, value: object) -> None:
    """Overwrite what a widget holds: only in a callback, or before the widget is drawn."""
    st.session_state[key] = value
