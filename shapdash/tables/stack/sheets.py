"""Which sheets of a workbook make up its table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from shapdash import limits
from shapdash.columns import number_columns
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.apply import apply_layout
from shapdash.tables.cells.cover_sheets import is_cover_name, is_summary_name
from shapdash.tables.cells.grid import Grid
from shapdash.tables.cells.spreadsheets import sheet_names
from shapdash.tables.file_table import (
    ALL_SHEETS,
    FIRST_TABLE,
    MEASUREMENTS,
    MEMBERS,
    Content,
    ReadOptions,
    Sheets,
)
from shapdash.tables.guess.columns import column_names
from shapdash.tables.guess.layout import guess_layout
from shapdash.tables.stack.matching import are_alike, column_key, could_be_stacked
from shapdash.tables.stack.names import is_draft, periods_among
from shapdash.tables.stack.repeats import find_repeats
from shapdash.words import count, find_name, listing, name_key, quoted, quoted_listing

_MOST_SINGLE_SHEETS = 3


class Chosen(NamedTuple):
    """Some sheets' cells, and notes on why they were chosen."""

    grids: list[Grid]
    notes: tuple[Note, ...] = ()


@dataclass(eq=False)
class Workbook:
    """A workbook whose sheets are each read once, and only when they are needed."""

    data: bytes
    read: Callable[[str | int | None], Grid]
    """Reads a sheet's cells, or those of the first table."""
    content: Content
    _grids: dict[str, Grid] = field(default_factory=dict)
    _unread: dict[str, str] = field(default_factory=dict)
    """Why each sheet that was tried gave no table."""

    def choose(self, wanted: Sheets | None) -> Chosen:
        """Read the sheets that were asked for, or else those that seem to belong together."""
        if wanted is None:
            return self._by_default()
        asked = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
        if asked == [FIRST_TABLE] and not self._has(FIRST_TABLE):
            return Chosen([self._grid(self._first)])
        if len(asked) == 1 and name_key(asked[0]) == ALL_SHEETS and not self._has(ALL_SHEETS):
            alike = self._like_periods() if self._periods else self._alike(self._first)
            return self._chosen(*self._without_repeats(alike))
        names = dict.fromkeys(name for sheet in asked for name in self._find(sheet))
        if not names:
            raise InputError("Name at least one sheet.")
        return Chosen([self._grid(name) for name in names])

    @cached_property
    def _names(self) -> list[str]:
        return sheet_names(self.data)

    def _has(self, name: str) -> bool:
        return name_key(name) in map(name_key, self._names)

    def _find(self, sheet: object) -> list[str]:
        """Find a sheet by its position or name, or several by names with commas between them."""
        if isinstance(sheet, int):
            return [self._keep(self.read(sheet))]
        text = str(sheet)
        if self._has(text) or "," not in text:
            return [find_name(text, self._names, "sheet")]
        pieces = text.split(",")
        ends = [end for end in range(1, len(pieces)) if self._has(",".join(pieces[:end]))]
        end = max(ends, default=1)
        return self._find(",".join(pieces[:end])) + self._find(",".join(pieces[end:]))

    def _keep(self, grid: Grid) -> str:
        assert grid.sheet is not None
        self._grids[grid.sheet] = grid
        return grid.sheet

    def _grid(self, name: str) -> Grid:
        if name not in self._grids:
            self._keep(self.read(name))
        return self._grids[name]

    @cached_property
    def _first(self) -> str:
        return self._keep(self.read(None))

    @cached_property
    def _columns(self) -> dict[str, list[str]]:
        """The columns of each sheet that is in view and holds a table."""
        visible = sheet_names(self.data, visible_only=True)
        names = [name for name in visible if not is_cover_name(name)]
        columns, cells = {}, 0
        for name in names:
            try:
                if cells > limits.CELLS:
                    raise InputError(f"The sheets have over {limits.CELLS:,} cells together.")
                grid = self._grid(name)
                cells += len(grid.rows) * len(grid.columns)
                columns[name] = column_names(grid, ReadOptions())
            except InputError as error:
                if error.is_interruption:
                    raise
                self._unread[name] = str(error)
        return columns

    def _alike(self, sheet: str) -> list[str]:
        """List the sheets that have about the same columns as this one, itself among them."""
        own = self._columns.get(sheet, [])
        alike = [name for name, columns in self._columns.items() if are_alike(own, columns)]
        return alike or [sheet]

    @cached_property
    def _periods(self) -> list[str]:
        """The sheets that are named as periods and have the same columns, if there are two."""
        columns = self._columns
        named = periods_among(list(columns))
        # Drafts of one table are not periods, though they are named like them.
        named = [name for name in named if not is_draft(name)]
        groups = [
            [name for name in named if could_be_stacked(columns[sheet], columns[name])]
            for sheet in named
        ]
        largest = max(groups, key=len, default=[])
        return largest if len(largest) > 1 else []

    def _like_periods(self) -> list[str]:
        """List the periods, and any other sheets with their columns."""
        alike = {*self._periods, *self._alike(self._periods[0])}
        return [name for name in self._columns if name in alike]

    def _without_repeats(self, names: list[str]) -> tuple[list[str], dict[str, str]]:
        """Sort sheets into those that count, and the others with the reason for each."""
        frames = self._frames(names)
        with_figures = [name for name in frames if _has_figures(frames[name])]
        reasons = {
            name: "has no figures yet"
            for name in frames
            if name in self._periods and with_figures and name not in with_figures
        }
        filled = {name: frame for name, frame in frames.items() if name not in reasons}
        shared = sorted(set.intersection(*map(set, filled.values()))) if filled else []
        if len(filled) > 1 and len(shared) > 1:
            reasons |= find_repeats({n: f[shared] for n, f in filled.items()}, self._periods)
        summaries = [name for name in names if is_summary_name(name) and name not in reasons]
        if len(names) > len(reasons) + len(summaries):
            reasons |= dict.fromkeys(summaries, "is named as a summary")
        return [name for name in names if name not in reasons], reasons

    def _frames(self, names: list[str]) -> dict[str, pd.DataFrame]:
        """Read the sheets as tables, with their columns spelled alike."""
        frames = {}
        for name in names if len(names) > 1 else ():
            grid = self._grid(name)
            try:
                frame = apply_layout(grid, guess_layout(grid, ReadOptions(), self.content)).frame
            except InputError:  # which is raised again if the sheet is stacked
                continue
            by_key = {column_key(column): frame[column].array for column in frame}
            frames[name] = pd.DataFrame(by_key, copy=False)
        return frames

    def _by_default(self) -> Chosen:
        first = self._first
        # A note on the layout names any other sheets. Asking for them would open the file again.
        if not any(note.kind == "layout" for note in self._grid(first).notes):
            return Chosen([self._grid(first)])
        if self._periods and self.content == MEASUREMENTS:
            stacked = self._by_period()
            if stacked:
                return stacked
        counted, _ = self._without_repeats(self._alike(first))
        if len(counted) == 1:
            return Chosen([self._grid(first)])
        return self._first_in_doubt(counted)

    def _by_period(self) -> Chosen | None:
        """Stack the periods. Whether other sheets belong to the table may be in doubt."""
        counted, reasons = self._without_repeats(self._like_periods())
        periods = [name for name in counted if name in self._periods]
        if len(periods) < 2:
            return None
        first, further = self._first, [name for name in counted if name not in periods]
        grids, notes = self._chosen(periods, reasons)
        taken = Choice(f"Only {quoted_listing(periods, 3)}", {"sheet": periods})
        if further:
            sentence = f"Not stacked, as no period is named: {quoted_listing(further)}."
            both = Choice(f"Also {quoted_listing(further, 3)}", {"sheet": self._all(counted)})
            note = Note(sentence, "layout", choices=[both])
            notes += (note.in_doubt("Which sheets hold the data?", taken),)
        elif first not in counted and first not in reasons and not is_summary_name(first):
            stacked = Choice(quoted_listing(periods, 3), {"sheet": self._all(periods)})
            alone = Choice(quoted(first), {"sheet": first})
            # Reports for each period may be drawn from one long sheet of records.
            if len(self._grid(first).rows) > sum(len(grid.rows) for grid in grids):
                note = Note(f"Read the sheet {quoted(first)}.", "layout", choices=[stacked])
                doubt = note.in_doubt("Which sheets hold the data?", alone)
                return Chosen([self._grid(first)], (doubt,))
            sentence = f"The sheet {quoted(first)} has other columns, and is left out."
            notes += (Note(sentence, "layout", choices=[Choice("Read only that", alone.options)]),)
        return Chosen(grids, notes)

    def _first_in_doubt(self, alike: list[str]) -> Chosen:
        first = self._first
        others = [name for name in alike if name != first]
        choices = [Choice(f"All {len(alike):,} together", {"sheet": self._all(alike)})]
        if self.content == MEMBERS:  # two lists of seats are two bodies, and never one
            singles = others[:_MOST_SINGLE_SHEETS]
            choices = [Choice(f"Only {quoted(name)}", {"sheet": name}) for name in singles]
        sentence = f"The same columns as in {quoted(first)} are also in {quoted_listing(others)}."
        question = f"The sheets {quoted_listing(alike, 4)} have the same columns. Which count?"
        taken = Choice(f"Only {quoted(first)}", {"sheet": first})
        note = Note(sentence, "layout", choices=choices).in_doubt(question, taken)
        return Chosen([self._grid(first)], (note,))

    def _all(self, names: list[str]) -> Sheets:
        """Write these sheets as "all" where that means them, so that it covers later ones too."""
        is_all = not self._periods or self._periods[0] in names
        return ALL_SHEETS if is_all and not self._has(ALL_SHEETS) else names

    def _chosen(self, names: Sequence[str], reasons: dict[str, str]) -> Chosen:
        """Gather these sheets' cells, and say what became of the others."""
        notes = []
        if reasons:
            why = listing((f"{quoted(name)}, which {why}" for name, why in reasons.items()), 4)
            notes.append(Note(f"Left out {count(len(reasons), 'sheet')}: {why}.", "left out"))
        others = [name for name in self._names if name not in names and name not in reasons]
        periods = periods_among([*names, *others])
        for name in others:
            if name in periods and name in self._unread:
                sentence = f"The sheet {quoted(name)} is left out. {self._unread[name]}"
                notes.append(Note(sentence, "left out", matters="empty" not in sentence))
            elif name in periods and name in self._columns:
                sentence = f"The sheet {quoted(name)} has other columns, and is left out."
                with_it = [sheet for sheet in self._names if sheet == name or sheet in names]
                add = Choice("Stack it too", {"sheet": with_it})
                notes.append(Note(sentence, "left out", matters=True, choices=[add]))
        if others:
            notes.append(Note(f"The workbook also has {quoted_listing(others)}.", "layout"))
        return Chosen([self._grid(name) for name in names], tuple(notes))


def _has_figures(frame: pd.DataFrame) -> bool:
    """Tell a period that has happened from a form that waits to be filled in."""
    return any(frame[name].fillna(0).any() for name in number_columns(frame))
