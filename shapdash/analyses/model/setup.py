"""Everything that the user chose on the Model page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import msgspec
import numpy as np
import pandas as pd

from shapdash.columns import is_numeric, positive_level
from shapdash.saved.table_setup import Rename, TableSetup, renamed
from shapdash.tables.origin import Origin

if TYPE_CHECKING:
    from shapdash.explain.training import Trained

MODELS = {
    "forest": "Random forest",
    "boosting": "Gradient boosting (histogram)",
    "linear": "Linear or logistic regression",
    "network": "Small neural network",
}
_BUDGETS = (512, 1024, 2048, 4096)


@dataclass(frozen=True, kw_only=True)
class ModelSetup(TableSetup):
    FORMAT = "shapdash-model"
    kind: Literal["forest", "boosting", "linear", "network"] = "forest"
    explained_class: str | None = None
    as_probability: bool = False
    budget: int = 1024
    examined: str | None = None
    """The column whose effect is plotted."""
    row: Annotated[int, msgspec.Meta(ge=1)] = 1
    editable: tuple[str, ...] | None = None
    changes: Mapping[str, float | str | None] = field(default_factory=dict)
    """To that row, by column. None is a missing value."""

    def afresh(self, data: Origin) -> Self:
        return replace(super().afresh(data), explained_class=None, row=1, editable=None)

    def with_data(self, data: Origin) -> Self:
        """In another file, the edited row's number belongs to another record."""
        setup = super().with_data(data)
        return setup if data.is_same_table(self.data) else replace(setup, changes={})

    def with_columns(self, rename: Rename) -> Self:
        changes = ((rename(name), value) for name, value in self.changes.items())
        return replace(
            super().with_columns(rename),
            examined=self.examined and rename(self.examined),
            editable=None if self.editable is None else renamed(self.editable, rename),
            changes={name: value for name, value in changes if name},
        )

    def has_scores(self, trained: "Trained") -> bool:
        return bool(trained.classes) and self.kind in ("linear", "boosting")

    def budgets(self, trained: "Trained") -> list[int]:
        """Those on offer: none, unless the values have to be sampled."""
        features = trained.features.shape[1]
        is_opaque = self.kind == "network" or (self.as_probability and self.has_scores(trained))
        is_sampled = is_opaque and 2**features - 2 > _BUDGETS[0]
        return [budget for budget in _BUDGETS if is_sampled and budget >= 4 * features]

    def arguments(self, trained: "Trained") -> dict[str, Any]:
        """For `explain`."""
        arguments: dict[str, Any] = {}
        if trained.classes:
            is_known = self.explained_class in trained.classes
            arguments["output"] = (
                self.explained_class if is_known else positive_level(trained.classes)
            )
        if self.as_probability and self.has_scores(trained):
            arguments["scale"] = "probability"
        if budgets := self.budgets(trained):
            arguments["budget"] = self.budget if self.budget in budgets else budgets[0]
        return arguments

    def own_row(self, trained: "Trained") -> pd.DataFrame:
        return trained.features.loc[[min(self.row, len(trained.features))]]

    def changed_row(self, trained: "Trained") -> pd.DataFrame:
        """A change of the wrong type, as after a column is read differently, is passed over."""
        row = self.own_row(trained).copy()
        for name, value in self.changes.items():
            if name in row and (
                value is None or isinstance(value, str) != is_numeric(trained.features[name])
            ):
                row[name] = pd.Series(
                    [np.nan if value is None else value], row.index, row[name].dtype
                )
        return row


SETUP = ModelSetup
