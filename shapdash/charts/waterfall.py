"""A waterfall: how the shares lead from the baseline to the whole."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from shapdash.charts.content import WaterfallContent, with_content
from shapdash.charts.style import FONT_SIZE, GREY, axis, figure, name_axis, text


def waterfall(
    start: tuple[str, float],
    steps: Sequence[tuple[Hashable, float, str]],
    end: str,
    formatter: Callable[[float], str],
    title: str,
    step_formatter: Callable[[float], str] | None = None,
) -> go.Figure:
    """Draw named and coloured steps, from a baseline to where they lead."""
    step = step_formatter or formatter
    names, changes, colours = map(list, zip(*steps, strict=True))
    levels = (start[1] + np.cumsum([0.0, *changes])).tolist()
    rows = list(range(len(levels) + 1))
    labels = [
        formatter(levels[0]),
        *(_signed(change, step) for change in changes),
        formatter(levels[-1]),
    ]
    everyone = [start[0], *names, end]
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "hoverinfo": "skip",
            "line": {"color": GREY, "width": 1},
            "x": [x for level in levels for x in (level, level, None)],
            "y": [y for row in rows[:-1] for y in (row, row + 1, None)],
        },
        {
            "type": "bar",
            "orientation": "h",
            "base": levels[:-1],
            "x": changes,
            "y": rows[1:-1],
            "width": 0.7,
            "marker": {"color": colours},
            "hoverinfo": "text",
            "hovertext": [text(f"{n}: {v}") for n, v in zip(names, labels[1:], strict=False)],
        },
        {
            "type": "scatter",
            "mode": "markers",
            "x": [levels[0], levels[-1]],
            "y": [0, rows[-1]],
            "hoverinfo": "skip",
            "marker": {"color": GREY, "size": 15, "symbol": "diamond"},
            "cliponaxis": False,
        },
        {
            "type": "scatter",
            "mode": "text",
            "x": [levels[0], *map(max, pairwise(levels)), levels[-1]],
            "y": rows,
            "text": [f"\u00a0\u00a0\u00a0\u00a0{text(v)}" for v in labels],
            "textposition": "middle right",
            "hoverinfo": "skip",
            "cliponaxis": False,
            "textfont": {"size": FONT_SIZE},
        },
    ]
    room = (max(levels) - min(levels)) / 30 or 1.0
    chart = figure(
        traces,
        height=70 + len(rows) * (44 if len(rows) < 9 else 30),
        xaxis=axis(
            title, range=[min(levels) - room, max(levels) + room], zeroline=False, fixedrange=True
        ),
        yaxis=name_axis(everyone),
        showlegend=False,
        right_margin=28 + 8 * max(map(len, labels)),
    )
    content = WaterfallContent(list(map(str, everyone)), levels, colours, labels, title)
    return with_content(chart, content)


def _signed(change: float, formatter: Callable[[float], str]) -> str:
    """Write a step with its sign. One that rounds to zero gets a plus."""
    size = formatter(abs(change))
    is_fall = change < 0 and size != formatter(0.0)
    return f"−{size}" if is_fall else f"+{size}"
