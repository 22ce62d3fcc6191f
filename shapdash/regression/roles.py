"""Which column plays which part in a regression."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

import pandas as pd

from shapdash import limits
from shapdash.columns import (
    check_table,
    describe,
    find_column,
    multi_selects,
    unsuitable_predictors,
)
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.words import quoted

Names = Iterable[Hashable] | str | int | None


@dataclass(frozen=True)
class Roles:
    target: Hashable
    players: dict[Hashable, list[Hashable]]
    controls: list[Hashable]
    categorical: frozenset[Hashable]
    weights: Hashable | None
    segment: Hashable | None
    notes: tuple[Note, ...]
    multi_select: Mapping[Hashable, str]
    """The separator between the options, for each column that lists several."""

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that explain the target: controls, then each player's."""
        return [*self.controls, *(name for names in self.players.values() for name in names)]


def assign_roles(
    data: pd.DataFrame,
    target: Hashable,
    predictors: Names | None,
    *,
    categorical: Names,
    groups: Mapping[Hashable, Names] | None,
    controls: Names,
    weights: Hashable | None,
    segment: Hashable | None,
) -> Roles:
    """Check the caller's column names, and choose the predictors if they did not."""
    check_table(data)
    if not isinstance(groups or {}, Mapping):
        raise InputError('Give the groups by name, such as {"Service": ["speed", "care"]}.')

    target = find_column(data, target, "the target")
    weights = None if weights is None else find_column(data, weights, "the weights")
    segment = None if segment is None else find_column(data, segment, "the segment")
    control_names = _find_all(data, controls, "a control")
    members = {
        group: _find_all(data, names, f"part of the group {quoted(group)}")
        for group, names in (groups or {}).items()
    }
    grouped = [name for names in members.values() for name in names]
    marked = _find_all(data, categorical, "a category")

    notes: list[Note] = []
    if predictors is None:
        taken = {target, weights, segment, *control_names}
        free = [name for name in data.columns if name not in taken]
        asked_for = {*grouped, *marked, *multi_selects(data)}
        kinds = {name: describe(data[name]).kind for name in free if name not in asked_for}
        is_trend = len(free) == 1 and "row number" in kinds.values()  # such as time
        left_out = {} if is_trend else unsuitable_predictors(kinds)
        notes = list(left_out.values())
        chosen = [name for name in free if name not in left_out]
    else:
        chosen = [n for n in _find_all(data, predictors, "a predictor") if n not in control_names]

    players = _form_players([*chosen, *grouped], members)
    lists = {name: mark for name, mark in multi_selects(data).items() if name not in marked}
    roles = Roles(
        target, players, control_names, frozenset(marked), weights, segment, tuple(notes), lists
    )
    _check(roles)
    return roles


def _find_all(data: pd.DataFrame, names: Names, role: str) -> list[Hashable]:
    if names is None:
        return []
    listed = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    return list(dict.fromkeys(find_column(data, name, role) for name in listed))


def _form_players(
    columns: list[Hashable], groups: dict[Hashable, list[Hashable]]
) -> dict[Hashable, list[Hashable]]:
    group_of: dict[Hashable, Hashable] = {}
    for group, names in groups.items():
        if not names:
            raise InputError(f"The group {quoted(group)} has no columns. Add some or remove it.")
        for name in names:
            if name in group_of:
                raise InputError(
                    f"{quoted(name)} is in both the groups {quoted(group_of[name])} and "
                    f"{quoted(group)}. A column can be in only one."
                )
            group_of[name] = group
    players = {}
    for name in columns:
        if name in group_of:
            players[group_of[name]] = groups[group_of[name]]
        elif name in groups:
            raise InputError(f"The group {quoted(name)} has the name of a predictor. Rename it.")
        else:
            players[name] = [name]
    return players


def _check(roles: Roles) -> None:
    if not roles.players:
        raise InputError(
            " ".join(["There are no predictors. Choose at least one column.", *roles.notes[:3]])
        )
    if len(roles.players) > limits.PREDICTORS:
        raise InputError(
            f"There are {len(roles.players):,} predictors, and the limit is {limits.PREDICTORS}. "
            "Choose fewer, or group them."
        )
    inputs = Counter(roles.inputs)
    if roles.target in inputs:
        raise InputError(f"{quoted(roles.target)} is the target, so it cannot also explain it.")
    if roles.target in (roles.weights, roles.segment):
        raise InputError(
            f"{quoted(roles.target)} is the target, so it cannot also weight or split the rows."
        )
    if twice := [name for name, uses in inputs.items() if uses > 1]:
        raise InputError(f"{quoted(twice[0])} is both a control and in a group. Choose one.")
