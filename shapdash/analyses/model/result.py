"""A trained model, and the SHAP values of its predictions."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.charts.bars import ranked
from shapdash.explain.result import Explanation
from shapdash.explain.training import Trained
from shapdash.reports.blocks import Format
from shapdash.words import quoted


@dataclass(frozen=True, eq=False)
class ModelResult:
    trained: Trained
    explanation: Explanation

    @cached_property
    def importance(self) -> pd.Series:
        return self.explanation.values.abs().mean()

    @cached_property
    def order(self) -> list[Hashable]:
        return ranked(self.importance)

    @property
    def subject(self) -> str:
        """What the values add up to."""
        target, explained = self.trained.target.name, self.explanation
        if explained.output is None:
            return f"predicted {target}"
        return f"{explained.scale} that {target} is {quoted(explained.output)}"

    @property
    def axis_title(self) -> str:
        scale = self.explanation.scale
        return f"Effect on the {scale} (SHAP value)"

    @cached_property
    def format(self) -> Format:
        """Three figures of the largest effect, or percentage points."""
        if self.explanation.scale == "probability":
            return Format(1, percent=True)
        return Format(min(12, max(0, 2 - math.floor(math.log10(self.importance.max() or 1)))))

    @property
    def ticks(self) -> str:
        return ".1~%" if self.format.percent else ""

    def change(self, size: float) -> str:
        return self.format.text(size).replace("%", " percentage points")
