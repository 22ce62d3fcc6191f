"""Each column's conversion and description."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from shapdash.columns import Column, Kind, column_kind
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.parallel import Progress, fan_out, stage
from shapdash.tables.apply import to_labels, to_numbers
from shapdash.tables.cells.grid import CELLS_WORTH_THREADS, Cells, Grid
from shapdash.tables.file_table import BY_COLUMN, ReadOptions
from shapdash.tables.guess.conversion import guess_numbers
from shapdash.tables.guess.labels import guess_labels
from shapdash.tables.guess.marks import choose_mark
from shapdash.tables.guess.names import name_columns
from shapdash.tables.guess.numbers import Evidence, examine
from shapdash.tables.guess.rows import RowChoices, guess_rows
from shapdash.tables.guess.subheader import as_label
from shapdash.tables.layout import ColumnLayout, Conversion
from shapdash.tables.text import has_character
from shapdash.words import find_name, quoted, quoted_listing

_WORTH_PARSING_ON_THREADS = 400_000


@dataclass(frozen=True)
class Columns:
    """All that was decided about the columns."""

    layouts: tuple[ColumnLayout, ...]
    decimal: str
    notes: list[Note]
    options: ReadOptions
    """With each column named as in the file."""


def column_names(grid: Grid, options: ReadOptions) -> list[str]:
    """What the columns will be called, which only the options about rows bear on."""
    rows = guess_rows(grid, options)
    places = _used(rows, grid.without(rows.left_out))
    return name_columns([rows.names[place] for place in places])[0]


def _used(rows: RowChoices, body: Grid) -> list[int]:
    return [i for i, cells in enumerate(body.columns) if rows.names[i] or cells.filled.any()]


def guess_columns(rows: RowChoices, body: Grid, progress: Progress) -> Columns:
    """Name each column, and decide whether it holds numbers and how they are written."""
    places = _used(rows, body)
    names, renamings = name_columns([rows.names[place] for place in places])
    notes = [Note(sentence, "layout") for sentence in renamings if any(rows.names)]
    options = _with_exact_names(rows.options, names)
    cells = {name: body.columns[place] for name, place in zip(names, places, strict=True)}
    cell_count = len(body.rows) * len(names)

    def look(name: str) -> Evidence:
        stated = options.read_as.get(name)
        if stated in ("category", "free text"):
            return Evidence(False)
        return examine(name, cells[name], must_be_numeric=stated == "number")

    found = fan_out(
        look, names, stage(progress, 0, 0.8), threads=cell_count > _WORTH_PARSING_ON_THREADS
    )
    evidence = dict(zip(names, found, strict=True))
    numeric = {name: (cells[name], e.votes) for name, e in evidence.items() if e.numeric}
    mark: str | None = options.decimal
    if mark is None:
        mark, doubts = choose_mark(numeric, body.separator, names)
        notes += doubts

    def settle(column: tuple[str, int]) -> tuple[ColumnLayout, list[Note]]:
        name, place = column
        if evidence[name].numeric:
            conversion, made = guess_numbers(
                name, cells[name], evidence[name], mark, body.rows, options
            )
        elif cells[name].stored is not None and name not in options.read_as:
            conversion, made = Conversion(""), []
        else:
            conversion, made = guess_labels(name, cells[name], options)
        label = body.labels.get(name) or as_label(name, rows.labels[place])
        description = Column(
            options.read_as.get(name) or _kind(name, cells[name], conversion),
            options.labels.get(name, label),
            body.value_labels.get(name) or dict(evidence[name].scale_points.values()),
        )
        made = _why_text(name, evidence[name]) + _coded(name, body, description, options) + made
        return ColumnLayout(name, place, conversion, description), made

    settled = fan_out(
        settle,
        list(zip(names, places, strict=True)),
        stage(progress, 0.8, 1),
        threads=cell_count > CELLS_WORTH_THREADS,
    )
    notes += [note for _, made in settled for note in made]
    percents = [name for name in numeric if has_character(cells[name].wordings, "%")]
    if percents:
        sentence = f"Per cent signs are dropped, so 12% reads as 12, in {quoted_listing(percents)}."
        notes.append(Note(sentence, "per cent"))
    return Columns(tuple(layout for layout, _ in settled), mark, notes, options)


def _with_exact_names(options: ReadOptions, names: list[str]) -> ReadOptions:
    def exact(by_column: Mapping[str, Any]) -> dict[str, Any]:
        return {n if n in names else find_name(n, names, "column"): v for n, v in by_column.items()}

    if any(isinstance(words, str) for words in options.missing_words.values()):
        raise InputError('Give the words for missing as a list, such as {"Region": ["NA"]}.')
    changes: dict[str, Any] = {field: exact(getattr(options, field)) for field in BY_COLUMN}
    return replace(options, **changes)


def _kind(name: str, cells: Cells, conversion: Conversion) -> Kind:
    if cells.stored is not None and cells.native is None:
        return column_kind(cells.stored)
    if conversion.marks:
        return column_kind(pd.Series(to_numbers(cells, conversion), name=name, copy=False))
    labels = pd.Series(to_labels(cells, conversion), name=name, dtype="str")
    return column_kind(labels, most_levels=len(cells.wordings))


def _why_text(name: str, evidence: Evidence) -> list[Note]:
    if not evidence.why_text:
        return []
    sentence = f"{quoted(name)} is kept as text, since {evidence.why_text}."
    undo = Choice("Read it as numbers", {"read_as": {name: "number"}})
    return [Note(sentence, "values", matters=True, choices=[undo], column=name)]


def _coded(name: str, body: Grid, description: Column, options: ReadOptions) -> list[Note]:
    if name not in body.value_labels or description.kind != "number" or name in options.read_as:
        return []
    undo = Choice("It is a category", {"read_as": {name: "category"}})
    code, label = next(iter(description.value_labels.items()))
    example = f"{code:g}" if isinstance(code, float | int) else code
    sentence = (
        f"{quoted(name)} is read as its numeric codes, such as {example} for {quoted(label)}."
    )
    return [Note(sentence, "codes", column=name, matters=True, choices=[undo])]
