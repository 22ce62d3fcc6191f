"""Warnings, in words, about a fit that should not be presented as it is."""

import numpy as np
import pandas as pd

from shapdash.notes import Note, warning
from shapdash.regression.design import Design, Model
from shapdash.words import percent, quoted, quoted_listing, verb

_WEAK_FIT = {"linear": 0.1, "logistic": 0.05}
_ROWS_PER_COLUMN = 10
_NEARLY_THE_TARGET = 0.95
_NEARLY_REDUNDANT = 1e4


def cautions(
    design: Design, model: Model, r2: float, alone: pd.Series, vif: pd.Series, base: int
) -> list[Note]:
    """`base` is the fewest rows that any correlation rests on."""
    found = []
    if r2 < _WEAK_FIT[model]:
        found.append(
            warning(
                f"The fit is weak: all predictors together explain only {percent(r2)}. "
                "Most of what drives the target is not in this model."
            )
        )
    found += _few_rows(design, model, base)
    for name in alone.index[alone >= _NEARLY_THE_TARGET][:3] if len(alone) > 1 else ():
        found.append(
            warning(
                f"{quoted(name)} is nearly the target itself: alone it explains "
                f"{percent(alone[name])}. If it restates the target or follows from it, leave it "
                "out.",
                name,
            )
        )
    if len(redundant := vif.index[vif > _NEARLY_REDUNDANT]):
        found.append(
            warning(
                f"{quoted_listing(redundant)} can {verb(len(redundant), '', 'each ')}be worked "
                "out (almost) exactly from other columns. Duplicates split the credit, and "
                "together they take some from the rest; their net effects and directions are "
                "unreliable."
            )
        )
    return found


def _few_rows(design: Design, model: Model, base: int) -> list[Note]:
    columns = design.matrix.shape[1] - 1
    rows, what = 1 / float(design.weights @ design.weights), "rows"
    if np.ptp(design.weights) > 0:
        what = "effective rows (after weighting)"
    if base < len(design.matrix):
        rows, what = rows * base / len(design.matrix), f"{what} behind the thinnest correlation,"
    if model == "logistic":
        rows, what = (
            rows * min(design.means[-1], 1 - design.means[-1]),
            f"{what} of the rarer outcome",
        )
    if round(rows) >= _ROWS_PER_COLUMN * columns:
        return []
    return [
        warning(
            f"There are few rows for each predictor: {rows:,.0f} {what} for {columns:,} model "
            f"{verb(columns, 'column', 'columns')}, where {_ROWS_PER_COLUMN} each is a common "
            "minimum. R² is flattered, and the ranking may be chance."
        )
    ]
