"""`one_rule._swing_chances`, compiled, and spared the totals that are too unlikely to matter."""

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.compiling import kernel

_compile = kernel(fastmath={"contract"})
_NEGLIGIBLE = 1e-30


@_compile
def _blend(out: Floats, stays: Floats, joins: Floats, t: float) -> None:
    for x in range(len(out)):
        out[x] = (1 - t) * stays[x] + t * joins[x]


@_compile
def _scale(out: Floats, source: Floats, factor: float) -> None:
    for x in range(len(out)):
        out[x] = factor * source[x]


@_compile
def _distribution(
    rising: Ints, t: float, old: Floats, new: Floats, floor: float
) -> tuple[Floats, int, int]:
    """The chance of each total, and the range outside which it is below `floor` or not needed."""
    old[0] = 1.0
    low, high = 0, 1
    for weight in rising:
        top = min(high + weight, len(old))
        shifted = min(low + weight, top)
        _scale(new[low : min(shifted, high)], old[low:], 1 - t)
        if shifted < high:
            _blend(new[shifted:high], old[shifted:], old[low:], t)
        else:
            for x in range(high, shifted):
                new[x] = 0.0
        start = max(shifted, high)
        _scale(new[start:top], old[max(start - weight, 0) :], t)
        old, new, high = new, old, top
        while high - low > 1 and old[low] < floor:
            low += 1
        while high - low > 1 and old[high - 1] < floor:
            high -= 1
    return old, low, high


@_compile
def swing_chances(rising: Ints, distinct: Ints, bars: Ints, nodes: Floats) -> Floats:
    chances = np.zeros((len(bars), len(distinct), len(nodes)))
    first, second = np.empty(bars.max()), np.empty(bars.max())
    for n, t in enumerate(nodes):
        # Banzhaf values are compared only with each other, so even tiny ones must be kept.
        floor = 1e-300 if t == 0.5 else _NEGLIGIBLE
        at_most, low, high = _distribution(rising, t, first, second, floor)
        for x in range(low + 1, high):
            at_most[x] += at_most[x - 1]
        for b, bar in enumerate(bars):
            for w, weight in enumerate(distinct):
                if weight == 0:
                    continue
                skipped = max(0, (bar - high) // weight)
                x = bar - 1 - skipped * weight
                sign = (-t / (1 - t)) ** skipped / (1 - t)
                while x >= low and abs(sign) > _NEGLIGIBLE:
                    below = at_most[min(x - weight, high - 1)] if x - weight >= low else 0.0
                    chances[b, w, n] += sign * (at_most[min(x, high - 1)] - below)
                    sign *= -t / (1 - t)
                    x -= weight
    return chances
