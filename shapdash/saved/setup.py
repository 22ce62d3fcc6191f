"""Everything that the user chose for one analysis."""

import json
import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar

import msgspec

from shapdash.errors import InputError
from shapdash.tables.origin import Origin

Document: TypeAlias = dict[str, Any]
Number: TypeAlias = int | Annotated[float, msgspec.Meta(gt=-1e100, lt=1e100)]
Schema = TypeVar("Schema")
_EDITED = "Edited by you."
_FILE_EDITED = ", edited by you"


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The page, the command, a saved file, a link, Undo and the Python export all work from it."""

    FORMAT: ClassVar[str]
    data: Origin = field(default_factory=Origin)

    @property
    def needs_file(self) -> bool:
        """Whether its numbers are in a file that it does not hold."""
        return bool(self.data.file_name)

    def to_document(self) -> Document:
        return document_of(self)

    @classmethod
    def from_document(cls, document: Document) -> Self:
        return validated(document, cls)


@dataclass(frozen=True, kw_only=True)
class GameSetup(Setup):
    """A game that can be typed in, so that what it was loaded from may no longer be true of it."""

    example: str = ""
    source: str = ""
    original: tuple[object, object] = field(default=(None, None), compare=False, repr=False)
    """Its `figures` when it was loaded."""

    @property
    def names(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def figures(self) -> tuple[object, object]:
        """The names and numbers, and whatever else a source vouches for."""
        raise NotImplementedError

    def as_loaded(self) -> Self:
        return replace(self, original=self.figures)

    @property
    def is_edited(self) -> bool:
        return self.figures != self.original

    @property
    def has_new_numbers(self) -> bool:
        return self.figures[0] != self.original[0]

    @property
    def is_example(self) -> bool:
        return bool(self.example) and not self.is_edited

    @property
    def credit(self) -> str:
        """A source must not vouch for figures that the user has changed."""
        if self.source and self.is_edited and not self.source.startswith(_EDITED):
            return f"{_EDITED} About the original: {self.source}"
        return self.source or self.saved_origin.file_name

    @property
    def saved_origin(self) -> Origin:
        """A file whose numbers have been edited is no longer where they come from."""
        if self.data.file_name and self.has_new_numbers:
            name = self.data.file_name.removesuffix(_FILE_EDITED) + _FILE_EDITED
            return replace(self.data, file_name=name)
        return self.data


def document_of(value: object) -> Document:
    """Without the parts of `data` that are not in use."""
    document: Document = msgspec.to_builtins(value)
    document["data"] = {k: v for k, v in document["data"].items() if v not in ("", {}, None)}
    return document


def validated(document: Document, schema: type[Schema]) -> Schema:
    try:
        return msgspec.json.decode(json.dumps(document), type=schema)
    except msgspec.DecodeError as error:
        raise damaged(str(error).replace("`$.", "`").replace("`", "")) from error


def damaged(problem: str) -> InputError:
    return InputError(f"The saved setup is damaged: {problem}.")


def tidy_number(value: float) -> float:
    """45.0 is written as 45."""
    is_whole = math.isfinite(value) and value == int(value) and abs(value) < 1e15
    return int(value) if is_whole else value
