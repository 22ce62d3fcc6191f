"""Volume, mix and rate, from records. For an average, this is Kitagawa's (1955) decomposition."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats
from shapdash.change import caveats
from shapdash.change.result import (
    LOST,
    MIX,
    NEW,
    RATE,
    VOLUME,
    ChangeAttribution,
    factor_table,
    some_items,
    turnover_notes,
)
from shapdash.change.rows import PeriodRows, numbers_in
from shapdash.errors import InputError
from shapdash.notes import Note, warnings_first
from shapdash.words import count, quoted, verb

_CANCELLED = 1e-12


class _Sums(NamedTuple):
    """One period, by item."""

    amounts: Floats
    volumes: Floats
    has_rows: Bools


@dataclass(frozen=True, eq=False)
class MixRecords:
    rows: PeriodRows
    amounts: Floats
    volumes: Floats | None
    per_unit: bool
    is_rate: bool

    @classmethod
    def of(
        cls,
        data: pd.DataFrame,
        rows: PeriodRows,
        amounts: Sequence[Hashable],
        volumes: Sequence[Hashable],
        *,
        per_unit: bool,
        is_rate: bool,
    ) -> "MixRecords":
        """Take each measure from one column, or from two side by side. No volume counts rows."""
        twice = set(amounts) & set(volumes)
        if twice:
            raise InputError(f"{quoted(twice.pop())} cannot be both the amount and the volume.")

        def joined(names: Sequence[Hashable]) -> Floats:
            parts = [numbers_in(data[name]) for name in names]
            return np.concatenate(parts) if len(parts) > 1 else parts[0]

        return cls(rows, joined(amounts), joined(volumes) if volumes else None, per_unit, is_rate)

    def figure_terms(self) -> tuple[Floats, Floats | None]:
        """Give what each record adds to the figure, and to its divisor if it is a ratio."""
        volumes = np.ones(len(self.amounts)) if self.volumes is None else self.volumes
        amounts = self.amounts * volumes if self.is_rate else self.amounts
        return amounts, volumes if self.per_unit else None

    def split(self, pair: tuple[int, int], *, with_notes: bool = True) -> ChangeAttribution:
        periods, items = self.rows.periods, self.rows.items
        labels = periods.labels[pair[0]], periods.labels[pair[1]]
        masks = [periods.codes == place for place in pair]
        notes: list[Note] = []
        old, new = (self._sums(m, label, notes) for m, label in zip(masks, labels, strict=True))
        present = [(sums.amounts != 0) | (sums.volumes != 0) for sums in (old, new)]
        both, either = present[0] & present[1], old.has_rows | new.has_rows
        parts, coalitions = _continuing(old, new, both, labels, self.per_unit)
        for name, sums, only, sign in ((NEW, new, present[1], 1), (LOST, old, present[0], -1)):
            if (only := only & ~both).any():
                parts[name] = sign * self._apart(sums, only, both)
        by_item = pd.DataFrame({name: part[either] for name, part in parts.items()}, items[either])
        if with_notes:
            sizes = [sums.volumes if self.per_unit else sums.amounts for sums in (old, new)]
            notes += caveats.turnover(sizes, both)
            notes += caveats.unnamed(self.rows)
            if self.volumes is not None and np.fmin.reduce(self.volumes) < 0:
                for mask, label in zip(masks, labels, strict=True):
                    volumes = np.nan_to_num(self.volumes[mask])
                    notes += caveats.returns(items, self.rows.codes[mask], volumes, label)
            notes += turnover_notes(items, present, labels)
            notes += _odd_volumes(items, old, labels[0]) + _odd_volumes(items, new, labels[1])
        return ChangeAttribution(
            factor_table(by_item, coalitions),
            self._figure(old),
            self._figure(new),
            by_item,
            (_values(old, items)[either], _values(new, items)[either]),
            labels,
            (MIX, RATE) if self.per_unit else (VOLUME, MIX, RATE),
            warnings_first([*notes, *periods.notes]),
        )

    def _sums(self, mask: Bools, label: str, notes: list[Note]) -> _Sums:
        chosen = np.flatnonzero(mask)
        codes, amounts = self.rows.codes[chosen], self.amounts[chosen]
        volumes = None if self.volumes is None else self.volumes[chosen]
        unusable = np.isnan(amounts)
        # Side by side, two empty cells only say that the item is absent.
        absent = unusable & (not self.rows.periods.column)
        if volumes is not None and (lacking := np.isnan(volumes)).any():
            if self.per_unit or self.is_rate:
                unusable = unusable | lacking
            elif rows := int(np.count_nonzero(lacking & ~unusable)):
                notes.append(
                    Note(
                        f"In {label}, {count(rows, 'row')} with an amount "
                        f"{verb(rows, 'has', 'have')} no volume, which counts as zero.",
                        "assumption",
                    )
                )
            volumes = np.nan_to_num(volumes)
        if volumes is not None:
            absent &= volumes == 0
            amounts = amounts * volumes if self.is_rate else amounts
        if unusable.any():
            rows = int(np.count_nonzero(unusable & ~absent))
            if rows:
                notes.append(
                    Note(
                        f"Left out of {label} for an empty cell: {count(rows, 'row')}.", "left out"
                    )
                )
            codes, amounts = codes[~unusable], amounts[~unusable]
            volumes = None if volumes is None else volumes[~unusable]
        if not len(codes):
            raise InputError(f"No row of {label} has the numbers that are needed.")
        size = len(self.rows.items)
        counts = np.bincount(codes, minlength=size)
        totals = counts.astype(float) if volumes is None else _add_up(codes, volumes, size)
        if self.per_unit and _is_nothing(totals):
            raise InputError(f"The volume in {label} adds up to zero, so it has no average.")
        return _Sums(_add_up(codes, amounts, size), totals, counts > 0)

    def _figure(self, sums: _Sums) -> float:
        return float(sums.amounts.sum() / (sums.volumes.sum() if self.per_unit else 1))

    def _apart(self, sums: _Sums, only: Bools, both: Bools) -> Floats:
        """By item, the figure with all items less that with the continuing ones."""
        if not self.per_unit:
            return np.where(only, sums.amounts, 0.0)
        usual = sums.amounts[both].sum() / sums.volumes[both].sum()
        return np.where(only, sums.amounts - usual * sums.volumes, 0.0) / sums.volumes.sum()


def _add_up(codes: np.ndarray, values: Floats, size: int) -> Floats:
    """A sale and its return must cancel to zero, and not to 1e-17."""
    sums: Floats = np.bincount(codes, values, size).astype(float, copy=False)
    if values.min() < 0:
        sums[np.abs(sums) <= _CANCELLED * np.bincount(codes, np.abs(values), size)] = 0.0
    return sums


def _is_nothing(volumes: Floats) -> bool:
    return bool(abs(volumes.sum()) <= _CANCELLED * np.abs(volumes).sum())


def _rates(sums: _Sums) -> Floats:
    unknown = np.full(len(sums.amounts), np.nan)
    rates: Floats = np.divide(sums.amounts, sums.volumes, out=unknown, where=sums.volumes != 0)
    return rates


def _continuing(
    old: _Sums, new: _Sums, both: Bools, labels: tuple[str, str], per_unit: bool
) -> tuple[dict[str, Floats], Floats]:
    """By item, the Shapley values of volume x sum(share x rate); and that game's table."""
    names = [MIX, RATE] if per_unit else [VOLUME, MIX, RATE]
    if not both.any():
        if per_unit:
            raise InputError(
                f"No item is in both {labels[0]} and {labels[1]}, so there is nothing to compare. "
                "Choose item columns that name things which recur."
            )
        return dict.fromkeys(names, np.zeros(len(both))), np.zeros(8)
    volumes = np.array([old.volumes, new.volumes]) * both
    for label, volume in zip(labels, volumes, strict=True):
        if _is_nothing(volume):
            raise InputError(
                f"In {label}, the volume of the items that are in both periods adds up to zero, so "
                "they have no shares of it. Check the volume column."
            )
    totals = volumes.sum(axis=1)
    shares, rates = volumes / totals[:, None], np.array([_rates(old), _rates(new)])
    # An amount with no volume, such as a rebate, moves with Rate. The item keeps its other rate.
    loose = np.where(np.isnan(rates) & both, [old.amounts, new.amounts], 0.0)
    rates = np.nan_to_num(np.where(np.isnan(rates), rates[::-1], rates))
    if per_unit:
        loose, totals = loose / totals[:, None], np.ones(2)

    def average(first: np.ndarray, second: np.ndarray) -> Floats:
        """Of the other two factors' product, over the six orders."""
        alike = first[0] * second[0] + first[1] * second[1]
        return np.asarray(alike / 3 + (first[0] * second[1] + first[1] * second[0]) / 6)

    worth, shift = average(totals, rates), shares[1] - shares[0]
    # Shifts sum to zero, so rates can be measured from their average. Volume takes the rest,
    # which leaves each item's parts adding up to its own change.
    usual = shares.mean(axis=0) @ worth
    parts = {
        VOLUME: (totals[1] - totals[0]) * average(shares, rates) + shift * usual,
        MIX: shift * (worth - usual),
        RATE: (rates[1] - rates[0]) * average(totals, shares) + loose[1] - loose[0],
    }
    game = (rates @ shares.T)[:, :, None] * totals + loose.sum(axis=1)[:, None, None]
    return {name: parts[name] for name in names}, (game[:, :, 0] if per_unit else game).ravel()


def _values(sums: _Sums, items: pd.Index) -> pd.DataFrame:
    columns = np.column_stack([sums.amounts, sums.volumes, _rates(sums)])
    columns[~sums.has_rows] = np.nan
    return pd.DataFrame(columns, items, ["amount", "volume", "rate"])


def _odd_volumes(items: pd.Index, sums: _Sums, label: str) -> list[Note]:
    idle = sums.has_rows & (sums.volumes == 0)
    cases = (
        (sums.volumes < 0, "a negative volume, as with returns, and so a negative share of it"),
        (idle & (sums.amounts != 0), "an amount but zero volume, so that amount has no rate"),
        (idle & (sums.amounts == 0), "zero volume and amount, which counts as being absent"),
    )
    return [
        Note(
            f"In {label}, {some_items(items, chosen)} {verb(int(chosen.sum()), 'has', 'have')} "
            f"{what}. Nothing is dropped.",
            "method",
        )
        for chosen, what in cases
        if chosen.any()
    ]
