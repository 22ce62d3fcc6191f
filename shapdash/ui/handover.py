"""Taking a page's table to another analysis, where that fits the question better."""

from dataclasses import replace
from typing import Any

import streamlit as st

from shapdash.analyses.base import analyses
from shapdash.notes import Options
from shapdash.saved.table_setup import TableSetup
from shapdash.ui.frame import Page
from shapdash.ui.session import session


def offer_page(page: Page[Any], name: str, label: str, options: Options) -> None:
    """Draw a button that opens the analysis `name` on this table, with its filter and `options`."""
    analysis = next(analysis for analysis in analyses() if analysis.name == name)
    if not st.button(label, f"{page.draft.name}-to-{name}", icon=analysis.link.icon):
        return
    state, own = session(), page.setup
    draft = state.draft_of(analysis)
    setup = draft.setup.afresh(own.data)
    if isinstance(own, TableSetup):
        setup = setup.following(own)
    else:
        setup = replace(setup, only=own.only, without=own.without).with_answers_of(own)
    if draft.is_touched:
        draft.history.record(draft.step)
    draft.load(setup.with_options(options))
    upload = page.draft.upload
    if upload and page.draft.slot != draft.slot:  # a choice about reading it is one page's own
        upload = replace(upload, made=list(upload.made), is_unknown=False)
    draft.attach(upload)
    state.table_leader = draft
    st.switch_page(analysis.link.script)
