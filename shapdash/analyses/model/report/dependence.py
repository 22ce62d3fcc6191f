"""How a column's effect follows its own value: row by row on the page, on average in an export."""

from collections.abc import Hashable

from shapdash.analyses.model.report.view import ModelView
from shapdash.charts.averages import FEWEST_ROWS, average_effects, averages_chart
from shapdash.charts.swarm import dependence
from shapdash.reports.blocks import Chart


def dependence_chart(
    view: ModelView, name: Hashable, partner: Hashable | None = None, *, by_row: bool
) -> Chart | None:
    """Plot one column's SHAP values against its own values, in a colour for each of the partner's.

    Unless it is `by_row` it shows averages, and so is None if there are too few rows.
    """
    effects = view.explanation.values[name]
    title = view.title(name)
    feature = view.rows[name].rename(title)
    other = None if partner is None else view.rows[partner]
    parting = "Where the colours part, the effect of one depends on the other."
    if by_row:
        figure = dependence(feature, effects, view.axis_title, other)
        figure.update_yaxes(tickformat=view.ticks)
        scatter = "Scatter at one value means that its effect depends on other columns."
        caption = scatter if partner is None else parting
        what = "effect"
    else:
        effects = average_effects(feature, effects, other)
        if effects.empty:
            return None
        figure = averages_chart(effects, title, view.axis_title, view.format.text, view.ticks)
        caption = f"Averages over at least {FEWEST_ROWS} rows with like values."
        caption += "" if partner is None else f" {parting}"
        what = "average effect"
    low, high = map(view.format.text, (effects.min(axis=None), effects.max(axis=None)))
    by = "" if partner is None else f", by {view.title(partner)}"
    finding = f"The {what} of {title} runs from {low} to {high}"
    return Chart(f"How {title} acts{by}", figure, caption, finding)
