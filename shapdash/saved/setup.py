"""Everything that the user chose for one analysis."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache, partial
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar, get_type_hints

import msgspec
import pandas as pd

from shapdash import options
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.examples import RECORDS, TABLES
from shapdash.notes import Note, Options
from shapdash.options import ANSWER, PREPARATION, VIEW, Affects, Option, Rename, declared
from shapdash.tables.file_table import FIRST_TABLE, ReadOptions
from shapdash.tables.origin import Origin
from shapdash.tables.questions import combine
from shapdash.tables.table import Table
from shapdash.words import listing, name_key

VERSION = 3
"""Of the saved form. docs/saved-setups.md says how the earlier ones differ."""
Document: TypeAlias = dict[str, Any]
Number: TypeAlias = int | Annotated[float, msgspec.Meta(gt=-1e100, lt=1e100)]
Schema = TypeVar("Schema")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_EDITED = "Edited by you."
_FILE_EDITED = ", edited by you"


def unsaved(default: Any, **details: Any) -> Any:
    """Declare a field that is left out of the saved form, or that its class writes by hand."""
    if isinstance(default, dict):
        return field(default_factory=dict, metadata={"is_saved": False}, **details)
    return field(default=default, metadata={"is_saved": False}, **details)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """The user's choices, and nothing that was guessed. None means "work it out".

    The page, the command, Python, a saved file, a link and Undo all work from it.
    """

    FORMAT: ClassVar[str]
    FILE_OPTIONS: ClassVar[type[ReadOptions]] = ReadOptions
    """Declares the choices about its file, which are kept in `data.options`."""

    data: Origin = field(default_factory=Origin)
    is_stated: bool = unsaved(False)
    """Whether it was just written out, as flags or keywords.

    A choice that cannot be used is then an error. A page or a saved setup may remember choices
    from another table, and those are passed over.
    """
    attachment: Any = unsaved(None, repr=False)
    """What it works on besides a table: a model's file, or an object that Python passed in."""

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any], columns: Collection[Any] = ()) -> Self:
        """Build a stated setup from those of the keywords that are its options, and not None."""
        chosen = {
            name: options.from_keyword(option, keywords[name], columns)
            for name, option in declared(cls).items()
            if keywords.get(name) is not None
        }
        return cls(**chosen, is_stated=True)

    @property
    def needs_file(self) -> bool:
        """Whether its numbers are in a file that it does not hold."""
        return bool(self.data.file_name)

    @property
    def attachment_name(self) -> str:
        """The name of the further file that it needs, if any."""
        return ""

    @property
    def attachment_digest(self) -> str:
        """The fingerprint of that file."""
        return ""

    @property
    def title(self) -> str:
        """A few words by which the user knows it among their recent work."""
        example = (TABLES | RECORDS).get(self.data.example)
        return example.title if example else self.data.file_name

    def with_data(self, data: Origin) -> Self:
        """Move to the same table, or to a later version of it."""
        return replace(self, data=data)

    def with_options(self, choices: Options) -> Self:
        """Add a reply or a correction. Values that are given by column add to those that it has."""
        own = declared(type(self))
        changes: dict[str, Any] = {}
        for name in choices.keys() & own.keys():
            value = options.from_keyword(own[name], choices[name], ())
            changes[name] = {**getattr(self, name), **value} if isinstance(value, dict) else value
        about_file = {name: value for name, value in choices.items() if name not in own}
        data = replace(self.data, options=combine(self.data.options, about_file))
        return replace(self, **changes, data=data if about_file else self.data)

    def chosen(self) -> list[tuple[Option, Any]]:
        """Pair each of its options with its value."""
        return [(option, getattr(self, name)) for name, option in declared(type(self)).items()]

    def key(self, step: Affects = ANSWER) -> tuple[object, ...]:
        """Collect all that a step depends on. Equal keys give equal outcomes."""
        affects = {option.name: option.affects for option, _ in self.chosen()}
        return tuple(
            getattr(self, member.name)
            for member in fields(self)
            if member.compare and affects.get(member.name, PREPARATION) <= step
        )

    def with_view_of(self, other: "Setup") -> Self:
        """Take over another setup's choices that change only the report."""
        view = {option.name: value for option, value in other.chosen() if option.affects is VIEW}
        return replace(self, **view)

    def remembering(self, table: Table | None) -> Self:
        """Add what a later file has to be checked against, such as this table's scales."""
        return self

    def matched_to(self, table: Table | None) -> tuple[Self, list[Note]]:
        """Follow its columns into a later file in which they have other names, and say so."""
        return self, []

    def with_columns_of(self, resolved: Self) -> Self:
        """Adopt the columns that `resolve` chose, so that a later file gets the same analysis."""
        guessed = {
            option.name: getattr(resolved, option.name)
            for option, value in self.chosen()
            if option.column and value is None
        }
        return replace(self, **guessed)

    def settings(self, without: Collection[str] = ()) -> dict[str, str]:
        """Write a line for each option that has a label and is in use."""
        lines = {
            option.label: options.in_words(option, value)
            for option, value in self.chosen()
            if option.label and option.name not in without
        }
        return {label: words for label, words in lines.items() if words}

    @property
    def columns(self) -> list[str]:
        """The columns that it names."""
        names = (n for option, value in self.chosen() for n in options.columns_in(option, value))
        return list(dict.fromkeys(names))

    def with_columns(self, rename: Rename) -> Self:
        """Rename, or leave out, the columns that it names."""
        renamed = {
            option.name: options.with_columns(option, value, rename)
            for option, value in self.chosen()
            if option.column
        }
        return replace(self, **renamed)

    def named_as(self, frame: pd.DataFrame) -> Self:
        """Spell its columns as the table does. A stated column has to be there."""
        if not self.is_stated:
            by_key = {name_key(name): name for name in frame.columns}
            return self.with_columns(lambda n: n if n in frame else by_key.get(name_key(n), n))
        found = {
            option.name: options.with_columns(
                option,
                value,
                partial(find_column, frame, role=option.column),
                keep_empty=option.may_be_empty,
            )
            for option, value in self.chosen()
            if option.column
        }
        return replace(self, **found)

    def to_document(self) -> Document:
        """Write its saved form. Defaults are written too, since a release may change them."""
        names = _schema_of(type(self)).__struct_fields__
        document: Document = msgspec.to_builtins({name: getattr(self, name) for name in names})
        return document | {"data": _written(self.data)}

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """Open a saved form of any version, or raise `InputError`."""
        if document["version"] < VERSION:
            document = cls.upgraded(_reading_as_before(document))
        saved = msgspec.structs.asdict(validated(document, _schema_of(cls)))
        origin: Origin = saved["data"]
        validated(dict(origin.options), _schema_of(cls.FILE_OPTIONS))
        known = {n: v for n, v in origin.options.items() if n in declared(cls.FILE_OPTIONS)}
        saved["data"] = replace(origin, options=known)
        return cls(**saved)

    @classmethod
    def upgraded(cls, document: Document) -> Document:
        """Rewrite a document of version 1 or 2, so that it means what it meant then.

        It has not been checked yet, so any field may hold anything.
        """
        return document


@dataclass(frozen=True, kw_only=True)
class GameSetup(Setup):
    """A game that can be typed in, so that what it was loaded from may no longer be true of it."""

    example: str = ""
    """The title of the example that it began as."""
    source: str = ""
    """Where that example's figures come from."""
    original: tuple[object, object] = unsaved((None, None), compare=False, repr=False)
    """Its `figures` when it was loaded."""

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names."""
        raise NotImplementedError

    @property
    def figures(self) -> tuple[object, object]:
        """The names and numbers, and whatever else a source vouches for."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        """The example that it is, its first members, or else its file."""
        if self.is_example:
            return self.example
        return listing(self.names, 3) or self.data.file_name or "no names yet"

    def as_loaded(self) -> Self:
        """Take its present figures as the original ones."""
        return replace(self, original=self.figures)

    @property
    def is_edited(self) -> bool:
        """Whether anything that its source vouches for has changed."""
        return self.figures != self.original

    @property
    def has_new_numbers(self) -> bool:
        """Whether its names or numbers have changed."""
        return self.figures[0] != self.original[0]

    @property
    def is_example(self) -> bool:
        """Whether it is an example, as it came."""
        return bool(self.example) and not self.is_edited

    @property
    def source_line(self) -> str:
        """Where its figures come from. A source must not vouch for those that the user changed."""
        if self.source and self.is_edited and not self.source.startswith(_EDITED):
            return f"{_EDITED} About the original: {self.source}"
        return self.source or self._true_origin.file_name

    @property
    def _true_origin(self) -> Origin:
        """A file whose numbers have been edited is no longer where they come from."""
        if self.data.file_name and self.has_new_numbers:
            name = self.data.file_name.removesuffix(_FILE_EDITED) + _FILE_EDITED
            return replace(self.data, file_name=name)
        return self.data

    def saved_source(self) -> Document:
        """Write those claims about where it came from that still hold."""
        return {
            "example": self.example if self.is_example else "",
            "source": self.source_line if self.source else "",
            "data": _written(self._true_origin),
        }


def _reading_as_before(document: Document) -> Document:
    """Spell out that versions 1 and 2 read one sheet of a workbook, with any hidden rows."""
    data = document.get("data")
    if not isinstance(data, dict) or not isinstance(data.get("options", {}), dict):
        return document
    if not str(data.get("file_name")).lower().endswith(_WORKBOOKS):
        return document
    options = {"sheet": FIRST_TABLE, "hidden_rows": True} | data.get("options", {})
    return document | {"data": data | {"options": options}}


def _written(origin: Origin) -> Document:
    """Write the parts of an origin that are in use."""
    parts = msgspec.to_builtins(origin)
    return {name: value for name, value in parts.items() if value not in ("", {}, None)}


def _schema_of(holder: type) -> Any:
    """Give the msgspec type that checks the saved fields of a dataclass."""
    return _build_schema(holder)


@cache
def _build_schema(holder: type) -> Any:
    hints = get_type_hints(holder, include_extras=True)
    saved = []
    for member in fields(holder):
        if member.metadata.get("is_saved", True):
            default = member.default
            if member.default_factory is not MISSING:
                default = msgspec.field(default_factory=member.default_factory)
            saved.append((member.name, hints[member.name], default))
    return msgspec.defstruct(holder.__name__, saved, kw_only=True)


def validated(document: Document, schema: type[Schema]) -> Schema:
    """Check a document against a type, and convert it."""
    try:
        return msgspec.json.decode(json.dumps(document), type=schema)
    except msgspec.DecodeError as error:
        raise damaged(problem_in(error)) from error


def problem_in(error: msgspec.DecodeError) -> str:
    """Put a schema's complaint into words, without its markup."""
    return str(error).replace("`$.", "`").replace("`", "")


def damaged(problem: str) -> InputError:
    """Make the error for a saved setup that cannot be opened."""
    return InputError(f"The saved setup is damaged: {problem}.")


def tidy_number(value: float) -> float:
    """Turn 45.0 into 45, so that it is written without a point."""
    is_whole = math.isfinite(value) and value == int(value) and abs(value) < 1e15
    return int(value) if is_whole else value
