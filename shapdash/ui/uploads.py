"""An uploaded file, or several that are stacked, and what the user has said about them."""

import weakref
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self
from uuid import uuid4

from shapdash.errors import InputError
from shapdash.notes import Choice
from shapdash.tables.cells.spreadsheets import is_workbook, sheet_names
from shapdash.tables.file_table import ALL_SHEETS, FIRST_TABLE, ReadOptions
from shapdash.tables.origin import Origin, applies_to, columns_named, joint_digest
from shapdash.tables.questions import combine, combined
from shapdash.tables.stack.files import File, joint_name, named_apart
from shapdash.tables.stack.matching import are_alike
from shapdash.words import name_key

_ANY_SHEET = ("sheet", "encoding", "separator", "decimal")
_WITH_THE_SAME_COLUMNS = ("sheet", "hidden_rows", "stack_as", "repeated_rows")
"""What a file takes over from the one before, if it turns out to be a later version of it."""
Made = tuple[Choice, tuple[str, ...] | None]
"""A choice, and the sheets that it was made on, if it was made on any."""


@dataclass(eq=False)
class Upload:
    """A file's bytes and the choices about reading it, held in the session and nowhere else."""

    name: str
    data: bytes = field(repr=False)
    """Those of the first file, if there are several."""
    files: Sequence[File] = field(default=(), repr=False)
    made: list[Made] = field(default_factory=list)
    version: str = field(default_factory=lambda: uuid4().hex)
    """Part of every control's key, so that all start afresh from the choices."""
    sheets_read: tuple[str, ...] | None = None
    columns: Collection[str] = ()
    """As last read."""
    file_options: type[ReadOptions] = ReadOptions
    """Declares what can be chosen about it on the page that took it."""
    is_unknown: bool = False
    """Until it has been read, it may or may not be the table that the setup is about."""
    is_stacked_unasked: bool = False
    """Whether its last file was added to the others only on account of its name."""
    earlier_columns: Collection[str] = ()
    """Until it has been read, those of the file whose choices it holds on trial."""

    def __post_init__(self) -> None:
        self.files = self.files or [File(self.name, self.data)]

    @classmethod
    def of(cls, files: Sequence[File]) -> Self:
        """Take one file, or several to be stacked."""
        files = named_apart(files)
        return cls(joint_name(files), files[0].data, files)

    @property
    def size(self) -> int:
        """The bytes in all its files."""
        return sum(len(file.data) for file in self.files)

    @cached_property
    def digest(self) -> str:
        """The hash by which a saved setup knows this very file."""
        return joint_digest(self.files)

    @cached_property
    def sheets(self) -> list[str]:
        """The names of the sheets that each of its workbooks has. Other files have none."""
        try:
            books = [sheet_names(file.data) for file in self.files if is_workbook(file.data)]
        except InputError:
            return []  # reading the file gives the message
        return [name for name in books[0] if all(name in book for book in books)] if books else []

    @property
    def choices(self) -> list[Choice]:
        """The choices in force. One about an absent sheet or column waits for its return."""
        return [
            choice
            for choice, sheet in self.made
            if (
                sheet in (None, self.sheets_read)
                or not choice.options.keys().isdisjoint(_ANY_SHEET)
            )
            and applies_to(choice, self.columns, self.file_options)
        ]

    @property
    def options(self) -> dict[str, Any]:
        """The choices in force, merged into the reader's options."""
        return combined(self.choices)

    @property
    def origin(self) -> Origin:
        """What a setup records of this file: its name, digest and options, but no data."""
        return Origin.of(self.files, self.digest, self.options)

    def inherit(self, earlier: Origin, *, is_expected: bool, columns: Collection[str] = ()) -> None:
        """Repeat the choices about an earlier file, but never a sheet that this one lacks.

        A file that was not expected gets only some. It keeps them if it has the earlier `columns`.
        """
        if earlier.digest == self.digest:
            is_expected = True
        choices = earlier.choices_for(self.digest, self.file_options)
        if not self._has_sheets(earlier.options.get("sheet")):
            choices = [choice for choice in choices if "sheet" not in choice.options]
            is_expected = False
        if not is_expected:
            choices = [
                choice
                for choice in choices
                if columns_named(choice, self.file_options)
                or (columns and not choice.options.keys().isdisjoint(_WITH_THE_SAME_COLUMNS))
            ]
        self.made = [(choice, None) for choice in choices]
        self.is_unknown = not is_expected
        self.earlier_columns = columns if choices and not is_expected else ()

    def _has_sheets(self, wanted: Any) -> bool:
        if wanted in (None, ALL_SHEETS, FIRST_TABLE):
            return True
        names = wanted if isinstance(wanted, list | tuple) else [wanted]
        return {name_key(name) for name in names} <= set(map(name_key, self.sheets))

    def end_trial(self, columns: Collection[str]) -> bool:
        """Drop the inherited choices unless the columns are much as they were. Tell if it did."""
        earlier, self.earlier_columns = self.earlier_columns, ()
        if not earlier or are_alike(earlier, columns):
            return False
        self.restore([])
        return True

    def choose(self, choice: Choice) -> None:
        """Add a choice, in place of any earlier one about the same thing."""
        for earlier in self.choices:
            if combined([earlier, choice]) == combined([choice]):
                self.undo(earlier)
        if combine({}, choice.options):
            self.made.append((choice, self.sheets_read))
        self.version = uuid4().hex

    def undo(self, choice: Choice) -> None:
        """Take one choice back, and leave those made before and after it."""
        self.restore([made for made in self.made if made[0] is not choice])

    def restore(self, made: list[Made]) -> None:
        """Replace all the choices, and start the file's controls afresh."""
        self.made = list(made)
        self.version = uuid4().hex


def weakly(method: Callable[[Choice], None]) -> Callable[[Choice], None]:
    """Wrap a method as a callback that does not keep its upload alive.

    Streamlit keeps the callbacks of replaced controls, and they must not keep a file.
    """
    reference = weakref.WeakMethod(method)

    def call(choice: Choice) -> None:
        alive = reference()
        if alive:
            alive(choice)

    return call
