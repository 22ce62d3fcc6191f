"""The Model page's closer looks."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from shapdash.charts.swarm import format_cell
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.explain.shap import explain
from shapdash.reports import model
from shapdash.reports.model import ModelView
from shapdash.ui import show
from shapdash.ui.data_source import Dataset
from shapdash.ui.jobs import compute
from shapdash.ui.number_box import number_box
from shapdash.ui.state import pick_many, pick_one
from shapdash.ui.text import literal

_EDITED_AT_FIRST = 4


def draw_tabs(data: Dataset, view: ModelView, options: dict[str, Any]) -> None:
    show.tabs(
        "model-tab",
        {
            "One row": lambda: _one_row(data, view, options),
            "Overall": lambda: _overall(data, view),
            "Table": lambda: show.table(model.values_sheet(view), "shap-values", download=True),
        },
    )


def _overall(data: Dataset, view: ModelView) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(model.importance_chart(view), "importance")
    with right:
        place = st.container()
        name = pick_one("Column to look at", view.order, data.key("dependence"))
        with place:
            show.chart(model.dependence_chart(view, name), "dependence")


@st.fragment
def _one_row(data: Dataset, view: ModelView, options: dict[str, Any]) -> None:
    """A fragment, so that an edit does not redraw the beeswarm."""
    trained = view.trained
    inputs, answer = show.first_screen()
    row = None
    with inputs, show.errors(place=answer):
        position = st.number_input(
            "Row",
            1,
            len(trained.features),
            key=data.key("row", len(trained.features)),
            persist_state="session",
        )
        row = _edited(data, view, trained.features.loc[[position]])
    if row is None:
        return
    with answer, show.errors():
        explained = compute(
            "row",
            (view.explanation, position, row.iloc[0].map(repr).tolist()),
            lambda progress: explain(
                trained.model, row, trained.background, **options, progress=progress
            ),
            "Explaining the row…",
        )
        st.container(key="row-finding").markdown(literal(model.row_finding(view, row, explained)))
        show.chart(model.row_chart(view, row, explained), "row-chart", titled=False)
        show.caption(
            f"In the data, this row's {trained.target.name} is "
            f"{format_cell(trained.target[position])}."
        )


def _edited(data: Dataset, view: ModelView, row: pd.DataFrame) -> pd.DataFrame:
    """An emptied box is a missing value."""
    resets = st.session_state.setdefault("row-resets", 0)
    names = pick_many(
        "Change its values",
        view.order,
        data.key("edited", view.trained.target.name),
        view.order[:_EDITED_AT_FIRST],
    )
    edited, refusal = row.copy(), None
    with st.grid(2, min_column_width=130):
        for name in names:
            key, column = (
                data.key("cell", data.version, row.index[0], resets, name),
                view.trained.features[name],
            )
            own = row[name].iloc[0]
            start = None if pd.isna(own) else own
            shared: dict[str, Any] = {"placeholder": "Missing", "persist_state": "session"}
            if is_numeric(column):
                try:
                    value = number_box(str(name), start, key, **shared)
                except InputError as error:
                    value, refusal = start, refusal or error
            else:
                st.session_state.setdefault(key, start)
                levels = sorted(column.dropna().unique())
                value = st.selectbox(literal(name), levels, None, key=key, **shared)
            edited[name] = pd.Series([np.nan if value is None else value], row.index, column.dtype)
    undo = {"row-resets": resets + 1}
    st.button(
        "Undo the changes",
        disabled=edited.equals(row) and not refusal,
        on_click=st.session_state.update,
        args=(undo,),
    )
    if refusal:
        raise refusal
    return edited
