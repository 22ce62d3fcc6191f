"""The Change page."""

from functools import partial

import streamlit as st

from shapdash.analyses.change import ANALYSIS, examples
from shapdash.analyses.change.page.inputs import edit
from shapdash.analyses.change.report import build as report
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.study import make_study
from shapdash.reports.report import Section
from shapdash.ui import show
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, open_page


def draw() -> None:
    with open_page(ANALYSIS, examples.first) as page:
        with page.editing():
            setup, source = edit(page)
        key = setup.task, None if setup.method == "typed" else source
        bridge = Bridge(setup, page.solve(key, partial(make_study, setup, source), "Splitting…"))
        with page.inputs:
            _words(page, bridge)
        built = report.build_report(bridge, source.notes)
        with page.places.guesses:
            if setup.needs_file:
                show.caption(f"{summary.basis(bridge)}. Check the columns that are chosen.")
        page.present(bridge, built, {report.ITEMS: partial(_items, page, bridge)})
        with page.answer:
            show.notes(built.notes, 2)


def _words(page: Page[ChangeSetup], bridge: Bridge) -> None:
    draft, draw = page.draft, partial(page.controls.draw, st.text_input, max_chars=60)
    with st.expander("Names and unit", icon=":material/tune:"), st.grid(2, min_column_width=150):
        draw("Call the figure", Binding(bridge.name, lambda text: draft.edit(name=text.strip())))
        draw(
            "Unit",
            Binding(bridge.unit.sign, lambda text: draft.edit(unit=text.strip())),
            placeholder="€, kg or %",
            help="With %, 0.12 is shown as 12%, and changes are in points.",
        )
        if bridge.setup.method == "typed":
            before, after = bridge.setup.labels
            draw("Earlier period", Binding(before, lambda t: _relabel(page, t.strip(), after)))
            draw("Later period", Binding(after, lambda t: _relabel(page, before, t.strip())))


def _relabel(page: Page[ChangeSetup], before: str, after: str) -> None:
    if before and after and before.casefold() != after.casefold():
        page.draft.edit(labels=(before, after))


def _items(page: Page[ChangeSetup], bridge: Bridge, section: Section) -> None:
    names = list(bridge.titles)
    focus = page.setup.focus if page.setup.focus in names else bridge.shown.parts.abs().idxmax()
    bound = page.draft.bind("focus")._replace(value=focus)
    page.controls.pick_one("The items behind", bridge.titles, bound, width=320)
    place = 2 * names.index(focus)
    places = st.columns(2, gap="large", vertical_alignment="center")
    show.side_by_side(section.blocks[place : place + 2], "items", places[::-1])
