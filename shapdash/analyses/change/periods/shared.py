"""What two periods have in common, and the fairer comparisons to offer if that is in doubt."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from shapdash.analyses.change.periods.timeline import Entries
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools
from shapdash.change import coverage
from shapdash.change.calendars import Span
from shapdash.change.periods import Periods, is_planned
from shapdash.notes import Choice, Note
from shapdash.tables.values import answer_text
from shapdash.words import listing

_MOST_NAMED = 26


@dataclass(frozen=True, eq=False)
class Shared:
    """What two periods have in common, and what each of them lacks."""

    lacks: tuple[str, str] = ("", "")
    """At its start or its end, as in "has figures only for Jan–Jun 2025"."""
    kept: Bools | None = None
    """The table's rows that are left by the cut, if one is possible."""
    sentence: str = ""
    spans: tuple[Span, ...] = ()
    doubt: str = ""
    """What no cut mends, such as a hole."""
    choices: list[Choice] = field(default_factory=list)
    """Fairer comparisons, in view of the doubt."""


class Assessment(NamedTuple):
    """How complete a table's periods are."""

    shared: Shared
    """Of the two that are compared."""
    incomplete: dict[int, str]
    """By place, what any period lacks."""
    notes: list[Note]


def has_plan(labels: list[str]) -> bool:
    """Tell whether one of the periods is a budget or a forecast."""
    return any(map(is_planned, labels))


def far_fewer(periods: Periods, place: int) -> str:
    """Say so if the last period has under half as many rows as the one before it."""
    if place == 0 or place != len(periods.labels) - 1:
        return ""
    rows = [int(np.count_nonzero(periods.codes == each)) for each in (place - 1, place)]
    return "has far fewer rows" if coverage.is_far_fewer(rows[1], rows[0]) else ""


def by_size(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> Shared:
    """Doubt a period with far fewer rows than the other, where nothing shows what it covers."""
    labels = [periods.labels[place] for place in pair]
    if has_plan(labels) or setup.per_unit:  # a budget has few rows, and an average needs no more
        return Shared()
    sides = [Entries.of(setup, table).among(periods.codes == place) for place in pair]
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
    choices = [*items_of_both(setup, table, sides), *earlier_pair(periods, pair, thin)]
    return Shared(doubt=doubt, choices=choices)


def items_of_both(setup: ChangeSetup, table: ChangeTable, sides: list[Entries]) -> list[Choice]:
    """Offer to keep the items that have a figure in both periods."""
    if not setup.by or len(setup.by) > 1:
        return []
    codes, items = table.items(setup.by)
    before, after = (side.counted(codes, len(items))[0] > 0 for side in sides)
    return keeping(setup.by[0], list(items[before | after]), (before & after)[before | after])


def earlier_pair(periods: Periods, pair: tuple[int, int], unfit: list[int]) -> list[Choice]:
    """Offer the last two periods that are not in doubt."""
    places = sorted(set(range(max(pair) + 1)) - set(unfit))
    if len(places) < 2 or tuple(places[-2:]) == pair:
        return []
    before, after = (periods.labels[place] for place in places[-2:])
    return [Choice(listing([before, after]), {"before": before, "after": after})]


def keeping(name: str, values: list[object], is_kept: Bools) -> list[Choice]:
    """Offer to keep the values that both periods have, by the shorter of the two lists."""
    if is_kept.all() or not is_kept.any() or min(is_kept.sum(), (~is_kept).sum()) > _MOST_NAMED:
        return []
    way, is_listed = ("only", is_kept) if is_kept.mean() < 0.5 else ("without", ~is_kept)
    listed = [answer_text(values[place]) for place in np.flatnonzero(is_listed)]
    return [Choice(f"Only the values of {name} that both have", {way: {name: listed}})]
