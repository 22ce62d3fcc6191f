"""Where a table came from, and which choices about one file hold for the next."""

import hashlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeAlias, TypedDict

import msgspec

from shapdash import limits
from shapdash.columns import Kind
from shapdash.notes import Choice
from shapdash.tables.file_table import BY_COLUMN
from shapdash.words import listing, quoted_listing

_ABOUT_ONE_FILE = ("skip_rows", "keep_rows", "quota", "free_float")
_NAMING_COLUMNS = (
    "names",
    "weights",
    "result",
    "players",
    "minutes",
    "match",
    "controls",
    *BY_COLUMN,
)
ExampleName: TypeAlias = Literal[
    "", "hotel_survey", "diabetes", "correlated", "customer_survey", "season", "shop", "visits"
]
_HeaderRow: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=limits.CELLS)]


class SavedOptions(TypedDict, total=False):
    """The readers' keyword arguments, as a saved document may give them."""

    sheet: str
    header_row: _HeaderRow | list[_HeaderRow]
    label_row: int
    encoding: str
    separator: str
    decimal: Literal[".", ","]
    skip_rows: list[int]
    keep_rows: list[int]
    read_as: dict[str, Kind]
    labels: dict[str, str]
    missing_words: dict[str, list[str]]
    merge_spellings: dict[str, bool]
    fill_down: dict[str, bool]
    names: str
    weights: list[str]
    quota: str
    free_float: float
    log: bool
    result: str
    scoring: Literal["points", "wins", "difference", "goals"]
    goals_first: str
    players: list[str]
    joiner: str
    same_player: dict[str, str]
    minutes: str
    match: list[str] | Literal[""]
    controls: list[str]


@dataclass(frozen=True)
class Origin:
    """A file and the user's choices about it, or an example, or neither."""

    file_name: str = ""
    digest: str = ""
    """Tells whether a later file is the same one."""
    options: SavedOptions = field(default_factory=SavedOptions)
    example: ExampleName = ""
    """A function in `shapdash.examples.datasets`."""
    correlation: float | None = None
    """For the example of that name."""

    @property
    def example_options(self) -> dict[str, Any]:
        return {"correlation": self.correlation} if self.example == "correlated" else {}

    def __post_init__(self) -> None:
        if self.example == "correlated" and not 0 <= (self.correlation or 0) <= 0.99:
            raise ValueError("the correlation should be from 0 to 0.99")

    def is_same_table(self, other: "Origin") -> bool:
        return (self.example, self.digest) == (other.example, other.digest)

    def choices_for(self, digest: str) -> list[Choice]:
        """One for each option and column. Row numbers hold only in the file that they were for."""
        choices = []
        for name, value in self.options.items():
            if digest == self.digest or name not in _ABOUT_ONE_FILE:
                parts = [{k: v} for k, v in value.items()] if isinstance(value, dict) else [value]
                choices += [Choice(_label(name, part), {name: part}) for part in parts]
        return choices

    def notes_for(self, digest: str) -> list[str]:
        """What `choices_for` leaves out."""
        rows = {*self.options.get("skip_rows", ()), *self.options.get("keep_rows", ())}
        if digest == self.digest or not rows:
            return []
        return [
            f"This is not the file that the setup was made with, so its choices about row numbers "
            f"({listing(sorted(rows))}) are not repeated."
        ]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def waiting_notes(choices: Iterable[Choice]) -> list[str]:
    """For choices about columns that a file does not have."""
    if not (labels := [choice.label for choice in choices]):
        return []
    return [f"Not repeated, since the column has gone: {quoted_listing(labels, 30)}."]


def _label(name: str, value: object) -> str:
    option = name.replace("_", " ").capitalize()
    if isinstance(value, dict):
        ((column, value),) = value.items()
        return f"{column}: {option} {_text(value)}"
    return f"{option}: {_text(value)}"


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return listing(value) or "nothing" if isinstance(value, list) else str(value)


def columns_named(choice: Choice) -> Iterator[str]:
    for value in filter(None, map(choice.options.get, _NAMING_COLUMNS)):
        yield from [value] if isinstance(value, str) else value


def applies_to(choice: Choice, columns: Collection[str]) -> bool:
    return all(name in columns for name in columns_named(choice))
