"""Declaring an option once.

An option is a field of a dataclass, made by `option`. Its flag (`cli/flags.py`), its line among
the settings, its saved form, the cache key (`saved/setup.py`) and the exported code
(`reports/code.py`) all follow from that declaration and the field's type.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, IntEnum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Any, Generic, TypeVar, Union, get_args, get_origin, get_type_hints

from shapdash.errors import InputError
from shapdash.words import listing

Member = TypeVar("Member")
Rename = Callable[[Any], Any]
"""Gives a column's new name, or None to leave the column out."""


class Affects(IntEnum):
    """The earliest step that has to be repeated when an option changes."""

    PREPARATION = auto()
    """The slow part of `resolve`, such as scoring answers or training a model."""
    ANSWER = auto()
    VIEW = auto()
    """Only the report, as with the row that a tab shows."""


PREPARATION, ANSWER, VIEW = Affects


@dataclass(frozen=True)
class Group(Generic[Member]):
    """A named list, such as columns that play as one, or a bloc of parties."""

    name: str
    members: tuple[Member, ...]


class Shape(Enum):
    """How an option's value is built, going by the type of its field."""

    ONE = auto()
    LIST = auto()
    PAIRS = auto()
    GROUPS = auto()
    BY_NAME = auto()


@dataclass(frozen=True, kw_only=True)
class Option:
    """All that is declared about an option. `declared` adds its name and type."""

    affects: Affects
    help: str
    default: Any
    column: str = ""
    """If it names columns, their role in a message, such as "the target"."""
    is_essential: bool = False
    """Whether a saved setup cannot be repeated once that column has gone."""
    may_be_empty: bool = False
    """Whether an empty name asks for no column, where None would leave the choice open."""
    for_all_columns: bool = False
    """Whether a value that is given without a column holds for every column."""
    for_one_file: bool = False
    """Whether it holds only in the very file that it was chosen for, as row numbers do."""
    label: str = ""
    """Its line among a report's settings. Without a label it has none."""
    titles: Mapping[Any, str] | None = None
    """The values that it can take, each in words."""
    write: Callable[[Any], str] | None = None
    """Puts its value in words, where the usual way will not do."""
    flag: str | None = ""
    """By default, its name with dashes. None gives it no flag."""
    metavar: str | None = None
    read: Callable[[str], Any] | None = None
    """Reads the text after its flag, where its type does not say how."""
    takes_several: bool = False
    """Whether several values may follow its flag, with spaces between them."""
    flag_for_none: tuple[str, str] | None = None
    """A further flag that gives it an empty list, and that flag's help."""
    is_required: bool = False
    """Whether the command cannot run without its flag."""
    name: str = ""
    hint: Any = None
    """The field's type, less any None."""

    @property
    def shape(self) -> Shape:
        """Tell how its value is built."""
        return _shape_of(self.hint)

    @property
    def item_hint(self) -> Any:
        """Give the type of each item of a list, or of each value by name."""
        return get_args(self.hint)[1 if self.shape is Shape.BY_NAME else 0]

    @property
    def lists_by_name(self) -> bool:
        """Tell whether it has a list for each name."""
        return self.shape is Shape.BY_NAME and _shape_of(self.item_hint) is Shape.LIST


def option(default: Any, affects: Affects, help: str, **details: Any) -> Any:
    """Declare a field as an option. None, as a default, means "work it out".

    `details` are fields of `Option`.
    """
    metadata = {"option": Option(affects=affects, help=help, default=default, **details)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def declared(holder: type) -> dict[str, Option]:
    """List the options of a dataclass, by name."""
    return _read_declarations(holder)


@cache
def _read_declarations(holder: type) -> dict[str, Option]:
    hints = get_type_hints(holder)
    options = {}
    for member in fields(holder):
        if "option" in member.metadata:
            found: Option = member.metadata["option"]
            flag = f"--{member.name.replace('_', '-')}" if found.flag == "" else found.flag
            hint = _without_none(hints[member.name])
            options[member.name] = replace(found, name=member.name, hint=hint, flag=flag)
    return options


def _without_none(hint: Any) -> Any:
    """Take the first type of a union, which is the usual one."""
    if get_origin(hint) in (Union, UnionType):
        return next(part for part in get_args(hint) if part is not NoneType)
    return hint


def _shape_of(hint: Any) -> Shape:
    if get_origin(hint) is Mapping:
        return Shape.BY_NAME
    if get_origin(hint) not in (tuple, Sequence):
        return Shape.ONE
    item = get_origin(get_args(hint)[0])
    return {Group: Shape.GROUPS, tuple: Shape.PAIRS}.get(item, Shape.LIST)


def from_keyword(option: Option, value: Any, columns: Iterable[Hashable]) -> Any:
    """Turn a value as Python callers write it into the option's own form."""
    if option.shape is Shape.LIST:
        return _as_tuple(value)
    if option.shape is Shape.PAIRS:
        return tuple(value)
    if option.shape is Shape.ONE:
        return value
    if option.for_all_columns and not isinstance(value, Mapping):
        value = dict.fromkeys(columns, _as_tuple(value))
    if isinstance(value, list | tuple) and not value:
        value = {}
    if not isinstance(value, Mapping):
        raise InputError(f'Give the {option.name} by name, such as {{"Name": ["A", "B"]}}.')
    if option.shape is Shape.GROUPS:
        return tuple(Group(name, _as_tuple(members)) for name, members in value.items())
    if option.lists_by_name:
        return {name: _as_tuple(listed) for name, listed in value.items()}
    return dict(value)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    if value is None:
        return ()
    is_several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(value) if is_several else (value,)


def as_keyword(option: Option, value: Any) -> Any:
    """Turn an option's value into the form that Python callers write."""
    if value is None or option.shape is Shape.ONE or isinstance(value, str):
        return value
    if option.shape is Shape.GROUPS:
        return {group.name: list(group.members) for group in value}
    if option.lists_by_name:
        return {name: list(listed) for name, listed in value.items()}
    return dict(value) if option.shape is Shape.BY_NAME else list(value)


def in_words(option: Option, value: Any) -> str:
    """Write an option's value for a reader. Nothing is written for none, zero or off."""
    if option.write:
        return option.write(value)
    if option.titles:
        return option.titles.get(value, "")
    if option.shape is Shape.ONE:
        is_off = value is None or (value == 0 and not option.column)
        return "" if is_off else "yes" if value is True else str(value)
    if option.shape is Shape.LIST:
        return listing(value or (), 500)
    if option.shape is Shape.PAIRS:
        return "; ".join(map(listing, value))
    by_name = as_keyword(option, value).items()
    return "; ".join(f"{name}: {listing(_as_tuple(part), 500)}" for name, part in by_name if part)


def with_columns(option: Option, value: Any, rename: Rename, *, keep_empty: bool = True) -> Any:
    """Rename the columns in an option's value. An empty name usually stands for no column."""

    def new_name(name: Any) -> Any:
        is_empty = isinstance(name, str) and not name
        return name if is_empty and keep_empty else rename(name)

    def new_names(names: Iterable[Any]) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(name for name in map(new_name, names) if name is not None))

    if value is None or not option.column:
        return value
    if option.shape is Shape.ONE or isinstance(value, str):
        return new_name(value)
    if option.shape is Shape.GROUPS:
        return tuple(Group(group.name, new_names(group.members)) for group in value)
    if option.shape is Shape.BY_NAME:
        renamed = {new_name(name): part for name, part in value.items()}
        renamed.pop(None, None)
        return renamed
    return new_names(value)


def columns_in(option: Option, value: Any) -> list[Any]:
    """List the columns that an option's value names."""
    names: list[Any] = []
    with_columns(option, value, names.append)
    return names
