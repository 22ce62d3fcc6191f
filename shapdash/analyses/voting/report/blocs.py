"""Power between blocs, beside the power of members who act alone."""

from collections.abc import Iterator

import pandas as pd

from shapdash.analyses.voting.report.view import PowerView
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.reports.blocks import FINE_SHARE, Block, Chart, Text, free_header, sheet, shown_part
from shapdash.words import listing, percent

ALONE, IN_BLOCS = "Acting alone (Shapley-Shubik)", "In blocs (Owen)"
_MOST_BARS = 8


def _members(view: PowerView) -> tuple[pd.DataFrame, pd.Series]:
    """By row of the grid: its figures, and its bloc or else its own name."""
    figures = {view.share_name: view.shares, ALONE: view.index}
    frame = view.by_row(pd.DataFrame(figures | {IN_BLOCS: view.power.table["owen"]}))
    homes = {view.row_of(name): bloc for bloc, names in view.game.blocs for name in names}
    return frame, pd.Series([homes.get(name, "") for name in frame.index], frame.index)


def by_bloc(view: PowerView) -> pd.DataFrame:
    frame, homes = _members(view)
    # A bloc may be named after a member who is not in it.
    names = [home or (f"{n} (alone)" if n in set(homes) else n) for n, home in homes.items()]
    sums = frame.groupby(names, sort=False).sum()
    return sums.loc[ranked(sums[IN_BLOCS][ranked(sums[view.share_name])])]


def finding(view: PowerView) -> str:
    sums = by_bloc(view).loc[[bloc for bloc, _ in view.game.blocs]]
    moved = (sums[IN_BLOCS] - sums[ALONE]).abs().round(11)
    if not moved.any():
        return "In these blocs, members have as much power between them as they have alone."
    bloc = sums.loc[moved.idxmax()]
    joined = "about " * view.is_sampled("owen") + percent(bloc[IN_BLOCS])
    alone = percent(bloc[ALONE])
    return f"As a bloc, {bloc.name} has {joined}, against {alone} for its members acting alone."


def bloc_blocks(view: PowerView) -> Iterator[Block]:
    if not view.game.blocs:
        hint = "Put members who negotiate together into a bloc, to see who gains by it."
        yield Text(hint, "hint")
        return
    sums, (members, homes) = by_bloc(view), _members(view)
    gains = (members[IN_BLOCS] - members[ALONE]).round(11)
    moves = [
        f"{name} {does} most, from {percent(members[ALONE][name])} to "
        f"{percent(members[IN_BLOCS][name])}."
        for name, does in ((gains.idxmax(), "gains"), (gains.idxmin(), "loses"))
        if gains[name]
    ]
    yield Text(" ".join([finding(view), *moves]))
    names = list(sums.index[:_MOST_BARS])
    colours = (style.GREY, style.BLUE, style.GREEN)
    series = [Bars(name, sums[name], colour) for name, colour in zip(sums, colours, strict=True)]
    figure = bar_chart(series, names, percent, "", tick_format=".0%")
    yield Chart("Power by bloc", figure, shown_part(len(names), len(sums), "blocs").strip())
    table = sums.assign(Members=[listing(homes.index[homes == bloc], 12) for bloc in sums.index])
    yield sheet(
        "Power by bloc",
        "Bloc",
        table,
        FINE_SHARE,
        key_column=IN_BLOCS,
        superlative="the most power among the blocs",
    )
    members.insert(0, free_header("Bloc", members), homes)
    if view.is_sampled("owen") and view.power.std_errors is not None:
        members["Standard error (Owen)"] = view.by_row(view.power.std_errors)["owen"]
    caption = (
        "The Owen value counts deciding votes in the orders where each bloc arrives together. A "
        "member in no bloc is a bloc of one."
    )
    ordered = members.loc[ranked(members[IN_BLOCS])]
    yield sheet(
        "Power by member",
        "Member",
        ordered,
        FINE_SHARE,
        caption=caption,
        key_column=IN_BLOCS,
        superlative="the most power once the blocs are formed",
    )
