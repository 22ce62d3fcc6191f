"""Everything that the user chose on the Dataset page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import msgspec

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import TABLES
from shapdash.regression.design import Model
from shapdash.regression.rows import Missing
from shapdash.saved.table_setup import Rename, TableSetup, renamed
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.targets import Outcome
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table
from shapdash.words import listing, quoted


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
    survey: bool = False
    """Whether answers are recognised and scored."""
    answers: AnswerChoices = field(default_factory=AnswerChoices)
    labels: Mapping[str, str] = field(default_factory=dict)
    outcome: Outcome = "rating"
    event: str | None = None
    """The answer to explain, where the target is a category."""
    only: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The filter: by column, the values to keep. None chosen keeps all."""

    @classmethod
    def first(cls) -> Self:
        return cls(survey=True, as_percentages=True).afresh(TABLES["hotel_survey"].origin)

    def afresh(self, data: Origin) -> Self:
        setup = replace(super().afresh(data).with_target(""), groups=(), survey=True)
        if data.example == "hotel_survey":
            return replace(setup, segment="Trip")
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
            answers=self.answers.with_columns(rename),
            labels={new: label for name, label in self.labels.items() if (new := rename(name))},
            only={new: values for name, values in self.only.items() if (new := rename(name))},
        )

    def fitted(self, data: Table) -> Self:
        """Answers go pairwise where the default predictors leave too few whole rows to fit."""
        setup = super().fitted(data)
        is_default = "predictors" in setup.automatic and (setup.missing, setup.model) == (
            "drop",
            "linear",
        )
        if not is_default or setup.target not in data.kinds:
            return setup
        names = [setup.target, *(setup.predictors or ())]
        columns = sum(data.levels(n) - 1 if data.kinds[n] == "category" else 1 for n in names)
        is_starved = columns < len(data.frame) / 2 and not data.has_whole_rows(names, columns + 1)
        return replace(setup, missing="pairwise") if is_starved else setup

    def with_target(self, target: str) -> Self:
        if target == self.target:
            return self
        return replace(self, target=target, outcome="rating", event=None)

    def with_answers(self, options: Mapping[str, Any]) -> Self:
        """See `AnswerChoices.updated`."""
        restated = {*options.get("kinds", ()), *options.get("scales", ())}
        categorical = tuple(name for name in self.categorical if name not in restated)
        return replace(self, answers=self.answers.updated(options), categorical=categorical)

    @property
    def reserved(self) -> set[str | None]:
        """A filter that keeps one value leaves its column nothing to explain."""
        constant = (name for name, values in self.only.items() if len(values) == 1)
        return {self.target, self.weights, *self.controls, *constant}

    def is_yes_or_no(self, data: Table) -> bool:
        is_recoded = self.event is not None or self.outcome in ("top-box", "top-two")
        return is_recoded or data.levels(self.target) == 2

    @property
    def required(self) -> dict[str, str | None]:
        filters = {f"filter on {listing(values)}": n for n, values in self.only.items() if values}
        return {**super().required, "weights": self.weights, **filters}

    def in_effect(self, data: Table) -> Self:
        """A column has one role, and a group holds only predictors."""
        setup = super().in_effect(data)
        present = self.with_columns(lambda name: name if name in data.kinds else None)
        predictors = tuple(name for name in setup.predictors or () if name not in setup.reserved)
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
            model=setup.model if setup.is_yes_or_no(data) else "linear",
            answers=present.answers,
            labels=present.labels,
            only=present.only,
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
