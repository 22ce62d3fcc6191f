"""An uploaded file, and what the user has said about it."""

import weakref
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

from shapdash.errors import InputError
from shapdash.notes import Choice
from shapdash.tables.cells.spreadsheets import is_workbook, sheet_names
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.origin import Origin, applies_to, columns_named, digest_of
from shapdash.tables.questions import combine, combined

_ANY_SHEET = ("sheet", "encoding", "separator", "decimal")


@dataclass(eq=False)
class Upload:
    """A file's bytes and the choices about reading it, held in the session and nowhere else."""

    name: str
    data: bytes = field(repr=False)
    made: list[tuple[Choice, str | None]] = field(default_factory=list)
    """Each choice, and the sheet that it was made on, if it was made on one."""
    version: str = field(default_factory=lambda: uuid4().hex)
    """Part of every control's key, so that all start afresh from the choices."""
    sheet: str | None = None
    columns: Collection[str] = ()
    """As last read."""
    file_options: type[ReadOptions] = ReadOptions
    """Declares what can be chosen about it on the page that took it."""
    is_unknown: bool = False
    """Until it has been read, it may or may not be the table that the setup is about."""

    @cached_property
    def digest(self) -> str:
        """The hash by which a saved setup knows this very file."""
        return digest_of(self.data)

    @cached_property
    def sheets(self) -> list[str]:
        """The names of a workbook's sheets. Any other file has none."""
        try:
            return sheet_names(self.data) if is_workbook(self.data) else []
        except InputError:
            return []  # reading the file gives the message

    @property
    def choices(self) -> list[Choice]:
        """The choices in force. One about an absent sheet or column waits for its return."""
        return [
            choice
            for choice, sheet in self.made
            if (sheet in (None, self.sheet) or next(iter(choice.options)) in _ANY_SHEET)
            and applies_to(choice, self.columns, self.file_options)
        ]

    @property
    def options(self) -> dict[str, Any]:
        """The choices in force, merged into the reader's options."""
        return combined(self.choices)

    @property
    def origin(self) -> Origin:
        """What a setup records of this file: its name, digest and options, but no data."""
        return Origin(self.name, self.digest, self.options)

    def inherit(self, earlier: Origin, *, is_expected: bool) -> None:
        """Repeat the choices about an earlier file; for a stranger, just those about columns."""
        if earlier.digest == self.digest:
            is_expected = True
        choices = earlier.choices_for(self.digest, self.file_options)
        if not is_expected:
            choices = [choice for choice in choices if columns_named(choice, self.file_options)]
        self.made = [(choice, None) for choice in choices]
        self.is_unknown = not is_expected

    def choose(self, choice: Choice) -> None:
        """Add a choice, in place of any earlier one about the same thing."""
        for earlier in self.choices:
            if combined([earlier, choice]) == combined([choice]):
                self.undo(earlier)
        if combine({}, choice.options):
            self.made.append((choice, self.sheet))
        self.version = uuid4().hex

    def undo(self, choice: Choice) -> None:
        """Take one choice back, and leave those made before and after it."""
        self.restore([made for made in self.made if made[0] is not choice])

    def restore(self, made: list[tuple[Choice, str | None]]) -> None:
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
