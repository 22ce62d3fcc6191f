"""Reading the file that a command was given."""

from argparse import Namespace
from dataclasses import replace

from shapdash.analyses.base import AnyAnalysis
from shapdash.cli.flags import keywords_from
from shapdash.options import Option, declared
from shapdash.tables.cells.source import load_bytes, read_cells
from shapdash.tables.file_table import FileTable, ReadOptions
from shapdash.tables.guess.columns import column_names
from shapdash.tables.origin import Origin, applies_to, digest_of, waiting_notes
from shapdash.tables.questions import combine, combined
from shapdash.tables.read import table_from_grid


def options_about_game(file_options: type[ReadOptions]) -> list[Option]:
    """List the options about a file that an analysis adds to the reader's."""
    return [o for name, o in declared(file_options).items() if name not in declared(ReadOptions)]


def read_file(
    given: Namespace, analysis: AnyAnalysis, saved: Origin | None = None
) -> tuple[FileTable, Origin]:
    """Read the file, with any saved choices about it. Flags override those."""
    file_options, content = analysis.setup_type.FILE_OPTIONS, analysis.content
    stated = keywords_from(given, declared(ReadOptions).values())
    data = load_bytes(given.files[0])
    digest = digest_of(data) if saved else ""
    choices = saved.choices_for(digest, file_options) if saved else []
    notes = saved.notes_for(digest) if saved else []

    options = combine(combined(choices), stated)
    grid = read_cells(data, ReadOptions.among(options), content)
    if choices:
        columns = column_names(grid, ReadOptions.among(options).about_rows())
        usable = [choice for choice in choices if applies_to(choice, columns, file_options)]
        notes += waiting_notes(choice for choice in choices if choice not in usable)
        options = combine(combined(usable), stated)
    table = table_from_grid(grid, ReadOptions.among(options), content)

    options |= keywords_from(given, options_about_game(file_options), table.columns)
    table = replace(table, name=given.files[0].name, notes=(*notes, *table.notes))
    return table, Origin(given.files[0].name, digest, options)
