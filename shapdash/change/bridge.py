"""The game behind a bridge, over the products that sell in both periods.

    volume x sum(share x (list price x (1 - discount) x exchange rate - unit cost))

Each factor is one player, for all products at once. An array has a row for each period, and a
column for each cell: one product within one of the items that are shown.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change.result import COST, DISCOUNT, EXCHANGE_RATE, MIX, RATE, VOLUME
from shapdash.change.steps import Steps, revenue_of
from shapdash.errors import InputError
from shapdash.games.subsets import arrival_weights

Figure = Literal["total", "average", "margin"]
"""The steps' sum; that sum for one unit; or its share of the revenue."""
_NOISE = 1e-11
_FAR_MORE = 3
_NO_EFFECT = {RATE: 0.0, DISCOUNT: 1.0, COST: 0.0, EXCHANGE_RATE: 1.0}


@dataclass(frozen=True, eq=False)
class BridgeGame:
    """Every factor's values, before and after."""

    figure: Figure
    players: list[str]
    totals: Floats
    """The volume in each period, or 1 for a figure that does not grow with it."""
    shares: Floats
    levels: Steps
    """The product's list price, the part of it that is paid, its unit cost and exchange rate."""
    loose: Steps
    """What those levels do not account for, such as a rebate. It moves with its factor."""

    @classmethod
    def of(cls, figure: Figure, volumes: Floats, steps: Steps, products: Ints) -> "BridgeGame":
        """Set up the game from each cell's volume, steps and product."""

        def by_product(values: Floats) -> Floats:
            sums = np.array([add_up(products, row, products.max() + 1) for row in values])
            return sums[:, products]

        sums = {name: by_product(step) for name, step in steps.items()}
        sold = by_product(volumes)
        is_thin = are_adjustments(sold, sums[RATE]) & (np.abs(sold) < np.abs(sold[::-1]))
        levels = {
            name: _filled(np.where(is_thin, np.nan, found), _NO_EFFECT[name])
            for name, found in unit_levels(sold, sums).items()
        }
        totals = volumes.sum(axis=1)
        shares = volumes / totals[:, None]
        loose = _loose(volumes, steps, levels)
        if figure == "total":
            return cls(figure, [VOLUME, MIX, *steps], totals, shares, levels, loose)
        loose = {name: amounts / totals[:, None] for name, amounts in loose.items()}
        return cls(figure, [MIX, *steps], np.ones(2), shares, levels, loose)

    def split(self) -> tuple[Steps, Floats]:
        """Give each cell's part in each player's Shapley value, and every coalition's worth."""
        count = len(self.players)
        weights = arrival_weights(count)
        parts = {name: np.zeros(self.shares.shape[1]) for name in self.players}
        unit_worth = np.zeros(self.shares.shape[1])
        coalitions = np.empty(1 << count)
        for mask in range(1 << count):
            outcome = self._outcome(mask)
            coalitions[mask] = outcome.worth
            for place, name in enumerate(self.players):
                if mask >> place & 1:
                    continue
                weight = weights[mask.bit_count()]
                parts[name] += weight * self._gains(outcome, self._outcome(mask | 1 << place))
                if name == MIX:
                    unit_worth += weight * outcome.unit_worth
        if self.figure != "margin":
            # Shifts of share sum to zero, so each can be valued against the average unit. Volume
            # takes the rest, which leaves a cell's parts adding up to its own change.
            usual = self.shares.mean(axis=0) @ unit_worth
            at_the_average = (self.shares[1] - self.shares[0]) * usual
            parts[MIX] -= at_the_average
            if VOLUME in parts:
                parts[VOLUME] += at_the_average
        return parts, coalitions

    def _outcome(self, mask: int) -> "_Outcome":
        """Work the figure out with the coalition's factors at their new values."""
        side = {name: mask >> place & 1 for place, name in enumerate(self.players)}
        level = _NO_EFFECT | {name: values[side[name]] for name, values in self.levels.items()}
        loose = {name: amounts[side[name]] for name, amounts in self.loose.items()}
        volume, shares = self.totals[side.get(VOLUME, 0)], self.shares[side[MIX]]
        unit_revenue = np.asarray(volume * level[RATE] * level[DISCOUNT] * level[EXCHANGE_RATE])
        unit_worth = unit_revenue - volume * level[COST]
        amounts = shares * unit_worth + sum(loose.values())
        if self.figure != "margin":
            return _Outcome(unit_worth, amounts, None, float(amounts.sum()))
        revenues = shares * unit_revenue + revenue_of(loose)
        if revenues.sum() <= 0:
            raise InputError(
                "The products that are in both periods have no revenue, so there is no margin to "
                "split. Explain the profit instead."
            )
        return _Outcome(unit_worth, amounts, revenues, float(amounts.sum() / revenues.sum()))

    @staticmethod
    def _gains(old: "_Outcome", new: "_Outcome") -> Floats:
        """Share the step from one outcome to another among the cells."""
        gains = new.amounts - old.amounts
        if old.revenues is None or new.revenues is None:
            return gains
        # Profit is margin times revenue, so what the usual margin leaves over is the margin's own.
        usual_margin = (old.worth + new.worth) / 2
        usual_revenue = (old.revenues.sum() + new.revenues.sum()) / 2
        return np.asarray((gains - usual_margin * (new.revenues - old.revenues)) / usual_revenue)


@dataclass(frozen=True, eq=False)
class _Outcome:
    """One coalition's figure, by cell and in all."""

    unit_worth: Floats
    amounts: Floats
    revenues: Floats | None
    worth: float


def add_up(codes: Ints, values: Floats, size: int) -> Floats:
    """Sum by code. A sale and its return must cancel to zero, and not to 1e-17."""
    sums: Floats = np.bincount(codes, values, size).astype(float, copy=False)
    if values.min(initial=0) < 0:
        sums[np.abs(sums) <= 1e-12 * np.bincount(codes, np.abs(values), size)] = 0.0
    return sums


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide, with NaN for a division by zero."""
    return np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom != 0)


def are_adjustments(volumes: Floats, amounts: Floats) -> Bools:
    """Mark the products, such as a line for credits, whose amount over their volume is no price.

    They have a negative volume, and one period's volume at the other's rate would be far more than
    either amount. Mix and Rate would then get huge parts that cancel.
    """
    crossed = np.nan_to_num(np.abs(volumes[::-1] * ratio(amounts, volumes))).max(axis=0)
    return np.asarray(
        (volumes < 0).any(axis=0) & (crossed > _FAR_MORE * np.abs(amounts).max(axis=0))
    )


def unit_levels(volumes: Floats, steps: Steps) -> Steps:
    """Work out each step's level from its sums. It is NaN where nothing was sold."""
    listed = steps[RATE]
    paid = listed + steps.get(DISCOUNT, 0.0)
    levels = {RATE: ratio(listed, volumes)}
    if DISCOUNT in steps:
        levels[DISCOUNT] = ratio(paid, listed)
    if COST in steps:
        levels[COST] = ratio(-steps[COST], volumes)
    if EXCHANGE_RATE in steps:
        levels[EXCHANGE_RATE] = ratio(paid + steps[EXCHANGE_RATE], paid)
    return levels


def _filled(levels: Floats, otherwise: float) -> Floats:
    """Let a product keep its level from the other period, and take float noise for no change."""
    levels = np.nan_to_num(np.where(np.isnan(levels), levels[::-1], levels), nan=otherwise)
    return np.where(np.abs(levels - levels[0]) <= _NOISE * np.abs(levels[0]), levels[0], levels)


def _loose(volumes: Floats, steps: Steps, levels: Steps) -> Steps:
    """Find amounts with no volume, and how far each cell lies from its product's levels."""

    def beyond(actual: Floats, expected: Floats) -> Floats:
        gaps = actual - expected
        return np.where(np.abs(gaps) <= 10 * _NOISE * np.abs(actual), 0.0, gaps)

    exchange_rate = levels.get(EXCHANGE_RATE, 1.0)
    listed = volumes * levels[RATE] * exchange_rate
    discounts = steps.get(DISCOUNT, 0.0) * exchange_rate
    loose = {RATE: beyond(revenue_of(steps) - discounts, listed)}
    if DISCOUNT in steps:
        loose[DISCOUNT] = beyond(steps[DISCOUNT] * exchange_rate, listed * (levels[DISCOUNT] - 1))
    if COST in steps:
        loose[COST] = beyond(steps[COST], -volumes * levels[COST])
    return loose
