"""Numbers with a flag or a multiple after them. The rest of the column shows what a letter means.

The b of 12b is a billion beside 900m, a break in a series beside 479.5 p, and part of a house
number beside 12a.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash import lexicon
from shapdash.arrays import Floats
from shapdash.tables.cells.grid import Cells
from shapdash.tables.suffixes import (
    could_have_suffix,
    is_flag,
    is_unit,
    multiple_in_words,
    multiple_of,
    split_suffixes,
)
from shapdash.tables.text import TEXT

_FEWEST_AMOUNTS = {"k": 5, "K": 5, "M": 13}
"""With fewer different values they may be names: 4K and 8K, or 3M and 6M for months."""


@dataclass(frozen=True)
class Marked:
    """A column's different cells that hold more than a number, and the number in each."""

    written: list[str] = field(default_factory=list)
    figures: Cells = field(default_factory=lambda: Cells(pa.array([], TEXT)))
    factors: Floats = field(default_factory=lambda: np.zeros(0))

    def values(self, marks: str) -> dict[str, float]:
        """Read each cell under the first of the decimal marks that fits it."""
        pairs = zip(self.written, self.figures.numbers(marks) * self.factors, strict=True)
        # 4.1 times a million is not quite 4,100,000 in binary.
        return {cell: float(f"{value:.15g}") for cell, value in pairs if np.isfinite(value)}


@dataclass(frozen=True)
class _Column:
    """What there is to go by."""

    name: str
    suffixed: pd.DataFrame
    """As `split_suffixes` gives them, with each figure's `value`."""
    bare: Floats
    has_currency: bool
    must_be_numeric: bool

    @property
    def letters(self) -> set[str]:
        return set(self.suffixed["letters"].unique()) - {""}

    @property
    def named_multiple(self) -> float:
        """The multiple in a header such as "Sales (Mio.)", which its cells may say again."""
        if lexicon.has_word(self.name, "million"):
            return 1e6
        return 1e3 if lexicon.has_word(self.name, "thousand") else 1.0


def find_marked(
    name: str, words: pa.Array, bare: Floats, *, has_currency: bool, must_be_numeric: bool
) -> Marked:
    """Pick out the flagged and abbreviated numbers among a column's different `words`.

    `bare` are its plain numbers, and `has_currency` is whether any of its cells names one.
    """
    if not could_have_suffix(words).any():
        return Marked()
    suffixed = split_suffixes(words)
    suffixed["value"] = _figures(suffixed).numbers(".,")
    suffixed = suffixed[suffixed["value"].notna()]
    column = _Column(name, suffixed, bare, has_currency, must_be_numeric)
    multiples = {letters for letters in column.letters if _is_multiple(letters, column)}
    factors = {"": 1.0} | {letters: _factor(letters, column) for letters in multiples}
    others = column.letters - multiples
    is_one_unit = must_be_numeric and not len(bare) and len(column.letters) == 1
    if is_one_unit or _are_flags(others, column):
        factors |= dict.fromkeys(others, 1.0)
    read = suffixed[suffixed["letters"].isin(list(factors))]
    return Marked(
        read["written"].tolist(), _figures(read), read["letters"].map(factors).to_numpy(float)
    )


def names_versions_of_years(words: pa.Array, bare: Floats) -> bool:
    """Tell whether a column has labels such as 2025F, or both 2025 and 2025 (e)."""
    if not len(words) or not len(bare) or not 1900 <= bare.min() <= bare.max() <= 2100:
        return False
    suffixed = split_suffixes(words)
    if len(suffixed) < len(words) or not suffixed["figure"].str.fullmatch(r"(19|20)\d\d").all():
        return False
    years = suffixed["figure"].astype(int)
    is_joined = (suffixed["letters"] != "") & ~suffixed["is_spaced"]
    return bool(is_joined.any() or years.duplicated().any() or years.isin(bare).any())


def is_amount_name(name: str) -> bool:
    """Tell whether a header names money or a count, which no code or measurement is."""
    concepts = "sales", "profit", "cost", "price", "planned", "actual", "shares", "votes"
    return lexicon.has_word(name, *concepts) and not lexicon.has_word(name, "code")


def _figures(suffixed: pd.DataFrame) -> Cells:
    return Cells(pa.array(suffixed["figure"].tolist(), TEXT))


def _factor(letters: str, column: _Column) -> float:
    cells = column.suffixed[column.suffixed["letters"] == letters]
    is_german = letters == "T" and cells["written"].str.contains("T ?(?:€|EUR)").all()
    factor = 1e3 if is_german else multiple_of(letters) or 1.0
    return factor / column.named_multiple


def _is_multiple(letters: str, column: _Column) -> bool:
    factor = multiple_of(letters)
    if factor is None:
        return False
    cells = column.suffixed[column.suffixed["letters"] == letters]
    if multiple_in_words(letters) or cells["is_money"].all():
        return True
    if letters in ("mm", "t"):
        return False
    fits_size = _is_nearer_when_multiplied(cells["value"].to_numpy(), factor, column.bare)
    if any(_rules_out_multiples(other) for other in column.letters - {letters}):
        return factor == 1e3 and fits_size
    if letters == "b" and cells["is_spaced"].all():
        return False  # the flag for a break in a series
    other_factors = {multiple_of(other) for other in column.letters} - {factor, None}
    has_decimals = column.suffixed["figure"].str.contains("[.,]").any()
    if fits_size or factor == column.named_multiple or 1e3 in other_factors:
        return True
    if other_factors and (has_decimals or factor == 1e3):
        return True
    if is_amount_name(column.name):
        return bool(factor < 1e9 or has_decimals or not len(column.bare))
    if letters == "k" and len(column.bare):
        return True
    if letters not in ("k", "K", "M", "B") or (letters != "k" and cells["is_spaced"].all()):
        return False  # such as metres, or kelvin
    is_varied = letters in _FEWEST_AMOUNTS and len(cells) >= _FEWEST_AMOUNTS[letters]
    is_beside_numbers = letters == "K" and len(column.bare)
    return bool(has_decimals or is_varied or is_beside_numbers or column.must_be_numeric)


def _rules_out_multiples(letters: str) -> bool:
    """Beside 5 cm, 5 m is a length. Beside 12a, 12b is a label."""
    if letters in ("mm", "t"):
        return True
    return multiple_of(letters) is None and (len(letters) == 1 or is_unit(letters))


def _is_nearer_when_multiplied(figures: Floats, factor: float, bare: Floats) -> bool:
    sizes = abs(bare[np.isfinite(bare) & (bare != 0)])
    if not len(sizes):
        return False
    # Halfway between 1 and the factor, on a scale of ratios.
    return bool(np.median(sizes) > np.median(abs(figures)) * np.sqrt(factor))


def _are_flags(letters: set[str], column: _Column) -> bool:
    if not all(map(is_flag, letters)):
        return False
    cells = column.suffixed[column.suffixed["letters"].isin(list(letters))]
    if column.has_currency and not cells["is_money"].all() and letters & {"p", "c"}:
        return False  # pence and cents
    is_measured = cells["figure"].str.contains(r"\d\D\d|\d{5}")
    if not len(column.bare):  # a whole year can be provisional
        is_status = all(set(flag) & set("ep") for flag in letters)
        return bool(is_status and cells["is_spaced"].all())
    if not (cells["is_spaced"] | is_measured).all():
        return False
    is_house_number = letters <= set("abcd") and not is_measured.any()
    return not is_house_number or bool((column.bare % 1 != 0).any() or column.bare.max() >= 1000)
