"""From the cells that say who took part to a roster, and a bit mask for each row."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools, Ints
from shapdash.columns import YES_WORDS
from shapdash.errors import InputError
from shapdash.games.roster import NOBODY, Roster
from shapdash.games.subsets import members_of
from shapdash.parallel import checkpoint
from shapdash.tables.decisions import Choice, Decision
from shapdash.tables.guard import unguarded
from shapdash.tables.guess.totals import TOTAL
from shapdash.tables.teams.joiners import choose_joiner
from shapdash.tables.teams.lineup_columns import TICKS, answers
from shapdash.words import count, name_key, quoted

NO_ONE = frozenset(
    {NOBODY, "nobody", "none", "(none)", "no one", "baseline", "empty", "-", "–", "∅", "{}", "()"}
)
_UNRECORDED = frozenset({"", "n/a", "#n/a", "?", "unknown", "tbd"})
_ROLE = r"(?i) ?\((c|capt\.?|captain|vc|gk|wk)\)"
_TOTAL = re.compile(rf"(team )?{TOTAL}:?")
EVERYONE = re.compile(
    r"\(?(every(one|body)|all|alle)( (together|players|of (us|them)|three|four|five))?\)?"
    rf"|(the )?(whole|full|entire) (team|squad|group)|together|both|grand coalition"
    rf"|{_TOTAL.pattern}"
)


@dataclass(frozen=True)
class Lineups:
    roster: Roster
    masks: Ints
    unrecorded: Bools
    called_total: Bools
    decisions: list[Decision]


def from_ticks(written: pd.DataFrame) -> Lineups:
    """Each column is one player's yes or no."""
    roster = Roster(map(unguarded, written), limits.LOG_PLAYERS)
    masks = np.zeros(len(written), np.int64)
    for place, (name, column) in enumerate(written.items()):
        given = answers(column.fillna("no"))
        if len(odd := column[~given.isin(TICKS)]):
            raise InputError(
                f"Row {odd.index[0]:,} has {quoted(odd.iloc[0])} under {quoted(name)}, where yes "
                "or no is expected."
            )
        masks |= given.isin(YES_WORDS).to_numpy(np.int64) << place
    unrecorded = written.isna().all(axis=1).to_numpy()
    return Lineups(roster, masks, unrecorded, np.zeros(len(masks), bool), [])


def from_names(
    written: pd.DataFrame, joiner: str | None, same_player: Mapping[str, str], kept: frozenset[int]
) -> Lineups:
    """Each column has one name or several. In `kept` rows, "Total" is a name like any other."""
    first, *further = (column.fillna("") for _, column in written.items())
    for column in further:
        first = first + "\n" + column.mask(column.str.lower().isin(NO_ONE | _UNRECORDED), "")
    codes, distinct = pd.factorize(first.str.strip())
    cells = pd.Series([unguarded(cell) for cell in distinct], dtype="str")
    keys = [name_key(cell) for cell in cells]
    is_special = np.array(
        [k in NO_ONE or k in _UNRECORDED or bool(EVERYONE.fullmatch(k)) for k in keys]
    )
    names, decisions = _split(cells[~is_special], joiner)

    roster, masks = Roster((), limits.LOG_PLAYERS), np.zeros(len(cells), np.int64)
    aliases = {name_key(spelling): name for spelling, name in same_player.items()}
    for place, lineup in names.items():
        checkpoint()
        try:
            masks[place] = roster.mask(
                [aliases.get(name_key(n), n) for n in lineup] if aliases else lineup
            )
        except InputError as error:
            row = written.index[np.argmax(codes == place)]
            raise InputError(f"Row {row:,}: {error}") from error

    players, called_total = set(map(name_key, roster.names)), np.zeros(len(cells), bool)
    for place in np.flatnonzero(is_special).tolist():
        if EVERYONE.fullmatch(keys[place]):
            if keys[place] in players or not kept.isdisjoint(written.index[codes == place]):
                masks[place] = roster.mask([cells[place]])
            else:
                masks[place], called_total[place] = -1, bool(_TOTAL.fullmatch(keys[place]))
    row_masks = masks[codes] & (1 << len(roster.names)) - 1
    unrecorded = np.array([key in _UNRECORDED for key in keys])[codes]
    decisions += _misspellings(roster, masks[codes][masks[codes] > 0])
    return Lineups(roster, row_masks, unrecorded, called_total[codes], decisions)


def _split(cells: pd.Series, joiner: str | None) -> tuple[dict[int, list[str]], list[Decision]]:
    if cells.empty:
        return {}, []
    decisions = []
    if joiner is None and _are_initials(cells):
        cells, undo = cells.map("+".join), Choice("Each cell is one name", {"joiner": "+"})
        note = "Each letter is read as a player, so that AB is A with B."
        decisions.append(Decision(note, alternatives=(undo,)))
    if not (bare := cells.str.replace(_ROLE, "", regex=True)).equals(cells):
        decisions.append(Decision("A role after a name, such as (c) or (gk), is ignored."))
    pattern, found = choose_joiner(bare.iloc[:2_000], joiner)
    names = {}
    for place, cell in bare.items():
        checkpoint()
        names[place] = list(filter(None, map(str.strip, pattern.split(cell.strip("{}")))))
    return names, decisions + found


def _are_initials(cells: pd.Series) -> bool:
    """Whether coalitions are written as textbooks do: A, B, AB."""
    if not cells.str.len().eq(1).any():
        return False
    keys = set(map(name_key, cells))
    letters = {key for key in keys if len(key) == 1 and key.isalpha()}
    are_sets = all(set(key) <= letters and len(set(key)) == len(key) for key in keys)
    return are_sets and any(len(key) == len(letters) > 1 for key in keys)


def _misspellings(roster: Roster, masks: Ints) -> list[Decision]:
    """A rare name that is like a frequent one, and never appears beside it."""
    present = members_of(masks, len(roster.names))
    counts, keys = present.sum(axis=0), [name_key(name) for name in roster.names]
    decisions = []
    for rare, key in enumerate(keys):
        rivals = {
            keys[usual]: usual
            for usual in np.flatnonzero(counts >= 3 * max(counts[rare], 1))
            if not (present[:, rare] & present[:, usual]).any()
            and re.findall(r"\d+|\b\w$", key) == re.findall(r"\d+|\b\w$", keys[usual])
        }
        for close in difflib.get_close_matches(key, rivals, 1, 0.66 if len(key) < 5 else 0.75):
            odd, usual = roster.names[rare], roster.names[rivals[close]]
            note = (
                f"{quoted(odd)} ({count(counts[rare], 'row')}) and {quoted(usual)} "
                f"({count(counts[rivals[close]], 'row')}) count as two players."
            )
            merge = Choice(f"{quoted(odd)} is {quoted(usual)}", {"same_player": {odd: usual}})
            decisions.append(Decision(note, True, (merge,)))
    return decisions
