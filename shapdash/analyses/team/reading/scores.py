"""Match results written as 2-1, or as W, D and L, turned into numbers."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from shapdash import lexicon
from shapdash.arrays import Bools, Floats
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.words import listing, name_key, quoted, row_listing

Scoring = Literal["points", "wins", "difference", "goals"]
SCORINGS: dict[Scoring, str] = {
    "points": "3/1/0 points",
    "difference": "Goal difference",
    "wins": "1 for a win, ½ for a draw",
    "goals": "Goals scored",
}
GOALS_FIRST = {"ours": "Ours", "theirs": "The opponent's", "home": "The home side's"}
_OUTCOMES = {"win": 1.0, "draw": 0.0, "loss": -1.0}
_POINTS = re.compile(r"\b(points?|pts|punkte|puntos|punten)\b")
_FEWEST_FOR_PROOF = 5
_AT_HOME = {"h", "home", "heim", "domicile", "local", "casa", "thuis"}
_AWAY = {"a", "away", "auswärts", "extérieur", "visitante", "fuera", "uit"}
_SCORE = re.compile(
    r"^(?P<before>[^\W\d]+)? ?\(?(?:(?P<ours>\d{1,3}) ?[-–:] ?(?P<theirs>\d{1,3}))?\)? ?"
    r"\(?(?P<after>[^\W\d]+)?\)?$"
)


def _outcome(*words: str | None) -> float:
    """Read the first of the words that says who won, as 1, 0 or -1. Without one, it is NaN."""
    for word in filter(None, words):
        for concept, outcome in _OUTCOMES.items():
            if lexicon.is_word(word, concept):
                return outcome
    return np.nan


def _parts(cell: str) -> tuple[float, float, float]:
    """Read a cell such as "W 2-1" as an outcome and two numbers, with NaN for what it lacks."""
    found = _SCORE.match(cell)
    if not found:
        return np.nan, np.nan, np.nan
    said = _outcome(found["before"], found["after"])
    return said, float(found["ours"] or np.nan), float(found["theirs"] or np.nan)


def _matches(written: pd.Series, theirs_first: Bools | bool = False) -> pd.DataFrame:
    """Read each cell's `outcome` (1, 0 or -1) and goals, `ours` and `theirs`; NaN if unknown."""
    codes, cells = pd.factorize(written.fillna("?").str.lower())
    said, first, second = np.reshape([*map(_parts, cells.tolist())], (-1, 3))[codes].T
    # A letter settles it: "L 2-1" puts the winner first.
    swapped = np.where(np.isnan(said), theirs_first, said * (first - second) < 0)
    ours, theirs = np.where(swapped, [second, first], [first, second])
    outcome = np.where(np.isnan(said), np.sign(ours - theirs), said)
    return pd.DataFrame(
        {"outcome": outcome, "ours": ours, "theirs": theirs, "said": ~np.isnan(said)}
    )


def scorings(table: FileTable, name: str) -> list[Scoring]:
    """List the ways to turn a column into numbers; none if it holds no scores or outcomes."""
    if table.columns[name].kind in ("number", "row number", "date", "empty"):
        return []
    found = _matches(table.written[name].iloc[:500].dropna())
    if not (found["outcome"].notna().mean() >= 0.8 and found["outcome"].abs().max() > 0):
        return []
    return list(SCORINGS) if found["ours"].notna().mean() >= 0.8 else ["points", "wins"]


def says_who_won(table: FileTable, name: str) -> bool:
    """Tell whether a column of scores or outcomes has words, such as W and L."""
    return bool(_matches(table.written[name].iloc[:500].dropna())["said"].mean() >= 0.8)


def holds_points(table: FileTable, name: str) -> bool:
    """Tell whether a column holds the points for a win, a draw and a loss."""
    if not (_POINTS.search(lexicon.in_words(name)) and is_numeric(table.frame[name])):
        return False
    points = set(table.frame[name].dropna().unique())
    return points <= {0, 1, 3} or points <= {0, 1, 2}


def read_scores(
    table: FileTable, name: str, stated: Scoring | None, goals_first: str | None
) -> tuple[Scoring, Floats, list[Note]]:
    """Turn scores or outcomes into numbers, by the stated scoring or else the first that fits."""
    ways = scorings(table, name)
    if stated not in (None, *ways):
        raise InputError(f"{quoted(name)} has no scores such as 2-1 to count goals from.")
    theirs_first, order_notes = _goal_order(table, name, goals_first)
    scoring = stated or ways[0]
    found = _matches(table.written[name], theirs_first)
    values = {
        "points": found["outcome"].map({1: 3.0, 0: 1.0, -1: 0.0}),
        "wins": (found["outcome"] + 1) / 2,
        "difference": found["ours"] - found["theirs"],
        "goals": found["ours"],
    }[scoring].to_numpy(dtype=float)
    others = tuple(Choice(SCORINGS[way], {"scoring": way}) for way in ways[:3] if way != scoring)
    sentence = f"{quoted(name)} is counted as {SCORINGS[scoring].lower()}."
    notes = [Note(sentence, "scoring", matters=stated is None, choices=others)]
    if (found["ours"].notna() & ~found["said"]).any():
        notes += order_notes
    unread = np.isnan(values) & table.written[name].notna().to_numpy()
    if unread.any():
        sentence = (
            f"{quoted(name)} has no result that can be read in {row_listing(table.rows[unread])}."
        )
        notes.append(Note(sentence, "left out", column=name, rows=table.rows[unread], matters=True))
    return scoring, values, notes


def _goal_order(table: FileTable, name: str, stated: str | None) -> tuple[Bools | bool, list[Note]]:
    """Mark the scores that have the opponent's goals first, and note any guess behind that."""
    if stated not in (None, *GOALS_FIRST):
        raise InputError(f"The first goals are {listing(GOALS_FIRST, 3, 'or')}; not {stated!r}.")
    by_teams = _away_by_teams(table)
    away = _away_by_venue(table) if by_teams is None else by_teams
    orders: dict[str, Bools | bool] = {"ours": False, "theirs": True}
    if away is not None:
        orders["home"] = away
    if stated:
        if stated not in orders:
            raise InputError(
                "To put the home side first, add a column with H or A for every match."
            )
        return orders[stated], []

    proved = _proved_order(table, name, orders)
    first = proved or ("ours" if by_teams is None else "home")
    other = "ours" if first != "ours" else "theirs" if away is None else "home"
    sentence = f"In {quoted(name)}, the first number is taken to be {GOALS_FIRST[first].lower()}."
    note = Note(sentence, "scoring", matters=not proved, choices=[_put_first(other)])
    # Beside a column of H and A, both orders are common. Elsewhere one is the custom.
    if not proved and by_teams is None and away is not None:
        note = note.in_doubt(f"In {quoted(name)}, whose is the first number?", _put_first(first))
    return orders[first], [note]


def _put_first(whose: str) -> Choice:
    return Choice(f"It is {GOALS_FIRST[whose].lower()}", {"goals_first": whose})


def _proved_order(table: FileTable, name: str, orders: dict[str, Bools | bool]) -> str | None:
    """Find the order of goals that agrees with another column on who won, if there is one."""
    for other in table.columns:
        if holds_points(table, other):
            won = np.sign(table.frame[other].to_numpy(dtype=float) - 1)
        elif other != name and scorings(table, other) and says_who_won(table, other):
            won = _matches(table.written[other])["outcome"].to_numpy()
        else:
            continue
        for first, theirs_first in orders.items():
            agreement = (_matches(table.written[name], theirs_first)["outcome"] * won).dropna()
            if (agreement > 0).sum() >= _FEWEST_FOR_PROOF and not (agreement < 0).any():
                return first
    return None


def _away_by_venue(table: FileTable) -> Bools | None:
    for _, column in table.written.items():
        if set(column.iloc[:200].str.lower()) <= _AT_HOME | _AWAY:
            return np.asarray(column.str.lower().isin(_AWAY))
    return None


def _away_by_teams(table: FileTable) -> Bools | None:
    """Mark the away matches, taking the team that is always under Home or Away for ours."""
    sides = {name_key(name).removesuffix(" team"): name for name in table.columns}
    if not {"home", "away"} <= sides.keys():
        return None
    home, away = (table.written[sides[side]].fillna("").str.lower() for side in ("home", "away"))
    team = pd.concat([home, away]).mode()[0]
    is_on_one_side = (home == team) != (away == team)
    return np.asarray(away == team) if is_on_one_side.mean() > 0.9 else None
