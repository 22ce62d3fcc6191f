"""Putting the cells of one column from several files or sheets below one another."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from shapdash.tables.apply import to_numbers
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.layout import ColumnLayout, Conversion
from shapdash.tables.text import TEXT
from shapdash.words import name_key

ValueLabels = Mapping[Any, str]


class Piece(NamedTuple):
    """One part's share of a column."""

    cells: Cells
    conversion: Conversion
    value_labels: ValueLabels
    """Those that the file declares."""

    @classmethod
    def of(cls, body: Grid, column: ColumnLayout) -> Self:
        """Take a part's column. An answer such as "5 - Good" is left for the stack to read."""
        labelled, points = column.description.value_labels, column.conversion.scale_points
        plain = {word: number for word, number in points.items() if number not in labelled}
        conversion = replace(column.conversion, scale_points=plain)
        return cls(
            body.columns[column.position], conversion, body.value_labels.get(column.name, {})
        )


def join_pieces(
    pieces: Sequence[Piece | None], heights: Sequence[int]
) -> tuple[Cells, ValueLabels]:
    """Join the pieces, with empty cells for a part that has none, and merge their value labels.

    Each part's numbers are read by its own decimal mark here, and stay as they are from then on.
    """
    present = [piece for piece in pieces if piece]
    labels = _merged_labels(present)
    stored = [piece.cells.stored for piece in present]
    dtypes = {None if column is None else column.dtype for column in stored}
    is_recoded = labels is None or any(_new_codes(piece, labels) for piece in present)
    keeps_type = len(present) == len(pieces) and len(dtypes) == 1 and None not in dtypes
    keeps_type = keeps_type and not is_recoded

    written, native = [], []
    for piece, height in zip(pieces, heights, strict=True):
        if piece is None:
            cells = Cells(pa.nulls(height, TEXT))
        elif keeps_type:
            cells = piece.cells
        else:
            cells = _in_common_form(piece, labels)
        written.append(cells.written)
        native.append(cells.native)
    numbers = None
    if any(values is not None for values in native):
        pairs = zip(native, heights, strict=True)
        numbers = np.concatenate([np.full(h, np.nan) if v is None else v for v, h in pairs])
    typed = pd.concat(stored, ignore_index=True) if keeps_type else None
    return Cells(pa.concat_arrays(written), numbers, typed), labels or {}


def _in_common_form(piece: Piece, labels: ValueLabels | None) -> Cells:
    cells = piece.cells
    if labels is None and piece.value_labels:
        return Cells(_as_answers(piece))
    is_yes_or_no = cells.stored is not None and cells.stored.dtype.kind == "b"
    if not piece.conversion.marks or is_yes_or_no:
        return Cells(cells.text)
    values = to_numbers(cells, piece.conversion)
    new_codes = _new_codes(piece, labels or {})
    if new_codes:
        values = pd.Series(values).replace(new_codes).to_numpy()
    return Cells(cells.written, values)


def _merged_labels(pieces: Sequence[Piece]) -> ValueLabels | None:
    """Give one label for each code, or None if the parts can agree only on the answers' words."""
    merged: dict[Any, str] = {}
    for piece in pieces:
        codes = {name_key(label): code for code, label in merged.items()}
        moved = _new_codes(piece, merged)
        is_known = all(name_key(label) in codes for label in piece.value_labels.values())
        if moved and not (is_known and _is_all_labelled(piece)):
            return None
        if not moved:
            merged = {**piece.value_labels, **merged}
    is_coded = any(piece.value_labels and piece.conversion.marks for piece in pieces)
    is_worded = any(not p.conversion.marks and p.cells.filled.any() for p in pieces)
    return None if is_coded and is_worded else merged


def _is_all_labelled(piece: Piece) -> bool:
    values = to_numbers(piece.cells, piece.conversion)
    return bool(np.isin(values[~np.isnan(values)], list(piece.value_labels)).all())


def _new_codes(piece: Piece, labels: ValueLabels) -> dict[Any, Any]:
    """Find the answers that have another code in this part than among the labels."""
    if not piece.conversion.marks:
        return {}
    codes = {name_key(label): code for code, label in labels.items()}
    return {
        code: codes[name_key(label)]
        for code, label in piece.value_labels.items()
        if name_key(label) in codes and name_key(labels.get(code, "")) != name_key(label)
    }


def _as_answers(piece: Piece) -> pa.Array:
    """Write each code as its label. A code without one stays as it is."""
    cells = piece.cells
    text = cells.text.to_pylist()
    codes = text if cells.native is None else cells.native.tolist()
    answers = [piece.value_labels.get(code, own) for code, own in zip(codes, text, strict=True)]
    return pa.array(answers, TEXT)
