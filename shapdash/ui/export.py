"""The export control that every analysis page has."""

from functools import partial

import streamlit as st

from shapdash.reports.blocks import slug
from shapdash.reports.html import to_html
from shapdash.reports.report import Report
from shapdash.reports.workbook import to_workbook

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def export_control(report: Report | None) -> None:
    """A file is written on a click, outside the script, from the sections that the tabs draw."""
    menu = st.popover(
        "Export", icon=":material/download:", disabled=not report, key="export", on_change="rerun"
    )
    if not (report and menu.open):
        return
    with menu:
        for label, write, extension, mime in (
            ("Report (HTML)", to_html, "html", "text/html"),
            ("Workbook (Excel)", to_workbook, "xlsx", _WORKBOOK),
        ):
            data, name = partial(write, report), f"{slug(report.title)}.{extension}"
            st.download_button(label, data, name, mime, on_click="ignore", width="stretch")
        st.caption("For a slide-sized picture of any chart, point at it and press the camera.")
        st.markdown("The same result in Python")
        st.code(report.code(), height=220)
