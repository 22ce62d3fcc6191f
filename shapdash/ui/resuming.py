"""Finding a tab's state again after a reload, a restart of the server, or a week away."""

import secrets
import time

import streamlit as st

from shapdash.saved.kept import BrowserReport
from shapdash.ui import kept_work, projects
from shapdash.ui.session import Session, held, new_token

_CLOSING_SECONDS = 1.5
"""How long the server may take to notice that the page before a reload has gone."""


def resume(report: BrowserReport) -> Session:
    """Give the state that a tab had, or as much of it as the browser kept."""
    earlier = _held_for(report.tab.token) if report.tab else None
    if earlier and _has_closed(earlier):
        return _taken_over(earlier)
    state = Session(recent=dict(report.recent or {}))
    if earlier:  # the tab was duplicated, and the two must not edit each other's pages
        projects.open_project(state, projects.project_of(earlier, with_data=True))
        state.latest_game = earlier.latest_game
    elif report.tab:
        kept_work.restore_tab(state, report.tab)
    else:
        kept_work.carry_on(state)
    return state


def _held_for(token: str) -> Session | None:
    for state in list(held.values()):
        if secrets.compare_digest(state.token.encode(), token.encode()):
            return state
    return None


def _has_closed(state: Session) -> bool:
    deadline = time.monotonic() + _CLOSING_SECONDS
    while st.runtime.get_instance().is_active_session(state.connection):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def _taken_over(state: Session) -> Session:
    state.token = new_token()  # so that each opens it only once
    state.opened_link = None
    for purpose, job in list(state.jobs.items()):
        if not job.outcome.done():  # it watches the old connection, and would stop
            state.jobs.forget(purpose)
    return state
