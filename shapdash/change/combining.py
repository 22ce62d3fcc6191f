"""An item's many rows as one, on which a formula gives the sum that it has over the rows.

Some factors are added up, as Quantity and Freight are in Quantity * Price - Freight. Each of the
others is replaced in turn by the one value that leaves the sum as it was. For a price that is the
mean weighted by quantity, and for a divisor the harmonic mean.
"""

from dataclasses import dataclass

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.formula import Formula
from shapdash.errors import InputError
from shapdash.games.subsets import membership
from shapdash.lexicon import has_word
from shapdash.notes import Note
from shapdash.words import listing, quoted, quoted_listing, verb

_NOISE = 1e-11
_TRIAL_ROWS = 3
_RATES = ("price", "rate", "average", "per_cent", "exchange_rate")
_COUNTS = ("units", "trials", "headcount")
_ADVICE = "Choose item columns that tell the rows apart"


@dataclass(frozen=True)
class Combination:
    """How the rows of one item and period are combined."""

    formula: Formula
    summed: list[int]
    averaged: list[int]
    """In the order in which they are replaced."""

    @classmethod
    def of(cls, formula: Formula, is_whole: Bools) -> "Combination":
        """Choose what to add up, or refuse. `is_whole` marks the factors of whole numbers."""
        summed = _factors_to_sum(formula, is_whole)
        # A discount is then weighted by list amounts, and the list price by units alone.
        others = [place for place in reversed(range(len(formula.names))) if place not in summed]
        averaged = sorted(others, key=lambda place: place not in formula.taken_from_one())
        combination = cls(formula, summed, averaged)
        _, remainders = combination.apply(_trial_values(formula), np.zeros(_TRIAL_ROWS, int), 1)
        if remainders.any():
            name = quoted(formula.names[next(p for p in averaged if remainders[p].any())])
            raise InputError(
                f"An item has several rows in a period, and no average of {name} gives the "
                f"formula's sum over them. {_ADVICE}, or give that part of the formula a column."
            )
        return combination

    def apply(self, values: Floats, codes: Ints, size: int) -> tuple[Floats, Floats]:
        """Give each factor's value for each item, and the remainder that it fails to account for.

        There is a remainder if no value keeps the sum, as when a sale is returned at another price.
        """
        columns = list(values)
        combined, remainders = np.zeros((2, len(columns), size))
        rows = np.bincount(codes, minlength=size)

        def sums(place: int, by_item: Floats) -> Floats:
            trial = [*columns[:place], by_item[codes], *columns[place + 1 :]]
            return np.bincount(codes, self.formula.evaluate(trial), size).astype(float)

        figures = self.formula.evaluate(columns)
        wanted = np.bincount(codes, figures, size)
        noise = _NOISE * np.bincount(codes, np.abs(figures), size)
        for place in self.averaged:
            lowest, highest = np.full(size, np.inf), np.full(size, -np.inf)
            np.minimum.at(lowest, codes, columns[place])
            np.maximum.at(highest, codes, columns[place])
            with np.errstate(all="ignore"):
                points = np.array([lowest, (lowest + highest) / 2, highest])
                reached = np.array([sums(place, point) for point in points])
                solved = _solve(points, reached, wanted)
            matters = (np.abs(reached[2] - reached[0]) > noise) & np.isfinite(solved)
            combined[place] = np.where(matters, solved, points[1])
            kept = sums(place, combined[place])
            remainders[place] = np.where(np.abs(wanted - kept) <= noise, 0.0, wanted - kept)
            columns[place], wanted = combined[place][codes], kept
        for place in self.summed:
            combined[place] = np.bincount(codes, columns[place], size)
        return np.where(rows > 0, combined, np.nan), remainders

    def note(self) -> Note:
        """Say how each column was combined."""
        names = self.formula.names
        summed = quoted_listing([names[place] for place in self.summed], len(names))
        clauses = [f"{summed} {verb(len(self.summed), 'is', 'are')} added up"]
        for turn, place in reversed(list(enumerate(self.averaged))):
            varying = sorted([*self.summed, *self.averaged[turn + 1 :]])
            weights = [quoted(names[other]) for other in varying if self._interact(place, other)]
            by = f", weighted by {listing(weights, len(names))}" if weights else ""
            clauses.append(f"{quoted(names[place])} is averaged{by}")
        return Note(
            f"An item's rows in a period are combined so that the formula keeps its sum: "
            f"{'; '.join(clauses)}.",
            "method",
        )

    def _interact(self, first: int, second: int) -> bool:
        """Tell whether the effect of one factor depends on another."""
        values = np.repeat(_trial_values(self.formula)[:, :1], 4, axis=1)
        values[first] *= [1, 1.1, 1, 1.1]
        values[second] *= [1, 1, 1.1, 1.1]
        figures = self.formula.evaluate(list(values))
        return not np.isclose(figures[0] + figures[3], figures[1] + figures[2], _NOISE, 0)


def is_rate(name: str) -> bool:
    """Tell whether a factor is named like something that cannot be added up, as a price is."""
    return has_word(name, *_RATES)


def is_ratio(formula: Formula, rates: list[int]) -> bool:
    """Tell whether a formula stays the same when all its factors double, apart from the rates."""
    values = _trial_values(formula)
    doubled = [row if place in rates else 2 * row for place, row in enumerate(values)]
    is_same = np.allclose(formula.evaluate(list(values)), formula.evaluate(doubled))
    return bool(is_same and len(rates) < len(values))


def _trial_values(formula: Formula) -> Floats:
    """Make up some rows. What holds for arbitrary numbers holds by the formula's form."""
    return np.random.default_rng(0).uniform(0.2, 0.7, (len(formula.names), _TRIAL_ROWS))


def _factors_to_sum(formula: Formula, is_whole: Bools) -> list[int]:
    """Find factors whose sums give the sum of the formula, if the others stay. Counts are best."""
    sets = membership(len(formula.names)).astype(bool)
    fixed, first, second = _trial_values(formula).T

    def figures(values: Floats) -> Floats:
        return formula.evaluate(list(np.where(sets, values, fixed).T))

    adds_up = np.isclose(figures(first) + figures(second), figures(first + second), 1e-9, 0)
    if not adds_up.any():
        raise InputError(
            "An item has several rows in a period, and the formula cannot be added up over them: "
            "each of its terms needs a column that adds up, such as a quantity, and a number that "
            f"stands alone has none. {_ADVICE}, or give that term a column."
        )
    merits = [
        -4 if is_rate(name) else 4 if has_word(name, *_COUNTS) else 1 if whole else -1
        for name, whole in zip(formula.names, is_whole, strict=True)
    ]
    best = np.where(adds_up, sets @ np.array(merits), -np.inf).argmax()
    return list(np.flatnonzero(sets[best]).tolist())


def _solve(points: Floats, reached: Floats, wanted: Floats) -> Floats:
    """Find where a function has the wanted value, from its values at three points.

    This is exact for (ax + b) / (cx + d), which keeps cross-ratios, and so for x and 1 / (1 + x).
    """
    low, middle, high = points
    at_low, at_middle, at_high = reached
    towards_high = (wanted - at_low) * (at_middle - at_high) * (middle - low)
    towards_low = (wanted - at_high) * (at_middle - at_low) * (middle - high)
    return np.asarray(low + (high - low) * towards_high / (towards_high - towards_low))
