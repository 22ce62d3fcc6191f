"""How a column of numbers is read, and what becomes of the words and signs among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Ints
from shapdash.notes import Choice, Note
from shapdash.tables.apply import to_numbers
from shapdash.tables.cells.grid import Cells
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.guess.amounts import find_amounts, has_amount
from shapdash.tables.guess.currencies import guess_currencies
from shapdash.tables.guess.marks import first_ambiguous, likelier
from shapdash.tables.guess.numbers import Evidence
from shapdash.tables.guess.scales import NON_ANSWER
from shapdash.tables.layout import Conversion
from shapdash.tables.numerals import MARK_NAMES, OTHER_MARK, is_missing_word, look_numeric
from shapdash.tables.text import flags, has_character, matches
from shapdash.words import count, listing, number, quoted, row_listing

_PLAIN_GAP = rf"{NON_ANSWER}|(?i:^(blank|empty)$)|^[^\w]+$|^[(\[]\w[)\]]$"
"""Words and signs that nobody would take for an amount or a category."""


@dataclass(frozen=True)
class _Column:
    name: str
    cells: Cells
    rows: Ints
    options: ReadOptions

    @property
    def as_category(self) -> Choice:
        return Choice("Read it as a category", {"read_as": {self.name: "category"}})

    @property
    def is_stated(self) -> bool:
        """Whether the user said that it holds numbers."""
        return self.options.read_as.get(self.name) == "number"

    def note(self, sentence: str, *choices: Choice, at: Ints | None = None) -> Note:
        """Make a note, which is shown by the finding if it can be reversed."""
        rows = () if at is None else self.rows[at]
        return Note(
            sentence, "values", rows=rows, matters=bool(choices), choices=choices, column=self.name
        )

    def cells_at(self, positions: Ints) -> str:
        """List a few of these cells, with their rows."""
        by_word: dict[str, list[int]] = {}
        words = self.cells.take(positions).text.to_pylist()
        for word, row in zip(words, self.rows[positions], strict=True):
            by_word.setdefault(word, []).append(row)
        return listing(
            (f"{quoted(word, 24)} in {row_listing(found, 4)}" for word, found in by_word.items()), 5
        )


def guess_numbers(
    name: str, cells: Cells, evidence: Evidence, mark: str, rows: Ints, options: ReadOptions
) -> tuple[Conversion, list[Note]]:
    """Decide how each cell of a numeric column becomes a number, or is missing."""
    column = _Column(name, cells, rows, options)
    marks, notes = _own_marks(column, evidence, mark)
    points = {word: point for word, (point, _) in evidence.scale_points.items()}
    marked = evidence.marked.values(marks) if evidence.marked.written else {}
    notes += _on_scale_points(column, points) + _on_marked(column, evidence, marked)
    missing_words, on_currencies = guess_currencies(name, cells, list(marked), options)
    conversion = Conversion(marks, missing_words, {}, points | marked)
    conversion, on_words = _with_words(column, conversion, evidence)
    return conversion, notes + on_words + on_currencies


def _own_marks(column: _Column, evidence: Evidence, mark: str) -> tuple[str, list[Note]]:
    """Follow the file's decimal mark, unless the column's own cells say otherwise."""
    name, cells, votes = quoted(column.name), column.cells, evidence.votes
    if not votes[OTHER_MARK[mark]]:
        return mark, []
    if column.options.decimal and (votes[mark] or first_ambiguous(cells)):
        return mark, []
    own, notes = likelier(votes, mark), []
    marks = own + OTHER_MARK[own]
    if own != mark:
        notes.append(
            column.note(f"{name} is written with a {MARK_NAMES[own]}, unlike other columns.")
        )
    strays = np.flatnonzero(np.isnan(cells.numbers(own)) & ~np.isnan(cells.numbers(marks)))
    if len(strays):
        shown = column.cells_at(strays)
        sentence = (
            f"{name} mixes decimal marks. It is read with a {MARK_NAMES[own]}, except {shown}."
        )
        undo = Choice("Count those as missing", {"decimal": own})
        note = column.note(sentence, undo, at=strays)
        notes.append(note.quoting(shown, count(len(strays), "cell")))
    return marks, notes


def _on_scale_points(column: _Column, points: dict[str, int]) -> list[Note]:
    if not points:
        return []
    word, point = next(iter(points.items()))
    sentence = (
        f"In {quoted(column.name)}, answers with a number and a label count as the number: "
        f"{quoted(word)} is {point}."
    )
    return [column.note(sentence)]


def _on_marked(column: _Column, evidence: Evidence, values: dict[str, float]) -> list[Note]:
    """Show one flagged number and one abbreviated one, as they are read."""
    name, marked, notes = quoted(column.name), evidence.marked, []
    factors = dict(zip(marked.written, marked.factors, strict=True))
    flagged = next((cell for cell in values if factors[cell] == 1), None)
    abbreviated = next((cell for cell in values if factors[cell] != 1), None)
    if flagged:
        example = f": {_reading(flagged, values)}"
        sentence = f"In {name}, marks after a number are ignored{example}."
        notes.append(column.note(sentence).quoting(example))
    elif has_character(column.cells.wordings, "["):
        written = column.cells.wordings
        cited = written.filter(matches(written, r"\[\w{1,2}\]$"))
        for cell in cited.filter(look_numeric(cited))[:1].to_pylist():
            example = f", as in {quoted(cell)}"
            sentence = f"In {name}, references are ignored{example}."
            notes.append(column.note(sentence).quoting(example))
    if abbreviated:
        example = f": {_reading(abbreviated, values)}"
        note = column.note(f"In {name}, short forms are read in full{example}.", column.as_category)
        notes.append(note.quoting(example).changed(matters=False))
    return notes


def _reading(cell: str, values: dict[str, float]) -> str:
    return f"{quoted(cell)} is {number(values[cell], 12)}"


def _with_words(
    column: _Column, conversion: Conversion, evidence: Evidence
) -> tuple[Conversion, list[Note]]:
    """Count the remaining words as missing, with a doubt if they might be amounts."""
    name, cells = column.name, column.cells
    unread = cells.unread(to_numbers(cells, conversion))
    if not len(unread):
        return conversion, []
    is_endless = np.isinf(cells.numbers(conversion.marks)[unread])
    notes = _on_infinities(column, unread[is_endless])
    text = cells.take(unread).text
    is_word = ~(is_endless | is_missing_word(text) | _is_among(text, conversion.missing_words))
    if not is_word.any():
        return conversion, notes

    words = text.filter(is_word)
    amounts = find_amounts(words.filter(~look_numeric(words)).unique())
    values = amounts.marked.values(conversion.marks)
    if evidence.is_forced or has_amount(column.options.missing_words.get(name, ())):
        values = {}
    if values and len(amounts.units) > 1:
        notes.append(_doubt_about_units(column, next(iter(values)), amounts.units))
        values = {}
    if values and column.is_stated:
        conversion = replace(conversion, scale_points={**conversion.scale_points, **values})
        example = _reading(next(iter(values)), values)
        note = column.note(f"In {quoted(name)}, {example}.")
        notes.append(note.quoting(example, "words beside a number are ignored"))
        is_word &= ~_is_among(text, tuple(values))
        values = {}
    if not is_word.any():
        return conversion, notes

    shown = column.cells_at(unread[is_word])
    sentence = f"{quoted(name)} is read as numbers. Counted as missing: {shown}."
    note = column.note(sentence, column.as_category, at=unread[is_word])
    note = note.quoting(shown, count(int(is_word.sum()), "cell"))
    if values:
        note = _doubt_about_amounts(note, column, next(iter(values)), amounts.additions)
    elif matches(text.filter(is_word).unique(), _PLAIN_GAP).all():
        note = note.changed(matters=False)
    return conversion, [note, *notes]


def _doubt_about_amounts(note: Note, column: _Column, example: str, additions: list[str]) -> Note:
    as_numbers = Choice("Count the number in them", {"read_as": {column.name: "number"}})
    beside = listing((quoted(words, 20) for words in sorted(additions)[:3]), joiner="or")
    return note.changed(choices=[as_numbers]).in_doubt(
        f"Some cells have {beside} beside their number. Do they count?",
        taken=_as_missing(column, example),
    )


def _doubt_about_units(column: _Column, example: str, units: Sequence[str]) -> Note:
    """Ask before going on without the cells. Counting 500 g as 500 beside 2 kg is no reading."""
    mixture = f"units ({listing(units)}), which are not converted"
    return column.note(f"{quoted(column.name)} mixes {mixture}.").in_doubt(
        f"Some cells have different {mixture}. Give the file one unit, or go on without them?",
        taken=_as_missing(column, example),
        needs_consent=True,
    )


def _as_missing(column: _Column, example: str) -> Choice:
    words = [*column.options.missing_words.get(column.name, ()), example]
    return Choice("Treat them as missing", {"missing_words": {column.name: words}})


def _on_infinities(column: _Column, positions: Ints) -> list[Note]:
    if not len(positions):
        return []
    where = row_listing(column.rows[positions])
    sentence = f"Infinite values in {quoted(column.name)} count as missing ({where})."
    return [column.note(sentence, at=positions)]


def _is_among(text: pa.Array, words: tuple[str, ...]) -> np.ndarray:
    return flags(pc.is_in(text, pa.array(words, text.type)))
