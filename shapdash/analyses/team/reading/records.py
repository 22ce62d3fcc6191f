"""A table or log of coalitions: who took part in each row, and the result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import lexicon, limits
from shapdash.analyses.team.reading.joiners import ANY_JOINER
from shapdash.analyses.team.reading.lineup_columns import LineupColumns, choose_lineups
from shapdash.analyses.team.reading.lineups import EVERYONE, NO_ONE, Lineups, from_names, from_ticks
from shapdash.analyses.team.reading.options import RecordOptions
from shapdash.analyses.team.reading.player_rows import PlayerRows, find_player_rows
from shapdash.analyses.team.reading.results import Results, names_event, read_results
from shapdash.analyses.team.reading.time_played import (
    TimePlayed,
    from_player_rows,
    from_time_columns,
    only_rows,
)
from shapdash.arrays import Bools, Floats, Ints
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.games.game import Game, Kind
from shapdash.games.log import Credit, LoggedGame, check_log_size
from shapdash.games.roster import Roster, all_labels
from shapdash.games.subsets import members_of, smallest_first
from shapdash.notes import Choice, Note
from shapdash.parallel import Progress
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.words import listing, name_key, quoted, quoted_listing, row_listing

_CIRCUMSTANCES = re.compile(
    lexicon.pattern("opponent") + r"|vs?\.?|venue|(at )?home( ?(/|or) ?away)?|h/a"
    r"|weekday|day of (the )?week|weekend|holiday|competition|weather"
)


@dataclass(frozen=True, eq=False)
class Records:
    """The line-ups and results that a file holds, one for each coalition or match."""

    roster: Roster
    masks: Ints
    results: Floats
    rows: Ints
    """The number of each one's row in the file."""
    is_log: bool
    notes: tuple[Note, ...]
    time: TimePlayed | None = None
    controls: pd.DataFrame | None = None
    event: str = "match"
    """What a row of a log is called."""
    unused: tuple[str, ...] = ()
    """The file's columns that play no part."""
    measure: tuple[str, str | None] = ("", None)
    """The column of results, and how it was scored."""

    def as_game(
        self, kind: Kind, baseline: float | None, credit: Credit, progress: Progress
    ) -> Game:
        """Estimate the game from a log, or take it from a table."""
        if not self.is_log:
            values = self.as_values()
            if baseline is not None:
                values[0] = baseline
            return Game.from_array(values, self.roster.names, kind)
        check_log_size(len(self.masks))
        parts = self.time.parts if self.time else members_of(self.masks, len(self.roster.names))
        return LoggedGame(
            self.roster, parts, self.results, kind, baseline, self.controls, credit, progress
        )

    def as_values(self) -> Floats:
        """List the value of each coalition by mask, with NaN where there is none."""
        players = len(self.roster.names)
        if players > limits.TABLE_PLAYERS:
            raise InputError(
                f"The table has {players} players, and the limit is {limits.TABLE_PLAYERS}. "
                f"A log can have {limits.LOG_PLAYERS}."
            )
        known = ~np.isnan(self.results)
        masks, results, rows = self.masks[known], self.results[known], self.rows[known]
        values = np.full(1 << players, np.nan)
        values[masks] = results
        clashes = values[masks] != results
        if clashes.any():
            same = masks == masks[clashes.argmax()]
            found = listing(
                f"{v:.12g} in row {r:,}" for v, r in zip(results[same], rows[same], strict=True)
            )
            raise InputError(
                f"{quoted(self.roster.label(int(masks[same][0])))} is listed twice with different "
                f"values: {found}. Keep one, or read the file as a log to average them."
            )
        return values


def read_records(table: FileTable, options: RecordOptions) -> Records:
    """Find who took part in each row or match, and its result."""
    by_player = None
    if options.log is not False:
        by_player = find_player_rows(table, options.players, options.minutes, options.match)
    results = _read_results(table, options, by_player)
    players = [by_player.player] if by_player else options.players
    columns = choose_lineups(table, results.column, players)
    lineups, time = _read_lineups(table, columns, options, has_row_per_player=bool(by_player))
    used = [results.column, *columns.names]
    controls = _control_columns(table, options.controls, used)

    values, rows = results.values, table.rows
    circumstances = table.frame[controls].set_axis(table.rows)
    # The reader's notes on a column of scores are beside the point, since it is read as written.
    notes = table.notes_for(controls if results.scoring else [*controls, results.column])
    if by_player:
        lineups, time = from_player_rows(table, lineups, by_player.matches, by_player.minutes)
        values = by_player.results(table, results.column, values)
        rows = rows[by_player.first_rows]
        by_match = {name: by_player.by_match(column) for name, column in circumstances.items()}
        circumstances = pd.DataFrame(by_match, range(len(rows)))
        notes.append(by_player.note)
        if by_player.minutes:
            used.append(by_player.minutes)
    notes += results.notes + columns.notes + lineups.notes
    unused = [name for name in table.columns if name not in (*used, *controls)]
    if unused:
        sentence = f"Results are from {quoted(results.column)}; not used: {quoted_listing(unused)}."
        notes.append(Note(sentence, "role"))

    if options.log is False and time:
        raise InputError("Minutes or hours make this a log. A table has names, or yes and no.")
    is_log = options.log
    if is_log is None:
        is_log = bool(by_player or time or controls) or _looks_like_log(table, lineups, unused)
        if is_log:
            sentence = "Read as a log, for its dates, repeats or number of players."
            notes.append(Note(sentence, "role", choices=[Choice("It is a table", {"log": False})]))
    if is_log and not controls:
        notes += _offer_controls(table, unused)

    dropped, row_notes = _rows_to_drop(table, rows, lineups, values, is_log)
    kept = ~dropped
    return Records(
        roster=lineups.roster,
        masks=lineups.masks[kept],
        results=values[kept],
        rows=rows[kept],
        is_log=is_log,
        notes=(*notes, *row_notes),
        time=only_rows(time, kept),
        controls=circumstances[kept] if controls else None,
        event=_event_name(unused, time),
        unused=tuple(unused),
        measure=(name_key(results.column), results.scoring),
    )


def _read_results(
    table: FileTable, options: RecordOptions, by_player: PlayerRows | None
) -> Results:
    if by_player is None:
        return read_results(table, options.result or None, options.scoring, options.goals_first)
    column = options.result or by_player.team_result(table)
    try:
        return read_results(table, column, options.scoring, options.goals_first)
    except Question as question:
        raise by_player.narrowed(table, question) from None


def _read_lineups(
    table: FileTable, columns: LineupColumns, options: RecordOptions, *, has_row_per_player: bool
) -> tuple[Lineups, TimePlayed | None]:
    if columns.are_times:
        return from_time_columns(table, columns.names)
    written = table.written[columns.names]
    if columns.are_ticks:
        return from_ticks(written), None
    # Alone in a row, "Abe, Ann" is one name.
    joiner = options.joiner or ("+" if has_row_per_player else None)
    return from_names(written, joiner, options.same_player, table.layout.kept), None


def _control_columns(table: FileTable, wanted: Sequence[str], used: list[str]) -> list[str]:
    listed = [wanted] if isinstance(wanted, str) else wanted
    names = list(dict.fromkeys(str(find_column(table.frame, name, "a control")) for name in listed))
    for name in names:
        if name in used:
            raise InputError(f"{quoted(name)} holds the results or players, so it is no control.")
    return names


def _event_name(unused: list[str], time: TimePlayed | None) -> str:
    """Choose what a row of the log is called."""
    for word in ("shift", "campaign", "game"):
        if word in map(name_key, unused):
            return word
    return "shift" if time and time.unit == "hours" else "match"


def _offer_controls(table: FileTable, unused: list[str]) -> list[Note]:
    names = [
        name
        for name in unused
        if _CIRCUMSTANCES.fullmatch(name_key(name))
        and 1 < table.frame[name].nunique() <= min(len(table.frame) - 1, limits.CONTROL_LEVELS / 2)
    ]
    if not names:
        return []
    sentence = f"{quoted_listing(names)} may make some results easier, and nothing allows for that."
    offer = Choice("Allow for it" if len(names) == 1 else "Allow for them", {"controls": names})
    return [Note(sentence, "role", matters=True, choices=[offer])]


def _looks_like_log(table: FileTable, lineups: Lineups, unused: list[str]) -> bool:
    is_dated = any(table.columns[name].kind == "date" or names_event(name) for name in unused)
    repeats = len(lineups.masks) - len(np.unique(lineups.masks))
    has_many_repeats = repeats >= max(3, len(lineups.masks) / 5)
    return is_dated or has_many_repeats or len(lineups.roster.names) > limits.TABLE_PLAYERS


def _rows_to_drop(
    table: FileTable, numbers: Ints, lineups: Lineups, results: Floats, is_log: bool
) -> tuple[Bools, list[Note]]:
    """Mark the rows to leave out.

    An empty line-up and a row called Total mean one thing in a table, and another in a log.
    """
    dropped = np.zeros(len(results), bool)
    notes = []
    empty = lineups.unrecorded & ~np.isnan(results) & ~np.isin(numbers, list(table.layout.kept))
    if empty.any():
        rows = numbers[empty]
        if is_log:
            dropped |= empty
            sentence = f"Left out, since no one is named: {row_listing(rows)}."
            undo = keep_rows("Nobody took part", *rows)
            notes.append(Note(sentence, "left out", rows=rows, matters=True, choices=[undo]))
        else:
            sentence = f"No one is named in {row_listing(rows)}, so that is the result with nobody."
            undo = skip_rows("Leave it out", *rows)
            notes.append(Note(sentence, "role", rows=rows, matters=True, choices=[undo]))
    if lineups.called_total.any():
        rows = numbers[lineups.called_total]
        everyone = lineups.masks == lineups.masks[lineups.called_total][0]
        as_player = keep_rows("It is a player", *rows)
        if is_log or (everyone & ~lineups.called_total).any():
            dropped |= lineups.called_total
            sentence = f"Skipped {row_listing(rows)} as a total."
            notes.append(Note(sentence, "left out", rows=rows, choices=[as_player]))
        else:
            sentence = (
                f"The total in {row_listing(rows)} is read as the result of everyone together."
            )
            notes.append(Note(sentence, "role", rows=rows, matters=True, choices=[as_player]))
    return dropped, notes


def template(players: Sequence[str], values: Floats, result_name: str) -> pd.DataFrame:
    """Lay out a row for every coalition, in a form that `read_records` reads back."""
    masks = smallest_first(len(players))
    keys = map(name_key, players)
    if any(ANY_JOINER.search(key) or key in NO_ONE or EVERYONE.fullmatch(key) for key in keys):
        answers = np.where(members_of(masks, len(players)), "yes", "no")
        frame = pd.DataFrame(answers, columns=list(players))
    else:
        frame = pd.DataFrame({"Coalition": np.array(all_labels(players), dtype=object)[masks]})
    frame.insert(len(frame.columns), result_name, values[masks], allow_duplicates=True)
    return frame
