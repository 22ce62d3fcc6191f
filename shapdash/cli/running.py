"""Running an analysis from its flags, or from a saved setup."""

from argparse import Namespace
from types import ModuleType

from shapdash.analyses import analysis_of
from shapdash.cli.output import emit
from shapdash.cli.reading import has_file_flags, read_file
from shapdash.errors import InputError
from shapdash.saved.formats import from_json
from shapdash.tables.cells.source import load_bytes
from shapdash.tables.questions import Question
from shapdash.words import quoted


def run_flags(command: ModuleType, given: Namespace) -> None:
    emit(given, command.run_flags(given, read_file(given, command.CONTENT)))


def run_saved(given: Namespace) -> None:
    document = from_json(load_bytes(given.setup))
    analysis = analysis_of(document)
    setup, command = analysis.open(document), analysis.command
    if setup.needs_file and not given.file:
        raise InputError(
            f"This setup holds no data. Name {quoted(setup.data.file_name)}, or a later version "
            "of it, after the setup."
        )
    try:
        reading = read_file(given, command.CONTENT, setup.data) if given.file else None
        printout = command.run_saved(setup, reading)
    except Question as question:
        if all(map(has_file_flags, question.choices)):
            raise
        raise InputError(
            f"{question.text} To answer, open the setup and the file on the {analysis.title} page, "
            "and save it again."
        ) from question
    emit(given, printout)
