"""Which page a file belongs on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

from shapdash.analyses.base import AnyAnalysis, Recognised, analyses, analysis_of, open_setup
from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.saved.formats import from_json
from shapdash.tables.file_table import COALITIONS, MEASUREMENTS, Content, FileTable, ReadOptions
from shapdash.tables.questions import Question
from shapdash.tables.read import table_from_files
from shapdash.tables.stack.files import File
from shapdash.tables.stack.matching import Unrelated
from shapdash.words import quoted

Offer = tuple[AnyAnalysis, Recognised]
_GLANCE = 200
_TYPED_BYTES = 20_000


def offers_for(files: Sequence[File], progress: Progress = None) -> list[Offer]:
    """List the pages for a file or a stack, likeliest first. Raise `InputError` if none fits."""
    for file in files:
        offer = _for_other_file(file.data)
        if offer and len(files) > 1:
            raise Unrelated(f"{quoted(file.name)} is {offer[1].what}, and not a table to stack.")
        if offer:
            return [offer]
    offers = sorted(_for_table(files, progress), key=lambda offer: -offer[1].confidence)
    return [
        (analysis, replace(found, place=found.place or analysis.name)) for analysis, found in offers
    ]


def _for_other_file(data: bytes) -> Offer | None:
    """Recognise a saved setup, or a file that only one analysis reads."""
    if b'"shapdash-' in data[:_GLANCE]:
        analysis = analysis_of(open_setup(from_json(data)))
        return analysis, Recognised("a saved setup", 9, f"{analysis.name}-setup")
    for analysis in analyses():
        found = analysis.recognise_file(data)
        if found:
            return analysis, found
    return None


def _for_table(files: Sequence[File], progress: Progress) -> list[Offer]:
    """Offer every page for a table, since a guess from the columns can be wrong."""
    refusals: dict[Content, InputError] = {}
    size = sum(len(file.data) for file in files)

    @cache
    def read(content: Content) -> FileTable | None:
        try:
            return table_from_files(files, ReadOptions(), content, progress)
        except Question:  # the page will ask it
            return None
        except InputError as error:
            refusals[content] = error
            return None

    def recognised(analysis: AnyAnalysis) -> Recognised | None:
        # What may be typed by hand is read as its page would. A large file is read just once.
        # Nothing is read as coalitions, since any list's total would then look like a group.
        is_typed = size < _TYPED_BYTES and analysis.content != COALITIONS
        table = read(analysis.content if is_typed else MEASUREMENTS)
        with suppress(InputError):
            return analysis.recognise(table) if table else None
        return None

    found = {analysis: recognised(analysis) for analysis in analyses()}
    if MEASUREMENTS in refusals and not any(found.values()):
        raise refusals[MEASUREMENTS]
    return [(analysis, what or Recognised("", -1)) for analysis, what in found.items()]
