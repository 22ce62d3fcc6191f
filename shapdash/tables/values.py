"""Deciding what each column of text holds, and converting it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Floats, Ints
from shapdash.parallel import fan_out
from shapdash.tables.grid import Cells, flags
from shapdash.tables.labels import label_series, seems_all_words
from shapdash.tables.numerals import CURRENCY, SCALE_END, Numerals, is_code
from shapdash.words import listing, quoted, quoted_listing

MARK_NAMES = {".": "decimal point", ",": "decimal comma"}
_OTHER_MARK = {".": ",", ",": "."}
_WORTH_THREADS = 20_000
_WORTH_SAMPLING = 5_000


@dataclass(frozen=True)
class Marks:
    """What is known of the decimal mark before the cells are looked at."""

    chosen: str | None
    customary: str = "."


def marks_for(chosen: str | None, separator: str) -> Marks:
    """Semicolons are how spreadsheets make room for a decimal comma."""
    return Marks(chosen, customary="," if separator == ";" else ".")


def convert_columns(
    columns: Mapping[str, Cells], rows: Ints, marks: Marks
) -> tuple[dict[str, pd.Series], str, list[str]]:
    """The converted columns, the file's decimal mark, and notes."""
    examined = fan_out(_examine, list(columns.values()), threads=len(rows) > _WORTH_THREADS)
    numerals = {name: found for name, (found, _) in zip(columns, examined, strict=True)}
    numeric = {
        name: found
        for name, (found, kind) in zip(columns, examined, strict=True)
        if kind == "number"
    }
    codes = [name for name, (_, kind) in zip(columns, examined, strict=True) if kind == "code"]
    mark, notes = _file_mark(numeric, marks)

    converted = {}
    for name, found in numerals.items():
        if name in numeric:
            values = _settle_marks(name, found, mark, marks, rows, notes)
            notes += _number_notes(name, found, values, rows)
            converted[name] = _number_series(finite(name, values, rows, notes), found)
        else:
            converted[name] = label_series(name, found, notes)
    if codes:
        notes.append(
            f"Kept as text, since their leading zeros mark codes: {quoted_listing(codes)}."
        )
    dressed = {name: found.text for name, found in numeric.items() if found.plain is None}
    if percents := [
        n for n, text in dressed.items() if pc.any(pc.match_substring(text, "%")).as_py()
    ]:
        notes.append(
            f"Per cent signs are dropped, so 12% reads as 12, in {quoted_listing(percents)}."
        )
    return converted, mark, notes


def _examine(cells: Cells) -> tuple[Numerals, str]:
    found = Numerals(cells)
    if found.plain is None and len(found.text) > _WORTH_SAMPLING and seems_all_words(found.text):
        return found, "text"
    if found.plain is None and found.numeric.any():
        # A rating scale's ends often come with words: "1 - Very bad", 2, 3, 4, "Very good (5)".
        bare = pc.replace_substring_regex(found.text, SCALE_END, r"\1\2")
        if (scale := Numerals(Cells(bare, cells.native))).plain is not None:
            scale.had_labels = not bare.equals(found.text)
            found = scale
    numbers = int(found.numeric.sum())
    words = len(found.text) - found.text.null_count - numbers
    if words:
        # Scattered words leave a measurement numeric; a frequent "4+" makes 1, 2, 3, 4+ a category.
        variety = len(found.text.filter(found.numeric).unique())
        if words > numbers / 4 and not (words < numbers and (words <= 2 or variety > 10)):
            return found, "text"
    values = found.under(".")
    if np.array_equal(values, np.round(values), equal_nan=True) and _are_codes(found):
        return found, "code"
    found.votes  # noqa: B018  (counted here, on the worker's thread)
    return found, "number"


def _are_codes(found: Numerals) -> bool:
    """007 and 01234 are labels. 01 to 12 are padded numbers, such as months."""
    padded = found.text.filter(is_code(found.text))
    return len(padded) > 0 and pc.max(pc.binary_length(padded)).as_py() > 2


def _file_mark(numeric: Mapping[str, Numerals], marks: Marks) -> tuple[str, list[str]]:
    if marks.chosen:
        return marks.chosen, []
    backers = {
        mark: sum(found.votes[mark] > found.votes[other] for found in numeric.values())
        for mark, other in _OTHER_MARK.items()
    }
    mark = max(backers, key=lambda mark: (backers[mark], mark == marks.customary))
    if backers[mark] and not backers[_OTHER_MARK[mark]]:
        return mark, []
    undecided = {n: f.first_ambiguous() for n, f in numeric.items() if not any(f.votes.values())}
    doubts = {name: cell for name, cell in undecided.items() if cell is not None}
    if not doubts:
        return mark, []
    name, cell = next(iter(doubts.items()))
    taken, passed_over = (numeric[name].under(m)[cell] for m in (mark, _OTHER_MARK[mark]))
    return mark, [
        f"The decimal mark is ambiguous in {quoted_listing(doubts)}: "
        f"{quoted(numeric[name].text[cell].as_py())} is read as {taken:.12g}, with a "
        f"{MARK_NAMES[mark]}. If it means {passed_over:.12g}, set the decimal mark."
    ]


def _settle_marks(
    name: str, found: Numerals, mark: str, marks: Marks, rows: Ints, notes: list[str]
) -> Floats:
    """A column follows the file's mark unless its own cells say otherwise."""
    other = _OTHER_MARK[mark]
    if marks.chosen or not found.votes[other]:
        return found.under(mark)
    if found.votes[other] > found.votes[mark]:
        notes.append(f"{quoted(name)} is written with a {MARK_NAMES[other]}, unlike other columns.")
        mark, other = other, mark
    values = found.under(mark)
    strays = np.isnan(values) & found.numeric
    if strays.any():
        notes.append(
            f"{quoted(name)} mixes decimal marks. It is read with a {MARK_NAMES[mark]}, except "
            f"{_cells_at(found.text, strays, rows)}."
        )
        return np.where(strays, found.under(other), values)
    return values


def _cells_at(text: pa.Array, where: Bools, rows: Ints) -> str:
    positions = np.flatnonzero(where)
    shown = [f"{quoted(text[int(i)].as_py(), 24)} in row {rows[i]:,}" for i in positions[:8]]
    return listing(shown + ([f"{len(positions) - 8:,} more"] if len(positions) > 8 else []), 9)


def _number_notes(name: str, found: Numerals, values: Floats, rows: Ints) -> list[str]:
    notes = []
    if found.had_labels:
        notes.append(f"In {quoted(name)}, answers with a number and a label count as the number.")
    words = np.isnan(values) & flags(found.text.is_valid())
    if words.any():
        notes.append(
            f"{quoted(name)} is read as numbers. Counted as missing: "
            f"{_cells_at(found.text, words, rows)}."
        )
    if found.plain is None:
        signs = pc.extract_regex(
            found.text.filter(~np.isnan(values)).unique(), f"(?P<sign>{CURRENCY})"
        )
        currencies = signs.drop_null().field("sign").unique().to_pylist()
        if len(currencies) > 1:
            notes.append(
                f"{quoted(name)} mixes currencies ({listing(currencies)}); none is converted."
            )
    return notes


def finite(name: str, values: Floats, rows: Ints, notes: list[str]) -> Floats:
    """Turn infinities into missing values, and say so."""
    endless = np.isinf(values)
    if not endless.any():
        return values
    where = listing((f"{row:,}" for row in rows[endless][:1000]), 8)
    notes.append(f"Infinite values in {quoted(name)} count as missing (row {where}).")
    return np.where(endless, np.nan, values)


def _number_series(values: Floats, found: Numerals) -> pd.Series:
    largest = np.abs(values).max(initial=0.0)
    if largest < 2**63 and (values == np.round(values)).all():
        # Long IDs have more digits than a float keeps.
        if largest >= 2**53 and pc.all(pc.match_substring_regex(found.text, r"^-?\d+$")).as_py():
            return pd.Series(found.text.cast(pa.int64()).to_numpy())
        return pd.Series(values.astype(np.int64), copy=False)
    return pd.Series(values)
