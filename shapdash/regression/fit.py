"""What the Shapley machinery needs from a model: the game whose value is its R²."""

from typing import Protocol

from shapdash.arrays import Floats, Ints
from shapdash.parallel import Progress
from shapdash.regression.draws import Counts


class _Game(Protocol):
    widths: list[int]
    r2: float
    """Of the full model, controls included."""
    controls_r2: float
    order_seconds: float
    """A rough price for one order of entry. It follows from sizes alone, never from a clock, so
    that the choice of method is the same on every machine."""


class Sampled(_Game, Protocol):
    def follow(self, orders: Ints) -> tuple[Floats, Floats, Floats]:
        """Each order's estimate, and the sums and counts of the gains by size."""


class Fit(_Game, Protocol):
    exact_seconds: float
    """Like `order_seconds`, for visiting every subset."""

    @property
    def can_be_exact(self) -> bool: ...

    def gains_by_size(self, progress: Progress) -> Floats:
        """Each player's mean gain on joining k others, as `gains[player, k]`."""

    def gains_along(self, order: Ints) -> Floats:
        """Each player's gain on joining the first k others of this order, as `gains[player, k]`.

        It is known at least for the player's own place in the order, and NaN where it is not.
        """

    def alone_and_last(self) -> tuple[Floats, Floats]: ...

    def resampled_shapley(self, counts: Counts, orders: Ints | None, resamples: int) -> Floats:
        """A row of Shapley values for each resample of the rows; NaN if it has no fit.

        With `orders`, the mean gain along those stands in for the exact value. `resamples` is the
        size of the whole job, of which this is one batch.
        """
