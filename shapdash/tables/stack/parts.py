"""Step 1 for several files or sheets: the cells of each part of the table."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial

from shapdash.notes import Choice, Note
from shapdash.parallel import Progress, checkpoint, stage
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.sizes import check_size
from shapdash.tables.cells.source import read_cells
from shapdash.tables.cells.spreadsheets import is_workbook
from shapdash.tables.file_table import ALL_SHEETS, FIRST_TABLE, Content, ReadOptions
from shapdash.tables.layout import Layout
from shapdash.tables.stack.files import File, check_count, check_files
from shapdash.tables.stack.names import short_names, without_extension
from shapdash.tables.stack.part_options import Place, with_own_options
from shapdash.tables.stack.sheets import Chosen, Workbook
from shapdash.words import quoted


@dataclass(frozen=True, eq=False)
class Part:
    """One file or sheet."""

    name: str
    """What its rows are marked with, such as 2024 for sales_2024.csv."""
    place: Place
    grid: Grid
    last_layout: list[tuple[ReadOptions, Layout]] = field(default_factory=list)
    """Kept with the options that gave it, since most overrides leave most parts as they were."""


@dataclass(frozen=True, eq=False)
class Parts:
    """The cells of a table, which may be those of a single file or sheet."""

    files: Sequence[File]
    members: list[Part]
    notes: tuple[Note, ...]
    """On which sheets were chosen."""
    key: object
    """The `cells_key` of the options that they were read with."""

    @property
    def sheets(self) -> tuple[str, ...]:
        """The names of the sheets that were read."""
        return tuple(dict.fromkeys(p.grid.sheet for p in self.members if p.grid.sheet is not None))

    @property
    def noun(self) -> str:
        """What a part is called."""
        return "file" if len(self.members) == len(self.files) else "sheet"

    def without_text(self) -> "Parts":
        """Let go of the bytes of text files, for a caller that will only try out doubts.

        Those may be about a workbook's sheets, but never about a text's encoding or separator.
        """
        if any(part.grid.format != "Text" for part in self.members):
            return self
        return replace(self, files=[file._replace(data=b"") for file in self.files])


def cells_key(files: Sequence[File], options: ReadOptions) -> object:
    """Collect the options that bear on the cells. Any others leave the parts as they are."""
    own = [with_own_options(options, file.name) for file in files]
    return options.sheet, [(each.encoding, each.separator) for each in own]


def read_parts(
    files: Sequence[File], options: ReadOptions, content: Content, progress: Progress = None
) -> Parts:
    """Read the cells of each file, and of each of a workbook's sheets that belong to the table."""
    check_files(files)
    found: list[tuple[File, Grid]] = []
    notes: list[Note] = []
    for place, file in enumerate(files):
        share = stage(progress, place / len(files), (place + 1) / len(files))
        with Place(file.name).naming_errors() if len(files) > 1 else nullcontext():
            grids, made = _read_file(file, with_own_options(options, file.name), content, share)
        found += [(file, grid) for grid in grids]
        notes += [_among_files(note, file) for note in made] if len(files) > 1 else made
        if len(found) > 1:
            check_count(len(found))
            rows = sum(len(grid.rows) for _, grid in found)
            check_size(rows, max(len(grid.columns) for _, grid in found))
    return Parts(files, _named(found, len(files)), tuple(notes), cells_key(files, options))


def _read_file(file: File, options: ReadOptions, content: Content, progress: Progress) -> Chosen:
    options = replace(options, encoding=file.encoding or options.encoding)
    read = partial(_read_sheet, file, options, content, progress)
    if not is_workbook(file.data):
        return Chosen([read(None)])
    grids, notes = Workbook(file.data, read, content).choose(options.sheet)
    if len(grids) > 1 or options.sheet is not None:
        grids = [_without_remark_on_sheets(grid) for grid in grids]
    return Chosen(grids, notes)


def _read_sheet(
    file: File, options: ReadOptions, content: Content, progress: Progress, sheet: str | int | None
) -> Grid:
    checkpoint()
    return read_cells(file.data, replace(options, sheet=sheet), content, progress)


def _without_remark_on_sheets(grid: Grid) -> Grid:
    """Drop the note that this sheet alone was read, which is the one on the layout."""
    return replace(grid, notes=tuple(note for note in grid.notes if note.kind != "layout"))


def _among_files(note: Note, file: File) -> Note:
    """Name a workbook in a note on its sheets. A choice has to hold for the other workbooks."""
    sentence = f"In {quoted(file.name)}: {note}"
    if note.doubt is None:
        return note.changed(sentence, choices=())
    every = Choice("All that have the same columns", {"sheet": ALL_SHEETS})
    first = Choice("The first of each workbook", {"sheet": FIRST_TABLE})
    is_stacked = not isinstance(note.doubt.choices[0].options["sheet"], str)
    taken, other = (every, first) if is_stacked else (first, every)
    return note.changed(sentence, choices=[other]).in_doubt("Which sheets count?", taken)


def _named(found: list[tuple[File, Grid]], files: int) -> list[Part]:
    """Give each grid its title, its short name, and its rows' place in the stack."""
    stems = [without_extension(file.name) for file, _ in found]
    if len(found) == files:
        titles = [file.name for file, _ in found]
        names = stems if len(set(stems)) == files else titles
    elif files == 1:
        titles = names = [grid.sheet or "" for _, grid in found]
    else:
        titles = [", ".join(filter(None, (file.name, grid.sheet))) for file, grid in found]
        sheets = [grid.sheet or "" for _, grid in found]
        names = [f"{sheet} {stem}".strip() for sheet, stem in zip(sheets, stems, strict=True)]
        names = names if len(set(names)) == len(names) else titles
    parts, rows_above = [], 0
    if len(found) > 1:
        names = short_names(names)
    for name, title, (_, grid) in zip(names, titles, found, strict=True):
        last_row = int(grid.rows.max(initial=0))
        parts.append(Part(name, Place(title, rows_above, last_row), grid))
        rows_above += last_row
    return parts
