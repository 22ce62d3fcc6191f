"""The span that two named periods share, by a column that divides them: dates, or months."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from shapdash import lexicon
from shapdash.analyses.change.periods.timeline import Figures
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools, Ints
from shapdash.change import coverage
from shapdash.change.calendars import Span
from shapdash.change.periods import has_year, in_time, is_planned, value_label
from shapdash.dates import Dates, month_number
from shapdash.errors import InputError
from shapdash.notes import Choice
from shapdash.tables.values import answer_text
from shapdash.words import count, quoted, quoted_listing

_MOST_PARTS = 60
"""Of a period, such as its weeks."""
_PLAIN_PART = 0.08
_MOST_NAMED = 26


@dataclass(frozen=True, eq=False)
class Shared:
    """What two periods have in common, and what each of them lacks."""

    lacks: tuple[str, str] = ("", "")
    """At its start or its end, as in "has rows only to 3 Dec 2025"."""
    kept: Bools | None = None
    """The table's rows that are left by the cut, if one is possible."""
    sentence: str = ""
    spans: tuple[Span, ...] = ()
    doubt: str = ""
    """What no cut mends, such as a hole."""
    choices: list[Choice] = field(default_factory=list)
    """Fairer comparisons, in view of the doubt."""


def shared_parts(
    setup: ChangeSetup, table: ChangeTable, labels: list[str], sides: list[Figures]
) -> Shared | None:
    """Compare the two periods by a column of time within them. None if there is no such column."""
    taken = setup.period, setup.year, *setup.amounts, *setup.volumes
    names = [name for name in table.kinds if name not in taken and _may_be_time(name, table)]
    # The finest column tells most, but days of the month tell nothing beside months.
    names.sort(key=lambda name: (lexicon.is_word(name, "day"), -table.levels(name)))
    for name in names:
        dates = _dates_in(name, setup, table)
        if dates:
            found = _by_dates(dates, labels, sides, name)
        else:
            found = _by_labels(name, table, labels, sides)
        # Beside two years' sales, a date may say when a customer came. The first then ends early.
        is_other = found and setup.is_side_by_side and found.lacks[0] and not has_plan(labels)
        if found and not is_other:
            return found
    return None


def has_plan(labels: list[str]) -> bool:
    """Tell whether one of the periods is a budget or a forecast."""
    return any(map(is_planned, labels))


def _may_be_time(name: str, table: ChangeTable) -> bool:
    if table.kinds[name] == "date" or name in table.numbered_days or coverage.names_time(name):
        return True
    cells = table.frame[name].iloc[:24].dropna()
    return len(cells) > 0 and all(isinstance(cell, str) and month_number(cell) for cell in cells)


def _dates_in(name: str, setup: ChangeSetup, table: ChangeTable) -> Dates | None:
    year = table.year_beside(name)
    with suppress(InputError):  # dates that are unclear tell nothing
        dates = table.dates(name, "" if year == setup.period else year)
        return dates and dates.settled(setup.day_first)
    return None


def _by_dates(dates: Dates, labels: list[str], sides: list[Figures], name: str) -> Shared | None:
    found = [side.reach(dates) for side in sides]
    reaches = [reach.without_strays().without_partial_end() for reach in found if reach]
    if len(reaches) < 2 or any(map(_is_lump_sum, labels, [len(r.days) for r in reaches])):
        return None
    periods = coverage.matching_periods(reaches)
    if periods is None:
        days = [reach.span.days for reach in reaches]
        if min(days) >= (1 - _PLAIN_PART) * max(days) - 3:  # months differ by three days
            return None
        covers = f"{labels[0]} covers {count(days[0], 'day')} in {quoted(name)}"
        return Shared(doubt=f"{covers}, and {labels[1]} covers {days[1]:,}.")
    is_same_rows = (sides[0].rows & sides[1].rows).any()
    if periods[0] == periods[1] and not (has_plan(labels) or is_same_rows):
        return None  # such as dates of birth
    spans = coverage.shared_spans(periods, reaches)
    lacks = reaches[0].lack(periods[0]), reaches[1].lack(periods[1])
    doubt, _ = coverage.hole(labels, spans, reaches)
    if not any(lacks) or not all(span.days for span in spans):
        return Shared(lacks, doubt=doubt)
    is_within = spans[0].holds(dates.days) | spans[1].holds(dates.days) | np.isnat(dates.days)
    kept = np.append(is_within, True)[dates.codes]
    grain = "year" if abs(periods[1].first - periods[0].first) > np.timedelta64(360, "D") else None
    is_yearly = grain and max(period.days for period in periods) <= 366
    sentence = coverage.span_sentence(periods, spans, reaches[1], "year" if is_yearly else None)
    return Shared(lacks, kept, sentence, doubt=doubt)


def _is_lump_sum(label: str, parts: int) -> bool:
    """Tell whether a budget stands under one date or month, which may be for the whole year."""
    return is_planned(label) and parts == 1


def _by_labels(
    name: str, table: ChangeTable, labels: list[str], sides: list[Figures]
) -> Shared | None:
    if not 1 < table.levels(name) <= _MOST_PARTS:
        return None
    codes, values = table.items([name])
    texts = [value_label(value) for value in values]
    parts = in_time([t for t in dict.fromkeys(texts) if month_number(t) or re.search(r"\d", t)])
    places = np.array([parts.index(text) if text in parts else -1 for text in texts])
    has_part = [_filled(side, places[codes], len(parts)) for side in sides]
    both, either = has_part[0] & has_part[1], has_part[0] | has_part[1]
    # The weeks of January and of February have one in common, but are not the same weeks.
    is_nested = any((has == either).all() for has in has_part)
    is_yearly = all(map(has_year, labels)) and not any(re.search(r"\D{3} ", t) for t in labels)
    if not both.any() or not (is_nested or is_yearly or has_plan(labels)):
        return None
    if any(map(_is_lump_sum, labels, [int(has.sum()) for has in has_part])):
        return None

    first, last = _shared_run(has_part, either)
    if lexicon.is_word(name, "day") and last + 1 >= 28 and first == 0:
        return Shared()  # a short month is whole
    is_shared = (np.arange(len(parts)) >= first) & (np.arange(len(parts)) <= last)
    lacks = [_lack(name, parts, either & ~has & ~is_shared) for has in has_part]
    shared = Shared((lacks[0], lacks[1]))
    if any(lacks):
        ends = " to ".join(dict.fromkeys([parts[first], parts[last]]))
        span = f"{name} {ends}" if parts[first].isdigit() else ends
        kept = np.append(is_shared, True)[places][codes]
        shared = replace(shared, kept=kept, sentence=f"Both are cut to {span}.")
    for label, has, other in zip(labels, has_part, has_part[::-1], strict=True):
        holes = is_shared & other & ~has
        if other[is_shared].all() and _PLAIN_PART <= holes.sum() / is_shared.sum() <= 0.5:
            is_in_both = np.append(~holes, True)[places]
            choices = keeping(name, list(values), is_in_both)
            return replace(shared, doubt=f"{label} {_lack(name, parts, holes)}.", choices=choices)
    return shared


def _filled(side: Figures, codes: Ints, size: int) -> Bools:
    """Mark the parts that have a figure. Months to come are often empty, or 0."""
    rows, sizes = side.counted(codes, size)
    is_over = np.cumsum(sizes[::-1])[::-1] == 0
    return np.asarray((rows > 0) & ~is_over)


def _shared_run(has_part: list[Bools], either: Bools) -> tuple[int, int]:
    """Find the first and last parts to keep. Sparse rows miss some by chance, at the ends too."""
    first, last = np.flatnonzero(either)[[0, -1]].tolist()
    whole = first, last
    for has in has_part:
        filled = np.flatnonzero(has)
        gaps = np.diff(filled) - 1
        pause = gaps.max() if np.count_nonzero(gaps) > 1 else 0
        if filled[0] - whole[0] > pause:
            first = max(first, int(filled[0]))
        if whole[1] - filled[-1] > pause:
            last = min(last, int(filled[-1]))
    return first, last


def _lack(name: str, parts: list[str], is_missing: Bools) -> str:
    missing = [part for part, is_gone in zip(parts, is_missing, strict=True) if is_gone]
    return f"has nothing for {quoted_listing(missing, 4)} in {quoted(name)}" if missing else ""


def keeping(name: str, values: list[object], is_kept: Bools) -> list[Choice]:
    """Offer to keep the values that both periods have, by the shorter of the two lists."""
    if is_kept.all() or not is_kept.any() or min(is_kept.sum(), (~is_kept).sum()) > _MOST_NAMED:
        return []
    way, is_listed = ("only", is_kept) if is_kept.mean() < 0.5 else ("without", ~is_kept)
    listed = [answer_text(values[place]) for place in np.flatnonzero(is_listed)]
    return [Choice(f"Only the values of {name} that both have", {way: {name: listed}})]


def filled_so_far(labels: list[str], sides: list[Figures]) -> Shared | None:
    """Cut Budget and Actual, side by side, where only the last rows of Actual are still empty."""
    budget, actual = sides[0].rows, sides[1].rows
    if not is_planned(labels[0]) or is_planned(labels[1]) or not actual.any():
        return None
    kept = np.arange(len(actual)) <= np.flatnonzero(actual)[-1]
    waiting = int(np.count_nonzero(budget & ~kept))
    if waiting < 2 or (budget & kept & ~actual).any():
        return None
    sentence = f"The last {waiting:,} rows are left out, since {labels[1]} is still empty there."
    return Shared(("", f"is empty in the last {waiting:,} rows"), kept, sentence)
