"""The ways in which a regression's drivers can be raised, and what that does to each row."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.regression.design import Design
from shapdash.regression.factor import REDUNDANT
from shapdash.regression.roles import Roles

Ends = tuple[float, float]
"""The lowest and the highest value that a column can have."""
ENDLESS: Ends = (-np.inf, np.inf)
_ROUNDING = 1e-10
_TIED = 1e-6


@dataclass(frozen=True)
class Lever:
    """A rating or number, or the share of the rows that have one answer."""

    column: Any
    level: Hashable | None
    """The answer, unless the column is numeric."""
    kind: Literal["rating", "number", "share"] = field(compare=False)
    now: float = field(compare=False)
    """Its mean. A share is in per cent."""
    places: tuple[int, ...] = field(compare=False)
    """The columns of the design that move with it: for a level, all of its category's."""
    code: int = field(default=0, compare=False)
    """For a share, the one of those that marks it, counting from 1; or 0 if none does."""
    ends: Ends = field(default=ENDLESS, compare=False)


class Outcome(NamedTuple):
    """With its `chances`, each row's standardised columns change by `shifts[codes]`."""

    chances: Floats | float
    shifts: Floats
    codes: Ints


@dataclass(frozen=True)
class Move:
    """What a scenario does to one number, or to one category."""

    places: list[int]
    outcomes: list[Outcome]
    """Their chances add up to one in each row."""
    after: dict[Lever, float]
    """The mean that each lever reaches."""
    weights: Floats
    """Of the rows that answered, summing to one."""
    levels: Ints | None = None
    """For a category, each row's level."""
    leaves_tied: bool = False
    """Whether rows were left in a level that other columns dictate."""

    @property
    def mean_shift(self) -> Floats:
        """The average change in each of its standardised columns."""
        shifts = [
            np.bincount(codes, self.weights * chances, len(shifts)) @ shifts
            for chances, shifts, codes in self.outcomes
        ]
        return np.asarray(np.sum(shifts, axis=0))


class Levers:
    """Every lever of a design. `ratings` gives the ends of their scales."""

    def __init__(
        self,
        design: Design,
        roles: Roles,
        ratings: Mapping[Hashable, Ends],
        two_valued: Collection[Hashable],
    ) -> None:
        self._design = design
        predictors = design.matrix[:, :-1]
        values, vectors = np.linalg.eigh((predictors.T * design.weights) @ predictors)
        self._ties = vectors[:, values < _ROUNDING]
        self.by_player: dict[Hashable, list[Lever]] = {}
        for player, names in roles.players.items():
            is_flags = all(name in two_valued and name not in design.levels for name in names)
            if is_flags and self._are_exclusive(names):
                found = list(self._flags(names))
            else:
                found = [
                    lever
                    for name in names
                    for lever in self._levers(name, roles, ratings, two_valued)
                ]
            self.by_player[player] = found

    def is_tied(self, shift: Floats) -> bool:
        """Tell whether no row could make this change to all columns, as some dictate others."""
        return bool(np.linalg.norm(shift @ self._ties) > _TIED * np.linalg.norm(shift))

    def moves(self, rises: Mapping[Lever, float]) -> list[Move]:
        """Work out how the rows move, when each lever is raised by so much."""
        together: dict[tuple[int, ...], dict[Lever, float]] = {}
        for lever, rise in rises.items():
            together.setdefault(lever.places, {})[lever] = rise
        moves = []
        for own in together.values():
            lever, rise = next(iter(own.items()))
            moves.append(self._switch(own) if lever.kind == "share" else self._slide(lever, rise))
        return moves

    def _places(self, name: Hashable) -> list[int]:
        source = self._design.names.index(name)
        return [place for place, other in enumerate(self._design.sources) if other == source]

    def _levers(
        self,
        name: Hashable,
        roles: Roles,
        ratings: Mapping[Hashable, Ends],
        two_valued: Collection[Hashable],
    ) -> Iterator[Lever]:
        design, places = self._design, self._places(name)
        if not design.scales[places].any():
            return
        if name in roles.multi_select:
            for option, place in zip(design.levels[name], places, strict=True):
                if design.scales[place]:
                    yield Lever(name, option, "share", 100 * design.means[place], (place,), 1)
        elif name in design.levels:
            shares = self._shares(self._level_codes(places), len(places))
            for code, level in enumerate(design.levels[name]):
                if code or len(places) > 1:  # of two levels, one says it all
                    yield Lever(name, level, "share", 100 * shares[code], tuple(places), code)
        elif name in ratings:
            mean = design.means[places[0]]
            yield Lever(name, None, "rating", mean, tuple(places), ends=ratings[name])
        elif name in two_valued:
            yield from self._flags([name])
        else:
            yield Lever(name, None, "number", design.means[places[0]], tuple(places))

    def _are_exclusive(self, names: list[Hashable]) -> bool:
        """Tell whether these yes/no columns are one category's levels: no row has two."""
        places = [self._places(name)[0] for name in names]
        return len(names) > 1 and (self._design.matrix[:, places] > REDUNDANT).sum(1).max() <= 1

    def _flags(self, names: list[Hashable]) -> Iterator[Lever]:
        varying = [name for name in names if self._design.scales[self._places(name)[0]]]
        if not varying:
            return
        places = [self._places(name)[0] for name in varying]
        shares = self._shares(self._level_codes(places), len(places))
        for code, name in enumerate(varying, 1):
            yield Lever(name, None, "share", 100 * shares[code], tuple(places), code)

    def _level_codes(self, places: list[int]) -> Ints:
        """Number each row's level as `Lever.code` does. A gap gets the number after the last."""
        columns = self._design.matrix[:, places]
        is_marked = columns > REDUNDANT
        codes = np.where(is_marked.any(axis=1), is_marked.argmax(axis=1) + 1, 0)
        is_gap = np.abs(columns).max(axis=1) <= REDUNDANT  # or it was filled with the mean
        return np.where(is_gap, len(places) + 1, codes)

    def _shares(self, codes: Ints, width: int) -> Floats:
        totals = np.bincount(codes, self._design.weights, width + 2)[:-1]
        return np.asarray(totals / totals.sum())

    def _answering(self, place: int) -> Floats:
        design = self._design
        if design.answered is None:
            return design.weights
        weights = design.weights * design.answered[:, design.sources[place]]
        return np.asarray(weights / weights.sum())

    def _slide(self, lever: Lever, rise: float) -> Move:
        """Add the same to every row, except that none passes an end of the scale."""
        design, (place,) = self._design, lever.places
        scale, weights = design.scales[place], self._answering(place)
        values = design.matrix[:, place] * scale + lever.now
        low, high = lever.ends
        achieved = np.clip(rise, np.minimum(low - values, 0), np.maximum(high - values, 0))
        outcome = Outcome(1.0, achieved[:, None] / scale, np.arange(len(values)))
        return Move([place], [outcome], {lever: lever.now + weights @ achieved}, weights)

    def _switch(self, rises: Mapping[Lever, float]) -> Move:
        """Move rows at random from the levels that shrink to those that grow."""
        places = list(next(iter(rises)).places)
        codes, weights = self._level_codes(places), self._answering(places[0])
        shares = self._shares(codes, len(places))
        marks = np.vstack(
            [np.zeros(len(places)), np.diag(np.ptp(self._design.matrix[:, places], 0))]
        )

        wanted = np.zeros(len(shares))
        named = [lever.code for lever in rises]
        wanted[named] = np.array(list(rises.values())) / 100
        is_other = shares > 0
        is_other[named] = False
        is_free = is_other & self._can_swap_with(named, marks, places)
        changes = _share_changes(shares, wanted, is_free if is_free.any() else is_other)

        held = np.bincount(codes, weights, len(shares) + 1)
        lost = np.append(np.maximum(-changes, 0), 0)
        leaving = np.minimum(lost / np.where(held > 0, held, np.inf), 1)[codes]
        gains = np.maximum(changes, 0)
        stay = np.zeros((len(held), len(places)))
        outcomes = [Outcome(1 - leaving, stay, codes)]
        for code in np.flatnonzero(gains):
            shifts = np.vstack([marks[code] - marks, stay[-1]])
            outcomes.append(Outcome(leaving * gains[code] / gains.sum(), shifts, codes))
        after = {lever: lever.now + 100 * changes[lever.code] for lever in rises}
        leaves_tied = bool(is_free.any() and (is_free != is_other).any())
        return Move(places, outcomes, after, weights, codes, leaves_tied)

    def _can_swap_with(self, named: list[int], marks: Floats, places: list[int]) -> Bools:
        """Mark the levels that a row can change for the named ones, with all else as it is.

        Someone with "No internet service" cannot take online backup, and still have no internet.
        """
        ties = marks @ self._ties[places]
        distances = np.linalg.norm(ties[:, None] - ties[named], axis=2)
        return np.asarray(distances.max(axis=1) <= _TIED * marks.max())


def _share_changes(shares: Floats, wanted: Floats, gives_way: Bools) -> Floats:
    """Cut the wanted changes to what is possible. The others make room in proportion."""
    ups, downs = np.maximum(wanted, 0), np.minimum(np.maximum(-wanted, 0), shares)
    room = shares[gives_way].sum()
    if ups.sum() > downs.sum() + room:
        ups *= (downs.sum() + room) / ups.sum()
    if not room:
        return np.asarray(ups - downs * ups.sum() / max(downs.sum(), _ROUNDING))
    return np.asarray(ups - downs - (ups.sum() - downs.sum()) * shares * gives_way / room)
