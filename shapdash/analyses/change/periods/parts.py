"""The span that two named periods share, by a column that divides them: dates, or months."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from shapdash import lexicon
from shapdash.analyses.change.periods.shared import (
    Assessment,
    Shared,
    by_size,
    earlier_pair,
    far_fewer,
    has_plan,
    keeping,
)
from shapdash.analyses.change.periods.timeline import Entries, yardstick
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools, Ints
from shapdash.change import coverage
from shapdash.change.periods import Periods, has_year, in_time, is_planned, value_label
from shapdash.change.reach import falls_short
from shapdash.dates import Dates, month_number
from shapdash.errors import InputError
from shapdash.words import count, quoted, quoted_listing

_MOST_PARTS = 60
"""Of a period, such as its weeks."""
_PLAIN_PART = 0.08


def assess_values(
    setup: ChangeSetup, table: ChangeTable, periods: Periods, pair: tuple[int, int]
) -> Assessment:
    """Find what two named periods share, and what those and the first and last ones lack."""
    basis = yardstick(setup, table)
    figures, in_basis = Entries.of(setup, basis), basis.periods(setup)

    def shared_by(places: tuple[int, int]) -> Shared | None:
        labels = [periods.labels[place] for place in places]
        sides = [figures.among(in_basis.codes == in_basis.find(label)) for label in labels]
        return shared_parts(setup, basis, labels, sides)

    size = len(periods.labels)
    found = {places: shared_by(places) for places in {(0, 1), (size - 2, size - 1), pair}}
    incomplete: dict[int, str] = {}
    for places, each in found.items():
        lacks = each.lacks if each else ("", far_fewer(periods, places[1]))
        incomplete |= {place: lack for place, lack in zip(places, lacks, strict=True) if lack}
    if size - 1 > max(pair) and table.has_times_of_day(periods.column):
        incomplete.setdefault(size - 1, "may not be over")
    _, sizes = figures.counted(in_basis.codes, len(in_basis.labels))
    for place in range(size - 1, max(pair), -1):
        if sizes[in_basis.find(periods.labels[place]) :].any():
            break
        incomplete[place] = "has no figures yet"

    shared = found[pair] or by_size(setup, table, periods, pair)
    if shared.kept is not None:
        shared = replace(shared, kept=table.own_rows(shared.kept, basis))
    if shared.doubt and not shared.choices:
        shared.choices.extend(earlier_pair(periods, pair, [pair[1], *incomplete]))
    return Assessment(shared, incomplete, [])


def shared_parts(
    setup: ChangeSetup, table: ChangeTable, labels: list[str], sides: list[Entries]
) -> Shared | None:
    """Compare the two periods by a column of time within them. None if there is no such column."""
    taken = setup.period, setup.year, *setup.amounts, *setup.volumes
    names = [name for name in table.kinds if name not in taken and _may_be_time(name, table)]
    # The finest column tells most, but days of the month tell nothing beside months.
    names.sort(key=lambda n: (lexicon.is_word(n, "day"), -min(table.levels(n), _MOST_PARTS + 1)))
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


def _by_dates(dates: Dates, labels: list[str], sides: list[Entries], name: str) -> Shared | None:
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
    kept = np.ones(len(dates.codes), dtype=bool)
    for side, span in zip(sides, spans, strict=True):
        is_outside = ~span.holds(dates.days) & ~np.isnat(dates.days)
        kept &= ~(side.rows & np.append(is_outside, False)[dates.codes])
    is_yearly = all(300 < period.days <= 366 for period in periods)
    sentence = coverage.span_sentence(periods, spans, reaches[1], "year" if is_yearly else None)
    return Shared(lacks, kept, sentence, doubt=doubt)


def _is_lump_sum(label: str, parts: int) -> bool:
    """Tell whether a budget stands under one date or month, which may be for the whole year."""
    return is_planned(label) and parts == 1


def _by_labels(
    name: str, table: ChangeTable, labels: list[str], sides: list[Entries]
) -> Shared | None:
    if not 1 < table.levels(name) <= _MOST_PARTS:
        return None
    codes, values = table.items([name])
    texts = [value_label(value) for value in values]
    parts = in_time([t for t in dict.fromkeys(texts) if month_number(t) or re.search(r"\d", t)])
    places = np.array([parts.index(text) if text in parts else -1 for text in texts])
    has_part = [_filled(side, places[codes], len(parts), side is sides[1]) for side in sides]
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


def _filled(side: Entries, codes: Ints, size: int, is_later: bool) -> Bools:
    """Mark the parts that have figures. Those to come may be 0, and the latest only begun."""
    rows, sizes = side.counted(codes, size)
    is_filled: Bools = (rows > 0) & (np.cumsum(sizes[::-1])[::-1] > 0)
    latest = np.flatnonzero(is_filled)[-5:]
    if is_later and len(latest) == 5 and falls_short(rows[latest[-1]], rows[latest[:-1]]):
        is_filled[latest[-1]] = False
    return is_filled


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


def filled_so_far(labels: list[str], sides: list[Entries]) -> Shared | None:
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
