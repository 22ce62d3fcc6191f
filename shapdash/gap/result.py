"""A split of the gap between two groups."""

from dataclasses import dataclass, field

import pandas as pd

from shapdash.notes import Note, warnings_among

UNEXPLAINED = "Unexplained"
TAIL = 0.025
"""The chance that a 95% interval leaves out on each side."""


@dataclass(frozen=True, eq=False)
class GapAttribution:
    """The second group's mean less the first's, split between the drivers and what is left.

    Attributes:
        table: Each driver's part, and last `UNEXPLAINED`, as `shapley`, `low` and `high`.
        gap: What the parts add up to. In per cent, it is second / first − 1.
        gap_range: Its 95% interval.
        p_value: Of the test that the groups' means are equal.
        means: The first group's and the second's. In per cent, they are geometric.
        sizes: The rows used in each group.
        own_coefficients: The parts under the `first` group's coefficients, and the `second`'s.
        levels: The mean of each `driver`, or the share of each `level`, in `first` and `second`.
    """

    table: pd.DataFrame
    gap: float
    gap_range: tuple[float, float]
    p_value: float
    means: tuple[float, float]
    sizes: tuple[int, int]
    own_coefficients: pd.DataFrame = field(repr=False)
    levels: pd.DataFrame = field(repr=False)
    notes: tuple[Note, ...]
    exact: bool = True

    @property
    def is_beyond_chance(self) -> bool:
        """Whether `gap_range` leaves out zero."""
        return self.p_value < 2 * TAIL

    @property
    def warnings(self) -> tuple[Note, ...]:
        """The notes that put the result in doubt."""
        return warnings_among(self.notes)
