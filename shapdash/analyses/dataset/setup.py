"""Everything that the user chose on the Dataset page."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import msgspec

from shapdash import limits
from shapdash.errors import InputError
from shapdash.regression.design import Model
from shapdash.regression.rows import Missing
from shapdash.saved.table_setup import Rename, TableSetup, renamed
from shapdash.tables.dataset import Dataset
from shapdash.tables.origin import Origin
from shapdash.words import quoted


@dataclass(frozen=True)
class Group:
    name: str
    """If it is empty, the group goes by its number."""
    columns: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class DatasetSetup(TableSetup):
    FORMAT = "shapdash-dataset"
    weights: str | None = None
    controls: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    groups: Annotated[tuple[Group, ...], msgspec.Meta(max_length=limits.PREDICTORS)] = ()
    segment: str | None = None
    model: Model = "linear"
    missing: Missing = "drop"
    intervals: bool = False
    resamples: Annotated[int, msgspec.Meta(ge=2, le=limits.RESAMPLES)] | None = None
    tolerance: float | None = None
    seed: int = 0
    as_percentages: bool = False

    def afresh(self, data: Origin) -> Self:
        setup = replace(super().afresh(data), groups=())
        if data.example == "customer_survey":
            return replace(setup, weights="Weight", segment="Region")
        return setup

    def with_columns(self, rename: Rename) -> Self:
        return replace(
            super().with_columns(rename),
            weights=self.weights and rename(self.weights),
            controls=renamed(self.controls, rename),
            categorical=renamed(self.categorical, rename),
            groups=tuple(Group(g.name, renamed(g.columns, rename)) for g in self.groups),
            segment=self.segment and rename(self.segment),
        )

    @property
    def required(self) -> dict[str, str | None]:
        return {**super().required, "weights": self.weights}

    def in_effect(self, data: Dataset) -> Self:
        """A column has one role, and a group holds only predictors."""
        setup = super().in_effect(data)
        taken = {setup.weights, *setup.controls}
        predictors = tuple(name for name in setup.predictors or () if name not in taken)
        free, groups = set(predictors), []
        for group in setup.groups:
            groups.append(Group(group.name, tuple(name for name in group.columns if name in free)))
            free -= set(group.columns)
        inputs = {*predictors, *setup.controls}
        return replace(
            setup,
            predictors=predictors,
            groups=tuple(groups),
            categorical=tuple(name for name in setup.categorical if name in inputs),
            model=setup.model if data.levels(setup.target) == 2 else "linear",
        )

    @property
    def usual_resamples(self) -> int:
        return 200 if self.model == "logistic" else 1000

    @property
    def arguments(self) -> dict[str, Any]:
        """For `attribute_r2`. Only what differs from its defaults, to read well as code."""
        groups: dict[str, list[str]] = {}
        for number, group in enumerate(self.groups, 1):
            if (name := group.name.strip() or f"Group {number}") in groups and group.columns:
                raise InputError(f"Two groups are called {quoted(name)}. Rename one.")
            groups |= {name: list(group.columns)} if group.columns else {}
        resamples = self.usual_resamples if self.resamples is None else self.resamples
        stated = {
            "predictors": self.predictors and list(self.predictors),
            "tolerance": self.tolerance,
        }
        optional = {
            "model": self.model if self.model != "linear" else None,
            "weights": self.weights,
            "controls": list(self.controls),
            "categorical": list(self.categorical),
            "groups": groups,
            "missing": self.missing if self.missing != "drop" else None,
            "bootstrap": resamples if self.intervals else 0,
            "seed": self.seed,
            "segment": self.segment,
        }
        return {
            "target": self.target,
            **{name: value for name, value in stated.items() if value is not None},
            **{name: value for name, value in optional.items() if value},
        }


SETUP = DatasetSetup
