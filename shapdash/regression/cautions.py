"""Warnings, in words, about the limits of a fit, which no other reading of the data would mend."""

import numpy as np
import pandas as pd

from shapdash.arrays import Ints
from shapdash.notes import Note, warning
from shapdash.regression.design import Design, Model
from shapdash.regression.people import effective_rows, likeness
from shapdash.words import percent, quoted, quoted_listing, verb

NEARLY_THE_TARGET = 0.95
_WEAK_FIT = {"linear": 0.1, "logistic": 0.05}
_ROWS_PER_COLUMN = 10
_NEARLY_REDUNDANT = 1e4
_NEARLY_COPIES = 0.95


def cautions(model: Model, r2: float, alone: pd.Series, vif: pd.Series) -> list[Note]:
    """Warn of a weak fit, and of chosen predictors that repeat the target or each other."""
    found = []
    if r2 < _WEAK_FIT[model]:
        found.append(
            warning(
                f"The fit is weak: all predictors together explain only {percent(r2)}. "
                "Most of what drives the target is not in this model."
            )
        )
    for name in alone.index[alone >= NEARLY_THE_TARGET][:3] if len(alone) > 1 else ():
        found.append(
            warning(
                f"{quoted(name)} is nearly the target itself: alone it explains "
                f"{percent(alone[name])}, so the others get little but what they share with it.",
                name,
            )
        )
    redundant = vif.index[vif > _NEARLY_REDUNDANT]
    if len(redundant):
        found.append(
            warning(
                f"{quoted_listing(redundant)} can {verb(len(redundant), '', 'each ')}be worked "
                "out (almost) exactly from other columns. Such columns split their credit, and "
                "have no net effect or direction of their own."
            )
        )
    return found


def few_rows(design: Design, model: Model, people: Ints | None, base: int) -> list[Note]:
    """Warn of a small base. `base` is the fewest rows that any correlation rests on."""
    columns = design.matrix.shape[1] - 1
    alike = 0.0 if people is None else likeness(design.matrix[:, -1], people)
    is_weighted = np.ptp(design.weights) > 0
    what = "effective rows (after weighting)" if is_weighted else "rows"
    if alike > _NEARLY_COPIES:
        alike, what = 1.0, "effective people (after weighting)" if is_weighted else "people"
    elif alike:
        what = "effective rows (as people repeat)"
    rows = effective_rows(design.weights, people, alike)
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
