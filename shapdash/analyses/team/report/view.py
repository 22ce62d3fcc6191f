"""A team's payouts as they are shown: in money, and no more precisely than they are known."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from shapdash.analyses.team.reading.time_played import TimePlayed
from shapdash.analyses.team.run import TeamResult
from shapdash.analyses.team.setup import CURRENCIES, WORDS, TeamSetup, Words
from shapdash.charts import style
from shapdash.charts.bars import ranked
from shapdash.games.game import Game
from shapdash.games.log import LoggedGame
from shapdash.reports.blocks import Format
from shapdash.words import count, number


@dataclass(frozen=True, eq=False)
class TeamView:
    """The payouts, with the words and formats of their report."""

    split: TeamResult

    @property
    def setup(self) -> TeamSetup:
        """The resolved terms."""
        return self.split.resolved.setup

    @property
    def game(self) -> Game:
        """The game that the shares come from."""
        return self.split.resolved.game

    @property
    def decimals(self) -> int:
        """The currency's decimal places."""
        assert self.setup.decimals is not None
        return self.setup.decimals

    @property
    def time(self) -> TimePlayed | None:
        """How long each played, if the log says."""
        records = self.split.resolved.records
        return records.time if records else None

    @property
    def event(self) -> str:
        """What a row of the log is called."""
        records = self.split.resolved.records
        return records.event if records else "match"

    @property
    def focus(self) -> str:
        """The player whose working is shown."""
        return self.setup.focus if self.setup.focus in self.game.players else self.game.players[0]

    def events(self, number: int) -> str:
        return count(number, self.event, "matches" if self.event == "match" else None)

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
    def money_ranges(self) -> pd.DataFrame | None:
        if self.ranges is None:
            return None
        return self.split.table[["payout_low", "payout_high"]].set_axis(["low", "high"], axis=1)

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
        return Format(self.decimals, prefix=CURRENCIES[self.setup.currency])

    @cached_property
    def _places(self) -> int:
        """Enough for three figures in the largest share, and two decimals for a cost."""
        largest = self.shapley.abs().max() or 1.0
        return max(2 - math.floor(math.log10(largest)), 2 if self.game.kind == "cost" else 0)

    def amount(self, value: float) -> str:
        """Points or cost."""
        return _rounded(value, self.share_places if self.is_log else self._places)

    @cached_property
    def share_places(self) -> int:
        return _precision(self.ranges, self._places)

    def share(self, value: float) -> str:
        """A Shapley value, no more precisely than it is known."""
        return _rounded(value, self.share_places)

    @cached_property
    def money_places(self) -> int:
        return _precision(self.money_ranges, self.decimals)

    @property
    def rough_money(self) -> Format:
        return replace(self.money, decimals=self.decimals * (self.money_places > 0))

    def about(self, paid: float) -> str:
        """Money, no more precisely than it is known. A small amount does not round to nothing."""
        if not (rounded := round(paid, self.money_places)) and abs(paid) >= 1:
            rounded = round(paid, -math.floor(math.log10(abs(paid))))
        return self.rough_money.text(rounded)


def _rounded(value: float, places: int) -> str:
    return number(round(value, places), 15).replace("-", "−")


def _precision(ranges: pd.DataFrame | None, most: int) -> int:
    """The decimal places that give a typical margin one figure, or two if it begins with 1 or 2."""
    if ranges is None or not (margins := (ranges["high"] - ranges["low"]) / 2).any():
        return most
    return min(most, -math.floor(math.log10(margins[margins > 0].median() / 3)))
