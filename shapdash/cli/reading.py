"""Reading the file that a command was given."""

from argparse import Namespace
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, fields
from typing import Any, TypeVar, cast

from shapdash.cli.flags import as_flags
from shapdash.examples import load_example
from shapdash.notes import Choice, Note
from shapdash.saved.table_setup import TableSetup
from shapdash.tables.cells.source import load_bytes, read_cells
from shapdash.tables.file_table import BY_COLUMN, Content, FileTable, ReadOptions
from shapdash.tables.guess.columns import column_names
from shapdash.tables.origin import Origin, SavedOptions, applies_to, digest_of, waiting_notes
from shapdash.tables.questions import combine, combined, with_choices
from shapdash.tables.read import table_from_grid
from shapdash.tables.table import Table

AnyTable = TypeVar("AnyTable", bound=TableSetup)
Prepared = TypeVar("Prepared", bound=Table)
_FILE_FLAGS = {field.name for field in fields(ReadOptions)}


def has_file_flags(choice: Choice) -> bool:
    """Every command has these. Only an analysis's own has those about a game in the file."""
    return choice.options.keys() <= _FILE_FLAGS


@dataclass(frozen=True)
class Reading:
    table: FileTable
    origin: Origin
    is_saved: bool
    warnings: list[str]

    def options(self, names: Collection[str]) -> dict[str, Any]:
        return {name: value for name, value in self.origin.options.items() if name in names}

    def notes(self, decisions: Iterable[Note]) -> list[str]:
        """A guess that could change the answer names the flags that correct it."""

        def note(decision: Note) -> str:
            choices = decision.choices * decision.matters
            usable = tuple(c for c in choices if has_file_flags(c) or not self.is_saved)
            return with_choices(decision, usable, as_flags)

        return [*self.warnings, *map(note, decisions)]

    @property
    def dataset(self) -> Table:
        notes = tuple(self.notes(self.table.layout.notes))
        return Table(self.origin.file_name, self.table.frame, notes)


def read_file(given: Namespace, content: Content, saved: Origin | None = None) -> Reading:
    """The choices about a saved setup's file are repeated, and flags override them."""
    by_column = {name: dict(getattr(given, name, None) or ()) for name in BY_COLUMN}
    stated = {name: getattr(given, name, None) for name in _FILE_FLAGS} | by_column
    stated = {name: value for name, value in stated.items() if value not in (None, {})}
    data = load_bytes(given.file)
    digest = digest_of(data) if saved else ""
    choices = saved.choices_for(digest) if saved else []
    options = combine(combined(choices), stated)
    grid = read_cells(data, ReadOptions.among(options), content)
    warnings = saved.notes_for(digest) if saved else []
    if choices:
        columns = column_names(grid, ReadOptions.among(options | dict.fromkeys(BY_COLUMN)))
        options = combine(combined(c for c in choices if applies_to(c, columns)), stated)
        warnings += waiting_notes(c for c in choices if not applies_to(c, columns))
    table = table_from_grid(grid, ReadOptions.among(options), content)
    origin = Origin(given.file.name, digest, cast(SavedOptions, options))
    return Reading(table, origin, saved is not None, warnings)


def dataset_for(
    saved: AnyTable, reading: Reading | None, prepare: Callable[[Table], Prepared] | None = None
) -> tuple[AnyTable, Prepared, list[str]]:
    """The setup in effect, its table, and a warning if any of its columns have gone."""
    data = reading.dataset if reading else load_example(saved.data)
    data = prepare(data) if prepare else data
    setup = (saved.with_data(reading.origin) if reading else saved).fitted(data)
    return setup.in_effect(data), cast(Prepared, data), setup.gone(data)
