"""The Change page's choice of periods."""

from functools import partial

from shapdash.analyses.change.page.layout import CHOOSE, control_row
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE
from shapdash.analyses.change.periods.guess import lengths, with_periods_chosen
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.ui import guesses
from shapdash.ui.draft import Binding
from shapdash.ui.frame import Page

_LENGTHS = {"month": "Months", "quarter": "Quarters", "year": "Years", "value": "Each value"}


def choose_periods(page: Page[ChangeSetup], shown: ChangeSetup, table: ChangeTable) -> None:
    """Draw the choice of periods.

    What cannot be used holds the answer back, but leaves the controls that can mend it.
    """
    draft, pick = page.draft, page.controls.pick_one
    was_side_by_side = shown.is_side_by_side

    def choose_column(name: str) -> None:
        draft.change(lambda setup: setup.with_period(name, was_side_by_side=was_side_by_side))

    columns = {name: name for name, kind in table.kinds.items() if kind != "empty"}
    row = control_row()
    with row:
        pick(
            "Periods are in",
            columns | {SIDE_BY_SIDE: "Two columns side by side"},
            Binding(shown.period, choose_column),
            placeholder=CHOOSE,
        )
    if not shown.period:
        return

    # A length, a period or an order of dates is about this column, be it only a guess so far.
    choose = partial(draft.edit, period=shown.period, before=None, after=None)

    def reply(choice: Choice) -> None:
        choose(**choice.options)

    offered = []
    labels: tuple[str, ...] = ()
    try:
        offered = lengths(shown, table)
        shown = with_periods_chosen(shown, table)
        labels = table.periods(shown).labels[::-1]
    except Question:
        pass  # resolving raises it again, with where each reply leads
    except InputError as error:
        page.hold(error)
    if len(offered) > 1:
        with row:
            bound = Binding(shown.every, lambda length: choose(every=length))
            pick("Compare", {length: _LENGTHS[length] for length in offered}, bound)
    if labels:
        periods = {"every": shown.every, "before": shown.before, "after": shown.after}

        def fix(**chosen: str) -> None:
            """Choosing one period fixes the other too. Both choices can arrive in one run."""
            periods.update(chosen)
            choose(**periods)

        with control_row():
            pick("Before", labels, Binding(shown.before, lambda label: fix(before=label)))
            pick("After", labels, Binding(shown.after, lambda label: fix(after=label)))
    note = _order_of_dates(shown, table) if offered else None
    if note:
        with page.places.guesses:
            guesses.listed([note], reply, "dates")


def _order_of_dates(shown: ChangeSetup, table: ChangeTable) -> Note | None:
    """Recall the user's reply on whether the day comes first, with a way to change it."""
    dates = table.dates(shown.period or "", shown.year)
    if shown.day_first is None or dates is None or dates.swapped is None:
        return None
    _, day_first, month_first = dates.question
    taken, other = (day_first, month_first) if shown.day_first else (month_first, day_first)
    choice = Choice(f"It is {other}", {"day_first": not shown.day_first})
    return Note(f"Dates are read as you chose, as in {taken}.", "values", choices=[choice])
