"""The two periods of a column of dates that a kind of comparison leads to."""

from dataclasses import replace

from shapdash.analyses.change.periods.choices import COMPARISONS, Comparison
from shapdash.analyses.change.periods.timeline import Timeline, reach_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.calendars import (
    ONE_DAY,
    Calendar,
    Grain,
    Span,
    is_range,
    month_of,
    read_period,
    read_span,
)
from shapdash.errors import InputError
from shapdash.lexicon import has_word
from shapdash.words import quoted

_LEAST_SHARED: dict[Grain, int] = {"year": 28, "quarter": 28, "month": 7, "week": 3}
"""In days. Less than this is too little to compare unasked."""


class NoSuchComparison(InputError):
    """The dates do not allow a kind of comparison."""


def likely_comparison(setup: ChangeSetup, table: ChangeTable) -> tuple[Grain, Comparison] | None:
    """Take years if they share enough, since seasons cannot distort them; else shorter ones."""
    finest = _finest_grain(setup, table)
    if setup.compare in ("year_ago", "last_12_months"):
        return finest, setup.compare
    years = _timeline(setup, table, "year")
    is_standing = has_word(setup.amount or "", "standing")
    if is_standing and years.reach.is_monthly and not setup.compare:
        return finest, "previous"
    has_enough = years.shared_days(years.begun[-2:]) >= _LEAST_SHARED["year"]
    if setup.compare == "year_to_date" or (has_enough and setup.compare is None):
        return "year", "year_to_date"
    if len(years.whole) > 1:
        return "year", "previous"
    grains: list[Grain] = [finest] if years.reach.is_monthly else [finest, "week"]
    for grain in grains:
        timeline = _timeline(setup, table, grain)
        shared = timeline.shared_days(timeline.begun[-2:])
        if len(timeline.whole) > 1 or shared >= _LEAST_SHARED[grain]:
            return grain, "previous"
    return None


def _finest_grain(setup: ChangeSetup, table: ChangeTable) -> Grain:
    """Take months, unless the figures are for quarters, or weeks, of which a month has 4 or 5."""
    reach = reach_of(setup, table)
    if reach.is_quarterly or table.settled_dates(setup).finest == "quarter":
        return "quarter"
    return "week" if reach.is_weekly else "month"


def _timeline(setup: ChangeSetup, table: ChangeTable, grain: Grain) -> Timeline:
    return Timeline.of(setup, table, Calendar(grain, setup.first_month))


def with_latest(setup: ChangeSetup, table: ChangeTable, grain: Grain) -> ChangeSetup:
    """Fill in the periods that the setup leaves open."""
    setup = replace(setup, every=grain, compare=setup.compare or "previous")
    if is_range(setup.before) or is_range(setup.after):
        return _with_other_range(setup, table)
    if setup.compare == "last_12_months":
        return _with_twelve_months(setup, table)
    if setup.compare == "year_to_date" and setup.after and grain != "year":
        years, last = Calendar("year", setup.first_month), _span(setup.after, setup).last
        span = Span(years.span(years.number(last)).first, last)
        return replace(setup, before=span.months_later(-12).text, after=span.text)
    if setup.compare == "year_to_date":
        setup, grain = replace(setup, every="year"), "year"
    timeline = _timeline(setup, table, grain)
    before, after = map(timeline.calendar.label, _latest_pair(setup, timeline))
    return replace(setup, before=setup.before or before, after=setup.after or after)


def _latest_pair(setup: ChangeSetup, timeline: Timeline) -> tuple[int, int]:
    calendar, begun, whole = timeline.calendar, timeline.begun, timeline.whole
    candidates = whole if len(whole) > 1 and setup.compare != "year_to_date" else begun
    named = read_period(setup.after or "", setup.first_month)
    if named:
        earlier = [number for number in begun if number < named[1]]
        candidates = [*(earlier or [named[1] - 1]), named[1]]
    if len(candidates) < 2:
        found = f"only {quoted(calendar.label(begun[0]))}" if begun else "none"
        raise NoSuchComparison(f"Two periods are needed, but {quoted(setup.period)} has {found}.")
    *_, before, after = candidates
    if setup.compare == "year_ago":
        if not named and calendar.year_before(after) not in begun:
            after = begun[-1]  # in the file's thirteenth month, only that has a match
        before = calendar.year_before(after)
        if before not in begun:
            raise _too_short(setup, timeline)
    is_moving = not (setup.before or setup.after)
    if is_moving and setup.like_for_like and not timeline.shared_days([before, after]):
        raise NoSuchComparison(
            f"{calendar.label(before)} and {calendar.label(after)} share no days, since "
            f"{quoted(setup.period)} covers only {timeline.reach.span.label}. Choose other periods."
        )
    return before, after


def _with_twelve_months(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Take the twelve months up to the last whole one, and the twelve before them."""
    months = _timeline(setup, table, "month")
    if not months.whole:
        raise _too_short(setup, months)
    last = months.whole[-1]
    if setup.after:
        last = month_of(_span(setup.after, setup).last)
    elif months.reach.is_quarterly:
        last += 2 - last % 3
    after = Span.of_months(last - 11, 12)
    before = after.months_later(-12)
    if not months.own.rows_in(before):
        raise _too_short(setup, months)
    return replace(setup, before=setup.before or before.text, after=after.text)


def _with_other_range(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Match a range with the same dates a year away; failing those, with the days next to it."""
    span = _span(setup.after or setup.before or "", setup)
    way = -1 if setup.after else 1
    other = span.months_later(12 * way)
    is_apart = not other.within(span).days
    if not (is_apart and reach_of(setup, table).rows_in(other)):
        months = month_of(span.last + ONE_DAY) - month_of(span.first)
        is_monthly = span.is_whole_months
        other = span.months_later(months * way) if is_monthly else span.days_later(span.days * way)
    before, after = setup.before or other.text, setup.after or other.text
    return replace(setup, before=before, after=after, compare=None)


def _span(label: str, setup: ChangeSetup) -> Span:
    return read_span(label, setup.first_month)


def _too_short(setup: ChangeSetup, timeline: Timeline) -> NoSuchComparison:
    return NoSuchComparison(
        f"{quoted(setup.period)} covers {timeline.own.span.label}, which does not allow this "
        f"comparison: {COMPARISONS[setup.compare].lower()}."
    )
