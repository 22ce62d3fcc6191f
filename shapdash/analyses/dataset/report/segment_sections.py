"""The comparison of segments: what differs, a chart, and the tables."""

from collections.abc import Hashable, Iterator, Mapping

import pandas as pd

from shapdash.analyses.dataset.report.view import ARROWS, MOST_BARS, R2View
from shapdash.charts import style
from shapdash.charts.bars import Bars
from shapdash.notes import Note
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import SHARE, Block, Chart, Format, Sheet, Text, sheet, shown_part
from shapdash.words import listing, quoted

_MOST_BARS = 36
_MOST_NAMED = 4
_UNTESTED = "Switch on 95% intervals to see which of these differences are more than chance."
Parts = Mapping[Hashable, R2Attribution]


def segment_blocks(view: R2View, parts: Parts, differences: pd.DataFrame | None) -> Iterator[Block]:
    """Compare the segments' shares. With intervals, also say which differences are real."""
    views = {name: R2View(part, as_shares=view.as_shares) for name, part in parts.items()}
    if differences is not None:
        yield Text(what_differs(view, differences))
    yield _chart(view, views)
    yield _sheet(view, views)
    if "low" in view.table:
        yield _intervals_sheet(view, views, differences)
    else:
        yield Text(_UNTESTED, "hint")


def what_differs(view: R2View, differences: pd.DataFrame) -> str:
    """Name, in one sentence, the largest differences that chance would not explain."""
    segments = differences.index.unique("segment")
    found = differences[differences["differs"]]
    if found.empty:
        return "No share differs between the segments by more than chance would explain."
    other = ""
    if len(segments) == 2 and _cancel_out(differences):
        # Each is the other's mirror image, so one is enough.
        found = found.loc[[segments[1]]]
        other = view.segment_title(segments[0])
    found = found.sort_values("difference", key=abs, ascending=False)
    changes = []
    for (segment, player), points in found["difference"].items():
        how, plus = ("more", "+") if points > 0 else ("less", "")
        changes.append(
            f"{view.named(player)} matters {how} in {view.segment_title(segment)} "
            f"({plus}{Format(1).text(points)} points)"
        )
    return f"Beyond chance, against {other or 'all other rows'}: {listing(changes, _MOST_NAMED)}."


def _cancel_out(differences: pd.DataFrame) -> bool:
    """Tell whether each player's differences add up to zero over the segments."""
    sums = differences["difference"].groupby("player", sort=False).sum()
    return bool(sums.abs().max() < 1e-6)


def _chart(view: R2View, views: Mapping[Hashable, R2View]) -> Chart:
    largest = sorted(views, key=lambda name: -views[name].result.n_rows)[: len(style.PALETTE)]
    colours = style.player_colours(name for name in views if name in largest)
    series = []
    for name, colour in colours.items():
        part = views[name]
        shares = part.table["shapley"]
        arrows = part.result.details["direction"].map(ARROWS)
        title = f"{view.segment_title(name)} (n = {part.result.n_rows:,})"
        series.append(Bars(title, shares, colour, part.ranges(), part.share_labels() + arrows))
    chart = view.bars(series, min(MOST_BARS, _MOST_BARS // len(series)), arrows=False)
    chart.figure.update_layout(showlegend=True)
    caption = (
        f"{chart.caption}{shown_part(len(series), len(views), 'segments')}Each segment has its own "
        "regression, and its own ▲ and ▼."
    )
    shown = {name: views[name] for name in colours}
    return Chart("Drivers by segment", chart.figure, caption, _leaders_beyond_chance(view, shown))


def _leaders_beyond_chance(view: R2View, views: Mapping[Hashable, R2View]) -> str:
    """Write a title for a chart whose longest bars may be chance; else nothing."""
    if not any("chance" in part.table for part in views.values()):
        return ""
    leads = []
    for name, part in views.items():
        leader = "none" if part.leader is None else view.named(part.leader)
        leads.append(f"{leader} in {view.segment_title(name)}")
    return f"Drivers by segment, once chance is set aside: {listing(leads, 3)}"


def _sheet(view: R2View, views: Mapping[Hashable, R2View]) -> Sheet:
    shares = pd.DataFrame([part.table.loc[view.order, "shapley"] for part in views.values()])
    frame = shares.rename(columns=lambda name: view.header(view.short[name]))
    formats = dict.fromkeys(frame.columns, view.format) | {"(R²)": Format(3)}
    frame.insert(0, "(R²)", [part.result.r2 for part in views.values()])
    frame.insert(0, "(Rows)", [part.result.n_rows for part in views.values()])
    return sheet(
        "Segments",
        "Segment",
        frame.set_axis(map(view.segment_title, views)),
        formats,
        key_column="(R²)",
        superlative=f"the highest {view.r2_name}",
    )


def _intervals_sheet(
    view: R2View, views: Mapping[Hashable, R2View], differences: pd.DataFrame | None
) -> Sheet:
    shares = {"shapley": "Fair share", "low": "95% low", "high": "95% high"}
    gaps = {"difference": "Against the rest, %", "low": "From, %", "high": "To, %"}
    headers = {key: view.header(title) for key, title in shares.items()}
    tables = []
    for name, part in views.items():
        table = part.table.reindex(index=view.order, columns=[*shares]).rename(columns=headers)
        table.insert(0, "Predictor", [view.short[player] for player in view.order])
        if differences is not None and name in differences.index.unique("segment"):
            tested = differences.xs(name, level="segment")
            table = table.join((tested[[*gaps]] / 100).rename(columns=gaps))
            table["Differs"] = tested["differs"].map({True: "yes", False: "no"})
        tables.append(table.set_axis([view.segment_title(name)] * len(table)))
    formats = dict.fromkeys(headers.values(), view.format) | dict.fromkeys(gaps.values(), SHARE)
    caption = (
        "A difference is in percentage points of the explained variance, against all other rows. "
        "Its range allows for the whole table: where nothing really differs, something is marked "
        "about once in twenty analyses."
    )
    return sheet(
        "Segment intervals", "Segment", pd.concat(tables), formats, caption=caption, is_detail=True
    )


def segment_warnings(view: R2View, parts: Parts) -> list[Note]:
    """Collect each segment's warnings, under its name."""
    return [
        note.changed(f"In {quoted(view.segment_title(name))}: {note}")
        for name, part in parts.items()
        for note in part.warnings
    ]
