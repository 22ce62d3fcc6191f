"""A split as it is shown: named, in its unit, and rounded so that it still adds up."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from shapdash.analyses.change.report import wording
from shapdash.analyses.change.run import ChangeResult
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.arrays import Floats, Ints
from shapdash.change.result import MIX, VOLUME, ChangeAttribution
from shapdash.change.rounding import round_to_total
from shapdash.change.rows import item_label
from shapdash.reports.blocks import Format

_MOST_DECIMALS = 12
_MOST_ITEMS = 10


class Rounded(NamedTuple):
    before: float
    after: float
    change: float
    parts: pd.Series


@dataclass(frozen=True, eq=False)
class Bridge:
    """A change as its report shows it."""

    split: ChangeResult

    @property
    def setup(self) -> ChangeSetup:
        """The resolved setup."""
        return self.split.resolved.setup

    @cached_property
    def name(self) -> str:
        return self.setup.name or wording.figure_name(self.split)

    @cached_property
    def unit(self) -> wording.Unit:
        sign = self.setup.unit
        sign = wording.automatic_unit(self.split) if sign is None else sign
        return wording.Unit(sign, wording.is_in_per_cent(self.split))

    @property
    def periods(self) -> tuple[str, str]:
        """A bare 1 and 2 would read as the figure's own values."""
        column = self.split.records.rows.periods.column
        before, after = (
            f"{column} {label}".strip() if label.isdigit() and len(label) != 4 else label
            for label in self.split.periods
        )
        return before, after

    @cached_property
    def titles(self) -> dict[str, str]:
        """By row of the split. With no items there is no mix to show."""
        titles = wording.factor_titles(self.split)
        is_mixless = self.setup.method == "records" and not self.setup.by
        return {name: title for name, title in titles.items() if not (is_mixless and name == MIX)}

    @property
    def has_items(self) -> bool:
        return self.setup.method != "typed" and bool(self.setup.by)

    @cached_property
    def decimals(self) -> int:
        """Enough for three figures in the largest part; money has none, or at least two."""
        split = self.split
        size = max(abs(split.before), abs(split.after))
        largest = float(split.table["shapley"].abs().max())
        largest = (largest if largest > 1e-12 * size else size) * self.unit.scale or 1.0
        places = min(max(0, 2 - math.floor(math.log10(largest))), _MOST_DECIMALS)
        return 2 if places == 1 and self.unit.prefix else places

    def round(self, split: ChangeAttribution) -> Rounded:
        scale, places = self.unit.scale, self.decimals
        before, after = round(split.before * scale, places), round(split.after * scale, places)
        change, parts = round(after - before, places), split.table["shapley"] * scale
        rounded = pd.Series(round_to_total(parts.to_numpy(), change, places), parts.index)
        return Rounded(before, after, change, rounded)

    @cached_property
    def shown(self) -> Rounded:
        rounded = self.round(self.split)
        return rounded._replace(parts=rounded.parts[list(self.titles)])

    @property
    def is_by_item(self) -> bool:
        """With one row for each item and no volume, as in a budget, the items are the story."""
        is_plain = self.setup.method == "records" and not (
            self.setup.volumes or self.setup.per_unit
        )
        return is_plain and self.has_items and not self.shown.parts[[VOLUME, MIX]].any()

    def top_items(self, name: str | None = None) -> tuple[Ints, list[str], Floats]:
        """The places, names and parts of the largest, and of the rest gathered; these add up.

        They are those behind one factor, or else behind the whole change.
        """
        by_item, total = self.split.by_item, self.shown.parts[name] if name else self.shown.change
        parts = (by_item[name] if name else by_item.sum(axis=1)).to_numpy() * self.unit.scale
        order = np.argsort(-np.abs(parts), kind="stable")
        order = order[parts[order] != 0] if parts.any() else order
        top, rest = np.split(order, [_MOST_ITEMS + (len(order) == _MOST_ITEMS + 1)])
        names = [item_label(item) for item in by_item.index[top]]
        names += [f"{len(rest):,} other items"] * bool(len(rest))
        amounts = np.append(parts[top], parts[rest].sum())[: len(names)]
        return top, names, round_to_total(amounts, total, self.decimals)

    @property
    def format(self) -> Format:
        return Format(self.decimals, prefix=self.unit.prefix)

    def level(self, value: float) -> str:
        return self.unit.text(value, self.decimals)

    def step(self, value: float) -> str:
        return self.unit.text(value, self.decimals, is_change=True)

    def signed(self, value: float) -> str:
        return ("+" if np.round(value, self.decimals) > 0 else "") + self.step(value)
