"""A model, and the SHAP values of its predictions."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash.analyses.model.sources import Source
from shapdash.charts.bars import ranked
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import Format
from shapdash.words import quoted


@dataclass(frozen=True, eq=False)
class ModelResult:
    source: Source
    explanation: Explanation
    planned: int
    """How many rows it will have, once all are done."""

    @cached_property
    def rows(self) -> pd.DataFrame:
        return self.source.features.loc[self.explanation.values.index]

    @property
    def target(self) -> str:
        return "" if self.source.target is None else str(self.source.target.name)

    def title(self, name: Hashable) -> str:
        return self.source.titles.get(name) or str(name)

    def titles(self, names: Iterable[Hashable]) -> list[str]:
        return list(map(self.title, names))

    @property
    def event(self) -> str:
        return f"{self.target or 'the class'} is {quoted(self.explanation.output)}"

    @property
    def which_rows(self) -> str:
        done, whole = len(self.rows), len(self.source.features)
        if done == whole:
            return f"all {whole:,} rows"
        return f"{done:,} of {whole:,} rows{' so far' * (done < self.planned)}, drawn at random"

    @cached_property
    def importance(self) -> pd.Series:
        return self.explanation.values.abs().mean()

    @cached_property
    def order(self) -> list[Hashable]:
        return ranked(self.importance)

    @property
    def subject(self) -> str:
        """What the values add up to."""
        explained = self.explanation
        if self.source.classes:
            return f"{explained.scale} that {self.event}"
        subject = f"predicted {self.target}" if self.target else "prediction"
        subject += "" if explained.output is None else f" for output {explained.output}"
        return subject if explained.scale == "prediction" else f"{explained.scale} of the {subject}"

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
