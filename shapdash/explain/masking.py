"""A coalition's value: the mean output, with the other features taken from the background."""

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats
from shapdash.explain.output import Output
from shapdash.explain.structure import Exposed

CALL_CELLS = 2**21
_CALL_ROWS = 2**14


class Masker:
    def __init__(self, exposed: Exposed, output: Output, rows: int) -> None:
        self.exposed, self.output = exposed, output
        table = exposed.table
        self.background = np.arange(rows, len(table))
        kinds = set(table.dtypes)
        uniform = (
            len(kinds) == 1 and isinstance(kind := kinds.pop(), np.dtype) and kind.kind in "biuf"
        )
        self.matrix = np.ascontiguousarray(table.to_numpy()) if uniform else None
        self.call_rows = max(1, min(_CALL_ROWS, CALL_CELLS // table.shape[1]))

    def values(self, row: int, coalitions: Bools) -> Floats:
        """No call to the model is given more than `CALL_CELLS` cells."""
        totals = np.zeros(len(coalitions))
        for first in range(0, len(self.background), self.call_rows):
            others = self.background[first : first + self.call_rows]
            step = self.call_rows // len(others)
            for start in range(0, len(coalitions), step):
                present = coalitions[start : start + step, self.exposed.owner]
                outputs = self.output.of(self.exposed.estimator, self._mixed(row, others, present))
                totals[start : start + step] += outputs.reshape(len(present), -1).sum(axis=1)
        return totals / len(self.background)

    def _mixed(self, row: int, others: np.ndarray, present: Bools) -> pd.DataFrame:
        table = self.exposed.table
        if self.matrix is not None:
            cells = np.where(present[:, None], self.matrix[row], self.matrix[others])
            return pd.DataFrame(
                cells.reshape(-1, table.shape[1]), columns=table.columns, copy=False
            )
        # Column by column, so that text and categories reach the model with their own dtype.
        columns = {
            name: pd.Series(
                column.array.take(np.where(mask[:, None], row, others).ravel()), dtype=column.dtype
            )
            for (name, column), mask in zip(table.items(), present.T, strict=True)
        }
        return pd.DataFrame(columns, copy=False)
