"""Rows that are in two files, as when a later export covers some of the same days."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Ints
from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.words import count

_LEAST_ROWS = 3
_NEARLY_ALL = 0.9
"""An export may end in the middle of a day, and a few rows may have been corrected since."""
_ONCE = Choice("Count them once", {"repeated_rows": False})
_EACH_TIME = Choice("Count them each time", {"repeated_rows": True})


def repeated_rows(grid: Grid, keys: Sequence[Cells], parts: Ints) -> Bools:
    """Find the rows that repeat an earlier part. `keys` are the columns of dates and IDs.

    Two shops may sell the same on the same day. But where nearly every row with a known date or
    ID is itself known, the files overlap.
    """
    repeats = np.zeros(len(parts), dtype=bool)
    known_keys = [_is_in_earlier_part(_hashes([cells]), parts) & cells.filled for cells in keys]
    if not any(is_known.sum() >= _LEAST_ROWS for is_known in known_keys):
        return repeats
    is_repeat = _is_in_earlier_part(_hashes(grid.columns), parts)
    for part in np.unique(parts[is_repeat]):
        for is_known in known_keys:
            shared = is_known & (parts == part)
            if shared.sum() >= _LEAST_ROWS and is_repeat[shared].mean() >= _NEARLY_ALL:
                repeats |= shared & is_repeat
    return repeats


def overlap_note(rows: Ints, noun: str, stated: bool | None) -> Note:
    """Say that these rows are left out, which is in doubt unless the user said so."""
    repeated = count(len(rows), "row")
    sentence = f"Left out {repeated} that an earlier {noun} has too."
    note = Note(sentence, "left out", rows=rows, choices=[_EACH_TIME])
    question = f"The {noun}s overlap: {repeated} are in more than one. How should they count?"
    return note.in_doubt(question, _ONCE) if stated is None else note


def _hashes(columns: Sequence[Cells]) -> np.ndarray:
    values = {
        place: pd.Series(cells.text, dtype="str") if cells.native is None else cells.native
        for place, cells in enumerate(columns)
    }
    return np.asarray(pd.util.hash_pandas_object(pd.DataFrame(values, copy=False), index=False))


def _is_in_earlier_part(hashes: np.ndarray, parts: Ints) -> Bools:
    return np.asarray(pd.Series(parts).groupby(hashes).transform("min") < parts)
