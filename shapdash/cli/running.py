"""Running an analysis from its flags, or from a saved setup."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from shapdash.analyses.answering import answer
from shapdash.analyses.base import AnyAnalysis, analysis_of, open_setup
from shapdash.cli.flags import keywords_from, with_flags
from shapdash.cli.output import emit, emit_questions
from shapdash.cli.reading import read_file
from shapdash.errors import InputError
from shapdash.options import Option, declared
from shapdash.saved.formats import from_json
from shapdash.saved.setup import Setup
from shapdash.tables.cells.source import load_bytes
from shapdash.tables.questions import Question
from shapdash.words import quoted


def run_flags(analysis: AnyAnalysis, given: Namespace) -> None:
    """Build the setup from the analysis's own flags, and print its answer."""
    setup_type = analysis.setup_type
    with _asking(given, setup_type):
        table, origin = read_file(given, analysis)
        keywords = keywords_from(given, declared(setup_type).values(), table.columns)
        setup = replace(setup_type.from_keywords(keywords, table.columns), data=origin)
        if setup.attachment_name:
            setup = replace(setup, attachment=load_bytes(setup.attachment_name))
        result = answer(setup, table)
    emit(given, analysis.report(result), _options_of(setup_type))


def open_saved(path: Path) -> Setup:
    """Open the setup in a file."""
    return open_setup(from_json(load_bytes(path)))


def run_saved(given: Namespace) -> None:
    """Open a saved setup, on later files if any are given, and print its answer.

    The analysis's own flags add to the setup, so that they can reply to a question.
    """
    setup = open_saved(given.setup)
    analysis = analysis_of(setup)
    if setup.needs_file and not given.files:
        raise InputError(
            f"This setup holds no data. Name {quoted(setup.data.file_name)}, or a later version "
            "of it, after the setup."
        )
    with _asking(given, type(setup)):
        table = None
        if given.files:
            table, origin = read_file(given, analysis, setup.data)
            setup = setup.with_data(origin)
        columns = table.columns if table else {}
        setup = setup.with_options(keywords_from(given, declared(type(setup)).values(), columns))
        if setup.attachment_name:
            setup = replace(setup, attachment=_beside_us(setup.attachment_name))
        result = answer(setup, table)
    emit(given, analysis.report(result), _options_of(type(setup)))


def _options_of(setup_type: type[Setup]) -> dict[str, Option]:
    return declared(setup_type) | declared(setup_type.FILE_OPTIONS)


@contextmanager
def _asking(given: Namespace, setup_type: type[Setup]) -> Iterator[None]:
    """Turn a question within the block into an error that names the flags of each reply."""
    try:
        yield
    except Question as question:
        options = _options_of(setup_type)
        emit_questions(given, question, options)
        raise InputError(with_flags(question.text, question.choices, options)) from question


def _beside_us(file_name: str) -> bytes:
    """Load a file from the current folder, so that a setup cannot point into other folders."""
    path = Path(Path(file_name).name)
    if not path.is_file():
        raise InputError(f"This setup needs {quoted(path)} in the current folder.")
    return load_bytes(path)
