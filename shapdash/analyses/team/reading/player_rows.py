"""Recognising a log that has a row for each player and match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.team.reading.results import EVENT, result_columns
from shapdash.analyses.team.reading.time_played import is_time_heading
from shapdash.arrays import Floats, Ints
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question
from shapdash.words import listing, name_key, quoted, quoted_listing, verb

_PLAYER = re.compile(lexicon.pattern("player") + "?( ?name)?")
_EVENT = re.compile(
    rf"({EVENT}|{lexicon.pattern('season', 'opponent')})"
    r"( ?(no\.?|nr\.?|number|#|id|date))?"
)
_SEVERAL = r"[+;/|]| & "


@dataclass(frozen=True)
class PlayerRows:
    """How a log with a row for each player and match is laid out."""

    player: str
    minutes: str | None
    columns: list[str]
    """Those that tell the matches apart."""
    matches: Ints
    """For each row, the number of its match, from 0."""
    note: Note

    @property
    def first_rows(self) -> Ints:
        """The position of each match's first row."""
        return np.unique(self.matches, return_index=True)[1]

    def is_shared(self, column: pd.Series) -> bool:
        """Tell whether a column has one value in each match, though some rows may be empty."""
        return bool(column.groupby(self.matches).nunique().max() <= 1)

    def by_match(self, column: pd.Series) -> pd.Series:
        """Reduce a column to one value for each match, or refuse it if a match has several."""
        if not self.is_shared(column):
            rows = self.matches == column.groupby(self.matches).nunique().idxmax()
            raise InputError(
                f"{quoted(column.name)} differs between the rows of one match: "
                f"{listing(column[rows].dropna().unique(), 4)} in those from row "
                f"{column.index[rows][0]:,}. It must be the whole team's. Choose another column, "
                "or more of those that tell the matches apart."
            )
        return column.groupby(self.matches).first()

    def results(self, table: FileTable, name: str, values: Floats) -> Floats:
        """Reduce the results in column `name` to one for each match."""
        return np.asarray(self.by_match(pd.Series(values, table.rows, name=name)), dtype=float)

    def narrowed(self, table: FileTable, question: Question) -> Question:
        """Drop the offers to take a player's own figures as the team's result."""
        shared = tuple(
            choice
            for choice in question.choices
            if self.is_shared(table.frame[choice.options["result"]])
        )
        return Question(question.text, shared or question.choices)

    def own_columns(self, table: FileTable) -> list[str]:
        """List the columns that cannot be the team's result, as they are each player's own."""
        own = (name for name in result_columns(table) if not self.is_shared(table.frame[name]))
        return [*self.columns, *own]

    def team_result(self, table: FileTable) -> str | None:
        """Name the team's result, if the likeliest column is each player's own, such as goals."""
        candidates = result_columns(table)
        others = (name for name in candidates if name not in (*self.columns, self.minutes))
        shared = [name for name in others if self.is_shared(table.frame[name])]
        return shared[0] if shared and candidates[0] not in shared else None


def _key(name: str) -> str:
    return name_key(name).replace("_", " ")


def event_columns(table: FileTable) -> list[str]:
    """List the columns that could tell matches apart, by their headers or their dates."""
    return [
        name for name, kind in table.kinds.items() if _EVENT.fullmatch(_key(name)) or kind == "date"
    ]


def find_player_rows(
    table: FileTable,
    players: Sequence[str] | None,
    minutes: str | None,
    match: Sequence[str] | None,
) -> PlayerRows | None:
    """Recognise rows that each name one player and repeat a match, or else give None.

    `match=""` says that they do not.
    """
    if match == "" or (players and not isinstance(players, str) and len(players) > 1):
        return None
    wanted = [match] if isinstance(match, str) else match or ()
    columns = [str(find_column(table.frame, name, "the match")) for name in wanted]
    columns = columns or event_columns(table)
    if minutes:
        minutes = str(find_column(table.frame, minutes, "the minutes"))
    is_stated = bool(minutes or match)
    minutes = minutes or next(filter(is_time_heading, table.columns), None)
    columns = [name for name in columns if name != minutes]
    if not wanted:  # a slip in a name must not split a match that has a number or a date
        columns = [name for name in columns if not lexicon.is_word(name, "opponent")] or columns
    player = next((name for name in table.columns if _PLAYER.fullmatch(_key(name))), None)
    if players:
        first = players if isinstance(players, str) else players[0]
        player = str(find_column(table.frame, first, "the players"))
    if not (player and columns):
        if is_stated:
            raise InputError(
                "With a row for each player, one column must name the player and another the "
                "match or its date. Choose them."
            )
        return None
    # A match may be written only on its first row.
    filled = table.frame[columns].ffill()
    matches = filled.groupby(columns, sort=False, dropna=False).ngroup().to_numpy()
    match_count = matches.max() + 1
    names = table.written[player].iloc[:2_000].dropna()
    is_grouped = 1.5 * match_count <= len(matches)
    if not is_stated and (not is_grouped or names.str.contains(_SEVERAL).mean() > 0.1):
        return None
    time = f", with the time from {quoted(minutes)}" if minutes else ""
    sentence = (
        f"Each row is one player in one match{time}. {quoted_listing(columns)} "
        f"{verb(len(columns), 'tells', 'tell')} the {match_count:,} matches apart."
    )
    undo = Choice("No, each row is a whole match", {"match": ""})
    note = Note(sentence, "role", matters=not is_stated, choices=[undo])
    found = PlayerRows(player, minutes, columns, matches, note)
    others = (n for n in result_columns(table) if n not in (*columns, minutes))
    is_plain = is_stated or minutes or any(found.is_shared(table.frame[name]) for name in others)
    return found if is_plain else None
