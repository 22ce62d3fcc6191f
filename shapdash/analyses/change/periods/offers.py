"""The kinds of comparison that a file allows, each named by the periods that it leads to."""

from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from shapdash.analyses.change.periods.choices import Comparison, Length
from shapdash.analyses.change.periods.guess import lengths, with_periods_chosen
from shapdash.analyses.change.periods.latest import NoSuchComparison
from shapdash.analyses.change.periods.timeline import Timeline, reach_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.calendars import MONTHS, Calendar, as_date, is_range, read_period, read_span
from shapdash.change.periods import year_earlier

Kind: TypeAlias = tuple[Length | None, Comparison | None]
_KINDS: tuple[Kind, ...] = (
    ("year", "year_to_date"),
    ("year", "previous"),
    ("quarter", "previous"),
    ("quarter", "year_ago"),
    ("month", "previous"),
    ("month", "year_ago"),
    ("week", "previous"),
    ("week", "year_ago"),
    ("month", "last_12_months"),
)
_KINDS_OF_VALUES: tuple[Kind, ...] = (("value", None), ("value", "year_ago"))


def kind_of(setup: ChangeSetup) -> Kind:
    """Tell the kind of comparison that was chosen for a setup whose periods move on."""
    if setup.compare == "last_12_months":
        return "month", setup.compare
    is_plain = setup.every == "value" and setup.compare != "year_ago"
    return setup.every, None if is_plain else setup.compare


def kind_like(fixed: ChangeSetup) -> Kind:
    """Find the kind of comparison that is most like two fixed periods."""
    if is_range(fixed.before) or is_range(fixed.after):
        return None, None
    if fixed.every == "year":
        return "year", "year_to_date"
    is_year_ago = fixed.before == year_earlier(fixed.after or "")
    return fixed.every, "year_ago" if is_year_ago else None


def offers(setup: ChangeSetup, table: ChangeTable, current: Kind | None) -> dict[Kind, str]:
    """Give a title to each comparison that can be made. Of two that are alike, one is enough."""
    allowed = lengths(setup, table)
    kinds = _KINDS_OF_VALUES if allowed == ["value"] else _KINDS
    found: dict[tuple[str | None, str | None], tuple[Kind, str]] = {}
    for kind in dict.fromkeys([*kinds, *filter(None, [current])]):
        if kind[0] not in allowed and kind != current:
            continue
        with suppress(NoSuchComparison):
            chosen = with_periods_chosen(replace(setup.moving(*kind), is_stated=True), table)
            pair = chosen.before, chosen.after
            if kind == current or (pair not in found and _is_sound(chosen, table)):
                found[pair] = kind, _title(chosen, table)
    return dict(found.values())


def _is_sound(setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether the earlier period is whole, or else much of the year is shared."""
    if setup.every == "value":
        return True
    if setup.every == "month" and reach_of(setup, table).is_quarterly:
        return setup.compare == "last_12_months"
    assert setup.every
    timeline = Timeline.of(setup, table, Calendar(setup.every, setup.first_month))
    lack = timeline.reach.lack(read_span(setup.before or "", setup.first_month))
    return not lack or setup.compare == "year_to_date"


def _title(setup: ChangeSetup, table: ChangeTable) -> str:
    before, after = setup.before or "", setup.after or ""
    if setup.compare == "last_12_months":
        return "Last 12 months"
    periods = [read_period(label, setup.first_month) for label in (before, after)]
    if setup.every == "value" or not (periods[0] and periods[1]):
        return f"{after} with {before}"
    calendar, number = periods[1]
    if calendar.grain == "year":
        is_unfinished = Timeline.of(setup, table, calendar).reach.lack(calendar.span(number))
        return f"{after} with {before}{', year to date' if is_unfinished else ''}"
    if setup.compare == "year_ago":
        return f"{_short(calendar, number)} with {_short(calendar, number)} last year"
    if number - periods[0][1] > 1:
        return f"{after} with {before}"
    return f"{_short(calendar, number)} with {_short(calendar, number - 1)}"


def _short(calendar: Calendar, number: int) -> str:
    """Name a period without its year."""
    if calendar.grain == "month":
        return MONTHS[as_date(calendar.span(number).first).month - 1]
    name = calendar.label(number).split()[0]
    return f"Week {int(name[1:])}" if calendar.grain == "week" else name
