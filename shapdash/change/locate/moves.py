"""How far each group moved, on a scale on which an even change is the same for all."""

from typing import NamedTuple

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.locate.sums import Sums, ratio


class Moves(NamedTuple):
    """For each group, its move times its weight, and that weight. Both add up over groups."""

    shifts: Floats
    weights: Floats

    @property
    def own(self) -> Floats:
        """Each group's move."""
        return ratio(self.shifts, self.weights)

    @property
    def shares(self) -> Floats:
        """Each group's part of all the weight."""
        return ratio(self.weights, self.weights.sum())

    @property
    def surprises(self) -> Floats:
        """Each group's shift, less what it would be if all had moved alike."""
        surprises: Floats = self.shifts - self.shares * self.shifts.sum()
        return surprises

    @property
    def gaps(self) -> Floats:
        """Each group's move, less that of all the others."""
        return ratio(self.surprises, self.weights * (1 - self.shares - 1e-12))

    @property
    def gains(self) -> Floats:
        """How much of the unevenness goes if a group has its own move, and the rest another."""
        return self.surprises * self.gaps

    def together(self, chosen: Bools) -> float:
        """Give the move of some groups as one."""
        return float(ratio(self.shifts[chosen].sum(), self.weights[chosen].sum()))


def scales_of(sums: Sums) -> list[Moves]:
    """Measure the moves in proportion to each group's level, and an average's in points too."""
    weights = period_weights(sums)
    before, after = weights * sums.amounts
    levels = (weights * sums.gross).mean(axis=0)
    scales = [Moves(after - before, levels)]
    if sums.volumes is not None:
        volumes = weights[0] * sums.volumes[0]
        scales.append(Moves(after - before, volumes * ratio(levels.sum(), volumes.sum())))
    return scales


def moves_of(sums: Sums) -> Moves:
    """Measure the moves on one scale: for an average, halfway between per cent and points."""
    scales = scales_of(sums)
    return Moves(scales[0].shifts, np.mean([scale.weights for scale in scales], axis=0))


def period_weights(sums: Sums) -> Floats:
    """Give what each period's amounts are multiplied by, to make the two comparable.

    For a total, that takes out the growth of the whole. For an average, it takes out each group's
    change in volume, so that a shift in the mix is nobody's move.
    """
    if sums.volumes is None:
        sizes = sums.gross.sum(axis=1, keepdims=True)
        if not sizes.all():
            return np.full((2, 1), 0.5)
    else:
        sizes = np.where((sums.volumes > 0).all(axis=0), sums.volumes, 0.0)
    return ratio(sizes[::-1], sizes.sum(axis=0))
