"""Running an analysis from its flags, or from a saved setup."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from shapdash.analyses.base import AnyAnalysis, analysis_of, answer, open_setup
from shapdash.cli.flags import has_flags, keywords_from, with_flags
from shapdash.cli.output import emit
from shapdash.cli.reading import read_file
from shapdash.errors import InputError
from shapdash.options import declared
from shapdash.saved.formats import from_json
from shapdash.tables.cells.source import load_bytes
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.questions import Question
from shapdash.words import quoted


def run_flags(analysis: AnyAnalysis, given: Namespace) -> None:
    """Build the setup from the analysis's own flags, and print its answer."""
    setup_type = analysis.setup_type
    options = declared(setup_type) | declared(setup_type.FILE_OPTIONS)
    try:
        table, origin = read_file(given, analysis)
        keywords = keywords_from(given, declared(setup_type).values(), table.columns)
        setup = replace(setup_type.from_keywords(keywords, table.columns), data=origin)
        if setup.attachment_name:
            setup = replace(setup, attachment=load_bytes(setup.attachment_name))
        result = answer(setup, table)
    except Question as question:
        raise InputError(with_flags(question.text, question.choices, options)) from question
    emit(given, analysis.report(result), options)


def run_saved(given: Namespace) -> None:
    """Open a saved setup, on a later file if one is given, and print its answer."""
    setup = open_setup(from_json(load_bytes(given.setup)))
    analysis = analysis_of(setup)
    if setup.needs_file and not given.file:
        raise InputError(
            f"This setup holds no data. Name {quoted(setup.data.file_name)}, or a later version "
            "of it, after the setup."
        )
    if setup.attachment_name:
        setup = replace(setup, attachment=_beside_us(setup.attachment_name))
    options = declared(ReadOptions)
    try:
        table = None
        if given.file:
            table, origin = read_file(given, analysis, setup.data)
            setup = setup.with_data(origin)
        result = answer(setup, table)
    except Question as question:
        if all(has_flags(choice, options) for choice in question.choices):
            raise InputError(with_flags(question.text, question.choices, options)) from question
        raise InputError(
            f"{question.text} To answer, open the setup and the file on the {analysis.link.title} "
            "page, and save it again."
        ) from question
    emit(given, analysis.report(result), options)


def _beside_us(file_name: str) -> bytes:
    """Load a file from the current folder, so that a setup cannot point into other folders."""
    path = Path(Path(file_name).name)
    if not path.is_file():
        raise InputError(f"This setup needs {quoted(path)} in the current folder.")
    return load_bytes(path)
