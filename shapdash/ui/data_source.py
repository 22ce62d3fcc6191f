"""The table that the analyses of a table share: an example, or the user's upload."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import streamlit as st

from shapdash.errors import InputError
from shapdash.examples import TABLES, load_example
from shapdash.glossary import defined
from shapdash.reports.blocks import Text
from shapdash.saved.table_setup import TableSetup, target_question
from shapdash.tables.file_table import MEASUREMENTS
from shapdash.tables.origin import Origin
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.ui import guesses, show
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.file_panel import FilePanel
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.jobs import compute
from shapdash.ui.session import session
from shapdash.ui.uploads import Upload
from shapdash.words import quoted

AnyTable = TypeVar("AnyTable", bound=TableSetup)
_UPLOAD = "upload"


def choose_table(page: Page[AnyTable], as_shown: Callable[[Table], Table] | None = None) -> Table:
    """Draw the picker of the table, and return the table.

    A page that has its own view of the columns passes `as_shown`, which gives the table in it.
    """
    draft = page.draft
    _follow_leader(draft)
    about = _source_controls(page)
    # Each page keeps its own first example until the user has chosen a table.
    is_chosen = draft.setup.data != draft.first.data or session().table_leader is not None
    if draft.setup.needs_file or (draft.is_touched and is_chosen):
        session().table_leader = draft
    if draft.setup.data.example:
        with about:
            table = _example(page, draft.setup.data)
    elif draft.upload:
        table = _uploaded(page, draft.upload, as_shown)
    else:
        raise Waiting(
            f"Upload {quoted(draft.setup.data.file_name)} again, or a later version of it, and "
            "your settings will be applied. Files are kept only while the page is open."
        )
    draft.setup = draft.setup.named_as(table.frame)
    return table


def _follow_leader(draft: Draft[Any]) -> None:
    """Take over the table as it was last set up on another page, with its target and predictors."""
    leader = session().table_leader
    if leader is None or leader is draft:
        return
    setup, theirs = draft.setup, leader.setup
    if draft.is_touched and not draft.history.is_at(draft.step):
        draft.history.record(draft.step)  # so that Undo reaches what the browser had kept
    if not setup.data.is_same_table(theirs.data):
        is_like = setup.needs_file and theirs.needs_file and setup.target == theirs.target
        earlier = _earlier_setup(draft, theirs.data)
        if earlier:
            setup = earlier
        elif not is_like:
            setup = setup.afresh(theirs.data)
    setup = setup.following(theirs)
    if setup != draft.setup:
        draft.load(setup)
    draft.attach(leader.upload)
    session().table_leader = draft


def _earlier_setup(draft: Draft[AnyTable], origin: Origin) -> AnyTable | None:
    """Find the choices that were last made for this table."""
    step = draft.history.latest(lambda setup: setup.data.is_same_table(origin))
    return step.setup if step else None


def _source_controls(page: Page[AnyTable]) -> Any:
    """Draw the picker and the uploader. Return the place for the example's description."""
    draft = page.draft
    origin = page.setup.data
    titles = {name: example.title for name, example in TABLES.items()}

    def latest_file() -> Any:
        return draft.history.latest(lambda setup: setup.needs_file)

    def choose(source: str) -> None:
        if source in TABLES:
            chosen = TABLES[source].origin
            draft.load(_earlier_setup(draft, chosen) or draft.setup.afresh(chosen))
            return
        step = latest_file()
        if step:
            draft.restore(step)
        elif draft.upload:
            draft.load(draft.setup.afresh(draft.upload.origin))

    def arrived() -> None:
        upload = draft.upload
        if upload is None:
            return
        setup, notice = draft.setup, draft.notice
        if not setup.needs_file:
            setup = _earlier_setup(draft, upload.origin) or setup.afresh(upload.origin)
            upload.inherit(setup.data, is_expected=True)
        draft.load(setup.with_data(upload.origin))
        draft.notice = notice

    step = latest_file()
    # A setup that was just opened still names the file that it was saved with.
    name = draft.upload.name if draft.upload and origin.file_name else origin.file_name
    if not name and step:
        name = step.setup.data.file_name
    if not name and draft.upload:
        name = draft.upload.name
    if name:
        titles[_UPLOAD] = name
    page.controls.pick_one("Data", titles, Binding(origin.example or _UPLOAD, choose))
    about = st.container()
    page.controls.uploader("Or upload your own", arrived)
    return about


def _example(page: Page[AnyTable], origin: Origin) -> Table:
    show.caption(TABLES[origin.example].about)
    if origin.example_options:
        label = "How correlated the predictors are"
        bound = page.draft.bind("data.correlation")
        page.controls.draw(st.slider, label, bound, min_value=0.0, max_value=0.99)
    return compute("table-example", origin, lambda _: load_example(origin), "Loading…")


def _uploaded(
    page: Page[AnyTable], upload: Upload, as_shown: Callable[[Table], Table] | None
) -> Table:
    draft = page.draft
    panel = FilePanel(draft, upload, page.places, edits_columns=as_shown is None)
    try:
        table = panel.read(MEASUREMENTS)
    except Question as question:
        panel.ask(question)
        raise Waiting from None
    draft.setup = draft.setup.with_data(upload.origin)
    if sum(kind != "empty" for kind in table.kinds.values()) < 2:
        panel.show(table.notes, lambda _: True)  # one of them may be the cause
        raise InputError(
            f"The table has only one column with values ({quoted(table.frame.columns[0])}), "
            "and at least two are needed. Check what was read from your file."
        )
    if upload.is_unknown:
        upload.is_unknown = False
        _judge_newcomer(draft, table)
    try:
        page.follow_renames(table)
    except Question:  # it may be another survey, whose columns are numbered alike
        _offer_to_forget(page, set(), has_target=False)
        raise
    shown = as_shown(table) if as_shown else table
    # A guess about a column can change the answer only if that column is in use.
    in_use = {None, *draft.setup.filled_in(shown).columns}
    panel.show(shown.notes, lambda note: note.matters and note.column in in_use)
    return table


def _judge_newcomer(draft: Draft[AnyTable], table: Table) -> None:
    """Keep the settings for a file with the same target, which is taken for a later version."""
    try:
        setup, _ = draft.setup.following_questions(table)
    except Question:  # it has much the same questions
        return
    needed = setup.columns if setup.target is None else [setup.target]
    if setup.predictors and table.frame.columns.intersection(setup.predictors).empty:
        needed = [*needed, *setup.predictors]  # the target's name alone makes no later version
    absent = [name for name in needed if name not in table.frame]
    if not absent:
        return
    start = _earlier_setup(draft, setup.data) or draft.setup.afresh(setup.data)
    draft.setup = replace(start, data=setup.data)
    draft.notice = Text(
        f"This file has no column {quoted(absent[0])}, so your choices were cleared. "
        "Undo brings them back, with the earlier file.",
        "note",
    )


def choose_target(page: Page[AnyTable], table: Table) -> None:
    """Draw the picker of the target, and ask for one if the table does not make it evident."""
    draft = page.draft
    shown = page.setup.filled_in(table)
    has_usual_predictors = shown.has_usual_predictors(table)

    def choose(target: str) -> None:
        draft.change(lambda setup: setup.with_target(target))
        if has_usual_predictors:
            draft.edit(predictors=None)  # so that they follow the new target

    targets = {name: table.titled(name) for name in table.targets}
    if shown.target is not None and shown.target in table.kinds:
        targets[shown.target] = table.titled(shown.target)
    unchosen: dict[str, Any] = {} if shown.target in targets else {"placeholder": "Choose a column"}
    page.controls.pick_one(
        "What to explain (target)",
        targets,
        Binding(shown.target, choose),
        help=defined("Target"),
        **unchosen,
    )
    if shown.target is None:
        with page.places.finding:
            guesses.ask(target_question(table), lambda c: choose(c.options["target"]), "target")
        raise Waiting


def choose_predictors(page: Page[AnyTable], table: Table, label: str) -> None:
    """Draw the picker of the predictors, which starts with the usual ones."""
    draft = page.draft
    shown = page.setup.filled_in(table)

    def choose(names: tuple[str, ...]) -> None:
        if draft.setup.predictors is None:
            names += shown.reserved_predictors(table)
        # They were chosen for this target, be it only a guess so far.
        draft.edit(target=shown.target, predictors=names)

    page.controls.pick_many(
        label,
        {name: table.titled(name) for name in table.kinds if name not in shown.reserved},
        Binding(shown.predictors, choose),
        placeholder="Choose columns",
        help=defined("Predictor"),
    )
    if shown.gone(table):
        _offer_to_forget(page, set(table.kinds), has_target=shown.target in table.kinds)
    if shown.needs_target:
        shown.check_essentials(table)


def _offer_to_forget(page: Page[AnyTable], columns: set[str], *, has_target: bool) -> None:
    draft = page.draft

    def forget() -> None:
        setup = draft.setup
        kept = setup.with_columns(lambda name: name if name in columns else None)
        draft.load(kept if has_target else setup.afresh(setup.data))

    label = "Forget the columns that have gone" if has_target else "Start afresh with this file"
    page.places.guesses.button(label, on_click=forget)
