"""The Change page's choices of columns and periods."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from shapdash.analyses.change import roles
from shapdash.analyses.change.page.formula import formula_box, typed_source
from shapdash.analyses.change.page.source import read_source, source_controls
from shapdash.analyses.change.report import summary
from shapdash.analyses.change.setup import COUNT_ROWS, SIDE_BY_SIDE, ChangeSetup
from shapdash.analyses.change.source import Source
from shapdash.analyses.change.study import Unchosen, check_chosen
from shapdash.errors import InputError
from shapdash.glossary import defined
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.ui import guesses
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page, Waiting
from shapdash.words import quoted_listing

_LENGTHS = {"month": "Months", "quarter": "Quarters", "year": "Years", "value": "Each value"}
_MOST_SCALE_POINTS = 12
_CHOOSE = "Choose a column"


def edit(page: Page[ChangeSetup]) -> tuple[ChangeSetup, Source]:
    """Returns the setup with its periods filled in, and its table."""
    draft = page.draft
    place = source_controls(page)
    if page.setup.method == "typed":
        with place:
            source = typed_source(page)
        return page.setup, source
    source = read_source(page)
    if roles.gone(page.setup, source):
        afresh = page.setup.afresh(page.setup.data)
        page.places.remedies.button(
            "Start afresh with this file", on_click=draft.load, args=(afresh,)
        )
    is_first = draft.setup == draft.first
    draft.setup = roles.fitted(draft.setup, source)
    draft.first = draft.setup if is_first else draft.first
    if page.setup.method == "formula":
        formula_box(page)
    elif not page.setup.is_side_by_side:
        _measures(page, source)
    setup = _periods(page, source)
    _items(page, source)
    try:
        check_chosen(setup)
    except Unchosen as choice:
        raise Waiting(str(choice)) from None
    if setup.method == "formula" and not setup.formula.strip():
        names = f" Its numbers are in {quoted_listing(source.numbers, 12)}." * bool(setup.period)
        raise Waiting(f"Type a formula with the names in your file.{names}")
    return setup, source


def _pair() -> DeltaGenerator:
    return st.container(horizontal=True, wrap=False, gap="small")


def _measures(page: Page[ChangeSetup], source: Source) -> None:
    draft, setup, pick = page.draft, page.setup, page.controls.pick_one
    scales = (n for n, kind in source.kinds.items() if kind == "category" and n != setup.period)
    scales = (name for name in scales if source.levels(name) <= _MOST_SCALE_POINTS)
    numbers = [name for name in source.numbers if name != setup.period]
    with _pair():
        pick(
            "Amount",
            {name: source.titled(name) for name in (*numbers, *scales)},
            Binding(setup.amount, lambda name: draft.change(lambda s: s.with_amount(name))),
            placeholder=_CHOOSE,
        )
        volumes = {COUNT_ROWS: "Count the rows"} | {n: n for n in numbers if n != setup.amount}
        pick("Volume", volumes, draft.bind("volume"), help=defined("Volume"))


def _periods(page: Page[ChangeSetup], source: Source) -> ChangeSetup:
    """What cannot be used holds the answer back, but leaves the controls that can mend it."""
    draft, setup, pick = page.draft, page.setup, page.controls.pick_one
    columns = {name: name for name, kind in source.kinds.items() if kind != "empty"}
    row = _pair()
    with row:
        pick(
            "Periods are in",
            columns | {SIDE_BY_SIDE: "Two columns side by side"},
            Binding(setup.period, lambda name: draft.change(lambda s: s.with_period(name))),
            placeholder=_CHOOSE,
        )
    if setup.is_side_by_side:
        _sides(page, source)
    if not (period := setup.period):
        return setup

    def answer(choice: Choice) -> None:
        draft.edit(**choice.options, before=None, after=None)

    lengths = []
    labels: tuple[str, ...] = ()
    try:
        lengths = roles.lengths(source, period)
        setup = roles.with_periods(setup, source)
        labels = source.periods(period, setup.length, setup.day_first).labels[::-1]
    except Question as question:
        page.hold(Waiting())
        with page.places.finding:
            guesses.ask(question, answer, "dates")
    except InputError as error:
        page.hold(error)
    if len(lengths) > 1:
        with row:
            bound = Binding(setup.length, lambda n: draft.edit(length=n, before=None, after=None))
            pick("Compare", {length: _LENGTHS[length] for length in lengths}, bound)
    if labels:
        # Choosing one period fixes the other too.
        fix = partial(draft.edit, length=setup.length, before=setup.before, after=setup.after)
        with _pair():
            pick("Before", labels, Binding(setup.before, lambda label: fix(before=label)))
            pick("After", labels, Binding(setup.after, lambda label: fix(after=label)))
    if (
        setup.day_first is not None
        and (dates := source.dates(period))
        and dates.swapped is not None
    ):
        taken, other = dates.question[1:] if setup.day_first else dates.question[:0:-1]
        choice = Choice(f"It is {other}", {"day_first": not setup.day_first})
        with page.places.guesses:
            note = Note(f"Dates are read as you chose, as in {taken}.", "role", choices=[choice])
            guesses.listed([note], answer, "dates")
    return setup


def _sides(page: Page[ChangeSetup], source: Source) -> None:
    draft, pick = page.draft, page.controls.pick_one
    with _pair():
        before = Binding(page.setup.before, lambda n: draft.change(lambda s: s.with_side(before=n)))
        after = Binding(page.setup.after, lambda n: draft.change(lambda s: s.with_side(after=n)))
        pick("Before", source.numbers, before, placeholder=_CHOOSE)
        pick("After", source.numbers, after, placeholder=_CHOOSE)
    if page.setup.method == "records":
        volumes = {COUNT_ROWS: "Count the rows"} | {name: name for name in source.numbers}
        with _pair():
            pick("Volume before", volumes, draft.bind("volume"))
            pick("Volume after", volumes, draft.bind("volume_after"))


def _items(page: Page[ChangeSetup], source: Source) -> None:
    draft, setup = page.draft, page.setup
    taken = replace(setup, items=()).columns
    page.controls.pick_many(
        "Items or segments",
        [name for name in source.kinds if name not in taken],
        Binding(setup.items or (), lambda names: draft.edit(items=names)),
        help=defined("Mix"),
    )
    if setup.method == "records" and len(setup.amounts) > setup.is_side_by_side:
        page.controls.pick_one(
            "Figure to explain",
            summary.measures(setup.amounts, setup.volumes),
            Binding(
                (bool(setup.per_unit), bool(setup.is_rate and setup.volumes)),
                lambda kind: draft.edit(per_unit=kind[0], is_rate=kind[1], name="", unit=None),
            ),
        )
