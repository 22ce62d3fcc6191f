"""The span of days that two periods share. An unfinished one would pass for a fall in volume."""

import re
from collections.abc import Sequence

import numpy as np

from shapdash import lexicon
from shapdash.change.calendars import MONTHS, ONE_DAY, Grain, Span, as_date, first_of, month_of
from shapdash.change.reach import Reach
from shapdash.words import count

_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_TIME_COLUMN = re.compile(
    "(order |invoice |fiscal |sale |posting |accounting |calendar |iso )?"
    + lexicon.pattern("date", "day", "week", "month", "quarter", "period")
    + "( ?(name|no|nr|num|number))?"
)
_PLAIN_PART = 0.05
"""Of a period's rows."""
_LONGEST_COUNTED = 100
"""In days. In a longer period, a working day more or less matters less than plain dates do."""


def names_time(header: object) -> bool:
    """Tell whether a header is one such as Month or Order date."""
    return _TIME_COLUMN.fullmatch(lexicon.in_words(str(header))) is not None


def shared_spans(periods: Sequence[Span], reaches: Sequence[Reach]) -> list[Span]:
    """Cut each of two periods to the part that both have rows for. That may be no days at all."""
    covered = [reach.covered(period) for period, reach in zip(periods, reaches, strict=True)]
    if covered == list(periods) or not all(span.days for span in covered):
        return covered
    if any(reach.is_monthly for reach in reaches):  # half a month's sales against its budget
        months = 3 if any(reach.is_quarterly for reach in reaches) else 1
        covered = [_in_whole(months, *each) for each in zip(covered, periods, strict=True)]
    elif _is_counted(periods, covered, reaches[1]):
        return _same_steps(periods, covered, reaches[1])
    return [
        covered[side].within(covered[1 - side].moved(periods[1 - side], periods[side]))
        for side in (0, 1)
    ]


def _in_whole(months: int, span: Span, period: Span) -> Span:
    """Shorten the cut ends of a period to whole months or quarters."""
    first = first_of((month_of(span.first - ONE_DAY) // months + 1) * months)
    last = first_of(month_of(span.last + ONE_DAY) // months * months) - ONE_DAY
    return Span(
        span.first if span.first == period.first else first,
        span.last if span.last == period.last else last,
    )


def _is_counted(periods: Sequence[Span], spans: Sequence[Span], reach: Reach) -> bool:
    """Tell whether to match weeks or working days, of which the same dates may hold one more."""
    if all(reach.weekdays) or periods[0] == periods[1] or periods[0].days <= 7:
        return False
    is_short = periods[0].days <= _LONGEST_COUNTED
    return reach.is_weekly or (is_short and not all(span.is_whole_months for span in spans))


def _same_steps(periods: Sequence[Span], covered: Sequence[Span], reach: Reach) -> list[Span]:
    """Give both periods the same run of weeks or working days, counted from their starts."""
    pairs = list(zip(periods, covered, strict=True))
    skipped = max(reach.steps(Span(period.first, span.first - ONE_DAY)) for period, span in pairs)
    reached = min(reach.steps(Span(period.first, span.last)) for period, span in pairs)
    spans = []
    for period in periods:
        steps = [skipped, reached - 1]
        first, last = np.busday_offset(period.first, steps, "forward", busdaycal=reach.open_days)
        spans.append(Span(first if skipped else period.first, last))
    return spans


def span_sentence(
    periods: Sequence[Span], spans: Sequence[Span], reach: Reach, grain: Grain | None
) -> str:
    """Say what two periods are cut to."""
    if spans[0] == spans[1]:
        return f"Both are cut to {spans[0].label}."
    if _is_counted(periods, spans, reach):
        if spans[0].first == periods[0].first:
            steps = count(reach.steps(spans[0]), reach.step_name).removeprefix("1 ")
            return f"Both {grain or 'period'}s are cut to their first {steps}."
    elif grain in ("week", "month", "year"):
        span = max(spans[::-1], key=lambda span: span.days if grain == "month" else 0)
        days = as_date(span.first), as_date(span.last)
        if grain == "week":
            ends = [_WEEKDAYS[day.weekday()] for day in days]
        elif grain == "month":
            ends = [f"day {day.day}" for day in days]
        elif span.is_whole_months:
            ends = [MONTHS[day.month - 1] for day in days]
        else:
            ends = [f"{day.day} {MONTHS[day.month - 1]}" for day in days]
        return f"Both {grain}s are cut to {' to '.join(dict.fromkeys(ends))}."
    return f"They are cut to {spans[0].label} and {spans[1].label}."


def matching_periods(reaches: Sequence[Reach]) -> list[Span] | None:
    """Work out the days of two periods that only have names, from the dates of their rows.

    They are the same days, as with a budget; or they lie whole weeks, months, quarters or years
    apart, and then begin or end alike. None if neither is so.
    """
    spans = [reach.span for reach in reaches]
    longer = int(spans[1].days > spans[0].days)
    full, short = spans[longer], spans[1 - longer]
    if 2 * short.within(full).days > short.days:
        return [Span(min(full.first, short.first), max(full.last, short.last))] * 2
    if full.days <= 7:
        weeks = int((short.first - full.first) / ONE_DAY) // 7
        options = [(full.days_later(7 * n), short.days_later(-7 * n)) for n in (weeks, weeks + 1)]
    else:
        length = next(
            months for months in (1, 3, 6, 12) if full.days <= 31 * months or months == 12
        )
        near = (month_of(short.first) - month_of(full.first)) // length * length
        options = [(full.months_later(n), short.months_later(-n)) for n in (near, near + length)]
    moved, back = max(options, key=lambda option: option[0].within(short).days)
    ends = abs(moved.first - short.first), abs(moved.last - short.last)
    is_yearly = full.days > 6 * 31
    if not moved.within(short).days or (min(ends) > 4 * ONE_DAY and not is_yearly):
        return None
    hulls = [
        Span(min(one.first, other.first), max(one.last, other.last))
        for one, other in ((full, back), (short, moved))
    ]
    return hulls[::-1] if longer else hulls


def missing(span: Span, other: Span, reaches: Sequence[Reach]) -> Span | None:
    """Find a hole in one period where another has rows. One that both have is a closed season."""
    least = _PLAIN_PART * reaches[1].rows_in(other)
    holes = reaches[0].holes(span)
    return next((h for h in holes if reaches[1].rows_in(h.moved(span, other)) > least), None)


def hole(
    labels: Sequence[str], spans: Sequence[Span], reaches: Sequence[Reach]
) -> tuple[str, list[Span]]:
    """Describe a hole in either period, and give both periods' days on the longer side of it."""
    for side in (1, 0):
        span, other = spans[side], spans[1 - side]
        gap = missing(span, other, [reaches[side], reaches[1 - side]])
        if gap:
            around = Span(span.first, gap.first - ONE_DAY), Span(gap.last + ONE_DAY, span.last)
            clear = max(around, key=lambda part: part.days)
            parts = [clear.moved(span, other), clear] if clear.days else []
            return f"{labels[side]} has no rows for {gap.label}.", parts if side else parts[::-1]
    return "", []


def is_far_fewer(rows: int, other: int) -> bool:
    """Tell whether a period has under half as many rows as another, which has some."""
    return 2 * rows < other and other >= 10


def empty_side(labels: list[str], filled: list[int]) -> str:
    """Say so if one of two columns side by side has many more gaps, as Actual may beside Budget."""
    short = int(np.argmin(filled))
    if filled[short] > 0.8 * filled[1 - short]:
        return ""
    return (
        f"{labels[short]} is filled in for {count(filled[short], 'row')}, and "
        f"{labels[1 - short]} for {filled[1 - short]:,}."
    )
