"""How often a sum as close as this would turn up among ordinary items."""

import math
from collections.abc import Sequence

import numpy as np

from shapdash.arrays import Bools, Floats
from shapdash.change.sums.candidates import NEARLY
from shapdash.change.sums.grid import COMPARED, Claim, ItemGrid, membership

_CLOSE = 0.02
"""Of a total: the most by which parts may miss one that has no telling name."""
_MOST_CELLS = 16
_FEWEST_CELLS_IF_ROUGH = 6
_ROUGH_PENALTY = 4.0
"""A rough sum's window is fitted to its own misses, which flatters it."""
_LEAST_IF_UNSURE = 1e-3
"""A rough sum proves nothing, nor does a fixed one: a bundle may cost what its parts do."""


def coincidences(claims: Sequence[Claim], grid: ItemGrid) -> Floats:
    """Estimate for each claim how many as good would hold by chance. A false one gets infinity.

    One cell matches by chance as often as its step goes into the total. Each further cell counts
    only as far as the parts have moved against each other: if all grew by a tenth, or stayed as
    they were, the second match follows from the first.
    """
    totals = np.array([claim.total for claim in claims])
    members = membership(claims, len(grid.values))
    values, is_named = grid.values[totals], grid.is_named[totals]
    is_known = values != 0
    misses = np.where(is_known, np.abs(members @ grid.values - values), 0.0)
    share_missed = _worst(misses / np.where(is_known, np.abs(values), 1.0), is_known)
    units_missed = _worst(misses / grid.units, is_known)
    is_rounded = units_missed <= grid.rounding(members.sum(axis=1))
    steps = np.maximum(grid.steps, grid.common_steps(members, totals)[:, None])
    windows = steps + 2 * np.where(
        is_rounded[:, None],
        units_missed[:, None] * grid.units,
        _ROUGH_PENALTY * share_missed[:, None] * np.abs(values),
    )

    def over_members(terms: Floats) -> Floats:
        return np.asarray(members @ terms + terms[totals])

    squares = over_members(grid.values**2)
    products = over_members(grid.values[:, 1:] * grid.values[:, :-1])
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        first = np.fmin((windows / np.abs(values))[:, COMPARED].min(axis=1), 1.0)
        spreads = np.sqrt(squares[:, 1:] - products**2 / squares[:, :-1])
        further = np.fmin(windows[:, 1:] / (math.sqrt(2 * math.pi) * spreads), 1.0)
    further = np.where(is_known[:, 1:], further, 1.0)[:, : grid.periods - 1]
    chances = first * np.median(further, axis=1) ** min(grid.periods - 1, _MOST_CELLS)

    tries = np.array([claim.tries for claim in claims], dtype=float)
    tries[is_named] *= max(1, grid.is_named.sum()) / len(grid.values)
    expected = np.maximum(tries, 1.0) * chances * grid.priors[totals]
    is_rough = ~is_rounded & ~is_named
    is_unsure = is_rough | ((chances == first) & ~is_named)
    expected[is_unsure] = np.maximum(expected[is_unsure], _LEAST_IF_UNSURE)

    is_false = share_missed > np.where(is_named, NEARLY, _CLOSE)
    is_false |= is_rough & (is_known[:, : grid.periods].sum(axis=1) < _FEWEST_CELLS_IF_ROUGH)
    is_false |= ~is_known[:, COMPARED].any(axis=1)
    is_false |= ~is_known[:, COMPARED].all(axis=1) & ~is_named
    return np.where(is_false, np.inf, expected)


def comes_close(claim: Claim, grid: ItemGrid) -> bool:
    """Tell whether the parts come near enough to their total to be worth `coincidences`."""
    total = grid.values[[claim.total]]
    is_known = total != 0
    misses = np.abs(grid.values[claim.parts].sum(axis=0) - total)
    shares = np.where(is_known, misses / np.where(is_known, np.abs(total), 1.0), 0.0)
    return bool(_worst(shares, is_known)[0] <= (NEARLY if grid.is_named[claim.total] else _CLOSE))


def _worst(misses: Floats, is_known: Bools) -> Floats:
    """Take each row's largest miss, but forgive one known cell in ten: long series have slips."""
    forgiven = np.maximum(is_known.sum(axis=1) - 1, 0) // 10
    return np.asarray(np.sort(misses, axis=1)[np.arange(len(misses)), -1 - forgiven])
