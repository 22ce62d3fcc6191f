"""Which sheets of a workbook hold no data, and which to offer first."""

import re
from collections.abc import Callable

from python_calamine import CalamineSheet

from shapdash import lexicon
from shapdash.tables.file_table import MEASUREMENTS, Content

_SHORT_ROWS = 30
_COVER_NAME = re.compile(
    r"about|cover|title|read ?me|info(rmation)?|notes?|contents|meta ?data|instructions|deckblatt"
    r"|code ?book|legend|key",
    re.IGNORECASE,
)
_SUMMARY_NAME = re.compile(
    r"summary|overview|pivot|dashboard|übersicht|zusammenfassung|résumé|synthèse|resumen|overzicht",
    re.IGNORECASE,
)
_COVER_FIELD = re.compile(
    r"((prepared|created|exported|generated) (by|on|for)|author|version|contact):?", re.IGNORECASE
)


def is_cover_name(name: str) -> bool:
    """Tell whether a sheet is named like a cover, or like notes on the data."""
    return bool(_COVER_NAME.fullmatch(name.strip()))


def is_summary_name(name: str) -> bool:
    """Tell whether a sheet is named like a summary or a total of other sheets."""
    words = lexicon.in_words(name).split()
    is_summary = any(_SUMMARY_NAME.fullmatch(word) or word == "ytd" for word in words)
    return is_summary or lexicon.is_word(re.sub(r"\d", "", name), "total", "all")


def first_table(names: list[str], load: Callable[[str], CalamineSheet], content: Content) -> str:
    """The first sheet with numbers that is no cover; failing that, the first of some size."""
    if len(names) == 1:
        return names[0]
    for name in names:
        sheet = load(name)
        top = sheet.to_python(nrows=50)
        numbered = sum(any(type(cell) in (int, float) for cell in row) for row in top)
        if sheet.width > 1 and numbered > 1 and not _is_cover(name, sheet, content):
            return name

    sizes = {name: cells for name in names if (cells := load(name).height * load(name).width)}
    tables = [name for name in sizes if not _is_cover(name, load(name), content)] or [*sizes]
    largest = max((sizes[name] for name in tables), default=0)
    return next((name for name in tables if 5 * sizes[name] > largest), names[0])


def _is_cover(name: str, sheet: CalamineSheet, content: Content) -> bool:
    if sheet.height > _SHORT_ROWS:
        return False
    # A few lines of figures could be a list of parties, but not the data for a regression.
    is_tiny = sheet.width <= 2 and sheet.height <= 3
    if content == MEASUREMENTS and (is_tiny or _SUMMARY_NAME.fullmatch(name.strip())):
        return True
    fields = [str(row[0]).strip() for row in sheet.to_python()]
    return is_cover_name(name) or any(map(_COVER_FIELD.fullmatch, fields))
