"""The finding, main chart and main table of a team's payouts."""

import numpy as np
import pandas as pd

from shapdash.analyses.team.report.view import TeamResult
from shapdash.charts.bars import Bars, bar_chart
from shapdash.games import gaps
from shapdash.games.log import LoggedGame
from shapdash.games.roster import coalition_label
from shapdash.reports.blocks import CODE, Chart, Format, Sheet, sheet, shown_part
from shapdash.words import listing, verb

_MOST_BARS = 16
_WIDE = 0.25
"""A range that is this part of an average payout leaves a single figure meaning little."""
_DOUBT = 0.05
_FOLLOWS = 0.8


def finding(result: TeamResult) -> str:
    if isinstance(result.game, LoggedGame) and (doubt := _too_close(result, result.game)):
        return doubt
    if not result.is_log and (wide := _wide_range(result)):
        return wide
    game, words, money = result.game, result.words, result.about
    top = result.payouts.max()
    leaders = [
        name
        for name in result.order
        if top - result.payouts[name] < 1.5 * 10**-result.terms.decimals
    ]
    about, pool = "about " * (not game.exact), result.money.text(result.split.pool)
    if len(leaders) == len(result.order) > 1:
        each = result.money.text(top)
        return f"Everyone {words.gets} the same, but for rounding: {each} of the {pool}."
    if len(leaders) > 1:
        return f"{listing(leaders)} {words.get} the most: {about}{money(top)} each of the {pool}."
    first = leaders[0]
    sentence = (
        f"{first} {words.gets} the most, {about}{money(top)} of the {pool}, for "
        f"{'an estimated ' * (not game.exact)}{result.share(result.shapley[first])} of "
        f"{_whole(result)}."
    )
    if not result.is_log and result.ranges is not None and len(result.order) > 1:
        is_open = result.ranges["low"][first] < result.ranges["high"].drop(first).max()
        sentence += " The possible ranges overlap, so that lead is not certain." * bool(is_open)
    surely = (
        result.ranges["high"] if result.is_log and result.ranges is not None else result.shapley
    )
    is_relative = isinstance(game, LoggedGame) and game.assumes_baseline  # any sign rests on that
    if not is_relative and (harmful := [name for name in result.order if surely[name] < 0]):
        effect = "the result" if game.kind == "gain" else "the cost"
        sentence += f" {listing(harmful, 4)} {verb(len(harmful), 'lowers', 'lower')} {effect}."
    return sentence


def _whole(result: TeamResult) -> str:
    game = result.game
    gain, is_gain = result.amount(game.total - game.baseline), game.kind == "gain"
    whole = f"the {gain} points that the team adds" if is_gain else f"the joint cost of {gain}"
    if game.baseline:
        whole += f" {'to' if is_gain else 'above'} a baseline of {result.amount(game.baseline)}"
    if isinstance(game, LoggedGame):
        is_season = game.credit == "season"
        whole += (
            f" over {result.events(len(game.scores))}" if is_season else f" in a {result.event}"
        )
    return whole


def _too_close(result: TeamResult, game: LoggedGame) -> str:
    """Names no winner where the log does not show one."""
    if len(game.players) < 2 or result.terms.equal_part == 1:
        return ""
    paid, pool = result.payouts[game.appearances > 0], result.money.text(result.split.pool)
    span = f"from about {result.about(paid.min())} to {result.about(paid.max())} of the {pool}"
    if not game.tells_apart:
        played = pd.Series(game.played[game.appearances > 0], paid.index)
        is_varied = played.nunique() > 1 and paid.nunique() > 1
        if game.credit == "season" and is_varied and paid.corr(played) > _FOLLOWS:
            return (
                "The log can't tell the players apart, so the shares mostly follow how much each "
                f"took part: {span}."
            )
        return (
            f"The log can't tell the players apart. The shares run {span}, and those differences "
            "could be chance."
        )
    first = int(np.argmax(result.shapley))
    chances = (game.draws >= game.draws[:, [first]] - 1e-9 * abs(result.shapley.max())).mean(axis=0)
    close = [name for name in result.order if chances[game.players.index(str(name))] > _DOUBT]
    if len(close) < 2:
        return ""
    return (
        f"The log can't tell who {result.words.gets} the most: {listing(close, 5)} are too close "
        f"to call. The shares run {span}."
    )


def _wide_range(result: TeamResult) -> str:
    """An empty cell is inferred as adding nothing, which can put a share at its range's edge."""
    game, ends = result.game, result.money_ranges
    if ends is None:
        return ""
    widths = ends["high"] - ends["low"]
    if not len(wide := widths[widths > _WIDE * result.split.pool / len(widths)]):
        return ""
    unknown = wide[[bool(game.inferred[1 << game.players.index(name)]) for name in wide.index]]
    if len(unknown):
        name, wanted = unknown.idxmax(), f"{listing(unknown.index, 4)} alone"
    else:
        name = result.payouts[wide.index].idxmax()
        wanted = coalition_label(game.players, gaps.most_useful(game._given))
    low, high = map(result.about, ends.loc[name])
    return (
        f"{name} {result.words.gets} anywhere from {low} to {high} of the "
        f"{result.money.text(result.split.pool)}, depending on the empty cells. To narrow that, "
        f"fill in the {result.words.value.lower()} for {wanted}."
    )


def main_chart(result: TeamResult) -> Chart:
    names, words = result.order[:_MOST_BARS], result.words
    labels = result.payouts.map(lambda paid: "≈ " * (not result.game.exact) + result.about(paid))
    bars = Bars(words.payout, result.payouts, result.colours, result.money_ranges, labels)
    caption = shown_part(len(names), len(result.order), "players")
    if result.money_ranges is not None:
        caption += f"Each line is the {result.range_name}. The table has the amounts to pay."
    title = f"Share of the {result.money.text(result.split.pool)} {words.pool.lower()}"
    return Chart(words.title, bar_chart([bars], names, result.about, title), caption)


def main_sheet(result: TeamResult) -> Sheet:
    words, game = result.words, result.game
    frame, formats = pd.DataFrame({words.payout: result.payouts}), {words.payout: result.money}
    shown = Format(2) if result.shapley.abs().max() >= 1 else Format()
    shares = pd.DataFrame({"Shapley value": result.shapley})
    if result.ranges is not None and result.money_ranges is not None:
        money = [f"{words.payout}, {end}" for end in ("low", "high")]
        unit = 10.0**-result.money_places  # outwards, so that each holds its payout
        steps = (result.money_ranges / unit).round(6)
        frame[money[0]], frame[money[1]] = (
            np.floor(steps["low"]) * unit,
            np.ceil(steps["high"]) * unit,
        )
        formats |= dict.fromkeys(money, result.rough_money)
        shares[[f"{end} of {result.range_name}" for end in ("Bottom", "Top")]] = result.ranges
        shares, shown = shares.round(result.share_places), Format(max(result.share_places, 0))
    frame, formats = shares.join(frame), formats | dict.fromkeys(shares, shown)
    if isinstance(game, LoggedGame):
        frame["Rows in the log"], formats["Rows in the log"] = game.appearances, CODE
        if result.time and result.time.unit:
            header = result.time.unit.capitalize()
            frame[header], formats[header] = game.played * result.time.full, Format(0)
    least, most = map(result.money.text, (result.payouts.min(), result.payouts.max()))
    span = f"The amounts run from {least} to {most}" + ", and rest on estimates" * (not game.exact)
    return sheet(
        "Payouts", "Player", frame.loc[result.order], formats, [words.payout], finding=span
    )
