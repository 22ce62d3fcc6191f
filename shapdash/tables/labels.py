"""Columns of words: categories, names and IDs."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.tables.grid import flags
from shapdash.tables.numerals import SCALE_END, Numerals, look_numeric
from shapdash.words import count, quoted, quoted_listing

_SAMPLE_CELLS = 200
# Leaving a lone plain space unmatched spares most cells a rewrite.
_ODD_SPACING = r"[\s\pZ]{2,}|[^ \S]|[^ \PZ]"


def seems_all_words(text: pa.Array | pa.ChunkedArray) -> bool:
    """Whether a random sample of the cells holds no number and no end of a rating scale.

    A numeric column is over half numbers, so it passes less than once in 2^200 samples.
    """
    filled = text.drop_null()
    if not len(filled):
        return False
    places = np.random.default_rng(0).integers(len(filled), size=_SAMPLE_CELLS)
    sample = filled.take(places).unique()
    return not (look_numeric(sample) | flags(pc.match_substring_regex(sample, SCALE_END))).any()


def label_series(name: str, found: Numerals, notes: list[str]) -> pd.Series:
    if found.missing_words.any():
        spellings = found.cells.text.filter(found.missing_words).unique().to_pylist()
        notes.append(
            f"In {quoted(name)}, {quoted_listing(spellings)} counts as missing "
            f"({count(int(found.missing_words.sum()), 'cell')})."
        )
    text = found.text
    if pc.any(pc.match_substring(text, "\r")).as_py():
        text = pc.replace_substring_regex(text, r"\r\n?", "\n")
    return pd.Series(_merge_spellings(name, text, notes), dtype="str")


def _merge_spellings(name: str, text: pa.Array, notes: list[str]) -> pa.Array:
    """Spellings that differ only in case, spacing or a full stop become the commonest of them."""
    spelt, counts = text.drop_null().value_counts().flatten()
    keys = pc.utf8_lower(pc.utf8_normalize(spelt, "NFKC"))
    keys = pc.utf8_rtrim(pc.replace_substring_regex(keys, _ODD_SPACING, " "), ".")
    if keys.equals(spelt) or len(keys.unique()) == len(keys):
        return text
    order = np.argsort(-counts.to_numpy(), kind="stable")
    spelt, keys = spelt.take(order), keys.take(order)
    commonest = spelt.take(pc.index_in(keys, keys))
    first = int(flags(pc.not_equal(commonest, spelt)).argmax())
    notes.append(
        f"In {quoted(name)}, spellings that differ only in form are merged, such as "
        f"{quoted(spelt[first].as_py())} into {quoted(commonest[first].as_py())}."
    )
    return commonest.take(pc.index_in(text, spelt))
