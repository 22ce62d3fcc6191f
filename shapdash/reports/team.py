"""A team's payouts in words, charts and tables."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.games.game import Game
from shapdash.games.log import LoggedGame
from shapdash.games.payouts import BonusSplit
from shapdash.reports.report import Chart, Format, Sheet, sheet, shown_part
from shapdash.saved.team import CURRENCIES, Terms
from shapdash.words import listing, number, verb

_MOST_BARS = 16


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
class TeamView:
    game: Game
    terms: Terms
    split: BonusSplit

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


def finding(view: TeamView) -> str:
    game, words, money = view.game, view.words, view.money.text
    top = view.payouts.max()
    leaders = [
        name for name in view.order if top - view.payouts[name] < 1.5 * 10**-view.terms.decimals
    ]
    about = "an estimated " if not game.exact else ""
    gain = view.amount(game.total - game.baseline)
    whole = (
        f"the {gain} points that the team adds"
        if game.kind == "gain"
        else f"the joint cost of {gain}"
    )
    if game.baseline:
        whole += (
            f" {'to' if game.kind == 'gain' else 'above'} a baseline of "
            f"{view.amount(game.baseline)}"
        )
    pool = money(view.split.pool)
    if len(leaders) == len(view.order) > 1:
        return (
            f"Everyone {words.gets} the same, but for rounding: {about}{money(top)} of the {pool}."
        )
    if len(leaders) > 1:
        return f"{listing(leaders)} {words.get} the most: {about}{money(top)} each of the {pool}."
    first = leaders[0]
    sentence = (
        f"{first} {words.gets} the most, {money(top)} of the {pool}, for "
        f"{about}{view.amount(view.shapley[first])} of {whole}."
    )
    if view.ranges is not None and len(view.order) > 1:
        low, rival = view.ranges["low"][first], view.ranges["high"].drop(first).max()
        sentence += (
            f" The {view.range_name}s overlap, so that lead is not certain." if low < rival else ""
        )
    if harmful := [name for name in view.order if view.shapley[name] < 0]:
        effect = "the result" if game.kind == "gain" else "the cost"
        sentence += f" {listing(harmful, 4)} {verb(len(harmful), 'lowers', 'lower')} {effect}."
    return sentence


def main_chart(view: TeamView) -> Chart:
    names = view.order[:_MOST_BARS]
    bars = Bars(
        "Shapley value", view.shapley, view.colours, view.ranges, view.payouts.map(view.money.text)
    )
    title = f"{view.words.value} added on average (Shapley value)"
    ticks = [f"{name}: {view.amount(view.shapley[name])}" for name in names]
    caption = shown_part(len(names), len(view.order), "players")
    if view.ranges is not None:
        caption += f"Each line is the {view.range_name} of that Shapley value."
    return Chart(
        view.words.title, bar_chart([bars], names, view.amount, title, tick_labels=ticks), caption
    )


def main_sheet(view: TeamView) -> Sheet:
    frame = pd.DataFrame({"Shapley value": view.shapley})
    if view.ranges is not None:
        frame[[f"{end} of {view.range_name}" for end in ("Bottom", "Top")]] = view.ranges
    formats = dict.fromkeys(frame.columns, Format(2) if view.shapley.abs().max() >= 1 else Format())
    frame[view.words.payout], formats[view.words.payout] = view.payouts, view.money
    if isinstance(view.game, LoggedGame):
        frame["Rows in the log"] = view.game.appearances
    return sheet("Payouts", "Player", frame.loc[view.order], formats, [view.words.payout])
