"""Where the Change page's numbers come from: an example, a file, or the keyboard."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.analyses.change import examples, roles
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.source import Source, from_example, from_table, standing
from shapdash.reports.blocks import Text
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.tables.origin import Origin
from shapdash.tables.questions import Question
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.file_panel import FilePanel
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.jobs import compute
from shapdash.words import name_key, quoted, quoted_listing

_WAYS = {"records": "From records", "formula": "From a formula"}
_TYPED, _UPLOAD = "typed", "upload"


def source_controls(page: Page[ChangeSetup]) -> DeltaGenerator:
    """Returns the place for typed numbers, which come before the offer of a file."""
    draft, setup = page.draft, page.setup
    way = "records" if setup.method == "records" else "formula"
    page.controls.pick_one(
        "Way in",
        _WAYS,
        Binding(way, lambda chosen: _choose_way(draft, chosen)),
        widget=st.segmented_control,
        label_visibility="collapsed",
        required=True,
        width="stretch",
    )
    titles = dict(examples.TITLES) if way == "records" else {_TYPED: "Numbers typed here"}
    step = draft.history.latest(lambda earlier: earlier.needs_file)
    if name := setup.data.file_name or (step and step.setup.data.file_name):
        titles[_UPLOAD] = name
    chosen = _TYPED if setup.method == "typed" else setup.data.example or _UPLOAD
    if len(titles) > 1:
        page.controls.pick_one("Data", titles, Binding(chosen, lambda c: _choose_data(draft, c)))
    place = st.container()
    page.controls.uploader("Or upload your own", lambda: _arrive(draft))
    return place


def _choose_way(draft: Draft[ChangeSetup], way: str) -> None:
    setup = replace(draft.setup, name="", unit=None)
    if way == "formula" and not setup.needs_file:
        draft.load(examples.typed(setup))
    elif way == "formula":
        draft.load(replace(examples.without_example(setup), method="formula", items=None))
    else:
        has_table = setup.data.example or setup.data.file_name
        draft.load(
            replace(setup, method="records", data=setup.data if has_table else draft.first.data)
        )


def _choose_data(draft: Draft[ChangeSetup], choice: str) -> None:
    setup = draft.setup
    if choice == _TYPED:
        draft.load(examples.typed(setup))
    elif choice != _UPLOAD:
        draft.load(setup.afresh(Origin(example=choice)))  # type: ignore[arg-type]
    elif setup.data.file_name:
        draft.load(replace(examples.without_example(setup), method="formula", name="", unit=None))
    elif step := draft.history.latest(lambda earlier: earlier.needs_file):
        draft.restore(step)


def _arrive(draft: Draft[ChangeSetup]) -> None:
    if (upload := draft.upload) is None:
        return
    setup, notice = draft.setup, draft.notice
    if not setup.needs_file:
        setup = examples.without_example(setup).afresh(upload.origin)
    elif upload.is_unknown:
        setup = replace(setup, day_first=None)  # another file may come from another country
    draft.load(replace(setup, data=upload.origin))
    draft.notice = notice


def read_source(page: Page[ChangeSetup]) -> Source:
    draft, origin = page.draft, page.setup.data
    if name := origin.example:
        return compute("change-example", name, lambda _: from_example(name), "Loading…")
    if (upload := draft.upload) is None:
        raise Waiting(
            f"Upload {quoted(origin.file_name)} again, or a later version of it, and your "
            "settings will be applied. Files are kept only while the page is open."
        )
    panel = FilePanel(draft, upload, page.places)
    try:
        table = panel.read(MEASUREMENTS)
    except Question as question:
        panel.ask(question)
        raise Waiting from None
    draft.setup = replace(draft.setup, data=upload.origin)
    decisions = standing(table.layout.notes)
    notes = list(decisions)
    try:
        key = table, upload.name
        source = compute(
            "change-columns", key, lambda _: from_table(upload.name, table, notes), "Reading…"
        )
    except Question as question:
        panel.ask(question)
        raise Waiting from None
    if upload.is_unknown:
        upload.is_unknown = False
        _judge_newcomer(draft, source)

    def show_guesses() -> None:
        """One about a column can change the answer only if that column is in use."""
        setup = draft.setup
        named = name_key(setup.formula) if setup.method == "formula" else ""
        in_use = {None, *setup.columns, *(n for n in source.kinds if name_key(n) in named)}
        is_open = setup.method == "formula" and setup.is_side_by_side
        panel.show(decisions, lambda d: d.matters and (is_open or d.column in in_use))

    page.after_edits.append(show_guesses)
    return source


def _judge_newcomer(draft: Draft[ChangeSetup], source: Source) -> None:
    """A file with the same columns is taken for a later version, and keeps the settings."""
    if gone := roles.gone(draft.setup, source):
        draft.setup = draft.setup.afresh(draft.setup.data)
        draft.notice = Text(
            f"This file has no {quoted_listing(gone)}, so your choices of columns were cleared. "
            "Undo brings them back, with the earlier file.",
            "note",
        )
