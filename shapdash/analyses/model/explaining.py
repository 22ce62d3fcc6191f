"""Explaining a source's rows in batches, so that the first can be drawn while the rest come."""

from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.analyses.model.report.view import ModelResult
from shapdash.analyses.model.setup import ModelSetup
from shapdash.analyses.model.sources import Source
from shapdash.columns import positive_level
from shapdash.explain.result import Explanation
from shapdash.explain.shap import explain
from shapdash.parallel import Progress, stage

_BUDGETS = (512, 1024, 2048, 4096)
_FIRST_ROWS = 16
_MOST_SLOW_ROWS = 512
_QUICK_ROWS = 20_000


def calls_the_model(setup: ModelSetup, source: Source) -> bool:
    return source.is_opaque or (setup.as_probability and bool(source.quick_scale))


def budgets(setup: ModelSetup, source: Source) -> list[int]:
    """Those on offer: none, unless the values have to be sampled."""
    features = source.features.shape[1]
    is_sampled = calls_the_model(setup, source) and 2**features - 2 > _BUDGETS[0]
    return [budget for budget in _BUDGETS if is_sampled and budget >= 4 * features]


def arguments(setup: ModelSetup, source: Source) -> dict[str, Any]:
    """For `explain`."""
    found: dict[str, Any] = {}
    if source.classes:
        named = (label for label in source.classes if str(label) == setup.explained_class)
        usual = positive_level(source.classes) if len(source.classes) == 2 else source.classes[-1]
        found["output"] = next(named, usual)
    elif len(source.outputs) > 1:
        found["output"] = next((o for o in source.outputs if str(o) == setup.explained_class), 0)
    if setup.as_probability and source.quick_scale:
        found["scale"] = "probability" if source.classes else "prediction"
    if offered := budgets(setup, source):
        found["budget"] = setup.budget if setup.budget in offered else offered[0]
    return found


class Batches:
    """Rows come in random order, so that those done so far are a fair sample."""

    def __init__(self, setup: ModelSetup, source: Source) -> None:
        self.source, self.arguments = source, arguments(setup, source)
        rows = source.features if setup.all_rows else source.rows
        self.planned = len(rows)
        self._rows = rows.sample(frac=1, random_state=0)
        is_slow = calls_the_model(setup, source)
        self._ends, size = [0], _FIRST_ROWS if is_slow else _QUICK_ROWS
        while self._ends[-1] < len(rows):
            self._ends.append(min(self._ends[-1] + size, len(rows)))
            size = min(4 * size, _MOST_SLOW_ROWS) if is_slow else size
        self._done: dict[int, Explanation] = {}
        self._results: dict[int, ModelResult] = {}
        if source.given:
            self._ends, self._done = [0, len(rows)], {0: source.given}

    @property
    def next(self) -> int | None:
        return len(self._done) if len(self._done) < len(self._ends) - 1 else None

    def work_out(self, batch: int, progress: Progress = None) -> None:
        """After the first, progress is that of all the rows."""
        first, last = self._ends[batch : batch + 2]
        source, rows = self.source, self._rows.iloc[first:last]
        part = stage(progress, first / self.planned, last / self.planned) if batch else progress
        self._done[batch] = explain(
            source.model, rows, source.background, **self.arguments, progress=part
        )

    def finish(self) -> ModelResult:
        while (batch := self.next) is not None:
            self.work_out(batch)
        return self.result

    @property
    def result(self) -> ModelResult:
        """Of the rows done so far."""
        parts = list(self._done.values())
        if len(parts) not in self._results:
            fields = ("values", "std_errors", "predictions")
            joined = {n: pd.concat([getattr(p, n) for p in parts]).sort_index() for n in fields}
            explained = replace(parts[0], **joined, exact=all(part.exact for part in parts))
            self._results = {len(parts): ModelResult(self.source, explained, self.planned)}
        return self._results[len(parts)]
