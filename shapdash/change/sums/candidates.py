"""Items that may be sums of others. `evidence` weighs each claim afterwards."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from shapdash.arrays import Ints
from shapdash.change.sums.grid import COMPARED, Claim, ItemGrid

NEARLY = 0.05
"""Of a total: the most by which its parts may miss it, as when a small one is withheld."""
_MOST_GRAND_TOTALS = 3
_LARGER_THAN_TWO_NEIGHBOURS = 0.25
"""The share of ordinary items that are, and so could equal a run by chance."""
_MOST_SUBSETS = 25_000
_LARGEST = 54
"""The most items of which every three can be tried."""
_MOST_MATCHES = 20
"""An item that more subsets add up to says nothing."""
_MOST_FITTED_ITEMS, _MOST_FITS, _FEWEST_FITTED_CELLS = 400, 60, 6


def of_all_others(grid: ItemGrid) -> Iterator[Claim]:
    """Claim that the largest items each sum all the rest. A table may have its total twice."""
    sizes = np.abs(grid.values[:, COMPARED]).max(axis=1)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GRAND_TOTALS]
    everything = np.arange(len(sizes))
    for count in range(1, min(len(largest), len(sizes) - 2) + 1):
        rest = np.delete(everything, largest[:count])
        for total in largest[:count]:
            yield Claim(total, rest, count**2)
    # Where parts are negative, their total need not be the largest.
    others = grid.values[:, COMPARED].sum(axis=0) - grid.values[:, COMPARED]
    nearest = int(np.abs(others - grid.values[:, COMPARED]).sum(axis=1).argmin())
    if nearest != largest[0]:
        yield Claim(nearest, np.delete(everything, nearest), len(sizes))


def of_runs(grid: ItemGrid) -> Iterator[Claim]:
    """Find items that sum the two or more just before them, or just after them."""
    values, units = grid.values[:, COMPARED], grid.units[COMPARED]
    places = np.arange(len(values))
    running = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    # With an irrational weight, unlike pairs of sums seldom tie.
    key = running[:, 0] + math.sqrt(2) * running[:, -1]
    own = np.diff(key)
    order = np.argsort(key, kind="stable")
    for side, edges in ((-1, places), (1, places + 1)):
        far_edges = order[_nearest(key[order], key[edges] + side * own)]
        lengths = side * (far_edges - edges)
        misses = np.abs(side * (running[far_edges] - running[edges]) - values)
        allowed = np.minimum(grid.rounding(np.abs(lengths))[:, None] * units, NEARLY * abs(values))
        allowed[grid.is_named] = NEARLY * np.abs(values[grid.is_named])
        for total in np.flatnonzero((lengths > 1) & (misses <= allowed).all(axis=1)).tolist():
            start, end = sorted((edges[total], far_edges[total]))
            # A longer run has more ends, one of which may fit.
            tries = 2 * len(values) * _LARGER_THAN_TWO_NEIGHBOURS * (end - start)
            yield Claim(total, places[start:end], tries, side)


def _nearest(ordered: np.ndarray, wanted: np.ndarray) -> Ints:
    """Find the place of the value that is nearest to each wanted one."""
    above = np.searchsorted(ordered, wanted).clip(1, len(ordered) - 1)
    return np.where(wanted - ordered[above - 1] < ordered[above] - wanted, above - 1, above)


def of_subsets(grid: ItemGrid) -> Iterator[Claim]:
    """Find items that sum a few others from anywhere in the table, or all but a few."""
    values, items = grid.values[:, COMPARED], len(grid.values)
    if items > _MOST_SUBSETS or values.min() < 0:
        return
    everything = np.arange(items)
    for subsets in small_subsets(items):
        size = subsets.shape[1]
        # `take` is several times as fast as indexing, and this runs for every reading.
        sums = values.take(subsets.T, axis=0).sum(axis=0)
        order = np.argsort(sums[:, 0])
        subsets, sums = subsets.take(order, axis=0), sums.take(order, axis=0)
        for is_rest, wanted in ((False, values), (True, values.sum(axis=0) - 2 * values)):
            parts = items - 1 - size if is_rest else size
            if parts < 2:
                continue
            allowed = grid.rounding(np.array(parts)) * grid.units[COMPARED]
            starts = np.searchsorted(sums[:, 0], wanted[:, 0] - allowed[0])
            ends = np.searchsorted(sums[:, 0], wanted[:, 0] + allowed[0], side="right")
            for total in np.flatnonzero(starts < ends).tolist():
                near = slice(starts[total], ends[total])
                fits = subsets[near][(abs(sums[near] - wanted[total]) <= allowed).all(axis=1)]
                if len(fits) > _MOST_MATCHES:
                    continue
                for subset in fits[(fits != total).all(axis=1)]:
                    members = np.delete(everything, [total, *subset]) if is_rest else subset
                    yield Claim(total, members, _subset_tries(items, size))


def of_largest(grid: ItemGrid) -> Iterator[Claim]:
    """Among too many items to try, find sums of the largest, as groups of groups are."""
    if len(grid.values) <= _LARGEST or grid.rows_per_cell != 1:
        return
    largest = np.sort(np.argsort(-grid.values[:, COMPARED].sum(axis=1))[:_LARGEST])
    for claim in of_subsets(grid.among(largest)):
        if 2 * len(claim.parts) < _LARGEST:  # all but a few of the largest is no group
            yield Claim(largest[claim.total], largest[claim.parts], claim.tries)


@lru_cache(maxsize=8)
def small_subsets(items: int) -> list[Ints]:
    """List the subsets of one item, of two, and so on while there are few enough."""
    by_size: list[Ints] = [np.arange(items)[:, None]]
    for size in range(2, items // 2 + 1):
        if math.comb(items, size) > _MOST_SUBSETS:
            break
        smaller, added = np.nonzero(by_size[-1][:, -1:] < np.arange(items))
        by_size.append(np.column_stack([by_size[-1][smaller], added]))
    return by_size


def _subset_tries(items: int, size: int) -> float:
    """Count the subsets of this size for each item that is large enough to be their sum."""
    return items / 2 * math.comb(items - 1, size)


def of_fits(grid: ItemGrid) -> Iterator[Claim]:
    """Find larger groups by non-negative least squares, which needs many periods."""
    items, cells = grid.values.shape
    is_one_row_each = grid.rows_per_cell == 1  # records of sales hold no such groups
    if items > _MOST_FITTED_ITEMS or cells < _FEWEST_FITTED_CELLS or not is_one_row_each:
        return
    if grid.values.min() < 0:
        return
    from scipy.optimize import nnls  # slow to load, and seldom needed

    values = grid.values / np.maximum(grid.values.sum(axis=0), grid.units)
    for total in np.argsort(-values.sum(axis=1))[:_MOST_FITS].tolist():
        known = values[:, values[total] > 0]
        is_smaller = (known <= known[total]).all(axis=1) & (known < known[total]).any(axis=1)
        smaller = np.flatnonzero(is_smaller)
        if len(smaller) < 2:
            continue
        try:
            weights, _ = nnls(known[smaller].T, known[total])
        except RuntimeError:  # it did not converge, so there is no plain sum
            continue
        parts = smaller[np.round(weights) == 1]
        if len(parts) > 1:
            yield Claim(total, parts, _subset_tries(items, len(parts)))
