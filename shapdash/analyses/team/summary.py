"""The finding, main chart and main table of a team's payouts."""

import pandas as pd

from shapdash.analyses.team.result import TeamResult
from shapdash.charts.bars import Bars, bar_chart
from shapdash.games.log import LoggedGame
from shapdash.reports.blocks import Chart, Format, Sheet, sheet, shown_part
from shapdash.words import listing, verb

_MOST_BARS = 16


def finding(result: TeamResult) -> str:
    game, words, money = result.game, result.words, result.money.text
    top = result.payouts.max()
    leaders = [
        name
        for name in result.order
        if top - result.payouts[name] < 1.5 * 10**-result.terms.decimals
    ]
    about = "an estimated " if not game.exact else ""
    gain = result.amount(game.total - game.baseline)
    whole = (
        f"the {gain} points that the team adds"
        if game.kind == "gain"
        else f"the joint cost of {gain}"
    )
    if game.baseline:
        whole += (
            f" {'to' if game.kind == 'gain' else 'above'} a baseline of "
            f"{result.amount(game.baseline)}"
        )
    pool = money(result.split.pool)
    if len(leaders) == len(result.order) > 1:
        return (
            f"Everyone {words.gets} the same, but for rounding: {about}{money(top)} of the {pool}."
        )
    if len(leaders) > 1:
        return f"{listing(leaders)} {words.get} the most: {about}{money(top)} each of the {pool}."
    first = leaders[0]
    sentence = (
        f"{first} {words.gets} the most, {money(top)} of the {pool}, for "
        f"{about}{result.amount(result.shapley[first])} of {whole}."
    )
    if result.ranges is not None and len(result.order) > 1:
        low, rival = result.ranges["low"][first], result.ranges["high"].drop(first).max()
        sentence += (
            f" The {result.range_name}s overlap, so that lead is not certain."
            if low < rival
            else ""
        )
    if harmful := [name for name in result.order if result.shapley[name] < 0]:
        effect = "the result" if game.kind == "gain" else "the cost"
        sentence += f" {listing(harmful, 4)} {verb(len(harmful), 'lowers', 'lower')} {effect}."
    return sentence


def main_chart(result: TeamResult) -> Chart:
    names = result.order[:_MOST_BARS]
    bars = Bars(
        "Shapley value",
        result.shapley,
        result.colours,
        result.ranges,
        result.payouts.map(result.money.text),
    )
    title = f"{result.words.value} added on average (Shapley value)"
    ticks = [f"{name}: {result.amount(result.shapley[name])}" for name in names]
    caption = shown_part(len(names), len(result.order), "players")
    if result.ranges is not None:
        caption += f"Each line is the {result.range_name} of that Shapley value."
    return Chart(
        result.words.title,
        bar_chart([bars], names, result.amount, title, tick_labels=ticks),
        caption,
    )


def main_sheet(result: TeamResult) -> Sheet:
    frame = pd.DataFrame({"Shapley value": result.shapley})
    if result.ranges is not None:
        frame[[f"{end} of {result.range_name}" for end in ("Bottom", "Top")]] = result.ranges
    formats = dict.fromkeys(
        frame.columns, Format(2) if result.shapley.abs().max() >= 1 else Format()
    )
    frame[result.words.payout], formats[result.words.payout] = result.payouts, result.money
    if isinstance(result.game, LoggedGame):
        frame["Rows in the log"] = result.game.appearances
    return sheet("Payouts", "Player", frame.loc[result.order], formats, [result.words.payout])
