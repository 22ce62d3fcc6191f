"""What it takes to defend a team's payouts, and the report that gathers it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart
from shapdash.charts.heat_map import heat_map
from shapdash.charts.waterfall import waterfall
from shapdash.games.core import Stability
from shapdash.games.game import Game
from shapdash.games.solutions import interactions, working
from shapdash.reports.report import Chart, Format, Report, Sheet, sheet
from shapdash.reports.team import TeamView, finding, main_chart, main_sheet
from shapdash.words import count, number, verb

_MOST_WORKING_ROWS = 512
_MOST_IN_SQUARE = 25


def waterfall_chart(view: TeamView) -> Chart:
    steps = [(name, view.shapley[name], view.colours[name]) for name in view.order]
    figure = waterfall(
        ("Nobody (baseline)", view.game.baseline), steps, "Everyone", view.amount, view.words.value
    )
    return Chart("From the baseline to the total", figure, "The baseline is not shared out.")


def working_sheet(view: TeamView, player: str) -> Sheet:
    """The products add up to the player's Shapley value."""
    if view.is_log:
        pairs = interactions(view.game)[player].drop(player)
        effects = [view.shapley[player] - pairs.sum() / 2, *pairs]
        weights = np.array([1.0, *[0.5] * len(pairs)])
        frame = pd.DataFrame(
            {"Estimated effect": effects, "Weight": weights, "Product": weights * effects},
            index=["Own effect", *(f"Together with {name}" for name in pairs.index)],
        )
        return sheet(f"Working for {player}", "Part", frame, Format(3))
    return steps_sheet(view.game, player, view.words.value, Format())


def steps_sheet(game: Game, player: str, value: str, shown: Format) -> Sheet:
    """A row for each coalition that the player can join. `value` names what coalitions achieve."""
    steps = working(game, game.players.index(player), _MOST_WORKING_ROWS).set_index("joins")
    inferred = steps.pop("inferred")
    steps.columns = [f"{value} without", f"{value} with", "Difference", "Weight", "Product"]
    formats = dict.fromkeys(steps.columns, shown) | {"Product": Format(3)}
    if not game.exact:
        steps["Basis"] = np.where(inferred, "inferred", "known")
    return sheet(f"Working for {player}", "Joins", steps, formats)


def statement(view: TeamView, player: str) -> str:
    """A few sentences that could be sent to the player."""
    game, terms, money = view.game, view.terms, view.money.text
    value, payout, is_gain = view.shapley[player], view.payouts[player], game.kind == "gain"
    gain, unit = game.total - game.baseline, view.words.unit
    lines = [
        (
            f"{player}, your share of the {money(view.split.pool)} {view.words.pool.lower()} is "
            f"{money(payout)}."
        ),
        f"With everyone, {'the team reaches' if is_gain else 'the cost is'} "
        f"{view.amount(game.total)}{unit}, against {view.amount(game.baseline)} with nobody. We "
        "looked at every order in which the group could have come together, and at how much "
        f"{'the result' if is_gain else 'the cost'} changes when you join. On average you "
        f"{'add' if value >= 0 else 'take away'} {view.amount(abs(value))}{unit}"
        + (f", which is {value / gain:.1%} of the difference." if value >= 0 and gain > 0 else "."),
    ]
    if not game.exact:
        basis = "the log of results" if view.is_log else "an incomplete table"
        lines.append(f"This is an estimate from {basis}.")
    if view.ranges is not None:
        low, high = map(view.amount, view.ranges.loc[player])
        lines[-1] += f" Its {view.range_name} is {low} to {high}."
    if terms.equal_part:
        lines.append(
            f"{terms.equal_part:.0%} of the whole is shared "
            f"equally{', and the rest by these averages' if terms.equal_part < 1 else ''}."
        )
    if (view.shapley < 0).any() and terms.negative == "zero":
        lines.append(
            "A negative average counts as zero, and the others are scaled down so that the "
            "amounts add up."
        )
    return "\n\n".join(lines)


def pairs_chart(view: TeamView) -> Chart | None:
    if len(view.order) < 2:
        return None
    pairs = interactions(view.game).loc[view.order, view.order]
    pairs = pairs.mask(pairs.abs() < 1e-11 * view.shapley.abs().max(), 0.0)
    ranking = pairs.where(np.triu(np.ones(pairs.shape, dtype=bool), 1)).stack().dropna()
    more, less = (
        ("better together", "worse together")
        if view.game.kind == "gain"
        else ("dearer together", "cheaper together")
    )
    caption = f"Blue pairs are {more} than their separate effects suggest; orange ones are {less}."
    for pair, colour, real in (
        (ranking.idxmax(), "blue", ranking.max() > 0),
        (ranking.idxmin(), "orange", ranking.min() < 0),
    ):
        caption += f" The deepest {colour} is {pair[0]} with {pair[1]}." if real else ""
    caption += " These are estimates." if not view.game.exact else ""
    names = view.order[:_MOST_IN_SQUARE]
    caption += f" The top {len(names)} players are drawn." if len(names) < len(view.order) else ""
    places = max(0, 2 - int(np.floor(np.log10(ranking.abs().max() or 1))))
    figure = heat_map(pairs.loc[names, names], Format(places).text)
    return Chart("Pairs (Shapley interaction)", figure, caption)


def stability_finding(view: TeamView, stable: Stability) -> str:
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
        f"would {'gain' if view.game.kind == 'gain' else 'save'} "
        f"{verb(stable.n_leavers, '', 'most: ')}"
        f"{number(stable.leavers['advantage'].iloc[0], 3)}{view.words.unit}. {other}{basis}"
    )


def leavers_sheet(view: TeamView, stable: Stability) -> Sheet:
    names = {"alone": "Alone", "shapley": "Under Shapley", "advantage": "Better off by"}
    frame = stable.leavers[list(names)].rename(columns=names)
    if not stable.exact:
        frame["Basis"] = np.where(stable.leavers["inferred"], "inferred", "known")
    return sheet("Groups that would leave", "Group", frame, Format(2))


def splits_chart(view: TeamView, nucleolus: pd.Series | None) -> Chart:
    series = [
        Bars("Shapley", view.shapley, style.BLUE),
        *([] if nucleolus is None else [Bars("Nucleolus", nucleolus, style.ORANGE)]),
        Bars("Equal", view.shapley * 0 + view.shapley.mean(), style.GREY),
    ]
    figure = bar_chart(series, view.order, view.amount, f"{view.words.value} credited")
    caption = "The nucleolus is the split that makes the unhappiest group as content as it can be."
    return Chart("Other ways to split", figure, "" if nucleolus is None else caption)


def report(view: TeamView, source: str, reading_notes: Sequence[str] = ()) -> Report:
    terms, players = view.terms, view.game.players
    settings = {
        "Source": source,
        view.words.pool: view.money.text(view.split.pool),
        "Shared equally": f"{terms.equal_part:.0%}",
        "Negative values": "count as zero" if terms.negative == "zero" else "count in full",
        "Values": "Exact" if view.game.exact else "Estimated",
    }
    statements = pd.DataFrame(
        {"Statement": [" ".join(statement(view, name).split()) for name in players]}, index=players
    )
    charts = [main_chart(view), waterfall_chart(view), pairs_chart(view)]
    workings = [working_sheet(view, name) for name in players] if len(players) <= 6 else []
    return Report(
        view.words.title,
        finding(view),
        [chart for chart in charts if chart],
        [main_sheet(view), sheet("Statements", "Player", statements), *workings],
        {name: value for name, value in settings.items() if value},
        [*view.split.notes, *reading_notes],
    )
