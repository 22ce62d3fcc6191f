"""Text for a workbook's cells and number formats."""

from shapdash.display import displayed, writable
from shapdash.words import shortened

_LONGEST = 16_000
"""Excel holds 32,767 units of UTF-16, in which a character can take two."""
_LONGEST_UNIT = 24
_WORD_JOINER = "\u2060"


def cell_text(text: object, *, is_name: bool = True) -> str:
    """Make text that a cell can hold. A name gets no marks, so that it can be looked up."""
    words = shortened(writable(text) if is_name else displayed(text), _LONGEST)
    if words.startswith("<r>") and words.endswith("</r>"):  # XlsxWriter would take it for XML
        return words + _WORD_JOINER
    return words


def fits_a_format(unit: str) -> bool:
    """Tell whether a unit can stand, in quotation marks, in an Excel number format."""
    return len(unit) <= _LONGEST_UNIT and '"' not in unit and displayed(unit) == unit
