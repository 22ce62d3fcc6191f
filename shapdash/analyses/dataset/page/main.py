"""The Dataset page, and the controls in its tabs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from shapdash import limits
from shapdash.analyses.dataset import ANALYSIS
from shapdash.analyses.dataset.page.advice import offer_remedies, show_guesses
from shapdash.analyses.dataset.page.columns import columns_view, order_picker
from shapdash.analyses.dataset.page.inputs import choose_display, choose_options, choose_outcome
from shapdash.analyses.dataset.report import build as report
from shapdash.analyses.dataset.report import summary
from shapdash.analyses.dataset.report.codebook import sharing
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.dataset.study import Scored, Study, score
from shapdash.errors import InputError
from shapdash.reports.report import Section
from shapdash.tables.table import Table
from shapdash.ui import jobs, show
from shapdash.ui.data_source import choose_predictors, choose_table, choose_target
from shapdash.ui.frame import Page, Waiting, open_page
from shapdash.ui.text import literal
from shapdash.words import quoted

_INTERVALS = "dataset-intervals"
_MOST_TO_ORDER = 30


def draw() -> None:
    with open_page(ANALYSIS, DatasetSetup.first) as page:
        data = None
        try:
            with page.editing():
                data = choose_table(page, partial(_scored, page))
                choose_target(page, data)
                with st.container():  # its controls come and go, and must not shift the rest
                    choose_outcome(page, data)
                choose_predictors(page, data, "Possible drivers (predictors)")
                choose_options(page, data)
            _answer(page, Study(page.setup.in_effect(data), data))
        except (InputError, Waiting):
            if data:  # a column's reading may be what is in the way
                st.subheader(report.COLUMNS, anchor=False)
                columns_view(page, data)
            raise


def _scored(page: Page[DatasetSetup], data: Table) -> Scored:
    setup = page.setup.named_as(data)
    key = (data, setup.survey, setup.answers, setup.labels)
    return jobs.compute("dataset-scored", key, lambda _: score(data, setup), "Scoring answers…")


def _answer(page: Page[DatasetSetup], study: Study) -> None:
    setup, data = study.setup, study.data
    show_guesses(page, study)
    _ask_for_order(page, study)
    with page.answer, st.container(horizontal=True, vertical_alignment="center"):
        figures = st.container(key="figures")
        choose_display(page)
    waiting = page.answer.empty()
    plain = Study(replace(setup, segment=None, intervals=False), data)
    key = plain.key, len(study.frame)  # a filter that leaves no rows has no remedy to offer
    try:
        result = page.solve(key, plain.run, "Sharing out R²…")
    except InputError:
        offer_remedies(page, study, None)
        raise

    # Shares come first. Intervals that take longer follow, with a run of their own.
    def stop() -> None:
        page.draft.edit(intervals=False)

    resample = partial(jobs.compute, _INTERVALS, study.key, study.run, "Adding intervals…", stop)
    is_pending = setup.intervals and not jobs.is_ready(_INTERVALS, study.key, study.run)
    if not setup.intervals:
        jobs.forget(_INTERVALS)
    elif not is_pending:
        result = resample()
    shown = Study(replace(setup, intervals=False), data) if is_pending else study
    built = report.build_report(shown, result, page.setup.gone(data))
    figures.markdown(summary.fit_line(report.view_of(shown, result)))
    with page.inputs:
        show.notes(built.notes, in_view=1)
    tabs: dict[str, Callable[[Section], None]] = {
        report.TABLE: partial(_table, page),
        report.COLUMNS: lambda _: columns_view(page, data),
        report.RANKING: partial(_ranking, page),
        report.SEGMENTS: partial(_segments, page, data, is_pending),
    }
    offer_remedies(page, study, result)
    page.present(result, built, tabs)
    if is_pending:
        with waiting.container(), show.errors():
            resample()
            st.rerun()


def _ask_for_order(page: Page[DatasetSetup], study: Study) -> None:
    """A target in words of no known order needs one, or one of its answers to explain."""
    data, name = study.data, study.target
    is_unordered = data.scorings[name].kind == "category" and study.setup.event is None
    if is_unordered and 2 < data.levels(name) <= _MOST_TO_ORDER:
        with page.places.finding, st.container(border=True, key="question-order"):
            question = (
                f"In what order do the answers to {quoted(study.title(name), 120)} run? If they "
                "have none, choose one of them to explain."
            )
            st.markdown(f":material/help: **{literal(question)}**")
            order_picker(page, data, sharing(data, name), "target")
        raise Waiting


def _table(page: Page[DatasetSetup], section: Section) -> None:
    page.draw(section)
    show.caption(summary.NOT_CAUSAL)


def _ranking(page: Page[DatasetSetup], section: Section) -> None:
    page.draw(section)
    if not page.setup.intervals:
        st.button("Switch on 95% intervals", on_click=page.draft.edit, kwargs={"intervals": True})


def _segments(page: Page[DatasetSetup], data: Scored, is_pending: bool, section: Section) -> None:
    setup = page.setup
    columns = {
        name: data.titled(name)
        for name in data.kinds
        if name != setup.target
        and (name == setup.segment or 1 < data.levels(name) <= limits.SEGMENTS)
    }
    if not columns:
        st.info(
            f"Segments need a column with 2 to {limits.SEGMENTS} different values, such as a "
            "region."
        )
        return
    page.controls.pick_one(
        "Compare by", columns, page.draft.bind("segment"), none="(choose a column)", width=320
    )
    if not is_pending:
        page.draw(section)
    elif setup.segment:
        st.info("The segments follow with the intervals.")
