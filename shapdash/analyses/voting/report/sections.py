"""The closer looks at a voting game."""

from collections.abc import Iterator, Sequence

import pandas as pd

from shapdash.analyses.voting.report.summary import MOST_BARS, power_bars, share_chart
from shapdash.analyses.voting.report.view import PowerView
from shapdash.charts import style
from shapdash.charts.bars import Bars, ranked
from shapdash.charts.hemicycle import hemicycle, seat_counts
from shapdash.charts.plots import guide, line_chart, log_axis, named_points
from shapdash.reports.blocks import FINE_SHARE, Chart, Sheet, Text, free_header, sheet
from shapdash.voting.body import build_body
from shapdash.voting.coalitions import judge, margin
from shapdash.voting.power import VotingPower
from shapdash.voting.quota import format_amount
from shapdash.voting.refusals import camps
from shapdash.voting.scenarios import QuotaCurves
from shapdash.words import listing, number, percent

_MOST_LINES = 8


def coalitions_sheet(view: PowerView, coalitions: Sequence[Sequence[str]]) -> Sheet:
    frame = pd.DataFrame(
        {"Size": [len(names) for names in coalitions]}, [" + ".join(names) for names in coalitions]
    )
    for rule, weights in view.all_weights.to_dict().items():
        frame[free_header(rule, frame)] = [sum(map(weights.get, names)) for names in coalitions]
    return sheet("Minimal winning coalitions", "Coalition", frame.sort_values(list(frame)))


def merger_finding(apart: float, together: float) -> str:
    before, after = FINE_SHARE.text(apart), FINE_SHARE.text(together)
    if before == after:
        return f"They have {after} of the power, whether they merge or not."
    return f"As one, they have {after} of the power, against {before} apart."


def change_chart(before: pd.Series, after: VotingPower) -> Chart:
    """Power before and after a what-if, for the members whom it moves most."""
    now = after.table["shapley_shubik"]
    names = ranked(now[ranked((now - before).abs(), MOST_BARS)])
    series = [
        Bars("Before", before, style.GREY),
        power_bars("After", after, "shapley_shubik", style.BLUE),
    ]
    chart = share_chart("Power before and after (Shapley-Shubik)", series, names, len(names))
    return Chart(
        chart.title,
        chart.figure,
        ("The members whose power changes most. " if len(names) < len(now) else "") + chart.caption,
    )


def everyone_chart(view: PowerView) -> Chart | None:
    """One point a member, for bodies too large for bars."""
    names = [name for name in view.order if view.weights[name] > 0]
    if len(view.order) <= MOST_BARS or not names:
        return None
    ratios = view.index[names] / view.shares[names]
    figure = named_points(
        view.shares[names],
        ratios,
        log_axis(view.share_name, view.shares[names]),
        style.axis(f"Power ÷ {view.share_name.lower()}", zeroline=False),
    )
    guide(figure, y=1)
    return Chart(
        "Who punches above their weight",
        figure,
        "Above the dotted line, a member has more power than their size suggests.",
        f"For its size, {ratios.round(10).idxmax()} has the most power: {ratios.max():.2f} times "
        "its share",
    )


def seating_chart(view: PowerView, coalition: Sequence[str] = ()) -> Chart:
    seats, total = seat_counts(view.weights), view.weights.sum()
    caption = ""
    if seats.sum() != total:
        caption = (
            f"A dot is about {number(total / seats.sum(), 3)} of the {view.unit}; the smallest "
            "members may have none."
        )
    title = f"In the coalition: {listing(coalition, 8)}" if coalition else "The chamber"
    return Chart(title, hemicycle(view.weights, view.colours, coalition), caption)


def verdict(view: PowerView, coalition: Sequence[str]) -> Text:
    """Whether a coalition wins, a sentence on who is critical, and a line for each rule."""
    refusals, inside = view.game.refusals, set(coalition)
    if clashes := [pair for pair in refusals if set(pair) <= inside]:
        return Text(_refused(view, coalition, clashes), "warning")
    judged = judge(view.body, coalition)
    if judged.wins:
        who = listing(judged.decisive, 8)
        critical = f"Critical, since it would lose if they left: {who}."
        wins = f"This coalition wins. {critical if who else 'No single member is critical.'}"
        return Text("\n\n".join([wins, *_margins(view, coalition)]), "success")
    unwilling = {name for pair in refusals if inside & set(pair) for name in pair}
    who = listing((name for name in judged.decisive if name not in unwilling), 8, "or")
    loses = "This coalition loses." + f" Adding {who} would make it win." * bool(who)
    return Text("\n\n".join([loses, *_margins(view, coalition)]), "warning")


def _refused(view: PowerView, coalition: Sequence[str], clashes: list[tuple[str, str]]) -> str:
    pairs = listing((f"{first} with {second}" for first, second in clashes), 3)
    cause = f"This coalition cannot form, because of a refusal: {pairs}."
    for outside in sorted(
        camps(list(coalition), clashes), key=lambda names: (len(names), sorted(names))
    ):
        rest = [name for name in coalition if name not in outside]
        if judge(view.body, rest).wins:
            left_out = listing(name for name in coalition if name in outside)
            return "\n\n".join([f"{cause} Without {left_out}, it wins.", *_margins(view, rest)])
    has_numbers = judge(build_body(view.game.condition()), coalition).wins
    numbers = "It has the numbers, but no part of it that can form does."
    return f"{cause} {numbers if has_numbers else 'It would lose anyway.'}"


def _margins(view: PowerView, coalition: Sequence[str]) -> Iterator[str]:
    for position, setup in enumerate(view.game.rules):
        rule = view.game.rule(position)
        met, gap = margin(rule, coalition)
        short = f"{format_amount(gap)} short" if gap else "exactly level, which is not enough"
        state = f"met, with {format_amount(gap)} to spare" if met else short
        yield f"{setup.name} ({rule}): {state}."


def quota_chart(view: PowerView, found: QuotaCurves) -> Chart:
    names = ranked(view.weights, _MOST_LINES)
    curves, every_quota, exact = found.power, found.complete, found.exact
    figure = line_chart(
        curves[names],
        view.colours,
        style.axis(f"Quota: {view.unit} needed"),
        style.axis(
            "Power (Shapley-Shubik)", tickformat=".0%", hoverformat=".1%", rangemode="tozero"
        ),
        steps=every_quota,
    )
    guide(figure, x=float(margin(view.rule, ())[1]))
    caption = (
        f"The {len(names)} largest members. " if len(names) < len(view.order) else ""
    ) + "The dotted line is the present quota."
    caption += (f" Computed at {len(curves)} quotas." if not every_quota else "") + (
        " These are estimates." if not exact else ""
    )
    low, high = percent(curves[names[0]].min()), percent(curves[names[0]].max())
    finding = f"Depending on the quota, {names[0]} has from {low} to {high} of the power"
    finding = finding if low != high else f"Whatever the quota, {names[0]} has {low} of the power"
    return Chart("Power as the quota varies", figure, caption, finding)
