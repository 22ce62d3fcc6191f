"""Recognising a log that has a row for each player and match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.analyses.team.reading.results import EVENT, result_columns
from shapdash.analyses.team.reading.time_played import TIME
from shapdash.arrays import Floats, Ints
from shapdash.columns import find_column
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question
from shapdash.words import listing, name_key, quoted, quoted_listing

_PLAYER = re.compile(lexicon.pattern("player") + "?( ?name)?")
_EVENT = re.compile(
    rf"({EVENT}|{lexicon.pattern('season', 'opponent')})"
    r"( ?(no\.?|nr\.?|number|#|id|date))?"
)
_SEVERAL = r"[+;/|]| & "


@dataclass(frozen=True)
class PlayerRows:
    player: str
    minutes: str | None
    columns: list[str]
    """Those that tell the matches apart."""
    matches: Ints
    note: Note

    @property
    def first_rows(self) -> Ints:
        return np.unique(self.matches, return_index=True)[1]

    def is_shared(self, column: pd.Series) -> bool:
        """Whether it has one value in each match, though some rows may leave it empty."""
        return bool(column.groupby(self.matches).nunique().max() <= 1)

    def by_match(self, column: pd.Series) -> pd.Series:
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
        return np.asarray(self.by_match(pd.Series(values, table.rows, name=name)), dtype=float)

    def narrowed(self, table: FileTable, question: Question) -> Question:
        """Without the offers of a player's own figures as the team's result."""
        shared = (c for c in question.choices if self.is_shared(table.frame[c.options["result"]]))
        return Question(question.text, tuple(shared) or question.choices)

    def team_result(self, table: FileTable) -> str | None:
        """Beside the team's points, there may be each player's own goals."""
        others = (n for n in result_columns(table) if n not in (*self.columns, self.minutes))
        shared = [name for name in others if self.is_shared(table.frame[name])]
        return shared[0] if shared and result_columns(table)[0] not in shared else None


def find_player_rows(
    table: FileTable,
    players: Sequence[str] | None,
    minutes: str | None,
    match: Sequence[str] | None,
) -> PlayerRows | None:
    """None unless rows name one player each, and repeat a match. `match=""` says they do not."""
    if match == "" or (players and not isinstance(players, str) and len(players) > 1):
        return None
    keys = {name: name_key(name).replace("_", " ") for name in table.columns}
    wanted = [match] if isinstance(match, str) else match or ()
    columns = [str(find_column(table.frame, name, "the match")) for name in wanted] or [
        name
        for name, key in keys.items()
        if _EVENT.fullmatch(key) or table.columns[name].kind == "date"
    ]
    if minutes:
        minutes = str(find_column(table.frame, minutes, "the minutes"))
    is_stated = bool(minutes or match)
    minutes = minutes or next((name for name, key in keys.items() if TIME.fullmatch(key)), None)
    columns = [name for name in columns if name != minutes]
    if not wanted:  # a slip in a name must not split a match that has a number or a date
        columns = [name for name in columns if not lexicon.is_word(name, "opponent")] or columns
    player = next((name for name, key in keys.items() if _PLAYER.fullmatch(key)), None)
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
    matches = (
        table.frame[columns].ffill().groupby(columns, sort=False, dropna=False).ngroup().to_numpy()
    )
    names = table.written[player].iloc[:2_000].dropna()
    is_grouped = 1.5 * (matches.max() + 1) <= len(matches)
    if not is_stated and (not is_grouped or names.str.contains(_SEVERAL).mean() > 0.1):
        return None
    time = f", with the time from {quoted(minutes)}" if minutes else ""
    sentence = (
        f"Each row is one player in one match{time}. {quoted_listing(columns)} "
        f"{'tells' if len(columns) == 1 else 'tell'} the {matches.max() + 1:,} matches apart."
    )
    undo = Choice("No, each row is a whole match", {"match": ""})
    found = PlayerRows(
        player,
        minutes,
        columns,
        matches,
        Note(sentence, "role", matters=not is_stated, choices=[undo]),
    )
    others = (n for n in result_columns(table) if n not in (*columns, minutes))
    is_plain = is_stated or minutes or any(found.is_shared(table.frame[name]) for name in others)
    return found if is_plain else None
