"""A period that is not over would pass for a fall. Cut both to the span that they share, or ask."""

from dataclasses import replace

from shapdash.analyses.change.periods.choices import COMPARISONS
from shapdash.analyses.change.periods.dated import assess_dates
from shapdash.analyses.change.periods.parts import assess_values, filled_so_far, shared_parts
from shapdash.analyses.change.periods.shared import (
    Shared,
    has_plan,
    items_of_both,
)
from shapdash.analyses.change.periods.timeline import Entries, reach_of, yardstick
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import coverage, side_by_side
from shapdash.change.periods import Periods
from shapdash.notes import Choice, Note
from shapdash.words import listing


def with_span_settled(
    own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Settle which part of the two periods is compared. `own` is the user's setup."""
    settle = _with_sides_cut if chosen.is_side_by_side else _with_periods_cut
    table, notes = settle(own, chosen, table)
    if own.compare and own.compare != chosen.compare and not (own.before or own.after):
        sentence = f"This file does not allow your comparison: {COMPARISONS[own.compare].lower()}."
        notes.append(Note(sentence, "assumption", matters=True))
    return chosen, table, notes


def _with_sides_cut(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeTable, list[Note]]:
    """Leave out the rows that one of two columns side by side does not reach."""
    if setup.method != "records":
        return table, []
    labels = list(setup.side_names or side_by_side.shared_and_own(*setup.amounts)[1:])
    basis = yardstick(setup, table)
    sides = [Entries.of(setup, basis, side) for side in (0, 1)]
    shared = shared_parts(setup, basis, labels, sides) or filled_so_far(labels, sides)
    if shared is None:
        sides = [Entries.of(setup, table, side) for side in (0, 1)]
        # Between two years, an empty cell is an item that came or went.
        is_telling = has_plan(labels) or not setup.by
        doubt = coverage.empty_side(labels, [int(side.rows.sum()) for side in sides])
        shared = Shared(doubt=doubt, choices=items_of_both(setup, table, sides))
        shared = shared if is_telling else Shared()
    notes = _notes(own, setup, labels, shared)
    if shared.kept is not None and setup.like_for_like:
        table = table.with_rows(table.own_rows(shared.kept, basis))
    return table, notes


def _with_periods_cut(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable
) -> tuple[ChangeTable, list[Note]]:
    """Give the table its periods: the two that are compared cut, and any unfinished ones marked."""
    periods = table.periods(setup)
    pair = periods.pair(setup.before, setup.after)
    labels = [periods.labels[place] for place in pair]
    if periods.dates and periods.dates.swapped is not None:  # two years, which the user named
        if _may_be_whole(setup, table, periods, pair):
            return table, []
        table.settled_dates(replace(setup, every="month"))  # the cut depends on it, so this asks
    assess = assess_dates if periods.dates else assess_values
    shared, incomplete, further = assess(setup, table, periods, pair)
    passed_over = {
        place: Note(f"{periods.labels[place]} is left out: it {lack}.", "left out")
        for place, lack in sorted(incomplete.items())
    }
    if own.after is None and max(pair) + 1 in passed_over:
        further.append(passed_over[max(pair) + 1])
    periods = replace(periods, incomplete=passed_over)

    if shared.kept is not None and setup.like_for_like:
        before, after = (periods.codes == place for place in pair)
        if (before & shared.kept).any() and (after & shared.kept).any():
            spans = dict(zip(pair, shared.spans, strict=False))
            periods = periods.cut(shared.kept | ~(before | after), spans)
        else:  # none of the filter's rows would be left
            shared = replace(shared, kept=None)
    is_part = yardstick(setup, table) is not table
    notes = [*_notes(own, setup, labels, shared, is_part), *further]
    return replace(table, settled_periods=periods), notes


def _may_be_whole(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> bool:
    """Tell whether there is an order of day and month by which nothing is to be cut."""
    readings = (reach_of(replace(setup, day_first=order), table) for order in (True, False))
    return any(not any(each.lack(periods.spans[place]) for place in pair) for each in readings)


def _notes(
    own: ChangeSetup, setup: ChangeSetup, labels: list[str], shared: Shared, is_part: bool = False
) -> list[Note]:
    """State the span in one note. What cannot be cut is a doubt, unless the user chose it.

    `is_part` says that a filter keeps a part of the file, which may well start or stop selling.
    """
    lacks = [f"{label} {lack}." for label, lack in zip(labels, shared.lacks, strict=True) if lack]
    sentences, choices = lacks, []
    if shared.kept is not None and setup.like_for_like:
        sentences = [shared.sentence]
        choices = [Choice("Compare them as they stand", {"like_for_like": False})]
    elif shared.kept is not None:
        choices = [Choice("Cut both to the span that they share", {"like_for_like": True})]

    doubts = []
    is_chosen = (own.before and own.after) or is_part or not setup.like_for_like
    if shared.doubt and (is_chosen or not shared.choices):
        sentences, choices = [*sentences, shared.doubt], [*choices, *shared.choices]
    elif shared.doubt:
        named = {"before": setup.before, "after": setup.after}
        others = [Choice(choice.label, named | dict(choice.options)) for choice in shared.choices]
        note = Note(shared.doubt, "assumption", choices=others)
        taken = Choice(f"{listing(labels)} as they stand", named)
        doubts = [note.in_doubt(f"{shared.doubt} What should be compared?", taken)]
    if not sentences:
        return doubts
    # The finding repeats the note, so it stands beside that only if the periods are still unlike.
    matters = bool(choices) and sentences != [shared.sentence]
    return [Note(" ".join(sentences), "span", matters=matters, choices=choices), *doubts]
