"""A column that has per cent signs in some of the files or sheets, and none in the others."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Floats
from shapdash.notes import Note
from shapdash.tables.apply import to_numbers
from shapdash.tables.cells.grid import Cells
from shapdash.tables.layout import Conversion
from shapdash.tables.stack.joining import Piece
from shapdash.tables.text import TEXT, has_character
from shapdash.words import quoted


def as_percents(
    name: str, pieces: Sequence[Piece | None], titles: Sequence[str]
) -> tuple[list[Piece | None], list[Note]]:
    """Give the sign to the parts that lack it. Their size tells whether 12% is 12 or 0.12 there."""
    numeric = {p: piece for p, piece in enumerate(pieces) if piece and piece.conversion.marks}
    signed = [p for p, piece in numeric.items() if has_character(piece.cells.written, "%")]
    changed = list(pieces)
    notes: list[Note] = []
    if len(signed) in (0, len(numeric)):
        return changed, notes
    values = {place: to_numbers(piece.cells, piece.conversion) for place, piece in numeric.items()}
    usual = _typical(np.concatenate([values[place] for place in signed]))
    for place in numeric:
        own = _typical(values[place])
        if place in signed or not own:
            continue
        is_fraction = 10 * own < usual  # midway between the same size and a hundredth of it
        percents = (100 * values[place]).round(12) if is_fraction else values[place]
        text = pa.array(percents, from_pandas=True).cast(TEXT)
        written = pc.binary_join_element_wise(text, pa.scalar("%", TEXT), pa.scalar("", TEXT))
        changed[place] = Piece(Cells(written, percents), Conversion("."), {})
        sentence = (
            f"{quoted(titles[place])} has no per cent signs in {quoted(name)}. To match the "
            f"others, {'0.12' if is_fraction else '12'} is read as 12%."
        )
        notes.append(Note(sentence, "values", column=name, matters=True))
    return changed, notes


def _typical(values: Floats) -> float:
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    return float(np.median(sizes)) if len(sizes) else 0.0
