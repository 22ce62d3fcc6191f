"""Small operations on Arrow arrays of text."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools

TEXT = pa.large_string()
_BATCH_ROWS = 32_768
_CACHED_BYTES = 1 << 16
"""A copy this small stays in the cache, where `bytes` searches it faster than NumPy."""
_SPACES = " \t\r\n\u00a0\u202f\u2009\u200b\u3000\ufeff\x1a"


def flags(condition: pa.Array) -> Bools:
    """An Arrow condition as a NumPy mask, false where null."""
    whole = condition.fill_null(False) if condition.null_count else condition
    return np.asarray(whole.to_numpy(zero_copy_only=False))


def is_filled(text: pa.Array) -> Bools:
    """Tell which cells are not null."""
    return flags(text.is_valid()) if text.null_count else np.ones(len(text), bool)


def matches(text: pa.Array, pattern: str) -> Bools:
    """Tell in which cells an RE2 pattern occurs."""
    if text.null_count == len(text):  # Arrow would compile the pattern all the same
        return np.zeros(len(text), bool)
    return flags(pc.match_substring_regex(text, pattern))


def _offsets(text: pa.Array) -> np.ndarray:
    if not len(text):
        return np.zeros(1, np.int64)
    return np.frombuffer(text.buffers()[1], np.int64, len(text) + 1, 8 * text.offset)


def characters(text: pa.Array) -> np.ndarray:
    """A view of all the cells' bytes. One pass over them can rule out work on every cell."""
    if text.buffers()[2] is None:
        return np.zeros(0, np.uint8)
    offsets = _offsets(text)
    return np.frombuffer(text.buffers()[2], np.uint8)[offsets[0] : offsets[-1]]


def _batches(text: pa.Array) -> Iterator[pa.Array]:
    """Cut a long column into views whose working copies stay in the processor's cache."""
    return (text[start : start + _BATCH_ROWS] for start in range(0, len(text), _BATCH_ROWS))


def end_in_digits(text: pa.Array) -> bool:
    """Tell whether every cell that holds anything has a digit at its end."""
    for batch in _batches(text):
        offsets = _offsets(batch) - _offsets(batch)[0]
        last = characters(batch)[offsets[offsets > 0] - 1]
        if ((last < ord("0")) | (last > ord("9"))).any():
            return False
    return True


def has_character(text: pa.Array, character: str) -> bool:
    """Tell whether any cell holds an ASCII character."""
    written = characters(text)
    pieces = (written[at : at + _CACHED_BYTES] for at in range(0, len(written), _CACHED_BYTES))
    return any(character.encode() in piece.tobytes() for piece in pieces)


def has_bytes(text: pa.Array, pattern: str) -> bool:
    """Whether Python's pattern occurs in the cells' UTF-8, run together."""
    return re.search(pattern.encode(), characters(text).data) is not None


def commas_to_points(text: pa.Array) -> pa.Array:
    """Done on the bytes, since `replace_substring` takes longer than reading the numbers."""
    written, offsets = characters(text), _offsets(text)
    changed = written + (written == ord(",")) * np.uint8(ord(".") - ord(","))
    valid = np.packbits(is_filled(text), bitorder="little")
    buffers = [pa.py_buffer(part) for part in (valid, offsets - offsets[0], changed)]
    return pa.Array.from_buffers(TEXT, len(text), buffers)


def is_plain(text: pa.Array) -> bool:
    """Whether it is all ASCII, with no space or control character."""
    return bool(characters(text).view(np.int8).min(initial=127) > ord(" "))


def tidy(text: pa.Array) -> pa.Array:
    """Trimmed, and null where empty."""
    # One space, as in the header, is no reason to copy millions of cells.
    if len(text) > _BATCH_ROWS and all(tidy(batch).equals(batch) for batch in _batches(text)):
        return text
    trimmed = text if is_plain(text) else pc.utf8_trim(text, _SPACES)
    offsets = _offsets(trimmed)
    empty = (offsets[1:] == offsets[:-1]) & is_filled(trimmed)
    return pc.if_else(empty, None, trimmed) if empty.any() else trimmed


def tidy_encoded(encoded: pa.DictionaryArray) -> pa.DictionaryArray:
    """Do the same for dictionary-encoded text, and give it the narrowest codes that will do."""
    words, codes = tidy(encoded.dictionary), encoded.indices
    if not words.equals(encoded.dictionary):
        again = words.dictionary_encode()
        words, codes = again.dictionary, again.indices.take(codes)
    narrow = pa.from_numpy_dtype(np.min_scalar_type(-len(words) - 1))
    return pa.DictionaryArray.from_arrays(codes.cast(narrow, safe=False), words, safe=False)
