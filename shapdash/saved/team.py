"""A team's records and payout terms as they stand on the page."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapdash import limits
from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.games.game import Game, Kind, tabulate
from shapdash.games.payouts import BonusSplit, Negative, split_bonus
from shapdash.games.roster import Roster
from shapdash.games.solutions import shapley
from shapdash.games.subsets import smallest_first, subset_sums
from shapdash.saved.fields import (
    Document,
    amount,
    choice,
    damaged,
    field,
    texts,
    tidy_number,
    typed,
)
from shapdash.saved.renames import earlier_positions
from shapdash.tables.teams import Records

CURRENCIES = {
    "EUR": "€",
    "GBP": "£",
    "USD": "$",
    "JPY": "¥",
    "INR": "₹",
    **{
        code: f"{code} " for code in ("AUD", "BRL", "CAD", "CHF", "CNY", "DKK", "NOK", "PLN", "SEK")
    },
    "none": "",
}


@dataclass(frozen=True)
class Terms:
    pool: float | None = 10_000
    """None shares out the total gain or cost itself."""
    currency: str = "EUR"
    equal_part: float = 0.0
    negative: Negative = "zero"

    @property
    def decimals(self) -> int:
        return 0 if self.currency == "JPY" else 2

    def amount(self, game: Game) -> float:
        return (
            max(round(game.total - game.baseline, self.decimals), 0)
            if self.pool is None
            else self.pool
        )

    def split(self, game: Game) -> BonusSplit:
        return split_bonus(
            game,
            self.amount(game),
            equal_part=self.equal_part,
            negative=self.negative,
            decimals=self.decimals,
        )


@dataclass(frozen=True, eq=False)
class TeamSetup:
    players: tuple[str, ...]
    values: Floats
    """By bit mask, NaN where unknown. With a log, just the baseline."""
    kind: Kind = "gain"
    terms: Terms = Terms()
    source: str = ""
    log: Records | None = None

    @property
    def is_typed(self) -> bool:
        """Whether it is a table small enough to edit, save and share."""
        return self.log is None and len(self.players) <= limits.TYPED_PLAYERS

    @property
    def baseline(self) -> float | None:
        return None if np.isnan(self.values[0]) else float(self.values[0])

    @property
    def game_key(self) -> tuple[object, ...]:
        arrays = (self.values, *((self.log.masks, self.log.results) if self.log else ()))
        return (
            self.players,
            self.kind,
            hashlib.sha256(b"".join(a.tobytes() for a in arrays)).digest(),
        )

    @property
    def identity(self) -> object:
        """Equal for setups that the user could not tell apart."""
        return self.game_key, self.terms

    def game(self) -> Game:
        if self.log is None:
            return Game.from_array(self.values, self.players, self.kind)
        return self.log.as_log(self.kind, self.baseline)

    def solved_game(self) -> Game:
        """The game with its slow parts done, so that a change of terms is answered at once."""
        game = self.game()
        shapley(game)
        return game

    def values_for(self, players: Sequence[str]) -> Floats:
        """The table after players are renamed, added or removed. New coalitions are unknown."""
        before = earlier_positions(self.players, players)
        masks = subset_sums(np.array([0 if i is None else 1 << i for i in before], dtype=np.int64))
        newcomers = subset_sums(np.array([i is None for i in before], dtype=np.int64))
        return np.where(newcomers, np.nan, self.values[masks])

    def coalitions(self) -> list[tuple[tuple[str, ...], float]]:
        """The known coalitions, smallest first."""
        masks = smallest_first(len(self.players)).tolist()
        return [
            (
                tuple(n for i, n in enumerate(self.players) if mask >> i & 1),
                tidy_number(float(self.values[mask])),
            )
            for mask in masks
            if not np.isnan(self.values[mask])
        ]

    def check_savable(self) -> None:
        if not self.is_typed:
            raise InputError(
                f"Logs, and tables of more than {limits.TYPED_PLAYERS} players, stay in your own "
                "file. They are never saved here or put in a link."
            )

    def to_document(self) -> Document:
        pool = self.terms.pool
        return {
            "source": self.source,
            "kind": self.kind,
            "pool": None if pool is None else tidy_number(pool),
            "currency": self.terms.currency,
            "equal_part": self.terms.equal_part,
            "negative": self.terms.negative,
            "players": list(self.players),
            "coalitions": [
                {"players": list(names), "value": value} for names, value in self.coalitions()
            ],
        }

    @classmethod
    def from_document(cls, document: Document) -> "TeamSetup":
        players = texts(document.get("players"), "“players”")
        if not 1 <= len(players) <= limits.TYPED_PLAYERS:
            raise damaged(f"it should have from 1 to {limits.TYPED_PLAYERS} players")
        entries = [
            typed(entry, dict, "each coalition") for entry in field(document, "coalitions", list)
        ]
        pairs = [
            (texts(e.get("players"), "a coalition"), amount(e.get("value"), "each value"))
            for e in entries
        ]
        if any(name not in players for names, _ in pairs for name in names):
            raise damaged("a coalition names someone who is not among the players")
        kind = choice(document, "kind", ("gain", "cost"), "gain")
        roster = Roster(players, limits.TYPED_PLAYERS)
        values = tabulate(pairs, roster)
        pool = document.get("pool")
        terms = Terms(
            None if pool is None else amount(pool, "“pool”"),
            choice(document, "currency", CURRENCIES, "EUR"),
            amount(document.get("equal_part", 0), "“equal_part”"),
            choice(document, "negative", ("zero", "charge"), "zero"),
        )
        if not (0 <= (terms.pool or 0) <= limits.POOL and 0 <= terms.equal_part <= 1):
            raise damaged("the pool or its equal part is out of range")
        return cls(tuple(roster.names), values, kind, terms, field(document, "source", str, ""))
