"""Columns whose amounts are in more than one currency. Nothing is ever converted."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from shapdash.notes import Choice, Note
from shapdash.tables.cells.grid import Cells
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.numerals import CURRENCY, look_numeric
from shapdash.tables.signs import currency_in
from shapdash.tables.text import TEXT, characters, flags, matches
from shapdash.words import listing, quoted

_MOST_CURRENCIES = 6


def guess_currencies(
    name: str, cells: Cells, marked: Sequence[str], options: ReadOptions
) -> tuple[tuple[str, ...], list[Note]]:
    """List the cells that count as missing, with a doubt if the column mixes currencies.

    One amount among the user's words for missing stands for every amount in its currency.
    """
    missing = tuple(options.missing_words.get(name, ()))
    amounts = _by_currency(cells, marked)
    if len(amounts) < 2:
        return missing, []
    sentence = f"{quoted(name)} mixes currencies ({listing(amounts)})"
    unwanted = _by_currency(Cells(pa.array(map(str, missing), TEXT)), marked).keys() & amounts
    if unwanted:
        sentence += f". Those in {listing(sorted(unwanted))} count as missing."
        others = (cell for currency in unwanted for cell in amounts[currency])
        return (*missing, *others), [Note(sentence, "values", column=name)]
    note = Note(f"{sentence}; none is converted.", "values", column=name)
    if options.read_as.get(name) == "number":
        return missing, [note]

    commonest = sorted(amounts, key=lambda currency: -len(amounts[currency]))
    first, *rest = commonest[:_MOST_CURRENCIES]
    examples = [*missing, *(amounts[currency][0] for currency in rest)]
    only_first = Choice(f"Leave out those in {listing(rest)}", {"missing_words": {name: examples}})
    question = (
        f"The amounts are in {listing(sorted(amounts))}, and currencies are not converted. Convert "
        f"them in the file, or say which count as {first}."
    )
    as_one = Choice("Count them all alike", {"read_as": {name: "number"}})
    note = note.changed(choices=[only_first])
    return missing, [note.in_doubt(question, as_one, needs_consent=True)]


def _by_currency(cells: Cells, marked: Sequence[str]) -> dict[str, list[str]]:
    """Group the different cells that are an amount with a currency sign."""
    written = characters(cells.wordings)
    if written.max(initial=0) <= ord("9") and not (written == ord("$")).any():
        return {}
    signed = cells.wordings.filter(matches(cells.wordings, CURRENCY)).unique()
    amounts = signed.filter(look_numeric(signed) | flags(pc.is_in(signed, pa.array(marked, TEXT))))
    signs = pc.extract_regex(amounts, f"(?P<sign>{CURRENCY})").field("sign")
    groups: dict[str, list[str]] = {}
    for sign in signs.unique().to_pylist():
        # EUR and € are one currency, as are US$ and $, and kr. and kr.
        plain = sign.replace("US$", "$").replace("kr.", "kr")
        currency = currency_in(pa.array([plain], TEXT))
        groups.setdefault(currency, []).extend(amounts.filter(pc.equal(signs, sign)).to_pylist())
    return groups
