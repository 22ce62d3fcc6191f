"""Means with their intervals, on an axis that need not begin at zero."""

from collections.abc import Callable

import pandas as pd
import plotly.graph_objects as go

from shapdash.charts.content import BarContent, Series, with_content
from shapdash.charts.style import BLUE, FONT_SIZE, axis, figure, name_axis, text

_MOST_LABELLED = 12


def interval_chart(
    means: pd.DataFrame, formatter: Callable[[float], str], title: str, *, is_joined: bool
) -> go.Figure:
    """Draw a dot for each row's `mean`, with a line from its `low` to its `high`."""
    names, places = list(map(str, means.index)), list(range(len(means)))
    values, low, high = (means[column].tolist() for column in ("mean", "low", "high"))
    labels = list(map(formatter, values))
    hover_texts = [
        text(f"{name}: {label} ({formatter(start)} to {formatter(end)})")
        for name, label, start, end in zip(names, labels, low, high, strict=True)
    ]
    dots = {
        "type": "scatter",
        "mode": "lines+markers" if is_joined else "markers",
        "x": places,
        "y": values,
        "marker": {"color": BLUE, "size": 11},
        "error_y": {
            "array": (means["high"] - means["mean"]).tolist(),
            "arrayminus": (means["mean"] - means["low"]).tolist(),
        },
        "hoverinfo": "text",
        "hovertext": hover_texts,
    }
    written = {
        "type": "scatter",
        "mode": "text",
        "x": places,
        "y": values,
        "text": [f"\u00a0\u00a0{text(label)}" for label in labels],
        "textposition": "top right",
        "textfont": {"size": FONT_SIZE},
        "hoverinfo": "skip",
        "cliponaxis": False,
    }
    chart = figure(
        [dots, written] if len(means) <= _MOST_LABELLED else [dots],
        height=400,
        xaxis=name_axis(names, downwards=False),
        yaxis=axis(title, zeroline=False, fixedrange=True),
        showlegend=False,
    )
    series = Series(title, values, [BLUE] * len(values), labels, (low, high))
    return with_content(chart, BarContent(names, [series], title))
