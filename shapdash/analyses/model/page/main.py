"""The Model page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash import limits
from shapdash.analyses.model import ANALYSIS, explaining
from shapdash.analyses.model.page.row import draw_row
from shapdash.analyses.model.page.source import choose_source, take_handed_model
from shapdash.analyses.model.report import build as report
from shapdash.analyses.model.report import summary
from shapdash.analyses.model.report.view import ModelResult
from shapdash.analyses.model.setup import ModelSetup
from shapdash.analyses.model.sources import Source, make_source
from shapdash.parallel import Progress
from shapdash.reports.report import Report, Section
from shapdash.tables.table import Table
from shapdash.ui import show
from shapdash.ui.data_source import choose_table
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, open_page
from shapdash.ui.jobs import compute
from shapdash.ui.text import literal


def draw() -> None:
    with open_page(ANALYSIS, ModelSetup.first) as page:
        with page.editing():
            take_handed_model(page.draft)
            data: Table = choose_table(page)
            file = choose_source(page, data)
        setup = page.setup.in_effect(data)
        label = "Training the model…" if setup.is_trained else "Reading…"
        source = page.solve(
            (data, setup.task), partial(make_source, setup, data, file), label, "source"
        )
        with page.inputs:
            _choose_options(page, source)
            st.container(key="score").markdown(literal(summary.score_line(source)))
        key = (source, explaining.arguments(setup, source), setup.all_rows)
        batches = page.solve(
            key, partial(_first_rows, setup, source), "Explaining its predictions…"
        )
        following, result = batches.next, batches.result

        def build() -> Report:
            return report.build_report(
                page.setup.in_effect(data), data, result, page.setup.gone(data)
            )

        built = build()
        with page.inputs:
            show.notes(built.notes, 2)
        with page.places.guesses:
            show.caption(summary.basis(result))
            waiting = st.empty()
        tabs: dict[str, Callable[[Section], None]] = {
            report.ROW: lambda _: draw_row(page, result, build),
            report.OVERALL: partial(_overall, page, result),
            report.PAIRS: partial(_pairs, page),
            report.GROUPS: partial(_groups, page, data),
            report.TABLE: partial(_table, page, data, source),
        }
        page.present(result, built, tabs)
        if following is not None:
            with waiting.container(), show.errors():
                work = partial(batches.work_out, following)
                compute("model-more", (batches, following), work, "Adding the other rows…")
                st.rerun()


def _first_rows(setup: ModelSetup, source: Source, progress: Progress) -> explaining.Batches:
    batches = explaining.Batches(setup, source)
    if batches.next is not None:
        batches.work_out(0, progress)
    return batches


def _choose_options(page: Page[ModelSetup], source: Source) -> None:
    controls, draft, setup = page.controls, page.draft, page.setup
    arguments = explaining.arguments(setup, source)
    if "output" in arguments:
        bound = draft.bind("explained_class")._replace(value=str(arguments["output"]))
        labels = [str(label) for label in source.classes or source.outputs]
        controls.pick_one(
            "Class to explain" if source.classes else "Output to explain", labels, bound
        )
    if source.quick_scale:
        controls.draw(
            st.toggle,
            f"Explain the {source.quick_scale} instead",
            Binding(not setup.as_probability, lambda on: draft.edit(as_probability=not on)),
            help="The model adds up its evidence on that scale, which is quick to explain exactly.",
        )
    if budgets := explaining.budgets(setup, source):
        controls.pick_one(
            "Coalitions to try for each row",
            budgets,
            draft.bind("budget")._replace(value=arguments["budget"]),
            help="More is slower and more precise. If that covers them all, the values are exact.",
        )


def _overall(page: Page[ModelSetup], result: ModelResult, section: Section) -> None:
    bound = page.draft.bind("examined")._replace(value=report.examined_column(page.setup, result))
    with st.container(horizontal_alignment="right"):
        page.controls.pick_one(
            "Column to look at",
            {name: result.title(name) for name in result.order},
            bound,
            width=320,
        )
    page.draw(section)


def _pairs(page: Page[ModelSetup], section: Section) -> None:
    words, *rest = page.blocks(section)
    show.blocks([words], "interactions-words")
    if section.work and (pairs := section.work.get()) and pairs.ranked:
        titles = {pair: " and ".join(pairs.result.titles(pair)) for pair in pairs.ranked}
        bound = page.draft.bind("pair")._replace(value=pairs.chosen(page.setup.pair))
        with st.container(horizontal_alignment="right"):
            page.controls.pick_one("Pair to look at", titles, bound, width=320)
    show.blocks(rest, "interactions")


def _groups(page: Page[ModelSetup], data: Table, section: Section) -> None:
    columns = [name for name in data.kinds if 1 < data.levels(name) <= limits.SEGMENTS]
    if not columns:
        st.info(
            f"Groups need a column with 2 to {limits.SEGMENTS} different values, such as a region."
        )
        return
    page.controls.pick_one(
        "Compare by", columns, page.draft.bind("group"), none="(choose a column)", width=320
    )
    page.draw(section)


def _table(page: Page[ModelSetup], data: Table, source: Source, section: Section) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound = Binding(page.setup.id_column(data), lambda name: page.draft.edit(row_id=name or ""))
        page.controls.pick_one(
            "Name the rows by", list(data.kinds), bound, none="(their numbers only)", width=320
        )
        if len(source.rows) < len(source.features):
            page.controls.draw(
                st.toggle, f"Explain all {len(source.features):,} rows", page.draft.bind("all_rows")
            )
    page.draw(section)
