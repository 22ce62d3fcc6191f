"""The Change page's choice of periods."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial

import streamlit as st

from shapdash.analyses.change.page.layout import CHOOSE, control_row
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE, Length
from shapdash.analyses.change.periods.guess import lengths, with_periods_chosen
from shapdash.analyses.change.periods.offers import Kind, kind_like, kind_of, offers
from shapdash.analyses.change.periods.timeline import Timeline
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.calendars import MONTHS, THROUGH, Calendar, as_date, is_range, read_span
from shapdash.change.coverage import shared_spans
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.ui import guesses
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page

_PERIODS, _RANGES = "Choose periods…", "Date ranges…"
_LENGTHS = {
    "week": "Weeks",
    "month": "Months",
    "quarter": "Quarters",
    "year": "Years",
    "value": "Each value",
}
_EARLIEST, _LATEST = date(1801, 1, 1), date(2199, 12, 31)


def choose_period_column(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of the column of periods, and of the month with which its years begin."""
    draft, pick = page.draft, page.controls.pick_one
    was_side_by_side = shown.is_side_by_side

    def choose_column(name: str) -> None:
        draft.change(lambda setup: setup.with_period(name, was_side_by_side=was_side_by_side))

    def choose_start(month: int) -> None:
        draft.edit(fiscal_start=month, before=None, after=None)  # fixed years get other names

    columns = {name: name for name, kind in table.kinds.items() if kind != "empty"}
    with control_row():
        pick(
            "Periods are in",
            columns | {SIDE_BY_SIDE: "Two columns side by side"},
            Binding(shown.period, choose_column),
            placeholder=CHOOSE,
        )
        with suppress(InputError):  # the choice of comparison says what is wrong
            if shown.period and table.dates(shown.period, shown.year):
                months = dict(enumerate(MONTHS, 1))
                pick("Year starts in", months, Binding(shown.first_month, choose_start))


def choose_comparison(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the one control that says what is compared, and any periods that are fixed.

    What cannot be used holds the answer back, but leaves the controls that can mend it.
    """
    if not shown.period:
        return
    try:
        _recall_order_of_dates(page, shown, table)
        _choose_comparison(page, shown, table)
    except Question:
        pass  # resolving raises it again, with where each reply leads
    except InputError as error:
        if error.is_interruption:
            raise
        page.hold(error)


def _choose_comparison(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    draft = page.draft
    is_fixed = bool(shown.before or shown.after)
    chosen = shown
    try:
        chosen = with_periods_chosen(shown, table)
    except Question:
        raise
    except InputError as error:
        page.hold(error)
    has_ranges = is_range(shown.before) or is_range(shown.after)
    current = None if is_fixed or chosen is shown else kind_of(chosen)
    titles: dict[Kind | str, str] = {}
    with suppress(InputError):
        titles.update(offers(shown, table, current).items())
    titles[_PERIODS] = _PERIODS
    if lengths(shown, table) != ["value"]:
        titles[_RANGES] = _RANGES

    # The callback must not hold the table, so what each choice starts from is worked out now.
    starts = {name: _start(name, chosen, table) for name in titles if isinstance(name, str)}

    def choose(kind: Kind | str) -> None:
        _adopt(draft, starts[kind] if isinstance(kind, str) else shown.moving(*kind))

    fixed = _RANGES if has_ranges else _PERIODS
    page.controls.pick_one("Compare", titles, Binding(fixed if is_fixed else current, choose))
    if not is_fixed:
        return
    with st.container(gap="xsmall"):
        if has_ranges and _RANGES in titles:
            _choose_ranges(page, chosen)
        else:
            _choose_two(page, chosen, table)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(":material/push_pin: Fixed, also for a later file.", width="content")
            follow = partial(choose, kind_like(chosen))
            page.controls.button("Follow the latest", follow)


def _adopt(draft: Draft[ChangeSetup], setup: ChangeSetup) -> None:
    """Take over a choice of periods. It is about its column, be that only a guess so far."""
    names = ("period", "every", "compare", "before", "after")
    draft.edit(**{name: getattr(setup, name) for name in names})


def _fixed(setup: ChangeSetup, every: Length | None, before: str, after: str) -> ChangeSetup:
    return replace(setup.moving(every), before=before, after=after)


def _start(way: str, chosen: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Fix what is compared now, as two periods or as two ranges of dates."""
    with suppress(InputError):
        is_ranged = is_range(chosen.before) or is_range(chosen.after)
        if way == _PERIODS:
            start = with_periods_chosen(chosen.moving() if is_ranged else chosen, table)
            return _fixed(chosen, start.every, start.before or "", start.after or "")
        labels = chosen.before or "", chosen.after or ""
        spans = [read_span(label, chosen.first_month) for label in labels]
        reach = Timeline.of(chosen, table, Calendar("year")).reach
        shared = shared_spans(spans, [reach] * 2)
        before, after = shared if all(span.days for span in shared) else spans
        return _fixed(chosen, None, before.text, after.text)
    return chosen.moving()


def _choose_two(page: Page[ChangeSetup], chosen: ChangeSetup, table: ChangeTable) -> None:
    draft, pick = page.draft, page.controls.pick_one
    starts: dict[Length, ChangeSetup] = {}
    for length in lengths(chosen, table):
        with suppress(InputError):  # such as years, of which the file has one
            starts[length] = replace(
                with_periods_chosen(chosen.moving(length), table), compare=None
            )
    if len(starts) > 1:
        bound = Binding(chosen.every, lambda length: _adopt(draft, starts[length]))
        pick("Periods are", {length: _LENGTHS[length] for length in starts}, bound)

    periods = table.periods(chosen)
    sides = [chosen.before or "", chosen.after or ""]

    def fix(side: int, label: str) -> None:
        """Choosing one period fixes the other too. Both choices can arrive in one run."""
        sides[side] = label
        _adopt(draft, _fixed(chosen, chosen.every, *sides))

    with control_row():
        for side, title in enumerate(("Before", "After")):
            label = None
            with suppress(InputError):  # a later file may no longer have it
                label = periods.labels[periods.find(sides[side])]
            pick(title, periods.labels[::-1], Binding(label, partial(fix, side)))


def _choose_ranges(page: Page[ChangeSetup], chosen: ChangeSetup) -> None:
    draft = page.draft
    spans = (read_span(text or "", chosen.first_month) for text in (chosen.before, chosen.after))
    days = [[as_date(span.first), as_date(span.last)] for span in spans]

    def fix(side: int, end: int, day: date | None) -> None:
        """Move one end of a range, and the other with it if that is passed."""
        if day:
            first, last = days[side]
            days[side] = [min(first, day), day] if end else [day, max(last, day)]
            before, after = (f"{first}{THROUGH}{last}" for first, last in days)
            _adopt(draft, _fixed(chosen, None, before, after))

    draw = partial(
        page.controls.draw,
        st.date_input,
        min_value=_EARLIEST,
        max_value=_LATEST,
        format="YYYY-MM-DD",
    )
    for side, title in enumerate(("Before", "After")):
        with control_row():
            for end, word in enumerate(("from", "to")):
                draw(f"{title}, {word}", Binding(days[side][end], partial(fix, side, end)))


def _recall_order_of_dates(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Recall the user's reply on whether the day comes first, with a way to change it."""
    dates = table.dates(shown.period or "", shown.year)
    if shown.day_first is None or dates is None or dates.swapped is None:
        return
    _, day_first, month_first = dates.question
    taken, other = (day_first, month_first) if shown.day_first else (month_first, day_first)
    choice = Choice(f"It is {other}", {"day_first": not shown.day_first})
    note = Note(f"Dates are read as you chose, as in {taken}.", "values", choices=[choice])

    draft = page.draft

    def reply(chosen: Choice) -> None:
        draft.edit(period=shown.period, before=None, after=None, **chosen.options)

    with page.places.guesses:
        guesses.listed([note], reply, "dates")
