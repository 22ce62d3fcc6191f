"""Minutes or hours played: from a column for each player, or a row for each player and match."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from shapdash import lexicon, limits
from shapdash.analyses.team.reading.lineups import Lineups
from shapdash.arrays import Floats, Ints
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.games.roster import Roster
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.guard import unguarded
from shapdash.words import count, name_key, number, quoted, row_listing

_TIME_WORDS = lexicon.pattern("minutes", "hours")
TIME = re.compile(rf"(total )?({_TIME_WORDS})\.?( played| worked)?|time (played|worked)|mp|toi")
_SUFFIX = re.compile(rf"[ _:,-]*\(?\b({_TIME_WORDS})\.?\)?$|_({_TIME_WORDS})$", re.IGNORECASE)
_DURATION = r"^(\d+)(?::([0-5]\d)(?::[0-5]\d)?)? ?(?:['′’]|mins?|h)?$"
_ABSENT = (
    r"^(?:dnp|off|n/?a|bench|unused|inj(ured)?|susp(ended)?|sub|out|sick|holiday|leave|[-–—])$"
)
_MOST_HOURS = 24


@dataclass(frozen=True)
class TimePlayed:
    """How much of each match each player took part in."""

    parts: Floats
    """A row for each match and a column for each player, from 0 to 1."""
    full: float
    """The time that counts as 1."""
    unit: str


def holds_time(table: FileTable, name: str) -> bool:
    """Tell whether a column could be minutes or hours, with words such as DNP for absence."""
    if is_numeric(table.frame[name]):
        return not (table.frame[name] < 0).any()
    cells = table.written[name].iloc[:500].dropna().str.lower()
    return bool((cells.str.match(_DURATION) | cells.str.match(_ABSENT)).all())


def _times(table: FileTable, name: str) -> Floats:
    """Read a column of times. Empty is 0, and 7:30 is seven and a half hours or minutes."""
    written = table.written[name].str.lower()
    codes, cells = pd.factorize(written.fillna("-"))
    parts = pd.Series(cells, dtype=object).str.extract(_DURATION).to_numpy(float)
    absent = np.where(pd.Series(cells).str.match(_ABSENT), 0.0, np.nan)
    times = np.fmax(parts[:, 0] + np.nan_to_num(parts[:, 1]) / 60, absent)[codes]
    if is_numeric(table.frame[name]):
        numbers = table.frame[name].to_numpy(dtype=float)
        times = np.where(np.isnan(numbers), times, numbers)
    odd = np.flatnonzero(~(times >= 0))
    if len(odd):
        raise InputError(
            f"Row {table.rows[odd[0]]:,} has {quoted(table.written[name].iloc[odd[0]])} under "
            f"{quoted(name)}, where minutes or hours are expected. Empty it if they did not play."
        )
    return np.asarray(times)


def _as_parts(times: Floats, headers: Sequence[str]) -> tuple[TimePlayed, Note]:
    """Scale the times so that the longest is 1, and guess their unit."""
    full = float(times.max(initial=0))
    if not full:
        raise InputError("Nobody has any minutes or hours.")
    words = " ".join(headers).casefold()
    is_hours = bool(re.search(lexicon.pattern("hours") + r"\b", words)) or (
        full <= _MOST_HOURS and not re.search(r"\bmin", words)
    )
    if full <= 1:
        unit = ""
    elif is_hours:
        unit = "hours"
    else:
        unit = "minutes"
    most = f"{number(full)} {unit}".strip()
    sentence = f"The most that anyone has in a row, {most}, counts as full time."
    is_odd = bool(full > 2 * np.quantile(times[times > 0], 0.95))
    if is_odd:
        sentence += " That is far more than is usual here, so check for a slip."
    return TimePlayed(times / full, full, unit), Note(sentence, "assumption", matters=is_odd)


def _lineups(roster: Roster, times: Floats, notes: list[Note]) -> Lineups:
    bits = 1 << np.arange(times.shape[1], dtype=np.int64)
    masks = (times > 0) @ bits
    return Lineups(roster, masks, masks == 0, np.zeros(len(masks), bool), notes)


def from_time_columns(table: FileTable, names: list[str]) -> tuple[Lineups, TimePlayed]:
    """Read line-ups from columns that are each one player's minutes or hours."""
    players = (unguarded(_SUFFIX.sub("", name) or name) for name in names)
    roster = Roster(players, limits.LOG_PLAYERS)
    times = np.column_stack([_times(table, name) for name in names])
    played, note = _as_parts(times, names)
    notes = [note]
    for name, top in zip(names, times.max(axis=0), strict=True):
        if 0 < top < played.full / 15:  # a count of cards, say
            sentence = (
                f"{quoted(name)} is taken for a player, though it never passes {number(top)}."
            )
            rest = Choice(
                "It is no player", {"players": [other for other in names if other != name]}
            )
            notes.append(Note(sentence, "assumption", matters=True, choices=[rest]))
    return _lineups(roster, times, notes), played


def from_player_rows(
    table: FileTable, named: Lineups, matches: Ints, minutes: str | None
) -> tuple[Lineups, TimePlayed | None]:
    """Gather rows of one player each into a line-up for each match.

    `named` has each row's player, and `matches` the number of its match.
    """
    time = _times(table, minutes) if minutes else np.ones(len(matches))
    usable = (named.masks > 0) & ~named.called_total
    several = np.flatnonzero(usable & (np.bitwise_count(named.masks) > 1))
    if len(several):
        raise InputError(
            f"Row {table.rows[several[0]]:,} names several players, but each player needs a row "
            "of their own."
        )
    players = np.bitwise_count(named.masks[usable] - 1)  # the place of each mask's only bit
    cells = matches[usable], players
    times, rows = np.zeros((2, int(matches.max()) + 1, len(named.roster.names)))
    np.add.at(times, cells, time[usable])
    np.add.at(rows, cells, 1)
    notes = list(named.notes)
    if not usable.all():
        sentence = f"Left out, since no player is named: {row_listing(table.rows[~usable])}."
        notes.append(Note(sentence, "left out", rows=table.rows[~usable], matters=True))
    repeats = int((rows > 1).sum())
    if repeats:
        how = "Their time is added up" if minutes else "They count once"
        sentence = f"A player has several rows for one match, {count(repeats, 'time')}. {how}."
        notes.append(Note(sentence, "assumption", matters=True))
    if not minutes:
        return _lineups(named.roster, times, notes), None
    blank = table.rows[usable & table.written[minutes].isna().to_numpy()]
    if len(blank):
        sentence = (
            f"{quoted(minutes)} is empty in {row_listing(blank)}, which counts as not playing."
        )
        notes.append(Note(sentence, "assumption", column=minutes, rows=blank, matters=True))
    played, note = _as_parts(times, [name_key(minutes)])
    return _lineups(named.roster, times, [*notes, note]), played


def only_rows(played: TimePlayed | None, kept: np.ndarray) -> TimePlayed | None:
    """Narrow the time played, if there is any, to the matches that are kept."""
    if played is None:
        return None
    return replace(played, parts=played.parts[kept])
