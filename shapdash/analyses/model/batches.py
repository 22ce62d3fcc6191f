"""Explaining rows in batches, so that a page can draw the first while the rest come."""

from dataclasses import replace
from itertools import accumulate
from typing import Any

import pandas as pd

from shapdash.analyses.model.subject import Subject
from shapdash.explain.result import Explanation
from shapdash.explain.shap import shap_values
from shapdash.parallel import Progress, stage

_FIRST_SLOW_ROWS = 16
_MOST_SLOW_ROWS = 512
_QUICK_ROWS = 20_000


class Batches:
    """The rows to explain, and the values so far.

    The rows come in random order, so that those done so far are a fair sample.
    """

    def __init__(
        self, subject: Subject, rows: pd.DataFrame, arguments: dict[str, Any], *, is_slow: bool
    ) -> None:
        self.planned = len(rows)
        self._subject, self._arguments = subject, arguments
        self._rows = rows.sample(frac=1, random_state=0)
        self._ends = [0, *accumulate(_sizes(len(rows), is_slow))]
        self._done: dict[int, Explanation] = {}
        if subject.given:
            self._ends, self._done = [0, len(rows)], {0: subject.given}

    @property
    def count(self) -> int:
        """How many batches there are."""
        return len(self._ends) - 1

    @property
    def done(self) -> int:
        """How many of them have been explained."""
        return len(self._done)

    def explain(self, count: int, progress: Progress = None) -> Explanation:
        """Join the first `count` batches, explaining those that are not done yet."""
        for batch in range(self.done, count):
            first, last = self._ends[batch : batch + 2]
            # After the first batch, progress is that of all the rows.
            part = stage(progress, first / self.planned, last / self.planned) if batch else progress
            subject, rows = self._subject, self._rows.iloc[first:last]
            self._done[batch] = shap_values(
                subject.model, rows, subject.background, **self._arguments, progress=part
            )
        parts = [self._done[batch] for batch in range(count)]
        joined = {
            name: pd.concat([getattr(part, name) for part in parts]).sort_index()
            for name in ("values", "std_errors", "predictions")
        }
        return replace(parts[0], **joined, rows=None, exact=all(part.exact for part in parts))


def _sizes(rows: int, is_slow: bool) -> list[int]:
    """Cut the rows into batches. Slow ones start small, and grow."""
    sizes = []
    size = _FIRST_SLOW_ROWS if is_slow else _QUICK_ROWS
    while rows > 0:
        sizes.append(min(size, rows))
        rows -= size
        if is_slow:
            size = min(4 * size, _MOST_SLOW_ROWS)
    return sizes
