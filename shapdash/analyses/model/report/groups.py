"""The same model's effects in different groups of rows."""

from collections.abc import Hashable, Iterator

import pandas as pd

from shapdash.analyses.model.report.view import ModelView
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart
from shapdash.charts.swarm import format_cell
from shapdash.reports.blocks import Block, Chart, Sheet, Text, sheet, shown_part
from shapdash.words import count

_MOST_BARS = 32
_FEW_ROWS = 20


def group_blocks(view: ModelView, column: pd.Series, fewest: int = 1) -> Iterator[Block]:
    """Compare the effects between the values of `column`, which covers every row of the table.

    A group of under `fewest` rows is left out.
    """
    explained = view.explanation
    cells = column.iloc[explained.values.index - 1].set_axis(explained.values.index)
    labels = cells.map(lambda cell: format_cell(cell, column.name))
    order = labels[cells.sort_values(kind="stable").index].unique()
    sizes = labels.value_counts()[order]
    small = int((sizes < fewest).sum())
    sizes = sizes[sizes >= fewest]
    order = sizes.index
    if small:
        yield Text(f"Left out for having under {fewest} rows: {count(small, 'group')}.", "note")
    if sizes.empty:
        return
    means = explained.values.groupby(labels).mean().loc[order, view.order]
    importances = explained.values.abs().groupby(labels).mean().loc[order, view.order]
    yield from _charts(view, column.name, sizes, importances, means)
    yield from _sheets(view, column.name, sizes, importances, means)
    if sizes.min() < _FEW_ROWS:
        yield Text(
            f"Some groups have under {_FEW_ROWS} explained rows, so their averages are rough.",
            "note",
        )


def _charts(
    view: ModelView, by: Hashable, sizes: pd.Series, importances: pd.DataFrame, means: pd.DataFrame
) -> Iterator[Chart]:
    """Chart the top columns, for as many of the largest groups as there are colours."""
    largest = sizes.nlargest(len(style.PALETTE))
    shown = [group for group in sizes.index if group in largest]
    names = view.order[: min(10, _MOST_BARS // len(shown))]
    colours = style.player_colours(shown)
    part = shown_part(len(names), len(view.order), "columns")
    part += shown_part(len(shown), len(sizes), "groups")
    for title, table, axis in (
        ("How much each column matters", importances, "Average effect, up or down (mean |SHAP|)"),
        ("Which way it pushes each group", means, "Average effect (mean SHAP)"),
    ):
        bars = [
            Bars(f"{group} (n = {sizes[group]:,})", table.loc[group], colours[group])
            for group in shown
        ]
        figure = bar_chart(
            bars,
            names,
            view.format.text,
            axis,
            tick_format=view.ticks,
            tick_labels=view.titles(names),
        )
        yield Chart(title, figure.update_layout(showlegend=True), f"{part}By {by}.")


def _sheets(
    view: ModelView, by: Hashable, sizes: pd.Series, importances: pd.DataFrame, means: pd.DataFrame
) -> Iterator[Sheet]:
    formats = dict.fromkeys(map(str, view.order), view.format)
    for title, table, does in (
        ("Importance by group", importances, "matters most"),
        ("Average effect by group", means, "pushes hardest"),
    ):
        name = table.abs().max().idxmax()
        group = table[name].abs().idxmax()
        finding = (
            f"{view.title(name)} {does} where {by} is {group}: "
            f"{view.format.text(table[name][group])}"
        )
        frame = pd.concat([sizes.rename("(Rows)"), table], axis=1)
        yield sheet(title, str(by), frame, formats, finding=finding)
