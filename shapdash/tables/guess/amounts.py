"""Words among numbers that might be amounts, such as "approx 5", "<10" or "12 pcs"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.tables.cells.grid import Cells
from shapdash.tables.guess.marked import Marked
from shapdash.tables.guess.scales import NON_ANSWER
from shapdash.tables.numerals import look_numeric
from shapdash.tables.suffixes import DIGITS, different_units, multiple_in_words
from shapdash.tables.text import TEXT, flags, matches

# A letter just before the digits makes a code, such as Q1 or A-12.
_PARTS = rf"^(?P<before>(?:\D{{0,20}}[^\w-])??)(?P<figure>[-−]?{DIGITS})(?P<after>\D{{0,20}})$"
_SHORT_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6}


@dataclass(frozen=True)
class Amounts:
    """A column's different cells that have one number and some words."""

    marked: Marked
    additions: list[str]
    """The different words and signs beside those numbers."""
    units: list[str]
    """The different units of measurement among them."""


def find_amounts(words: pa.Array) -> Amounts:
    """Pick out the cells with just one number in them."""
    written = words.filter(matches(words, r"\d"))
    if not len(written):
        return Amounts(Marked(), [], [])
    written = written.filter(matches(written, _PARTS))
    parts = pc.extract_regex(written, _PARTS)
    after = pc.utf8_trim(parts.field("after"), " -–=:()")
    is_amount = look_numeric(parts.field("figure")) & ~matches(after, NON_ANSWER)
    written, parts, after = (part.filter(is_amount) for part in (written, parts, after))

    first_words = [_first_word(text) for text in after.to_pylist()]
    factor_of = {word: _factor(word) for word in dict.fromkeys(first_words)}
    factors = np.array([factor_of[word] for word in first_words])
    beside = pc.utf8_trim_whitespace(pa.concat_arrays([parts.field("before"), after])).unique()
    return Amounts(
        Marked(written.to_pylist(), Cells(parts.field("figure")), factors),
        beside.filter(flags(pc.not_equal(beside, ""))).to_pylist(),
        different_units(word for word, factor in factor_of.items() if factor == 1),
    )


def has_amount(missing_words: Sequence[str]) -> bool:
    """Tell whether one of the words for missing is such a cell, and so stands for all of them."""
    if not missing_words:
        return False
    words = pa.array(map(str, missing_words), TEXT)
    return bool(find_amounts(words.filter(~look_numeric(words))).marked.written)


def _factor(word: str) -> float:
    return multiple_in_words(word) or _SHORT_MULTIPLES.get(word, 1.0)


def _first_word(text: str) -> str:
    return re.split(r"\W", text, maxsplit=1)[0]
