"""The Change page's inputs."""

import streamlit as st

from shapdash.analyses.change.columns.margin import margin_columns
from shapdash.analyses.change.page import columns
from shapdash.analyses.change.page.formula import edit_typed, formula_box
from shapdash.analyses.change.page.periods import choose_comparison, choose_period_column
from shapdash.analyses.change.page.source import ReadingNotes, read_table, source_controls
from shapdash.analyses.change.report.wording import figure_name
from shapdash.analyses.change.resolve import columns_chosen, filtered_table, gone, whole_table
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.bridge import Figure
from shapdash.glossary import defined
from shapdash.tables.table import Table
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.row_filter import choose_filter
from shapdash.words import quoted_listing


def edit(page: Page[ChangeSetup], reading: ReadingNotes) -> Table | None:
    """Draw the inputs, and return the table. Typed factors have none."""
    draft = page.draft
    place = source_controls(page)
    if page.setup.method == "typed":
        with place:
            edit_typed(page)
        return None
    source = read_table(page, reading)
    whole = whole_table(source, page.run_step)
    if gone(page.setup, whole):
        with page.places.remedies:
            page.controls.button(
                "Start afresh with this file",
                lambda: draft.load(draft.setup.afresh(draft.setup.data)),
            )
    with page.checking():  # a filter that leaves no rows must stay within reach
        _choose_columns(page, filtered_table(page.setup, whole, page.run_step))
    with st.expander("Filter", icon=":material/filter_alt:"):
        choose_filter(page, whole)
    return source


def _choose_columns(page: Page[ChangeSetup], table: ChangeTable) -> None:
    """Draw the question in view, and fold away what each column is, unless one is still open."""
    shown = columns_chosen(page.setup, table, page.run_step)
    has_amount = len(shown.amounts) == (2 if shown.is_side_by_side else 1)
    is_records = shown.method == "records"
    if not is_records:
        formula_box(page)
    elif has_amount:
        _choose_figure(page, shown, table)
    if shown.is_side_by_side:
        columns.choose_sides(page, shown, table)
    choose_comparison(page, shown, table)
    page.controls.pick_many(
        "Items or segments",
        columns.choosable_items(shown, table),
        Binding(shown.by or (), lambda names: page.draft.edit(by=names)),
        help=defined("Mix"),
    )
    is_open = shown.period is None or (is_records and not has_amount)
    with st.expander("Columns", is_open, icon=":material/view_column:"):
        if is_records and shown.is_side_by_side:
            columns.choose_side_volumes(page, shown, table)
        elif is_records:
            columns.choose_amount_and_volume(page, shown, table)
        choose_period_column(page, shown, table)
        if is_records and has_amount:
            columns.choose_further_columns(page, shown, table)
    if not is_records and shown.period is not None and not shown.formula.strip():
        request = "Type a formula with the names in your file."
        if shown.period:
            request += f" Its numbers are in {quoted_listing(table.numbers, 12)}."
        raise Waiting(request)


def _choose_figure(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Offer the total and the average; and the profit and the margin, if there is a cost."""
    found = margin_columns(shown, table)
    cost = shown.cost or shown.spare_cost or found.cost
    figures: dict[tuple[Figure, bool], ChangeSetup] = {
        (figure, False): shown.with_figure(figure, ()) for figure in ("total", "average")
    }
    if cost:
        figures["total", True] = shown.with_figure("total", cost)
        figures["margin", True] = shown.with_figure("margin", cost)
    figures[shown.figure, bool(shown.cost)] = shown

    def choose(choice: tuple[Figure, bool]) -> None:
        figure, has_cost = choice
        page.draft.change(lambda setup: setup.with_figure(figure, cost if has_cost else ()))
        if has_cost and not (shown.cost or shown.discount):  # a margin bridge has both
            page.draft.edit(discount=found.discount)

    titles = {choice: figure_name(setup, table) for choice, setup in figures.items()}
    if len(set(titles.values())) < len(titles):  # a rating's average goes by the rating's name
        titles["total", False] = f"Sum of {titles['total', False]}"
    bound = Binding((shown.figure, bool(shown.cost)), choose)
    page.controls.pick_one("Figure to explain", titles, bound)
