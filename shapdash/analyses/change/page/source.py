"""Where the Change page's numbers come from: an example, a file, or the keyboard."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.analyses.change import examples
from shapdash.analyses.change.resolve import columns_chosen, gone, prepared_table
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.examples import RECORDS, load_example
from shapdash.notes import Note
from shapdash.reports.blocks import Text
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.file_panel import FilePanel
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.jobs import compute
from shapdash.words import name_key, quoted, quoted_listing

_WAYS = {"records": "From records", "formula": "From a formula"}
_TYPED, _UPLOAD = "typed", "upload"


def source_controls(page: Page[ChangeSetup]) -> DeltaGenerator:
    """Draw the choice of data. Return the place for typed numbers, above the uploader."""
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
    titles = {_TYPED: "Numbers typed here"}
    if way == "records":
        titles = {name: example.title for name, example in RECORDS.items()}
    step = draft.history.latest(lambda earlier: earlier.needs_file)
    name = setup.data.file_name
    if not name and step:
        name = step.setup.data.file_name
    if name:
        titles[_UPLOAD] = name
    chosen = _TYPED if setup.method == "typed" else (setup.data.example or _UPLOAD)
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
        draft.load(replace(examples.without_example(setup), method="formula", by=None))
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
        draft.load(setup.afresh(RECORDS[choice].origin))
    elif setup.data.file_name:
        draft.load(replace(examples.without_example(setup), method="formula", name="", unit=None))
    else:
        step = draft.history.latest(lambda earlier: earlier.needs_file)
        if step:
            draft.restore(step)


def _arrive(draft: Draft[ChangeSetup]) -> None:
    upload = draft.upload
    if upload is None:
        return
    setup, notice = draft.setup, draft.notice
    if not setup.needs_file:
        setup = examples.without_example(setup).afresh(upload.origin)
    elif upload.is_unknown:
        setup = replace(setup, day_first=None)  # another file may come from another country
    draft.load(replace(setup, data=upload.origin))
    draft.notice = notice


def read_table(page: Page[ChangeSetup]) -> Table:
    """Load the example or read the upload, and ask any question about it."""
    draft, origin = page.draft, page.setup.data
    if origin.example:
        return compute("change-example", origin, lambda _: load_example(origin), "Loading…")
    upload = draft.upload
    if upload is None:
        raise Waiting(
            f"Upload {quoted(origin.file_name)} again, or a later version of it, and your "
            "settings will be applied. Files are kept only while the page is open."
        )
    panel = FilePanel(draft, upload, page.places)
    try:
        table = panel.read(MEASUREMENTS)
        draft.setup = replace(draft.setup, data=upload.origin)
        prepared = prepared_table(table, page.run_step)
    except Question as question:
        panel.ask(question)
        raise Waiting from None
    if upload.is_unknown:
        upload.is_unknown = False
        _judge_newcomer(draft, table)

    shown = draft.setup
    if not gone(shown, table):
        shown = columns_chosen(shown, prepared, page.run_step)
    panel.show(prepared.notes, lambda note: note.matters and _is_in_use(note, shown))
    return table


def _is_in_use(note: Note, shown: ChangeSetup) -> bool:
    """Tell whether the note's column is in use, since only then can it change the answer."""
    if note.column is None or note.column in shown.columns:
        return True
    is_named = shown.is_side_by_side or name_key(note.column) in name_key(shown.formula)
    return shown.method == "formula" and is_named


def _judge_newcomer(draft: Draft[ChangeSetup], table: Table) -> None:
    """Keep the choices for a file with the columns that were in use, as a later version has."""
    absent = gone(draft.setup, table)
    if absent:
        draft.setup = draft.setup.afresh(draft.setup.data)
        draft.notice = Text(
            f"This file has no {quoted_listing(absent)}, so your choices of columns were cleared. "
            "Undo brings them back, with the earlier file.",
            "note",
        )
