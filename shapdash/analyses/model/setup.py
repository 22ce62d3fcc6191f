"""Everything that the user chose on the Model page."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

import msgspec
import numpy as np
import pandas as pd

from shapdash.columns import is_numeric
from shapdash.saved.table_setup import Rename, TableSetup, renamed
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table

Kind = Literal["forest", "boosting", "linear", "network", "file", "values"]
Changes = Mapping[str, float | str | None]
MODELS = {
    "forest": "Random forest",
    "boosting": "Gradient boosting (histogram)",
    "linear": "Linear or logistic regression",
    "network": "Small neural network",
    "file": "My own XGBoost or LightGBM model",
    "values": "SHAP values computed elsewhere",
}


@dataclass(frozen=True, kw_only=True)
class ModelSetup(TableSetup):
    FORMAT = "shapdash-model"
    kind: Kind = "forest"
    file_name: str = ""
    """Of the model or the values. Like the table, the file itself is never saved."""
    file_digest: str = ""
    file_kind: str = ""
    as_classes: bool = False
    explained_class: str | None = None
    as_probability: bool = False
    """For a regression with a link, as its prediction."""
    budget: int = 1024
    examined: str | None = None
    """The column whose effect is plotted."""
    row: Annotated[int, msgspec.Meta(ge=1)] = 1
    editable: tuple[str, ...] | None = None
    changes: Changes = field(default_factory=dict)
    """To that row, by column. None is a missing value."""
    other_changes: Mapping[str, Changes] = field(default_factory=dict)
    """By the number of the row."""
    pair: tuple[str, ...] = ()
    group: str | None = None
    row_id: str | None = None
    """None finds a column of IDs, and an empty name asks for none."""
    all_rows: bool = False

    @classmethod
    def first(cls) -> Self:
        return replace(super().first(), as_probability=True)

    def afresh(self, data: Origin) -> Self:
        return replace(
            super().afresh(data),
            explained_class=None,
            row=1,
            editable=None,
            other_changes={},
            as_classes=False,
            all_rows=False,
        )

    def with_data(self, data: Origin) -> Self:
        """In another file, the edited row's number belongs to another record."""
        setup = super().with_data(data)
        return (
            setup if data.is_same_table(self.data) else replace(setup, changes={}, other_changes={})
        )

    def with_columns(self, rename: Rename) -> Self:
        changes = ((rename(name), value) for name, value in self.changes.items())
        return replace(
            super().with_columns(rename),
            examined=self.examined and rename(self.examined),
            editable=None if self.editable is None else renamed(self.editable, rename),
            changes={name: value for name, value in changes if name},
            pair=renamed(self.pair, rename),
            group=self.group and rename(self.group),
            row_id=self.row_id and rename(self.row_id),
        )

    @property
    def is_trained(self) -> bool:
        return self.kind not in ("file", "values")

    def with_kind(self, kind: Kind) -> Self:
        """A model's file is no table of values, but waits while a trained model is tried."""
        is_other_file = kind in ("file", "values") and self.file_kind not in ("", kind)
        setup = replace(self, file_name="", file_digest="") if is_other_file else self
        return replace(
            setup, kind=kind, file_kind=kind if kind in ("file", "values") else self.file_kind
        )

    def with_target(self, target: str) -> Self:
        return self if target == self.target else replace(self, target=target, as_classes=False)

    def with_row(self, row: int) -> Self:
        """Each row keeps its own changes."""
        others = {**self.other_changes, str(self.row): self.changes}
        changes = others.pop(str(row), {})
        return replace(
            self, row=row, changes=changes, other_changes={n: c for n, c in others.items() if c}
        )

    @property
    def task(self) -> tuple[object, ...]:
        """What the model, or the values, depend on besides the table."""
        if self.is_trained:
            return self.kind, self.target, self.predictors, self.as_classes
        return self.kind, self.file_name, self.file_digest, self.predictors

    @property
    def reserved(self) -> set[str | None]:
        return super().reserved if self.is_trained else set()

    def check_required(self, data: Table) -> None:
        if self.is_trained:
            super().check_required(data)

    def gone(self, data: Table) -> list[str]:
        return super().gone(data) if self.is_trained else []

    def left_out(self, data: Table) -> list[str]:
        return super().left_out(data) if self.is_trained else []

    def in_effect(self, data: Table) -> Self:
        """The target may still group or name the rows."""
        present = self.with_columns(lambda name: name if name in data.kinds else None)
        if not self.is_trained:
            return present
        return replace(super().in_effect(data), group=present.group, row_id=present.row_id)

    def id_column(self, data: Table) -> str | None:
        if self.row_id is None:
            return next((name for name, kind in data.kinds.items() if kind == "ID"), None)
        return self.row_id if self.row_id in data.kinds else None

    def own_row(self, features: pd.DataFrame) -> pd.DataFrame:
        """The nearest that there is."""
        return features.iloc[[min(features.index.searchsorted(self.row), len(features) - 1)]]

    def changed_row(self, features: pd.DataFrame) -> pd.DataFrame:
        """A change of the wrong type, as after a column is read differently, is passed over."""
        row = self.own_row(features).copy()
        for name, value in self.changes.items() if self.kind != "values" else ():
            if name in row and (
                value is None or isinstance(value, str) != is_numeric(features[name])
            ):
                row[name] = pd.Series(
                    [np.nan if value is None else value], row.index, row[name].dtype
                )
        return row


SETUP = ModelSetup
