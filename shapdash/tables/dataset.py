"""A table of measurements, ready for an analysis that explains one column by the others."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash import limits
from shapdash.columns import Column, Kind, describe, unsuitable_predictors
from shapdash.words import name_key

_TARGET_WORDS = ("target", "outcome", "overall", "satisfaction", "recommend", "churn")


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    """On how it was read."""
    set_aside: tuple[str, ...] = ()
    """Columns of an example that are no predictors by default."""

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: describe(column) for name, column in self.frame.items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: column.kind for name, column in self.columns.items()}

    @cached_property
    def targets(self) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind != "empty"]

    def titled(self, name: str) -> str:
        label = self.columns[name].label
        return label if label.startswith(f"{name} (") else f"{name}: {label}" if label else name

    @cached_property
    def _levels(self) -> dict[str, int]:
        return {}

    def levels(self, name: str) -> int:
        """How many different values a column has; a count past the limit on categories is rough."""
        if name not in self._levels:
            glance = self.frame[name].iloc[:2000].nunique()
            self._levels[name] = (
                glance if glance > limits.CATEGORIES else self.frame[name].nunique()
            )
        return self._levels[name]

    @cached_property
    def likeliest_target(self) -> str:
        def suitability(name: str) -> tuple[bool, bool, bool]:
            key, kind = name_key(name), self.kinds[name]
            fits = kind == "number" or (kind == "category" and self.levels(name) == 2)
            return fits, key == "y" or any(word in key for word in _TARGET_WORDS), kind == "number"

        return max(reversed(self.targets), key=suitability)

    @cached_property
    def unsuitable(self) -> dict[str, str]:
        """The columns that make no sense as predictors, each with a note that says why."""
        return {str(name): note for name, note in unsuitable_predictors(self.kinds).items()}

    def default_predictors(self, target: str) -> tuple[str, ...]:
        barred = {target, *self.unsuitable, *self.set_aside}
        return tuple(name for name in self.kinds if name not in barred)
