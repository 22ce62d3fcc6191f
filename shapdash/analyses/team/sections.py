"""What it takes to defend a team's payouts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from shapdash.analyses.team.result import TeamResult
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart
from shapdash.charts.heat_map import heat_map
from shapdash.charts.waterfall import waterfall
from shapdash.games.core import Stability
from shapdash.games.game import Game
from shapdash.games.solutions import interactions, working
from shapdash.reports.blocks import Chart, Format, Sheet, sheet
from shapdash.words import count, number, verb

_MOST_WORKING_ROWS = 512
_MOST_IN_SQUARE = 25


def waterfall_chart(result: TeamResult) -> Chart:
    steps = [(name, result.shapley[name], result.colours[name]) for name in result.order]
    figure = waterfall(
        ("Nobody (baseline)", result.game.baseline),
        steps,
        "Everyone",
        result.amount,
        result.words.value,
    )
    return Chart("From the baseline to the total", figure, "The baseline is not shared out.")


def working_sheet(result: TeamResult, player: str) -> Sheet:
    total = number(result.shapley[player], 5)
    adds_up = f"The products add up to {total}, the Shapley value of {player}."
    if result.is_log:
        pairs = interactions(result.game)[player].drop(player)
        effects = [result.shapley[player] - pairs.sum() / 2, *pairs]
        weights = np.array([1.0, *[0.5] * len(pairs)])
        frame = pd.DataFrame(
            {"Estimated effect": effects, "Weight": weights, "Product": weights * effects},
            index=["Own effect", *(f"Together with {name}" for name in pairs.index)],
        )
        caption = f"{adds_up} A pair's effect is split between its two players."
        return sheet(f"Working for {player}", "Part", frame, Format(3), caption=caption)
    weight = "A weight is the share of all orders of arrival in which just that group comes first."
    steps = steps_sheet(result.game, player, result.words.value, Format())
    return replace(steps, caption=f"{adds_up} {weight}")


def steps_sheet(game: Game, player: str, value: str, shown: Format) -> Sheet:
    """A row for each coalition that the player can join. `value` names what coalitions achieve."""
    steps = working(game, game.players.index(player), _MOST_WORKING_ROWS).set_index("joins")
    inferred = steps.pop("inferred")
    steps.columns = [f"{value} without", f"{value} with", "Difference", "Weight", "Product"]
    formats = dict.fromkeys(steps.columns, shown) | {"Product": Format(3)}
    if not game.exact:
        steps["Basis"] = np.where(inferred, "inferred", "known")
    return sheet(f"Working for {player}", "Joins", steps, formats)


def statement(result: TeamResult, player: str) -> str:
    """A few sentences that could be sent to the player."""
    game, terms, money = result.game, result.terms, result.money.text
    value, payout, is_gain = result.shapley[player], result.payouts[player], game.kind == "gain"
    gain, unit = game.total - game.baseline, result.words.unit
    lines = [
        (
            f"{player}, your share of the {money(result.split.pool)} {result.words.pool.lower()} "
            f"is {money(payout)}."
        ),
        f"With everyone, {'the team reaches' if is_gain else 'the cost is'} "
        f"{result.amount(game.total)}{unit}, against {result.amount(game.baseline)} with nobody. "
        "We looked at every order in which the group could have come together, and at how much "
        f"{'the result' if is_gain else 'the cost'} changes when you join. On average you "
        f"{'add' if value >= 0 else 'take away'} {result.amount(abs(value))}{unit}"
        + (f", which is {value / gain:.1%} of the difference." if value >= 0 and gain > 0 else "."),
    ]
    if not game.exact:
        basis = "the log of results" if result.is_log else "an incomplete table"
        lines.append(f"This is an estimate from {basis}.")
    if result.ranges is not None:
        low, high = map(result.amount, result.ranges.loc[player])
        lines[-1] += f" Its {result.range_name} is {low} to {high}."
    if terms.equal_part:
        lines.append(
            f"{terms.equal_part:.0%} of the whole is shared "
            f"equally{', and the rest by these averages' if terms.equal_part < 1 else ''}."
        )
    if (result.shapley < 0).any() and terms.negative == "zero":
        lines.append(
            "A negative average counts as zero, and the others are scaled down so that the "
            "amounts add up."
        )
    return "\n\n".join(lines)


def pairs_chart(result: TeamResult) -> Chart | None:
    if len(result.order) < 2:
        return None
    pairs = interactions(result.game).loc[result.order, result.order]
    pairs = pairs.mask(pairs.abs() < 1e-11 * result.shapley.abs().max(), 0.0)
    ranking = pairs.where(np.triu(np.ones(pairs.shape, dtype=bool), 1)).stack().dropna()
    more, less = (
        ("better together", "worse together")
        if result.game.kind == "gain"
        else ("dearer together", "cheaper together")
    )
    caption = f"Blue pairs are {more} than their separate effects suggest; orange ones are {less}."
    for pair, colour, real in (
        (ranking.idxmax(), "blue", ranking.max() > 0),
        (ranking.idxmin(), "orange", ranking.min() < 0),
    ):
        caption += f" The deepest {colour} is {pair[0]} with {pair[1]}." if real else ""
    caption += " These are estimates." if not result.game.exact else ""
    names = result.order[:_MOST_IN_SQUARE]
    caption += f" The top {len(names)} players are drawn." if len(names) < len(result.order) else ""
    places = max(0, 2 - int(np.floor(np.log10(ranking.abs().max() or 1))))
    figure = heat_map(pairs.loc[names, names], Format(places).text)
    return Chart("Pairs (Shapley interaction)", figure, caption)


def stability_finding(result: TeamResult, stable: Stability) -> str:
    basis = " This rests on estimated values." if not stable.exact else ""
    if not stable.n_leavers:
        return f"No group would do better alone than under the Shapley split.{basis}"
    other = (
        "No split can satisfy every group (the core is empty)."
        if stable.core_empty
        else "The nucleolus would satisfy every group."
    )
    return (
        f"{count(stable.n_leavers, 'group')} would do better alone. {stable.leavers.index[0]} "
        f"would {'gain' if result.game.kind == 'gain' else 'save'} "
        f"{verb(stable.n_leavers, '', 'most: ')}"
        f"{number(stable.leavers['advantage'].iloc[0], 3)}{result.words.unit}. {other}{basis}"
    )


def leavers_sheet(result: TeamResult, stable: Stability) -> Sheet:
    names = {"alone": "Alone", "shapley": "Under Shapley", "advantage": "Better off by"}
    frame = stable.leavers[list(names)].rename(columns=names)
    if not stable.exact:
        frame["Basis"] = np.where(stable.leavers["inferred"], "inferred", "known")
    return sheet("Groups that would leave", "Group", frame, Format(2))


def splits_chart(result: TeamResult, nucleolus: pd.Series | None) -> Chart:
    series = [
        Bars("Shapley", result.shapley, style.BLUE),
        *([] if nucleolus is None else [Bars("Nucleolus", nucleolus, style.ORANGE)]),
        Bars("Equal", result.shapley * 0 + result.shapley.mean(), style.GREY),
    ]
    figure = bar_chart(series, result.order, result.amount, f"{result.words.value} credited")
    caption = "The nucleolus is the split that makes the unhappiest group as content as it can be."
    return Chart("Other ways to split", figure, "" if nucleolus is None else caption)
