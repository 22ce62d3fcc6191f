"""A formula's change, split exactly between its factors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Floats, Ints
from shapdash.change import caveats, side_by_side
from shapdash.change.combining import Combination
from shapdash.change.formula import Formula, parse_formula
from shapdash.change.result import (
    LOST,
    NEW,
    RETURNING,
    ChangeAttribution,
    factor_table,
    turnover_notes,
)
from shapdash.change.returning import history
from shapdash.change.rows import Cells, PeriodRows, item_label, numbers_in
from shapdash.errors import InputError
from shapdash.games.subsets import arrival_weights, membership, sizes
from shapdash.notes import warnings_first
from shapdash.parallel import Progress, report
from shapdash.words import listing, name_key, number, quoted

_BATCH_CELLS = 2**20
_GLANCE = 10_000


class _ItemValues(NamedTuple):
    """One period. Each array has a row for each factor, and a column for each item."""

    values: Floats
    """NaN for an item that is absent."""
    remainders: Floats
    """What the item's rows come to beyond the formula of its values."""
    is_combined: bool


@dataclass(frozen=True, eq=False)
class FormulaRecords:
    rows: PeriodRows
    formula: Formula
    values: Sequence[Floats]
    """For each factor, its value in each row."""
    columns: tuple[Hashable, ...]
    """Those that the values are from."""
    has_factor_rows: bool = False
    """Whether each factor has a row of the table, so that `rows` are not the table's."""
    cells: Cells | None = None
    """Each product within each item, if the items are coarser than the products."""

    @classmethod
    def of(cls, rows: PeriodRows, text: str, cells: Cells | None = None) -> "FormulaRecords":
        by_text = {str(name): name for name in rows.data.columns}
        formula = parse_formula(text, by_text)
        columns = tuple(by_text[name] for name in formula.names)
        values = [numbers_in(rows.data[name]) for name in columns]
        cells = cells if cells and cells.are_crossed else None
        return cls(rows, formula, values, columns, cells=cells)

    @classmethod
    def of_columns(
        cls, data: pd.DataFrame, text: str, by: Sequence[Hashable], before: object, after: object
    ) -> "FormulaRecords":
        headers = {name_key(name): name for name in data.columns}
        first, second = (headers.get(name_key(label)) for label in (before, after))
        if first is not None and second is not None:
            stem, before, after = side_by_side.shared_and_own(first, second)
            names = side_by_side.factor_column(data, str(text), [*by, first, second])
            if names is not None or not stem:
                rows = side_by_side.stacked(data, by, before, after)
                return cls._from_factor_rows(data, rows, text, names, (first, second))
        pairs = side_by_side.measures(data.columns, before, after)
        if not pairs:
            raise InputError(f"No two headers differ only in {quoted(before)} and {quoted(after)}.")
        formula = parse_formula(text, pairs, f"pair of columns for {before} and {after}")
        columns = [pairs[name] for name in formula.names]
        values = [np.concatenate([numbers_in(data[name]) for name in pair]) for pair in columns]
        rows = side_by_side.stacked(data, by, before, after)
        return cls(rows, formula, values, tuple(name for pair in columns for name in pair))

    @classmethod
    def _from_factor_rows(
        cls,
        data: pd.DataFrame,
        rows: PeriodRows,
        text: str,
        names: Hashable,
        pair: side_by_side.Pair,
    ) -> "FormulaRecords":
        others = (name for name in data.columns if name not in (*pair, *rows.items.names))
        names = next(others, None) if names is None else names
        if names is None:
            raise InputError("The table needs a column that names each factor.")
        codes, known = pd.factorize(data[names].astype("str"))
        formula = parse_formula(text, known, f"row in {quoted(names)}")
        items, size = rows.codes[: len(data)], len(rows.items)
        cells, values = np.array([numbers_in(data[name]) for name in pair]), []
        for name in formula.names:
            chosen = codes == list(known).index(name)
            _check_single(rows, items[chosen], f"for {quoted(name)}")
            spread = np.full((2, size), np.nan)
            spread[:, items[chosen]] = cells[:, chosen]
            values.append(spread.ravel())
        periods = replace(rows.periods, codes=np.repeat([0, 1], size))
        rows = replace(rows, periods=periods, codes=np.tile(np.arange(size), 2))
        return cls(rows, formula, values, pair, has_factor_rows=True)

    @cached_property
    def has_many_rows(self) -> bool:
        """Whether any item has several rows in one period, as among sales lines."""
        periods = self.rows.periods
        cells = (self.rows.codes * len(periods.labels) + periods.codes)[periods.codes >= 0]
        return (
            len(cells) > len(self.rows.items) * len(periods.labels) or not pd.Index(cells).is_unique
        )

    @cached_property
    def _combination(self) -> Combination:
        is_whole = [not (values[:_GLANCE] % 1 > 0).any() for values in self.values]
        return Combination.of(self.formula, np.array(is_whole))

    def pooled(self) -> "FormulaRecords":
        """Add up each factor over the items, which leaves one row for each period."""
        periods = self.rows.periods
        size, is_dated = len(periods.labels), periods.codes >= 0
        values = [
            np.bincount(periods.codes[is_dated], np.nan_to_num(factor[is_dated]), size)
            for factor in self.values
        ]
        periods = replace(periods, codes=np.arange(size))
        rows = PeriodRows.of(pd.DataFrame(index=range(size)), periods, [])
        return replace(self, rows=rows, values=values, cells=None)

    def split(
        self, pair: tuple[int, int], *, with_notes: bool = True, progress: Progress = None
    ) -> ChangeAttribution:
        periods, items, names = self.rows.periods, self.rows.items, self.formula.names
        labels = periods.labels[pair[0]], periods.labels[pair[1]]
        masks = [periods.codes == place for place in pair]
        sides = [self._by_item(mask, label) for mask, label in zip(masks, labels, strict=True)]
        old, new = (side.values for side in sides)
        was, is_now = ~np.isnan(old[0]), ~np.isnan(new[0])
        both, either = was & is_now, was | is_now
        figures = [
            self._figures(side.values, present, label) + side.remainders.sum(axis=0)
            for side, present, label in zip(sides, (was, is_now), labels, strict=True)
        ]
        if self.cells and self.has_many_rows:
            shares, coalitions = self._by_product(self.cells, masks, both, labels, progress)
        else:
            shares, coalitions = self._shares(sides, both, labels, progress)
        by_item = pd.DataFrame(shares.T, items, list(names))

        sold_earlier = (
            np.bincount(self.rows.codes[history(periods, pair)], minlength=len(items)) > 0
        )
        came = is_now & ~was
        apart = {NEW: came & ~sold_earlier, RETURNING: came & sold_earlier, LOST: was & ~is_now}
        for name, only in apart.items():
            if only.any():
                while name in names:
                    name += " items"
                by_item[name] = (figures[1] - figures[0]) * only
        notes = []
        if with_notes:
            notes = caveats.turnover(figures, both) + turnover_notes(items, apart, labels)
            if any(side.is_combined for side in sides):
                notes.append(self._combination.note())
        return ChangeAttribution(
            factor_table(by_item, coalitions),
            float(figures[0].sum()),
            float(figures[1].sum()),
            by_item[either],
            (
                pd.DataFrame(old.T, items, list(names))[either],
                pd.DataFrame(new.T, items, list(names))[either],
            ),
            labels,
            names,
            warnings_first([*notes, *periods.notes]),
        )

    def _shares(
        self, sides: list[_ItemValues], both: Bools, labels: tuple[str, str], progress: Progress
    ) -> tuple[Floats, Floats]:
        """Split the change of each item that is in both periods, with its remainders."""
        old, new = sides
        shares = (new.remainders - old.remainders) * both
        moved, coalitions = self._shapley(old.values, new.values, both, labels, progress)
        coalitions += membership(len(shares)) @ shares.sum(axis=1)
        shares[:, both] += moved
        return shares, coalitions

    def _by_product(
        self,
        cells: Cells,
        masks: list[Bools],
        both: Bools,
        labels: tuple[str, str],
        progress: Progress,
    ) -> tuple[Floats, Floats]:
        """Split each product within each item, so that a shift between products moves no price."""
        rows = replace(self.rows, codes=cells.codes, items=self.rows.items[cells.item_codes])
        fine = replace(self, rows=rows)
        sides = [fine._by_item(mask, label) for mask, label in zip(masks, labels, strict=True)]
        old, new = (side.values for side in sides)
        counts = both[cells.item_codes] & ~(np.isnan(old[0]) & np.isnan(new[0]))
        # A product that an item lacks in one period sold nothing then, on the other period's terms.
        for own, other in ((old, new), (new, old)):
            is_absent = np.isnan(own[0])
            own[:, is_absent] = other[:, is_absent]
            own[np.ix_(self._combination.summed, is_absent)] = 0.0
        shares, coalitions = fine._shares(sides, counts, labels, progress)
        by_item = [np.bincount(cells.item_codes, factor, len(both)) for factor in shares]
        return np.array(by_item), coalitions

    def _by_item(self, mask: Bools, label: str) -> _ItemValues:
        """Give each item one value of each factor in a period."""
        values, codes = np.array([column[mask] for column in self.values]), self.rows.codes[mask]
        empty, size = np.isnan(values), len(self.rows.items)
        if not self.rows.periods.column:  # side by side, empty cells say that an item is absent
            kept = ~empty.all(axis=0) | (self.rows.items.names == [None])
            values, codes, empty = values[:, kept], codes[kept], empty[:, kept]
        if empty.any():
            factor, row = np.argwhere(empty)[0]
            raise InputError(
                f"{quoted(self.formula.names[factor])} has no value{self._of(codes[row])} in "
                f"{label}. Fill it in, with 0 if that is what it was."
            )
        if np.bincount(codes, minlength=1).max() > 1:
            self._check_figures(self.formula.evaluate(list(values)), values, codes, label)
            return _ItemValues(*self._combination.apply(values, codes, size), is_combined=True)
        spread = np.full((len(values), size), np.nan)
        spread[:, codes] = values
        return _ItemValues(spread, np.zeros(spread.shape), is_combined=False)

    def _figures(self, values: Floats, present: Bools, label: str) -> Floats:
        figures = np.where(present, self.formula.evaluate(list(values)), 0.0)
        self._check_figures(figures, values, np.arange(len(figures)), label)
        return figures

    def _check_figures(self, figures: Floats, values: Floats, codes: Ints, label: str) -> None:
        failed = np.flatnonzero(~(np.abs(figures) < 1e200))
        if len(failed):
            cause = self.formula.failure(values[:, failed[0]].tolist())
            raise InputError(f"The formula {cause}{self._of(codes[failed[0]])} in {label}.")

    def _shapley(
        self, old: Floats, new: Floats, both: Bools, labels: tuple[str, str], progress: Progress
    ) -> tuple[Floats, Floats]:
        """By factor and item; and the table of the game that is their sum."""
        factors, places = len(old), np.flatnonzero(both)
        if len(places) << factors > limits.FORMULA_CELLS:
            raise InputError(
                f"{factors} factors can be split for up to {limits.FORMULA_CELLS >> factors:,} "
                f"items, and there are {len(places):,}. Use fewer of either."
            )
        chances, size = np.append(arrival_weights(factors), 0.0), sizes(factors).astype(int)
        weights = np.where(membership(factors).T, chances[size - 1], -chances[size])
        shares, coalitions = np.empty((factors, len(places))), np.zeros(1 << factors)
        step = max(16, _BATCH_CELLS >> factors)
        for start in range(0, len(places), step):
            batch = places[start : start + step]
            # Each factor varies along an axis of its own, so a step is only as large as it must be.
            values = [
                np.array([old[i, batch], new[i, batch]]).reshape(2, *[1] * i, -1)
                for i in range(factors)
            ]
            table = self.formula.evaluate(values).reshape(1 << factors, -1)
            gains = table - table[0]
            sums = gains.sum(axis=1)
            if not (np.abs(sums) < 1e250).all():
                mask, item = np.argwhere(~(np.abs(table) < 1e200))[0]
                raise self._mixture_error(old, new, int(mask), int(batch[item]), labels)
            shares[:, start : start + step] = weights @ gains
            coalitions += sums
            report(progress, (start + step) / len(places))
        return np.where(old[:, both] == new[:, both], 0.0, shares), coalitions

    def _mixture_error(
        self, old: Floats, new: Floats, mask: int, item: int, labels: tuple[str, str]
    ) -> InputError:
        values = [float((old, new)[mask >> i & 1][i, item]) for i in range(len(old))]
        at = [
            f"{name} at {number(values[i], 7)} ({labels[mask >> i & 1]})"
            for i, name in enumerate(self.formula.names)
            if old[i, item] != new[i, item]
        ]
        return InputError(
            f"The formula {self.formula.failure(values)}{self._of(item)} with "
            f"{listing(at, limits.FACTORS)}. The split needs every mixture of old and new values, "
            "so give that part of the formula as one factor."
        )

    def _of(self, item: int) -> str:
        items = self.rows.items
        return "" if items.names == [None] else f" for {quoted(item_label(items[item]))}"


def _check_single(rows: PeriodRows, codes: Ints, where: str) -> None:
    counts = np.bincount(codes, minlength=1)
    most = int(counts.max())
    if most > 1:
        item = rows.items[int(counts.argmax())]
        which = "" if rows.items.names == [None] else f" for {quoted(item_label(item))}"
        raise InputError(
            f"There are {most:,} rows{which} {where}, and a formula needs one. Choose the item "
            "columns that tell them apart."
        )
