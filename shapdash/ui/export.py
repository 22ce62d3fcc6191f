"""The export control that every analysis page has."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash.reports.html import to_html
from shapdash.reports.report import Report, slug
from shapdash.reports.workbook import to_workbook

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def export_control(name: str, report: Callable[[], Report], code: Callable[[], str]) -> None:
    """`report` is called on a click, outside the script, so it cannot use the session's state."""
    menu = st.popover("Export", icon=":material/download:", key="export", on_change="rerun")
    if not menu.open:
        return
    with menu:
        for label, write, extension, mime in (
            ("Report (HTML)", to_html, "html", "text/html"),
            ("Workbook (Excel)", to_workbook, "xlsx", _WORKBOOK),
        ):
            data = partial(_written, write, report)
            st.download_button(
                label, data, f"{slug(name)}.{extension}", mime, on_click="ignore", width="stretch"
            )
        st.caption("For a slide-sized picture of any chart, point at it and press the camera.")
        st.markdown("The same result in Python")
        st.code(code(), height=220)


def _written(write: Callable[[Report], bytes], report: Callable[[], Report]) -> bytes:
    return write(report())
