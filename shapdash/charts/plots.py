"""Lines and named points."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from shapdash.charts.style import BLUE, FONT_SIZE, GREY, figure, label, text

_DASHES = ("solid", "dash", "dot", "dashdot")
_HEIGHT = 430


def line_chart(
    curves: pd.DataFrame,
    colours: Mapping[Hashable, str],
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
    *,
    steps: bool = False,
) -> go.Figure:
    """A line for each column. Dashes differ too, so that equal lines do not hide each other."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if steps or len(curves) > 30 else "lines+markers",
            "name": label(name, 24),
            "x": list(curves.index),
            "y": curves[name].tolist(),
            "line": {
                "color": colours[name],
                "width": 3,
                "shape": "vh" if steps else "linear",
                "dash": _DASHES[i % 4],
            },
            "connectgaps": True,
            "hoverinfo": "x+y+name",
        }
        for i, name in enumerate(curves)
    ]
    return figure(traces, _HEIGHT, xaxis=xaxis, yaxis=yaxis, showlegend=True, hovermode="x unified")


def named_points(
    x: pd.Series, y: pd.Series, xaxis: dict[str, Any], yaxis: dict[str, Any]
) -> go.Figure:
    """A point for each name. Where labels would collide, the earlier name keeps its own."""
    places = np.column_stack([_spread(x, xaxis), _spread(y, yaxis)])
    labelled: list[int] = []
    for i, place in enumerate(places):
        if (
            len(labelled) < 20
            and not (np.abs(places[labelled] - place) < [0.11, 0.05]).all(axis=1).any()
        ):
            labelled.append(i)
    trace = {
        "type": "scatter",
        "mode": "markers+text",
        "x": x.tolist(),
        "y": y.tolist(),
        "marker": {"color": BLUE, "size": 13 if len(x) < 30 else 8},
        "text": [label(name, 22) if i in labelled else "" for i, name in enumerate(x.index)],
        "textposition": [
            "top left" if a > 0.9 else "top right" if a < 0.1 else "top center" for a, _ in places
        ],
        "textfont": {"size": FONT_SIZE - 1},
        "hovertext": [text(name) for name in x.index],
        "hoverinfo": "text+x+y",
        "cliponaxis": False,
    }
    return figure([trace], _HEIGHT, xaxis=xaxis, yaxis=yaxis, showlegend=False)


def _spread(values: pd.Series, along: dict[str, Any]) -> np.ndarray:
    """Positions from 0 to 1 along the axis."""
    scaled = np.log(values.to_numpy()) if along.get("type") == "log" else values.to_numpy()
    return np.asarray((scaled - scaled.min()) / (np.ptp(scaled) or 1.0))


def guide(
    chart: go.Figure, *, x: float | None = None, y: float | None = None, colour: str = GREY
) -> None:
    """Draw a dotted line across the chart at `x` or at `y`."""
    ends = (
        {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
        if y is None
        else {"x0": 0, "x1": 1, "xref": "paper", "y0": y, "y1": y}
    )
    chart.add_shape(
        type="line", line={"color": colour, "dash": "dot", "width": 1.5}, layer="below", **ends
    )
