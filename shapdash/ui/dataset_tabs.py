"""The Dataset page's closer looks."""

from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.regression.attribute import attribute_r2
from shapdash.reports import regression
from shapdash.reports import regression_depth as depth
from shapdash.reports.regression import R2View
from shapdash.ui import show
from shapdash.ui.data_source import Dataset
from shapdash.ui.jobs import compute
from shapdash.ui.state import pick_one


def draw_tabs(data: Dataset, options: dict[str, Any], view: R2View) -> None:
    show.tabs(
        "dataset-tab",
        {
            "Table": lambda: _table(view),
            "Other measures": lambda: _measures(view),
            "Why they differ": lambda: _reasons(view),
            "Ranking": lambda: _ranking(view),
            "Segments": lambda: _segments(data, options, view),
            "Priorities": lambda: _priorities(view),
            "Missing values": lambda: _gaps(view),
        },
    )


def with_segment(data: Dataset, options: dict[str, Any]) -> dict[str, Any]:
    """The options, plus the column chosen on the Segments tab."""
    segment = st.session_state.get(data.key("segment"), data.defaults.get("segment"))
    return options if segment in (None, options["target"]) else {**options, "segment": segment}


def _table(view: R2View) -> None:
    show.table(regression.main_sheet(view), "shares", download=True)
    show.caption(regression.NOT_CAUSAL)


def _measures(view: R2View) -> None:
    show.chart(depth.measures_chart(view), "measures")


def _reasons(view: R2View) -> None:
    if len(view.order) > 1:
        left, right = st.columns(2, gap="large")
        with left:
            show.chart(depth.correlation_chart(view), "correlations")
        with right:
            show.chart(depth.gain_chart(view), "gains")
    show.table(depth.details_sheet(view), "details")
    show.caption(
        "A net effect is the coefficient times the correlation: a direct part, and an indirect one "
        "that runs through other predictors. A variance inflation factor (VIF) above 5 marks heavy "
        "overlap."
    )


def _ranking(view: R2View) -> None:
    if chart := depth.ranking_chart(view):
        show.chart(chart, "ranking")
    elif len(view.order) < 2:
        st.info("A ranking needs two or more predictors.")
    else:
        st.markdown("Resampling the rows shows how often each driver outranks each other one.")
        st.button(
            "Switch on 95% intervals", on_click=st.session_state.update, args=({"intervals": True},)
        )


def _segments(data: Dataset, options: dict[str, Any], view: R2View) -> None:
    columns = [
        n for n in data.kinds if n != options["target"] and 1 < data.levels(n) <= limits.SEGMENTS
    ]
    if not columns:
        st.info(
            f"Segments need a column with 2 to {limits.SEGMENTS} different values, such as a "
            "region."
        )
        return
    default = data.defaults.get("segment")
    if pick_one(
        "Compare by",
        columns,
        data.key("segment"),
        default,
        placeholder="Choose a column",
        width=320,
    ):
        wanted = with_segment(data, options)
        result = compute(
            "segments",
            (data.version, wanted),
            lambda progress: attribute_r2(data.frame, **wanted, progress=progress),
            "Analysing each segment…",
        )
        if result.segments:
            show.chart(depth.segment_chart(view, result.segments), "segments")
            show.table(depth.segment_sheet(view, result.segments), "segment-table", download=True)
        added = [note for note in result.notes if note not in view.result.notes]
        show.notes([*added, *depth.segment_warnings(result.segments)])


def _priorities(view: R2View) -> None:
    if chart := depth.priorities_chart(view):
        show.chart(chart, "priorities")
    else:
        st.info(
            "This needs two or more predictors that are ratings on one scale, such as 1 to 5 or "
            "0 to 10."
        )


def _gaps(view: R2View) -> None:
    if view.result.gaps.empty:
        st.success("The chosen columns have no missing values.")
        return
    show.table(depth.gaps_sheet(view.result), "gaps")
    show.caption(
        "The last column is how many rows would be complete without that column. To keep them all, "
        "choose to fill missing values under “Weights, groups and more”."
    )
