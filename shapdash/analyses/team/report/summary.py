"""The finding, main chart and main table of a team's payouts."""

from collections.abc import Hashable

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
"""A player who matches the leader in more than this part of the draws is too close to call."""
_FOLLOWS = 0.8
"""Above this correlation, the payouts mostly follow the time played."""


def finding(view: TeamView) -> str:
    """Say who gets or pays the most, or else why the data cannot tell."""
    game = view.game
    doubt = _too_close(view, game) if isinstance(game, LoggedGame) else _wide_range(view)
    if doubt:
        return doubt
    words = view.words
    top = view.payouts.max()
    rounding = 1.5 * 10**-view.decimals
    leaders = [name for name in view.order if top - view.payouts[name] < rounding]
    pool = view.money.text(view.split.pool)
    if len(leaders) == len(view.order) > 1:
        each = view.money.text(top)
        return f"Everyone {words.gets} the same, but for rounding: {each} of the {pool}."
    amount = view.about(top) if game.exact else f"about {view.about(top)}"
    if len(leaders) > 1:
        return f"{listing(leaders)} {words.get} the most: {amount} each of the {pool}."

    leader = leaders[0]
    share = view.share(view.shapley[leader])
    if not game.exact:
        share = f"an estimated {share}"
    sentence = (
        f"{leader} {words.gets} the most, {amount} of the {pool}, for {share} of {_whole(view)}."
    )
    if _could_be_overtaken(view, leader):
        sentence += " The possible ranges overlap, so that lead is not certain."
    negative = _surely_negative(view)
    if negative:
        effect = "the result" if game.kind == "gain" else "the cost"
        sentence += f" {listing(negative, 4)} {verb(len(negative), 'lowers', 'lower')} {effect}."
    return sentence


def _could_be_overtaken(view: TeamView, leader: Hashable) -> bool:
    """Tell whether a table's empty cells leave room for another player to lead."""
    if view.is_log or view.ranges is None or len(view.order) < 2:
        return False
    return bool(view.ranges["low"][leader] < view.ranges["high"].drop(leader).max())


def _surely_negative(view: TeamView) -> list[Hashable]:
    """List the players whose value is below zero; in a log, their whole interval must be."""
    if isinstance(view.game, LoggedGame) and view.game.assumes_baseline:
        return []  # any sign would rest on that assumption
    highest = view.ranges["high"] if view.is_log and view.ranges is not None else view.shapley
    return [name for name in view.order if highest[name] < 0]


def _whole(view: TeamView) -> str:
    """Name the total that the Shapley values add up to."""
    game = view.game
    gain = view.amount(game.total - game.baseline)
    if game.kind == "gain":
        whole, preposition = f"the {gain} points that the team adds", "to"
    else:
        whole, preposition = f"the joint cost of {gain}", "above"
    if game.baseline:
        whole += f" {preposition} a baseline of {view.amount(game.baseline)}"
    if isinstance(game, LoggedGame):
        is_season = game.credit == "season"
        whole += f" over {view.events(len(game.scores))}" if is_season else f" in a {view.event}"
    return whole


def _too_close(view: TeamView, game: LoggedGame) -> str:
    """Say that the log shows no clear winner, or give an empty string if it shows one."""
    if len(game.players) < 2 or view.setup.equal_part == 1:
        return ""
    paid = view.payouts[game.appearances > 0]
    pool = view.money.text(view.split.pool)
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
    leader = int(np.argmax(view.shapley))
    tolerance = 1e-9 * abs(view.shapley.max())
    matches_leader = game.draws >= game.draws[:, [leader]] - tolerance
    chances = matches_leader.mean(axis=0)
    close = [name for name in view.order if chances[game.players.index(str(name))] > _DOUBT]
    if len(close) < 2:
        return ""
    return (
        f"The log can't tell who {view.words.gets} the most: {listing(close, 5)} are too close "
        f"to call. The shares run {span}."
    )


def _wide_range(view: TeamView) -> str:
    """Give a range as the finding, if empty cells leave an amount wide open.

    An empty cell is inferred as adding nothing, which can put a share at its range's edge.
    """
    game, ends = view.game, view.money_ranges
    if ends is None:
        return ""
    widths = ends["high"] - ends["low"]
    wide = widths[widths > _WIDE * view.split.pool / len(widths)]
    if wide.empty:
        return ""
    lacks_own_cell = [bool(game.inferred[1 << game.players.index(name)]) for name in wide.index]
    unknown_alone = wide[lacks_own_cell]
    if len(unknown_alone):
        name = unknown_alone.idxmax()
        wanted = f"{listing(unknown_alone.index, 4)} alone"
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
    """Draw a bar for each of the largest payouts, with its range if it is an estimate."""
    names = view.order[:_MOST_BARS]
    words = view.words
    mark = "" if view.game.exact else "≈ "
    labels = view.payouts.map(lambda paid: mark + view.about(paid))
    bars = Bars(words.payout, view.payouts, view.colours, view.money_ranges, labels)
    caption = shown_part(len(names), len(view.order), "players")
    if view.money_ranges is not None:
        caption += f"Each line is the {view.range_name}. The table has the amounts to pay."
    title = f"Share of the {view.money.text(view.split.pool)} {words.pool.lower()}"
    return Chart(words.title, bar_chart([bars], names, view.about, title), caption)


def main_sheet(view: TeamView) -> Sheet:
    """Tabulate each player's Shapley value and payout, with any ranges and time played."""
    game = view.game
    shares, share_format = _share_columns(view)
    payouts, formats = _payout_columns(view)
    frame = shares.join(payouts)
    formats |= dict.fromkeys(shares, share_format)
    if isinstance(game, LoggedGame):
        frame["Rows in the log"] = game.appearances
        formats["Rows in the log"] = CODE
        if view.time and view.time.unit:
            header = view.time.unit.capitalize()
            frame[header] = game.played * view.time.full
            formats[header] = Format(0)
    least, most = map(view.money.text, (view.payouts.min(), view.payouts.max()))
    span = f"The amounts run from {least} to {most}"
    if not game.exact:
        span += ", and rest on estimates"
    charted = [view.words.payout]
    return sheet("Payouts", "Player", frame.loc[view.order], formats, charted, finding=span)


def _share_columns(view: TeamView) -> tuple[pd.DataFrame, Format]:
    shares = pd.DataFrame({"Shapley value": view.shapley})
    if view.ranges is None:
        return shares, Format(2) if view.shapley.abs().max() >= 1 else Format()
    shares[[f"Bottom of {view.range_name}", f"Top of {view.range_name}"]] = view.ranges
    return shares.round(view.share_places), Format(max(view.share_places, 0))


def _payout_columns(view: TeamView) -> tuple[pd.DataFrame, dict[str, Format]]:
    payout = view.words.payout
    frame = pd.DataFrame({payout: view.payouts})
    formats = {payout: view.money}
    if view.money_ranges is not None:
        low, high = f"{payout}, low", f"{payout}, high"
        # The ends are rounded outwards, so that each range holds its payout.
        unit = 10.0**-view.money_places
        in_units = (view.money_ranges / unit).round(6)
        frame[low] = np.floor(in_units["low"]) * unit
        frame[high] = np.ceil(in_units["high"]) * unit
        formats |= dict.fromkeys([low, high], view.rough_money)
    return frame, formats
