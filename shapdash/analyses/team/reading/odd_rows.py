"""Rows that name no one, or are called Total. They mean one thing in a table, another in a log."""

import numpy as np

from shapdash.analyses.team.reading.lineups import Lineups
from shapdash.arrays import Bools, Floats, Ints
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import keep_rows
from shapdash.words import row_listing

_NOBODY = Choice("Nobody took part", {"unnamed": "nobody"})
_LEAVE_OUT = Choice("Leave it out", {"unnamed": "skip"})
_MOST_ROWS = 6


def rows_to_drop(
    table: FileTable,
    numbers: Ints,
    lineups: Lineups,
    results: Floats,
    is_log: bool,
    unnamed: str | None,
) -> tuple[Bools, list[Note]]:
    """Mark the rows to leave out. `numbers` are theirs in the file."""
    dropped = np.zeros(len(results), bool)
    notes = []
    empty = lineups.unrecorded & ~np.isnan(results) & ~np.isin(numbers, list(table.layout.kept))
    if empty.any():
        rows = numbers[empty]
        is_skipped = unnamed == "skip" if unnamed else is_log
        if is_skipped:
            dropped |= empty
            sentence = f"Left out, since no one is named: {row_listing(rows)}."
            note = Note(sentence, "left out", rows=rows, matters=not unnamed, choices=[_NOBODY])
        else:
            found = f"No one is named in {row_listing(rows)}"
            sentence = f"{found}, so that is the result with nobody."
            note = Note(sentence, "role", rows=rows, matters=not unnamed, choices=[_LEAVE_OUT])
            # A result with nobody is the least. A larger one may be a total, or lack its names.
            if not unnamed and (results[empty].max() > results[~empty]).any():
                note = note.in_doubt(f"{found}. Is that the result with nobody?", _NOBODY)
        notes.append(note)
    if lineups.called_total.any():
        rows = numbers[lineups.called_total]
        everyone = lineups.masks == lineups.masks[lineups.called_total][0]
        as_player = [keep_rows("It is a player", *rows)] if len(rows) <= _MOST_ROWS else []
        if is_log or (everyone & ~lineups.called_total).any():
            dropped |= lineups.called_total
            sentence = f"Skipped {row_listing(rows)} as a total."
            notes.append(Note(sentence, "left out", rows=rows, choices=as_player))
        else:
            sentence = (
                f"The total in {row_listing(rows)} is read as the result of everyone together."
            )
            notes.append(Note(sentence, "role", rows=rows, matters=True, choices=as_player))
    return dropped, notes
