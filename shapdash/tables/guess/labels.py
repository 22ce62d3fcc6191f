"""Columns of words: which words mean "missing", and which spellings mean the same."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash import lexicon
from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.layout import Conversion
from shapdash.tables.numerals import is_missing_word
from shapdash.tables.text import (
    TEXT,
    characters,
    end_in_digits,
    flags,
    has_bytes,
    is_plain,
    matches,
)
from shapdash.words import count, quoted, quoted_listing

# Leaving a lone plain space unmatched spares most cells a rewrite.
_ODD_SPACING = r"[\s\pZ]{2,}|[^ \S]|[^ \PZ]"
# Beside any of these, NA is North America or Namibia.
_PLACES = r"^(EU|EUW|ZA|BW|ROW|MENA|(?i:EMEA|APAC|APJ|LATAM|ANZ|OCE|Europ[ae]|Asi[ae]n?))$"
_NORTH_AMERICA = r"(?i)^(north ?america|nordamerika|americas?|am.rique du nord|noord-amerika)$"
_PLACE_HEADER = re.compile(
    r"\b(country|land|pays|pa[ií]s|geo|iso|r[eé]gi[oó]n?|market|contin[ae]nte?|kontinent)\b"
)
_GENOTYPE = re.compile(r"(([a-z])\2)+")
_FREQUENT = 3
_LONGEST_CODE = 2


def guess_labels(name: str, cells: Cells, options: ReadOptions) -> tuple[Conversion, list[Note]]:
    """Find a text column's words for missing, and its spellings of one label."""
    if name not in options.missing_words and cells.native is None and _are_codes(cells.wordings):
        return Conversion(""), []
    labels, counts = cells.value_counts()
    missing, notes = _missing_words(name, labels, counts, options)
    kept = ~flags(pc.is_in(labels, pa.array(missing, TEXT)))
    spellings, merging = _spellings(name, labels.filter(kept), counts[kept], options)
    return Conversion("", missing, spellings), notes + merging


def _are_codes(text: pa.Array) -> bool:
    """Tell whether all cells are like SO-1041: plain, in one case, and with a digit at the end.

    None is then a word for missing, or another's spelling, and millions need not be counted.
    """
    if not (is_plain(text) and end_in_digits(text)):
        return False
    has_lower_case = characters(text).max(initial=0) >= ord("a")
    return not (has_lower_case and has_bytes(text, "[A-Z]"))


def _missing_words(
    name: str, labels: pa.Array, counts: np.ndarray, options: ReadOptions
) -> tuple[tuple[str, ...], list[Note]]:
    if name in options.missing_words:
        return tuple(options.missing_words[name]), []
    found = is_missing_word(labels)
    usual, notes = labels.filter(found).to_pylist(), []
    if "NA" in usual and _has_places_like_na(labels):
        found &= ~flags(pc.equal(labels, "NA"))
        sentence = f"In {quoted(name)}, “NA” is read as a place, like the values beside it."
        undo = Choice("It means missing", {"missing_words": {name: usual}})
        notes.append(Note(sentence, "values", matters=True, choices=[undo], column=name))
    missing = labels.filter(found).to_pylist()
    if missing:
        cells = count(int(counts[found].sum()), "cell")
        sentence = f"In {quoted(name)}, {quoted_listing(missing)} counts as missing ({cells})."
        undo = Choice("Keep it as a value", {"missing_words": {name: []}})
        note = Note(sentence, "values", choices=[undo], column=name)
        if "NA" in missing and _are_place_codes(name, labels.filter(~found)):
            others = [word for word in missing if word != "NA"]
            as_place = Choice("It is a place", {"missing_words": {name: others}})
            note = note.changed(choices=[as_place]).in_doubt(
                "Is “NA” a place, such as North America or Namibia?",
                taken=Choice("It means missing", {"missing_words": {name: missing}}),
            )
        notes.append(note)
    return tuple(missing), notes


def _has_places_like_na(labels: pa.Array) -> bool:
    return bool(matches(labels, _PLACES).any() and not matches(labels, _NORTH_AMERICA).any())


def _are_place_codes(name: str, labels: pa.Array) -> bool:
    is_named = _PLACE_HEADER.search(lexicon.in_words(name))
    return bool(is_named and len(labels) and matches(labels, "^[A-Z]{2}$").all())


def _spellings(
    name: str, labels: pa.Array, counts: np.ndarray, options: ReadOptions
) -> tuple[dict[str, str], list[Note]]:
    """Spellings that differ only in case, spacing or a full stop become the commonest of them."""
    stated = options.merge_spellings.get(name)
    if stated is not None and not stated:
        return {}, []
    keys = labels
    if not is_plain(labels):
        keys = pc.replace_substring_regex(pc.utf8_normalize(keys, "NFKC"), _ODD_SPACING, " ")
    keys = pc.utf8_rtrim(pc.utf8_lower(keys), ".")
    if keys.equals(labels) or len(keys.unique()) == len(keys):
        return {}, []
    order = np.argsort(-counts, kind="stable")
    labels, keys, counts = labels.take(order), keys.take(order), counts[order]
    commonest = labels.take(pc.index_in(keys, keys))
    odd = flags(pc.not_equal(commonest, labels))
    merged = dict(
        zip(labels.filter(odd).to_pylist(), commonest.filter(odd).to_pylist(), strict=True)
    )
    rare, usual = map(quoted, next(iter(merged.items())))

    # In AA, Aa and aa the case is the meaning: merging would leave one value, or lose a gene.
    is_one_code = len(keys.unique()) == 1 and len(keys[0].as_py()) <= _LONGEST_CODE
    is_meant = is_one_code or all(map(_GENOTYPE.fullmatch, keys.filter(odd).to_pylist()))
    if stated is None and is_meant and counts[odd].max() >= _FREQUENT:
        sentence = f"In {quoted(name)}, {usual} and {rare} are kept apart, since both are frequent."
        undo = Choice("Merge them", {"merge_spellings": {name: True}})
        return {}, [Note(sentence, "values", matters=True, choices=[undo], column=name)]
    example = f", such as {rare} into {usual}"
    sentence = f"In {quoted(name)}, spellings that differ only in form are merged{example}."
    undo = Choice("Keep them apart", {"merge_spellings": {name: False}})
    note = Note(sentence, "values", matters=stated is None, choices=[undo], column=name)
    return merged, [note.quoting(example)]
