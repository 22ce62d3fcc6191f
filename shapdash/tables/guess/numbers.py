"""Columns of numbers: telling them from text, and what becomes of the words among them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Ints
from shapdash.notes import Choice, Note
from shapdash.tables.apply import are_whole, to_numbers
from shapdash.tables.cells.grid import Cells
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.guess import scales
from shapdash.tables.guess.marks import Votes, count_votes, likelier
from shapdash.tables.layout import Conversion
from shapdash.tables.numerals import (
    CURRENCY,
    MARK_NAMES,
    OTHER_MARK,
    is_code,
    is_missing_word,
    look_numeric,
)
from shapdash.tables.text import characters, flags, matches
from shapdash.words import listing, quoted, row_listing

_WORTH_SAMPLING = 5_000
_SAMPLE_CELLS = 200


@dataclass(frozen=True)
class Evidence:
    """What a column's own cells show, before the file's decimal mark is known."""

    numeric: bool
    votes: Votes = field(default_factory=dict)
    scale_points: dict[str, tuple[int, str]] = field(default_factory=dict)
    why_text: str = ""
    """Set where the cells could pass for numbers."""


def examine(cells: Cells, *, must_be_numeric: bool) -> Evidence:
    """Gather the evidence on whether a column holds numbers."""
    if not must_be_numeric:
        if cells.stored is not None and cells.native is None:
            return Evidence(False)
        if len(cells) > _WORTH_SAMPLING and _seems_all_words(cells):
            return Evidence(False)
        if scales.lists_options(cells.written):
            return Evidence(False, why_text="its cells look like lists of options, not decimals")
    votes = count_votes(cells)
    mark = likelier(votes)
    values = cells.numbers(mark + OTHER_MARK[mark])
    words = _words(cells.take(cells.unread(values)))
    points, numeric = {}, True
    if len(words):
        numbers = values[~np.isnan(values)]
        if len(numbers) or must_be_numeric:
            points = scales.scale_points(words.unique()[:100].to_pylist(), numbers)
        labelled = int(flags(pc.is_in(words, pa.array(list(points), words.type))).sum())
        others = len(words) - labelled - int(matches(words, scales.NON_ANSWER).sum())
        found = len(numbers) + labelled
        # Scattered words leave a measurement numeric; a frequent "4+" makes 1, 2, 3, 4+ a category.
        is_varied = others < found and (others <= 2 or len(np.unique(numbers)) > 10)
        numeric = must_be_numeric or (found > 0 and (others <= found / 4 or is_varied))
    if numeric and not must_be_numeric and _are_codes(cells.written, values):
        return Evidence(False, why_text="its leading zeros mark codes")
    return Evidence(numeric, votes, points)


def _words(cells: Cells) -> pa.Array:
    return cells.text.filter(~is_missing_word(cells.text))


def _seems_all_words(cells: Cells) -> bool:
    """Whether a random sample holds no number, and no word that a rating could have.

    A numeric column is over half such cells, so it passes less than once in 2^200 samples.
    """
    filled: Any = len(cells) if cells.filled.all() else np.flatnonzero(cells.filled)
    if not cells.filled.any():
        return False
    sample = cells.take(np.random.default_rng(0).choice(filled, _SAMPLE_CELLS)).text.unique()
    if look_numeric(sample).any():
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


def guess_numbers(
    name: str, cells: Cells, evidence: Evidence, mark: str, rows: Ints, options: ReadOptions
) -> tuple[Conversion, list[Note]]:
    """A column follows the file's mark unless its own cells say otherwise."""
    notes: list[Note] = []

    def decide(sentence: str, *choices: Choice, rows: Iterable[int] = ()) -> None:
        notes.append(
            Note(sentence, "values", rows=rows, matters=bool(choices), choices=choices, column=name)
        )

    marks, votes = mark, evidence.votes
    if options.decimal is None and votes[OTHER_MARK[mark]]:
        own = likelier(votes, mark)
        marks = own + OTHER_MARK[own]
        if own != mark:
            decide(f"{quoted(name)} is written with a {MARK_NAMES[own]}, unlike other columns.")
        strays = np.flatnonzero(np.isnan(cells.numbers(own)) & ~np.isnan(cells.numbers(marks)))
        if len(strays):
            decide(
                f"{quoted(name)} mixes decimal marks. It is read with a {MARK_NAMES[own]}, except "
                f"{_cells_at(cells, strays, rows)}.",
                Choice("Count those as missing", {"decimal": own}),
                rows=rows[strays],
            )
    points = {word: number for word, (number, _) in evidence.scale_points.items()}
    conversion = Conversion(marks, tuple(options.missing_words.get(name, ())), {}, points)
    as_text = Choice("Read it as a category", {"read_as": {name: "category"}})
    if points:
        word, number = next(iter(points.items()))
        decide(
            f"In {quoted(name)}, answers with a number and a label count as the number: "
            f"{quoted(word)} is {number}."
        )
    unread = cells.unread(to_numbers(cells, conversion))
    endless = np.isinf(cells.numbers(marks)[unread])
    text = cells.take(unread).text
    known = is_missing_word(text) | flags(
        pc.is_in(text, pa.array(conversion.missing_words, text.type))
    )
    words = unread[~endless & ~known]
    if len(words):
        shown = _cells_at(cells, words, rows)
        decide(
            f"{quoted(name)} is read as numbers. Counted as missing: {shown}.",
            as_text,
            rows=rows[words],
        )
    if endless.any():
        where = rows[unread[endless]]
        decide(
            f"Infinite values in {quoted(name)} count as missing ({row_listing(where)}).",
            rows=where,
        )
    currencies = _currencies(cells)
    if len(currencies) > 1:
        sentence = f"{quoted(name)} mixes currencies ({listing(currencies)}); none is converted."
        decide(sentence, as_text)
    return conversion, notes


def _cells_at(cells: Cells, positions: Ints, rows: Ints) -> str:
    by_word: dict[str, list[int]] = {}
    for word, row in zip(cells.take(positions).text.to_pylist(), rows[positions], strict=True):
        by_word.setdefault(word, []).append(row)
    return listing(
        (f"{quoted(word, 24)} in {row_listing(found, 4)}" for word, found in by_word.items()),
        5,
    )


def _currencies(cells: Cells) -> list[str]:
    written = characters(cells.written)
    if written.max(initial=0) <= ord("9") and not (written == ord("$")).any():
        return []
    signed = cells.written.filter(matches(cells.written, CURRENCY)).unique()
    signs = pc.extract_regex(signed.filter(look_numeric(signed)), f"(?P<sign>{CURRENCY})")
    return list(signs.field("sign").unique().to_pylist())
