"""Labels that stand only on the first row of their group, as in a pivot table or merged cells.

Empty cells alone prove nothing, since a survey has them too. They are filled where the labels are
dates, or where no group lists a thing twice and the groups are long or follow one order.
"""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.guess.columns import Columns
from shapdash.tables.guess.group_labels import codes_of, find_group_labels, share_an_order
from shapdash.tables.guess.rows import RowChoices
from shapdash.tables.layout import ColumnLayout, FillDown
from shapdash.tables.text import matches
from shapdash.words import quoted, quoted_listing, verb

_MOST_LEVELS = 8


class _Outline(NamedTuple):
    columns: Sequence[ColumnLayout] = ()
    is_sure: bool = False


def guess_fill_down(
    rows: RowChoices, body: Grid, guessed_columns: Columns, subtotals: list[int], *, guess: bool
) -> tuple[FillDown, list[Note]]:
    """Choose the columns whose empty cells take the label above."""
    columns, stated = guessed_columns.layouts, guessed_columns.options.fill_down
    # A row that is left out may hold the only label of the rows below it.
    below = (row for row in rows.options.skip_rows if row > max(rows.header, default=0))
    skipped = frozenset([*below, *subtotals])
    found = _find(body, columns) if guess else _Outline()
    if guess and skipped and not found.is_sure:
        whole = _find(rows.grid.take(rows.grid.filled_rows(rows.left_out - skipped)), columns)
        if whole.is_sure:
            found = whole
        elif headings := _headings(rows.grid.numbered(skipped), body, columns):
            found = _Outline(headings, is_sure=True)
    sure = [column.name for column in found.columns if found.is_sure]
    possible = [column.name for column in found.columns if not found.is_sure]
    if guess:
        proven, open_to_doubt = find_group_labels(body, columns, sure)
        sure += proven
        possible = [name for name in dict.fromkeys(possible + open_to_doubt) if name not in sure]
    guessed = [name for name in sure if name not in stated]
    asked = [name for name, is_filled in stated.items() if is_filled]
    names = asked + guessed
    notes = [
        Note(f"As asked, each empty cell of {quoted(name)} takes the value above it.", "layout")
        for name in asked
    ]
    if guessed:
        sentence = (
            f"{quoted_listing(guessed)} {verb(len(guessed), 'names', 'name')} each group only "
            "once, as in a pivot table. Each empty cell takes the label above it."
        )
        undo = Choice("Leave them empty", {"fill_down": dict.fromkeys(guessed, False)})
        notes.append(Note(sentence, "layout", matters=True, choices=[undo]))
    notes += [_doubt(name) for name in possible if name not in stated]
    return FillDown(tuple(c.position for c in columns if c.name in names), skipped), notes


def _doubt(name: str) -> Note:
    sentence = f"{quoted(name)} may name each group only once. Its empty cells stay empty."
    fill = Choice("They repeat the cell above", {"fill_down": {name: True}})
    return Note(sentence, "layout", choices=[fill], column=name).in_doubt(
        "Some cells are empty. Do they repeat the cell above, or are they unknown?",
        taken=Choice("They are unknown", {"fill_down": {name: False}}),
    )


def _headings(skipped: Grid, body: Grid, columns: Sequence[ColumnLayout]) -> list[ColumnLayout]:
    """The first columns, if only the rows that head a group have anything in them."""

    def is_heading(column: ColumnLayout) -> bool:
        own = skipped.rows[skipped.columns[column.position].filled]
        return (own < body.rows[0]).any() and not body.columns[column.position].filled.any()

    return list(takewhile(is_heading, columns))


def _find(body: Grid, columns: Sequence[ColumnLayout]) -> _Outline:
    """At the left: any full columns, then those with gaps, and then a full one."""

    def cells(column: ColumnLayout) -> Cells:
        return body.columns[column.position]

    def is_full(column: ColumnLayout) -> bool:
        return bool(cells(column).filled.all())

    rest = list(dropwhile(is_full, columns[:_MOST_LEVELS]))
    levels = list(takewhile(lambda column: not is_full(column), rest))
    written = [cells(column).filled for column in levels]
    if not levels or len(levels) == len(rest) or not written[0][0]:
        return _Outline()
    if any((outer & ~inner).any() for outer, inner in pairwise(written)):
        return _Outline()
    starts, parents = written[-1], columns[: columns.index(levels[0])]
    if starts.sum() < 2 or starts.mean() > 0.75:
        return _Outline()
    heads = np.flatnonzero(written[0])
    labels = pd.DataFrame({c.name: codes_of(cells(c).take(heads)) for c in (*parents, levels[0])})
    if labels.duplicated().any():
        return _Outline()
    members = codes_of(cells(rest[len(levels)]))
    is_listed = pd.Index(np.cumsum(starts) * len(members) + members).is_unique
    if is_listed and share_an_order(starts, members):
        return _Outline(levels, is_sure=True)
    if parents or starts.mean() > 0.5:
        return _Outline()
    outermost = levels[0]
    is_year = matches(cells(outermost).take(heads).text, r"^(19|20)\d\d$")
    if outermost.description.kind == "date" or is_year.all():
        return _Outline(levels, is_sure=True)
    if outermost.conversion.marks:
        return _Outline()
    sizes = np.bincount(np.cumsum(starts))[1:]
    return _Outline(levels, bool(is_listed and sizes.mean() >= 3 and (sizes > 1).mean() >= 0.9))
