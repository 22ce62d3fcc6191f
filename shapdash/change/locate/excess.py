"""Segments' figures before and after, and how far each went beyond a trend."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats
from shapdash.change.locate.cube import Cube
from shapdash.change.locate.moves import moves_of
from shapdash.change.locate.sums import Sums, ratio


def added_up(cells: Cube, parts: Sequence[Bools]) -> Sums:
    """Add up each of these parts of the cells. They may overlap."""
    places = [np.flatnonzero(part) for part in parts]
    codes = np.repeat(np.arange(len(parts)), [len(part) for part in places])
    return cells.sums.at(np.concatenate(places)).grouped(codes, len(parts))


def figure_table(sums: Sums, trend: Sums, whole: Sums) -> pd.DataFrame:
    """List each group's `before`, `after`, `change`, `growth`, and `excess` over a trend.

    Args:
        trend: The groups whose move is the trend.
        whole: The groups that make up the figure. An average's excess is its effect on that.
    """
    before, after = sums.figures
    if sums.volumes is None or whole.volumes is None:
        excess = after - _expected_totals(sums, trend)
    else:
        shares = ratio(sums.volumes[1], whole.volumes[1].sum())
        excess = np.nan_to_num((after - before - _usual_step(trend)) * shares)
    change = after - before
    growth = ratio(change, before, np.nan)
    return pd.DataFrame(
        {"before": before, "after": after, "change": change, "growth": growth, "excess": excess}
    )


def _expected_totals(sums: Sums, trend: Sums) -> Floats:
    """Grow each total as the trend did.

    Profit can start near zero, where its own growth means nothing. So the growth is that of the
    amounts without their signs, and any change that is left is shared out by size.
    """
    before, after = trend.amounts.sum(axis=1)
    gross_before, gross_after = trend.gross.sum(axis=1)
    if not gross_before:
        return np.asarray(sums.amounts[0])
    growth = gross_after / gross_before
    left = after - growth * before
    return np.asarray(growth * sums.amounts[0] + left * sums.gross[0] / gross_before)


def _usual_step(trend: Sums) -> float:
    """Average the changes in the groups' averages, by their later volumes."""
    assert trend.volumes is not None
    steps = np.diff(trend.figures, axis=0)[0]
    is_known = ~np.isnan(steps)
    volumes = trend.volumes[1, is_known]
    return float(steps[is_known] @ volumes / volumes.sum()) if is_known.any() else 0.0


def member_table(cells: Cube, name: str, whole: Sums) -> pd.DataFrame:
    """List a dimension's members by their places. Their excesses over the trend add up to zero."""
    level = cells.by([name])
    table = figure_table(level.sums, level.sums, whole).set_axis(level.codes[name])
    return table.iloc[np.argsort(-table["excess"].abs().to_numpy(), kind="stable")]


def unevenness(sums: Sums) -> float:
    """Measure how far the groups are from their trend on average, as a share of their size."""
    moves = moves_of(sums)
    return float(ratio(np.abs(moves.surprises).sum(), moves.weights.sum()))
