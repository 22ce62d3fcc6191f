"""The same regression within each segment of the rows."""

from collections.abc import Hashable
from functools import partial

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Ints
from shapdash.errors import InputError
from shapdash.parallel import Progress, fan_out
from shapdash.regression.analysis import Method, analyse
from shapdash.regression.result import R2Attribution
from shapdash.regression.roles import Roles
from shapdash.words import count, quoted


def segment_rows(column: pd.Series) -> dict[Hashable, Ints]:
    """The positions of the rows with each value, in sorted order."""
    codes, levels = pd.factorize(column)
    if len(levels) > limits.SEGMENTS:
        raise InputError(
            f"{quoted(column.name)} has {len(levels):,} different values, and at most "
            f"{limits.SEGMENTS} segments can be compared. Choose a column with fewer."
        )
    rows = {level: np.flatnonzero(codes == code) for code, level in enumerate(levels.tolist())}
    return dict(sorted(rows.items(), key=lambda item: (isinstance(item[0], str), item[0])))


def analyse_segments(
    data: pd.DataFrame, rows: dict[Hashable, Ints], roles: Roles, method: Method, progress: Progress
) -> tuple[dict[Hashable, R2Attribution], list[str]]:
    """Each segment's result, and a note for each that has none."""
    answers = fan_out(partial(_attempt, data, roles, method), list(rows.values()), progress)
    results, notes = {}, []
    for level, answer in zip(rows, answers, strict=True):
        if isinstance(answer, str):
            notes.append(f"The segment {quoted(level)} is left out of the comparison. {answer}")
        else:
            results[level] = answer
    if unplaced := len(data) - sum(map(len, rows.values())):
        notes.append(
            f"In no segment, for lack of {quoted(roles.segment)}: {count(unplaced, 'row')}."
        )
    return results, notes


def _attempt(data: pd.DataFrame, roles: Roles, method: Method, rows: Ints) -> R2Attribution | str:
    try:
        return analyse(data.iloc[rows], roles, method, None)
    except InputError as error:
        return str(error)
