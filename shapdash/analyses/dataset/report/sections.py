"""The closer looks at a split of R²."""

from collections.abc import Hashable

import pandas as pd

from shapdash.analyses.dataset.report.summary import MEASURES, NO_GAIN
from shapdash.analyses.dataset.report.view import MOST_BARS, R2View
from shapdash.charts import style
from shapdash.charts.bars import Bars
from shapdash.charts.heat_map import heat_map
from shapdash.charts.plots import guide, line_chart, named_points
from shapdash.reports.blocks import Chart, Format, Sheet, sheet, shown_part
from shapdash.words import count, listing, percent

_MOST_IN_SQUARE = 25
_MOST_LINES = 8


def measures_chart(view: R2View) -> Chart:
    """Set the Shapley value beside the other measures of importance, for the top drivers."""
    colours = (style.BLUE, style.ORANGE, style.GREY, style.GREEN, style.PINK)
    pairs = zip(MEASURES.items(), colours, strict=True)
    series = [
        Bars(name, view.table[key], colour) for (key, name), colour in pairs if key in view.table
    ]
    chart = view.bars(series, most=6)
    caption = (
        "Alone gives a predictor all that it has in common with others, and added last gives it "
        "none. The Shapley value averages those and every case between."
    )
    caption = f"{chart.caption}{caption} Base: {view.base}."
    return Chart("The measures side by side", chart.figure, caption, chart.finding)


def details_sheet(view: R2View) -> Sheet:
    """List each predictor's correlation, coefficient, net effects and overlap."""
    details = view.result.details.loc[view.order]
    frame = pd.DataFrame(
        {
            "Correlation with target": details["correlation"],
            "Standardised coefficient": details["coefficient"],
            view.header("Net effect, direct"): details["direct"] * view.scale,
            view.header("Net effect, indirect"): details["indirect"] * view.scale,
            "Overlap (VIF)": details["vif"],
        }
    ).dropna(axis=1, how="all")
    formats = {name: view.format if name.startswith("Net") else Format(2) for name in frame}
    caption = (
        "A net effect is the coefficient times the correlation: a direct part, and an indirect one "
        "that runs through other predictors. A variance inflation factor (VIF) above 5 marks heavy "
        f"overlap. {NO_GAIN}"
    )
    return sheet(
        "Behind the shares",
        "Predictor",
        view.titled(frame),
        formats,
        caption=caption,
        key_column="Overlap (VIF)",
        superlative="the most overlap with the other predictors, by VIF",
    )


def _square(view: R2View, frame: pd.DataFrame, names: list[Hashable]) -> pd.DataFrame:
    return view.titled(frame.loc[names, names]).rename(columns=view.short)


def correlation_chart(view: R2View) -> Chart:
    """Draw a heat map of the correlations between the most important predictors."""
    names = view.order[:_MOST_IN_SQUARE]
    figure = heat_map(
        _square(view, view.result.correlations, names),
        lambda r: f"{r:.2f}".replace("0.", "."),
        reach=1,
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
    """Plot what each top predictor adds to R², by how many others are in the model."""
    names = view.order[:_MOST_LINES]
    figure = line_chart(
        view.titled(view.result.gain_by_size.loc[names]).T,
        style.player_colours(view.short[name] for name in names),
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
    gains = view.result.gain_by_size.loc[names[:1]].iloc[0]
    if not view.result.exact:
        caption += " The points between are estimates."
    return Chart(
        "What each adds as the model grows",
        figure,
        shown_part(len(names), len(view.order), "predictors") + caption,
        f"{view.named(names[0])} explains {percent(gains.iloc[0])} alone, and adds "
        f"{percent(max(gains.iloc[-1], 0))} once all the others are in",
    )


def ranking_chart(view: R2View) -> Chart | None:
    """Show how often each driver outranks each other, if there are resamples to tell."""
    if view.result.outranks is None or len(view.order) < 2:
        return None
    names = view.order[:MOST_BARS]
    figure = heat_map(
        _square(view, view.result.outranks, names), "{:.0%}".format, middle=0.5, reach=0.5
    )
    caption = (
        "How often the row had a larger share than the column across resamples. Between 5% and "
        "95%, their order is open."
    )
    lead = view.result.outranks.at[names[0], names[1]]
    finding = f"{view.named(names[0])} outranks {view.named(names[1])} in {lead:.0%} of resamples"
    return Chart("How sure is the ranking?", figure, caption, finding)


def priorities_chart(view: R2View) -> Chart | None:
    """Plot importance against performance, if two or more predictors are ratings."""
    details = view.result.details.loc[view.order]
    rated = details.index[details["rating"]]
    if len(rated) < 2:
        return None
    means = details.loc[rated, "mean"]
    shares = view.table.loc[rated, "shapley"]
    figure = named_points(
        view.titled(means),
        view.titled(shares),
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
        f"better. Dotted lines are the averages. Base: {view.base}."
    )
    weak = list(map(view.named, rated[(shares > shares.mean()) & (means < means.mean())]))
    finding = (
        f"Improve {listing(weak, 3)} first: important, yet rated below average"
        if weak
        else "No driver is both important and rated below average"
    )
    return Chart("Importance against performance", figure, caption, finding)


def gaps_sheet(view: R2View) -> Sheet:
    """Count the rows that lack each column, and those that lack nothing else."""
    result = view.result
    names = {"missing": "Rows missing it", "only_gap": "Rows missing only it"}
    caption = "The last column is how many rows would be complete without that column."
    frame = result.gaps.rename(columns=names)
    most = result.gaps["missing"].idxmax()
    titles = {result.target: view.target} | {name: view.named(name) for name in view.short}
    rows = count(int(result.gaps["missing"][most]), "row")
    finding = f"{titles.get(most, most)} has the most gaps: {rows}"
    return sheet("Missing values", "Column", frame, caption=caption, finding=finding)
