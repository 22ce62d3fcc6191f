"""SHAP values as they are shown: ranked, named and formatted."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from shapdash.analyses.model.run import ModelResult
from shapdash.analyses.model.subject import Subject
from shapdash.charts.bars import ranked
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import Format
from shapdash.words import quoted


@dataclass(frozen=True, eq=False)
class ModelView:
    """The values, with the model and the rows that they are about."""

    subject: Subject
    explanation: Explanation
    planned: int
    """How many rows it will have, once all are done."""

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The model's inputs, for the rows that have been explained so far."""
        return self.subject.features.loc[self.explanation.values.index]

    @property
    def target(self) -> str:
        """The name of what is predicted, or nothing if that is not known."""
        return "" if self.subject.target is None else str(self.subject.target.name)

    def title(self, name: Hashable) -> str:
        """Give a column's label, or its name if it has none."""
        return self.subject.titles.get(name) or str(name)

    def titles(self, names: Iterable[Hashable]) -> list[str]:
        """Give the label, or else the name, of each of these columns."""
        return list(map(self.title, names))

    @property
    def event(self) -> str:
        """The class that is explained, as a clause such as "Churn is “Yes”"."""
        return f"{self.target or 'the class'} is {quoted(self.explanation.output)}"

    @property
    def which_rows(self) -> str:
        """How many of the rows are explained, such as "all 500 rows"."""
        done, whole = len(self.rows), len(self.subject.features)
        if done == whole:
            return f"all {whole:,} rows"
        so_far = " so far" if done < self.planned else ""
        return f"{done:,} of {whole:,} rows{so_far}, drawn at random"

    @cached_property
    def importance(self) -> pd.Series:
        """Each column's mean absolute SHAP value."""
        return self.explanation.values.abs().mean()

    @cached_property
    def order(self) -> list[Hashable]:
        """The columns, from the most important to the least."""
        return ranked(self.importance)

    @property
    def quantity(self) -> str:
        """What the values add up to."""
        explained = self.explanation
        if self.subject.classes:
            return f"{explained.scale} that {self.event}"
        quantity = f"predicted {self.target}" if self.target else "prediction"
        if explained.output is not None:
            quantity += f" for output {explained.output}"
        if explained.scale == "prediction":
            return quantity
        return f"{explained.scale} of the {quantity}"

    @property
    def axis_title(self) -> str:
        """The title of an axis of SHAP values, which names their scale."""
        scale = self.explanation.scale
        return f"Effect on the {scale} (SHAP value)"

    @cached_property
    def format(self) -> Format:
        """The format of effects: three figures of the largest, or percentage points."""
        if self.explanation.scale == "probability":
            return Format(1, percent=True)
        magnitude = math.floor(math.log10(self.importance.max() or 1))
        return Format(min(12, max(0, 2 - magnitude)))

    @property
    def ticks(self) -> str:
        """Plotly's tick format for an axis of effects."""
        return ".1~%" if self.format.percent else ""

    def change(self, size: float) -> str:
        """Write an effect for a sentence. One on a probability is in percentage points."""
        return self.format.text(size).replace("%", " percentage points")


def view_of(result: ModelResult) -> ModelView:
    """Lay a result out for its report."""
    subject, batches = result.resolved.subject, result.resolved.batches
    if subject is not None and batches is not None:
        return ModelView(subject, result, batches.planned)
    # Python's rows can have any index, so they are numbered from 1 as a table's are.
    numbers = range(1, len(result.values) + 1)
    by_row = ("values", "std_errors", "predictions", "rows")
    numbered = replace(result, **{n: getattr(result, n).set_axis(numbers) for n in by_row})
    is_class = result.output is not None and result.scale not in ("prediction", "log")
    classes = (result.output,) if is_class else ()
    subject = Subject(numbered.rows, numbered.rows, (), "", (), classes=classes)
    return ModelView(subject, numbered, len(numbers))
