"""Splitting R²."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from shapdash.analyses.base import Result
from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.analyses.dataset.scenario import Forecaster, Scenario
from shapdash.notes import warnings_first
from shapdash.parallel import Progress
from shapdash.regression.attribute import split_r2, split_segments
from shapdash.regression.result import R2Attribution
from shapdash.regression.segments import Segments
from shapdash.survey.trend import suspect_codes


@dataclass(frozen=True, eq=False, kw_only=True)
class DatasetResult(R2Attribution, Result[ResolvedDataset]):
    """A regression's R², split between its predictors. docs/python.md describes each field."""

    @cached_property
    def suspect_codes(self) -> Mapping[Hashable, list[int]]:
        """By column, the codes that count as ratings though they break the rating's trend."""
        roles = self.resolved.roles
        ratings = [name for name in roles.inputs if name not in roles.categorical]
        return suspect_codes(self.resolved.table.frame, roles.target, ratings)

    def forecaster(self) -> Forecaster:
        """Fit the regression again, to predict from it. That is too large to keep in a result."""
        ranking = self.beyond_chance.sort_values(ascending=False, kind="stable")
        return Forecaster(self.resolved, list(ranking.index))

    @cached_property
    def scenario(self) -> Scenario | None:
        """The predicted target with the drivers of `raise_by` raised, if there are any."""
        if not self.resolved.setup.raise_by:
            return None
        forecaster = self.forecaster()
        rises, notes = forecaster.find(self.resolved)
        if not rises:
            return None
        scenario = forecaster.predict(rises)
        return replace(scenario, notes=(*scenario.notes, *notes))

    @cached_property
    def gains(self) -> pd.DataFrame:
        """The predicted target after a typical step up in each driver, in both ways."""
        lines = [
            step.rises.merge(step.table.reset_index(), how="cross")
            for step in self.forecaster().steps.values()
        ]
        return pd.concat(lines, ignore_index=True) if lines else pd.DataFrame()


def run(resolved: ResolvedDataset, progress: Progress = None) -> DatasetResult:
    """Split R², for all the rows and for each segment."""
    resolved = resolved.without_unused_columns()
    roles = resolved.roles
    split = split_r2(resolved.rows, roles, resolved.method, progress)

    own_notes = split.notes
    if resolved.recoding:  # the regression knows such a target only as 0 and 1
        own_notes = tuple(note for note in own_notes if note.kind != "target")
    segments = _as_in_table(resolved, Segments(dict(split.segments), [], split.differences))
    split = replace(
        split,
        notes=warnings_first([*resolved.notes, *own_notes]),
        segments=segments.results,
        differences=segments.differences,
    )
    return DatasetResult(**vars(split), resolved=resolved)


def run_segments(resolved: ResolvedDataset, progress: Progress = None) -> Segments:
    """Work out just the segments, for a page that has shown the whole already."""
    found = split_segments(resolved.rows, resolved.roles, resolved.method, progress)
    return _as_in_table(resolved, found)


def segment_names(resolved: ResolvedDataset) -> Mapping[Any, Hashable]:
    """Find what the user's table has for each scored value of the segment, such as Agree for 4."""
    name, table = resolved.setup.segment, resolved.table
    scored = table.frame[name].reset_index(drop=True).dropna().drop_duplicates()
    unscored = table.unscored[name].iloc[scored.index]
    if unscored.isna().any():  # a tick box, whose blank is a no
        return table.values(str(name))
    return dict(zip(scored.tolist(), unscored.tolist(), strict=True))


def _as_in_table(resolved: ResolvedDataset, found: Segments) -> Segments:
    """Name each segment as the user's table does, and make it a result with a report of its own."""
    if not found.results:
        return found
    names = segment_names(resolved)
    column = resolved.setup.segment
    assert column is not None
    results: dict[Hashable, R2Attribution] = {}
    for value, part in found.results.items():
        only: Any = {**resolved.setup.only, column: (value,)}
        setup = replace(resolved.setup, segment=None, only=only)
        narrowed = replace(resolved, setup=setup, within=(column, value))
        results[names[value]] = DatasetResult(**vars(part), resolved=narrowed)
    differences = found.differences
    if differences is not None:
        differences = differences.rename(index=names, level="segment")
    return Segments(results, found.notes, differences)
