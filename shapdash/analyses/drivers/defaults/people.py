"""Finding an ID that repeats, and telling a returning person from a counter that starts again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from shapdash.arrays import Floats, Ints
from shapdash.columns import describe, is_numeric
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.survey.memo import memo_of
from shapdash.tables import purposes
from shapdash.tables.filtering import RowFilter
from shapdash.tables.table import Table
from shapdash.words import count, quoted

_FEWEST = {"person": 5, "bare": 5, "maybe": 15, "thing": 15, "": 15}
"""By what its name says, the fewest different values of an ID."""
_LEAST_ALIKE = {"thing": 0.25, "": 0.95}
"""Where the name does not say that they are people, rows with the same value have to show it."""
_CLEARLY_ALIKE = 3.5
"""In standard errors, for the most alike of the columns."""
_GLANCE = 20_000
_MOST_PAIRS = 2_000
_MOST_COMPARED = 40
_MOST_WAVES = 30


@dataclass(frozen=True)
class IdColumn:
    """A column of IDs, of which some repeat."""

    name: str
    restarts_with: str | None = None
    """If it only numbers the rows anew in each wave or file, the column that tells those apart."""


def find_ids(frame: pd.DataFrame) -> list[IdColumn]:
    """List the columns of IDs that repeat, those that are named after people first."""
    found = []
    for name, column in frame.items():
        hint = purposes.id_hint(name)
        if hint or column.dtype.kind == "O":
            found.append((list(_FEWEST).index(hint), _judge(frame, name, hint)))
    return [column for _, column in sorted(found, key=lambda pair: pair[0]) if column]


def usual_person(
    found: Sequence[IdColumn], table: Table, row_filter: RowFilter
) -> tuple[str | None, list[Note]]:
    """Choose the column of people, if one repeats in the rows that pass the filter."""
    work = partial(_choose, found, table, row_filter)
    return memo_of(table).recall("person", (found, row_filter), work)


def _choose(
    found: Sequence[IdColumn], table: Table, row_filter: RowFilter
) -> tuple[str | None, list[Note]]:
    try:
        passes = row_filter.passing(table)
    except InputError:  # `resolve` says what is wrong with the filter
        return None, []
    notes = []
    for column in found:
        ids = table.frame[column.name][passes].dropna()
        people = ids.nunique()
        if people == len(ids):
            continue
        name = quoted(column.name)
        if column.restarts_with is None:
            sentence = (
                f"{name} repeats: {len(ids):,} rows have {count(people, 'different value')}. Rows "
                "with the same one count as one person in intervals and tests."
            )
            apart = Choice("Count each row by itself", {"person": ""})
            return column.name, [Note(sentence, "role", choices=[apart])]
        sentence = (
            f"{name} starts again with each {quoted(column.restarts_with)}, and rows with the same "
            "number are no more alike than others. They count as different people."
        )
        same = Choice("They are the same people", {"person": column.name})
        notes.append(Note(sentence, "role", choices=[same]))
    return None, notes


def _judge(frame: pd.DataFrame, name: str, hint: str) -> IdColumn | None:
    ids = frame[name] if hint else frame[name].iloc[:_GLANCE]
    codes, values = pd.factorize(ids)
    sizes = np.bincount(codes[codes >= 0], minlength=1)
    # One value in most of the rows, such as "anonymous", stands for nobody.
    if len(values) < _FEWEST[hint] or not 1 < sizes.max() <= sizes.sum() / 3:
        return None
    if is_numeric(ids) and (np.asarray(values, dtype=float) % 1 != 0).any():
        return None
    numbers = pd.to_numeric(pd.Series(values[:_GLANCE]).astype(str).str.extract(r"(\d+)")[0])
    if hint == "maybe" and numbers.isna().any():
        hint = ""  # subjects such as Maths, or employees by name

    first, second = _pairs_of_rows(codes)
    others = [other for other in frame.columns if other != name]
    if hint in _LEAST_ALIKE:
        if len(first) < max(_FEWEST[hint], len(ids) / 100 if len(ids) <= _GLANCE else 0):
            return None
        alike = _likeness(frame, others, first, second)
        is_id = len(alike) > 1 and alike.mean() >= _LEAST_ALIKE[hint]
        return IdColumn(name) if is_id and describe(frame[name]).kind != "date" else None

    waves = [other for other in others if _is_wave(frame[other], first, second)]
    is_counter = numbers.notna().all() and numbers.nunique() >= 0.8 * (np.ptp(numbers) + 1)
    if waves and is_counter:
        alike = _likeness(frame, [n for n in others if n not in waves], first, second)
        if alike.max(initial=0) * np.sqrt(len(first)) < _CLEARLY_ALIKE:
            return IdColumn(name, waves[0])
    return IdColumn(name)


def _pairs_of_rows(codes: Ints) -> tuple[Ints, Ints]:
    """Pair rows with the next one that has the same ID."""
    order = np.argsort(codes, kind="stable")
    is_same = (np.diff(codes[order]) == 0) & (codes[order][1:] >= 0)
    return order[:-1][is_same][:_MOST_PAIRS], order[1:][is_same][:_MOST_PAIRS]


def _is_wave(column: pd.Series, first: Ints, second: Ints) -> bool:
    """Tell whether a column of a few values never has the same one twice for an ID."""
    codes, values = pd.factorize(column.iloc[np.concatenate([first, second])])
    return 1 < len(values) <= _MOST_WAVES and (codes[: len(first)] != codes[len(first) :]).all()


def _likeness(frame: pd.DataFrame, names: list[str], first: Ints, second: Ints) -> Floats:
    """Measure, from 0 to 1 for each column that varies, how alike the rows of a pair are."""
    found = []
    # A survey tool's own records come first, and the answers after them.
    for name in names[-_MOST_COMPARED:]:
        codes, values = pd.factorize(frame[name].iloc[np.concatenate([first, second])], sort=False)
        if is_numeric(frame[name]):
            ranks = np.append(pd.Series(values).rank().to_numpy(dtype=float), np.nan)[codes]
            pairs = ranks.reshape(2, -1)
            pairs = pairs[:, ~np.isnan(pairs).any(axis=0)]
            if pairs.size and np.ptp(pairs) > 0:
                found.append(1 - np.mean((pairs[0] - pairs[1]) ** 2) / (2 * pairs.var()))
        elif len(values) > 1:
            by_chance = np.sum((np.bincount(codes + 1) / len(codes)) ** 2)
            agreement = np.mean(codes[: len(first)] == codes[len(first) :])
            found.append((agreement - by_chance) / (1 - by_chance))
    return np.array(found)
