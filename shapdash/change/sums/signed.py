"""Whether a line of a statement is the sum of the lines beside it, some of them subtracted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.sums.grid import COMPARED, ItemGrid, last_digit

_MOST_ROUNDING = 0.01
"""Of the largest line."""
_MOST_PATTERNS, _MOST_WEIGHED = 1_000, 20
_SWITCH, _SKIP, _SKIP_OF_NAMED = 1.0, 2.0, 0.5
"""How odd it is for the sign to change, and for a line to be passed over."""
_CHANCE_IF_NAMED, _CHANCE_IF_UNNAMED = 0.02, 0.01

Parts = dict[int, int]
"""By the place of each line, 1 if it is added and -1 if it is subtracted."""


class _Pattern(NamedTuple):
    """Signs that add up in the compared periods."""

    parts: Parts
    oddness: float
    tries: int
    """How many patterns were no odder, any of which might have added up by chance."""


@dataclass(frozen=True, eq=False)
class SumFinder:
    """Finds the parts of a statement's subtotals."""

    grid: ItemGrid
    is_named: Bools
    """Which lines are named like a total or a profit."""

    def plain_sum(self, total: int, lines: Sequence[int]) -> Parts:
        """Find the first few of the lines that add up to the total, if any do."""
        sums = self.grid.values[list(lines), COMPARED].cumsum(axis=0)
        misses = np.abs(sums - self.grid.values[total, COMPARED])
        allowed = self._rounding([total], np.arange(1, len(lines) + 1))
        lengths = np.flatnonzero((misses <= allowed[:, None]).all(axis=1)) + 1
        if not self.is_named[total]:  # two ordinary lines may well be equal
            lengths = lengths[lengths > 1]
        patterns = [_Pattern(dict.fromkeys(lines[:size], 1), 0, size) for size in lengths.tolist()]
        return self._likeliest(total, patterns)

    def signed_sum(self, total: int, lines: Sequence[int]) -> Parts:
        """Find the signs with which the first few lines, or most of those, make the total."""
        return self._likeliest(total, list(self._patterns(total, lines)))

    def _patterns(self, total: int, lines: Sequence[int]) -> Iterator[_Pattern]:
        """Add, subtract or skip each line in turn, and yield the least odd patterns that fit."""
        values = self.grid.values[list(lines), COMPARED]
        allowed = self._rounding([total, *lines], np.arange(1, len(lines) + 1))
        within_reach = np.abs(values).sum(axis=0) - np.abs(values).cumsum(axis=0)
        rest = self.grid.values[[total], COMPARED]
        last_signs, oddness = np.zeros(1, dtype=int), np.zeros(1)
        history: list[tuple[Ints, Ints]] = []
        ends: list[tuple[float, int, int, int, int]] = []
        for step, line in enumerate(lines):
            parents = np.tile(np.arange(len(rest)), 3)
            signs = np.repeat([1, -1, 0], len(rest))
            skip = _SKIP_OF_NAMED if self.is_named[line] else _SKIP
            is_switch = signs * last_signs[parents] < 0
            oddness = oddness[parents] + np.where(signs == 0, skip, _SWITCH * is_switch)
            rest = rest[parents] - signs[:, None] * values[step]
            last_signs = np.where(signs == 0, last_signs[parents], signs)

            fits = np.flatnonzero((np.abs(rest) <= allowed[step]).all(axis=1) & (signs != 0))
            for fit in fits[np.argsort(oddness[fits], kind="stable")[:_MOST_WEIGHED]]:
                tries = (step + 1) * int(np.sum(oddness <= oddness[fit]))
                ends.append((oddness[fit], step, parents[fit], int(signs[fit]), tries))

            kept = np.flatnonzero((np.abs(rest) <= within_reach[step] + allowed[-1]).all(axis=1))
            kept = kept[np.argsort(oddness[kept], kind="stable")[:_MOST_PATTERNS]]
            if not len(kept):
                break
            history.append((parents[kept], signs[kept]))
            rest, last_signs, oddness = rest[kept], last_signs[kept], oddness[kept]

        for its_oddness, step, parent, last_sign, tries in sorted(ends)[:_MOST_WEIGHED]:
            found = [*_signs_that_led_to(parent, history[:step]), last_sign]
            parts = {place: sign for place, sign in zip(lines, found, strict=False) if sign}
            yield _Pattern(parts, its_oddness, tries)

    def _rounding(self, lines: Sequence[int], parts: Ints) -> Floats:
        """Give the most by which rounding can part the first line from a sum of so many parts."""
        largest = np.abs(self.grid.values[list(lines), COMPARED]).max()
        step = self.grid.steps[COMPARED].min()
        if self.is_named[lines[0]]:  # a reported profit may be rounded further than its lines
            step = max(step, last_digit(self.grid.values[lines[0], COMPARED]))
        return np.minimum(step * self.grid.rounding(parts), _MOST_ROUNDING * largest)

    def _likeliest(self, total: int, patterns: list[_Pattern]) -> Parts:
        """Choose what holds in the most periods, and exactly, unless chance explains it."""
        best: Parts = {}
        best_fit, best_misses = (0, False), np.zeros(1)
        for parts, oddness, tries in patterns[:_MOST_WEIGHED]:
            lines = [total, *parts]
            values = self.grid.values[lines]
            misses = np.abs(np.array([-1, *parts.values()]) @ values)
            holds = misses <= self._rounding(lines, np.array(len(parts)))
            is_exact = bool((misses[COMPARED] < self.grid.units[COMPARED] / 2).all())
            expected = tries * _chance(values[:, holds], misses[holds], self.grid.units[holds])
            if self.is_named[total]:
                is_sound = expected <= _CHANCE_IF_NAMED or (is_exact and oddness <= _SWITCH)
            else:
                is_sound = expected <= _CHANCE_IF_UNNAMED
            fit = (int(holds.sum()), is_exact)
            # A total and its own parts cancel out, and add nothing to a sum.
            is_shorter = parts.items() < best.items() and np.allclose(misses, best_misses)
            if is_sound and holds[COMPARED].all() and (fit > best_fit or is_shorter):
                best, best_fit, best_misses = parts, fit, misses
        return best


def _signs_that_led_to(pattern: int, history: list[tuple[Ints, Ints]]) -> list[int]:
    """Follow a pattern back to the first line, and list its signs from there."""
    found = []
    for parents, signs in reversed(history):
        found.append(int(signs[pattern]))
        pattern = parents[pattern]
    return found[::-1]


def _chance(values: Floats, misses: Floats, units: Floats) -> float:
    """Estimate how often such figures add up by chance. Round ones do so more often.

    A period whose figures are in proportion to another's proves nothing more.
    """
    is_filled = values.any(axis=0)
    values, misses, units = values[:, is_filled], misses[is_filled], units[is_filled]
    sizes = np.abs(values).max(axis=0)
    steps = units * np.gcd.reduce(np.round(values / units).astype(np.int64), axis=0)
    _, distinct = np.unique((values / sizes).round(9), axis=1, return_index=True)
    return float(np.minimum((steps + 2 * misses) / sizes, 1.0)[distinct].prod())
