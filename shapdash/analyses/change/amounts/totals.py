"""Leaving out the rows that sum others, or asking where the arithmetic proves nothing."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.change.amounts.total_columns import (
    WHOLE,
    ValueFigures,
    columns_to_check,
    figures_by,
    settled_codes,
)
from shapdash.analyses.change.records import compared, has_factor_rows, records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.arrays import Bools
from shapdash.change.rows import BLANK, item_label
from shapdash.change.sums.candidates import NEARLY
from shapdash.change.sums.find import (
    Totals,
    find_totals,
    is_summed_repeatedly,
    main_parts,
    may_hide_groups,
)
from shapdash.change.sums.grid import COMPARED, ItemGrid
from shapdash.errors import InputError
from shapdash.notes import Choice, Note, Options
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question
from shapdash.tables.table import Table
from shapdash.tables.values import answer_text
from shapdash.words import listing, quoted, quoted_listing, shortened, verb

_MOST_NAMED = 4
_MOST_IN_REPLY = 6
_MOST_PARTS_IN_REPLY = 26
_COUNTED_TWICE = 1.9
"""So many times the whole is no longer the whole and a few items outside it."""


@dataclass(frozen=True, eq=False)
class _Column:
    """What the arithmetic says of one column's values."""

    name: str
    figures: ValueFigures
    grid: ItemGrid
    totals: Totals
    is_present: Bools
    """Which of the values pass the user's filter."""

    def labels(self, places: list[int]) -> list[str]:
        """Write the values in these places."""
        return [item_label(value) for value in self.figures.values[places]]

    def filter_values(self, places: list[int]) -> dict[str, list[str]]:
        """Name the values in these places, as `only` and `without` do."""
        return {self.name: [answer_text(value) for value in self.figures.values[places]]}


def without_totals(
    setup: ChangeSetup, table: ChangeTable, whole: ChangeTable, source: Table, settled: list[str]
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Leave out each column's totals in turn. `whole` is `source` before the filter."""
    names = _distinct_columns(setup, table, settled)
    notes: list[Note] = []
    questions: dict[str, Question] = {}
    # One column's totals can hide another's, so whatever needs a question has a second turn.
    for _ in range(2):
        questions, earlier = {}, table
        for name in names:
            column = _examined(name, setup, table, whole)
            question = _about_the_whole(column, setup)
            places = _counted_twice(column, setup)
            if question is None and not places:
                if name in setup.has_totals:
                    notes.append(_none_found(column))
                continue
            codes, values = table.items([name])
            whole_place = _whole_of(column) if question else None
            suspects = places if whole_place is None else [*places, whole_place]
            is_total = values.isin(column.figures.values[suspects])[codes]
            if name not in setup.has_totals and _were_kept(table.frame.index[is_total], source):
                setup = setup.with_options({"has_totals": {name: False}})
            elif question:
                questions[name] = question
            elif _empties_a_period(is_total, setup, table):
                if column.totals.is_proven or column.grid.is_named[places].any():
                    questions[name] = _about_a_lone_total(column, places, setup)
            else:
                table = table.with_rows(~is_total)
                notes.append(_note(column, places, setup))
        names = list(questions)
        if table is earlier:
            break
    if questions:
        raise questions[names[0]]
    return setup, table, notes


def _empties_a_period(is_total: Bools, setup: ChangeSetup, table: ChangeTable) -> bool:
    """Tell whether these rows are all that one of the compared periods has."""
    records = records_of(setup, table)
    if setup.is_side_by_side or has_factor_rows(records):
        return False
    left = records.rows.periods.codes[~is_total]
    return not all((left == place).any() for place in compared(setup, records))


def _about_a_lone_total(column: _Column, places: list[int], setup: ChangeSetup) -> Question:
    """Ask what to compare, if one of the periods has a total and none of its parts."""
    largest = max(places, key=lambda place: column.grid.values[place, COMPARED].sum())
    return Question(
        f"In {quoted(column.name)}: {quoted(column.labels([largest])[0])} looks like a total, and "
        "one of the two periods has nothing but totals. Which do you want?",
        (
            _only(column, [largest]),
            Choice("They are ordinary items", setup.all_ordinary(column.name)),
        ),
    )


def _none_found(column: _Column) -> Note:
    """Say that the totals of which the user spoke were not found, and doubt any large value."""
    text = f"No value of {quoted(column.name)} adds up others, so none is left out as a total."
    note = Note(text, "assumption", column=column.name, matters=True)
    sizes = np.where(column.is_present, column.grid.values[:, COMPARED].sum(axis=1), 0)
    largest = int(sizes.argmax())
    if column.totals.parts or sizes[largest] < sizes.sum() / 3:
        return note
    label = column.labels([largest])[0]
    leave_out = {"without": column.filter_values([largest]), "has_totals": {column.name: False}}
    choices = [Choice(f"Leave out {shortened(label, 30)}", leave_out), _only(column, [largest])]
    question = f"No value adds up others. Is the largest, {quoted(label)}, the total that you mean?"
    none = Choice("There is no total", {"has_totals": {column.name: False}})
    return note.changed(choices=choices).in_doubt(question, none)


def _were_kept(rows: pd.Index, source: Table) -> bool:
    """Tell whether the user has told the reader to keep any of these rows as data."""
    if not isinstance(source, FileTable):
        return False
    is_kept = np.isin(source.rows, list(source.layout.kept))
    return bool(rows.isin(source.frame.index[is_kept]).any())


def _distinct_columns(setup: ChangeSetup, table: ChangeTable, settled: list[str]) -> list[str]:
    """List the columns that are not settled. A code goes with the name beside it."""
    seen = settled_codes(setup, table, settled)
    names = []
    for name in columns_to_check(setup, table, records_of(setup, table)):
        codes, values = table.items([name])
        if len(values) > 1 and not any(np.array_equal(codes, other) for other in seen):
            seen.append(codes.astype(np.min_scalar_type(len(values))))
            names.append(name)
    return names


def _examined(name: str, setup: ChangeSetup, table: ChangeTable, whole: ChangeTable) -> _Column:
    """Look for totals. One that has lost a part to the filter is still a total."""
    column = _column_of(name, setup, table)
    if setup.without.get(name):
        lifted = replace(setup.row_filter, without={**setup.without, name: ()})
        try:
            wider = _column_of(name, setup, whole.with_rows(lifted.passing(whole)))
        except InputError:  # the rows that were left out cannot be used, nor can unscored answers
            return column
        if wider.totals.parts or not column.totals.parts:
            return replace(wider, is_present=wider.figures.values.isin(column.figures.values))
    return column


def _column_of(name: str, setup: ChangeSetup, table: ChangeTable) -> _Column:
    figures = figures_by(name, setup, table, records_of(setup, table))
    found = [(grid, find_totals(grid)) for grid in figures.grids]
    grid, totals = max(found, key=lambda each: (each[1].is_proven, len(each[1].parts)))
    return _Column(name, figures, grid, totals, np.ones(len(figures.values), dtype=bool))


def _counted_twice(column: _Column, setup: ChangeSetup) -> list[int]:
    """List the totals that stand in the table beside any of their parts."""
    parts = column.totals.parts
    places = set(parts)
    if not column.is_present.all():
        is_counted = column.is_present.copy()
        for total in [*parts, *reversed(parts)]:
            is_counted[total] |= is_counted[parts[total]].any()
        places = {total for total in parts if is_counted[parts[total]].any()}
    if column.name in setup.has_totals or _is_average_of_rows(setup):
        places |= set(_named_wholes(column, setup))
    if column.name in setup.has_totals:
        places |= set(_country_groups(column))
    return sorted(place for place in places if column.is_present[place])


def _country_groups(column: _Column) -> list[int]:
    """Find the values that are named like groups of countries, if the rest make up the world."""
    whole = _whole_of(column)
    if whole is None or not lexicon.is_word(column.labels([whole])[0], "world"):
        return []
    labels = column.labels(list(range(len(column.figures.values))))
    groups = [n for n, label in enumerate(labels) if lexicon.has_word(label, "country_group")]
    values = column.grid.values[:, COMPARED]
    countries = np.delete(values, [whole, *groups], axis=0).sum(axis=0)
    return groups if np.allclose(countries, values[whole], NEARLY, 0) else []


def _is_average_of_rows(setup: ChangeSetup) -> bool:
    return bool(setup.per_unit) and not setup.volumes


def _named_wholes(column: _Column, setup: ChangeSetup) -> list[int]:
    """Find the values that are called a total, where sums cannot bear that out."""
    if not _is_average_of_rows(setup):
        whole = _whole_of(column)
        return [] if whole is None else [whole]
    # As the answer to a question, "All" is no total.
    named = np.flatnonzero(column.grid.priors == WHOLE).tolist()
    rows = column.figures.rows
    return [
        place
        for place, label in zip(named, column.labels(named), strict=True)
        if lexicon.is_word(label, "total")
        or (column.name in (setup.by or ()) and (rows == rows[place]).all())
    ]


def _note(column: _Column, places: list[int], setup: ChangeSetup) -> Note:
    """Say which totals were left out, with a doubt unless they are proven or the user said so."""
    labels, number = column.labels(places), len(places)
    named = quoted_listing(labels, _MOST_NAMED)
    keep = Choice(verb(number, "Keep it", "Keep them"), setup.all_ordinary(column.name))
    note = Note(
        f"Left out of {quoted(column.name)} as {verb(number, 'a total', 'totals')} of other rows: "
        f"{named}.",
        "left out",
        column=column.name,
        matters=True,
        choices=[keep],
    )
    is_proven = column.totals.is_proven and set(places) <= column.totals.parts.keys()
    bottom_line = _bottom_line(column, setup)
    if column.name in setup.has_totals or (is_proven and not bottom_line):
        return note
    options: Options = {"has_totals": {column.name: True}}
    if number <= _MOST_IN_REPLY and BLANK not in labels:
        options = {"without": column.filter_values(places)}
    question = (
        f"{named} {verb(number, 'looks like a total', 'look like totals')} of other rows, which "
        f"would then count twice. Leave {verb(number, 'it', 'them')} out?"
    )
    leave_out = Choice(verb(number, "Leave it out", "Leave them out"), options)
    return note.changed(choices=[*bottom_line, keep]).in_doubt(question, leave_out)


def _bottom_line(column: _Column, setup: ChangeSetup) -> list[Choice]:
    """Offer the last line as a profit, if each total's last part is the next total.

    Sales = Costs + Gross profit, and so on down, is how a statement with unknown names adds up.
    """
    parts, last = column.totals.parts, len(column.figures.values) - 1
    if setup.method != "records" or setup.volumes or setup.per_unit or column.grid.is_named[0]:
        return []
    line, steps = 0, 0
    while line in parts and parts[line].min() > line:
        line, steps = int(parts[line].max()), steps + 1
    if line != last or steps < 2:
        return []
    label = column.labels([last])[0]
    return [Choice(f"It is a statement: explain {shortened(label, 30)}", {"line": label})]


def _only(column: _Column, places: list[int]) -> Choice:
    label = listing((shortened(label, 30) for label in column.labels(places)), _MOST_NAMED)
    return Choice(f"Only {label}", {"only": column.filter_values(places)})


def _whole_of(column: _Column) -> int | None:
    """Find the value that holds all the others, be they too few to make it up, or overlapping."""
    values, rows = column.grid.values[:, COMPARED], column.figures.rows
    largest = int(values.sum(axis=1).argmax())
    if column.grid.priors[largest] != WHOLE:
        return largest if is_summed_repeatedly(column.grid) else None
    is_largest = ((values[largest] >= values.max(axis=0)) | (values[largest] == 0)).all()
    # Among records, a channel called "All" is the largest by having the most rows.
    return largest if is_largest and rows[largest] <= np.delete(rows, largest).max() else None


def _about_the_whole(column: _Column, setup: ChangeSetup) -> Question | None:
    """Ask what to add up, if a value holds all the others and they do not simply sum to it."""
    if _is_average_of_rows(setup):
        return None
    whole = _whole_of(column)
    if whole is None:
        return None if column.name in setup.has_totals else _about_hidden_groups(column)
    times = _times_over(column, whole)
    if times > 1 + NEARLY:
        return _about_overlap(column, whole, setup)
    is_settled = whole in column.totals.parts or column.name in setup.has_totals
    if is_settled or not column.is_present[whole]:
        return None
    name = quoted(column.labels([whole])[0])
    return Question(
        f"In {quoted(column.name)}: {name} looks like a total, but the others do not add up to it. "
        "Which do you want?",
        (
            _only(column, [whole]),
            Choice("Only the others", {"without": column.filter_values([whole])}),
            Choice("They are ordinary items", setup.all_ordinary(column.name)),
        ),
    )


def _times_over(column: _Column, whole: int) -> float:
    """Divide the sum of the values that are no known totals by the whole."""
    values = column.grid.values[:, COMPARED]
    is_ordinary = column.is_present.copy()
    is_ordinary[[whole, *column.totals.parts]] = False
    size = values[whole].sum()
    return float(values[is_ordinary][:, values[whole] != 0].sum() / size) if size > 0 else 0.0


def _about_overlap(column: _Column, whole: int, setup: ChangeSetup) -> Question | None:
    """Offer only what may be right, if the values come to more than their whole."""
    label, totals = column.labels([whole])[0], column.totals
    # Items can lie outside a Total, but not outside the world.
    must_overlap = lexicon.is_word(label, "world") or _times_over(column, whole) > _COUNTED_TWICE
    has_countries = bool(_country_groups(column))
    if column.name in setup.has_totals and (has_countries or not must_overlap):
        return None
    choices = [_only(column, [whole])] if column.is_present[whole] else []
    if has_countries:
        choices.append(Choice("Only the countries", {"has_totals": {column.name: True}}))
    parts = totals.parts[whole] if whole in totals.parts else main_parts(column.grid, whole)
    if parts is not None and column.is_present[parts].all():
        choices += _only_the_parts(column, parts.tolist(), label)
    if whole in totals.parts and not must_overlap:
        choices.append(Choice("Leave out the totals", {"has_totals": {column.name: True}}))
    is_disproved = parts is not None or totals.is_proven
    if not (is_disproved and column.is_present[whole]):  # else the filter may have mended it
        choices.append(Choice("They are ordinary items", setup.all_ordinary(column.name)))
    return Question(
        f"In {quoted(column.name)}: {quoted(label)} looks like a total, and the others add up to "
        "more, so some of them overlap. Which do you want? A filter can keep any others.",
        tuple(choices),
    )


def _only_the_parts(column: _Column, parts: list[int], whole: str) -> list[Choice]:
    """Offer the values that make up the whole, by the shorter of the two lists."""
    others = np.setdiff1d(np.flatnonzero(column.is_present), parts).tolist()
    if len(parts) <= _MOST_PARTS_IN_REPLY:
        return [_only(column, parts)]
    if len(others) > _MOST_PARTS_IN_REPLY:
        return []
    label = f"Only the {len(parts):,} that make up {shortened(whole, 30)}"
    return [Choice(label, {"without": column.filter_values(others)})]


def _about_hidden_groups(column: _Column) -> Question | None:
    """Ask whether the largest value holds all the others, if some of them are sums of groups."""
    largest = int(column.grid.values[:, COMPARED].sum(axis=1).argmax())
    if (
        not may_hide_groups(column.grid, column.totals)
        or _times_over(column, largest) <= 1 + NEARLY
    ):
        return None
    named = quoted_listing(column.labels(list(column.totals.parts)), 3)
    only_largest = [_only(column, [largest])] if column.is_present[largest] else []
    return Question(
        f"In {quoted(column.name)}: {named} are sums of other values, so more may be groups that "
        f"overlap, with {quoted(column.labels([largest])[0])} as their total. Which do you want? A "
        "filter can keep any others.",
        (*only_largest, Choice("There are no other groups", {"has_totals": {column.name: True}})),
    )
