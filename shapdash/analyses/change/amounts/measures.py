"""Unlike measures that share a column, a row each, are never added up."""

import re

import numpy as np

from shapdash.analyses.change.amounts.total_columns import figures_by, settled_codes
from shapdash.analyses.change.records import records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.change import side_by_side
from shapdash.change.periods import has_year
from shapdash.change.rows import BLANK
from shapdash.change.sums.find import find_totals
from shapdash.columns import is_numeric
from shapdash.lexicon import has_word, in_words, is_word, pattern
from shapdash.notes import Choice
from shapdash.tables.questions import Question
from shapdash.tables.values import answer_text
from shapdash.words import quoted, quoted_listing, shortened

_MOST_OFFERED = 4
_MOST_IN_REPLY = 30
_MOST_VALUES = 2_000
_GLANCE = 2_000
_LONGEST_LABEL = 150
"""On average. Longer cells are prose, such as reviews, which may hold any word."""
_MEASURES = re.compile(rf"(\w+ )?{pattern('measure')}( {pattern('name', 'code')})?")
_RELATIVE = re.compile(r"\([^)\d]*%|\bper (capita|1[\d,. ]*00)\b", re.IGNORECASE)
"""As in "Growth (annual %)" and "Deaths per 1,000", but not "Milk (2%)"."""
_UNITS = ("unit_name", "per_cent", "rate", "thousand", "million")


def check_one_measure(
    own: ChangeSetup, setup: ChangeSetup, table: ChangeTable, settled: list[str]
) -> None:
    """Ask which measure to keep, if a column says that the rows hold several."""
    if setup.method != "records" or setup.volumes:
        return
    is_unnamed = _is_unnamed(setup)
    columns = {name: _values(name, table) for name in _open_columns(setup, table, settled)}
    for name, values in columns.items():
        bounds = _bounds(name, values, table)
        if bounds:
            raise _about_bounds(name, values, bounds, setup, table)
        if len(values) < 2 or not is_unnamed or name in (own.by or ()):
            continue
        is_headed = _MEASURES.fullmatch(in_words(name))
        # The units of indicators stand in another column.
        if any(_are_unlike(n, columns[n]) for n in (columns if is_headed else [name])):
            raise _question(name, values, "unlike figures, which cannot be added up")
        if is_headed:
            _check_addable(name, values, setup, table)


def check_one_statement(own: ChangeSetup, setup: ChangeSetup, table: ChangeTable) -> None:
    """Ask which statement to keep, if the table has those of several companies or spans."""
    for name in _open_columns(setup, table, [*(own.by or ())]):
        values = _values(name, table)
        if len(values) < 2:
            continue
        if has_word(name, "company"):
            found = "these have a statement each"
            raise _question(name, values, found, _add_up(name, setup))
        if all(has_word(value, "interim_span") and not has_year(value) for value in values):
            raise _question(name, values, "spans that overlap, and cannot be added up")


def _is_unnamed(setup: ChangeSetup) -> bool:
    """Tell whether the amount's header leaves open what it is, as Value and 2024 do."""
    if not setup.is_side_by_side:
        return is_word(setup.amounts[0], "figure")
    measure = side_by_side.shared_and_own(*setup.amounts)[0]
    return not measure or is_word(measure, "figure")


def _open_columns(setup: ChangeSetup, table: ChangeTable, settled: list[str]) -> list[str]:
    """List the columns of words that are not settled, and that no such column mirrors."""
    mirrored = settled_codes(setup, table, settled)
    names = []
    for name, column in table.frame.items():
        glance = column.iloc[:_GLANCE]
        if name in (setup.period, *setup.amounts) or glance.dtype.kind == "M" or is_numeric(glance):
            continue
        # In a long table, a column with many values is a detail of each record.
        if len(column) > _GLANCE and glance.nunique() > _GLANCE / 2:
            continue
        if glance.astype("str").str.len().mean() > _LONGEST_LABEL:
            continue
        if not any(np.array_equal(table.items([name])[0], codes) for codes in mirrored):
            names.append(name)
    return sorted(names, key=lambda n: (not _MEASURES.fullmatch(in_words(n)), has_word(n, "code")))


def _values(name: str, table: ChangeTable) -> list[str]:
    values = table.items([name])[1][:_MOST_VALUES].tolist()
    return [answer_text(value) for value in values if value != BLANK]


def _bounds(name: str, values: list[str], table: ChangeTable) -> list[str]:
    """Find the lower and upper estimates among a column's values, if it has both."""
    if not has_word(name, "estimate") and not has_word(" ; ".join(values), "estimate"):
        return []
    lower, upper = ([v for v in values if _is_bound(v, side)] for side in ("lower", "upper"))
    if not lower or not upper:
        return []
    # Bounds come in pairs, unlike the low and high estimates among a list of jobs.
    rows = table.frame[name].value_counts().rename(answer_text)
    is_paired = rows[lower].sum() == rows[upper].sum()
    return [value for value in values if value in lower + upper] if is_paired else []


def _is_bound(value: str, side: str) -> bool:
    """Tell "Low" and "Lower 95% CI" from a group, such as "Low income estimate"."""
    follows = rf" [\d ]*(percent )?{pattern('estimate')}|\W*$"
    return re.search(rf"\b{pattern(side)}({follows})", in_words(value)) is not None


def _about_bounds(
    name: str, values: list[str], bounds: list[str], setup: ChangeSetup, table: ChangeTable
) -> Question:
    """Offer the central estimates first, the largest of which may hold the others."""
    figures = figures_by(name, setup, table, records_of(setup, table))
    sizes = dict(zip(map(answer_text, figures.values), figures.grids[0].values[:, 1], strict=True))
    central = sorted(set(values) - set(bounds), key=lambda value: (-sizes[value], value))
    has_whole = any(has_word(value, "total", "all", "world") for value in central)
    more = []
    if len(central) > 1 and not has_whole and len(bounds) <= _MOST_IN_REPLY:
        more.append(Choice("All the central estimates", {"without": {name: bounds}}))
    found = "lower and upper estimates, which cannot be added up"
    if not any(has_word(value, "estimate") for value in bounds):  # a shoe's Variant may be Low
        found = "these may be lower and upper estimates"
        more.append(_add_up(name, setup))
    return _question(name, [*central, *bounds], found, *more)


def _are_unlike(name: str, values: list[str]) -> bool:
    """Tell whether the values are different units, or only some of them are relative figures."""
    if is_word(name, "unit_of_measure"):
        return len(values) > 1 and any(has_word(value, *_UNITS) for value in values)
    return len({bool(_RELATIVE.search(value)) for value in values}) > 1


def _check_addable(name: str, values: list[str], setup: ChangeSetup, table: ChangeTable) -> None:
    """Ask about a column with a header such as Indicator, unless a total adds up its values."""
    figures = figures_by(name, setup, table, records_of(setup, table))
    totals = find_totals(figures.grids[0])
    in_a_sum = {place for total, parts in totals.parts.items() for place in (total, *parts)}
    if totals.is_proven and len(in_a_sum) == len(figures.values):
        return
    more = [] if totals.is_proven else [_add_up(name, setup)]
    raise _question(name, values, "these may be unlike figures", *more)


def _add_up(name: str, setup: ChangeSetup) -> Choice:
    return Choice("They can be added up", setup.all_ordinary(name))


def _question(name: str, values: list[str], found: str, *more: Choice) -> Question:
    choices = [
        Choice(f"Only {shortened(value, 60)}", {"only": {name: [value]}})
        for value in values[:_MOST_OFFERED]
    ]
    named = quoted_listing([shortened(value, 40) for value in values], 3)
    text = f"{quoted(name)} has {named}: {found}. Which do you want?"
    if len(values) > _MOST_OFFERED:
        text += " A filter can keep any other."
    return Question(text, (*choices, *more))
