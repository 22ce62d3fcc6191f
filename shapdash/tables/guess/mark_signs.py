"""Signs of the decimal mark, for a file in which every number can be read both ways."""

import re
from collections import Counter
from functools import cache

import numpy as np

from shapdash import lexicon
from shapdash.tables.cells.grid import Cells
from shapdash.tables.numerals import CURRENCY, OTHER_MARK
from shapdash.tables.text import has_character, matches

CLEAR_LEAD = 2
"""A mark whose signs weigh this much more than the other's is not in doubt."""
_SAMPLE_ROWS = 5_000
_USUAL_HEADERS = (
    *("year", "month", "date", "sales", "price", "amount", "cost", "units"),
    *("product", "segment", "party", "votes", "seats", "shares", "points"),
)


def weigh_signs(columns: list[Cells], separator: str | None, headers: list[str]) -> dict[str, int]:
    """Add up what speaks for each mark. The columns have cells such as 1.500 or 1,500."""
    written = "." if has_character(columns[0].written, ".") else ","
    signs = Counter(dict.fromkeys(OTHER_MARK, 0))
    if separator == ";":
        signs[","] += 1
    elif separator == "," or written == ",":
        signs["."] += 2
    if any(map(_is_continental, headers)):
        signs[","] += 1
    shapes = [
        _thousands_rather_than_decimals(cells.take(slice(_SAMPLE_ROWS)), written, separator)
        for cells in columns
        if has_character(cells.written, written)
    ]
    signs[OTHER_MARK[written]] += max(0, *shapes)
    signs[written] -= min(0, *shapes)
    return dict(signs)


def _thousands_rather_than_decimals(cells: Cells, written: str, separator: str | None) -> int:
    """Weigh a column's own shape: above zero if its mark seems to group thousands."""
    has_mark = matches(cells.written, f"[{written}]")
    values = abs(cells.numbers(written))
    whole = values[~has_mark & (values > 0)]
    if not has_mark.any():
        return 0
    if len(whole) and whole.max() >= 1000:
        return -2 if written == "." else 0  # 1500 has no mark, though people do type both
    keeps_zeros = matches(cells.written, rf"[{written}]\d\d0").any()
    if len(whole):
        # Whoever writes 950 and not 950.000 would write 1.2 and not 1.200.
        if np.median(whole) > 10 * np.nanmedian(values[has_mark]):
            return 4 if keeps_zeros else 3
        return 1 if keeps_zeros else -1
    if matches(cells.written, CURRENCY).any():
        return 2
    is_round = matches(cells.written, rf"[{written}]\d00")[has_mark].all()
    return 1 if is_round and separator != "," else 0


def _is_continental(header: str) -> bool:
    """Tell whether a header is in a language that writes a decimal comma."""
    words = lexicon.in_words(header)
    return bool(_headers(english=False).search(words) and not _headers(english=True).search(words))


@cache
def _headers(*, english: bool) -> re.Pattern[str]:
    languages = [language for language in lexicon.LANGUAGES if (language == "en") == english]
    entries = [lexicon.entries()[concept] for concept in _USUAL_HEADERS]
    words = [entry[language] for entry in entries for language in languages if language in entry]
    return re.compile(rf"\b(?:{'|'.join(words)})\b")
