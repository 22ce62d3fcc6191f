"""The closer looks at a voting game, and the report that gathers them."""

from collections.abc import Sequence

import pandas as pd

from shapdash.charts import style
from shapdash.charts.bars import Bars, ranked
from shapdash.charts.hemicycle import hemicycle, seat_counts
from shapdash.charts.plots import guide, line_chart, log_axis, named_points
from shapdash.reports.report import FINE_SHARE, Chart, Report, Sheet, free_header, sheet
from shapdash.reports.voting import (
    MOST_BARS,
    VotingView,
    describe_rules,
    finding,
    main_chart,
    main_sheet,
    power_bars,
    share_chart,
)
from shapdash.voting.body import build_body
from shapdash.voting.coalitions import judge, margin
from shapdash.voting.power import VotingPower
from shapdash.voting.quota import format_amount
from shapdash.voting.scenarios import QuotaCurves
from shapdash.words import listing, number

_MOST_LINES = 8


def coalitions_sheet(view: VotingView, coalitions: Sequence[Sequence[str]]) -> Sheet:
    weights = view.weights.to_dict()
    frame = pd.DataFrame(
        {"Size": [len(names) for names in coalitions]}, [" + ".join(names) for names in coalitions]
    )
    held = [sum(map(weights.get, names)) for names in coalitions]
    frame[free_header(view.setup.rules[0].name, frame)] = held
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


def everyone_chart(view: VotingView) -> Chart | None:
    """One point a member, for bodies too large for bars."""
    names = [name for name in view.order if view.weights[name] > 0]
    if len(view.order) <= MOST_BARS or not names:
        return None
    figure = named_points(
        view.shares[names],
        view.index[names] / view.shares[names],
        log_axis(view.share_name, view.shares[names]),
        style.axis(f"Power ÷ {view.share_name.lower()}", zeroline=False),
    )
    guide(figure, y=1)
    return Chart(
        "Who punches above their weight",
        figure,
        "Above the dotted line, a member has more power than their size suggests.",
    )


def seating_chart(view: VotingView, coalition: Sequence[str] = ()) -> Chart:
    seats, total = seat_counts(view.weights), view.weights.sum()
    caption = ""
    if seats.sum() != total:
        caption = (
            f"A dot is about {number(total / seats.sum(), 3)} of the {view.unit}; the smallest "
            "members may have none."
        )
    return Chart("The chamber", hemicycle(view.weights, view.colours, coalition), caption)


def verdict(view: VotingView, coalition: Sequence[str]) -> tuple[bool, str, list[str]]:
    """Whether a coalition wins, a sentence on who is critical, and a line for each rule."""
    judged = judge(view.body, coalition)
    lines = []
    for position, setup in enumerate(view.setup.rules):
        rule = view.setup.rule(position)
        met, gap = margin(rule, coalition)
        state = (
            f"met, with {format_amount(gap)} to spare"
            if met
            else f"{format_amount(gap)} short"
            if gap
            else "exactly level, which is not enough"
        )
        lines.append(f"{setup.name} ({rule}): {state}.")
    who = listing(judged.decisive, 8, "and" if judged.wins else "or")
    if judged.wins:
        return (
            True,
            "This coalition wins. "
            + (
                f"Critical, since it would lose if they left: {who}."
                if who
                else "No single member is critical."
            ),
            lines,
        )
    blocked = judge(build_body(view.setup.condition()), coalition).wins
    loses = (
        "This coalition has the numbers, but loses because of a refusal."
        if blocked
        else "This coalition loses."
    )
    return False, loses + (f" Adding {who} would make it win." if who else ""), lines


def quota_chart(view: VotingView, found: QuotaCurves) -> Chart:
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
    return Chart("Power as the quota varies", figure, caption)


def report(view: VotingView, reading_notes: Sequence[str] = ()) -> Report:
    setup = view.setup
    settings = {
        "Source": setup.source,
        "To win": describe_rules(setup),
        "Refusals": "; ".join(" and ".join(pair) for pair in setup.refusals),
        "Values": "Exact" if view.power.exact else "Estimated",
    }
    charts = [main_chart(view), seating_chart(view), everyone_chart(view)]
    return Report(
        "Voting power",
        finding(view),
        [chart for chart in charts if chart],
        [main_sheet(view)],
        {name: value for name, value in settings.items() if value},
        [*view.power.notes, *reading_notes],
    )
