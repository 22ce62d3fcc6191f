"""A table of measurements, ready for an analysis that explains one column by the others."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from shapdash import limits
from shapdash.columns import Column, Kind, describe, multi_selects, unsuitable_predictors
from shapdash.tables import purposes
from shapdash.words import quoted

_NEARLY_EMPTY = 0.2


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    """On how it was read."""
    set_aside: tuple[str, ...] = ()
    """Columns of an example that are no predictors by default."""
    target: str = ""
    """That of an example."""

    @cached_property
    def columns(self) -> dict[str, Column]:
        return {name: describe(column) for name, column in self.frame.items()}

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: column.kind for name, column in self.columns.items()}

    def label(self, name: str) -> str:
        return self.columns[name].label

    def titled(self, name: str) -> str:
        label = self.label(name)
        is_named = f"{label.casefold()} ".startswith(f"{name.casefold()} ")
        return label if is_named else f"{name}: {label}" if label else name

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
    def weights(self) -> list[str]:
        """The columns that look like survey weights."""
        in_survey = (
            bool(self._metadata) or sum(bool(c.value_labels) for c in self.columns.values()) > 2
        )
        return [
            name for name in self.kinds if purposes.is_weight(self.frame[name], in_survey=in_survey)
        ]

    @cached_property
    def _metadata(self) -> list[str]:
        return purposes.metadata(self.kinds)

    @cached_property
    def targets(self) -> list[str]:
        """The likeliest first. Among equals that is the last, as a summing-up question is."""

        lists = multi_selects(self.frame)

        def likelihood(name: str) -> tuple[bool, int, bool, bool]:
            is_number = self.kinds[name] == "number"
            fits = is_number or (self.kinds[name] == "category" and self.levels(name) == 2)
            named = purposes.target_likelihood(f"{name} {self.columns[name].label}")
            could_fit = fits or (self.kinds[name] == "category" and self.levels(name) <= 11)
            is_usable = name not in self.unsuitable and name not in lists
            return is_usable, named if could_fit else min(named, 0), fits, is_number

        filled = [name for name, kind in self.kinds.items() if kind != "empty"]
        return sorted(filled, key=likelihood)[::-1]

    @cached_property
    def evident_target(self) -> str:
        """Empty where the user has to be asked, which is in nearly every file."""
        named = (name for name in self.targets if purposes.is_plainly_target(name))
        return self.target or next(named, "")

    @cached_property
    def _filled(self) -> pd.Series:
        return self.frame.count()

    @cached_property
    def unsuitable(self) -> dict[str, str]:
        """The columns that make no sense as predictors, each with a note that says why."""
        filled = self._filled
        reasons = {
            **dict.fromkeys(
                filled.index[filled < _NEARLY_EMPTY * len(self.frame)], "it is nearly empty"
            ),
            **dict.fromkeys(self._metadata, "it is the survey tool's own record"),
            **dict.fromkeys(self.weights, "it looks like survey weights"),
        }
        notes = {name: f"{quoted(name)} is left out: {why}." for name, why in reasons.items()}
        return notes | {str(n): note for n, note in unsuitable_predictors(self.kinds).items()}

    @cached_property
    def _follow_ups(self) -> dict[str, dict[str, str]]:
        return {}

    def follow_ups(self, target: str) -> dict[str, str]:
        """Notes on the columns that were asked only after one answer to the target."""
        if target not in self.kinds or not 1 < self.levels(target) <= limits.CATEGORIES:
            return {}
        if target in self._follow_ups:
            return self._follow_ups[target]
        asked = self.frame[target]
        gappy = self._filled.index[self._filled < len(self.frame)].drop(target, errors="ignore")
        self._follow_ups[target] = {
            name: f"{quoted(name)} is left out: it has values for only one answer to the target."
            for name in gappy
            if asked[self.frame[name].notna()].nunique() == 1
        }
        return self._follow_ups[target]

    def has_whole_rows(self, names: list[str], least: int) -> bool:
        """Pages ask on every run, and the counts of gaps usually settle it without a pass."""
        rows = len(self.frame)
        if rows - (rows - self._filled[names]).sum() >= least:
            return True
        return bool(self.frame[names].notna().all(axis=1).sum() >= least)

    def default_predictors(self, target: str) -> tuple[str, ...]:
        barred = {target, *self.unsuitable, *self.follow_ups(target), *self.set_aside}
        return tuple(name for name in self.kinds if name not in barred)
