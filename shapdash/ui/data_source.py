"""The table that the analyses of a table share: an example, or the user's upload."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import TABLES, load_example
from shapdash.glossary import defined
from shapdash.notes import Choice
from shapdash.reports.blocks import Text
from shapdash.saved import formats
from shapdash.saved.table_setup import TableSetup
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
from shapdash.words import quoted, shortened

AnyTable = TypeVar("AnyTable", bound=TableSetup)
Prepared = TypeVar("Prepared", bound=Table)
_LIKELY_TARGETS = 4
_UPLOAD = "upload"
_LEADER = "table-leader"


def choose_table(
    page: Page[AnyTable], prepare: Callable[[Table], Prepared] | None = None
) -> Prepared:
    """Draw the picker of the table. A page that prepares it has its own view of the columns."""
    draft = page.draft
    _follow_leader(draft)
    about = _source_controls(page)
    # Each page keeps its own first example until the user has chosen a table.
    is_chosen = draft.setup.data != draft.first.data or session().table_leader is not None
    if draft.setup.needs_file or (draft.is_touched and is_chosen):
        _lead(draft)
    if draft.setup.data.example:
        with about:
            data = _example(page, draft.setup.data)
        data = prepare(data) if prepare else data
    elif draft.upload:
        data = _uploaded(page, draft.upload, prepare)
    else:
        raise Waiting(
            f"Upload {quoted(draft.setup.data.file_name)} again, or a later version of it, and "
            "your settings will be applied. Files are kept only while the page is open."
        )
    draft.setup = draft.setup.fitted(data)
    if draft.setup.data == draft.first.data:
        draft.first = draft.first.fitted(data)
    return cast(Prepared, data)


def _follow_leader(draft: Draft[Any]) -> None:
    """Take over the table, target and predictors that were last chosen on another page."""
    leader = session().table_leader
    theirs = leader.setup if leader else _leader_before_reload(draft)
    if theirs is None or leader is draft:
        return
    setup = draft.setup
    if draft.is_touched and not draft.history.is_at(draft.step):
        draft.history.record(draft.step)  # so that Undo reaches what a reload brought back
    if not setup.data.is_same_table(theirs.data):
        is_like = setup.needs_file and theirs.needs_file and setup.target == theirs.target
        setup = _earlier(draft, theirs.data) or (setup if is_like else setup.afresh(theirs.data))
    setup = setup.with_data(theirs.data).with_target(theirs.target)
    setup = replace(setup, predictors=theirs.predictors, automatic=theirs.automatic)
    if setup != draft.setup:
        draft.load(setup)
    draft.attach(leader.upload if leader else None)
    _lead(draft)


def _lead(draft: Draft[Any]) -> None:
    session().table_leader, session().stored[_LEADER] = draft, draft.name


def _leader_before_reload(draft: Draft[Any]) -> TableSetup | None:
    stored = session().stored
    if (name := stored.get(_LEADER, draft.name)) == draft.name or not stored.get(name):
        return None
    with suppress(InputError):  # that page will say what is wrong with it
        return TableSetup.from_document(formats.from_token(stored[name], limits.SAVED_BYTES))
    return None


def _earlier(draft: Draft[AnyTable], origin: Origin) -> AnyTable | None:
    """The choices that were last made for this table."""
    step = draft.history.latest(lambda setup: setup.data.is_same_table(origin))
    return step.setup if step else None


def _source_controls(page: Page[AnyTable]) -> Any:
    """Returns the place for a description of the example."""
    draft, origin = page.draft, page.setup.data
    titles = {name: example.title for name, example in TABLES.items()}

    def latest_file() -> Any:
        return draft.history.latest(lambda setup: setup.needs_file)

    def choose(source: str) -> None:
        if source in TABLES:
            chosen = TABLES[source].origin
            draft.load(_earlier(draft, chosen) or draft.setup.afresh(chosen))
        elif step := latest_file():
            draft.restore(step)
        elif draft.upload:
            draft.load(draft.setup.afresh(draft.upload.origin))

    def arrived() -> None:
        if (upload := draft.upload) is None:
            return
        setup, notice = draft.setup, draft.notice
        if not setup.needs_file:
            setup = _earlier(draft, upload.origin) or setup.afresh(upload.origin)
            upload.inherit(setup.data, is_expected=True)
        draft.load(setup.with_data(upload.origin))
        draft.notice = notice

    step = latest_file()
    name = origin.file_name or (step.setup.data.file_name if step else None)
    if name := name or (draft.upload and draft.upload.name):
        titles[_UPLOAD] = name
    page.controls.pick_one("Data", titles, Binding(origin.example or _UPLOAD, choose))
    about = st.container()
    page.controls.uploader("Or upload your own", arrived)
    return about


def _example(page: Page[AnyTable], origin: Origin) -> Table:
    show.caption(TABLES[origin.example].about)
    if origin.example_options:
        label, bound = "How correlated the predictors are", page.draft.bind("data.correlation")
        page.controls.draw(st.slider, label, bound, min_value=0.0, max_value=0.99)
    return compute("table-example", origin, lambda _: load_example(origin), "Loading…")


def _uploaded(
    page: Page[AnyTable], upload: Upload, prepare: Callable[[Table], Table] | None
) -> Table:
    draft = page.draft
    panel = FilePanel(draft, upload, page.places, edits_columns=prepare is None)
    try:
        table = panel.read(MEASUREMENTS)
    except Question as question:
        panel.ask(question)
        raise Waiting from None
    draft.setup = draft.setup.with_data(upload.origin)
    data = compute(
        "table-columns",
        (table, upload.name),
        lambda _: Table(upload.name, table.frame, table.notes),
        "Reading…",
    )
    decisions = table.layout.notes
    if sum(kind != "empty" for kind in data.kinds.values()) < 2:
        panel.show(decisions, lambda _: True)  # one of them may be the cause
        raise InputError(
            f"The table has only one column with values ({quoted(table.frame.columns[0])}), "
            "and at least two are needed. Check what was read from your file."
        )
    if upload.is_unknown:
        upload.is_unknown = False
        _judge_newcomer(draft, data)
    data = prepare(data) if prepare else data
    # A guess about a column can change the answer only if that column is in use.
    in_use = {None, *draft.setup.fitted(data).columns}
    standing = [decision for decision in decisions if decision in data.notes]
    panel.show(standing, lambda decision: decision.matters and decision.column in in_use)
    return data


def _judge_newcomer(draft: Draft[AnyTable], data: Table) -> None:
    """A file with the same target is taken for a later version, and keeps the settings."""
    setup = draft.setup
    if replace(setup, automatic=()).fitted(data).target in data.kinds:
        return
    draft.setup = replace(_earlier(draft, setup.data) or setup.afresh(setup.data), data=setup.data)
    if len(setup.automatic) < 2:
        draft.notice = Text(
            f"This file has no column {quoted(setup.target)}, so your choices of columns were "
            "cleared. Undo brings them back, with the earlier file.",
            "note",
        )


def choose_target(page: Page[AnyTable], data: Table) -> None:
    draft, setup = page.draft, page.setup
    has_defaults = "predictors" in setup.automatic or setup.predictors == data.default_predictors(
        setup.target
    )

    def choose(target: str) -> None:
        automatic = ("predictors",) * has_defaults
        draft.change(lambda now: replace(now.with_target(target), automatic=automatic))

    targets = {n: data.titled(n) for n in (*data.targets, setup.target) if n in data.kinds}
    unchosen: dict[str, Any] = {} if setup.target in targets else {"placeholder": "Choose a column"}
    page.controls.pick_one(
        "What to explain (target)",
        targets,
        Binding(setup.target, choose),
        help=defined("Target"),
        **unchosen,
    )
    if not setup.target:
        likely = [name for name in data.targets if name not in data.unsuitable] or data.targets
        # A table of measurements often begins with its outcome, and a survey ends with it.
        opening = [n for n in data.kinds if n in likely and data.kinds[n] == "number"][:1]
        offered = list(dict.fromkeys([*likely[: _LIKELY_TARGETS - 1], *opening, *likely]))
        choices = (
            Choice(shortened(" ".join(targets[n].split()), 90), {"target": n})
            for n in offered[:_LIKELY_TARGETS]
        )
        text = "What do you want to explain? These look likely, and the list has every column."
        with page.places.finding:
            guesses.ask(
                Question(text, tuple(choices)), lambda c: choose(c.options["target"]), "target"
            )
        raise Waiting


def choose_predictors(page: Page[AnyTable], data: Table, label: str) -> None:
    draft, setup = page.draft, page.setup
    page.controls.pick_many(
        label,
        {name: data.titled(name) for name in data.kinds if name not in setup.reserved},
        Binding(setup.predictors, lambda names: draft.change(lambda s: s.with_predictors(names))),
        placeholder="Choose columns",
        help=defined("Predictor"),
    )
    if setup.gone(data):
        _offer_to_forget(page, set(data.kinds))
    setup.check_required(data)


def _offer_to_forget(page: Page[AnyTable], columns: set[str]) -> None:
    draft, has_target = page.draft, page.setup.target in columns

    def forget() -> None:
        setup = draft.setup
        kept = setup.with_columns(lambda name: name if name in columns else None)
        draft.load(kept if has_target else setup.afresh(setup.data))

    label = "Forget the columns that have gone" if has_target else "Start afresh with this file"
    page.places.guesses.button(label, on_click=forget)
