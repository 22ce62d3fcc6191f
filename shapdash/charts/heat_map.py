"""A square of values between pairs of players."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from shapdash.charts.content import SquareContent, with_content
from shapdash.charts.style import figure, name_axis, text

_SCALE = [[0, "#e08a2e"], [0.5, "#f1f1ef"], [1, "#5b9fd6"]]
_MOST_WITH_NUMBERS = 14


def heat_map(
    pairs: pd.DataFrame,
    formatter: Callable[[float], str],
    *,
    middle: float = 0.0,
    reach: float | None = None,
) -> go.Figure:
    """Draw pairs in blue above `middle` and in orange below it, with a blank diagonal."""
    names = list(pairs.index)
    values = np.where(np.eye(len(names), dtype=bool), np.nan, pairs.to_numpy(dtype=float))
    reach = reach or float(np.nan_to_num(np.abs(values - middle)).max()) or 1.0
    labels = [[formatter(value) if np.isfinite(value) else "" for value in row] for row in values]
    numbered = len(names) <= _MOST_WITH_NUMBERS
    trace = {
        "type": "heatmap",
        "z": values.tolist(),
        "zmin": middle - reach,
        "zmax": middle + reach,
        "colorscale": _SCALE,
        "showscale": not numbered,
        "xgap": 2,
        "ygap": 2,
        "text": labels,
        "texttemplate": "%{text}" if numbered else "",
        "textfont": {"color": "#1c1c1c"},  # with no size, Plotly fits the numbers to the cells
        "hoverongaps": False,
        "hoverinfo": "text",
        "hovertext": [
            [text(f"{first} · {second}: {value}") for second, value in zip(names, row, strict=True)]
            for first, row in zip(names, labels, strict=True)
        ],
    }
    height = 130 + max(240, len(names) * (32 if numbered else 20))
    chart = figure(
        [trace],
        height,
        xaxis=name_axis(names, downwards=False, longest=18),
        yaxis=name_axis(names, longest=22),
    )
    shades = ((values - middle) / reach).tolist()
    return with_content(chart, SquareContent(list(map(str, names)), labels, shades))
