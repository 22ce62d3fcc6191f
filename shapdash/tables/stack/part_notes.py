"""The notes on each file or sheet, as notes on the stack."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapdash.notes import Choice, Doubt, Note
from shapdash.tables.file_table import BY_COLUMN
from shapdash.tables.questions import combined
from shapdash.tables.stack.part_options import ROW_LISTS, Place
from shapdash.words import quoted, quoted_listing

_PARTICULARS = re.compile(r"“[^”]*”|\d[\d,.]*")


class PartNote(NamedTuple):
    """A note, and the part that it is about."""

    note: Note
    place: Place


def renamed(note: Note, names: Mapping[str, str]) -> Note:
    """Make a part's note name its columns as the stack does, in all but its words."""

    def rewritten(choice: Choice) -> Choice:
        options = dict(choice.options)
        for name in options.keys() & set(BY_COLUMN):
            options[name] = {names.get(own, own): value for own, value in options[name].items()}
        return Choice(choice.label, options)

    doubt = note.doubt and Doubt(note.doubt.question, tuple(map(rewritten, note.doubt.choices)))
    column = None if note.column is None else names.get(str(note.column), note.column)
    return note.changed(column=column, choices=map(rewritten, note.choices), doubt=doubt)


def stack_notes(notes: Sequence[PartNote], parts: int) -> list[Note]:
    """Name each note's part. What several parts have in common is said, or asked, once."""
    groups: dict[str, list[PartNote]] = {}
    for entry in notes:
        groups.setdefault(_likeness(entry.note), []).append(entry)
    hiding = [group for group in groups.values() if _is_on_hidden_rows(group[0].note)]

    def is_for_all(group: list[PartNote]) -> bool:
        """Tell whether its choices can go to every part, so that they hold for later files too."""
        return len({place for _, place in group}) == parts or hiding == [group]

    return [_as_one(group, parts, is_for_all=is_for_all(group)) for group in groups.values()]


def _is_on_hidden_rows(note: Note) -> bool:
    return any("hidden_rows" in choice.options for choice in note.choices)


def _likeness(note: Note) -> str:
    """Give what notes must share to be one: their words, or for a doubt, its readings."""
    if note.doubt is None:
        return repr((str(note), note.column, note.choices))
    readings = [
        {name: None if name in ROW_LISTS else value for name, value in choice.options.items()}
        for choice in note.doubt.choices
    ]
    return repr((_PARTICULARS.sub("", note.doubt.question), note.column, readings))


def _as_one(group: list[PartNote], parts: int, *, is_for_all: bool) -> Note:
    first = group[0].note
    titles = list(dict.fromkeys(place.title for _, place in group))
    where = f"{quoted_listing(titles, 3)}: "
    if len(titles) > 1 and any(note != first for note, _ in group):
        where = f"{quoted(titles[0])}, and likewise {quoted_listing(titles[1:], 2)}: "
    elif len(titles) == parts:
        where = ""

    def joined(choices: Sequence[Sequence[Choice]]) -> tuple[Choice, ...]:
        """Join each part's first choice, each part's second, and so on."""
        return tuple(
            Choice(
                alike[0].label,
                combined(
                    entry.place.for_stack(choice, is_for_all=is_for_all)
                    for entry, choice in zip(group, alike, strict=True)
                ),
            )
            for alike in zip(*choices, strict=True)
        )

    doubt = None
    if first.doubt:
        readings = joined([note.doubt.choices for note, _ in group if note.doubt])
        doubt = Doubt(where + first.doubt.question, readings)
    return first.changed(
        where + first,
        rows=[row + place.rows_above for note, place in group for row in note.rows],
        choices=joined([note.choices for note, _ in group]),
        doubt=doubt,
    )
