"""What the Shapley machinery needs from a model: the game whose value is its R²."""

from collections.abc import Sequence
from typing import Protocol

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress


class Fit(Protocol):
    widths: list[int]
    r2: float
    """Of the full model, controls included."""
    controls_r2: float
    exact_seconds: float
    """A rough price for visiting every subset. It follows from sizes alone, never from a clock,
    so that the choice of method is the same on every machine."""
    order_seconds: float
    """Likewise, for one order of entry."""

    @property
    def can_be_exact(self) -> bool: ...

    def gains_by_size(self, progress: Progress) -> Floats:
        """Each player's mean gain on joining k others, as `gains[player, k]`."""

    def gains_along(self, order: Ints) -> Floats:
        """Each player's gain on joining the first k others of this order, as `gains[player, k]`.

        It is known at least for the player's own place in the order, and NaN where it is not.
        """

    def alone_and_last(self) -> tuple[Floats, Floats]: ...

    def resampled_shapley(
        self, draws: Sequence[Sequence[int]], orders: Ints | None, resamples: int
    ) -> Floats:
        """A row of Shapley values for each seeded resample of the rows; NaN if it has no fit.

        With `orders`, the mean gain along those stands in for the exact value. `resamples` is the
        size of the whole job, of which this is one batch.
        """
