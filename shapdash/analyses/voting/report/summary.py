"""The finding, main chart and main table of a voting game."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from shapdash.analyses.voting.report import blocs
from shapdash.analyses.voting.report.view import PowerView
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
    "owen": "Power in blocs (Owen)",
}
MOST_BARS = 8
_UNREFUSED = "Shapley-Shubik without refusals"


def finding(view: PowerView) -> str:
    roles, index = view.power.roles, view.index
    about = "about " if view.is_sampled() else ""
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
        is_odd = len(equals) > 1 and index[equals[0]] and view.weights[equals].nunique() > 1
        if is_odd and not view.game.blocs:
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
    if powerless := list(dict.fromkeys(map(view.row_of, roles.index[roles == POWERLESS]))):
        sentences.append(
            f"{listing(powerless, 4)} {verb(len(powerless), 'has', 'have')} no power at all."
        )
    if view.unrefused is not None:
        sentences.append(
            largest_change(
                view.unrefused, view.power, "The refusals take", "The refusals change nothing."
            )
        )
    if view.game.blocs:
        sentences.append(blocs.finding(view))
    return " ".join(sentences)


def largest_change(before: VotingPower, after: VotingPower, takes: str, unchanged: str) -> str:
    old, new = (power.table["shapley_shubik"] for power in (before, after))
    gainer = (new - old).round(11).idxmax()
    if new[gainer] - old[gainer] < 1e-11:
        return unchanged
    return f"{takes} {gainer} from {percent(old[gainer])} to {percent(new[gainer])}."


def power_bars(name: str, power: VotingPower, index: str, colour: str) -> Bars:
    values, errors = power.table[index], power.std_errors
    if errors is None or not errors[index].any():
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


def _charted(view: PowerView) -> dict[str, str]:
    """Each index and its colour. Banzhaf gives a free float everything or nothing."""
    if view.game.blocs:
        return {"shapley_shubik": style.BLUE, "owen": style.GREEN}
    return {"shapley_shubik": style.BLUE} | (
        {} if view.body.has_float else {"banzhaf": style.ORANGE}
    )


def _by_row(view: PowerView, power: VotingPower) -> VotingPower:
    """A row's seats share their luck in a sample, so their errors add up too."""
    errors = None if power.std_errors is None else view.by_row(power.std_errors)
    return replace(power, table=view.by_row(power.table), std_errors=errors)


def main_chart(view: PowerView) -> Chart:
    power = _by_row(view, view.power)
    series = [Bars(view.share_name, view.by_row(view.shares), style.GREY)]
    if view.unrefused is not None:
        unrefused = _by_row(view, view.unrefused)
        series.append(power_bars(_UNREFUSED, unrefused, "shapley_shubik", style.SKY))
    series += [power_bars(INDEX_NAMES[i], power, i, c) for i, c in _charted(view).items()]
    names = view.rows[: MOST_BARS - 2 * (len(series) > 3)]
    return share_chart(f"{view.share_name} and power", series, names, len(view.rows))


def main_sheet(view: PowerView, *, all_indices: bool = False) -> Sheet:
    share, power = view.share_name, _by_row(view, view.power)
    shown = [index for index in power.table if all_indices or index in (*MAIN_INDICES, "owen")]
    frame = view.by_row(view.shares).to_frame(share)
    frame = frame.join(power.table[shown].rename(columns=INDEX_NAMES))
    for index, name in (
        ("shapley_shubik", "Shapley-Shubik"),
        ("banzhaf", "Banzhaf"),
        ("owen", "Owen"),
    ):
        if power.std_errors is not None and index in shown and view.is_sampled(index):
            frame[f"Standard error ({name})"] = power.std_errors[index]
    if view.unrefused is not None:
        frame[_UNREFUSED] = view.by_row(view.unrefused.table["shapley_shubik"])
    frame["Role"] = view.power.roles.groupby(view.row_of).first()
    formats = dict.fromkeys(
        frame.columns, FINE_SHARE if len(frame) < 100 else Format(4, percent=True)
    )
    for place, (name, weights) in enumerate(view.by_row(view.all_weights).items()):
        frame.insert(place, free_header(str(name), frame), weights)
    charted = [share, *(INDEX_NAMES[index] for index in _charted(view))]
    caption = _meanings(view, all_indices)
    return sheet(
        "Power",
        "Member",
        frame.loc[view.rows],
        formats,
        charted,
        caption,
        key_column=charted[1],
        superlative="the most power",
    )


def _meanings(view: PowerView, all_indices: bool) -> str:
    others = (
        "Deegan-Packel and Holler count only coalitions with nobody to spare. Johnston splits "
        "each win between the members who are critical to it."
    )
    if reason := why_not_listed(view.body):
        others = f"Deegan-Packel, Holler and Johnston are not shown. {reason}"
    return (
        "Shapley-Shubik: how often a member casts the deciding vote as members join in random "
        "order. Banzhaf: their share of the cases where one member can turn a win into a loss. "
        f"{others * all_indices}"
    ).strip()
