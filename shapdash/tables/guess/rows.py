"""Which rows are the header, which are data, and which are neither."""

import re
from dataclasses import dataclass, field

import numpy as np

from shapdash.arrays import Ints
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Grid
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.guess import analytics, footer, subheader
from shapdash.tables.guess.header import locate_header
from shapdash.tables.guess.top import TOP_ROWS, Top
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.words import count, quoted, quoted_listing, row_listing

Row = list[str | None]
_MOST_ROWS_IN_A_CHOICE = 10
"""A choice spells its rows out, and more than these are no message for a person."""
_ENDS_IN_A_FIGURE = re.compile(r"\D\s(?!(19|20)\d\d$)\d{2,}([.,]\d{3})*([.,]\d\d?)?%?$")


@dataclass
class RowChoices:
    """The decisions about rows, as they are made."""

    grid: Grid
    options: ReadOptions
    names: Row
    labels: Row
    left_out: frozenset[int]
    header: tuple[int, ...] = ()
    label_row: int | None = None
    notes: list[Note] = field(default_factory=list)
    _remaining: tuple[frozenset[int], Ints] | None = None

    @property
    def remaining(self) -> Ints:
        """The positions of the filled rows that are not left out so far."""
        if self._remaining is None or self._remaining[0] != self.left_out:
            self._remaining = self.left_out, self.grid.filled_rows(self.left_out)
        return self._remaining[1]

    def split_at(self, number: int) -> tuple[Ints, Ints]:
        """Split those positions into the rows above this one, and the rest."""
        place = self.remaining.searchsorted(self.grid.rows.searchsorted(number))
        return self.remaining[:place], self.remaining[place:]

    def leave_out(
        self, numbers: Ints, sentence: str, *, matters: bool = False, cells: str = ""
    ) -> list[int]:
        """Leave out those of the rows that the user does not keep, and return them.

        `cells` is any part of the sentence that quotes them.
        """
        rows = sorted(set(numbers.tolist()) - set(self.options.keep_rows))
        if rows:
            undo = keep_rows("Keep it" if len(rows) == 1 else "Keep them", *rows)
            choices = [undo] if len(rows) <= _MOST_ROWS_IN_A_CHOICE else []
            self.left_out |= frozenset(rows)
            note = Note(sentence, "left out", rows=rows, matters=matters, choices=choices)
            self.notes.append(note.quoting(cells))
        return rows

    def leave_out_in_doubt(
        self, numbers: Ints, sentence: str, question: str, replies: tuple[str, str], cells: str = ""
    ) -> list[int]:
        """Do the same for rows that may be data. `replies` are for leaving out and for keeping."""
        rows = self.leave_out(numbers, sentence, matters=True, cells=cells)
        if 0 < len(rows) <= _MOST_ROWS_IN_A_CHOICE:
            note = self.notes[-1].changed(choices=[keep_rows(replies[1], *rows)])
            self.notes[-1] = note.in_doubt(question, skip_rows(replies[0], *rows))
        return rows


def guess_rows(grid: Grid, options: ReadOptions) -> RowChoices:
    """Find the header and the row of labels, and leave out titles and footnotes."""
    blank: Row = [None] * len(grid.columns)
    rows = RowChoices(grid, options, [*grid.names] or blank, blank, frozenset(options.skip_rows))
    if grid.first_filled_row is None:
        raise InputError("The file is empty: it has no cells with anything in them.")
    if options.skip_rows:
        rows.notes.append(
            Note(
                f"Left out, as asked: {row_listing(options.skip_rows)}.",
                "left out",
                rows=options.skip_rows,
            )
        )
    if not grid.names and len(rows.remaining):
        _find_header(rows)
        if rows.header:
            _find_next_table(rows)
            _find_labels(rows)
            repeats = footer.repeated_headers(grid, rows.names)
            repeats = repeats[repeats > rows.header[-1]]
            sentence = f"Skipped the header where it is repeated, in {row_listing(repeats)}."
            rows.leave_out(repeats, sentence)
        _find_footnotes(rows)
    if not len(rows.remaining):
        raise InputError("The file has a header but no rows of data below it.")
    if rows.header and grid.lengths is not None:
        _find_overlong_totals(rows)
        _check_lengths(rows, grid.without(rows.left_out))
    return rows


def _find_header(rows: RowChoices) -> None:
    grid, stated, filled = rows.grid, rows.options.header_rows, rows.remaining
    if stated is None:
        rows.header, first = _guess_header(Top(grid.take(filled[:TOP_ROWS])))
    else:
        rows.header, first = tuple(sorted(set(stated))), min(stated, default=0)
        empty = set(rows.header).difference(grid.rows[grid.filled_rows()].tolist())
        if empty:
            raise InputError(f"Row {min(empty):,} is empty, so it cannot be the header.")

    above, _ = rows.split_at(first)
    if len(above):
        start = next(cell for cell in grid.row(above[0]) if cell)
        cells = f", starting with {quoted(start)}"
        sentence = f"Skipped {count(len(above), 'row')} above the table{cells}."
        # With no header to mark where the table starts, a line with a number may be its first row.
        is_adjacent = len(above) == 1 and grid.rows[above[0]] == first - 1
        if not rows.header and is_adjacent and _ENDS_IN_A_FIGURE.search(start):
            question = f"Is {quoted(start)} in row {first - 1:,} a title?"
            replies = "It is a title", "It is a row of the table"
            rows.leave_out_in_doubt(grid.rows[above], sentence, question, replies, cells)
        else:
            has_figure = not rows.header and re.search(r"\d", start)
            rows.leave_out(grid.rows[above], sentence, matters=bool(has_figure), cells=cells)
    if not rows.header:
        rows.names = [*grid.fallback_names] or rows.names
        if stated is None:
            undo = Choice(f"Row {first:,} is the header", {"header_row": first})
            sentence = "No header was found, so every row is read as data."
            rows.notes.append(Note(sentence, "layout", choices=[undo]))
        return
    header = grid.numbered(rows.header)
    rows.names = subheader.join_header([header.row(row) for row in range(len(rows.header))])
    rows.left_out |= frozenset(rows.header)
    if len(rows.header) > 1:
        single = (Choice(f"Only row {row:,}", {"header_row": row}) for row in rows.header)
        sentence = f"The header is joined from {row_listing(rows.header)}."
        rows.notes.append(Note(sentence, "layout", choices=tuple(single)))
    elif len(above):
        rows.notes.append(Note(f"The header is row {first:,}.", "layout"))


def _guess_header(top: Top) -> tuple[tuple[int, ...], int]:
    """The header's rows, and the table's first row."""
    joined = subheader.find_joined_header(top)
    if joined:
        return tuple(top.grid.rows[joined].tolist()), int(top.grid.rows[joined.start])
    position, after = locate_header(top)
    first = int(top.grid.rows[after if position is None else position])
    return () if position is None else (first,), first


def _find_labels(rows: RowChoices) -> None:
    grid, stated = rows.grid, rows.options.label_row
    if stated is not None:
        found = grid.numbered([stated])
        if stated and not len(found.rows):
            raise InputError(f"There is no row {stated:,} to take the labels from.")
    else:
        _, under_header = rows.split_at(rows.header[-1] + 1)
        top = grid.take(under_header[:TOP_ROWS])
        if not len(top.rows):
            return
        below = Top(top)
        found = top.take(slice(subheader.count_label_rows(below)))
        if not len(found.rows) and subheader.may_be_label_row(below):
            _doubt_first_row(rows, top)
    for position, row in enumerate(found.rows):
        cells = found.row(position)
        shown = quoted_listing(filter(None, cells), 3)
        sentence = f"Read row {row:,} as units or question text, not as data: {shown}."
        if rows.leave_out(found.rows[[position]], sentence) and not position:
            rows.label_row, rows.labels = int(row), cells


def _doubt_first_row(rows: RowChoices, top: Grid) -> None:
    row = int(top.rows[0])
    if row in rows.options.keep_rows:
        return
    shown = quoted_listing(filter(None, top.row(0)), 3)
    as_labels = Choice("It is part of the header", {"label_row": row})
    sentence = f"Row {row:,} is read as data, though it has only words: {shown}."
    note = Note(sentence, "layout", rows=[row], choices=[as_labels])
    question = f"Row {row:,} has words where the other rows have numbers: {shown}. What is it?"
    rows.notes.append(note.in_doubt(question, keep_rows("It is data", row)))


def _find_next_table(rows: RowChoices) -> None:
    grid = rows.grid
    _, below = rows.split_at(rows.header[-1] + 1)
    found = analytics.next_table(grid, below, rows.names)
    if found is None:
        return
    start, header = found
    row = int(grid.rows[below[header]])
    shown = quoted_listing(filter(None, grid.row(below[header])), 3)
    sentence = f"Another table starts in row {row:,}, with {shown}. It is not read."
    if rows.leave_out(grid.rows[below[start:]], sentence, matters=True):
        instead = Choice("Read that one instead", {"header_row": row})
        rows.notes[-1] = rows.notes[-1].changed(choices=[instead])


def _find_overlong_totals(rows: RowChoices) -> None:
    lengths = rows.grid.numbered(rows.header).lengths
    assert lengths is not None
    totals = analytics.totals_with_a_cell_too_many(rows.grid, rows.remaining, int(lengths.max()))
    if rows.leave_out(totals, f"Skipped the totals in {row_listing(totals)}."):
        rows.notes[-1] = rows.notes[-1].changed(choices=())  # it does not fit the table as data


def _find_footnotes(rows: RowChoices) -> None:
    filled = rows.remaining
    if not len(filled):
        return
    top, bottom = rows.grid.take(filled[:50]), rows.grid.take(filled[-TOP_ROWS:])
    remarks = footer.count_footnotes(top, bottom)
    if remarks:
        found = bottom.take(slice(-remarks, None))
        first = [cell for cell in found.row(0) if cell]
        cells = f": {quoted(first[0])}"
        sentence = f"Skipped the footnote from row {found.rows[0]:,}{cells}."
        apart = found.rows[0] > bottom.rows[-remarks - 1] + 1
        could_be_data = len(first) == len(found.columns) and ":" not in first[0] and not apart
        if could_be_data:
            question = f"Is {quoted(first[0])} in row {found.rows[0]:,} a footnote?"
            replies = "It is a footnote", "It is a row of the table"
            rows.leave_out_in_doubt(found.rows, sentence, question, replies, cells)
        else:
            rows.leave_out(found.rows, sentence, cells=cells)


def _check_lengths(rows: RowChoices, body: Grid) -> None:
    """Hold each row's length against the header's, since a shifted cell is a silent misread."""
    lengths = rows.grid.numbered(rows.header).lengths
    assert body.lengths is not None and lengths is not None
    written, named = lengths.max(), max(place for place, cell in enumerate(rows.names, 1) if cell)
    beyond = np.zeros(len(body.rows), dtype=bool)
    for column in body.columns[written:]:
        beyond |= column.filled
    first, is_one_longer = body.columns[0], body.lengths == written + 1
    is_named = is_one_longer.all() and len(first.text.unique()) == len(first)
    is_blank = (is_one_longer & ~first.filled).mean() > 0.7  # such as a party's colour
    if not beyond.any():
        short = body.rows[body.lengths < named]
        if short.size:
            sentence = (
                f"There are too few cells in {row_listing(short)}; the last count as missing."
            )
            rows.notes.append(Note(sentence, "layout", rows=short))
    elif rows.names[0] and (is_named or is_blank) and body.lengths.max() == written + 1:
        sentence = "The header is one cell short, so its names start at the second column."
        rows.notes.append(Note(sentence, "layout"))
        rows.names, rows.labels = [None, *rows.names[:-1]], [None, *rows.labels[:-1]]
    else:
        _ask_about_long_rows(body.rows[beyond], int(body.lengths[beyond][0]), int(written))


def _ask_about_long_rows(numbers: Ints, cells: int, columns: int) -> None:
    first, *more = numbers
    also = f", and {count(len(more), 'more row has', 'more rows have')} too many" if more else ""
    text = (
        f"Row {first:,} has {cells:,} cells where the table has {columns:,} columns{also}. A "
        "separator inside a value, such as the comma in 1,500, needs quotation marks around that "
        "value."
    )
    offered = numbers[:_MOST_ROWS_IN_A_CHOICE]
    label = "Leave them out" if more else "Leave it out"
    if len(offered) < len(numbers):
        label = f"Leave out the first {len(offered)}"
    raise Question(text, (skip_rows(label, *offered),))
