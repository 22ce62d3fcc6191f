"""Everything that the user can choose about a split of R²."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Self

import msgspec

from shapdash import limits
from shapdash.notes import Options
from shapdash.options import ANSWER, PREPARATION, VIEW, Group, option
from shapdash.regression.design import Model
from shapdash.regression.rows import Missing
from shapdash.saved.setup import Document
from shapdash.saved.table_setup import TableSetup
from shapdash.survey.targets import Outcome
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table

USUAL_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class DatasetSetup(TableSetup):
    """The options of the Dataset page, `shapdash r2` and `attribute_r2`."""

    FORMAT = "shapdash-dataset"

    target: str | None = option(
        None, ANSWER, "what to explain", column="the target", is_essential=True, label="Target"
    )
    outcome: Outcome = option("rating", ANSWER, "the form of a rated target")
    event: str | None = option(
        None, ANSWER, "explain whether the target is this answer", metavar="ANSWER"
    )
    predictors: tuple[str, ...] | None = option(
        None,
        ANSWER,
        "default: all but IDs, weights, dates, free text and the like",
        column="a predictor",
        takes_several=True,
        label="Predictors",
    )
    groups: Annotated[tuple[Group[str], ...], msgspec.Meta(max_length=limits.PREDICTORS)] = option(
        (),
        ANSWER,
        "columns that play as one",
        column="part of a group",
        flag="--group",
        metavar="NAME=A,B",
        label="Groups",
    )
    controls: tuple[str, ...] = option(
        (),
        ANSWER,
        "always in the model, with no share",
        column="a control",
        takes_several=True,
        label="Controls",
    )
    categorical: tuple[str, ...] = option(
        (),
        PREPARATION,
        "numeric codes to read as categories",
        column="a category",
        takes_several=True,
        label="Categorical",
    )
    weights: str | None = option(
        None,
        PREPARATION,
        "survey weights",
        column="the weights",
        is_essential=True,
        label="Weights",
    )
    segment: str | None = option(
        None,
        ANSWER,
        "repeat the analysis for each of its values",
        column="the segment",
        label="Segment",
    )

    labels: Mapping[str, str] = option(
        {}, PREPARATION, "what charts call a column", column="a labelled column", flag=None
    )

    model: Model = option("linear", ANSWER, "logistic is for a target with two values")
    missing: Missing | None = option(
        None,
        ANSWER,
        "drop rows, fill with mean or mode, or use every answer pairwise; default: drop, unless "
        "that leaves too few rows",
        label="Missing",
    )
    intervals: bool | None = option(
        None, ANSWER, "add 95% intervals; default: if --bootstrap is given"
    )
    bootstrap: Annotated[int, msgspec.Meta(ge=0, le=limits.RESAMPLES)] = option(
        0, ANSWER, "resamples for the intervals", metavar="N", label="Bootstrap"
    )
    tolerance: float = option(
        USUAL_TOLERANCE,
        ANSWER,
        "sampling error allowed past the exact range",
        label="Tolerance",
        write=lambda tolerance: "" if tolerance == USUAL_TOLERANCE else f"{tolerance:g}",
    )
    seed: int = option(0, ANSWER, "fixes the sampled orders and the resamples", label="Seed")

    percent: bool = option(False, VIEW, "shares as percentages instead of R² points")
    details: bool = option(False, VIEW, "also print overlap, pairs and gains by model size")

    @property
    def settled_columns(self) -> set[str | None]:
        """The weights, and the codes that are categories."""
        return {self.weights, *self.categorical}

    @property
    def column_labels(self) -> Mapping[str, str]:
        """What the user calls some of the columns."""
        return self.labels

    @property
    def grouped(self) -> list[str]:
        """The columns that are in a group."""
        return [name for group in self.groups for name in group.members]

    @property
    def reserved(self) -> set[str | None]:
        """The columns with another role, or that a filter leaves with one value."""
        constant = (name for name, values in self.only.items() if len(values) == 1)
        return {self.target, self.weights, *self.controls, *constant}

    @property
    def has_intervals(self) -> bool:
        """Whether intervals were asked for, be it only by a number of resamples."""
        return bool(self.bootstrap) if self.intervals is None else self.intervals

    @property
    def resamples(self) -> int:
        """How many resamples the intervals rest on, if there are any."""
        return self.bootstrap or (200 if self.model == "logistic" else 1000)

    def usual_predictors(self, table: Table) -> tuple[str, ...]:
        """List the suitable columns that have no other role, and any that an option names."""
        wanted = {*table.default_predictors(self.target), *self.grouped, *self.categorical}
        wanted -= {*self.reserved, self.segment}
        return tuple(name for name in table.frame.columns if name in wanted)

    def is_yes_or_no(self, table: Table) -> bool:
        """Tell whether the target, in its chosen form, has two values."""
        if self.event is not None or self.outcome in ("top-box", "top-two"):
            return True
        return self.target is not None and table.levels(self.target) == 2

    def afresh(self, data: Origin) -> Self:
        """Start on another table. Two of the examples come with a segment."""
        setup = replace(super().afresh(data), outcome="rating", event=None, groups=(), survey=True)
        if data.example == "hotel_survey":
            return replace(setup, segment="Trip")
        if data.example == "customer_survey":
            return replace(setup, weights="Weight", segment="Region")
        return setup

    def with_target(self, target: str | None) -> Self:
        """Choose a target, which starts as a plain rating."""
        if target == self.target:
            return self
        return replace(self, target=target, outcome="rating", event=None)

    def with_options(self, choices: Options) -> Self:
        """Add a reply or a correction. A column with a new kind or scale is no longer a code."""
        restated = {*choices.get("kinds", ()), *choices.get("scales", ())}
        categorical = tuple(name for name in self.categorical if name not in restated)
        return TableSetup.with_options(replace(self, categorical=categorical), choices)

    @classmethod
    def upgraded(cls, document: Document) -> Document:
        """Rewrite version 2, which scored nothing and dropped rows unless it said otherwise."""
        upgraded = {"missing": "drop", "intervals": False}
        upgraded |= super().upgraded(document)
        upgraded["percent"] = document.get("as_percentages", False)
        upgraded["bootstrap"] = document.get("resamples") or 0
        if document.get("tolerance") is None:
            upgraded["tolerance"] = USUAL_TOLERANCE
        if isinstance(document.get("answers"), dict):
            upgraded |= document["answers"]
        if isinstance(document.get("groups"), list):
            upgraded["groups"] = [
                {"members": group.get("columns"), **group} if isinstance(group, dict) else group
                for group in document["groups"]
            ]
        return upgraded
