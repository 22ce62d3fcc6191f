"""Voting power in words, charts and tables."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, error_ranges, ranked
from shapdash.parallel import Progress, stage
from shapdash.reports.report import FINE_SHARE, Chart, Format, Sheet, free_header, sheet, shown_part
from shapdash.saved.voting import VotingSetup
from shapdash.voting.body import Body, build_body
from shapdash.voting.power import (
    DICTATOR,
    INDICES,
    MAIN_INDICES,
    POWERLESS,
    VETO,
    VotingPower,
    voting_power,
    why_not_listed,
)
from shapdash.voting.rules import FREE_FLOAT, Rule, holdings
from shapdash.words import listing, percent, verb

INDEX_NAMES = {
    "shapley_shubik": "Power (Shapley-Shubik)",
    "banzhaf": "Power (Banzhaf)",
    "deegan_packel": "Deegan-Packel",
    "holler": "Holler",
    "johnston": "Johnston",
}
MOST_BARS = 8


@dataclass(frozen=True, eq=False)
class VotingView:
    setup: VotingSetup
    body: Body
    power: VotingPower
    unrefused: VotingPower | None
    """The power that members would have without the refusals, if there are any."""

    @cached_property
    def rule(self) -> Rule:
        return self.setup.rule(0)

    @cached_property
    def weights(self) -> pd.Series:
        return pd.Series({name: float(weight) for name, weight in holdings(self.rule)})

    @property
    def unit(self) -> str:
        return self.setup.rules[0].name.lower()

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


def analyse(setup: VotingSetup, progress: Progress = None) -> VotingView:
    condition = setup.condition()
    body = build_body(condition, setup.refusals)
    indices = MAIN_INDICES if why_not_listed(body) else INDICES
    half = 0.5 if setup.refusals else 1.0
    power = voting_power(
        condition, indices=indices, refusals=setup.refusals, progress=stage(progress, 0, half)
    )
    unrefused = (
        voting_power(condition, progress=stage(progress, half, 1)) if setup.refusals else None
    )
    return VotingView(setup, body, power, unrefused)


def finding(view: VotingView) -> str:
    roles, index = view.power.roles, view.index
    about = "about " if not view.power.exact else ""
    if dictator := list(roles.index[roles == DICTATOR]):
        return f"{dictator[0]} decides every vote alone: a dictator, with all of the power."
    named = [name for name in view.order if not (view.body.has_float and name == FREE_FLOAT)]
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
                f"{first} has {percent(view.shares[first])} of the {view.unit} and "
                f"{about}{percent(index[first])} of the power."
            )
        ]
        equals = [name for name in named[1:] if abs(index[name] - index[named[1]]) < 1e-11]
        if len(equals) > 1 and index[equals[0]] and view.weights[equals].nunique() > 1:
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
    if view.unrefused is not None:
        sentences.append(
            largest_change(
                view.unrefused, view.power, "The refusals take", "The refusals change nothing."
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


def main_chart(view: VotingView) -> Chart:
    series = [
        Bars(view.share_name, view.shares, style.GREY),
        power_bars(INDEX_NAMES["shapley_shubik"], view.power, "shapley_shubik", style.BLUE),
        power_bars(INDEX_NAMES["banzhaf"], view.power, "banzhaf", style.ORANGE),
    ]
    if view.unrefused is not None:
        series.insert(
            1,
            power_bars(
                "Shapley-Shubik without refusals", view.unrefused, "shapley_shubik", style.SKY
            ),
        )
    names = view.order[: MOST_BARS - 2 * (len(series) > 3)]
    return share_chart(f"{view.share_name} and power", series, names, len(view.order))


def main_sheet(view: VotingView) -> Sheet:
    share = view.share_name
    frame = view.shares.to_frame(share).join(view.power.table.rename(columns=INDEX_NAMES))
    if view.power.std_errors is not None:
        frame[["Standard error (Shapley-Shubik)", "Standard error (Banzhaf)"]] = (
            view.power.std_errors
        )
    if view.unrefused is not None:
        frame["Shapley-Shubik without refusals"] = view.unrefused.table["shapley_shubik"]
    frame["Role"] = view.power.roles
    formats = dict.fromkeys(
        frame.columns, FINE_SHARE if len(frame) < 100 else Format(4, percent=True)
    )
    frame.insert(0, free_header(view.setup.rules[0].name, frame), view.weights)
    charted = [share, *(INDEX_NAMES[index] for index in MAIN_INDICES)]
    return sheet("Power", "Member", frame.loc[view.order], formats, charted)


def describe_rules(setup: VotingSetup) -> str:
    parts = (
        f"{rule.join.upper()} {rule.name}: {setup.rule(i)}" for i, rule in enumerate(setup.rules)
    )
    return " ".join(parts).partition(" ")[2]
