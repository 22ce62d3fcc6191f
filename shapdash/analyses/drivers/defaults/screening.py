"""Leaving out of the default predictors those that would make a wrong headline."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.analyses.drivers.defaults.copies import Copy, find_copies
from shapdash.analyses.drivers.defaults.gaps import routed_by_target
from shapdash.analyses.drivers.defaults.one_hot import other_states
from shapdash.analyses.drivers.defaults.scale_items import items_of, made_from
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.regression.chance import judge_categories, may_win_by_chance
from shapdash.regression.design import build_design
from shapdash.regression.pairwise import FEWEST_TOGETHER
from shapdash.regression.people import effective_rows, number_people
from shapdash.regression.roles import Roles
from shapdash.regression.rows import is_absent, select_rows
from shapdash.words import quoted_listing, verb

_NEARLY_EMPTY = 0.2
_MOST_COPIES_NOTED = 4


def screen(
    rows: pd.DataFrame, in_its_form: pd.Series, roles: Roles, named: Collection[str]
) -> tuple[list[Any], list[Note]]:
    """List the predictors that stay, of which there is always one, and say why the others go.

    Args:
        rows: Those that pass the filter, with the target as it was answered.
        in_its_form: The target as it is explained, such as whether it is in the top two.
        named: The predictors that the user asked for, which stay whatever they are.
    """
    target: Any = roles.target
    has_target = ~is_absent(rows[target])
    if not has_target.all():
        rows, in_its_form = rows[has_target], in_its_form[has_target]
    kept: list[Any] = list(roles.players)
    notes = []

    def leave_out(found: Iterable[str]) -> list[str]:
        names = [name for name in found if name not in named]
        if len(names) == len(kept):
            return []
        kept[:] = [name for name in kept if name not in names]
        return names

    least = max(_NEARLY_EMPTY * len(rows), FEWEST_TOGETHER)
    sparse = leave_out(name for name in kept if _tells_little(rows[name], least))
    notes += left_out_notes(sparse, "too few rows with the target have differing values there")
    routed = leave_out(routed_by_target(rows, target, kept))
    notes += left_out_notes(routed, "who has a value there depends on the target", matters=True)

    # The same answers twice from one person are no further evidence of a rule.
    distinct = rows if roles.person is None else rows[~rows.duplicated([target, *kept])]
    candidates = list(kept)
    states, are_alike = other_states(distinct, target, kept)
    states = leave_out(states)
    notes += _state_notes(states, are_alike)

    copies = find_copies(distinct, target, kept)
    gone = leave_out(copy.name for copy in copies)
    notes += _copy_notes([copy for copy in copies if copy.name in gone])

    items = items_of(distinct, target, kept)
    if leave_out(items):
        # Without the items, their reversed forms and subtotals would no longer count as copies.
        derived = made_from(distinct, items, [name for name in candidates if name not in items])
        own = [name for name in items if name not in named]
        also_out = leave_out(name for name in derived if name in kept)
        notes.append(_items_doubt(own, also_out, [name for name in derived if name in gone]))

    rest = replace(roles, players={name: [name] for name in kept})
    lucky = leave_out(_no_better_than_chance(rows, in_its_form, rest))
    notes += left_out_notes(
        lucky, "as many random levels would explain about as much, by chance alone"
    )
    return kept, notes


def _tells_little(column: pd.Series, least: float) -> bool:
    """Tell whether a column would only cost rows: it is nearly empty, or has one value and gaps."""
    filled = column.count()
    return filled < len(column) and (filled < least or column.nunique() < 2)


def left_out_notes(names: Sequence[str], reason: str, *, matters: bool = False) -> list[Note]:
    """Say why these predictors are left out, and offer to add them. With none, say nothing."""
    if not names:
        return []
    sentence = f"{quoted_listing(names, 4)} {verb(len(names), 'is', 'are')} left out: {reason}."
    add = Choice(verb(len(names), "Add it", "Add them"), {"include": list(names)})
    return [Note(sentence, "left out", matters=matters, choices=[add])]


def _copy_notes(copies: list[Copy]) -> list[Note]:
    """Note each proved copy, or all at once if there are many. The others are in doubt."""
    notes = []
    for is_of_target, what in ((True, "the target"), (False, "other predictors")):
        own = [copy for copy in copies if copy.is_of_target == is_of_target]
        proved = [copy for copy in own if copy.is_proved]
        if len(proved) > _MOST_COPIES_NOTED:
            names = [copy.name for copy in proved]
            notes += left_out_notes(names, f"they repeat {what}", matters=is_of_target)
        else:
            for copy in proved:
                notes += left_out_notes([copy.name], copy.reason, matters=is_of_target)
        doubted = [copy for copy in own if not copy.is_proved]
        if doubted:
            notes.append(_doubt(doubted, what))
    return notes


def _doubt(copies: list[Copy], what: str) -> Note:
    names = [copy.name for copy in copies]
    listed, several = quoted_listing(names, 3), len(names)
    note = left_out_notes(names, verb(several, copies[0].reason, f"they nearly repeat {what}"))[0]
    question = verb(
        several,
        f"Is {listed} a driver of its own, or does it only restate {what}?",
        f"Are {listed} drivers of their own, or do they only restate {what}?",
    )
    return _kept_or_not(note, question, names, names)


def _state_notes(names: list[str], are_alike: bool) -> list[Note]:
    """Note the target's other states. Unless they are named like it, they are in doubt."""
    several = len(names)
    reason = verb(several, "it is another state", "they are other states")
    notes = left_out_notes(
        names, f"{reason} of the target, and never 1 along with it", matters=True
    )
    if are_alike or not names:
        return notes
    question = (
        f"No row has a 1 in both the target and {quoted_listing(names, 3)}. "
        + verb(several, "Is that a driver, or another state", "Are those drivers, or other states")
        + " of the same thing?"
    )
    return [_kept_or_not(notes[0], question, names, names)]


def _items_doubt(items: list[str], also_out: list[str], copies: list[str]) -> Note:
    """Doubt the items. Their `copies` are out for being that, even if the items stay."""
    names = [*items, *also_out]
    note = left_out_notes(names, "the target is their total or average")[0]
    question = (
        f"The target is the total or average of {quoted_listing(items, 3)}. Should its own items "
        "count as drivers?"
    )
    return _kept_or_not(note, question, names, [*names, *copies])


def _kept_or_not(note: Note, question: str, kept: list[str], excluded: list[str]) -> Note:
    several = len(kept)
    keep = Choice(verb(several, "A driver: keep it", "Drivers: keep them"), {"include": kept})
    leave_out = Choice(verb(several, "Leave it out", "Leave them out"), {"exclude": excluded})
    return note.changed(choices=[keep]).in_doubt(question, leave_out)


def _no_better_than_chance(rows: pd.DataFrame, target: pd.Series, roles: Roles) -> list[str]:
    """List the categories that win R² only by having many levels."""
    words: list[Any] = [name for name in roles.players if not is_numeric(rows[name])]
    if roles.weights is None and roles.person is None:
        words = [n for n in words if may_win_by_chance(rows[n].nunique(), rows[n].count())]
    if not words:
        return []
    rows = rows.copy(deep=False)
    rows[roles.target] = target
    try:
        used = select_rows(rows, roles, "pairwise").frame
        if used.empty:
            return []
        people = None
        if roles.person is not None:
            people = number_people(rows[roles.person].iloc[used.index])
        weights = pd.Series(1.0, used.index) if roles.weights is None else used[roles.weights]
        worth = effective_rows(weights.to_numpy(float), people) / len(used)
        # In a large file none can, and then no design has to be built.
        if not any(may_win_by_chance(used[n].nunique(), worth * used[n].count()) for n in words):
            return []
        judged = judge_categories(build_design(used, roles, "linear", to_fit=False), people)
    except InputError:  # the run says what is wrong, with more to go on
        return []
    return [name for name in words if name in judged and not judged[name].is_beaten]
