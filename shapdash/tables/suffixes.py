"""What may follow a number: a flag (479.5 p, 6,979*), a multiple (1.2k, 1,2 Mio.) or a unit."""

import re
from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools
from shapdash.tables.numerals import CURRENCY
from shapdash.tables.text import has_bytes, matches

DIGITS = r"[.,]?\d(?:[\d.,'’ \x{a0}\x{202f}\x{2009}]*\d)?"
_SPACE = r"[ \x{a0}\x{202f}\x{2009}]"
_WORDS = {
    1e3: "thousand|tsd|tausend|mille|duizend",
    1e6: "mn|mln|mio|mill|millions?|millionen|millones|miljoen",
    1e9: "bn|bln|billions?|mrd|milliarden?|mds?|milliards?|mld|miljard",
    1e12: "tn|trn|trillions?|bio|billionen",
}
MULTIPLE_WORD = f"(?i:{'|'.join(_WORDS.values())})"
_LETTERS = {"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
"""Multiples that can be something else, such as metres, a class or part of a house number."""
_UNIT = re.compile(
    r"[mµkd]?g|kilos?|grams?|t|tons?|tonnes?|lbs?|oz|[mck]?m|in|ft|yd|mi|miles?|[mcdh]?l|gal"
    r"|[mn]?s|secs?|mins?|h|hrs?|hours?|d|days?|w|weeks?|months?|y|yrs?|years?|[kmgt]b|[kmg]?wh?"
    r"|eur|usd|gbp"
)
# Eurostat joins its flags in the order of the alphabet.
_FLAG = re.compile(r"(?!in$|ns$)b?c?d?e?f?i?n?p?r?s?u?z?|[aEPR]")
_SYMBOL = r"[*†‡§]|\([a-zA-Z]{1,3}\)|\[\w{1,3}\]|[¹²³⁴-⁹ᵃᵇᶜᵈᵉᵖʳ]⁾?"
_MONEY = rf"{CURRENCY}|(?:de |d')?(?i:euros?|dollars?)"
_PARTS = (
    rf"^(?P<figure>[-−–+(]? ?(?:{CURRENCY}{_SPACE}?)?[-−]?{DIGITS}"
    rf"(?:{_SPACE}?(?:%|{CURRENCY}))?\)?)"
    rf"(?P<gap>{_SPACE}?)(?:(?P<letters>[A-Za-zµ]{{1,10}}?)\.?)?{_SPACE}?(?P<money>{_MONEY})?"
    rf"(?P<bracket>\))?(?: ?(?:{_SYMBOL}))*$"
)
_POWER_OF_TEN = r"(^|\D)10[¹²³⁴-⁹]"


def split_suffixes(text: pa.Array) -> pd.DataFrame:
    """Take apart the cells that are a figure and a suffix. They keep their positions as the index.

    The columns are `written`, `figure`, `letters` (empty after a symbol), `is_spaced`, `is_money`.
    """
    fits = could_have_suffix(text)
    written = text.filter(fits)
    parts = pc.extract_regex(written, _PARTS)
    pieces = {piece.name: pd.Series(parts.field(piece.name), dtype="str") for piece in parts.type}
    return pd.DataFrame(
        {
            "written": pd.Series(written, dtype="str"),
            "figure": pieces["figure"] + pieces["bracket"],
            "letters": pieces["letters"],
            "is_spaced": pieces["gap"] != "",
            "is_money": matches(written, _MONEY),
        }
    ).set_axis(fits.nonzero()[0])


def could_have_suffix(text: pa.Array) -> Bools:
    """Tell which cells are a figure and some letters or symbols, whatever those mean."""
    # The full pattern is slow to compile, and most tables need only the rough test.
    roughly = matches(text, r"^\D{0,6}\d[^-]*[^\d.,]\.?$")
    if not roughly.any():
        return roughly
    fits = roughly & matches(text, _PARTS)
    return fits & ~matches(text, _POWER_OF_TEN) if has_bytes(text, r"[\xc2\xe2]") else fits


def multiple_in_words(letters: str) -> float | None:
    """Read a multiple that can be nothing else, such as bn or Mio."""
    found = (factor for factor, words in _WORDS.items() if re.fullmatch(words, letters.lower()))
    return next(found, None)


def multiple_of(letters: str) -> float | None:
    """Give the factor that the letters stand for, if they are a multiple."""
    return multiple_in_words(letters) or _LETTERS.get(letters.lower())


def is_flag(letters: str) -> bool:
    """Tell whether a statistics office could mark a figure so, as with p for provisional."""
    return _FLAG.fullmatch(letters) is not None


def different_units(words: Iterable[str]) -> list[str]:
    """List the units of measurement among the words. A day and days are one."""
    units = dict.fromkeys(word.lower() for word in words if is_unit(word))
    return [unit for unit in units if len(unit) < 3 or unit[-1] != "s" or unit[:-1] not in units]


def is_unit(letters: str) -> bool:
    """Tell whether the letters could be a unit of measurement."""
    return _UNIT.fullmatch(letters.lower()) is not None
