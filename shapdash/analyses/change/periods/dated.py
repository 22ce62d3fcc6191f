"""The span that two periods of a column of dates share."""

from dataclasses import replace

import numpy as np

from shapdash.analyses.change.periods.shared import (
    Assessment,
    Shared,
    by_size,
    earlier_pair,
    far_fewer,
)
from shapdash.analyses.change.periods.timeline import Timeline
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import coverage
from shapdash.change.calendars import Calendar, Span
from shapdash.change.periods import Periods
from shapdash.change.reach import Reach
from shapdash.notes import Choice, Note
from shapdash.words import count, listing

_SLIGHT, _PLAIN, _LARGE = 0.015, 0.09, 0.15
"""Differences between the lengths of two periods."""
_MOST_CHARTED = 40


def assess_dates(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> Assessment:
    """Find what two spans of days share, what each period lacks, and any further notes."""
    timeline = Timeline.of(setup, table, periods.calendar or Calendar("year"))
    reach, labels = timeline.reach, [periods.labels[place] for place in pair]
    lacks = {place: reach.lack(span) for place, span in enumerate(periods.spans)}
    whole = [periods.spans[place] for place in pair]
    shared = _cut(periods, whole, reach)
    compared = list(shared.spans) if shared.spans and setup.like_for_like else whole

    if shared.kept is not None or not any(shared.lacks):
        doubt, clear = coverage.hole(labels, list(shared.spans) or whole, [timeline.own] * 2)
        shared = replace(shared, doubt=doubt, choices=_ranges(clear))
    is_one_step = all(np.count_nonzero(span.holds(reach.days)) == 1 for span in whole)
    if is_one_step and not shared.doubt:
        shared = by_size(setup, table, periods, pair)
        lacks[pair[1]] = lacks[pair[1]] or far_fewer(periods, pair[1])
    elif shared.doubt:
        holed = [place for place in pair if reach.holes(periods.spans[place])]
        shared.choices.extend(earlier_pair(periods, pair, [*holed, *filter(lacks.get, lacks)]))
    for place, span in enumerate(periods.spans):
        lacks[place] = lacks[place] or _hole_beside(timeline, span, periods.spans, place)
    notes = [*timeline.notes, *_lengths(setup, timeline, labels, compared, shared)]
    return Assessment(shared, {place: lack for place, lack in lacks.items() if lack}, notes)


def _cut(periods: Periods, whole: list[Span], reach: Reach) -> Shared:
    """Find the rows that are left once two periods begin and end alike."""
    assert periods.dates
    lacks = reach.lack(whole[0]), reach.lack(whole[1])
    spans = coverage.shared_spans(whole, [reach] * 2)
    if spans == whole or not all(span.days for span in spans):
        return Shared(lacks)
    days = periods.dates.days
    is_kept = spans[0].holds(days) | spans[1].holds(days)
    is_cut = (whole[0].holds(days) | whole[1].holds(days)) & ~is_kept
    if not is_cut.any() and spans[0].days > (1 - _LARGE) * whole[0].days:
        return Shared(spans=tuple(spans))  # both close for Christmas
    grain = periods.calendar.grain if periods.calendar else None
    sentence = coverage.span_sentence(whole, spans, reach, grain)
    return Shared(lacks, np.append(is_kept, False)[periods.dates.codes], sentence, tuple(spans))


def _hole_beside(timeline: Timeline, span: Span, spans: tuple[Span, ...], place: int) -> str:
    """Say where a period has a hole that the one before it has not."""
    if place == 0 or place < len(spans) - _MOST_CHARTED:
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
