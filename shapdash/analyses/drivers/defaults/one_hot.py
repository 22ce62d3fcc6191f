"""Finding the 0/1 columns that are the levels of one category, such as educ_hs and educ_college.

Apart, they would split the category's credit. One that goes with the target would take the lead.
"""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Floats
from shapdash.columns import NO_WORDS, YES_WORDS, is_numeric
from shapdash.notes import Choice, Note
from shapdash.options import Group
from shapdash.words import listing, name_key, quoted_listing, shortened, verb

_GLANCE = 200
_ENOUGH_ROWS = 20_000
_NO_COINCIDENCE = 10.0
"""So many rows would have a 1 in two of the columns, if those were unrelated."""
_NO_COINCIDENCE_IF_ALIKE = 3.0
"""The same, for columns whose names share a stem."""
_SHORTEST_WORD = 4
_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)")
_NO_TOPIC = frozenset({"is", "has", "was", "in", "dummy", "dum", "flag", "ind", "yes"})


class _Indicators:
    """Those of some columns that hold only 0 and 1, or no and yes."""

    def __init__(self, rows: pd.DataFrame, names: Collection[str]) -> None:
        rows = rows[[name for name in rows.columns if name in names]]
        if len(rows) > _ENOUGH_ROWS:
            rows = rows.sample(_ENOUGH_ROWS, random_state=0)
        found = {name: _as_indicator(column) for name, column in rows.items()}
        columns = {name: values for name, values in found.items() if values is not None}
        self.names: list[str] = list(columns)
        """In the table's order."""
        self._place = {name: place for place, name in enumerate(columns)}
        self._values = np.array([*columns.values()]).reshape(len(columns), len(rows))
        present, ones = (~np.isnan(self._values)).astype(float), np.nan_to_num(self._values)
        beside = ones @ present.T
        self._meetings = np.triu(ones @ ones.T, 1)
        self._by_luck = np.triu(beside * beside.T / np.maximum(present @ present.T, 1), 1)

    def _sum_over_pairs(self, by_pair: Floats, names: Sequence[str]) -> float:
        places = [self._place[name] for name in names]
        return float(by_pair[np.ix_(places, places)].sum())

    def never_meet(self, names: Sequence[str]) -> bool:
        """Tell whether no row has a 1 in two of them."""
        return self._sum_over_pairs(self._meetings, names) == 0

    def meetings_by_luck(self, names: Sequence[str]) -> float:
        """Count the pairs of ones that unrelated columns would have in a row."""
        return self._sum_over_pairs(self._by_luck, names)

    def sum_to_one(self, names: Sequence[str]) -> bool:
        """Tell whether each row that has them all has exactly one 1."""
        sums = self._values[[self._place[name] for name in names]].sum(axis=0)
        return set(np.unique(sums[~np.isnan(sums)])) == {1}

    def by_stem(self) -> Iterator[tuple[str, list[str]]]:
        """List the sets that never meet and whose names start or end alike, the largest first."""
        sharing: dict[tuple[str, bool], list[str]] = {}
        for name in self.names:
            for stem in _stems(str(name)):
                sharing.setdefault(stem, []).append(name)
        used: set[str] = set()
        for stem in sorted(sharing, key=lambda stem: (-len(sharing[stem]), -len(stem[0]))):
            names = [name for name in sharing[stem] if name not in used]
            is_set = len(names) > 1 and self.never_meet(names)
            if is_set and self.meetings_by_luck(names) >= _NO_COINCIDENCE_IF_ALIKE:
                used.update(names)
                yield stem[0], names

    def runs(self, names: Sequence[str]) -> Iterator[list[str]]:
        """List the longest stretches of these columns in which no two meet."""
        end = 1
        for start in range(len(names) - 1):
            earlier_end = end = max(end, start + 1)
            while end < len(names) and self.never_meet(names[start : end + 1]):
                end += 1
            run = list(names[start:end])
            if end > earlier_end and self.meetings_by_luck(run) >= _NO_COINCIDENCE:
                yield run


def _as_indicator(column: pd.Series) -> Floats | None:
    if column.iloc[:_GLANCE].nunique() > 2:
        return None
    values = column.dropna().unique().tolist()
    if is_numeric(column):
        ones = [1] if set(values) == {0, 1} else []
    else:
        ones = [value for value in values if name_key(value) in YES_WORDS]
        ones = ones if any(name_key(value) in NO_WORDS for value in values) else []
    if len(values) != 2 or len(ones) != 1:
        return None
    is_one = (column == ones[0]).to_numpy(dtype=float, na_value=np.nan)
    return np.where(column.isna(), np.nan, is_one)


def _stems(name: str) -> set[tuple[str, bool]]:
    """Collect a name's beginnings and endings in whole words, each with whether it begins."""
    breaks = list(_BREAK.finditer(name))
    stems = {(name[: found.start()], True) for found in breaks}
    stems |= {(name[found.end() :], False) for found in breaks}
    return {(stem, begins) for stem, begins in stems if stem and not stem.isdigit()}


def _is_topic(stem: str) -> bool:
    return len(stem) > 1 and stem.casefold() not in _NO_TOPIC


def usual_groups(
    rows: pd.DataFrame, predictors: Sequence[str], taken: Collection[object]
) -> tuple[list[Group[str]], list[Note]]:
    """Make a group of each category's columns, under a name that is not `taken`.

    They share a stem, and may lack a reference level; or they stand side by side, and sum to one.
    """
    indicators = _Indicators(rows, set(predictors))
    sets = list(indicators.by_stem())
    used = {name for _, names in sets for name in names}
    for run in indicators.runs([name for name in indicators.names if name not in used]):
        if used.isdisjoint(run) and indicators.sum_to_one(run):
            used.update(run)
            sets.append(("", run))

    groups, taken = [], set(taken)
    for stem, names in sets:
        title = (
            stem
            if _is_topic(stem)
            else listing((shortened(str(n), 20) for n in names), 3, joiner="or")
        )
        while title in taken:
            title += " (levels)"
        taken.add(title)
        groups.append(Group(title, tuple(names)))
    return groups, [_groups_note(groups)] if groups else []


def _groups_note(groups: list[Group[str]]) -> Note:
    """Say it once, since a file may have all its categories in this form."""
    columns = [name for group in groups for name in group.members]
    titles = quoted_listing([group.name for group in groups], 3)
    sentence = verb(
        len(groups),
        f"{quoted_listing(columns, 3)} are one category's levels, so they play as one: {titles}.",
        f"The 0/1 columns of each category play as one: {titles}.",
    )
    apart = Choice("Keep them apart", {"apart": columns})
    return Note(sentence, "role", matters=True, choices=[apart])


def other_states(
    rows: pd.DataFrame, target: str, predictors: Sequence[str]
) -> tuple[list[str], bool]:
    """List the other levels of a 0/1 target's category, and say if their names prove it.

    A driver may rule the target out too, so a column has to be named like it or stand beside it.
    """
    if not _Indicators(rows, [target]).names:
        return [], False
    indicators = _Indicators(rows, {target, *predictors})
    for stem, names in indicators.by_stem():
        if target in names:
            return [name for name in names if name != target], _is_topic(stem)

    places = {name: place for place, name in enumerate(rows.columns)}
    runs = (run for run in indicators.runs(indicators.names) if target in run)
    beside = [run for run in runs if places[run[-1]] - places[run[0]] < len(run)]
    states = set(beside[0]) if beside else set()
    for name in indicators.names:
        shorter, longer = sorted([name_key(name), name_key(target)], key=len)
        is_alike = len(shorter) >= _SHORTEST_WORD and shorter in longer  # as in "unemployed"
        if is_alike and name != target and indicators.never_meet([name, target]):
            states.add(name)
    others = [name for name in indicators.names if name in states and name != target]
    is_clear = bool(others) and indicators.meetings_by_luck([target, *others]) >= _NO_COINCIDENCE
    return others if is_clear else [], False
