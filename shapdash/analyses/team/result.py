"""A team's game, and its payouts."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.analyses.team.terms import CURRENCIES, Terms
from shapdash.charts import style
from shapdash.charts.bars import ranked
from shapdash.games.game import Game
from shapdash.games.log import LoggedGame
from shapdash.games.payouts import BonusSplit
from shapdash.reports.blocks import Format
from shapdash.words import number


@dataclass(frozen=True)
class Words:
    """The words that differ between sharing a bonus and sharing a cost."""

    title: str
    value: str
    unit: str
    pool: str
    payout: str
    gets: str
    get: str


WORDS = {
    "gain": Words("Team bonus", "Points", " points", "Bonus pool", "Payout", "gets", "get"),
    "cost": Words("Cost sharing", "Cost", "", "Bill", "Pays", "pays", "pay"),
}


@dataclass(frozen=True, eq=False)
class TeamResult:
    game: Game
    terms: Terms

    @cached_property
    def split(self) -> BonusSplit:
        return self.terms.split(self.game)

    @property
    def words(self) -> Words:
        return WORDS[self.game.kind]

    @property
    def shapley(self) -> pd.Series:
        return self.split.table["shapley"]

    @property
    def payouts(self) -> pd.Series:
        return self.split.table["payout"]

    @property
    def is_log(self) -> bool:
        return isinstance(self.game, LoggedGame)

    @property
    def range_name(self) -> str:
        return "95% interval" if self.is_log else "possible range"

    @cached_property
    def ranges(self) -> pd.DataFrame | None:
        table = self.split.table
        return table[["low", "high"]] if "low" in table and table["low"].notna().all() else None

    @cached_property
    def order(self) -> list[Hashable]:
        return ranked(self.shapley)

    @cached_property
    def colours(self) -> dict[Hashable, str]:
        players = self.game.players
        return (
            style.player_colours(players)
            if len(players) <= len(style.PALETTE)
            else dict.fromkeys(players, style.BLUE)
        )

    @property
    def money(self) -> Format:
        return Format(self.terms.decimals, prefix=CURRENCIES[self.terms.currency])

    @cached_property
    def _places(self) -> int:
        """Enough for three figures in the largest share, and two decimals for a cost."""
        largest = self.shapley.abs().max() or 1.0
        return max(2 - math.floor(math.log10(largest)), 2 if self.game.kind == "cost" else 0)

    def amount(self, value: float) -> str:
        """Points or cost."""
        return number(round(value, self._places), 15).replace("-", "−")
