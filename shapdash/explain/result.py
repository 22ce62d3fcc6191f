"""SHAP values for some rows."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Self

import pandas as pd

from shapdash.arrays import Floats
from shapdash.notes import Note


@dataclass(frozen=True, eq=False)
class Explanation:
    values: pd.DataFrame
    """Shaped like the rows. Each row adds up to its prediction less the baseline."""
    baseline: float
    """The mean output over the background."""
    std_errors: pd.DataFrame = field(repr=False)
    """Shaped like the rows; zero where the values are exact."""
    exact: bool
    notes: tuple[Note, ...]
    predictions: pd.Series = field(repr=False)
    scale: str
    """One of "prediction", "probability", "log-odds", "log" or "score"."""
    output: Hashable | None
    """The class explained, or the one of several outputs."""
    method: str
    """One of "linear", "tree", "enumeration" or "kernel"; or "given", if computed elsewhere."""
    background_rows: int
    interactions: Floats | None = field(default=None, repr=False)
    """If asked for, as [row, column, column]. Half of a pair's index is on each side of the
    diagonal, and each line adds up to that column's value."""
    rows: pd.DataFrame | None = field(default=None, repr=False)
    """Those that were explained."""

    def for_rows(self, rows: pd.Index) -> Self:
        """Keep the values and predictions of some rows, by their index."""
        by_row = ("values", "std_errors", "predictions")
        return replace(self, **{name: getattr(self, name).loc[rows] for name in by_row})
