"""The rows that make an item returning, and not new."""

import numpy as np

from shapdash.arrays import Bools
from shapdash.change.periods import Periods, is_planned


def history(periods: Periods, pair: tuple[int, int]) -> Bools:
    """Mark the rows from before the first of the two periods. A plan is no history."""
    if any(map(is_planned, periods.labels)):
        return np.zeros(len(periods.codes), dtype=bool)
    return np.asarray(periods.earlier(pair[0]) & (periods.codes != pair[1]))
