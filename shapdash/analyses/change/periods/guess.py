"""A first choice of the periods: their column, their length, and which two are compared."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.change.periods.choices import COMPARISONS, SIDE_BY_SIDE, Length
from shapdash.analyses.change.periods.headers import is_period_or_date, names_period
from shapdash.analyses.change.periods.latest import NoSuchComparison, likely_comparison, with_latest
from shapdash.analyses.change.periods.timeline import Entries
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.calendars import MONTHS_IN, is_range, read_period
from shapdash.change.periods import has_year, is_planned, year_earlier
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import quoted, quoted_listing

RATE = ("price", "rate", "average", "per_cent")
"""The concepts that make a column a figure for one unit."""
_PERIOD_CONCEPTS = ("period", "scenario", "date", "year", "quarter", "month", "week")
"""The likeliest name for a column of periods comes first."""
_MOST_SCENARIOS = 4
_WHOLE_DAY = 0.92
"""Of the rows of the day before. An export is seldom made at midnight."""
_GLANCE, _SAMPLE_ROWS = 50, 2_000
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
_PERIOD_NUMBER = re.compile(r"-?\d{1,4}(\.0)?|(19|20)\d\d\d{0,4}(\.\d{1,2})?")


def likely_period(table: ChangeTable) -> str | None:
    """Find the column of periods, or tell that they stand side by side. None if neither."""
    varied = [name for name in table.kinds if table.levels(name) > 1]
    for name in varied:
        if _holds_scenarios(table, name):
            return name
    sides = {name for pair in table.paired.values() for name in pair}
    if any(map(is_planned, sides)) or _are_the_figures(sides, table):
        return SIDE_BY_SIDE

    dated = [name for name in varied if table.kinds[name] == "date"]
    dated += [name for name in varied if table.year_beside(name)]
    dated += [name for name in varied if name not in table.numbers and _has_dates(table, name)]
    dated += [name for name in table.numbered_days if name in varied]
    if dated:
        # A date of payment, or of delivery, may stand on only some of an order's lines.
        filled = [table.frame[name].count() for name in dated]
        full = [n for n, rows in zip(dated, filled, strict=True) if rows >= 0.98 * max(filled)]
        best = min(full, key=lambda name: lexicon.has_word(name, "other_event"))
        return next((name for name in full if _shows_swapped(table, name, best)), best)

    plain = [name for name in varied if not lexicon.has_word(name, *RATE) and name not in sides]
    plain = [name for name in plain if name not in table.numbers or _may_count_time(table, name)]
    if sides:  # the labels of a pivot table's rows may stand under the word Year
        plain = [n for n in plain if n in table.numbers or _may_be_periods(table, n)]
    years = [name for name in plain if lexicon.has_word(name, "year") and _has_years(table, name)]
    if years:  # periods that are numbered within a year, such as 1 to 12, are its parts
        plain = [name for name in plain if not _are_numbered_parts(table, name)]
    for concept in _PERIOD_CONCEPTS:
        for name in plain:
            if lexicon.has_word(name, concept):
                return name
    if sides:
        return SIDE_BY_SIDE
    worded = (name for name in varied if name not in table.numbers)
    return next((name for name in worded if all(map(names_period, _glance(table, name)))), None)


def swapped_date_notes(period: str, table: ChangeTable) -> list[Note]:
    """Say why a column of months was taken for the periods, and not the dates beside it."""
    dated = (name for name, kind in table.kinds.items() if kind == "date")
    return [
        Note(
            f"In many rows {quoted(name)} has its day and month swapped, as {quoted(period)} "
            "shows, so it is not used.",
            "assumption",
            matters=True,
        )
        for name in dated
        if _shows_swapped(table, period, name)
    ]


def _shows_swapped(table: ChangeTable, month: str, date: str) -> bool:
    """Tell whether a column of months shows that many dates have their day and month swapped.

    A spreadsheet does that to the first twelve days of each month of another country's dates.
    """
    year = table.year_beside(month)
    try:
        both = [table.dates(date, ""), table.dates(month, year)] if year and month != date else []
    except InputError:
        return False
    step = len(table.frame) // _SAMPLE_ROWS + 1
    read = [pd.DatetimeIndex(d.days[d.codes[::step]]) for d in both if d and len(d.days)]
    if len(read) < 2:
        return False
    days, months = read[0], read[1].month
    differs = days.month != months
    return bool(differs.mean() > 0.1 and (days.day == months)[differs].mean() > 0.9)


def _are_the_figures(sides: set[str], table: ChangeTable) -> bool:
    """Tell whether columns that are headed by years hold the amounts, and no other column does.

    A date beside them then says something else, such as when a customer came.
    """

    def is_amount(name: str) -> bool:
        is_sum = lexicon.has_word(name, "sales", "amount", "profit", "cost")
        return is_sum and not lexicon.has_word(name, *RATE)

    has_amounts = any(not measure or is_amount(measure) for measure in table.paired)
    if not has_amounts or not all(map(_YEAR.search, sides)):
        return False
    # A bare Total sums the years.
    others = [n for n in table.numbers if not (_YEAR.search(n) or lexicon.is_word(n, "total"))]
    return not any(map(is_amount, others))


def _glance(table: ChangeTable, name: str) -> list[str]:
    """Write out a column's first few values."""
    cells = table.frame[name].array
    return [str(cell) for cell in cells[np.flatnonzero(~pd.isna(cells))[:_GLANCE]].tolist()]


def _has_years(table: ChangeTable, name: str) -> bool:
    return all(map(has_year, _glance(table, name)))


def _may_count_time(table: ChangeTable, name: str) -> bool:
    """Tell the numbers of periods from figures, such as those under Profit for the period."""
    if lexicon.has_word(name, "sales", "amount", "profit", "cost", "result"):
        return all(map(_YEAR.fullmatch, _glance(table, name)))
    is_time = (_PERIOD_NUMBER.fullmatch(cell) for cell in _glance(table, name))
    return lexicon.is_word(name, *_PERIOD_CONCEPTS) or all(is_time)


def _are_numbered_parts(table: ChangeTable, name: str) -> bool:
    """Tell whether a column such as Period has only values such as 7, P07 or 3 months to June."""
    is_numbered = (re.match(r"\D{0,8}\d{1,3}(\.0)?($| [^\W\d])", c) for c in _glance(table, name))
    return lexicon.has_word(name, "period") and all(is_numbered) and not _has_years(table, name)


def _may_be_periods(table: ChangeTable, name: str) -> bool:
    """Tell whether a column's words recur, and are few or look like periods."""
    if not table.frame[name].duplicated().any():
        return False
    labels = _glance(table, name)
    is_timed = all(is_period_or_date(label) or re.search(r"\d", label) for label in labels)
    return is_timed or table.levels(name) <= _MOST_SCENARIOS


def _holds_scenarios(table: ChangeTable, name: str) -> bool:
    """Tell whether a column's few values are such as Budget and Actual."""
    if table.kinds[name] != "category" or table.levels(name) > _MOST_SCENARIOS:
        return False
    return all(map(names_period, _glance(table, name)))


def _has_dates(table: ChangeTable, name: str) -> bool:
    # Every reading of a question comes this way, and most columns of words fail at a glance.
    if not any(
        len(cell) >= len("Jan24") and re.search(r"\d", cell) for cell in _glance(table, name)
    ):
        return False
    try:
        return table.dates(name, "") is not None
    except InputError:
        return True  # they are mixed, which the user is told once the column is chosen


def with_year(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Read a month or a quarter with the column of years, unless the user's periods have none."""
    if setup.year is not None or not setup.period:
        return setup
    named = [label for label in (setup.before, setup.after) if label is not None]
    if not all(read_period(label) or is_range(label) for label in named):
        return replace(setup, year="")
    return replace(setup, year=table.year_beside(setup.period))


def lengths(setup: ChangeSetup, table: ChangeTable) -> list[Length]:
    """List the ways in which the setup's column can be cut into periods, the shortest first."""
    assert setup.period
    dates = table.dates(setup.period, setup.year)
    if dates is None:
        return ["value"]
    is_daily = len(np.unique(dates.days.astype("datetime64[M]"))) < len(np.unique(dates.days))
    finest = 0 if is_daily else MONTHS_IN[dates.finest]
    return [*(length for length, months in MONTHS_IN.items() if months >= finest), "value"]


def with_periods_chosen(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Choose the kind of comparison, the length of a period, and the two to compare."""
    _check_choices(setup)
    if not setup.period:
        return replace(setup, compare=None)
    if setup.every not in lengths(setup, table):
        setup = replace(setup, every=None)
    labels = [label for label in (setup.before, setup.after) if label]
    if labels and (setup.every is None or any(map(is_range, labels))):
        setup = replace(setup, every=_length_named(labels, setup, table))
    if len(labels) == 2:
        return replace(setup, compare=None)
    try:
        return _with_open_periods(setup, table)
    except NoSuchComparison:
        if setup.is_stated or labels or not setup.compare:
            raise
        return _with_open_periods(setup.moving(), table)  # it was chosen for another file


def _check_choices(setup: ChangeSetup) -> None:
    if setup.compare is not None and setup.compare not in COMPARISONS:
        kinds = quoted_listing(map(str, COMPARISONS), 4)
        raise InputError(f"{quoted(setup.compare)} is no kind of comparison. They are {kinds}.")
    if setup.fiscal_start is not None and setup.fiscal_start not in range(1, 13):
        raise InputError("Give the first month of the fiscal year as a number from 1 to 12.")


def _with_open_periods(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    assert setup.period
    dates = table.dates(setup.period, setup.year)
    if setup.every is None and dates and (len(dates.days) > 2 or setup.compare):
        likely = likely_comparison(setup, table)
        if likely:
            setup = replace(setup, every=likely[0], compare=likely[1])
    if setup.every is None or setup.every == "value":
        return _with_latest_values(replace(setup, every="value"), table)
    return with_latest(setup, table, setup.every)


def _with_latest_values(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Take the last two values that have figures, or the last and its match of a year ago."""
    periods = table.periods(setup)
    labels = periods.labels
    if len(labels) < 2:
        found = f"only {quoted(labels[0])}" if labels else "none"
        raise InputError(f"Two periods are needed, but {quoted(periods.column)} has {found}.")
    _, sizes = Entries.of(setup, table).counted(periods.codes, len(labels))
    last = max([1, *np.flatnonzero(sizes)[-1:].tolist()])
    if setup.after:
        last = periods.find(setup.after)
    elif last > 1 and table.has_times_of_day(periods.column):
        last -= int(sizes[last] < _WHOLE_DAY * sizes[last - 1])
    before = labels[max(last - 1, 0)]
    if setup.compare == "year_ago":
        before = year_earlier(labels[last])
    is_yearly = before == year_earlier(labels[last]) != labels[last] and before in labels
    if setup.compare == "last_12_months" or not (is_yearly or setup.compare in (None, "previous")):
        raise NoSuchComparison(
            f"{quoted(periods.column)} does not allow this comparison: "
            f"{COMPARISONS[setup.compare].lower()}."
        )
    return replace(setup, before=setup.before or before, after=setup.after or labels[last])


def _length_named(labels: list[str], setup: ChangeSetup, table: ChangeTable) -> Length:
    """In a column of dates, labels such as 2024-Q1 say how long a period is."""
    if lengths(setup, table) == ["value"]:
        return "value"
    if any(map(is_range, labels)):
        return "year"  # any length will do, since the ranges stand in for the calendar
    named = [period[0].grain for period in map(read_period, labels) if period]
    if len(named) < len(labels):
        return "value"
    if named[0] != named[-1]:
        raise InputError(
            f"{quoted(labels[0])} is a {named[0]} and {quoted(labels[1])} is a {named[1]}. Compare "
            "two of a kind."
        )
    return named[0]
