"""A first choice of the periods: their column, their length, and which two are compared."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.change.periods.choices import SIDE_BY_SIDE, Length
from shapdash.analyses.change.periods.headers import is_period_or_date, names_period
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change.periods import is_planned
from shapdash.dates import MONTHS_IN, read_period
from shapdash.errors import InputError
from shapdash.words import quoted

RATE = ("price", "rate", "average", "per_cent")
"""The concepts that make a column a figure for one unit."""
_PERIOD_CONCEPTS = ("period", "scenario", "date", "year", "quarter", "month", "week")
"""The likeliest name for a column of periods comes first."""
_MOST_SCENARIOS = 4
_GLANCE = 50
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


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
    if dated:
        return dated[0]

    plain = [name for name in varied if not lexicon.has_word(name, *RATE) and name not in sides]
    if sides:  # the labels of a pivot table's rows may stand under the word Year
        plain = [n for n in plain if n in table.numbers or _may_be_periods(table, n)]
    for concept in _PERIOD_CONCEPTS:
        for name in plain:
            if lexicon.has_word(name, concept):
                return name
    if sides:
        return SIDE_BY_SIDE
    worded = (name for name in varied if name not in table.numbers)
    return next((name for name in worded if all(map(names_period, _glance(table, name)))), None)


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
    if not all(map(read_period, named)):
        return replace(setup, year="")
    return replace(setup, year=table.year_beside(setup.period))


def lengths(setup: ChangeSetup, table: ChangeTable) -> list[Length]:
    """List the ways in which the setup's column can be cut into periods, the shortest first."""
    assert setup.period
    dates = table.dates(setup.period, setup.year)
    if dates is None:
        return ["value"]
    finest = MONTHS_IN[dates.finest]
    return [*(length for length, months in MONTHS_IN.items() if months >= finest), "value"]


def with_periods_chosen(setup: ChangeSetup, table: ChangeTable) -> ChangeSetup:
    """Choose the length of a period and the two to compare: by default, the last whole ones."""
    if not setup.period:
        return setup
    if setup.every is None or setup.every not in lengths(setup, table):
        setup = replace(setup, every=_likely_length(setup, table))
    if setup.before is not None and setup.after is not None:
        return setup
    periods = table.periods(setup)
    before, after = periods.latest
    if setup.after is not None:
        before = periods.labels[max(periods.find(setup.after) - 1, 0)]
    return replace(setup, before=setup.before or before, after=setup.after or after)


def _likely_length(setup: ChangeSetup, table: ChangeTable) -> Length:
    """Take years if two are whole, since seasons cannot distort them; else the shortest length."""
    assert setup.period
    labels = [label for label in (setup.before, setup.after) if label]
    if labels:
        return _length_named(labels, setup, table)
    dates = table.dates(setup.period, setup.year)
    if dates is None or len(dates.days) < 3:
        return "value"
    years = table.periods(replace(setup, every="year"))
    if len(years.labels) - len(years.incomplete) > 1:
        return "year"
    shortest = lengths(setup, table)[0]
    return shortest if len(table.periods(replace(setup, every=shortest)).labels) > 1 else "value"


def _length_named(labels: list[str], setup: ChangeSetup, table: ChangeTable) -> Length:
    """In a column of dates, labels such as 2024-Q1 say how long a period is."""
    named = [period[0] for period in map(read_period, labels) if period]
    if len(named) < len(labels) or lengths(setup, table) == ["value"]:
        return "value"
    if named[0] != named[-1]:
        raise InputError(
            f"{quoted(labels[0])} is a {named[0]} and {quoted(labels[1])} is a {named[1]}. Compare "
            "two of a kind."
        )
    return named[0]
