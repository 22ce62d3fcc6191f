"""Leaving out the rows that sum others, or asking where the arithmetic proves nothing."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.change.records import records_of
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.change.total_columns import (
    WHOLE,
    ValueFigures,
    columns_to_check,
    figures_by,
)
from shapdash.arrays import Bools
from shapdash.change.rows import BLANK, item_label
from shapdash.change.sums.candidates import NEARLY
from shapdash.change.sums.find import Totals, find_totals, is_summed_repeatedly, main_parts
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
    setup: ChangeSetup, table: ChangeTable, whole: ChangeTable, source: Table
) -> tuple[ChangeSetup, ChangeTable, list[Note]]:
    """Leave out each column's totals in turn. `whole` is `source` before the filter."""
    names = _distinct_columns(setup, table)
    notes: list[Note] = []
    questions: dict[str, Question] = {}
    # One column's totals can hide another's, so whatever needs a question has a second turn.
    for _ in range(2):
        questions, earlier = {}, table
        for name in names:
            column = _examined(name, setup, table, whole)
            question = None if name in setup.has_totals else _about_the_whole(column, setup)
            places = _counted_twice(column, setup)
            if question is None and not places:
                continue
            codes, values = table.items([name])
            suspects = places if question is None else [*places, _whole_of(column)]
            is_total = values.isin(column.figures.values[suspects])[codes]
            if name not in setup.has_totals and _were_kept(table.frame.index[is_total], source):
                setup = setup.with_options({"has_totals": {name: False}})
            elif question:
                questions[name] = question
            else:
                table = table.with_rows(~is_total)
                notes.append(_note(column, places, setup))
        names = list(questions)
        if table is earlier:
            break
    if questions:
        raise questions[names[0]]
    return setup, table, notes


def _were_kept(rows: pd.Index, source: Table) -> bool:
    """Tell whether the user has told the reader to keep any of these rows as data."""
    if not isinstance(source, FileTable):
        return False
    is_kept = np.isin(source.rows, list(source.layout.kept))
    return bool(rows.isin(source.frame.index[is_kept]).any())


def _distinct_columns(setup: ChangeSetup, table: ChangeTable) -> list[str]:
    """List the columns that the user has not settled. A code goes with the name beside it."""
    settled = [name for name, values in setup.only.items() if values]
    settled += [name for name, values in setup.without.items() if not values]
    settled += [name for name, has_any in setup.has_totals.items() if not has_any]
    seen = [table.items([name])[0] for name in settled if name in table.frame]
    names = []
    for name in columns_to_check(setup, table, records_of(setup, table)):
        codes, values = table.items([name])
        if len(values) > 1 and not any(np.array_equal(codes, other) for other in seen):
            seen.append(codes)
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
    return sorted(place for place in places if column.is_present[place])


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
    keep = Choice(verb(number, "Keep it", "Keep them"), _all_ordinary(column, setup))
    note = Note(
        f"Left out of {quoted(column.name)} as {verb(number, 'a total', 'totals')} of other rows: "
        f"{named}.",
        "left out",
        column=column.name,
        matters=True,
        choices=[keep],
    )
    # In a profit and loss account, lines that add up are to be taken from each other.
    bottom_line = _bottom_line(column)
    is_proven = column.totals.is_proven and set(places) <= column.totals.parts.keys()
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


def _bottom_line(column: _Column) -> list[Choice]:
    """Offer the last line alone, if it is a profit and yet a part of some total."""
    last = len(column.figures.values) - 1
    is_profit = lexicon.has_word(column.labels([last])[0], "profit")
    if is_profit and column.totals.parts and last not in column.totals.parts:
        return [_only(column, [last])]
    return []


def _only(column: _Column, places: list[int]) -> Choice:
    label = listing(shortened(label, 30) for label in column.labels(places))
    return Choice(f"Only {label}", {"only": column.filter_values(places)})


def _all_ordinary(column: _Column, setup: ChangeSetup) -> Options:
    """Say that a column has no totals. An empty `without` cannot, if it has values already."""
    if setup.without.get(column.name) or column.name in setup.has_totals:
        return {"has_totals": {column.name: False}}
    return {"without": {column.name: []}}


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
    whole = None if _is_average_of_rows(setup) else _whole_of(column)
    if whole is None:
        return None
    totals, values = column.totals, column.grid.values[:, COMPARED]
    is_ordinary = column.is_present.copy()
    is_ordinary[[whole, *totals.parts]] = False
    is_known = values[whole] != 0
    overlaps = values[is_ordinary][:, is_known].sum() > (1 + NEARLY) * values[whole].sum()
    if not overlaps and (whole in totals.parts or not column.is_present[whole]):
        return None

    name = quoted(column.labels([whole])[0])
    only_whole = [_only(column, [whole])] if column.is_present[whole] else []
    add_all = Choice("They are ordinary items", _all_ordinary(column, setup))
    if not overlaps:
        rest = Choice("Only the others", {"without": column.filter_values([whole])})
        question = (
            f"{name} looks like a total, but the others do not add up to it. Which do you want?"
        )
        return Question(f"In {quoted(column.name)}: {question}", (*only_whole, rest, add_all))
    parts = main_parts(column.grid, whole)
    choices = [*only_whole]
    if parts is not None and column.is_present[parts].all():
        choices.append(_only(column, parts.tolist()))
    if whole in totals.parts:
        choices.append(Choice("Leave out the totals", {"has_totals": {column.name: True}}))
    if parts is None or len(choices) < 2:  # else its parts prove that the values overlap
        choices.append(add_all)
    question = (
        f"{name} looks like a total, and the others add up to more, so some of them overlap. "
        "Which do you want? A filter can keep any others."
    )
    return Question(f"In {quoted(column.name)}: {question}", tuple(choices))
