"""A split of R²."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from shapdash.notes import Note, warnings_among


@dataclass(frozen=True, eq=False)
class R2Attribution:
    """A regression's R², split between its predictors. docs/python.md describes each field."""

    table: pd.DataFrame
    r2: float
    n_rows: int
    exact: bool
    notes: tuple[Note, ...]
    target: Hashable
    model: str
    controls_r2: float
    details: pd.DataFrame = field(repr=False)
    gain_by_size: pd.DataFrame = field(repr=False)
    correlations: pd.DataFrame = field(repr=False)
    gaps: pd.DataFrame = field(repr=False)
    outranks: pd.DataFrame | None = field(default=None, repr=False)
    segments: Mapping[Hashable, "R2Attribution"] = field(default_factory=dict, repr=False)
    differences: pd.DataFrame | None = field(default=None, repr=False)
    resampled: pd.DataFrame | None = field(default=None, repr=False)
    percent_interval: pd.DataFrame | None = field(default=None, repr=False)
    fewest_rows: int | None = field(default=None, repr=False)
    n_people: int | None = field(default=None, repr=False)

    @property
    def chance(self) -> pd.Series:
        """The part of each Shapley value that a category won just by having many levels."""
        return self.table.get("chance", pd.Series(0.0, self.table.index))

    @property
    def beyond_chance(self) -> pd.Series:
        """Each Shapley value less that part, by which the predictors are ranked."""
        return self.table["shapley"] - self.chance

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The notes that put the result in doubt."""
        return warnings_among(self.notes)

    @property
    def percentages(self) -> pd.DataFrame:
        """`table` in per cent of the R² that is shared out, which excludes the controls' part."""
        shared = self.r2 - self.controls_r2
        table = self.table * (100 / shared if shared > 1e-12 else float("nan"))
        return table if self.percent_interval is None else table.assign(**self.percent_interval)
