"""Which rows are the header, which are data, and which are neither."""

from dataclasses import dataclass, field

import numpy as np

from shapdash.arrays import Ints
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Grid
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.guess import footer, subheader
from shapdash.tables.guess.header import locate_header
from shapdash.tables.guess.top import TOP_ROWS, Top
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.words import count, quoted, quoted_listing, row_listing

Row = list[str | None]
_FEW_ROWS = 30
"""Below this, one row can change an answer."""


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

    @property
    def remaining(self) -> Ints:
        """The positions of the filled rows that are not left out so far."""
        return self.grid.filled_rows(self.left_out)

    def leave_out(self, numbers: Ints, sentence: str, *, matters: bool = False) -> list[int]:
        """Returns the rows that really are left out: not those that the user keeps."""
        rows = sorted(set(numbers.tolist()) - set(self.options.keep_rows))
        if rows:
            undo = keep_rows("Keep it" if len(rows) == 1 else "Keep them", *rows)
            self.left_out |= frozenset(rows)
            self.notes.append(
                Note(sentence, "left out", rows=rows, matters=matters, choices=[undo])
            )
        return rows


def guess_rows(grid: Grid, options: ReadOptions) -> RowChoices:
    """Find the header and the row of labels, and leave out titles and footnotes."""
    blank: Row = [None] * len(grid.columns)
    rows = RowChoices(grid, options, [*grid.names] or blank, blank, frozenset(options.skip_rows))
    if not len(grid.filled_rows()):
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
            _find_labels(rows)
            repeats = footer.repeated_headers(grid, rows.names)
            repeats = repeats[repeats > rows.header[-1]]
            sentence = f"Skipped the header where it is repeated, in {row_listing(repeats)}."
            rows.leave_out(repeats, sentence)
        _find_footnotes(rows)
    if not len(rows.remaining):
        raise InputError("The file has a header but no rows of data below it.")
    if rows.header and grid.lengths is not None:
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

    above = filled[grid.rows[filled] < first]
    if len(above):
        start = next(cell for cell in grid.row(above[0]) if cell)
        sentence = (
            f"Skipped {count(len(above), 'row')} above the table, starting with {quoted(start)}."
        )
        # With no header to mark where the table starts, a line with a number may be its first row.
        is_doubtful = not rows.header and any(character.isdigit() for character in start)
        rows.leave_out(grid.rows[above], sentence, matters=is_doubtful)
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
    grid, stated, filled = rows.grid, rows.options.label_row, rows.remaining
    if stated is not None:
        found = grid.numbered([stated])
        if stated and not len(found.rows):
            raise InputError(f"There is no row {stated:,} to take the labels from.")
    else:
        top = grid.take(filled[grid.rows[filled] > rows.header[-1]][:TOP_ROWS])
        found = top.take(slice(subheader.count_label_rows(Top(top)) if len(top.rows) else 0))
    for position, row in enumerate(found.rows):
        cells = found.row(position)
        shown = quoted_listing(filter(None, cells), 3)
        sentence = f"Read row {row:,} as units or question text, not as data: {shown}."
        is_small = len(filled) < _FEW_ROWS
        if rows.leave_out(found.rows[[position]], sentence, matters=is_small) and not position:
            rows.label_row, rows.labels = int(row), cells


def _find_footnotes(rows: RowChoices) -> None:
    filled = rows.remaining
    if not len(filled):
        return
    top, bottom = rows.grid.take(filled[:50]), rows.grid.take(filled[-TOP_ROWS:])
    remarks = footer.count_footnotes(top, bottom)
    if remarks:
        found = bottom.take(slice(-remarks, None))
        first = [cell for cell in found.row(0) if cell]
        sentence = f"Skipped the footnote from row {found.rows[0]:,}: {quoted(first[0])}."
        apart = found.rows[0] > bottom.rows[-remarks - 1] + 1
        could_be_data = len(first) == len(found.columns) and ":" not in first[0] and not apart
        rows.leave_out(found.rows, sentence, matters=could_be_data)


def _check_lengths(rows: RowChoices, body: Grid) -> None:
    """Hold each row's length against the header's, since a shifted cell is a silent misread."""
    lengths = rows.grid.numbered(rows.header).lengths
    assert body.lengths is not None and lengths is not None
    written, named = lengths.max(), max(place for place, cell in enumerate(rows.names, 1) if cell)
    beyond = np.zeros(len(body.rows), dtype=bool)
    for column in body.columns[written:]:
        beyond |= column.filled
    first, is_one_longer = body.columns[0].text, body.lengths == written + 1
    is_named = is_one_longer.all() and len(first.unique()) == len(first)
    is_blank = (is_one_longer & ~body.columns[0].filled).mean() > 0.7  # such as a party's colour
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
        row, cells = body.rows[beyond][0], body.lengths[beyond][0]
        raise Question(
            f"Row {row:,} has {cells:,} cells where the table has {written:,} columns. A separator "
            "inside a value, such as the comma in 1,500, needs quotation marks around that value.",
            (skip_rows("Leave it out", row),),
        )
