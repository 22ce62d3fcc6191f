"""The Where tab."""

from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.reports.report import Section
from shapdash.ui.frame import Page


def where_tab(page: Page[ChangeSetup], bridge: Bridge, section: Section) -> None:
    """Draw the segments that stand out, and the members of the leading dimensions."""
    page.draw(section)
