"""The Dataset page, and the controls in its tabs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from shapdash import limits
from shapdash.analyses.dataset.analysis import ANALYSIS
from shapdash.analyses.dataset.group_columns import gap_notes
from shapdash.analyses.dataset.page.gains import gains_tab
from shapdash.analyses.dataset.page.inputs import choose_display, choose_model, choose_options
from shapdash.analyses.dataset.report import summary, titles
from shapdash.analyses.dataset.report.view import view_of
from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.drivers.codebook import COLUMNS
from shapdash.analyses.drivers.needed_columns import score_for
from shapdash.analyses.drivers.page.columns import columns_view
from shapdash.analyses.drivers.page.inputs import ask_for_order, choose_outcome, offer_columns
from shapdash.analyses.scoring import ScoredTable
from shapdash.errors import InputError
from shapdash.reports.report import Section
from shapdash.tables.table import Table
from shapdash.ui import jobs, show
from shapdash.ui.data_source import choose_predictors, choose_table, choose_target
from shapdash.ui.frame import Page, Waiting, open_page
from shapdash.ui.handover import offer_page
from shapdash.ui.text import literal

_INTERVALS = "dataset-intervals"


def draw() -> None:
    """Draw the page."""
    with open_page(ANALYSIS) as page:
        scored = None
        try:
            with page.editing():
                table = choose_table(page, partial(_scored, page))
                scored = _scored(page, table)
                choose_target(page, scored)
                with st.container():  # its controls come and go, and must not shift the rest
                    choose_outcome(page, scored)
                    choose_model(page, scored)
                choose_predictors(page, scored, "Possible drivers (predictors)")
                choose_options(page, scored)
            ask_for_order(page, scored)
            _answer(page, page.resolve(table))
        except (InputError, Waiting) as obstacle:
            if scored:
                offer_columns(page, scored, obstacle)
            raise


def _scored(page: Page[DatasetSetup], table: Table) -> ScoredTable:
    return score_for(page.setup, table, page.run_step)


def _answer(page: Page[DatasetSetup], resolved: ResolvedDataset) -> None:
    """Show the shares first. Intervals that take longer follow, with a run of their own."""
    page.show_guesses(resolved.notes)
    with page.answer, st.container(horizontal=True, vertical_alignment="center"):
        figures = st.container(key="figures")
        choose_display(page)
    waiting = page.answer.empty()
    result = page.run(ANALYSIS.first_look(resolved))

    work = partial(ANALYSIS.run, resolved)
    switch_off = partial(page.draft.edit, intervals=False)
    resample = partial(
        jobs.compute, _INTERVALS, resolved.key, work, "Adding intervals…", switch_off
    )
    is_pending = False
    if not resolved.setup.intervals:
        jobs.forget(_INTERVALS)
    elif jobs.is_ready(_INTERVALS, resolved.key, work):
        result = resample()
    else:
        is_pending = True
    # With the segment in its setup again, the report works the segments out when they are opened.
    result = replace(result, resolved=resolved.without(intervals=is_pending))

    figures.markdown(summary.fit_line(view_of(result)))
    tabs: dict[str, Callable[[Section], None]] = {
        titles.TABLE: partial(_table_tab, page, resolved),
        titles.GAINS: partial(gains_tab, page, result),
        COLUMNS: lambda _: columns_view(page, resolved.table),
        titles.RANKING: partial(_ranking_tab, page),
        titles.SEGMENTS: partial(_segments_tab, page, resolved, is_pending),
    }
    report = page.present(result, tabs)
    with page.inputs:
        page.show_notes([*report.plain_notes, *gap_notes(resolved)], in_view=1)
    if is_pending:
        with waiting.container(), show.errors():
            resample()
            st.rerun()


def _table_tab(page: Page[DatasetSetup], resolved: ResolvedDataset, section: Section) -> None:
    for note in gap_notes(resolved):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(literal(note), width="content")
            _offer_gap(page, str(note.column))
    page.draw(section)
    show.caption(f"{summary.NOT_CAUSAL} {summary.NO_GAIN} For that, open “{titles.GAINS}”")


def _offer_gap(page: Page[DatasetSetup], group: str) -> None:
    """Offer the Gap page for the same score, in the same form and with the same weights."""
    own = page.setup
    options = {name: getattr(own, name) for name in ("outcome", "event", "weights", "categorical")}
    offer_page(page, "gap", "Why does the score differ between them?", {"group": group, **options})


def _ranking_tab(page: Page[DatasetSetup], section: Section) -> None:
    page.draw(section)
    if not page.setup.has_intervals:
        st.button("Switch on 95% intervals", on_click=page.draft.edit, kwargs={"intervals": True})


def _segments_tab(
    page: Page[DatasetSetup], resolved: ResolvedDataset, is_pending: bool, section: Section
) -> None:
    draft, setup, table = page.draft, resolved.setup, resolved.table
    columns = {
        name: table.titled(name)
        for name in table.kinds
        if name != setup.target
        and (name == setup.segment or 1 < table.levels(name) <= limits.SEGMENTS)
    }
    if not columns:
        st.info(
            f"Segments need a column with 2 to {limits.SEGMENTS} different values, such as a "
            "region."
        )
        return
    target, predictors = setup.target, setup.predictors or ()
    set_aside = setup.reserved_predictors(table)

    def choose(segment: str | None) -> None:
        if draft.setup.predictors is None and segment in predictors:
            # A segment is no predictor by default, and a choice in a tab must not move the finding.
            draft.edit(target=target, predictors=(*predictors, *set_aside))
        draft.edit(segment=segment)

    bound = draft.bind("segment")._replace(choose=choose)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        page.controls.pick_one("Compare by", columns, bound, none="(choose a column)", width=320)
        if setup.segment is not None:
            _offer_gap(page, setup.segment)
    if not is_pending:
        page.draw(section)
    elif setup.segment:
        st.info("The segments follow with the intervals.")
