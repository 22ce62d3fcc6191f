"""Numbers as people write them, read under each decimal mark."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Floats
from shapdash.tables.grid import TEXT, Cells, flags

MISSING_WORDS = (
    *(
        "na",
        "n/a",
        "n.a.",
        "n.a",
        "#n/a",
        "#na",
        "<na>",
        "nan",
        "null",
        "-",
        "--",
        "–",
        "—",
        ".",
        "..",
    ),
    *("#div/0!", "#value!", "#ref!", "#num!", "#null!", "#name?", "#nv", "#wert!"),
)
_MISSING = pa.array(MISSING_WORDS, TEXT)
CURRENCY = (
    r"(?:[A-Z]{0,2}\p{Sc}|EUR|USD|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN"
    r"|ZAR|kr\.?|zł|Kč|Rs\.)"
)
_REWRITES = (
    (r"[\x{a0}\x{202f}\x{2009}]", " "),
    (r"[−–]", "-"),
    (r"’", "'"),
    (r"""^="(.*)"$|^'(.*)$""", r"\1\2"),
    (rf"^([-+(]?) *{CURRENCY} *", r"\1"),
    (rf" *(?:{CURRENCY}|%)(\)?)$", r"\1"),
    (r"^\( *([^-+].*?) *\)$|^([\d.,]*\d)-$", r"-\1\2"),
    (r"(\d)[.,]--?$", r"\1"),  # 12,- is twelve whole euros
    (r"^([-+]) +", r"\1"),
    (r"∞", "inf"),
)
SCALE_END = r"^(\d{1,2}) ?[-–=:(] ?\pL.*$|^\pL.* \((\d{1,2})\)$"
_CODE = r"^0\d+$"
_SAMPLE_ROWS = 500


def _pattern(mark: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    digits = rf"(?:(?:\d+|{grouped}{lakhs})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    return rf"^[-+]?(?:{digits}|(?i:inf|infinity))$"


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_missing_word(text: pa.Array) -> Bools:
    return flags(pc.is_in(pc.ascii_lower(text), _MISSING))


def look_numeric(text: pa.Array) -> Bools:
    """Where a cell is a number under either decimal mark."""
    return flags(pc.match_substring_regex(_bare(text), "|".join(_PATTERNS.values())))


def is_code(text: pa.Array) -> Bools:
    """Where a cell is digits with a leading zero, such as 007."""
    return flags(pc.match_substring_regex(text, _CODE))


def _bare(text: pa.Array) -> pa.Array:
    """Without currency and per cent signs, and with every kind of negative as a leading minus."""
    dressed = pc.match_substring_regex(text, r"[^-\d.,]|.-")
    if not pc.any(dressed).as_py():
        return text
    encoded = text.filter(dressed).dictionary_encode()
    stripped = encoded.dictionary
    # Full-width digits become plain ones. Doing that to every cell would turn 10² into 102.
    wide = pc.match_substring_regex(stripped, "[０-９]")
    stripped = pc.if_else(wide, pc.utf8_normalize(stripped, "NFKC"), stripped)
    for pattern, replacement in _REWRITES:
        stripped = pc.replace_substring_regex(stripped, pattern, replacement)
    return pc.replace_with_mask(text, dressed.fill_null(False), stripped.take(encoded.indices))


def _cast(text: pa.Array) -> Floats | None:
    try:
        text[:_SAMPLE_ROWS].cast(pa.float64())  # fails sooner than the whole column would
        return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


class Numerals:
    """One column's readings. Most columns are plain numbers and never pay for the patterns."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.had_labels = False
        self.text = cells.text
        self.plain = _cast(self.text)
        self.missing_words = np.zeros(len(self.text), dtype=bool)
        if self.plain is None or np.isnan(self.plain).sum() > self.text.null_count:
            self.missing_words = is_missing_word(self.text)
            self.text = pc.if_else(self.missing_words, None, self.text)
            self.plain = _cast(self.text)
        self._readings: dict[str, Floats] = {} if self.plain is None else {".": self.plain}

    @cached_property
    def _bare(self) -> pa.Array:
        return self.text if self.plain is not None else _bare(self.text)

    def under(self, mark: str) -> Floats:
        """The values with this decimal mark; NaN where a cell is no number that way."""
        if mark not in self._readings:
            valid = pc.match_substring_regex(self._bare, _PATTERNS[mark])
            digits = pc.if_else(valid, self._bare, None)
            for grouping in {".": ", '", ",": ". '"}[mark]:
                digits = pc.replace_substring(digits, grouping, "")
            digits = pc.replace_substring(digits, ",", ".") if mark == "," else digits
            values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
            if mark == "," and self.cells.native is not None:
                values = np.where(self.cells.native, self.under("."), values)
            self._readings[mark] = values
        return self._readings[mark]

    @cached_property
    def numeric(self) -> Bools:
        """Where a cell is a number under either mark."""
        found = ~np.isnan(self.under("."))
        return found if self.plain is not None else found | ~np.isnan(self.under(","))

    @cached_property
    def votes(self) -> dict[str, int]:
        """For each mark, how many cells are numbers only that way."""
        if self.plain is not None and len(self.text) > _SAMPLE_ROWS:
            sampled = Numerals(self.cells.take(slice(_SAMPLE_ROWS))).votes
            if sampled["."] or not self._has_written_point:
                return sampled
        point, comma = np.isnan(self.under(".")), np.isnan(self.under(","))
        return {".": int((comma & ~point).sum()), ",": int((point & ~comma).sum())}

    @cached_property
    def _has_written_point(self) -> bool:
        written = flags(pc.match_substring(self.text, "."))
        return bool((written if self.cells.native is None else written & ~self.cells.native).any())

    def first_ambiguous(self) -> int | None:
        """The first cell, such as 1.500, that the two marks read as different numbers."""
        if self.plain is not None and not self._has_written_point:
            return None
        point, comma = self.under("."), self.under(",")
        differ = (point != comma) & ~np.isnan(point) & ~np.isnan(comma)
        return int(differ.argmax()) if differ.any() else None
