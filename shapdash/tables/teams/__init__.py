"""A table or log of coalitions: who took part in each row, and the result."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Floats, Ints
from shapdash.errors import InputError
from shapdash.games.game import Game, Kind
from shapdash.games.log import LoggedGame, check_log_size
from shapdash.games.roster import Roster, all_labels
from shapdash.games.subsets import members_of, smallest_first
from shapdash.parallel import Progress
from shapdash.tables.cells.source import Source
from shapdash.tables.decisions import Choice, Decision, keep_rows, skip_rows
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, ReadOptions, Table
from shapdash.tables.teams.joiners import ANY_JOINER
from shapdash.tables.teams.lineup_columns import choose_lineups
from shapdash.tables.teams.lineups import EVERYONE, NO_ONE, Lineups, from_names, from_ticks
from shapdash.tables.teams.results import EVENT_WORDS, read_results
from shapdash.tables.teams.scores import Scoring
from shapdash.words import listing, name_key, quoted, quoted_listing, row_listing

RECORD_OPTIONS = ("log", "result", "scoring", "goals_first", "players", "joiner", "same_player")


@dataclass(frozen=True, eq=False)
class Records:
    roster: Roster
    masks: Ints
    results: Floats
    rows: Ints
    is_log: bool
    decisions: tuple[Decision, ...]

    def as_log(self, kind: Kind, baseline: float | None = None) -> Game:
        check_log_size(len(self.masks))
        present = members_of(self.masks, len(self.roster.names))
        return LoggedGame(self.roster, present, self.results, kind, baseline)

    def as_game(self, kind: Kind, baseline: float | None, notes: Iterable[str]) -> Game:
        """With `notes`, on how the file was read, among its own."""
        if self.is_log:
            game = self.as_log(kind, baseline)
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
    progress: Progress = None,
    **reading: Any,
) -> Game:
    """Read a table of coalitions, or a log, from any file that `read_table` reads.

    Returns the game, with every guess among its `notes`. Where the evidence is too weak for a
    guess, it raises an `InputError` that names the options to choose from.

    Args:
        source: Has a column of results, and a column of names or a yes/no column a player.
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
        progress: Called with the fraction of the file that has been read.
        reading: Any of `read_table`'s overrides, such as `sheet` or `skip_rows`.

    >>> read_game(b"Team,Points\\nAnn,3\\nBo,1\\nBo + Ann,6\\n").players
    ('Ann', 'Bo')
    """
    for name in reading.keys() - {field.name for field in fields(ReadOptions)}:
        raise TypeError(f"read_game() got an unexpected keyword argument {name!r}")
    records = read_records(
        load_table(source, ReadOptions.among(reading), COALITIONS, progress),
        log=log,
        result=result,
        scoring=scoring,
        goals_first=goals_first,
        players=players,
        joiner=joiner,
        same_player=same_player,
    )
    return records.as_game(kind, baseline, (decision.note for decision in records.decisions))


def read_records(
    table: Table,
    *,
    log: bool | None = None,
    result: str | None = None,
    scoring: Scoring | None = None,
    goals_first: str | None = None,
    players: Sequence[str] | None = None,
    joiner: str | None = None,
    same_player: Mapping[str, str] | None = None,
) -> Records:
    """The options are those of `read_game`."""
    results = read_results(table, result, scoring, goals_first)
    columns = choose_lineups(table, results.column, players)
    written = table.written[columns.names]
    if columns.are_ticks:
        lineups = from_ticks(written)
    else:
        lineups = from_names(written, joiner, same_player or {}, table.layout.kept)
    decisions = table.decisions_for([] if results.scoring else [results.column])
    decisions += results.decisions + columns.decisions + lineups.decisions
    if unused := [name for name in table.columns if name not in (results.column, *columns.names)]:
        note = f"Results are from {quoted(results.column)}; not used: {quoted_listing(unused)}."
        decisions.append(Decision(note))
    is_log = _looks_like_log(table, lineups, unused) if log is None else log
    if is_log and log is None:
        note = "Read as a log, for its dates, repeats or number of players."
        decisions.append(Decision(note, alternatives=(Choice("It is a table", {"log": False}),)))

    dropped, found = _rows_to_drop(table, lineups, results.values, is_log)
    masks, values, rows = lineups.masks[~dropped], results.values[~dropped], table.rows[~dropped]
    return Records(lineups.roster, masks, values, rows, is_log, (*decisions, *found))


def _looks_like_log(table: Table, lineups: Lineups, unused: list[str]) -> bool:
    dated = (table.columns[n].kind == "date" or name_key(n).startswith(EVENT_WORDS) for n in unused)
    repeats = len(lineups.masks) - len(np.unique(lineups.masks))
    many = repeats >= max(3, len(lineups.masks) / 5)
    return any(dated) or many or len(lineups.roster.names) > limits.TABLE_PLAYERS


def _rows_to_drop(
    table: Table, lineups: Lineups, results: Floats, log: bool
) -> tuple[Bools, list[Decision]]:
    """An empty line-up and a row called Total mean one thing in a table, and another in a log."""
    dropped, decisions = np.zeros(len(results), bool), []
    empty = lineups.unrecorded & ~np.isnan(results) & ~np.isin(table.rows, list(table.layout.kept))
    if len(rows := table.rows[empty]):
        if log:
            dropped |= empty
            note = f"Left out, since no one is named: {row_listing(rows)}."
            decisions.append(Decision(note, True, (keep_rows("Nobody took part", *rows),)))
        else:
            note = f"No one is named in {row_listing(rows)}, so that is the result with nobody."
            decisions.append(Decision(note, True, (skip_rows("Leave it out", *rows),)))
    if len(rows := table.rows[lineups.called_total]):
        everyone = lineups.masks == lineups.masks[lineups.called_total][0]
        as_player = keep_rows("It is a player", *rows)
        if log or (everyone & ~lineups.called_total).any():
            dropped |= lineups.called_total
            decisions.append(
                Decision(f"Skipped {row_listing(rows)} as a total.", False, (as_player,))
            )
        else:
            note = f"The total in {row_listing(rows)} is read as the result of everyone together."
            decisions.append(Decision(note, True, (as_player,)))
    return dropped, decisions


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
