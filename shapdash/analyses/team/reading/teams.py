"""Logs that hold several teams, such as a whole league's."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from shapdash.analyses.team.reading.joiners import ANY_JOINER
from shapdash.analyses.team.reading.lineups import Lineups
from shapdash.analyses.team.reading.options import RecordOptions
from shapdash.analyses.team.reading.player_rows import event_columns
from shapdash.games.subsets import members_of
from shapdash.lexicon import in_words
from shapdash.notes import Choice
from shapdash.tables.file_filter import which_rows
from shapdash.tables.file_table import FileTable
from shapdash.words import name_key

_SAMPLE_ROWS = 5_000
_FEWEST_ROWS = 4
"""For each team, on average. With fewer, line-ups can fall apart into groups by chance."""
_OWN_PLAYERS = 0.9
"""Of a team's appearances. The rest leaves room for transfers and namesakes."""
_TEAM = re.compile(r"(team|club|side|mannschaft|verein|[ée]quipe|equipo|ploeg)( name| id| code)?")


def check_one_team_by_name(
    table: FileTable, options: RecordOptions, players: list[str], result: str
) -> None:
    """Ask which team is meant, if a column sorts the names in `players` into teams of their own."""
    candidates = _team_columns(table, options, [*players, result])
    if not candidates:
        return
    sample = table.written[players].reset_index(drop=True).iloc[:: _step(table)]
    cells = pd.concat([column.dropna() for _, column in sample.items()])
    names = cells.str.split(ANY_JOINER).explode().str.strip().str.lower()
    _check_one_team(table, options, candidates, names[names != ""], result)


def check_one_team_by_mask(
    table: FileTable, options: RecordOptions, lineups: Lineups, players: list[str], result: str
) -> None:
    """Ask the same of a file that has a column for each player."""
    step = _step(table)
    rows, present = np.nonzero(members_of(lineups.masks[::step], len(lineups.roster.names)))
    candidates = _team_columns(table, options, [*players, result])
    _check_one_team(table, options, candidates, pd.Series(present, rows * step), result)


def _step(table: FileTable) -> int:
    """Space a sample over the whole file, which may be sorted by team."""
    return len(table.frame) // _SAMPLE_ROWS + 1


def _team_columns(table: FileTable, options: RecordOptions, used: Collection[str]) -> list[str]:
    """List the columns that could say whose row it is. Names go before codes."""
    names = [
        name
        for name, kind in table.kinds.items()
        if name not in used
        and (kind in ("category", "free text") or _is_titled(name))
        and 1 < table.levels(name) <= len(table.frame) / _FEWEST_ROWS
    ]
    return sorted(names, key=lambda name: (not _is_titled(name), in_words(name).endswith(" id")))


def _check_one_team(
    table: FileTable,
    options: RecordOptions,
    candidates: list[str],
    appearances: pd.Series,
    result: str,
) -> None:
    """Ask about the first column with teams. `appearances` has players by their rows' positions."""
    has_lineups = len(appearances) > 1.5 * appearances.index.nunique()
    for name in candidates:
        has_own_players = _has_own_players(table.frame[name], appearances)
        sides = [] if has_lineups else _columns_of_sides(table, name, result)
        if not (has_own_players or sides):
            continue
        if options.wants_several(name) or name_key(name) in options.named_columns:
            return
        if sides:
            both = Choice("Count every side's matches", {"match": sides})
            found = "The file seems to hold several sides of each match."
            raise which_rows(table, name, found, [both])
        # With a row for each player, a position or a department sorts them just as well.
        if has_lineups or _is_titled(name):
            together = Choice("All of them, as one team", {"without": {name: []}})
            found = "The file seems to hold several teams, each with its own players."
            raise which_rows(table, name, found, [together])


def _is_titled(name: str) -> bool:
    return _TEAM.fullmatch(in_words(name)) is not None


def _has_own_players(column: pd.Series, appearances: pd.Series) -> bool:
    """Tell whether, value by value, those who appear do so mainly under that value."""
    pairs = pd.DataFrame(
        {"player": appearances.to_numpy(), "team": column.to_numpy()[appearances.index]}
    )
    counts = pairs[pairs["player"].duplicated(keep=False)].value_counts()
    is_mainly_here = counts > counts.groupby("player").transform("sum") / 2
    own = counts.where(is_mainly_here, 0).groupby("team").sum() / counts.groupby("team").sum()
    squads = is_mainly_here.groupby("team").sum()
    return len(own) > 1 and squads.median() > 1 and own.mean() >= _OWN_PLAYERS


def _columns_of_sides(table: FileTable, team: str, result: str) -> list[str]:
    """Name the columns that tell a match's sides apart, if each side has a result of its own."""
    events = [name for name in event_columns(table) if name != result]
    if not events or team in events:
        return []
    by_side = table.frame.groupby([*events, team])[result]
    if by_side.size().mean() < 2 or by_side.nunique().max() > 1:
        return []
    differs_in_match = table.frame.groupby(events)[result].nunique().max() > 1
    return [*events, team] if differs_in_match else []
