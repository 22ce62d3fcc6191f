"""From a setup and a table to the rows, columns and method of the regression."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from shapdash.analyses.base import Runner, run_now
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.drivers.resolve import ResolvedDrivers, resolve_drivers
from shapdash.regression.analysis import Method
from shapdash.tables.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class ResolvedDataset(ResolvedDrivers[DatasetSetup]):
    """A split of R² that is ready to run."""

    within: tuple[str, Any] | None = None
    """For one segment, its column and value. `rows` are still those of the whole."""

    @property
    def own_rows(self) -> pd.DataFrame:
        """The rows of its segment, or else all of them."""
        if self.within is None:
            return self.rows
        column, value = self.within
        return self.rows[self.rows[column].isin([value])]

    @property
    def method(self) -> Method:
        """How the regression is fitted and sampled."""
        setup = self.setup
        assert setup.missing is not None
        return Method(setup.model, setup.missing, setup.bootstrap, setup.tolerance, setup.seed)

    def without(self, *, segments: bool = False, intervals: bool = False) -> "ResolvedDataset":
        """Leave out the slow parts, so that a page can show the shares first."""
        setup = self.setup
        if segments:
            setup = replace(setup, segment=None)
        if intervals:
            setup = replace(setup, intervals=False, bootstrap=0)
        return replace(self, setup=setup)


def resolve(setup: DatasetSetup, table: Table | None, runner: Runner = run_now) -> ResolvedDataset:
    """Choose the rows and the drivers, and how many resamples there are to be."""
    assert table is not None
    drivers = resolve_drivers(setup, table, runner)
    setup = drivers.setup
    resamples = setup.resamples if setup.has_intervals else 0
    setup = replace(setup, intervals=setup.has_intervals, bootstrap=resamples)
    return ResolvedDataset(**vars(replace(drivers, setup=setup)))
