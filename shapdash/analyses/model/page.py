"""The Model page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash.analyses.model import ANALYSIS, report, summary
from shapdash.analyses.model.page_row import draw_row
from shapdash.analyses.model.result import ModelResult
from shapdash.analyses.model.setup import MODELS, ModelSetup
from shapdash.explain.training import Trained, train
from shapdash.reports.report import Report, Section
from shapdash.tables.dataset import Dataset
from shapdash.ui import show
from shapdash.ui.data_source import choose_predictors, choose_table, choose_target
from shapdash.ui.frame import Page, open_page
from shapdash.ui.text import literal


def draw() -> None:
    with open_page(ANALYSIS, ModelSetup.first) as page:
        with page.editing():
            data: Dataset = choose_table(page)
            choose_target(page, data)
            choose_predictors(page, data, "Columns the model may use")
            page.controls.pick_one("Kind of model", MODELS, page.draft.bind("kind"))
        setup = page.setup.in_effect(data)
        task = (setup.target, setup.predictors or (), setup.kind)
        trained = page.solve(
            (data, task), partial(train, data.frame, *task), "Training the model…", "training"
        )
        with page.inputs:
            _choose_options(page, trained)
            st.container(key="score").markdown(literal(summary.score_line(trained)))
        arguments = setup.arguments(trained)
        result = page.solve(
            (trained, arguments),
            lambda progress: ModelResult(trained, trained.explain(**arguments, progress=progress)),
            "Explaining its predictions…",
        )

        def build() -> Report:
            return report.build_report(
                page.setup.in_effect(data), data, result, page.setup.gone(data)
            )

        built = build()
        with page.inputs:
            show.notes(built.notes)
        with page.places.guesses:
            show.caption(summary.basis(result))
        tabs: dict[str, Callable[[Section], None]] = {
            report.ROW: lambda _: draw_row(page, result, build),
            report.OVERALL: partial(_overall, page, result),
        }
        page.present(result, built, tabs)


def _choose_options(page: Page[ModelSetup], trained: Trained) -> None:
    controls, bind, setup = page.controls, page.draft.bind, page.setup
    arguments = setup.arguments(trained)
    if trained.classes:
        bound = bind("explained_class")._replace(value=arguments["output"])
        controls.pick_one("Class to explain", trained.classes, bound)
    if setup.has_scores(trained):
        controls.draw(
            st.toggle,
            "Explain the probability (slower)",
            bind("as_probability"),
            help=(
                "This model adds up its evidence as a score (log-odds), which is quick to "
                "explain exactly."
            ),
        )
    if budgets := setup.budgets(trained):
        controls.pick_one(
            "Coalitions to try for each row",
            budgets,
            bind("budget")._replace(value=arguments["budget"]),
            help="More is slower and more precise. If that covers them all, the values are exact.",
        )


def _overall(page: Page[ModelSetup], result: ModelResult, section: Section) -> None:
    bound = page.draft.bind("examined")._replace(value=report.examined_column(page.setup, result))
    with st.container(horizontal_alignment="right"):
        page.controls.pick_one("Column to look at", result.order, bound, width=320)
    page.draw(section)
