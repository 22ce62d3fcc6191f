"""What is added up for each group of rows, in each of the two periods."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shapdash.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sums:
    """Each field has a row for the earlier period, one for the later, and a column for each group.

    The squares and products tell how much the sums would vary by chance.
    """

    rows: Floats
    amounts: Floats
    squares: Floats
    losses: Floats | None = None
    """The negative amounts, if there are any."""
    order_squares: Floats | None = None
    """Each amount times the whole of its order, if the lines belong to orders."""
    volumes: Floats | None = None
    """What the amounts are divided by, if the figure is an average."""
    volume_squares: Floats | None = None
    products: Floats | None = None
    """Each amount times its volume."""

    @classmethod
    def of(
        cls, slots: Ints, size: int, amounts: Floats, volumes: Floats | None, orders: Ints | None
    ) -> "Sums":
        """Add up rows. A row's slot is its group, plus `size` if it is in the later period."""

        def added(values: Floats | None) -> Floats:
            return np.bincount(slots, values, 2 * size).astype(float, copy=False).reshape(2, size)

        optional = {}
        if amounts.min() < 0:
            optional["losses"] = added(np.minimum(amounts, 0))
        if volumes is not None:
            optional["volumes"] = added(volumes)
            optional["volume_squares"] = added(volumes * volumes)
            optional["products"] = added(amounts * volumes)
        elif orders is not None:
            sizes = np.abs(amounts)
            optional["order_squares"] = added(sizes * np.bincount(orders, sizes)[orders])
        return cls(added(None), added(amounts), added(amounts * amounts), **optional)

    def __len__(self) -> int:
        return self.rows.shape[1]

    def _each(self, change: Callable[[Floats], Floats]) -> "Sums":
        return Sums(**{name: change(sums) for name, sums in vars(self).items() if sums is not None})

    def at(self, places: Ints) -> "Sums":
        """Keep some of the groups."""
        return self._each(lambda sums: sums.take(places, axis=1))

    def grouped(self, codes: Ints, size: int) -> "Sums":
        """Add the groups up into larger ones."""
        return self._each(lambda sums: np.array([np.bincount(codes, side, size) for side in sums]))

    def as_counts(self) -> "Sums":
        """Count each row as one, in orders of as many lines as before."""
        order_squares = None
        if self.order_squares is not None:
            order_squares = self.rows * ratio(self.order_squares, self.squares, 1.0)
        return Sums(self.rows, self.rows, self.rows, order_squares=order_squares)

    @property
    def are_trials(self) -> bool:
        """Whether the amounts could be successes among the volumes' trials."""
        if self.volumes is None or self.losses is not None:
            return False
        are_whole = not (self.amounts % 1).any() and not (self.volumes % 1).any()
        return are_whole and bool((self.amounts <= self.volumes).all())

    @property
    def gross(self) -> Floats:
        """The amounts, added up without their signs."""
        return self.amounts if self.losses is None else self.amounts - 2 * self.losses

    @property
    def effective_orders(self) -> Floats:
        """How many equal orders would vary as much as each group's own orders, or rows, do."""
        squares = self.squares if self.order_squares is None else self.order_squares
        return ratio(self.gross**2, squares)

    @property
    def sizes(self) -> Floats:
        """How much of the figure each group stands for."""
        return self.gross if self.volumes is None else np.abs(self.volumes)

    @property
    def figures(self) -> Floats:
        """Each group's total, or its average. That is NaN where it has no volume."""
        return self.amounts if self.volumes is None else ratio(self.amounts, self.volumes, np.nan)


def ratio(top: Floats, bottom: Floats, otherwise: float = 0.0) -> Floats:
    """Divide, wherever the divisor is above zero."""
    out = np.full(np.broadcast(top, bottom).shape, otherwise)
    quotients: Floats = np.divide(top, bottom, out=out, where=bottom > 0)
    return quotients
