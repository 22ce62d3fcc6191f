"""A period that is not over would pass for a fall. Cut both to the span that they share, or ask."""

from dataclasses import replace

import numpy as np

from shapdash.analyses.change.periods.choices import COMPARISONS
from shapdash.analyses.change.periods.parts import (
    Shared,
    filled_so_far,
    has_plan,
    keeping,
    shared_parts,
)
from shapdash.analyses.change.periods.timeline import Figures, Timeline, reach_of, yardstick
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import coverage, side_by_side
from shapdash.change.calendars import Calendar, Span
from shapdash.change.periods import Periods
from shapdash.notes import Choice, Note
from shapdash.words import count, listing

_SLIGHT, _PLAIN, _LARGE = 0.015, 0.09, 0.15
"""Differences between the lengths of two periods."""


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
    sides = [Figures.of(setup, basis, side) for side in (0, 1)]
    shared = shared_parts(setup, basis, labels, sides) or filled_so_far(labels, sides)
    if shared is None:
        sides = [Figures.of(setup, table, side) for side in (0, 1)]
        # Between two years, an empty cell is an item that came or went.
        is_telling = has_plan(labels) or not setup.by
        doubt = coverage.empty_side(labels, [int(side.rows.sum()) for side in sides])
        shared = Shared(doubt=doubt, choices=_items_of_both(setup, table, sides))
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
    assess = _by_dates if periods.dates else _by_values
    shared, incomplete, further = assess(setup, table, periods, pair)
    if shared.kept is not None and setup.like_for_like:
        kept = shared.kept | ~np.isin(periods.codes, pair)
        if len(set(pair) & set(np.flatnonzero(np.bincount(periods.codes[kept] + 1)) - 1)) < 2:
            shared = replace(shared, kept=None)  # none of the filter's rows would be left
    passed_over = {
        place: Note(f"{periods.labels[place]} is left out: it {lack}.", "left out")
        for place, lack in sorted(incomplete.items())
    }
    periods = replace(periods, incomplete=passed_over)
    notes = [*_notes(own, setup, labels, shared, yardstick(setup, table) is not table), *further]
    if own.after is None and max(pair) + 1 in incomplete:
        notes.append(passed_over[max(pair) + 1])
    if shared.kept is not None and setup.like_for_like:
        periods = periods.cut(kept, dict(zip(pair, shared.spans, strict=False)))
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
    return [Note(" ".join(sentences), "span", matters=bool(choices), choices=choices), *doubts]


def _by_dates(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> tuple[Shared, dict[int, str], list[Note]]:
    """Find what two spans of days share, what each period lacks, and any further notes."""
    assert periods.dates
    timeline = Timeline.of(setup, table, periods.calendar or Calendar("year"))
    reach, labels = timeline.reach, [periods.labels[place] for place in pair]
    lacks = {place: reach.lack(span) for place, span in enumerate(periods.spans)}
    whole = [periods.spans[place] for place in pair]
    shared = Shared((lacks[pair[0]], lacks[pair[1]]))

    spans = coverage.shared_spans(whole, [reach] * 2)
    if spans != whole and all(span.days for span in spans):
        days = periods.dates.days
        is_kept = spans[0].holds(days) | spans[1].holds(days)
        is_cut = (whole[0].holds(days) | whole[1].holds(days)) & ~is_kept
        grain = periods.calendar.grain if periods.calendar else None
        sentence = coverage.span_sentence(whole, spans, reach, grain)
        kept = np.append(is_kept, False)[periods.dates.codes]
        shared = replace(shared, kept=kept, sentence=sentence, spans=tuple(spans))
        if not is_cut.any() and spans[0].days > (1 - _LARGE) * whole[0].days:
            shared = Shared(spans=tuple(spans))  # both close for Christmas
    compared = list(shared.spans) if shared.spans and setup.like_for_like else whole

    if shared.kept is not None or not any(shared.lacks):
        doubt, clear = coverage.hole(labels, list(shared.spans) or whole, [timeline.own] * 2)
        shared = replace(shared, doubt=doubt, choices=_ranges(clear))
    is_one_step = all(np.count_nonzero(span.holds(reach.days)) == 1 for span in whole)
    if is_one_step and not shared.doubt:
        shared = _by_size(setup, table, periods, pair)
        lacks[pair[1]] = lacks[pair[1]] or _far_fewer(periods, pair[1])
    elif shared.doubt:
        holed = [place for place in pair if reach.holes(periods.spans[place])]
        shared.choices.extend(_earlier_pair(periods, pair, [*holed, *filter(lacks.get, lacks)]))
    for place, span in enumerate(periods.spans):
        lacks[place] = lacks[place] or _hole_beside(timeline, span, periods.spans, place)
    notes = [*timeline.notes, *_lengths(setup, timeline, labels, compared, shared)]
    return shared, {place: lack for place, lack in lacks.items() if lack}, notes


def _hole_beside(timeline: Timeline, span: Span, spans: tuple[Span, ...], place: int) -> str:
    """Say where a period has a hole that the one before it has not."""
    if place == 0 or place < len(spans) - 40:  # only the latest periods are ever charted
        return ""
    missing = coverage.missing(span, spans[place - 1], [timeline.reach] * 2)
    return f"has no rows for {missing.label}" if missing else ""


def _ranges(spans: list[Span]) -> list[Choice]:
    if not spans:
        return []
    options = {"before": spans[0].text, "after": spans[1].text}
    return [Choice(listing([span.label for span in spans]), options)]


def _lengths(
    setup: ChangeSetup, timeline: Timeline, labels: list[str], spans: list[Span], shared: Shared
) -> list[Note]:
    """Say so if one period has more days than the other. A plain difference is in the finding."""
    steps = [timeline.reach.steps(span) for span in spans]
    difference = abs(steps[1] - steps[0]) / max(*steps, 1)
    is_uneven = any(shared.lacks) and list(shared.spans) != spans
    least = _SLIGHT if timeline.reach.is_dense else _LARGE
    if setup.per_unit or is_uneven or difference < least:
        return []
    length = count(steps[0], timeline.reach.step_name)
    sentence = f"{labels[0]} has {length}, and {labels[1]} has {steps[1]:,}."
    return [Note(sentence, "span" if difference > _PLAIN else "method")]


def _by_values(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> tuple[Shared, dict[int, str], list[Note]]:
    """Find what two named periods share, and what those and the first and last ones lack."""
    basis = yardstick(setup, table)
    figures, in_basis = Figures.of(setup, basis), basis.periods(setup)

    def shared_by(places: tuple[int, int]) -> Shared | None:
        labels = [periods.labels[place] for place in places]
        sides = [figures.among(in_basis.codes == in_basis.find(label)) for label in labels]
        return shared_parts(setup, basis, labels, sides)

    size = len(periods.labels)
    found = {places: shared_by(places) for places in {(0, 1), (size - 2, size - 1), pair}}
    incomplete: dict[int, str] = {}
    for places, each in found.items():
        lacks = each.lacks if each else ("", _far_fewer(periods, places[1]))
        incomplete |= {place: lack for place, lack in zip(places, lacks, strict=True) if lack}
    _, sizes = figures.counted(in_basis.codes, len(in_basis.labels))
    for place in range(size - 1, max(pair), -1):
        if sizes[in_basis.find(periods.labels[place]) :].any():
            break
        incomplete[place] = "has no figures yet"

    shared = found[pair] or _by_size(setup, table, periods, pair)
    if shared.kept is not None:
        shared = replace(shared, kept=table.own_rows(shared.kept, basis))
    if shared.doubt and not shared.choices:
        shared.choices.extend(_earlier_pair(periods, pair, [pair[1], *incomplete]))
    return shared, incomplete, []


def _far_fewer(periods: Periods, place: int) -> str:
    """Say so if the last period has under half as many rows as the one before it."""
    if place == 0 or place != len(periods.labels) - 1:
        return ""
    rows = [int(np.count_nonzero(periods.codes == each)) for each in (place - 1, place)]
    return "has far fewer rows" if coverage.is_far_fewer(rows[1], rows[0]) else ""


def _by_size(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> Shared:
    """Doubt a period with far fewer rows than the other, where nothing shows what it covers."""
    labels = [periods.labels[place] for place in pair]
    if has_plan(labels) or setup.per_unit:  # a budget has few rows, and an average needs no more
        return Shared()
    sides = [Figures.of(setup, table).among(periods.codes == place) for place in pair]
    rows = [int(np.count_nonzero(side.rows)) for side in sides]
    short = int(np.argmin(rows))
    if not coverage.is_far_fewer(rows[short], rows[1 - short]):
        return Shared()
    doubt = (
        f"{labels[short]} has far fewer rows than {labels[1 - short]}: {rows[short]:,} against "
        f"{rows[1 - short]:,}."
    )
    counts = np.bincount(periods.codes + 1, minlength=len(periods.labels) + 1)[1:]
    thin = [pair[short], *np.flatnonzero(2 * counts < max(rows)).tolist()]
    choices = [*_items_of_both(setup, table, sides), *_earlier_pair(periods, pair, thin)]
    return Shared(doubt=doubt, choices=choices)


def _items_of_both(setup: ChangeSetup, table: ChangeTable, sides: list[Figures]) -> list[Choice]:
    """Offer to keep the items that have a figure in both periods."""
    if not setup.by or len(setup.by) > 1:
        return []
    codes, items = table.items(setup.by)
    before, after = (side.counted(codes, len(items))[0] > 0 for side in sides)
    return keeping(setup.by[0], list(items[before | after]), (before & after)[before | after])


def _earlier_pair(periods: Periods, pair: tuple[int, int], unfit: list[int]) -> list[Choice]:
    """Offer the last two periods that are not in doubt."""
    places = sorted(set(range(max(pair) + 1)) - set(unfit))
    if len(places) < 2 or tuple(places[-2:]) == pair:
        return []
    before, after = (periods.labels[place] for place in places[-2:])
    return [Choice(listing([before, after]), {"before": before, "after": after})]
