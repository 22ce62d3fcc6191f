"""The closer looks at a split of R²."""

from collections.abc import Hashable, Mapping

import pandas as pd

from shapdash.analyses.dataset.summary import MEASURES
from shapdash.analyses.dataset.view import MOST_BARS, R2View
from shapdash.charts import style
from shapdash.charts.bars import Bars
from shapdash.charts.heat_map import heat_map
from shapdash.charts.plots import guide, line_chart, named_points
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import Chart, Format, Sheet, sheet, shown_part
from shapdash.words import quoted

_MOST_IN_SQUARE = 25
_MOST_LINES = 8
_MOST_SEGMENT_BARS = 36


def measures_chart(view: R2View) -> Chart:
    colours = (style.BLUE, style.ORANGE, style.GREY, style.GREEN, style.PINK)
    pairs = zip(MEASURES.items(), colours, strict=True)
    chart = view.bars(
        [Bars(name, view.table[key], colour) for (key, name), colour in pairs if key in view.table],
        6,
    )
    caption = (
        "Alone gives a predictor all that it has in common with others, and added last gives it "
        "none. The Shapley value averages those and every case between."
    )
    return Chart("The measures side by side", chart.figure, chart.caption + caption)


def details_sheet(view: R2View) -> Sheet:
    details = view.result.details.loc[view.order]
    frame = pd.DataFrame(
        {
            "Correlation with target": details["correlation"],
            "Standardised coefficient": details["coefficient"],
            "Net effect, direct": details["direct"] * view.scale,
            "Net effect, indirect": details["indirect"] * view.scale,
            "Overlap (VIF)": details["vif"],
        }
    ).dropna(axis=1, how="all")
    formats = {name: view.format if name.startswith("Net") else Format(2) for name in frame}
    caption = (
        "A net effect is the coefficient times the correlation: a direct part, and an indirect one "
        "that runs through other predictors. A variance inflation factor (VIF) above 5 marks heavy "
        "overlap."
    )
    return sheet("Behind the shares", "Predictor", frame, formats, caption=caption)


def correlation_chart(view: R2View) -> Chart:
    names = view.order[:_MOST_IN_SQUARE]
    figure = heat_map(
        view.result.correlations.loc[names, names], lambda r: f"{r:.2f}".replace("0.", "."), reach=1
    )
    caption = (
        "The more they overlap, the more the measures differ. A category or group shows its "
        "strongest link, unsigned."
    )
    return Chart(
        "How the predictors correlate",
        figure,
        shown_part(len(names), len(view.order), "predictors") + caption,
    )


def gain_chart(view: R2View) -> Chart:
    names = view.order[:_MOST_LINES]
    figure = line_chart(
        view.result.gain_by_size.loc[names].T,
        style.player_colours(names),
        style.axis(
            "Other predictors already in the model",
            tickformat="d",
            dtick=max(1, len(view.order) // 10),
        ),
        style.axis(f"Average gain in {view.r2_name}", rangemode="tozero"),
    )
    caption = (
        "A line starts at “alone” and ends at “added last”. Its average height is the Shapley "
        "value."
    )
    caption += " The points between are estimates." if not view.result.exact else ""
    return Chart(
        "What each adds as the model grows",
        figure,
        shown_part(len(names), len(view.order), "predictors") + caption,
    )


def ranking_chart(view: R2View) -> Chart | None:
    if view.result.outranks is None or len(view.order) < 2:
        return None
    names = view.order[:MOST_BARS]
    figure = heat_map(
        view.result.outranks.loc[names, names], "{:.0%}".format, middle=0.5, reach=0.5
    )
    caption = (
        "How often the row had a larger share than the column across resamples. Between 5% and "
        "95%, their order is open."
    )
    return Chart("How sure is the ranking?", figure, caption)


def priorities_chart(view: R2View) -> Chart | None:
    """Importance against performance, for the predictors that are ratings on a common scale."""
    details = view.result.details.loc[view.order]
    rated = details.index[details["rating"]]
    if len(rated) < 2:
        return None
    means, shares = details.loc[rated, "mean"], view.table.loc[rated, "shapley"]
    figure = named_points(
        means,
        shares,
        style.axis("Performance: average rating", zeroline=False),
        style.axis(
            "Importance: fair share (Shapley)",
            tickformat=".0%" if view.as_shares else "",
            range=[0, 1.25 * shares.max()],
        ),
    )
    guide(figure, x=means.mean())
    guide(figure, y=shares.mean())
    for x, y, words in (
        (0, 1, "Improve first"),
        (1, 1, "Keep it up"),
        (0, 0, "Low priority"),
        (1, 0, "Good enough"),
    ):
        figure.add_annotation(
            x=x, y=y, xref="paper", yref="paper", text=words, showarrow=False, font_color=style.GREY
        )
    caption = (
        "Predictors that look like ratings: whole numbers on one scale, where higher is taken as "
        "better. Dotted lines are the averages."
    )
    return Chart("Importance against performance", figure, caption)


def segment_chart(view: R2View, segments: Mapping[Hashable, R2Attribution]) -> Chart:
    shown = sorted(segments, key=lambda name: -segments[name].n_rows)[: len(style.PALETTE)]
    parts = {
        name: R2View(part, as_shares=view.as_shares)
        for name, part in segments.items()
        if name in shown
    }
    colours = style.player_colours(parts)
    series = [
        Bars(str(name), part.table["shapley"], colours[name], part.ranges())
        for name, part in parts.items()
    ]
    chart = view.bars(series, min(MOST_BARS, _MOST_SEGMENT_BARS // len(parts)))
    chart.figure.update_layout(showlegend=True)
    caption = (
        f"{chart.caption}{shown_part(len(parts), len(segments), 'segments')}Each segment has its "
        "own regression."
    )
    return Chart("Drivers by segment", chart.figure, caption)


def segment_sheet(view: R2View, segments: Mapping[Hashable, R2Attribution]) -> Sheet:
    shares = {
        name: R2View(part, as_shares=view.as_shares).table["shapley"]
        for name, part in segments.items()
    }
    frame = pd.DataFrame(shares).loc[view.order].T.rename(columns=str)
    formats = dict.fromkeys(frame.columns, view.format) | {"(R²)": Format(3)}
    frame.insert(0, "(R²)", [part.r2 for part in segments.values()])
    frame.insert(0, "(Rows)", [part.n_rows for part in segments.values()])
    return sheet("Segments", "Segment", frame, formats)


def segment_warnings(segments: Mapping[Hashable, R2Attribution]) -> list[str]:
    return [
        f"In {quoted(name)}: {warning}"
        for name, part in segments.items()
        for warning in part.warnings
    ]


def gaps_sheet(result: R2Attribution) -> Sheet:
    names = {"missing": "Rows missing it", "only_gap": "Rows missing only it"}
    caption = "The last column is how many rows would be complete without that column."
    return sheet("Missing values", "Column", result.gaps.rename(columns=names), caption=caption)
