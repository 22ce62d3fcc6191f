"""Which column plays which part in a regression."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from shapdash import limits
from shapdash.columns import (
    multi_selects,
)
from shapdash.errors import InputError
from shapdash.words import quoted

Names = Sequence[Hashable]


@dataclass(frozen=True)
class Roles:
    target: Hashable
    players: dict[Hashable, list[Hashable]]
    controls: list[Hashable]
    categorical: frozenset[Hashable]
    weights: Hashable | None
    segment: Hashable | None
    multi_select: Mapping[Hashable, str]
    """The separator between the options, for each column that lists several."""
    person: Hashable | None = None
    """The column that tells which rows come from the same person."""

    @property
    def inputs(self) -> list[Hashable]:
        """The columns that explain the target: controls, then each player's."""
        return [*self.controls, *(name for names in self.players.values() for name in names)]


def assign_roles(
    data: pd.DataFrame,
    target: Hashable,
    predictors: Names,
    *,
    categorical: Names,
    groups: Mapping[Hashable, Names],
    controls: Names,
    weights: Hashable | None,
    segment: Hashable | None,
    person: Hashable | None,
) -> Roles:
    """Form the players from columns of the table, and check that no column has two roles."""
    members = {group: list(names) for group, names in groups.items()}
    grouped = [name for names in members.values() for name in names]
    chosen = [name for name in predictors if name not in controls]
    players = _form_players([*chosen, *grouped], members)
    lists = {name: mark for name, mark in multi_selects(data).items() if name not in categorical}
    roles = Roles(
        target, players, list(controls), frozenset(categorical), weights, segment, lists, person
    )
    _check(roles)
    return roles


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


def check_count(players: int) -> None:
    """Refuse more players than the limit."""
    if players > limits.PREDICTORS:
        raise InputError(
            f"There are {players:,} predictors, and the limit is {limits.PREDICTORS}. "
            "Choose fewer, or group them."
        )


def _check(roles: Roles) -> None:
    check_count(len(roles.players))
    inputs = Counter(roles.inputs)
    if roles.target in inputs:
        raise InputError(f"{quoted(roles.target)} is the target, so it cannot also explain it.")
    if roles.target in (roles.weights, roles.segment):
        raise InputError(
            f"{quoted(roles.target)} is the target, so it cannot also weight or split the rows."
        )
    if roles.target == roles.person:
        raise InputError(f"{quoted(roles.target)} is the target, so it cannot also be the person.")
    if twice := [name for name, uses in inputs.items() if uses > 1]:
        raise InputError(f"{quoted(twice[0])} is both a control and in a group. Choose one.")
