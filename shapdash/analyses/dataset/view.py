"""A split of R² as it is shown: in R² points, or as percentages."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property

import pandas as pd

from shapdash.charts.bars import Bars, bar_chart, error_ranges, ranked
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import SHARE, Chart, Format, shown_part

MOST_BARS = 12
_ARROWS = {"positive": " ▲", "negative": " ▼", "mixed": " ◆", "": ""}


class R2View:
    """A result in R² points, or as shares of the R² that is shared out."""

    def __init__(self, result: R2Attribution, *, as_shares: bool = False) -> None:
        shared = result.r2 - result.controls_r2
        self.result = result
        self.as_shares = as_shares and shared > 1e-12
        self.scale = 1 / shared if self.as_shares else 1.0
        self.table = result.table.dropna(axis=1, how="all") * self.scale
        self.order = ranked(self.table["shapley"])
        self.r2_name = "McFadden's R²" if result.model == "logistic" else "R²"
        self.format = SHARE if self.as_shares else Format(3)

    @cached_property
    def short(self) -> dict[Hashable, str]:
        """Each name, less a question that it shares: "Rate these - Staff" is Staff."""
        parts = {name: str(name).rpartition(" - ") for name in self.order}
        stems = Counter(stem for stem, _, _ in parts.values())
        ends = Counter(end for _, _, end in parts.values())
        return {
            name: end if stems[stem] > 1 and ends[end] == 1 else str(name)
            for name, (stem, _, end) in parts.items()
        }

    def bars(self, series: Sequence[Bars], most: int = MOST_BARS) -> Chart:
        names = self.order[:most]
        directions = self.result.details["direction"]
        chart = bar_chart(
            series,
            names,
            self.format.text,
            f"Share of {self.r2_name}" if self.as_shares else f"{self.r2_name} credited",
            tick_format=".0%" if self.as_shares else "",
            tick_labels=[f"{self.short[name]}{_ARROWS[directions[name]]}" for name in names],
        )
        return Chart(
            f"Drivers of {self.result.target}",
            chart,
            shown_part(len(names), len(self.order), "predictors"),
        )

    @property
    def rival(self) -> str:
        """The measure that is shown beside Shapley's."""
        return "net_effect" if "net_effect" in self.table else "alone"

    def ranges(self) -> pd.DataFrame | None:
        table = self.table
        if "low" in table:
            return table[["low", "high"]]
        if "std_error" in table:
            return error_ranges(table["shapley"], table["std_error"])
        return None
