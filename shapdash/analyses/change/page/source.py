"""Where the Change page's numbers come from: an example, a file, or the keyboard."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.analyses.change import examples
from shapdash.analyses.change.analysis import ANALYSIS
from shapdash.analyses.change.resolve import (
    ResolvedChange,
    columns_chosen,
    filtered_table,
    gone,
    whole_table,
)
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.errors import InputError
from shapdash.examples import RECORDS, load_example
from shapdash.notes import Note
from shapdash.reports.blocks import Text
from shapdash.tables.file_table import MEASUREMENTS, FileTable
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.file_panel import FilePanel
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.jobs import compute
from shapdash.ui.session import session
from shapdash.words import name_key, quoted, quoted_listing

_WAYS = {"records": "From records", "formula": "From a formula"}
_TYPED, _UPLOAD, _SHARED = "typed", "upload", "shared"


class ReadingNotes:
    """The reader's notes, which wait for `resolve`: it may take back rows that were skipped."""

    def __init__(self) -> None:
        self._held: tuple[FilePanel, Sequence[Note], Callable[[Note], bool]] | None = None

    def hold(
        self, panel: FilePanel, notes: Sequence[Note], matters: Callable[[Note], bool]
    ) -> None:
        """Keep the notes, and what tells those that belong beside the finding."""
        self._held = panel, notes, matters

    def show(self, resolved: ResolvedChange | None = None) -> None:
        """Draw those that still hold."""
        if self._held:
            panel, notes, matters = self._held
            panel.show([n for n in notes if not resolved or n in resolved.table.notes], matters)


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
    # A setup that was just opened still names the file that it was saved with.
    origin = draft.upload.origin if draft.upload and setup.needs_file else setup.data
    name = origin.file_name
    if not name and step:
        name = step.setup.data.file_name
    if name:
        titles[_UPLOAD] = name
    leader = _leader_with_file()
    if leader and leader.setup.data.digest != origin.digest:
        titles[_SHARED] = f"{leader.setup.data.file_name}, from {leader.name.capitalize()}"
    chosen = _TYPED if setup.method == "typed" else (setup.data.example or _UPLOAD)
    if len(titles) > 1:
        page.controls.pick_one("Data", titles, Binding(chosen, lambda c: _choose_data(draft, c)))
    place = st.container()
    is_from_home = draft.name in session().handed
    page.controls.uploader("Or upload your own", lambda: _arrive(draft, is_from_home))
    return place


def _leader_with_file() -> Draft[Any] | None:
    """Find the other page that has a file open, if there is one."""
    leader = session().table_leader
    return leader if leader and leader.upload and leader.setup.needs_file else None


def _take_shared_file(draft: Draft[ChangeSetup]) -> None:
    """Open another page's file here, as it is read and scored there."""
    leader = _leader_with_file()
    if leader is None or leader.upload is None:
        return
    # A copy, so that a choice about reading it is made and undone on one page only.
    upload = replace(leader.upload, made=list(leader.upload.made), is_unknown=False)
    setup = examples.without_example(draft.setup).afresh(upload.origin)
    draft.load(setup.with_answers_of(leader.setup))
    draft.attach(upload)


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
    elif choice == _SHARED:
        _take_shared_file(draft)
    elif choice != _UPLOAD:
        draft.load(setup.afresh(RECORDS[choice].origin))
    elif setup.data.file_name:
        draft.load(replace(examples.without_example(setup), method="formula", name="", unit=None))
    else:
        step = draft.history.latest(lambda earlier: earlier.needs_file)
        if step:
            draft.restore(step)


def _arrive(draft: Draft[ChangeSetup], is_from_home: bool) -> None:
    upload = draft.upload
    if upload is None:
        return
    setup, notice = draft.setup, draft.notice
    if not setup.needs_file:
        setup = examples.without_example(setup).afresh(upload.origin)
        upload.is_unknown = True
    elif upload.is_unknown:
        setup = replace(setup, day_first=None)  # another file may come from another country
    if is_from_home and not setup.formula.strip():
        setup = replace(setup, method="records")  # which is what Home took it for
    draft.load(replace(setup, data=upload.origin))
    draft.notice = notice


def read_table(page: Page[ChangeSetup], reading: ReadingNotes) -> Table:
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
    table = panel.read(MEASUREMENTS)
    draft.setup = replace(draft.setup, data=upload.origin)
    page.follow_renames(table)
    if upload.is_unknown:
        method = draft.setup.method
        _judge_newcomer(draft, table)
        _set_unfit_formula_aside(page, table)
        if draft.setup.method != method:
            st.rerun()  # the way in is drawn already
        upload.is_unknown = False
        leader = _leader_with_file()
        if leader and leader.setup.data.digest == upload.digest:
            draft.setup = draft.setup.with_answers_of(leader.setup)

    whole, shown = whole_table(table, page.run_step), draft.setup
    with suppress(InputError):  # the inputs meet it again, and say what is wrong
        shown = columns_chosen(shown, filtered_table(shown, whole, page.run_step), page.run_step)
    reading.hold(panel, whole.notes, lambda note: note.matters and _is_in_use(note, shown))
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
    if not absent:  # what was said of other columns goes with them
        named = draft.setup.named_as(table.frame)
        draft.setup = named.with_columns(lambda name: name if name in table.frame else None)
    else:
        draft.setup = draft.setup.afresh(draft.setup.data)
        draft.notice = Text(
            f"This file has no {quoted_listing(absent)}, so your choices were cleared. "
            "Undo brings them back, with the earlier file.",
            "note",
        )


def _set_unfit_formula_aside(page: Page[ChangeSetup], table: FileTable) -> None:
    """Open sales records from their records, if the formula was written for other numbers."""
    setup = page.setup
    if setup.method != "formula" or not setup.formula.strip():
        return
    try:
        ANALYSIS.resolve(setup, table, page.run_step)
    except Question:
        return
    except InputError as error:
        if error.is_interruption:
            raise
        found = page.run_step("Looking for records…", table, lambda _: ANALYSIS.recognise(table))
        if found and found.confidence > 0:
            page.draft.load(
                replace(setup.afresh(setup.data), method="records"),
                "Your formula does not fit this file, so the change is split by volume, mix and "
                f"rate. The formula is kept under {quoted(_WAYS['formula'])}.",
            )
