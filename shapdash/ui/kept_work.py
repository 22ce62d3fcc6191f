"""Packing the pages' setups for the browser to keep, and opening them again."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from shapdash import limits
from shapdash.analyses.base import AnyAnalysis, analyses, open_setup
from shapdash.errors import InputError
from shapdash.reports.blocks import Text
from shapdash.saved import formats
from shapdash.saved.kept import KeptTab, KeptWork
from shapdash.saved.setup import GameSetup, Setup
from shapdash.saved.table_setup import TableSetup
from shapdash.ui.draft import Draft
from shapdash.ui.session import Session
from shapdash.words import count, quoted

_SPANS = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def pack_tab(state: Session) -> KeptTab:
    """Pack every page that the user has changed."""
    drafts = [draft for draft in state.drafts.values() if draft.is_touched or draft.upload]
    pages = {draft.work_id: pack(state, draft) for draft in drafts}
    leader = state.table_leader.name if state.table_leader else ""
    return KeptTab(state.token, pages, leader, state.latest_game)


def pack(state: Session, draft: Draft[Any]) -> KeptWork:
    """Pack a page's setup unless it is as it was, and list it among the recent work."""
    contents = _contents(draft)
    if draft.packed and draft.packed[0] == contents:
        return draft.packed[1]
    _, setup, in_use, unread = contents
    work = KeptWork(
        draft.name,
        formats.to_token(setup),
        title="" if setup == draft.first else setup.title,
        guesses="" if in_use == setup else formats.to_token(in_use),
        unread=unread,
        time=time.time(),
    )
    draft.packed = contents, work
    if work.title:
        state.recent[draft.work_id] = work
    else:
        state.recent.pop(draft.work_id, None)
    return work


def _contents(draft: Draft[Any]) -> tuple[str, Setup, Setup, str]:
    """Collect all that the packed form depends on."""
    return draft.work_id, draft.setup, draft.to_save, _unread_file(draft)


def _unread_file(draft: Draft[Any]) -> str:
    """Name a file that is on its way into a game. Any other page's setup names its file at once."""
    upload, imported = draft.upload, draft.imported
    is_imported = imported is not None and imported.upload is upload
    return upload.name if upload and isinstance(draft.setup, GameSetup) and not is_imported else ""


def recent_work(state: Session) -> list[KeptWork]:
    """List the recent work, the latest first. What several tabs hold alike is listed once."""
    pages = {analysis.name for analysis in analyses()}
    different: dict[str, KeptWork] = {}
    for work in sorted(state.recent.values(), key=lambda work: -work.time):
        if work.page in pages:
            different.setdefault(work.setup, work)
    return list(different.values())


def analysis_named(name: str) -> AnyAnalysis:
    """Find the analysis that a piece of work is for."""
    return next(analysis for analysis in analyses() if analysis.name == name)


def open_work(state: Session, work: KeptWork) -> None:
    """Put kept work on its page. What was there stays among the recent work, and in Undo."""
    draft = state.draft_of(analysis_named(work.page))
    try:
        setup = _unpacked(work.setup, work.page)
    except InputError as error:
        draft.notice = Text(f"The work that this browser kept cannot be opened. {error}", "error")
        return
    draft.open(setup, state.files_of(setup))
    if isinstance(setup, TableSetup):
        state.table_leader = draft
    if work.guesses:
        with suppress(InputError):  # the columns are then chosen anew
            draft.resolved = draft.setup.key(), _unpacked(work.guesses, work.page)
    draft.packed = _contents(draft), replace(work, unread="")  # it is as old as it was
    if work.unread:
        draft.notice = Text(
            f"{quoted(work.unread)} was not imported before the connection to the server was "
            "lost. Upload it again.",
            "warning",
        )


def _unpacked(token: str, page: str) -> Setup:
    return open_setup(formats.from_token(token, limits.SAVED_BYTES), analysis_named(page))


def restore_tab(state: Session, tab: KeptTab) -> None:
    """Bring back a tab's setups, once the server no longer has its files and Undo."""
    pages = {analysis.name for analysis in analyses()}
    for work in tab.pages.values():
        if work.page in pages:
            open_work(state, work)
    state.table_leader = state.drafts.get(tab.table_leader)
    state.latest_game = tab.latest_game


def carry_on(state: Session) -> None:
    """Start each page of a new tab with the work that was last done on it."""
    latest: dict[str, KeptWork] = {}
    for work in recent_work(state):
        latest.setdefault(work.page, work)
    for work in reversed(latest.values()):  # so that the latest table leads
        open_work(state, replace(work, unread=""))
        draft = state.drafts[work.page]
        draft.notice = draft.notice or Text(f"This is where you stopped, {age(work)}.", "note")
        if isinstance(draft.setup, GameSetup):
            state.latest_game = work.page


def age(work: KeptWork) -> str:
    """Say how long ago it was last changed, which needs no time zone."""
    seconds = time.time() - work.time
    for unit, length in _SPANS:
        if seconds >= length:
            return f"{count(int(seconds // length), unit)} ago"
    return "just now"
