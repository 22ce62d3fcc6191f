"""Columns of numbers: telling them from text."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash import lexicon
from shapdash.arrays import Bools, Floats
from shapdash.tables.apply import are_whole
from shapdash.tables.cells.grid import Cells
from shapdash.tables.guess import scales
from shapdash.tables.guess.marked import (
    Marked,
    find_marked,
    is_amount_name,
    names_versions_of_years,
)
from shapdash.tables.guess.marks import Votes, count_votes, likelier
from shapdash.tables.numerals import OTHER_MARK, is_code, is_missing_word, look_numeric
from shapdash.tables.suffixes import is_unit
from shapdash.tables.text import flags, has_bytes, matches

_WORTH_SAMPLING = 5_000
_SAMPLE_CELLS = 200
_LETTERED_CODE = r"^(?:[A-Za-z]+-?\d+[A-Za-z]*|\d+-?[A-Za-z]+)$"
_FEWEST_LETTERINGS = 3


@dataclass(frozen=True)
class Evidence:
    """What a column's own cells show, before the file's decimal mark is known."""

    numeric: bool
    votes: Votes = field(default_factory=dict)
    scale_points: dict[str, tuple[int, str]] = field(default_factory=dict)
    marked: Marked = field(default_factory=Marked)
    """Its flagged and abbreviated numbers."""
    why_text: str = ""
    """Set where the cells could pass for numbers."""
    is_forced: bool = False
    """Whether it has so many words that only the user's choice makes it numeric."""


def examine(name: str, cells: Cells, *, must_be_numeric: bool) -> Evidence:
    """Gather the evidence on whether a column holds numbers."""
    if not must_be_numeric:
        if cells.stored is not None and cells.native is None:
            return Evidence(False)
        if len(cells) > _WORTH_SAMPLING and _seems_all_words(name, cells):
            return Evidence(False)
        if scales.lists_options(cells.take(slice(_WORTH_SAMPLING)).written):
            return Evidence(False, why_text="its cells look like lists of options, not decimals")
    votes = count_votes(cells)
    mark = likelier(votes)
    values = cells.numbers(mark + OTHER_MARK[mark])
    words = _words(cells.take(cells.unread(values)))
    evidence = Evidence(True, votes)
    if len(words):
        numbers = values[~np.isnan(values)]
        evidence = _weigh_words(name, cells, words, numbers, evidence, must_be_numeric)
    if must_be_numeric:
        return replace(evidence, numeric=True, is_forced=not evidence.numeric)
    if evidence.numeric and _are_codes(cells.wordings, values) and not is_amount_name(name):
        return Evidence(False, why_text="its leading zeros mark codes")
    return evidence if evidence.numeric else Evidence(False)


def _weigh_words(
    name: str, cells: Cells, words: pa.Array, numbers: Floats, evidence: Evidence, is_stated: bool
) -> Evidence:
    """Find the words that stand for numbers, and judge whether the others are too many."""
    different = words.unique()
    marked = find_marked(
        name,
        different,
        numbers,
        has_currency=has_bytes(cells.take(slice(_WORTH_SAMPLING)).written, r"\$|£|€"),
        must_be_numeric=is_stated,
    )
    points = {}
    if len(numbers) or is_stated:
        unmarked = different.filter(~_is_among(different, marked.written))
        points = scales.scale_points(unmarked[:100].to_pylist(), numbers)
    understood = int(_is_among(words, [*points, *marked.written]).sum())
    others = len(words) - understood - int(matches(words, scales.NON_ANSWER).sum())
    found = len(numbers) + understood
    # Scattered words leave a measurement numeric; a frequent "4+" makes 1, 2, 3, 4+ a category.
    is_varied = others < found and (
        others <= 2 or len(np.unique(numbers)) + len(marked.written) > 10
    )
    numeric = found > 0 and (others <= found / 4 or is_varied)
    if numeric and (
        names_versions_of_years(different, numbers)
        or _are_lettered_codes(
            name, different.filter(~_is_among(different, marked.written)), numbers
        )
    ):
        numeric = False
    votes = evidence.votes
    if marked.written:
        votes = {mark: votes[mark] + more for mark, more in count_votes(marked.figures).items()}
    return Evidence(numeric, votes, points, marked)


def _are_lettered_codes(name: str, words: pa.Array, numbers: Floats) -> bool:
    """Tell whether cells such as 85123A or C5427, beside 22470, make a column one of codes.

    Its header may say so. Otherwise it takes long numbers, with several letters that are no units.
    """
    codes = words.filter(matches(words, _LETTERED_CODE))
    if not len(codes) or not are_whole(numbers) or is_amount_name(name):
        return False
    if lexicon.is_word(lexicon.in_words(name).rstrip(".").rpartition(" ")[2], "code", "numbered"):
        return True
    long = codes.filter(matches(codes, r"\d{4}"))
    letters = pc.replace_substring_regex(long, r"[-\d]+", "").unique().to_pylist()
    are_long = len(numbers) > 0 and np.mean(numbers >= 1000) > 0.9
    return bool(are_long and sum(not is_unit(each) for each in letters) >= _FEWEST_LETTERINGS)


def _is_among(text: pa.Array, words: list[str]) -> Bools:
    return flags(pc.is_in(text, pa.array(words, text.type)))


def _words(cells: Cells) -> pa.Array:
    return cells.text.filter(~is_missing_word(cells.text))


def _seems_all_words(name: str, cells: Cells) -> bool:
    """Whether a random sample holds no number, and no word that a rating could have.

    A numeric column is over half such cells, so it passes less than once in 2^200 samples.
    """
    filled: Any = len(cells) if cells.filled.all() else np.flatnonzero(cells.filled)
    if not cells.filled.any():
        return False
    sample = cells.take(np.random.default_rng(0).choice(filled, _SAMPLE_CELLS)).text.unique()
    if look_numeric(sample).any():
        return False
    if find_marked(name, sample, np.zeros(0), has_currency=False, must_be_numeric=False).written:
        return False
    rated = matches(sample, scales.NON_ANSWER) | is_missing_word(sample)
    if len(sample) < _SAMPLE_CELLS / 4:  # "Shop 7" is no scale point among hundreds of shops
        rated |= scales.is_labelled_number(sample)
    return bool(rated.mean() < 0.5)


def _are_codes(written: pa.Array, values: np.ndarray) -> bool:
    """007 and 01234 are labels. 01 to 12 are padded numbers, such as months."""
    if not are_whole(values):
        return False
    long = written.filter(pc.greater(pc.binary_length(written), 2))
    return bool(is_code(long.filter(pc.starts_with(long, "0"))).any())
