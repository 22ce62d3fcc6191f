"""Counting the power in a game."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.analyses.voting.game import VotingGame
from shapdash.charts import style
from shapdash.charts.bars import ranked
from shapdash.parallel import Progress, stage
from shapdash.voting.body import Body, build_body
from shapdash.voting.power import INDICES, MAIN_INDICES, VotingPower, voting_power, why_not_listed
from shapdash.voting.rules import Rule, holdings


@dataclass(frozen=True, eq=False)
class VotingResult:
    game: VotingGame
    body: Body
    power: VotingPower
    unrefused: VotingPower | None
    """The power that members would have without the refusals, if there are any."""

    @cached_property
    def rule(self) -> Rule:
        return self.game.rule(0)

    @cached_property
    def weights(self) -> pd.Series:
        return pd.Series({name: float(weight) for name, weight in holdings(self.rule)})

    @property
    def unit(self) -> str:
        return self.game.rules[0].name.lower()

    @property
    def share_name(self) -> str:
        return "Stake" if self.unit == "shares" else f"Share of {self.unit}"

    @property
    def shares(self) -> pd.Series:
        return self.weights / self.weights.sum()

    @property
    def index(self) -> pd.Series:
        return self.power.table["shapley_shubik"]

    @cached_property
    def order(self) -> list[Hashable]:
        return ranked(self.index[ranked(self.weights)])

    @cached_property
    def colours(self) -> dict[Hashable, str]:
        return style.player_colours(ranked(self.weights))


def solve(game: VotingGame, progress: Progress = None) -> VotingResult:
    condition = game.condition()
    body = build_body(condition, game.refusals)
    indices = MAIN_INDICES if why_not_listed(body) else INDICES
    half = 0.5 if game.refusals else 1.0
    power = voting_power(
        condition, indices=indices, refusals=game.refusals, progress=stage(progress, 0, half)
    )
    unrefused = (
        voting_power(condition, progress=stage(progress, half, 1)) if game.refusals else None
    )
    return VotingResult(game, body, power, unrefused)
