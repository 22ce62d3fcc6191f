"""A period that is not over would pass for a fall. Where there is a fairer comparison, ask."""

from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash.analyses.change.periods.guess import lengths
from shapdash.analyses.change.records import Records, compared, for_records, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools
from shapdash.change import coverage
from shapdash.change.mix import MixRecords
from shapdash.change.periods import in_time, is_planned, value_label
from shapdash.change.rows import BLANK
from shapdash.dates import month_number
from shapdash.errors import InputError
from shapdash.notes import Choice, Note, warning
from shapdash.tables.values import answer_text
from shapdash.words import listing, quoted, quoted_listing

_MOST_PARTS = 60
"""Of a period, such as its weeks."""
_MOST_NAMED = 26
_PLAIN_PART = 0.08


def with_span_settled(
    own: ChangeSetup, chosen: ChangeSetup, table: ChangeTable
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Settle which part of the two periods is compared. `own` is the user's setup."""
    return chosen, table, _unfinished_notes(own, chosen, table, records_of(chosen, table))


def _unfinished_notes(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable, records: Records
) -> list[Note]:
    """Warn of a compared period that looks incomplete. It is a doubt unless the user named it."""
    pair = compared(setup, records)
    labels = [records.rows.periods.labels[place] for place in pair]
    filled = [_filled_rows(records, place) for place in pair]
    parts = _parts_of_period(setup, table) if isinstance(records, MixRecords) else []
    coverages = {name: _coverage(name, table, records, filled) for name in parts}
    warnings = _missing_ends(coverages, labels) or _signs(setup, table, records, labels)
    if not warnings or (own.before and own.after):
        return warnings

    named = {"before": setup.before, "after": setup.after}
    if not coverages and isinstance(records, MixRecords) and len(setup.by or ()) == 1:
        coverages = {name: _coverage(name, table, records, filled) for name in setup.by or ()}
    choices = [
        *(choice for name, found in coverages.items() for choice in _shared(name, found, named)),
        *_whole_periods(setup, table, filled),
    ]
    if not choices:
        return warnings
    both = f"{labels[0]} and {labels[1]}"
    note = Note(f"{both} are compared as they stand.", "assumption", choices=choices[:3])
    question = f"{warnings[0]} What should be compared?"
    return [*warnings, note.in_doubt(question, Choice(f"{both} as they stand", named))]


def _filled_rows(records: Records, place: int) -> Bools:
    """Mark a period's records that have a figure. Months to come are often empty, or 0."""
    is_within = records.rows.periods.codes == place
    if not isinstance(records, MixRecords):
        return np.asarray(is_within)
    is_filled = is_within & ~np.isnan(records.amounts)
    return np.asarray(is_filled if records.per_unit else is_filled & (records.amounts != 0))


def _parts_of_period(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the columns that divide a period into a few parts, as Month does a budget."""
    if setup.period and table.periods(setup).grain:
        return []

    def has_months(name: str) -> bool:
        return all(isinstance(c, str) and month_number(c) for c in table.frame[name].iloc[:24])

    names = [n for n in table.frame if n not in (setup.period, *setup.amounts, *setup.volumes)]
    timed = (name for name in names if coverage.names_time(name) or has_months(name))
    return [name for name in timed if 1 < table.levels(name) <= _MOST_PARTS]


def _coverage(name: str, table: ChangeTable, records: Records, filled: list[Bools]) -> pd.DataFrame:
    """Tell for each of a column's values, and each of the two periods, whether it has a figure."""
    codes, values = table.items([name])
    codes = for_records(codes, records)
    has_figure = [np.bincount(codes[rows], minlength=len(values)) > 0 for rows in filled]
    found = pd.DataFrame(np.column_stack(has_figure), values)
    return found[found.any(axis=1) & (found.index != BLANK)]


def _missing_ends(coverages: dict[str, pd.DataFrame], labels: list[str]) -> list[Note]:
    """Warn if one period has all the parts, and the other only the first or the last of them."""
    for name, found in coverages.items():
        found = found.set_axis([value_label(value) for value in found.index])
        found = found.loc[in_time(list(dict.fromkeys(found.index)))]
        short = int(found.sum().argmin())
        has_part = found[short]
        is_one_run = has_part.is_monotonic_decreasing or has_part.is_monotonic_increasing
        if found[1 - short].all() and is_one_run and 0 < has_part.mean() <= 1 - _PLAIN_PART:
            lacking = quoted_listing(found.index[~has_part], 4)
            return [
                warning(
                    f"{labels[short]} looks incomplete: it has nothing for {lacking} in "
                    f"{quoted(name)}."
                )
            ]
    return []


def _signs(
    setup: ChangeSetup, table: ChangeTable, records: Records, labels: list[str]
) -> list[Note]:
    """Look for gaps in the dates, a shorter span, or far fewer rows."""
    periods, pair = records.rows.periods, compared(setup, records)
    masks = [periods.codes == place for place in pair]
    has_plan = any(map(is_planned, labels))
    if setup.is_side_by_side:
        # Between two years, an empty cell is an item that came or went.
        if not isinstance(records, MixRecords) or (setup.by and not has_plan):
            return []
        filled = [int(np.count_nonzero(mask & ~np.isnan(records.amounts))) for mask in masks]
        return coverage.empty_side(labels, filled)
    found = [periods.incomplete[place] for place in pair if place in periods.incomplete]
    if not periods.grain:
        found += coverage.uneven(table.frame, periods.column, labels, masks)
    if found or has_plan or setup.per_unit:  # a budget has few rows, and an average needs no more
        return found
    return coverage.few_rows(labels, [int(np.count_nonzero(mask)) for mask in masks])


def _shared(name: str, found: pd.DataFrame, periods: dict[str, str | None]) -> list[Choice]:
    """Offer to keep the values that both periods have, by the shorter of the two lists."""
    in_both = found.all(axis=1).to_numpy()
    if in_both.all() or not in_both.any() or min(in_both.sum(), (~in_both).sum()) > _MOST_NAMED:
        return []
    way, values = ("only", in_both) if in_both.mean() < 0.5 else ("without", ~in_both)
    options = {way: {name: [answer_text(value) for value in found.index[values]]}, **periods}
    return [Choice(f"Only the values of {name} that both have", options)]


def _whole_periods(setup: ChangeSetup, table: ChangeTable, filled: list[Bools]) -> list[Choice]:
    """Offer the last two whole periods: shorter ones by the dates, or else earlier ones."""
    if not setup.period:
        return []
    choices = []
    periods = table.periods(setup)
    if not periods.grain:
        pair = periods.pair(setup.before, setup.after)
        short = pair[1] if filled[1].sum() < filled[0].sum() else pair[0]
        rows = np.bincount(periods.codes[periods.codes >= 0])
        full = np.flatnonzero(2 * rows[: pair[1] + 1] >= rows[list(pair)].max())
        labels = [periods.labels[place] for place in full if place != short]
        if len(labels) > 1:
            *_, before, after = labels
            choices.append(Choice(listing([before, after]), {"before": before, "after": after}))
    dated = [setup.period] if periods.grain else [n for n, k in table.kinds.items() if k == "date"]
    for name in dated[:1]:
        by_date = replace(setup, period=name, year=setup.year if periods.grain else None)
        try:
            for length in lengths(by_date, table)[:-1][::-1]:
                cut = table.periods(replace(by_date, every=length))
                is_other = not set(cut.labels) <= set(periods.labels)
                if is_other and len(cut.labels) - len(cut.incomplete) > 1:
                    options = {"every": length} | ({} if periods.grain else {"period": name})
                    return [*choices, Choice(f"The last two whole {length}s", options)]
        except InputError:
            continue  # its dates are unclear, so they offer nothing
    return choices
