"""Volume, mix and rate, from records. For an average, this is Kitagawa's (1955) decomposition."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats, Ints
from shapdash.change import caveats
from shapdash.change.bridge import BridgeGame, Figure, add_up, are_adjustments, ratio, unit_levels
from shapdash.change.result import (
    COST,
    DISCOUNT,
    EXCHANGE_RATE,
    LOST,
    MIX,
    NEW,
    RATE,
    RETURNING,
    VOLUME,
    ChangeAttribution,
    factor_table,
    turnover_notes,
)
from shapdash.change.returning import history
from shapdash.change.rows import Cells, PeriodRows
from shapdash.change.steps import MarginMeasures, Steps, revenue_of, steps_of, total_of
from shapdash.errors import InputError
from shapdash.notes import Note, warnings_first
from shapdash.words import count, verb

LEVEL_COLUMNS = {
    RATE: "price",
    DISCOUNT: "discount",
    COST: "unit_cost",
    EXCHANGE_RATE: "exchange_rate",
}
"""In a margin bridge, the column of a result's `values` that holds each factor's level."""
_CANCELLED = 1e-12


class _Sums(NamedTuple):
    """Some groups of records. Each array has a row for each period, and a column for each group."""

    steps: Steps
    volumes: Floats
    rows: Floats

    def grouped(self, groups: Ints, size: int) -> "_Sums":
        """Add them up into larger groups."""

        def summed(values: Floats) -> Floats:
            return np.array([add_up(groups, period, size) for period in values])

        steps = {name: summed(step) for name, step in self.steps.items()}
        return _Sums(steps, summed(self.volumes), summed(self.rows))

    @property
    def is_present(self) -> Bools:
        """Whether each has any amount or volume."""
        return np.asarray(np.any([self.volumes, *self.steps.values()], axis=0))


@dataclass(frozen=True, eq=False)
class MixRecords:
    """Records, each with its period, item, product and numbers."""

    rows: PeriodRows
    cells: Cells
    amounts: Floats
    """As they stand in the table."""
    volumes: Floats | None
    """With none, records are counted."""
    steps: Steps
    figure: Figure
    is_rate: bool
    notes: Sequence[Note]

    @classmethod
    def of(
        cls,
        rows: PeriodRows,
        cells: Cells,
        amounts: Floats,
        volumes: Floats | None,
        margin: MarginMeasures,
        *,
        figure: Figure,
        is_rate: bool,
    ) -> "MixRecords":
        """Work out each record's steps. With `is_rate`, the amounts are for one unit."""
        for_lines = amounts * volumes if is_rate and volumes is not None else amounts
        steps, notes = steps_of(for_lines, volumes, margin)
        return cls(rows, cells, amounts, volumes, steps, figure, is_rate, notes)

    @property
    def per_unit(self) -> bool:
        """Whether the figure is an average."""
        return self.figure == "average"

    def figure_terms(self) -> tuple[Floats, Floats | None]:
        """Give what each record adds to the figure, and to its divisor if it is a ratio."""
        volumes = self.volumes
        if volumes is None and self.per_unit:
            volumes = np.ones(len(self.amounts))
        return total_of(self.steps), self._divisors(self.steps, volumes)

    def _divisors(self, steps: Steps, volumes: Floats | None) -> Floats | None:
        if self.figure == "margin":
            return revenue_of(steps)
        return volumes if self.per_unit else None

    def split(self, pair: tuple[int, int], *, with_notes: bool = True) -> ChangeAttribution:
        """Split the change from one period to another."""
        periods, cells = self.rows.periods, self.cells
        labels = periods.labels[pair[0]], periods.labels[pair[1]]
        masks = [periods.codes == place for place in pair]
        notes = [*self.notes]
        by_cell = self._sums(masks, labels, notes)
        by_item = by_cell.grouped(cells.item_codes, len(self.rows.items))
        by_product = by_cell.grouped(cells.product_codes, len(cells.products))
        before, after = self._figures(by_item, labels)

        old, new = by_product.is_present
        returning = self._sold_earlier(new & ~old, pair)
        apart = {NEW: new & ~old & ~returning, RETURNING: returning, LOST: old & ~new}
        continuing = (old & new)[cells.product_codes]
        parts, coalitions = self._continuing(by_cell, continuing, labels)
        factors = tuple(parts)
        for name, products in apart.items():
            if products.any():
                gains = self._apart(by_cell, continuing, side=int(name != LOST))
                parts[name] = gains * products[cells.product_codes]

        is_shown = by_item.rows.sum(axis=0) > 0
        item_parts = pd.DataFrame(
            {name: np.bincount(cells.item_codes, part) for name, part in parts.items()},
            self.rows.items,
        )[is_shown]
        if with_notes:
            notes += self._caveats(by_product, masks, labels)
            notes += turnover_notes(cells.products, apart, labels)
        return ChangeAttribution(
            factor_table(item_parts, coalitions),
            before,
            after,
            item_parts,
            (self._values(by_item, 0)[is_shown], self._values(by_item, 1)[is_shown]),
            labels,
            factors,
            warnings_first([*notes, *periods.notes]),
            common_growth=float((by_cell.volumes[1] - by_cell.volumes[0])[continuing].sum()),
        )

    def _sums(self, masks: list[Bools], labels: Sequence[str], notes: list[Note]) -> _Sums:
        """Add up each period's usable records, by cell."""
        chosen = [self._usable(m, label, notes) for m, label in zip(masks, labels, strict=True)]
        codes, size = [self.cells.codes[places] for places in chosen], len(self.cells.item_codes)

        def summed(values: Floats) -> Floats:
            known = (np.nan_to_num(values[places], copy=False) for places in chosen)
            return np.array([add_up(*period, size) for period in zip(codes, known, strict=True)])

        rows = np.array([np.bincount(part, minlength=size) for part in codes], dtype=float)
        volumes = rows if self.volumes is None else summed(self.volumes)
        return _Sums({name: summed(step) for name, step in self.steps.items()}, volumes, rows)

    def _usable(self, mask: Bools, label: str, notes: list[Note]) -> Ints:
        """Find a period's records that have the numbers which are needed, and note the others."""
        chosen = np.flatnonzero(mask)
        unusable = np.any([np.isnan(step[chosen]) for step in self.steps.values()], axis=0)
        # Side by side, empty cells only say that the item is absent.
        is_absent = np.zeros(len(chosen), dtype=bool)
        if not self.rows.periods.column:
            is_absent = np.isnan(self.amounts[chosen])
        if self.volumes is not None:
            volumes = self.volumes[chosen]
            lacking = np.isnan(volumes)
            is_absent &= lacking | (volumes == 0)
            if self.per_unit:
                unusable |= lacking
            uncounted = int(np.count_nonzero(lacking & ~unusable))
            if uncounted:
                sentence = (
                    f"In {label}, {count(uncounted, 'row')} with an amount "
                    f"{verb(uncounted, 'has', 'have')} no volume, which counts as zero."
                )
                notes.append(Note(sentence, "assumption"))
        left_out = int(np.count_nonzero(unusable & ~is_absent))
        if left_out:
            sentence = f"Left out of {label} for an empty cell: {count(left_out, 'row')}."
            notes.append(Note(sentence, "left out"))
        if unusable.all():
            raise InputError(f"No row of {label} has the numbers that are needed.")
        return np.asarray(chosen[~unusable])

    def _figures(self, sums: _Sums, labels: Sequence[str]) -> list[float]:
        """Work out the figure in each period."""
        figures = total_of(sums.steps).sum(axis=1)
        divisors = self._divisors(sums.steps, sums.volumes)
        if divisors is None:
            return list(figures.tolist())
        divisor, figure = ("volume", "average") if self.per_unit else ("revenue", "margin")
        for label, values in zip(labels, divisors, strict=True):
            if _is_nothing(values):
                raise InputError(
                    f"The {divisor} in {label} adds up to zero, so it has no {figure}."
                )
        return list((figures / divisors.sum(axis=1)).tolist())

    def _sold_earlier(self, products: Bools, pair: tuple[int, int]) -> Bools:
        """Mark those of the products that sold before the first period."""
        if not products.any():
            return products
        sold = history(self.rows.periods, pair) & (np.abs(self.amounts) > 0)
        codes = self.cells.product_codes[self.cells.codes[sold]]
        return np.asarray(products & (np.bincount(codes, minlength=len(products)) > 0))

    def _continuing(self, sums: _Sums, both: Bools, labels: Sequence[str]) -> tuple[Steps, Floats]:
        """Give each cell's part in each factor, and every coalition's worth."""
        if not both.any():
            if self.figure != "total":
                raise InputError(
                    f"No item is in both {labels[0]} and {labels[1]}, so there is nothing to "
                    "compare. Choose item columns that name things which recur."
                )
            names = [VOLUME, MIX, *self.steps]
            return dict.fromkeys(names, np.zeros(len(both))), np.zeros(1 << len(names))
        volumes = sums.volumes * both
        for label, volume in zip(labels, volumes, strict=True):
            if _is_nothing(volume):
                raise InputError(
                    f"In {label}, the volume of the items that are in both periods adds up to "
                    "zero, so they have no shares of it. Check the volume column."
                )
        steps = {name: step * both for name, step in sums.steps.items()}
        return BridgeGame.of(self.figure, volumes, steps, self.cells.product_codes).split()

    def _apart(self, sums: _Sums, both: Bools, side: int) -> Floats:
        """Give what each cell adds to the change by being in this period, beside those in both."""
        amounts = total_of(sums.steps)[side] * (1 if side else -1)
        divisors = self._divisors(sums.steps, sums.volumes)
        if divisors is None:
            return np.asarray(amounts)
        usual = amounts[both].sum() / divisors[side, both].sum()
        return np.asarray((amounts - usual * divisors[side]) / divisors[side].sum())

    def _caveats(self, products: _Sums, masks: list[Bools], labels: Sequence[str]) -> list[Note]:
        names, revenues = self.cells.products, revenue_of(products.steps)
        sizes = products.volumes if self.per_unit else revenues
        old, new = products.is_present
        notes = caveats.turnover(list(sizes), old & new)
        notes += caveats.unnamed(self.rows)
        notes += caveats.adjustments(names, are_adjustments(products.volumes, products.steps[RATE]))
        has_returns = self.volumes is not None and np.fmin.reduce(self.volumes) < 0
        for side, (mask, label) in enumerate(zip(masks, labels, strict=True)):
            if self.volumes is not None and has_returns:
                codes = self.cells.product_codes[self.cells.codes[mask]]
                notes += caveats.returns(names, codes, np.nan_to_num(self.volumes[mask]), label)
            volumes = np.where(products.rows[side] > 0, products.volumes[side], np.nan)
            notes += caveats.odd_volumes(names, revenues[side], volumes, label)
        return notes

    def _values(self, items: _Sums, side: int) -> pd.DataFrame:
        """List each item's own numbers in one period."""
        steps = {name: step[side] for name, step in items.steps.items()}
        amounts, volumes = total_of(steps), items.volumes[side]
        divisors = revenue_of(steps) if self.figure == "margin" else volumes
        columns = {"amount": amounts, "volume": volumes, "rate": ratio(amounts, divisors)}
        if len(steps) > 1:
            levels = unit_levels(volumes, steps)
            if DISCOUNT in levels:
                levels[DISCOUNT] = 1 - levels[DISCOUNT]
            columns["revenue"] = revenue_of(steps)
            columns |= {LEVEL_COLUMNS[name]: values for name, values in levels.items()}
        values = np.where(items.rows[side] > 0, list(columns.values()), np.nan)
        return pd.DataFrame(values.T, self.rows.items, list(columns))


def _is_nothing(values: Floats) -> bool:
    return bool(abs(values.sum()) <= _CANCELLED * np.abs(values).sum())
