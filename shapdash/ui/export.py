"""The export control that every analysis page has."""

from contextlib import suppress
from functools import partial

import streamlit as st

from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.reports.blocks import slug
from shapdash.reports.html import to_html
from shapdash.reports.report import Report, Section
from shapdash.reports.workbook import to_workbook
from shapdash.ui import show
from shapdash.ui.jobs import compute

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def export_control(report: Report | None) -> None:
    """A file is written on a click, outside the script, from the sections that the tabs draw."""
    menu = st.popover(
        "Export", icon=":material/download:", disabled=not report, key="export", on_change="rerun"
    )
    if not (report and menu.open):
        return
    files = menu.container()
    menu.caption("For a slide-sized picture of any chart, point at it and press the camera.")
    menu.markdown("The same result in Python")
    menu.code(report.code(), height=220)
    with files, show.errors():
        # Slow sections are worked out here, where they can show the time left and be stopped.
        for section in report.sections:
            if work := section.work:
                compute(
                    f"export-{slug(section.title)}", work, partial(_finish, section), work.label
                )
        for label, write, extension, mime in (
            ("Report (HTML)", to_html, "html", "text/html"),
            ("Workbook (Excel)", to_workbook, "xlsx", _WORKBOOK),
        ):
            data, name = partial(write, report), f"{slug(report.title)}.{extension}"
            st.download_button(label, data, name, mime, on_click="ignore", width="stretch")


def _finish(section: Section, progress: Progress) -> None:
    with suppress(InputError):  # the report says so in that section's place
        if section.work:
            section.work.get(progress)
