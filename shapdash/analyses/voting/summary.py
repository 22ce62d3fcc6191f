"""The finding, main chart and main table of a voting game."""

from collections.abc import Hashable, Sequence

from shapdash.analyses.voting.game import VotingGame
from shapdash.analyses.voting.result import VotingResult
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, error_ranges
from shapdash.reports.blocks import FINE_SHARE, Chart, Format, Sheet, free_header, sheet, shown_part
from shapdash.voting.power import (
    DICTATOR,
    MAIN_INDICES,
    POWERLESS,
    VETO,
    VotingPower,
    why_not_listed,
)
from shapdash.voting.rules import FREE_FLOAT
from shapdash.words import listing, percent, verb

INDEX_NAMES = {
    "shapley_shubik": "Power (Shapley-Shubik)",
    "banzhaf": "Power (Banzhaf)",
    "deegan_packel": "Deegan-Packel",
    "holler": "Holler",
    "johnston": "Johnston",
}
MOST_BARS = 8


def finding(result: VotingResult) -> str:
    roles, index = result.power.roles, result.index
    about = "about " if not result.power.exact else ""
    if dictator := list(roles.index[roles == DICTATOR]):
        return f"{dictator[0]} decides every vote alone: a dictator, with all of the power."
    named = [name for name in result.order if not (result.body.has_float and name == FREE_FLOAT)]
    leaders = [name for name in named if abs(index[name] - index[named[0]]) < 1e-11]
    first = leaders[0]
    if len(leaders) > 1:
        who = (
            f"The {len(leaders):,} members"
            if len(leaders) == len(named) > 2
            else listing(leaders, 5)
        )
        sentences = [f"{who} each have {about}{percent(index[first])} of the power."]
    else:
        sentences = [
            (
                f"{first} has {percent(result.shares[first])} of the {result.unit} and "
                f"{about}{percent(index[first])} of the power."
            )
        ]
        equals = [name for name in named[1:] if abs(index[name] - index[named[1]]) < 1e-11]
        if len(equals) > 1 and index[equals[0]] and result.weights[equals].nunique() > 1:
            sentences.append(
                f"{listing(equals, 4)} differ in size, yet have {percent(index[equals[0]])} each."
            )
    if vetoes := list(roles.index[roles == VETO]):
        who = (
            "Each of them"
            if set(vetoes) == set(leaders) and len(vetoes) > 1
            else listing(vetoes, 5)
        )
        sentences.append(f"{who} can block any vote.")
    if powerless := list(roles.index[roles == POWERLESS]):
        sentences.append(
            f"{listing(powerless, 4)} {verb(len(powerless), 'has', 'have')} no power at all."
        )
    if result.unrefused is not None:
        sentences.append(
            largest_change(
                result.unrefused, result.power, "The refusals take", "The refusals change nothing."
            )
        )
    return " ".join(sentences)


def largest_change(before: VotingPower, after: VotingPower, takes: str, unchanged: str) -> str:
    old, new = (power.table["shapley_shubik"] for power in (before, after))
    gainer = (new - old).round(11).idxmax()
    if new[gainer] - old[gainer] < 1e-11:
        return unchanged
    return f"{takes} {gainer} from {percent(old[gainer])} to {percent(new[gainer])}."


def power_bars(name: str, power: VotingPower, index: str, colour: str) -> Bars:
    values, errors = power.table[index], power.std_errors
    if errors is None:
        return Bars(name, values, colour)
    return Bars(name, values, colour, error_ranges(values, errors[index]).clip(0, 1))


def share_chart(
    title: str, series: Sequence[Bars], names: Sequence[Hashable], members: int
) -> Chart:
    caption = shown_part(len(names), members, "members")
    caption += (
        "Lines are ±2 standard errors." if any(bars.ranges is not None for bars in series) else ""
    )
    return Chart(title, bar_chart(series, names, percent, "", tick_format=".0%"), caption)


def main_chart(result: VotingResult) -> Chart:
    series = [
        Bars(result.share_name, result.shares, style.GREY),
        power_bars(INDEX_NAMES["shapley_shubik"], result.power, "shapley_shubik", style.BLUE),
        power_bars(INDEX_NAMES["banzhaf"], result.power, "banzhaf", style.ORANGE),
    ]
    if result.unrefused is not None:
        series.insert(
            1,
            power_bars(
                "Shapley-Shubik without refusals", result.unrefused, "shapley_shubik", style.SKY
            ),
        )
    names = result.order[: MOST_BARS - 2 * (len(series) > 3)]
    return share_chart(f"{result.share_name} and power", series, names, len(result.order))


def main_sheet(result: VotingResult) -> Sheet:
    share = result.share_name
    frame = result.shares.to_frame(share).join(result.power.table.rename(columns=INDEX_NAMES))
    if result.power.std_errors is not None:
        frame[["Standard error (Shapley-Shubik)", "Standard error (Banzhaf)"]] = (
            result.power.std_errors
        )
    if result.unrefused is not None:
        frame["Shapley-Shubik without refusals"] = result.unrefused.table["shapley_shubik"]
    frame["Role"] = result.power.roles
    formats = dict.fromkeys(
        frame.columns, FINE_SHARE if len(frame) < 100 else Format(4, percent=True)
    )
    frame.insert(0, free_header(result.game.rules[0].name, frame), result.weights)
    charted = [share, *(INDEX_NAMES[index] for index in MAIN_INDICES)]
    return sheet("Power", "Member", frame.loc[result.order], formats, charted, _meanings(result))


def _meanings(result: VotingResult) -> str:
    others = (
        "Deegan-Packel and Holler count only coalitions with nobody to spare. Johnston splits "
        "each win between the members who are critical to it."
    )
    if reason := why_not_listed(result.body):
        others = f"Deegan-Packel, Holler and Johnston are not shown. {reason}"
    return (
        "Shapley-Shubik: how often a member casts the deciding vote as members join in random "
        "order. Banzhaf: their share of the cases where one member can turn a win into a loss. "
        f"{others}"
    )


def describe_rules(game: VotingGame) -> str:
    parts = (
        f"{rule.join.upper()} {rule.name}: {game.rule(i)}" for i, rule in enumerate(game.rules)
    )
    return " ".join(parts).partition(" ")[2]
