"""The Change page."""

from functools import partial

import streamlit as st

from shapdash.analyses.change.analysis import ANALYSIS
from shapdash.analyses.change.columns.unchosen import Unchosen
from shapdash.analyses.change.page.gap_offer import offer_gap
from shapdash.analyses.change.page.inputs import edit
from shapdash.analyses.change.page.source import ReadingNotes
from shapdash.analyses.change.page.where import where_tab
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.report.build import ITEMS
from shapdash.analyses.change.report.view import Bridge
from shapdash.analyses.change.report.where_blocks import WHERE
from shapdash.analyses.change.resolve import ResolvedChange
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.errors import InputError
from shapdash.reports.report import Report, Section
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page, Waiting, open_page


def draw() -> None:
    """Draw the page."""
    with open_page(ANALYSIS) as page:
        resolved = _edit_and_resolve(page)
        result = page.run(resolved)
        bridge = Bridge(result)
        with page.inputs:
            _choose_names_and_unit(page, bridge)
        with page.places.guesses:
            if resolved.setup.needs_file:
                show.caption(
                    f"{summary.basis(resolved.setup)}. You can change these under Columns."
                )
        tabs = {WHERE: partial(where_tab, page, bridge), ITEMS: partial(_items_tab, page, bridge)}
        report = page.present(result, tabs)
        _show_notes(page, report)
        with page.answer:
            offer_gap(page, result)


def _edit_and_resolve(page: Page[ChangeSetup]) -> ResolvedChange:
    reading = ReadingNotes()
    try:
        with page.editing():
            table = edit(page, reading)
        resolved: ResolvedChange = page.resolve(table)
    except (InputError, Waiting) as obstacle:
        reading.show()
        if isinstance(obstacle, Unchosen):
            raise Waiting(str(obstacle)) from None
        raise
    reading.show(resolved)
    return resolved


def _show_notes(page: Page[ChangeSetup], report: Report) -> None:
    """Keep in view what was guessed or left out, unless the finding or its caption has said it."""
    spans = [note for note in report.notes if note.kind == "span"]
    page.show_guesses([note for note in report.notes if note not in spans])
    notes = dict.fromkeys([*spans, *report.plain_notes])
    unsaid = [note for note in notes if note.choices or note.kind not in ("role", "span")]
    unsaid.sort(key=lambda note: note.kind == "method")
    in_view = sum(note.kind != "method" and not note.choices for note in unsaid)
    with page.answer:
        page.show_notes(unsaid, min(in_view, 2))


def _choose_names_and_unit(page: Page[ChangeSetup], bridge: Bridge) -> None:
    draft = page.draft
    draw = partial(page.controls.draw, st.text_input, max_chars=60)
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
            draw("Earlier period", Binding(before, lambda t: _relabel(draft, 0, t)))
            draw("Later period", Binding(after, lambda t: _relabel(draft, 1, t)))


def _relabel(draft: Draft[ChangeSetup], side: int, text: str) -> None:
    labels = list(draft.setup.labels)
    labels[side] = text.strip()
    before, after = labels
    if before and after and before.casefold() != after.casefold():
        draft.edit(labels=(before, after))


def _items_tab(page: Page[ChangeSetup], bridge: Bridge, section: Section) -> None:
    names = list(bridge.titles)
    focus = page.setup.focus if page.setup.focus in names else bridge.shown.parts.abs().idxmax()
    bound = page.draft.bind("focus")._replace(value=focus)
    page.controls.pick_one("The items behind", bridge.titles, bound, width=320)
    place = 2 * names.index(focus)  # each factor has a chart and a table
    places = st.columns(2, gap="large", vertical_alignment="center")
    show.side_by_side(section.blocks[place : place + 2], "items", places[::-1])
