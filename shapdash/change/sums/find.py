"""Which items are totals, and whether the arithmetic proves it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.sums import candidates
from shapdash.change.sums.evidence import coincidences, comes_close
from shapdash.change.sums.grid import COMPARED, Claim, ItemGrid, membership

_MOST_LEVELS = 12
_MOST_FALSE = 0.2
"""The share of the claims that may be coincidences, if the user is to be asked."""
_MOST_FALSE_IF_PROVEN = 0.01
_WORTH_ASKING, _PROVEN = 0.02, 1e-4
"""The chance that ordinary items would add up so well."""
_MOST_TIMES_OVER = 4
_MANY_RUNS = 10
_FEW_COVERED = 0.25
_MOST_CREDIT = 5
"""Of the totals found at lower levels, so many make one at the next level likelier."""
_LARGEST_PARTS, _MANY_CELLS, _MOST_MISSED = 24, 10, 0.01


@dataclass(frozen=True)
class Totals:
    """The items that are sums of others."""

    parts: dict[int, Ints] = field(default_factory=dict)
    """By the place of each total, the places of its parts, which may be totals themselves."""
    is_proven: bool = False


def find_totals(grid: ItemGrid) -> Totals:
    """Find totals level by level: once subtotals are gone, the grand total sums what is left."""
    left = filled = np.flatnonzero(grid.values.any(axis=1))
    parts: dict[int, Ints] = {}
    expected: list[float] = []
    for _ in range(_MOST_LEVELS):
        if len(left) < 3:
            break
        level = grid.among(left)
        claims, chances = _next_level(level, min(len(expected), _MOST_CREDIT))
        if not claims:
            break
        expected += chances.tolist()
        claims += _groups_of_one(claims, level)
        parts |= {int(left[claim.total]): left[claim.parts] for claim in claims}
        left = np.delete(left, [claim.total for claim in claims])
    if not parts:
        return Totals()

    # Coincidences are rare and nearly independent, so their number is Poisson.
    chance = scipy.special.gammainc(np.arange(1, len(expected) + 1), np.sort(expected)).min()
    if chance > _WORTH_ASKING:
        return Totals()
    ordinary = np.setdiff1d(filled, list(parts))
    covers_all = np.isin(ordinary, np.concatenate(list(parts.values()))).all()
    are_all_sure = max(expected) <= _MOST_FALSE_IF_PROVEN * len(expected)
    return Totals(parts, bool(chance <= _PROVEN and (covers_all or are_all_sure)))


def _next_level(grid: ItemGrid, earlier: int) -> tuple[list[Claim], Floats]:
    """Accept the likeliest claims. Totals mostly stand by their parts, so those are tried first."""
    plain = [*candidates.of_all_others(grid), *candidates.of_runs(grid)]
    claims, expected = _accepted(plain, grid, earlier)
    if claims and expected.min() <= _PROVEN:
        return claims, expected
    # What is roughly the sum of all the others may be exactly that of all but one.
    searches = candidates.of_subsets, candidates.of_largest, candidates.of_fits
    scattered, chances = _accepted([c for search in searches for c in search(grid)], grid, earlier)
    if scattered and (not claims or chances.min() <= _PROVEN):
        return scattered, chances
    return claims, expected


def _accepted(claims: list[Claim], grid: ItemGrid, earlier: int) -> tuple[list[Claim], Floats]:
    """Keep the claims that chance does not explain, each with its expected coincidences."""
    claims = _on_the_usual_side(claims)
    if not any(comes_close(claim, grid) for claim in claims):  # so most files never load SciPy
        return [], np.empty(0)
    expected = coincidences(claims, grid)
    order = np.argsort(expected, kind="stable")
    _, firsts = np.unique([claims[place].total for place in order], return_index=True)
    order = order[np.sort(firsts)]  # the best claim for each total
    # Benjamini and Hochberg's (1995) rule: each total that is found makes the next likelier.
    found = earlier + np.arange(1, len(order) + 1)
    passing = np.flatnonzero(expected[order] <= _MOST_FALSE * found)
    if not len(passing):
        return [], np.empty(0)
    order = order[: passing[-1] + 1]
    order = order[_are_consistent([claims[place] for place in order], grid)]
    return [claims[place] for place in order], expected[order]


def _on_the_usual_side(claims: list[Claim]) -> list[Claim]:
    """Drop the odd run that follows its total, where many precede theirs; or the reverse."""
    sides = np.array([claim.side for claim in claims])
    for side in (-1, 1):
        if np.sum(sides == side) >= _MANY_RUNS * max(1, np.sum(sides == -side)):
            return [claim for claim in claims if claim.side != -side]
    return claims


def _are_consistent(claims: list[Claim], grid: ItemGrid) -> Bools:
    """Rule out a total that another counts beside its parts, which would be counting twice."""
    members = membership(claims, len(grid.values))
    holds_total = members[:, [claim.total for claim in claims]]
    shares_parts = members @ members.T
    return np.asarray(holds_total.multiply(shares_parts).sum(axis=0) == 0)


def _groups_of_one(claims: list[Claim], grid: ItemGrid) -> list[Claim]:
    """Find the subtotals that repeat a single item, on the side where the others have theirs."""
    side = int(np.sign(sum(claim.side for claim in claims)))
    if not side:
        return []
    is_free = np.ones(len(grid.values), dtype=bool)
    for claim in claims:
        is_free[claim.parts] = is_free[claim.total] = False
    earlier = np.flatnonzero((grid.values[1:] == grid.values[:-1]).all(axis=1))
    totals = earlier + 1 if side < 0 else earlier
    # Two fixed costs may well be equal; two that move in step are hardly two.
    has_moved = np.ptp(grid.values[totals][:, COMPARED], axis=1) > 0
    totals = totals[is_free[totals] & is_free[totals + side] & (has_moved | grid.is_named[totals])]
    return [Claim(total, np.array([total + side]), 1.0, side) for total in totals.tolist()]


def is_summed_repeatedly(grid: ItemGrid) -> bool:
    """Tell whether the rest add up to just twice the largest item, or three or four times.

    So do regions and their countries, in whichever order they stand.
    """
    largest = int(grid.values[:, COMPARED].sum(axis=1).argmax())
    rest = np.delete(np.arange(len(grid.values)), largest)
    whole = grid.values[largest, COMPARED].sum()
    times = round(grid.values[rest, COMPARED].sum() / whole) if whole > 0 else 0
    if not 2 <= times <= _MOST_TIMES_OVER or len(rest) <= 2 * times:
        return False
    values = grid.values.copy()
    values[largest] *= times
    repeated = replace(grid, values=values)
    claim = Claim(largest, rest, _MOST_TIMES_OVER * times)
    return bool(coincidences([claim], repeated)[0] <= _PROVEN)


def may_hide_groups(grid: ItemGrid, totals: Totals) -> bool:
    """Tell whether the totals look like the few provable ones among many overlapping groups.

    A group of a hundred countries cannot be found from a few periods, but two groups that make a
    third can. Such totals are among the largest items, and yet account for few of the others.
    """
    sizes = grid.values[:, COMPARED].sum(axis=1)
    if not totals.is_proven or np.sum(sizes[list(totals.parts)] >= sizes.max() / 2) < 2:
        return False
    ordinary = np.setdiff1d(np.flatnonzero(sizes), list(totals.parts))
    is_covered = np.isin(ordinary, np.concatenate(list(totals.parts.values())))
    are_runs = all(np.ptp([total, *parts]) == len(parts) for total, parts in totals.parts.items())
    return bool(not are_runs and is_covered.mean() < _FEW_COVERED)


def main_parts(grid: ItemGrid, whole: int) -> Ints | None:
    """Find the fewest large items that nearly make up the whole in each of many periods."""
    known = grid.values[:, grid.values[whole] != 0]
    if known.shape[1] < _MANY_CELLS:
        return None
    largest = np.argsort(-grid.values[:, COMPARED].sum(axis=1))[:_LARGEST_PARTS]
    largest = largest[largest != whole]
    for subsets in candidates.small_subsets(len(largest))[1:]:
        misses = np.abs(known[largest[subsets]].sum(axis=1) / known[whole] - 1).max(axis=1)
        # Among thousands of subsets, one of smooth series comes close by chance.
        if misses.min() <= _MOST_MISSED * math.comb(len(largest), 2) / len(subsets):
            return np.sort(largest[subsets[misses.argmin()]])
    return None
