"""A file's cells, before anything is known about headers or kinds."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shapdash.arrays import Bools, Floats, Ints
from shapdash.notes import Note
from shapdash.tables.numerals import read_numbers
from shapdash.tables.text import TEXT, flags, is_filled

CELLS_WORTH_THREADS = 5_000_000
"""With fewer, a quick pass over the columns is done before joblib would look for its answers."""
ROWS_WORTH_TRIMMING = 2_000_000
"""With fewer, memory that was given back costs more to get again than it is worth."""


@dataclass(frozen=True, eq=False)
class Cells:
    """One column."""

    held: pa.Array
    """What is `written`. From a text file, a column that repeats itself is dictionary-encoded."""
    native: Floats | None = None
    """True numbers, which no decimal mark can change; NaN elsewhere.

    One that a sheet shows with a per cent or currency sign is `written` too, with that sign.
    """
    stored: pd.Series | None = None
    """The column as a Parquet, SPSS, Stata or SAS file types it, unless that is as text."""
    _numbers: dict[str, Floats] = field(default_factory=dict)
    _decoded: list[pa.Array] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.held)

    @property
    def _is_encoded(self) -> bool:
        return isinstance(self.held, pa.DictionaryArray)

    @property
    def written(self) -> pa.Array:
        """The cells that hold text, trimmed; null elsewhere."""
        if not self._is_encoded:
            return self.held
        if not self._decoded:
            self._decoded.append(self.held.dictionary_decode())
        return self._decoded[0]

    @property
    def wordings(self) -> pa.Array:
        """Each text that is `written`, at least once. It is short if the column is encoded."""
        return self.held.dictionary.take(self._tally[0]) if self._is_encoded else self.held

    @cached_property
    def _tally(self) -> tuple[Ints, Ints]:
        """The codes in use, as they first appear, and their counts. A slice leaves some unused."""
        codes, counts = self.held.indices.drop_null().value_counts().flatten()
        return codes.to_numpy(), counts.to_numpy()

    def value_counts(self) -> tuple[pa.Array, Ints]:
        """List the different cells as text, as they first appear, and count each."""
        if self._is_encoded:
            return self.wordings, self._tally[1]
        labels, counts = self.text.drop_null().value_counts().flatten()
        return labels, counts.to_numpy()

    def codes(self) -> Ints | None:
        """Give each cell's place among the `wordings`, if the column is encoded and has no gaps."""
        if not self._is_encoded or self.held.null_count:
            return None
        indices, in_use = self.held.indices.to_numpy(), self._tally[0]
        places = np.zeros(len(self.held.dictionary), indices.dtype)
        places[in_use] = np.arange(len(in_use))
        return np.asarray(places[indices])

    def equal_to(self, text: str) -> Bools:
        """Tell which cells hold just this text."""
        if self._is_encoded:
            return flags(pc.equal(self.held.dictionary, text).take(self.held.indices))
        return flags(pc.equal(self.text, text))

    def take(self, rows: Ints | slice) -> "Cells":
        """Pick some rows, with any numbers that were parsed from them. A slice copies nothing."""
        return Cells(
            self.held[rows] if isinstance(rows, slice) else self.held.take(rows),
            None if self.native is None else self.native[rows],
            None if self.stored is None else self.stored.iloc[rows],
            {mark: values[rows] for mark, values in list(self._numbers.items())},
            [text[rows] for text in self._decoded if isinstance(rows, slice)],
        )

    @property
    def filled(self) -> Bools:
        """Which cells hold anything. For text that is quick to tell, so it is not kept."""
        is_text = self.native is None and self.stored is None
        return is_filled(self.held) if is_text else self._has_value

    @cached_property
    def _has_value(self) -> Bools:
        if self.stored is not None:
            return np.asarray(self.stored.notna())
        return is_filled(self.held) | pd.notna(self.native)

    @cached_property
    def text(self) -> pa.Array:
        """Every cell as text."""
        if self.stored is not None and self.stored.dtype.kind in "biumM":
            return pa.table({"": self.stored.astype("str")})[0].combine_chunks().cast(TEXT)
        if self.native is None:
            return self.written
        numbers = pa.array(self.native, from_pandas=True)
        whole = (self.native == np.round(self.native)) & (np.abs(self.native) < 2**63)
        integers = pc.if_else(whole, numbers, None).cast(pa.int64())
        return pc.coalesce(self.written, integers.cast(TEXT), numbers.cast(TEXT))

    def at(self, position: int) -> str | None:
        """One cell as text, without turning a whole column of numbers into it."""
        text: str | None = self.held[position].as_py()
        if text is None and self.native is not None and not np.isnan(self.native[position]):
            return repr(float(self.native[position])).removesuffix(".0")
        return text

    def numbers(self, marks: str) -> Floats:
        """Each cell's value under the first of the decimal marks that reads it, or NaN."""
        mark = marks[0]
        if mark not in self._numbers:
            if self._is_encoded:
                by_code = np.full(len(self.held.dictionary) + 1, np.nan)
                by_code[self._tally[0]] = read_numbers(self.wordings, mark)
                values = by_code[self.held.indices.fill_null(-1).to_numpy()]
            elif self.native is None:
                values = read_numbers(self.written, mark)
            else:
                values = self.native.copy()
                is_text = np.isnan(values)
                values[is_text] = read_numbers(self.written.filter(is_text), mark)
            self._numbers[mark] = values
        values = self._numbers[mark]
        if marks[1:] and len(unread := self.unread(values)):
            values = values.copy()
            values[unread] = self.take(unread).numbers(marks[1:])
        return values

    def forget_numbers(self) -> None:
        """Let go of an encoded column's numbers, which are quick to look up again."""
        if self._is_encoded:
            self._numbers.clear()

    def unread(self, values: Floats) -> Ints:
        """The positions of the filled cells that `values` has no number for."""
        return np.flatnonzero(np.isnan(values) & self.filled)


@dataclass(frozen=True)
class Formulas:
    """What is known of a sheet's formulas, if it hides rows or has formulas without values."""

    uncalculated: Mapping[int, list[int]] = field(default_factory=dict)
    """By row number, the positions of those that have no stored value. Their cells are empty."""
    summary_rows: frozenset[int] = frozenset()
    """The numbers of the rows with a formula that sums up other rows."""
    subtotal_rows: frozenset[int] = frozenset()
    """Those of them that use SUBTOTAL, which follows a filter."""


@dataclass(frozen=True, eq=False)
class Grid:
    """The cells of a file or a sheet, by column."""

    columns: list[Cells]
    rows: Ints
    """The number of each row in the file, from 1."""
    lengths: Ints | None = None
    """In delimited text, how many cells each row was written with."""
    names: tuple[str, ...] = ()
    """In files with typed columns, whose header is not a row."""
    fallback_names: tuple[str, ...] = ()
    """What the columns are called if the file has no header."""
    labels: Mapping[str, str] = field(default_factory=dict)
    value_labels: Mapping[str, Mapping[float | str, str]] = field(default_factory=dict)
    weight: str | None = None
    """The column that the file names as its weight."""
    hidden: frozenset[int] = frozenset()
    """The numbers of the rows that a sheet hides, as with a filter."""
    formulas: Formulas = field(default_factory=Formulas)
    format: str = "Text"
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    notes: tuple[Note, ...] = ()
    _body: list[tuple[frozenset[int], "Grid"]] = field(default_factory=list, init=False)

    def take(self, rows: Ints | slice) -> "Grid":
        """The rows at these positions, which ascend."""
        if not isinstance(rows, slice) and len(rows) and rows[-1] - rows[0] + 1 == len(rows):
            rows = slice(int(rows[0]), int(rows[-1]) + 1)  # a slice copies nothing
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            rows=self.rows[rows],
            lengths=None if self.lengths is None else self.lengths[rows],
        )

    def row(self, position: int) -> list[str | None]:
        """Give one row's cells as text."""
        return [column.at(position) for column in self.columns]

    def numbered(self, numbers: Collection[int]) -> "Grid":
        """Pick the rows that have these numbers in the file."""
        return self.take(np.flatnonzero(np.isin(self.rows, list(numbers))))

    @cached_property
    def _is_filled(self) -> Bools:
        filled = np.full(len(self.rows), bool(self.names))
        for column in self.columns:
            filled |= column.filled
        return filled

    def filled_rows(self, but: Collection[int] = ()) -> Ints:
        """The positions of the rows that hold anything, except those with these numbers."""
        return np.flatnonzero(self._is_filled & ~np.isin(self.rows, list(but)))

    @property
    def first_filled_row(self) -> int | None:
        """The position of the first row that holds anything."""
        return int(self._is_filled.argmax()) if self._is_filled.any() else None

    def without(self, numbers: frozenset[int]) -> "Grid":
        """The other filled rows. The last such grid is kept, so no number is parsed twice."""
        for left_out, body in self._body:
            if left_out <= numbers:
                return body if left_out == numbers else body.take(body.filled_rows(numbers))
        body = self.take(self.filled_rows(numbers))
        self._body[:] = [(numbers, body)]
        return body
