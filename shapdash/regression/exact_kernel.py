"""The walk of `exact`, compiled: depth first, with the lanes innermost so that it vectorises."""

import numpy as np
from numba import njit

from shapdash.arrays import Floats, Ints
from shapdash.compiling import kernel
from shapdash.regression.factor import LANES, PIVOT_FLOOR

# No `parallel=True`: its default threading layer aborts when two sessions enter it at once.
_compile = kernel(fastmath={"contract"})
_inline = njit(inline="always", error_model="numpy")


@_inline
def _rotate(diagonal: float, weight: float, entry: float) -> tuple[float, float, float]:
    pivot = diagonal + weight * entry * entry
    useful = pivot > PIVOT_FLOOR
    inverse = 1.0 / (pivot if useful else 1.0)
    return (
        pivot if useful else 0.0,
        diagonal * inverse if useful else 1.0,
        weight * entry * inverse if useful else 0.0,
    )


@_compile
def _leave_out(source: Floats, target: Floats, first: int, end: int, scratch: Floats) -> None:
    """Write to `target` the factor without columns `first` to `end`; see `without_first`."""
    size, _, lanes = source.shape
    weight, kept, pulled = scratch[size], scratch[size + 1], scratch[size + 2]
    for j in range(end, size):
        for k in range(j, size):
            for lane in range(lanes):
                target[j, k, lane] = source[j, k, lane]
    for dropped in range(first, end):
        for lane in range(lanes):
            weight[lane] = source[dropped, dropped, lane]
        for k in range(end, size):
            for lane in range(lanes):
                scratch[k, lane] = source[dropped, k, lane]
        for j in range(end, size - 1):
            diagonal, entry = target[j, j], scratch[j]
            for lane in range(lanes):
                pivot, keep, pull = _rotate(diagonal[lane], weight[lane], entry[lane])
                diagonal[lane], kept[lane], pulled[lane] = pivot, keep, pull
                weight[lane] *= keep
            for k in range(j + 1, size):
                upper, row = target[j, k], scratch[k]
                for lane in range(lanes):
                    old, incoming = upper[lane], row[lane]
                    upper[lane] = kept[lane] * old + pulled[lane] * incoming
                    row[lane] = incoming - entry[lane] * old
        left, row = target[size - 1, size - 1], scratch[size - 1]
        for lane in range(lanes):
            left[lane] += weight[lane] * row[lane] * row[lane]


@_inline
def _last_two(
    b: float, bc: float, by: float, c: float, cy: float, left: float
) -> tuple[float, float, float, float]:
    """Unexplained variance with neither of the columns b and c, only b, only c, and both."""
    pivot, kept, pulled = _rotate(c, b, bc)
    only_c = left + b * kept * (by - bc * cy) ** 2
    return only_c + pivot * (kept * cy + pulled * by) ** 2, left + c * cy * cy, only_c, left


@_compile
def _last_three(factor: Floats, tally: Floats) -> None:
    """The eight subsets of three single columns, in registers: this is most of the work.

    `tally` is flat with fixed strides, so the compiler can see that its rows do not overlap.
    Rows 0 to 7 accumulate each subset (bit 0 is the first column); 8 to 11 get the sums by size.
    """
    y = factor.shape[0] - 1
    i, j, k = y - 3, y - 2, y - 1
    for lane in range(min(factor.shape[2], LANES)):
        a, ab = factor[i, i, lane], factor[i, j, lane]
        ac, ay = factor[i, k, lane], factor[i, y, lane]
        b, bc, by = factor[j, j, lane], factor[j, k, lane], factor[j, y, lane]
        c, cy, left = factor[k, k, lane], factor[k, y, lane], factor[y, y, lane]
        v1, v3, v5, v7 = _last_two(b, bc, by, c, cy, left)

        b, kept, pulled = _rotate(b, a, ab)
        a *= kept
        bc, ac = kept * bc + pulled * ac, ac - ab * bc
        by, ay = kept * by + pulled * ay, ay - ab * by
        c, kept, pulled = _rotate(c, a, ac)
        left += a * kept * (ay - ac * cy) ** 2
        v0, v2, v4, v6 = _last_two(b, bc, by, c, kept * cy + pulled * ay, left)

        tally[lane] += v0
        tally[LANES + lane] += v1
        tally[2 * LANES + lane] += v2
        tally[3 * LANES + lane] += v3
        tally[4 * LANES + lane] += v4
        tally[5 * LANES + lane] += v5
        tally[6 * LANES + lane] += v6
        tally[7 * LANES + lane] += v7
        tally[8 * LANES + lane] = v0
        tally[9 * LANES + lane] = v1 + v2 + v4
        tally[10 * LANES + lane] = v3 + v5 + v6
        tally[11 * LANES + lane] = v7


@_compile
def walk(factors: Floats, widths: Ints) -> Floats:
    """Return the `sums` of the tree below at most LANES factors."""
    size, _, lanes = factors.shape
    players = len(widths)
    tail = 3 if players >= 3 and widths[-3:].sum() == 3 else 0
    leaf = players - tail
    starts = np.zeros(players + 1, np.int64)
    for player in range(players):
        starts[player + 1] = starts[player] + widths[player]

    sums = np.zeros((players + 1, players + 1, lanes))
    tallies = np.zeros((leaf + 1, 12 * LANES))
    totals = np.zeros((leaf + 1, players + 1, LANES))
    scratch = np.empty((size + 3, lanes))
    # Taking a player in reuses the parent's factor, so one slot for each player left out will do.
    slots = np.empty((leaf + 1, size, size, lanes))
    for j in range(size):
        for k in range(j, size):
            for lane in range(lanes):
                slots[0, j, k, lane] = factors[j, k, lane]
    is_in = np.ones(leaf, np.bool_)
    left_out = 0

    while True:
        taken = leaf - left_out
        if tail:
            _last_three(slots[left_out], tallies[taken])
            below = tallies[taken, 8 * LANES :].reshape((4, LANES))
        else:
            for lane in range(lanes):
                totals[leaf, 0, lane] = slots[left_out, size - 1, size - 1, lane]
            below = totals[leaf]

        depth = leaf - 1
        while depth >= 0 and not is_in[depth]:
            for k in range(players - depth):
                for lane in range(lanes):
                    totals[depth, k, lane] += below[k, lane]
            below = totals[depth]
            is_in[depth] = True
            left_out -= 1
            depth -= 1
        if depth < 0:
            for k in range(players + 1):
                for lane in range(lanes):
                    sums[0, k, lane] = below[k, lane]
            break

        taken = depth + 1 - left_out
        totals[depth, 0] = 0.0
        for k in range(players - depth):
            for lane in range(lanes):
                totals[depth, k + 1, lane] = below[k, lane]
            for lane in range(lanes):
                sums[1 + depth, taken + k, lane] += below[k, lane]
        is_in[depth] = False
        _leave_out(slots[left_out], slots[left_out + 1], starts[depth], starts[depth + 1], scratch)
        left_out += 1

    for taken in range(leaf + 1):
        for subset in range(1 << tail):
            members = taken + (subset & 1) + (subset >> 1 & 1) + (subset >> 2)
            for bit in range(tail):
                if subset >> bit & 1:
                    for lane in range(lanes):
                        sums[1 + leaf + bit, members, lane] += tallies[taken, subset * LANES + lane]
    return sums
