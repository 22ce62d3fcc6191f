"""The same regression within each segment of the rows."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Ints
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.parallel import Progress, fan_out, stage
from shapdash.regression.analysis import Method, analyse
from shapdash.regression.differences import differences
from shapdash.regression.draws import Draws
from shapdash.regression.people import number_people
from shapdash.regression.result import R2Attribution
from shapdash.regression.roles import Roles
from shapdash.words import count, quoted, quoted_listing


class Segments(NamedTuple):
    results: dict[Hashable, R2Attribution]
    notes: list[Note]
    differences: pd.DataFrame | None = None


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
) -> Segments:
    """Each segment's result, a note for each that has none, and with a bootstrap what differs."""
    strata = np.zeros(len(data), dtype=np.int64)
    for stratum, members in enumerate(rows.values(), 1):
        strata[members] = stratum
    inside = {level: strata == stratum for stratum, level in enumerate(rows, 1)}
    unplaced = int((strata == 0).sum())
    is_pair = len(rows) == 2 and not unplaced
    split = 1 / max(2, len(rows)) if method.bootstrap and not is_pair else 1.0
    people = None if roles.person is None else number_people(data[roles.person])
    attempt = partial(_attempt, roles, method, Draws.within(strata, method.seed, people))

    answers = _each(partial(attempt, data), inside, method, stage(progress, 0, split))
    results = {level: found for level, found in answers.items() if not isinstance(found, str)}
    notes = [
        Note(f"The segment {quoted(level)} is left out of the comparison. {found}", "left out")
        for level, found in answers.items()
        if isinstance(found, str)
    ]
    if unplaced:
        notes.append(
            Note(
                f"In no segment, for lack of {quoted(roles.segment)}: {count(unplaced, 'row')}.",
                "left out",
            )
        )
    if not method.bootstrap:
        return Segments(results, notes)

    if is_pair:
        rests = dict(zip(answers, reversed(answers.values()), strict=True))
    else:
        if roles.segment in roles.inputs and roles.segment not in roles.controls:
            # It explains nothing within a segment, so it must get no credit outside one.
            data = data.copy(deep=False)
            data[roles.segment] = np.where(strata > 0, 1.0, np.nan)
        outside = {level: ~inside[level] for level in results}
        rests = _each(partial(attempt, data), outside, method, stage(progress, split, 1))
    sides = {
        level: (own, rest)
        for level, own in results.items()
        if not isinstance(rest := rests[level], str)
    }
    table = differences(sides)
    tested = () if table is None else table.index.unique("segment")
    if untested := [level for level in results if level not in tested]:
        notes.append(
            Note(
                "Not tested for differences, as one side has no shares: "
                f"{quoted_listing(untested)}.",
                "method",
            )
        )
    return Segments(results, notes, table)


def _each(
    attempt: partial[R2Attribution | str],
    chosen: dict[Hashable, Bools],
    method: Method,
    progress: Progress,
) -> dict[Hashable, R2Attribution | str]:
    if not method.bootstrap:
        return dict(zip(chosen, fan_out(attempt, list(chosen.values()), progress), strict=True))
    # In turn, since each spreads its own resamples over the cores.
    return {
        level: attempt(rows, stage(progress, number / len(chosen), (number + 1) / len(chosen)))
        for number, (level, rows) in enumerate(chosen.items())
    }


def _attempt(
    roles: Roles,
    method: Method,
    draws: Draws,
    data: pd.DataFrame,
    rows: Bools,
    progress: Progress = None,
) -> R2Attribution | str:
    try:
        return analyse(data[rows], roles, method, progress, draws.among(rows))
    except InputError as error:
        return str(error)
