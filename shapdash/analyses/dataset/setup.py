"""Everything that the user can choose about a split of R²."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import msgspec

from shapdash import limits
from shapdash.analyses.dataset.rises import RaiseBy, in_words, read_stated
from shapdash.analyses.drivers.setup import DriverSetup
from shapdash.options import ANSWER, VIEW, option
from shapdash.regression.design import Model
from shapdash.saved.setup import Document
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table

USUAL_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class DatasetSetup(DriverSetup):
    """The options of the Dataset page, `shapdash r2` and `attribute_r2`."""

    FORMAT = "shapdash-dataset"

    controls: tuple[str, ...] = option(
        (),
        ANSWER,
        "always in the model, with no share",
        column="a control",
        takes_several=True,
        label="Controls",
    )
    segment: str | None = option(
        None,
        ANSWER,
        "repeat the analysis for each of its values",
        column="the segment",
        label="Segment",
    )
    model: Model = option("linear", ANSWER, "logistic is for a target with two values")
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

    percent: bool = option(False, VIEW, "shares as percentages instead of R² points")
    details: bool = option(False, VIEW, "also print overlap, pairs and gains by model size")
    raise_by: RaiseBy = option(
        {},
        VIEW,
        "predict the target with a driver raised by N, or an answer's share by N points",
        column="a raised driver",
        flag="--raise",
        metavar="COLUMN=[ANSWER:]N",
        label="Raised",
        write=in_words,
    )

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any], columns: Collection[Any] = ()) -> Self:
        """Build a stated setup, in which the scenario's rises are checked numbers."""
        if keywords.get("raise_by") is not None:
            keywords = {**keywords, "raise_by": read_stated(keywords["raise_by"])}
        return super().from_keywords(keywords, columns)

    @property
    def control_columns(self) -> tuple[str, ...]:
        """The controls."""
        return self.controls

    @property
    def split_column(self) -> str | None:
        """The segment."""
        return self.segment

    @property
    def fitted_model(self) -> Model:
        """The model."""
        return self.model

    @property
    def has_intervals(self) -> bool:
        """Whether intervals were asked for, be it only by a number of resamples."""
        return bool(self.bootstrap) if self.intervals is None else self.intervals

    @property
    def resamples(self) -> int:
        """How many resamples the intervals rest on, if there are any."""
        return self.bootstrap or (200 if self.model == "logistic" else 1000)

    def usable_part(self, table: Table) -> Self:
        """Pass over the target as a control or a segment too, and a model that does not suit it."""
        setup = super().usable_part(table)
        model = setup.model if setup.is_yes_or_no(table) else "linear"
        return replace(
            setup,
            controls=tuple(name for name in setup.controls if name != setup.target),
            segment=None if setup.segment == setup.target else setup.segment,
            model=model,
            missing=None if (model, setup.missing) == ("logistic", "pairwise") else setup.missing,
        )

    def afresh(self, data: Origin) -> Self:
        """Start on another table, keeping only the view. Two examples come with a segment."""
        setup = type(self)(data=data, percent=self.percent)
        if data.example == "hotel_survey":
            return replace(setup, segment="Trip")
        if data.example == "customer_survey":
            return replace(setup, weights="Weight", segment="Region")
        return setup

    @classmethod
    def upgraded(cls, document: Document) -> Document:
        """Rewrite version 2, which worked out no weights, people or previews, and dropped rows."""
        upgraded = {"intervals": False} | super().upgraded(document)
        upgraded |= {"person": "", "screen": False}
        upgraded["weights"] = document.get("weights") or ""
        upgraded["missing"] = document.get("missing") or "drop"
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
