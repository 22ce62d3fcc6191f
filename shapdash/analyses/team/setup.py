"""Everything that the user chose on the Team bonus page."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self, cast

import msgspec
import numpy as np

from shapdash import limits
from shapdash.analyses.team.reading.records import Records
from shapdash.analyses.team.terms import CURRENCIES, Terms
from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.games.game import Game, Kind, tabulate
from shapdash.games.log import Credit
from shapdash.games.payouts import Negative
from shapdash.games.roster import Roster, coalition_label
from shapdash.games.solutions import shapley
from shapdash.games.subsets import smallest_first
from shapdash.parallel import Progress
from shapdash.saved.setup import (
    Document,
    GameSetup,
    Number,
    damaged,
    document_of,
    tidy_number,
    validated,
)
from shapdash.tables.origin import Origin
from shapdash.tables.typed import not_a_number
from shapdash.words import name_key, quoted


class Player(NamedTuple):
    id: int
    """Stays through a rename, and is never given to another."""
    name: str


@dataclass(frozen=True)
class TeamSetup(GameSetup):
    FORMAT = "shapdash-team"
    players: tuple[Player, ...] = ()
    cells: Mapping[int, float | str] = field(default_factory=dict)
    """The known values, by a bit mask of identities. Text is a cell that could not be read."""
    kind: Kind = "gain"
    terms: Terms = field(default_factory=Terms)
    former: tuple[Player, ...] = ()
    """Those removed. Their cells stay, in case they come back."""
    has_records: bool = False
    """Whether the values are in a log, or a table too large to type, instead of in `cells`."""
    baseline: float | None = None
    """With records, the result with nobody."""
    log_credit: Credit = "season"
    focus: str = ""
    """Whose working is shown."""
    scales_costs: bool | None = None
    """Whether costs are in another unit than the bill. None goes by how far apart they are."""

    @classmethod
    def of(cls, names: Sequence[str], values: Floats, **fields: Any) -> Self:
        """`values` are by bit mask, and NaN where unknown."""
        cells = {mask: value for mask, value in enumerate(values.tolist()) if not math.isnan(value)}
        return cls(tuple(Player(*pair) for pair in enumerate(names)), cells, **fields).as_loaded()

    @property
    def needs_file(self) -> bool:
        return self.has_records and bool(self.data.file_name)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.players)

    @cached_property
    def masks(self) -> list[int]:
        """For each coalition, by a mask of positions, its key in `cells`."""
        masks = [0]
        for player in self.players:
            masks += [mask | 1 << player.id for mask in masks]
        return masks

    @cached_property
    def table(self) -> tuple[float | str | None, ...]:
        return tuple(map(self.cells.get, self.masks))

    @property
    def values(self) -> Floats:
        for mask, cell in enumerate(self.table):
            if isinstance(cell, str):
                raise not_a_number(cell, f" for {quoted(coalition_label(self.names, mask))}")
        return np.array(self.table, dtype=float)

    @property
    def figures(self) -> tuple[object, object]:
        return (self.names, self.table), self.kind

    def adding(self, name: str) -> Self:
        """Someone who was removed under this name comes back with their values."""
        _check([*self.names, name])
        known = (*self.players, *self.former)
        back = [player for player in self.former if name_key(player.name) == name_key(name)]
        identity = back[-1].id if back else max((player.id for player in known), default=-1) + 1
        return replace(
            self,
            players=(*self.players, Player(identity, " ".join(name.split()))),
            former=tuple(player for player in self.former if player.id != identity),
        )

    def renaming(self, identity: int, name: str) -> Self:
        name = " ".join(name.split())
        players = tuple(Player(p.id, name) if p.id == identity else p for p in self.players)
        _check(player.name for player in players)
        focus = name if Player(identity, self.focus) in self.players else self.focus
        return replace(self, players=players, focus=focus)

    def removing(self, identity: int) -> Self:
        gone = tuple(player for player in self.players if player.id == identity)
        players = tuple(player for player in self.players if player.id != identity)
        return replace(self, players=players, former=(*self.former, *gone))

    def without_stale_source(self) -> Self:
        """Once all its loaded players are replaced, their source and baseline no longer apply."""
        names, table = cast(Any, self.original[0] or ((), ()))
        if not (names and self.players) or any(player.id < len(names) for player in self.players):
            return self
        cells = {mask: cell for mask, cell in self.cells.items() if mask or cell != table[0]}
        return replace(
            self, cells=cells, example="", source="", data=Origin(), original=(None, None)
        )

    def game_key(self, records: Records | None) -> object:
        return self.kind, (
            records,
            self.baseline,
            self.log_credit,
        ) if self.has_records else self.figures

    def game(self, records: Records | None = None, progress: Progress = None) -> Game:
        """With its slow parts done, so that a change of terms is answered at once."""
        if self.has_records and records:
            game = records.as_game(self.kind, self.baseline, (), self.log_credit, progress)
        else:
            game = Game.from_array(self.values, self.names, self.kind)
        shapley(game)
        return game

    def coalitions(self) -> list[tuple[tuple[str, ...], float]]:
        """The known coalitions, smallest first."""
        values, names = self.values.tolist(), self.names
        return [
            (tuple(n for i, n in enumerate(names) if mask >> i & 1), tidy_number(values[mask]))
            for mask in smallest_first(len(names)).tolist()
            if not math.isnan(values[mask])
        ]

    def to_document(self) -> Document:
        terms = self.terms
        saved = _Saved(
            example=self.example if self.is_example else "",
            source=self.credit if self.source else "",
            kind=self.kind,
            pool=None if terms.pool is None else tidy_number(terms.pool),
            currency=terms.currency,
            equal_part=terms.equal_part,
            negative=terms.negative,
            players=self.names,
            coalitions=[_SavedCoalition(*known) for known in self.coalitions()],
            has_records=self.has_records,
            baseline=self.baseline,
            credit=self.log_credit,
            focus=self.focus,
            scales_costs=self.scales_costs,
            data=self.saved_origin,
        )
        return document_of(saved)

    @classmethod
    def from_document(cls, document: Document) -> Self:
        saved = validated(document, _Saved)
        if any(name not in saved.players for c in saved.coalitions for name in c.players):
            raise damaged("a coalition names someone who is not among the players")
        if saved.currency not in CURRENCIES:
            raise damaged(f"the currency should be one of {', '.join(CURRENCIES)}")
        if not 0 <= (saved.pool or 0) <= limits.POOL:
            raise damaged("the pool is out of range")
        if saved.has_records and not (saved.data.file_name or saved.data.example == "season"):
            raise damaged("it does not say which file its records are in")
        roster = Roster(saved.players, limits.TYPED_PLAYERS)
        return cls.of(
            roster.names,
            tabulate(((c.players, c.value) for c in saved.coalitions), roster),
            kind=saved.kind,
            terms=Terms(saved.pool, saved.currency, saved.equal_part, saved.negative),
            has_records=saved.has_records,
            baseline=saved.baseline,
            log_credit=saved.credit or ("match" if saved.has_records else "season"),
            focus=saved.focus,
            scales_costs=saved.scales_costs,
            example=saved.example,
            source=saved.source,
            data=saved.data,
        )


def _check(names: Iterable[str]) -> None:
    if len(names := list(names)) > limits.TYPED_PLAYERS:
        raise InputError(
            f"Up to {limits.TYPED_PLAYERS} players can be typed. For more, import a table or a log."
        )
    Roster(names, limits.TYPED_PLAYERS)


@dataclass
class _SavedCoalition:
    players: tuple[str, ...]
    value: Number


@dataclass(kw_only=True)
class _Saved:
    example: str = ""
    source: str = ""
    kind: Kind = "gain"
    pool: Number | None = None
    currency: str = "EUR"
    equal_part: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.0
    negative: Negative = "zero"
    players: Annotated[tuple[str, ...], msgspec.Meta(max_length=limits.TYPED_PLAYERS)]
    coalitions: list[_SavedCoalition]
    has_records: bool = False
    baseline: Number | None = None
    credit: Credit | None = None
    """A log that was saved without it was credited by the match."""
    focus: str = ""
    scales_costs: bool | None = None
    data: Origin = field(default_factory=Origin)


SETUP = TeamSetup
