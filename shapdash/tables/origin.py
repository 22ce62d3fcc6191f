"""Where a table came from, and which choices about one file hold for the next."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeAlias

from shapdash.notes import Choice, Note
from shapdash.options import columns_in, declared
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.stack.files import File, joint_name
from shapdash.words import listing, quoted_listing

ExampleName: TypeAlias = Literal[
    "",
    "hotel_survey",
    "diabetes",
    "correlated",
    "customer_survey",
    "staff_pay",
    "season",
    "shop",
    "outdoor_orders",
    "visits",
]


@dataclass(frozen=True)
class Origin:
    """A file and the user's choices about it, or an example, or neither."""

    file_name: str = ""
    """For several files, a few words that name them."""
    digest: str = ""
    """Tells whether a later file is the same one."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those of `ReadOptions`, or of an analysis's subclass of it, that the user chose."""
    example: ExampleName = ""
    """A function in `shapdash.examples.datasets`."""
    correlation: float | None = None
    """For the example of that name."""
    file_names: tuple[str, ...] | None = None
    """Only if several files are stacked."""

    @classmethod
    def of(cls, files: Sequence[File], digest: str, options: Mapping[str, Any]) -> Self:
        """Record the names of one file or several."""
        names = tuple(file.name for file in files)
        return cls(joint_name(files), digest, options, file_names=names if names[1:] else None)

    def __post_init__(self) -> None:
        if self.example == "correlated" and not 0 <= (self.correlation or 0) <= 0.99:
            raise ValueError("the correlation should be from 0 to 0.99")

    @property
    def example_options(self) -> dict[str, Any]:
        """The arguments of the example's function."""
        return {"correlation": self.correlation} if self.example == "correlated" else {}

    def is_same_table(self, other: "Origin") -> bool:
        """Tell whether both are the same example, or the same bytes."""
        return (self.example, self.digest) == (other.example, other.digest)

    def choices_for(self, digest: str, file_options: type[ReadOptions]) -> list[Choice]:
        """List the choices that hold for a file with this digest, by option and column."""
        choices = []
        for name, value in self.options.items():
            if digest != self.digest and declared(file_options)[name].for_one_file:
                continue
            parts = [{k: v} for k, v in value.items()] if isinstance(value, dict) else [value]
            choices += [Choice(_label(name, part), {name: part}) for part in parts]
        return choices

    def notes_for(self, digest: str) -> list[Note]:
        """Say which rows `choices_for` leaves out."""
        rows = sorted(
            {*(self.options.get("skip_rows") or ()), *(self.options.get("keep_rows") or ())}
        )
        if digest == self.digest or not rows:
            return []
        sentence = (
            "This is not the file that the setup was made with, so its choices about row numbers "
            f"({listing(rows)}) are not repeated."
        )
        return [Note(sentence, "layout")]


def digest_of(data: bytes) -> str:
    """Fingerprint a file."""
    return hashlib.sha256(data).hexdigest()[:32]


def joint_digest(files: Sequence[File]) -> str:
    """Fingerprint one file, or several in their order."""
    digests = [digest_of(file.data) for file in files]
    return digests[0] if len(files) == 1 else digest_of("".join(digests).encode())


def waiting_notes(choices: Iterable[Choice]) -> list[Note]:
    """Name the choices about columns that a file does not have."""
    labels = [choice.label for choice in choices]
    if not labels:
        return []
    sentence = f"Not repeated, since the column has gone: {quoted_listing(labels, 30)}."
    return [Note(sentence, "layout")]


def columns_named(choice: Choice, file_options: type[ReadOptions]) -> list[str]:
    """List the columns that a choice about a file names."""
    options = declared(file_options)
    return [
        column
        for name, value in choice.options.items()
        if name in options
        for column in columns_in(options[name], value)
    ]


def applies_to(choice: Choice, columns: Collection[str], file_options: type[ReadOptions]) -> bool:
    """Tell whether a table has every column that a choice names."""
    return all(name in columns for name in columns_named(choice, file_options))


def _label(name: str, value: object) -> str:
    option = name.replace("_", " ").capitalize()
    if isinstance(value, dict):
        ((column, value),) = value.items()
        return f"{column}: {option} {_text(value)}"
    return f"{option}: {_text(value)}"


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return listing(value) or "nothing"
    return str(value)
