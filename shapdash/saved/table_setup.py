"""What the analyses of a table have in common: a target, and the columns that explain it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

from shapdash.errors import InputError
from shapdash.examples import TABLES
from shapdash.saved.setup import Document, Setup, damaged, document_of, validated
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table
from shapdash.words import name_key, quoted, quoted_listing, verb

Rename = Callable[[str], str | None]
"""Gives a column's new name, or None to leave it out."""


@dataclass(frozen=True, kw_only=True)
class TableSetup(Setup):
    """It may name columns that cannot be used just now, so that they return when they can."""

    target: str = ""
    predictors: tuple[str, ...] | None = None
    automatic: tuple[str, ...] = ()
    """Which of those two follow the table, since the user has not chosen. Never saved."""

    @classmethod
    def first(cls) -> Self:
        return cls().afresh(TABLES["diabetes"].origin)

    def afresh(self, data: Origin) -> Self:
        """For another table: only the choices that name no column are kept."""
        return replace(
            self.with_columns(lambda _: None),
            data=data,
            predictors=None,
            automatic=("target", "predictors"),
        )

    def with_columns(self, rename: Rename) -> Self:
        """Subclasses extend this to each of their fields that names a column."""
        predictors = None if self.predictors is None else renamed(self.predictors, rename)
        return replace(self, target=rename(self.target) or "", predictors=predictors)

    def with_data(self, data: Origin) -> Self:
        """For the same table, or a later version of it."""
        return replace(self, data=data)

    def with_target(self, target: str) -> Self:
        return replace(self, target=target)

    @property
    def reserved(self) -> set[str | None]:
        """The columns that have another role than predictor."""
        return {self.target}

    def with_predictors(self, predictors: tuple[str, ...]) -> Self:
        return replace(self, predictors=predictors, automatic=())

    def named_as(self, data: Table) -> Self:
        """With columns in the table's own case and spacing."""
        by_key = {name_key(name): name for name in data.kinds}
        return self.with_columns(lambda n: n if n in data.kinds else by_key.get(name_key(n), n))

    def fitted(self, data: Table) -> Self:
        """Named as in the table, and with what is automatic filled in."""
        setup = self.named_as(data)
        if "target" in self.automatic:
            setup = replace(setup, target=data.evident_target)
        if "predictors" in self.automatic or setup.predictors is None:
            setup = replace(setup, predictors=data.default_predictors(setup.target))
        return setup

    @property
    def columns(self) -> list[str]:
        names: list[str] = []
        self.with_columns(names.append)
        return [name for name in dict.fromkeys(names) if name]

    @property
    def required(self) -> dict[str, str | None]:
        """By role, the columns without which it would be another analysis altogether."""
        return {"target": self.target}

    def check_required(self, data: Table) -> None:
        if not self.target:
            raise InputError(
                "This setup has no target yet. Choose what to explain, and save it again."
            )
        for role, name in self.required.items():
            if name is not None and name not in data.kinds:
                raise InputError(
                    f"{quoted(data.name)} has no column {quoted(name)}, which this setup uses as "
                    f"its {role}."
                )

    def gone(self, data: Table) -> list[str]:
        """A warning that names the columns which the table does not have, if there are any."""
        if not (names := [name for name in self.columns if name not in data.kinds]):
            return []
        return [
            f"{quoted(data.name)} has no {verb(len(names), 'column', 'columns')} "
            f"{quoted_listing(names, 30)}, so the analysis goes without "
            f"{verb(len(names), 'it', 'them')}."
        ]

    def in_effect(self, data: Table) -> Self:
        """Without the columns that have gone, or that are the target."""
        self.check_required(data)
        usable = data.kinds.keys() - {self.target}
        setup = self.with_columns(lambda name: name if name in usable else None)
        return replace(setup, target=self.target)

    def left_out(self, data: Table) -> list[str]:
        """A note on each unsuitable column that is not in use."""
        used = self.columns if self.predictors is not None else data.kinds
        notes = data.follow_ups(self.target) | data.unsuitable
        return [note for name, note in notes.items() if name not in used]

    def to_document(self) -> Document:
        return {name: value for name, value in document_of(self).items() if name != "automatic"}

    @classmethod
    def from_document(cls, document: Document) -> Self:
        setup = validated(document | {"automatic": []}, cls)
        if (setup.data.example in TABLES) == bool(setup.data.file_name):
            raise damaged("its data should be either a file or an example table")
        return setup if setup.target else replace(setup, automatic=("target",))


def renamed(names: Iterable[str], rename: Rename) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(rename, names))))
