"""The Dataset page, and the controls in its tabs."""

from dataclasses import replace
from functools import partial

import streamlit as st

from shapdash import limits
from shapdash.analyses.dataset import ANALYSIS, report, summary
from shapdash.analyses.dataset.page_inputs import choose_display, choose_options
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.dataset.view import R2View
from shapdash.regression.attribute import attribute_r2
from shapdash.reports.report import Section
from shapdash.tables.dataset import Dataset
from shapdash.ui import show
from shapdash.ui.data_source import choose_data
from shapdash.ui.frame import Page, open_page


def draw() -> None:
    with open_page(ANALYSIS, DatasetSetup.first) as page:
        with page.editing():
            data = choose_data(page, "Possible drivers (predictors)")
            choose_options(page, data)
        with page.answer, st.container(horizontal=True, vertical_alignment="center"):
            figures = st.container(key="figures")
            choose_display(page)
        setup = page.setup.in_effect(data)
        whole = replace(setup, segment=None).arguments
        result = page.solve(
            (data, whole),
            lambda progress: attribute_r2(data.frame, **whole, progress=progress),
            "Sharing out R²…",
        )
        figures.markdown(summary.fit_line(R2View(result)))
        built = report.build_report(setup, data, result, page.setup.gone(data))
        with page.inputs:
            show.notes(built.notes)
        tabs = {
            report.TABLE: partial(_table, page),
            report.RANKING: partial(_ranking, page),
            report.SEGMENTS: partial(_segments, page, data),
        }
        page.present(result, built, tabs)


def _table(page: Page[DatasetSetup], section: Section) -> None:
    page.draw(section)
    show.caption(summary.NOT_CAUSAL)


def _ranking(page: Page[DatasetSetup], section: Section) -> None:
    page.draw(section)
    if not page.setup.intervals:
        st.button("Switch on 95% intervals", on_click=page.draft.edit, kwargs={"intervals": True})


def _segments(page: Page[DatasetSetup], data: Dataset, section: Section) -> None:
    setup = page.setup
    columns = [
        name
        for name in data.kinds
        if name != setup.target
        and (name == setup.segment or 1 < data.levels(name) <= limits.SEGMENTS)
    ]
    if not columns:
        st.info(
            f"Segments need a column with 2 to {limits.SEGMENTS} different values, such as a "
            "region."
        )
        return
    page.controls.pick_one(
        "Compare by", columns, page.draft.bind("segment"), none="(choose a column)", width=320
    )
    page.draw(section)
