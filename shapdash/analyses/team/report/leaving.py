"""Whether any group would do better alone than with what its members really pay or get."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash.analyses.team.report.view import TeamView
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart
from shapdash.errors import InputError
from shapdash.games.core import Stability, nucleolus, stability_under
from shapdash.games.game import Game
from shapdash.games.log import LoggedGame
from shapdash.games.roster import coalition_label
from shapdash.parallel import Progress
from shapdash.reports.blocks import Block, Chart, Sheet, Text, sheet
from shapdash.words import count, verb

_ANOTHER_UNIT = 5


@dataclass(frozen=True)
class Leaving:
    stable: Stability
    nucleolus: pd.Series | None
    obstacle: str


def has_other_bill(view: TeamView) -> bool:
    game = view.game
    return (
        game.kind == "cost"
        and game.total > 0
        and view.split.pool != round(game.total, view.decimals)
    )


def scales_costs(view: TeamView, chosen: bool | None) -> bool:
    """Costs that are far from the bill are taken to be in another unit, such as kilometres."""
    if not has_other_bill(view):
        return False
    is_near = 1 / _ANOTHER_UNIT < view.split.pool / view.game.total < _ANOTHER_UNIT
    return not is_near if chosen is None else chosen


def _in_money(view: TeamView, is_scaled: bool) -> Game:
    """A group that leaves pays its whole cost, baseline and all, or earns at the same rate."""
    game, pool = view.game, view.split.pool
    if game.kind == "cost":
        values = game.values * (pool / game.total if is_scaled else 1.0)
    elif game.total > game.baseline:
        values = (game.values - game.baseline) * pool / (game.total - game.baseline)
    else:
        raise InputError(
            "The team adds nothing to the baseline, so no group's points have a price."
        )
    values[0], values[-1] = 0.0, pool
    return Game.from_array(values, game.players, game.kind)


def find_leaving(view: TeamView, is_scaled: bool, progress: Progress) -> Leaving | None:
    if isinstance(view.game, LoggedGame) and not view.game.tells_apart:
        return None
    game = _in_money(view, is_scaled)
    stable = stability_under(game, view.payouts.to_numpy(), 10.0**-view.decimals)
    try:
        return Leaving(stable, nucleolus(game, progress=progress), "")
    except InputError as error:
        return Leaving(stable, None, str(error))


def leaving_blocks(view: TeamView, is_scaled: bool, found: Leaving | None) -> Iterator[Block]:
    if found is None:
        yield Text("The log can't tell the players apart, so it can't tell this either.", "hint")
        return
    yield Text(_finding(view, found.stable))
    if view.game.kind == "gain":
        yield Text(
            "A group alone is taken to earn as much for each point as the team does.", "note"
        )
    elif has_other_bill(view):
        how = "scaled so that everyone's comes to the bill" if is_scaled else "as in the table"
        yield Text(f"A group's cost alone is {how}.", "note")
    if found.stable.n_leavers:
        yield _leavers_sheet(view, found.stable)
    yield _splits_chart(view, found.nucleolus)
    if found.obstacle:
        yield Text(found.obstacle, "note")


def _finding(view: TeamView, stable: Stability) -> str:
    basis, is_gain = (
        " This rests on estimated values." * (not view.game.exact),
        view.game.kind == "gain",
    )
    if not stable.n_leavers:
        return f"No group would do better alone than with what it {view.words.gets} now.{basis}"
    other = (
        "No split can satisfy every group (the core is empty)."
        if stable.core_empty
        else "The nucleolus would satisfy every group."
    )
    group, money = stable.leavers.iloc[0], view.about
    return (
        f"{count(stable.n_leavers, 'group')} would do better alone. "
        f"{verb(stable.n_leavers, '', 'Most of all, ')}{group.name} {view.words.gets} "
        f"{money(group['shapley'])}, and alone would {'earn' if is_gain else 'pay'} "
        f"{money(group['alone'])}. {other}{basis}"
    )


def _leavers_sheet(view: TeamView, stable: Stability) -> Sheet:
    game = view.game
    now = f"{view.words.gets.capitalize()} now"
    names = {"alone": "Alone", "shapley": now, "advantage": "Better off by"}
    frame = stable.leavers[list(names)].rename(columns=names)
    if view.is_log:
        frame["Basis"] = "inferred"
    elif not game.exact:
        known = {coalition_label(game.players, int(m)) for m in np.flatnonzero(~game.inferred)}
        frame["Basis"] = np.where(frame.index.isin(known), "known", "inferred")
    return sheet(
        "Groups that would leave",
        "Group",
        frame,
        view.money,
        key_column=names["advantage"],
        superlative="the most to gain by leaving",
    )


def _splits_chart(view: TeamView, nucleolus: pd.Series | None) -> Chart:
    series = [
        Bars("This split", view.payouts, style.BLUE),
        *([] if nucleolus is None else [Bars("Nucleolus", nucleolus, style.ORANGE)]),
        Bars("Equal", view.payouts * 0 + view.payouts.mean(), style.GREY),
    ]
    figure = bar_chart(series, view.order, view.about, view.words.payout)
    caption = "The nucleolus is the split that makes the unhappiest group as content as it can be."
    each = view.money.text(view.payouts.mean())
    finding = f"Under an equal split, each would {view.words.get} {each}"
    return Chart("Other ways to split", figure, "" if nucleolus is None else caption, finding)
