"""The finding, main chart and main table of a team's payouts."""

import numpy as np
import pandas as pd

from shapdash.analyses.team.report.view import TeamView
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


def finding(view: TeamView) -> str:
    if isinstance(view.game, LoggedGame) and (doubt := _too_close(view, view.game)):
        return doubt
    if not view.is_log and (wide := _wide_range(view)):
        return wide
    game, words, money = view.game, view.words, view.about
    top = view.payouts.max()
    leaders = [name for name in view.order if top - view.payouts[name] < 1.5 * 10**-view.decimals]
    about, pool = "about " * (not game.exact), view.money.text(view.split.pool)
    if len(leaders) == len(view.order) > 1:
        each = view.money.text(top)
        return f"Everyone {words.gets} the same, but for rounding: {each} of the {pool}."
    if len(leaders) > 1:
        return f"{listing(leaders)} {words.get} the most: {about}{money(top)} each of the {pool}."
    first = leaders[0]
    sentence = (
        f"{first} {words.gets} the most, {about}{money(top)} of the {pool}, for "
        f"{'an estimated ' * (not game.exact)}{view.share(view.shapley[first])} of "
        f"{_whole(view)}."
    )
    if not view.is_log and view.ranges is not None and len(view.order) > 1:
        is_open = view.ranges["low"][first] < view.ranges["high"].drop(first).max()
        sentence += " The possible ranges overlap, so that lead is not certain." * bool(is_open)
    surely = view.ranges["high"] if view.is_log and view.ranges is not None else view.shapley
    is_relative = isinstance(game, LoggedGame) and game.assumes_baseline  # any sign rests on that
    if not is_relative and (harmful := [name for name in view.order if surely[name] < 0]):
        effect = "the result" if game.kind == "gain" else "the cost"
        sentence += f" {listing(harmful, 4)} {verb(len(harmful), 'lowers', 'lower')} {effect}."
    return sentence


def _whole(view: TeamView) -> str:
    game = view.game
    gain, is_gain = view.amount(game.total - game.baseline), game.kind == "gain"
    whole = f"the {gain} points that the team adds" if is_gain else f"the joint cost of {gain}"
    if game.baseline:
        whole += f" {'to' if is_gain else 'above'} a baseline of {view.amount(game.baseline)}"
    if isinstance(game, LoggedGame):
        is_season = game.credit == "season"
        whole += f" over {view.events(len(game.scores))}" if is_season else f" in a {view.event}"
    return whole


def _too_close(view: TeamView, game: LoggedGame) -> str:
    """Names no winner where the log does not show one."""
    if len(game.players) < 2 or view.setup.equal_part == 1:
        return ""
    paid, pool = view.payouts[game.appearances > 0], view.money.text(view.split.pool)
    span = f"from about {view.about(paid.min())} to {view.about(paid.max())} of the {pool}"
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
    first = int(np.argmax(view.shapley))
    chances = (game.draws >= game.draws[:, [first]] - 1e-9 * abs(view.shapley.max())).mean(axis=0)
    close = [name for name in view.order if chances[game.players.index(str(name))] > _DOUBT]
    if len(close) < 2:
        return ""
    return (
        f"The log can't tell who {view.words.gets} the most: {listing(close, 5)} are too close "
        f"to call. The shares run {span}."
    )


def _wide_range(view: TeamView) -> str:
    """An empty cell is inferred as adding nothing, which can put a share at its range's edge."""
    game, ends = view.game, view.money_ranges
    if ends is None:
        return ""
    widths = ends["high"] - ends["low"]
    if not len(wide := widths[widths > _WIDE * view.split.pool / len(widths)]):
        return ""
    unknown = wide[[bool(game.inferred[1 << game.players.index(name)]) for name in wide.index]]
    if len(unknown):
        name, wanted = unknown.idxmax(), f"{listing(unknown.index, 4)} alone"
    else:
        name = view.payouts[wide.index].idxmax()
        wanted = coalition_label(game.players, gaps.most_useful(game._given))
    low, high = map(view.about, ends.loc[name])
    return (
        f"{name} {view.words.gets} anywhere from {low} to {high} of the "
        f"{view.money.text(view.split.pool)}, depending on the empty cells. To narrow that, "
        f"fill in the {view.words.value.lower()} for {wanted}."
    )


def main_chart(view: TeamView) -> Chart:
    names, words = view.order[:_MOST_BARS], view.words
    labels = view.payouts.map(lambda paid: "≈ " * (not view.game.exact) + view.about(paid))
    bars = Bars(words.payout, view.payouts, view.colours, view.money_ranges, labels)
    caption = shown_part(len(names), len(view.order), "players")
    if view.money_ranges is not None:
        caption += f"Each line is the {view.range_name}. The table has the amounts to pay."
    title = f"Share of the {view.money.text(view.split.pool)} {words.pool.lower()}"
    return Chart(words.title, bar_chart([bars], names, view.about, title), caption)


def main_sheet(view: TeamView) -> Sheet:
    words, game = view.words, view.game
    frame, formats = pd.DataFrame({words.payout: view.payouts}), {words.payout: view.money}
    shown = Format(2) if view.shapley.abs().max() >= 1 else Format()
    shares = pd.DataFrame({"Shapley value": view.shapley})
    if view.ranges is not None and view.money_ranges is not None:
        money = [f"{words.payout}, {end}" for end in ("low", "high")]
        unit = 10.0**-view.money_places  # outwards, so that each holds its payout
        steps = (view.money_ranges / unit).round(6)
        frame[money[0]], frame[money[1]] = (
            np.floor(steps["low"]) * unit,
            np.ceil(steps["high"]) * unit,
        )
        formats |= dict.fromkeys(money, view.rough_money)
        shares[[f"{end} of {view.range_name}" for end in ("Bottom", "Top")]] = view.ranges
        shares, shown = shares.round(view.share_places), Format(max(view.share_places, 0))
    frame, formats = shares.join(frame), formats | dict.fromkeys(shares, shown)
    if isinstance(game, LoggedGame):
        frame["Rows in the log"], formats["Rows in the log"] = game.appearances, CODE
        if view.time and view.time.unit:
            header = view.time.unit.capitalize()
            frame[header], formats[header] = game.played * view.time.full, Format(0)
    least, most = map(view.money.text, (view.payouts.min(), view.payouts.max()))
    span = f"The amounts run from {least} to {most}" + ", and rest on estimates" * (not game.exact)
    return sheet("Payouts", "Player", frame.loc[view.order], formats, [words.payout], finding=span)
