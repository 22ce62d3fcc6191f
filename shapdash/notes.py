"""What was guessed, assumed or left out on the way to an answer."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

Options: TypeAlias = Mapping[str, Any]
"""Values of options, by name. The page, the command and exported code all use these names."""

NoteKind: TypeAlias = Literal[
    "layout",  # which sheet, rows and columns of a file are the table
    "values",  # how a column's cells were read
    "per cent",  # per cent signs were dropped from the cells
    "codes",  # labelled codes were read as numbers
    "scoring",  # how answers, or match results, became numbers
    "role",  # which column or row plays which part
    "target",  # what is being explained
    "left out",  # rows or columns that the answer goes without
    "assumption",  # something that the data does not say
    "span",  # the part of two periods that is compared, which a finding repeats
    "estimate",  # how far a figure is from exact
    "method",  # how to read the answer
    "warning",  # something that puts the answer in doubt
]


@dataclass(frozen=True)
class Choice:
    """A reply to a question, or the correction of a guess."""

    label: str
    options: Options
    finding: str = field(default="", compare=False)
    """Where the reply leads, once that has been tried."""


@dataclass(frozen=True)
class Doubt:
    """Two or more readings of a file, between which its data cannot decide."""

    question: str
    """It leaves out its note's column, so that the same doubt in ten columns is one question."""
    choices: tuple[Choice, ...]
    """First the likeliest, which is the reading in effect. Each of them closes the doubt."""
    needs_consent: bool = False
    """Whether the reading in effect is unsound, and so is asked about even if no other works."""


class Note(str):
    """A sentence about an answer, with the facts that it states.

    It is a string, so it can be printed, joined and saved like one. Code goes by its attributes,
    and never by its wording.

    Attributes:
        kind: What sort of statement it is.
        column: The one column that it is about, if any. It then bears only on analyses that use it.
        rows: The rows that it lists, numbered as a spreadsheet shows them.
        matters: Whether it is a guess that could change the answer without that being obvious.
        choices: The ways to correct it.
        doubt: The other readings, if the data left them open. An analysis tries them, and asks
            unless they give the same finding.
        without_cells: If it quotes single cells, its wording for an export that has no rows.

    >>> note = Note("Row 7 is left out.", "left out", rows=[7])
    >>> note, note.kind, note.rows
    ('Row 7 is left out.', 'left out', (7,))
    """

    kind: NoteKind
    column: Hashable | None
    rows: tuple[int, ...]
    matters: bool
    choices: tuple[Choice, ...]
    doubt: Doubt | None
    without_cells: str

    def __new__(
        cls,
        text: str,
        kind: NoteKind,
        *,
        column: Hashable | None = None,
        rows: Iterable[int] = (),
        matters: bool = False,
        choices: Iterable[Choice] = (),
        doubt: Doubt | None = None,
        without_cells: str = "",
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        note.column = column
        note.rows = tuple(map(int, rows))
        note.matters = bool(matters)
        note.choices = tuple(choices)
        note.doubt = doubt
        note.without_cells = without_cells
        return note

    def changed(self, text: str | None = None, **facts: Any) -> "Note":
        """Return a copy with other words or facts."""
        if text and self.without_cells and self in text:  # words around it go around both wordings
            facts = {"without_cells": text.replace(self, self.without_cells)} | facts
        return Note(str(self) if text is None else text, **(vars(self) | facts))

    def quoting(self, cells: str, instead: str = "") -> "Note":
        """Return a copy that knows which of its words show single cells, and what can stand in."""
        before, found, after = self.rpartition(cells) if cells else ("", "", "")
        return self.changed(without_cells=before + instead + after) if found else self

    def in_doubt(self, question: str, taken: Choice, *, needs_consent: bool = False) -> "Note":
        """Return a copy whose `choices` are open readings. `taken` confirms the one in effect.

        It no longer `matters`, since a finding is only shown if all the readings agree.
        """
        doubt = Doubt(question, (taken, *self.choices), needs_consent)
        return self.changed(doubt=doubt, matters=False)

    def __getnewargs__(self) -> tuple[str, NoteKind]:  # type: ignore[override]
        return str(self), self.kind

    def __deepcopy__(self, _: object) -> Self:
        # Pandas copies a table's notes with every slice of it, and a note is never changed.
        return self


def warning(text: str, column: Hashable | None = None) -> Note:
    """Make a note that puts the answer in doubt."""
    return Note(text, "warning", column=column)


def warnings_among(notes: Iterable[Note]) -> tuple[Note, ...]:
    """Pick out the warnings."""
    return tuple(note for note in notes if note.kind == "warning")


def without_warnings(notes: Iterable[Note]) -> tuple[Note, ...]:
    """Pick out the notes that are no warnings."""
    return tuple(note for note in notes if note.kind != "warning")


def warnings_first(notes: Iterable[Note]) -> tuple[Note, ...]:
    """Put the warnings first, and otherwise keep the order."""
    return tuple(sorted(notes, key=lambda note: note.kind != "warning"))
