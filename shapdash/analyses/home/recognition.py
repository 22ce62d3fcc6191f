"""Which page a file belongs on."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

from shapdash.analyses import Analysis, Recognised, analyses, analysis_of
from shapdash.errors import InputError
from shapdash.parallel import Progress
from shapdash.saved.formats import from_json
from shapdash.tables.file_table import MEASUREMENTS, Content, FileTable, ReadOptions
from shapdash.tables.questions import Question
from shapdash.tables.read import load_table

Offer = tuple[Analysis, Recognised]
_GLANCE = 200
_TYPED_BYTES = 20_000


def offers_for(data: bytes, progress: Progress = None) -> list[Offer]:
    """The likeliest first. Raises `InputError` for a file that no page could read."""
    if b'"shapdash-' in data[:_GLANCE]:
        analysis = analysis_of(document := from_json(data))
        analysis.open(document)
        return [(analysis, Recognised("a saved setup", 9, f"{analysis.name}-setup"))]
    for analysis in analyses():
        if found := getattr(analysis.entry, "recognise_bytes", lambda _: None)(data):
            return [(analysis, found)]
    offers = sorted(_for_table(data, progress), key=lambda offer: -offer[1].confidence)
    return [(a, replace(found, place=found.place or a.name)) for a, found in offers]


def _for_table(data: bytes, progress: Progress) -> list[Offer]:
    """Every page is offered, since a guess from the columns can be wrong."""
    refusals: dict[Content, InputError] = {}

    @cache
    def read(content: Content) -> FileTable | None:
        try:
            return load_table(data, ReadOptions(), content, progress)
        except Question:  # the page will ask it
            return None
        except InputError as error:
            refusals[content] = error
            return None

    def recognised(analysis: Analysis) -> Recognised | None:
        # What may be typed by hand is read as its page would. A large file is read just once.
        # The command's CONTENT will not do: as coalitions, any list's total looks like a group.
        own = getattr(analysis.entry, "CONTENT", MEASUREMENTS)
        table = read(own if len(data) < _TYPED_BYTES else MEASUREMENTS)
        with suppress(InputError):
            return analysis.entry.recognise(table) if table else None
        return None

    found = {analysis: recognised(analysis) for analysis in analyses()}
    if MEASUREMENTS in refusals and not any(found.values()):
        raise refusals[MEASUREMENTS]
    return [(analysis, what or Recognised("", -1)) for analysis, what in found.items()]
