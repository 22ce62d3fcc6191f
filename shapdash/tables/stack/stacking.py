"""Steps 2 and 3 for several files or sheets.

Each part is laid out by itself, and its columns are matched with those of the others. Their rows
of data then form one grid with named columns, which is read like any other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shapdash.columns import Kind
from shapdash.notes import Note
from shapdash.parallel import Progress, checkpoint, report, stage
from shapdash.tables.apply import apply_layout
from shapdash.tables.cells.grid import Cells, Grid
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.file_table import BY_COLUMN, Content, FileTable, ReadOptions
from shapdash.tables.guess.layout import guess_layout
from shapdash.tables.layout import Layout
from shapdash.tables.stack.joining import Piece, join_pieces
from shapdash.tables.stack.matching import Heads, JointColumn, match_columns
from shapdash.tables.stack.overlap import overlap_note, repeated_rows
from shapdash.tables.stack.part_column import PartColumn, plan_part_columns
from shapdash.tables.stack.part_notes import PartNote, renamed, stack_notes
from shapdash.tables.stack.part_options import titles_named
from shapdash.tables.stack.parts import Part, Parts
from shapdash.tables.stack.percents import as_percents
from shapdash.words import count, find_name, name_key, quoted, quoted_listing


@dataclass(frozen=True, eq=False)
class _Stack:
    """The parts' rows of data as one grid, and how they came together."""

    grid: Grid
    part_columns: list[PartColumn]
    part_notes: list[PartNote]
    notes: list[Note]


def stacked_columns(parts: Parts, options: ReadOptions, content: Content) -> list[str]:
    """List what the stack's columns will be called."""
    return list(_stack(parts, options, content, None).grid.names)


def stacked_table(
    parts: Parts, options: ReadOptions, content: Content, progress: Progress = None
) -> FileTable:
    """Read the parts as one table, with a column that tells them apart."""
    titles = [*(file.name for file in parts.files), *(part.place.title for part in parts.members)]
    for title in titles_named(options):
        find_name(title, titles, "file or sheet")
    stack = _stack(parts, options, content, stage(progress, 0, 0.6))
    grid, names = stack.grid, [column.name for column in stack.part_columns]
    by_column: dict[str, Any] = {option: getattr(options, option) for option in BY_COLUMN}
    by_column["fill_down"] = {}  # each part was filled by itself
    for column in stack.part_columns:
        by_column["read_as"] = {column.name: column.kind, **by_column["read_as"]}
        by_column["missing_words"] = {column.name: (), **by_column["missing_words"]}
    joint = ReadOptions(keep_rows=options.keep_rows, **by_column)
    layout = guess_layout(grid, joint, content, stage(progress, 0.6, 0.9))
    notes = (_summary(parts, names), *parts.notes, *stack.notes, *_notes(stack, layout, parts))
    table = apply_layout(grid, replace(layout, notes=notes), stage(progress, 0.9, 1))
    table.frame.attrs["stacked_by"] = names
    return table


def _stack(parts: Parts, options: ReadOptions, content: Content, progress: Progress) -> _Stack:
    members = parts.members
    layouts = []
    for place, part in enumerate(members):
        layouts.append(_layout(part, options.about_rows(), content))
        report(progress, (place + 1) / len(members))
    columns, notes = match_columns(list(map(_heads, members, layouts)), options.stack_as)

    part_notes = []
    for place, part in enumerate(members):
        names = {j.sources[place].name: j.name for j in columns if place in j.sources}
        stated = _by_own_names(options, names)
        if stated != options.about_rows():
            layouts[place] = _layout(part, stated, content, is_kept=False)
        part_notes += [PartNote(renamed(n, names), part.place) for n in _own_notes(layouts[place])]

    grid = _joint_grid(parts, layouts, columns)
    kinds: dict[str, Kind] = {joint.name: joint.first.description.kind for joint in columns}
    starts = [part.place.rows_above for part in members]
    part_of_row = np.searchsorted(starts, grid.rows) - 1

    def of_kind(*wanted: Kind) -> list[Cells]:
        return [c for c, kind in zip(grid.columns, kinds.values(), strict=True) if kind in wanted]

    part_names = [part.name for part in members]
    added = plan_part_columns(part_names, parts.noun, kinds, of_kind("date"), part_of_row)
    if not options.repeated_rows and not any(column.holds_periods for column in added):
        repeats = repeated_rows(grid, of_kind("date", "ID", "row number"), part_of_row)
        if repeats.any():
            notes.append(overlap_note(grid.rows[repeats], parts.noun, options.repeated_rows))
            grid, part_of_row = grid.take(np.flatnonzero(~repeats)), part_of_row[~repeats]
    for column in added:
        grid = column.added_to(grid, part_of_row)
    return _Stack(grid, added, part_notes, notes)


def _layout(part: Part, options: ReadOptions, content: Content, *, is_kept: bool = True) -> Layout:
    checkpoint()
    own = part.place.own_options(options)
    for earlier, layout in part.last_layout:
        if earlier == own:
            return layout
    with part.place.naming_errors():
        layout = guess_layout(part.grid, own, content)
    if is_kept:
        part.last_layout[:] = [(own, layout)]
    return layout


def _heads(part: Part, layout: Layout) -> Heads:
    has_header = bool(layout.header_rows or part.grid.names)
    return Heads(part.place.title, part.name, layout.columns, has_header, part.grid.weight)


def _by_own_names(options: ReadOptions, names: Mapping[str, str]) -> ReadOptions:
    """Rewrite the options about the stack's columns for a part, which has its own names."""
    own_names = {name_key(joint): own for own, joint in names.items()}
    changes: dict[str, Any] = {}
    for option in BY_COLUMN:
        stated = {name_key(name): value for name, value in getattr(options, option).items()}
        changes[option] = {own_names[key]: stated[key] for key in stated if key in own_names}
    return replace(options, **changes)


def _joint_grid(parts: Parts, layouts: Sequence[Layout], columns: Sequence[JointColumn]) -> Grid:
    members = parts.members
    bodies = [layout.body(part.grid) for part, layout in zip(members, layouts, strict=True)]
    heights = [len(body.rows) for body in bodies]
    check_size(sum(heights), len(columns) + 1)
    # The columns were matched before the options about them were applied.
    by_position = [{column.position: column for column in layout.columns} for layout in layouts]

    def piece(joint: JointColumn, place: int) -> Piece | None:
        matched = joint.sources.get(place)
        column = by_position[place].get(matched.position) if matched else None
        return Piece.of(bodies[place], column) if column else None

    cells, value_labels, weight = [], {}, None
    notes: list[Note] = []
    for joint in columns:
        pieces = [piece(joint, place) for place in range(len(members))]
        pieces, made = as_percents(joint.name, pieces, [part.place.title for part in members])
        notes += made
        joined, labels = join_pieces(pieces, heights)
        cells.append(joined)
        if labels:
            value_labels[joint.name] = labels
        if any(column.name == bodies[place].weight for place, column in joint.sources.items()):
            weight = joint.name
    rows = [body.rows + part.place.rows_above for part, body in zip(members, bodies, strict=True)]
    return Grid(
        cells,
        np.concatenate(rows),
        names=tuple(joint.name for joint in columns),
        labels={joint.name: joint.label for joint in columns if joint.label},
        value_labels=value_labels,
        weight=weight,
        format=count(len(members), parts.noun),
        notes=tuple(notes),
    )


def _own_notes(layout: Layout) -> list[Note]:
    """Pick a part's notes, less those on what is decided again for the whole stack."""
    texts = {column.name for column in layout.columns if not column.conversion.marks}
    return [
        note
        for note in layout.notes
        if note.kind not in ("per cent", "codes")
        and not (note.kind == "values" and note.column in texts)
    ]


def _notes(stack: _Stack, layout: Layout, parts: Parts) -> list[Note]:
    """Join the parts' notes with those on the whole, where these do not say the same again."""

    def subject(note: Note) -> str:
        return repr((note.column, note.kind, bool(note.rows), [c.options for c in note.choices]))

    numbers = {column.name for column in layout.columns if column.conversion.marks}
    of_parts = [
        entry
        for entry in stack.part_notes
        if entry.note.kind != "values" or entry.note.column in {None, *numbers}
    ]
    said = {subject(note) for note, _ in of_parts if note.column is not None}
    added = {column.name for column in stack.part_columns}
    of_whole = [
        note
        for note in layout.notes
        if note in stack.grid.notes or (subject(note) not in said and note.column not in added)
    ]
    return [*stack_notes(of_parts, len(parts.members)), *of_whole]


def _summary(parts: Parts, columns: list[str]) -> Note:
    members = parts.members
    titles = quoted_listing((part.place.title for part in members), 4)
    second = members[1].place
    sentence = (
        f"Stacked {count(len(members), parts.noun)}: {titles}. They are told apart by "
        f"{quoted_listing(columns)}. Rows are numbered through, so row 1 of "
        f"{quoted(second.title)} is row {second.rows_above + 1:,}."
    )
    return Note(sentence, "layout")
