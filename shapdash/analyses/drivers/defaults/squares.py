"""Finding a column that is another's square, as wage files have for experience.

Apart, the two would get large parts of opposite signs, of which neither means anything.
"""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from shapdash.columns import is_numeric
from shapdash.notes import Choice, Note
from shapdash.options import Group
from shapdash.words import quoted

_ENOUGH_ROWS = 500
_FEWEST_VALUES = 5
_SAME = 1e-3


def square_groups(
    rows: pd.DataFrame, predictors: Sequence[str], taken: Collection[object]
) -> tuple[list[Group[str]], list[Note]]:
    """Make a group of each column and its square, under a name that is not `taken`."""
    rows = rows.iloc[:: 1 + len(rows) // _ENOUGH_ROWS]
    free = {
        name: _shape(rows[name].to_numpy(dtype=float, na_value=np.nan))
        for name in predictors
        if is_numeric(rows[name]) and rows[name].nunique() >= _FEWEST_VALUES
    }
    groups, notes = [], []
    for name in list(free):
        title = f"{name} (with its square)"
        if name not in free or title in taken:
            continue
        names, shapes = list(free), np.array(list(free.values()))
        is_square = np.isclose(shapes, free[name] ** 2, rtol=_SAME, atol=0).all(axis=1)
        square = names[is_square.argmax()]
        if is_square.any() and square != name:
            del free[name], free[square]
            groups.append(Group(title, (name, square)))
            sentence = f"{quoted(name)} and its square, {quoted(square)}, play as one."
            apart = Choice("Keep them apart", {"apart": [name, square]})
            notes.append(Note(sentence, "role", choices=[apart]))
    return groups, notes


def _shape(numbers: np.ndarray) -> np.ndarray:
    """Scale to at most 1, since a square is often divided by 100. A gap counts as 0."""
    numbers = np.where(np.isfinite(numbers), numbers, 0.0)
    return np.asarray(numbers / np.abs(numbers).max())
