"""A table or log of coalitions: who took part in each row, and the result."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from shapdash import lexicon, limits
from shapdash.analyses.team.reading.joiners import ANY_JOINER
from shapdash.analyses.team.reading.lineup_columns import choose_lineups
from shapdash.analyses.team.reading.lineups import EVERYONE, NO_ONE, Lineups, from_names, from_ticks
from shapdash.analyses.team.reading.player_rows import find_player_rows
from shapdash.analyses.team.reading.results import names_event, read_results
from shapdash.analyses.team.reading.scores import Scoring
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
from shapdash.parallel import Progress, stage
from shapdash.tables.cells.source import Source
from shapdash.tables.file_table import COALITIONS, FileTable, ReadOptions
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.tables.read import load_table
from shapdash.words import listing, name_key, quoted, quoted_listing, row_listing

RECORD_OPTIONS = (
    *("log", "result", "scoring", "goals_first", "players", "joiner", "same_player"),
    *("minutes", "match", "controls"),
)
_CIRCUMSTANCES = re.compile(
    lexicon.pattern("opponent") + r"|vs?\.?|venue|(at )?home( ?(/|or) ?away)?|h/a"
    r"|weekday|day of (the )?week|weekend|holiday|competition|weather"
)


@dataclass(frozen=True, eq=False)
class Records:
    roster: Roster
    masks: Ints
    results: Floats
    rows: Ints
    is_log: bool
    notes: tuple[Note, ...]
    time: TimePlayed | None = None
    controls: pd.DataFrame | None = None
    event: str = "match"
    """What a row of a log is called."""
    unused: tuple[str, ...] = ()
    measure: tuple[str, str | None] = ("", None)
    """The column of results, and how it was scored."""

    def as_game(
        self,
        kind: Kind,
        baseline: float | None,
        notes: Iterable[Note] = (),
        credit: Credit = "match",
        progress: Progress = None,
    ) -> Game:
        """With `notes`, on how the file was read, among its own."""
        game: Game
        if self.is_log:
            check_log_size(len(self.masks))
            parts = self.time.parts if self.time else members_of(self.masks, len(self.roster.names))
            game = LoggedGame(
                self.roster, parts, self.results, kind, baseline, self.controls, credit, progress
            )
        else:
            values = self.as_values()
            values[0] = values[0] if baseline is None else baseline
            game = Game.from_array(values, self.roster.names, kind)
        game.notes = (*game.notes, *notes)
        return game

    def as_values(self) -> Floats:
        """The value of each coalition by mask, NaN where there is none."""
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
        if (clashes := values[masks] != results).any():
            same = masks == masks[clashes.argmax()]
            found = listing(
                f"{v:.12g} in row {r:,}" for v, r in zip(results[same], rows[same], strict=True)
            )
            raise InputError(
                f"{quoted(self.roster.label(int(masks[same][0])))} is listed twice with different "
                f"values: {found}. Keep one, or read the file as a log to average them."
            )
        return values


def read_game(
    source: Source,
    *,
    log: bool | None = None,
    result: str | None = None,
    kind: Kind = "gain",
    baseline: float | None = None,
    scoring: Scoring | None = None,
    goals_first: str | None = None,
    players: Sequence[str] | None = None,
    joiner: str | None = None,
    same_player: Mapping[str, str] | None = None,
    minutes: str | None = None,
    match: Sequence[str] | None = None,
    controls: Sequence[str] = (),
    credit: Credit = "match",
    progress: Progress = None,
    **reading: Any,
) -> Game:
    """Read a table of coalitions, or a log, from any file that `read_table` reads.

    Returns the game, with every guess among its `notes`. Where the evidence is too weak for a
    guess, it raises an `InputError` that names the options to choose from.

    Args:
        source: Has a column of results, and a column of names, or for each player a column of yes
            and no or of minutes. A log may also have a row for each player and match.
        log: Whether rows are noisy events, rather than one for each coalition. By default, they
            are if the file has dates, many repeats or more than 20 players.
        result: The column of results.
        kind: "gain" or "cost".
        baseline: The result with nobody, in place of what the file says or implies.
        scoring: For scores such as 2-1, or W, D and L: "points" (3/1/0), "wins", "difference" or
            "goals".
        goals_first: Whose goals come first in a score: "ours", "theirs" or "home".
        players: The columns that say who took part.
        joiner: What stands between two names; "any" for all the usual signs.
        same_player: Each misspelling, and the name that it stands for.
        minutes: With a row for each player, the column of minutes or hours.
        match: The columns that then tell the matches apart; "" if each row is a whole match.
        controls: Columns such as the opponent, which are allowed for and earn nothing.
        credit: "match" or "season", as in `game_from_log`.
        progress: Called with the fraction done.
        reading: Any of `read_table`'s overrides, such as `sheet` or `skip_rows`.

    >>> read_game(b"Team,Points\\nAnn,3\\nBo,1\\nBo + Ann,6\\n").players
    ('Ann', 'Bo')
    """
    for name in reading.keys() - {field.name for field in fields(ReadOptions)}:
        raise TypeError(f"read_game() got an unexpected keyword argument {name!r}")
    records = read_records(
        load_table(source, ReadOptions.among(reading), COALITIONS, stage(progress, 0, 0.3)),
        log=log,
        result=result,
        scoring=scoring,
        goals_first=goals_first,
        players=players,
        joiner=joiner,
        same_player=same_player,
        minutes=minutes,
        match=match,
        controls=controls,
    )
    return records.as_game(kind, baseline, records.notes, credit, stage(progress, 0.4, 1))


def read_records(
    table: FileTable,
    *,
    log: bool | None = None,
    result: str | None = None,
    scoring: Scoring | None = None,
    goals_first: str | None = None,
    players: Sequence[str] | None = None,
    joiner: str | None = None,
    same_player: Mapping[str, str] | None = None,
    minutes: str | None = None,
    match: Sequence[str] | None = None,
    controls: Sequence[str] = (),
) -> Records:
    """The options are those of `read_game`."""
    by_player = None if log is False else find_player_rows(table, players, minutes, match)
    result = result or (by_player and by_player.team_result(table)) or None
    try:
        results = read_results(table, result, scoring, goals_first)
    except Question as question:
        raise by_player.narrowed(table, question) if by_player else question from None
    columns = choose_lineups(table, results.column, [by_player.player] if by_player else players)
    written, values, rows, time = table.written[columns.names], results.values, table.rows, None
    if columns.are_times:
        lineups, time = from_time_columns(table, columns.names)
    elif columns.are_ticks:
        lineups = from_ticks(written)
    else:  # alone in a row, "Abe, Ann" is one name
        joiner = joiner or ("+" if by_player else None)
        lineups = from_names(written, joiner, same_player or {}, table.layout.kept)
    wanted = [controls] if isinstance(controls, str) else controls
    names = list(dict.fromkeys(str(find_column(table.frame, n, "a control")) for n in wanted))
    used = [results.column, *columns.names]
    if taken := [name for name in names if name in used]:
        raise InputError(f"{quoted(taken[0])} holds the results or players, so it is no control.")
    circumstances = table.frame[names].set_axis(table.rows)
    notes = table.notes_for([*names, *[results.column] * (not results.scoring)])
    if by_player:
        lineups, time = from_player_rows(table, lineups, by_player.matches, by_player.minutes)
        values, rows = by_player.results(table, results.column, values), rows[by_player.first_rows]
        by_match = {name: by_player.by_match(column) for name, column in circumstances.items()}
        circumstances = pd.DataFrame(by_match, range(len(rows)))
        notes.append(by_player.note)
        used += filter(None, [by_player.minutes])
    notes += results.notes + columns.notes + lineups.notes
    if unused := [name for name in table.columns if name not in (*used, *names)]:
        sentence = f"Results are from {quoted(results.column)}; not used: {quoted_listing(unused)}."
        notes.append(Note(sentence, "role"))
    is_log = bool(by_player or time or names) or _looks_like_log(table, lineups, unused)
    if log is False and time:
        raise InputError("Minutes or hours make this a log. A table has names, or yes and no.")
    if (is_log := is_log if log is None else log) and log is None:
        sentence = "Read as a log, for its dates, repeats or number of players."
        notes.append(Note(sentence, "role", choices=[Choice("It is a table", {"log": False})]))
    if is_log and not names:
        notes += _offer_controls(table, unused)

    dropped, found = _rows_to_drop(table, rows, lineups, values, is_log)
    events = (word for word in ("shift", "campaign", "game") if word in map(name_key, unused))
    return Records(
        lineups.roster,
        lineups.masks[~dropped],
        values[~dropped],
        rows[~dropped],
        is_log,
        (*notes, *found),
        only_rows(time, ~dropped),
        circumstances[~dropped] if names else None,
        next(events, "shift" if time and time.unit == "hours" else "match"),
        tuple(unused),
        (name_key(results.column), results.scoring),
    )


def _offer_controls(table: FileTable, unused: list[str]) -> list[Note]:
    names = [
        name
        for name in unused
        if _CIRCUMSTANCES.fullmatch(name_key(name))
        and 1 < table.frame[name].nunique() <= min(len(table.frame) - 1, limits.CONTROL_LEVELS / 2)
    ]
    sentence = f"{quoted_listing(names)} may make some results easier, and nothing allows for that."
    offer = Choice("Allow for it" if len(names) == 1 else "Allow for them", {"controls": names})
    return [Note(sentence, "role", matters=True, choices=[offer])] if names else []


def _looks_like_log(table: FileTable, lineups: Lineups, unused: list[str]) -> bool:
    dated = (table.columns[n].kind == "date" or names_event(n) for n in unused)
    repeats = len(lineups.masks) - len(np.unique(lineups.masks))
    many = repeats >= max(3, len(lineups.masks) / 5)
    return any(dated) or many or len(lineups.roster.names) > limits.TABLE_PLAYERS


def _rows_to_drop(
    table: FileTable, numbers: Ints, lineups: Lineups, results: Floats, log: bool
) -> tuple[Bools, list[Note]]:
    """An empty line-up and a row called Total mean one thing in a table, and another in a log."""
    dropped, notes = np.zeros(len(results), bool), []
    empty = lineups.unrecorded & ~np.isnan(results) & ~np.isin(numbers, list(table.layout.kept))
    if len(rows := numbers[empty]):
        if log:
            dropped |= empty
            sentence = f"Left out, since no one is named: {row_listing(rows)}."
            notes.append(
                Note(
                    sentence,
                    "left out",
                    rows=rows,
                    matters=True,
                    choices=[keep_rows("Nobody took part", *rows)],
                )
            )
        else:
            sentence = f"No one is named in {row_listing(rows)}, so that is the result with nobody."
            notes.append(
                Note(
                    sentence,
                    "role",
                    rows=rows,
                    matters=True,
                    choices=[skip_rows("Leave it out", *rows)],
                )
            )
    if len(rows := numbers[lineups.called_total]):
        everyone = lineups.masks == lineups.masks[lineups.called_total][0]
        as_player = keep_rows("It is a player", *rows)
        if log or (everyone & ~lineups.called_total).any():
            dropped |= lineups.called_total
            notes.append(
                Note(
                    f"Skipped {row_listing(rows)} as a total.",
                    "left out",
                    rows=rows,
                    choices=[as_player],
                )
            )
        else:
            sentence = (
                f"The total in {row_listing(rows)} is read as the result of everyone together."
            )
            notes.append(Note(sentence, "role", rows=rows, matters=True, choices=[as_player]))
    return dropped, notes


def template(players: Sequence[str], values: Floats, result_name: str) -> pd.DataFrame:
    """A row for every coalition, in a layout that `read_records` reads back."""
    masks = smallest_first(len(players))
    keys = map(name_key, players)
    if any(ANY_JOINER.search(key) or key in NO_ONE or EVERYONE.fullmatch(key) for key in keys):
        answers = np.where(members_of(masks, len(players)), "yes", "no")
        frame = pd.DataFrame(answers, columns=list(players))
    else:
        frame = pd.DataFrame({"Coalition": np.array(all_labels(players), dtype=object)[masks]})
    frame.insert(len(frame.columns), result_name, values[masks], allow_duplicates=True)
    return frame
