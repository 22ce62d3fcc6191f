"""The column of results in a table or log, which may hold scores such as 2-1, or W, D and L."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from shapdash.arrays import Bools, Floats
from shapdash.columns import find_column, number_columns
from shapdash.errors import InputError
from shapdash.tables.decisions import Choice, Decision, Question
from shapdash.tables.table import Table
from shapdash.words import listing, name_key, quoted, row_listing

Scoring = Literal["points", "wins", "difference", "goals"]
SCORINGS: dict[Scoring, str] = {
    "points": "3/1/0 points",
    "difference": "Goal difference",
    "wins": "1 for a win, ½ for a draw",
    "goals": "Goals scored",
}
GOALS_FIRST = {"ours": "Ours", "theirs": "The opponent's", "home": "The home side's"}
EVENT_WORDS = ("match", "game", "shift", "campaign", "week", "round", "day", "date")
AGAINST = re.compile(r"against|conceded|opponent|opposition|gegner|^vs?\.?$|versus")
_RESULT_WORDS = ("point", "value", "result", "score", "cost", "goal", "sales", "revenue", "profit")
_COUNTER = re.compile(
    rf"({'|'.join(EVENT_WORDS)}|matchday|gameweek|gw|fixture|spieltag|season|year)?"
    r"[ _]?(no\.?|nr\.?|number|#|id)?"
)
_OUTCOMES = {
    **dict.fromkeys(("w", "win", "won", "victory", "sieg"), 1.0),
    **dict.fromkeys(("d", "draw", "drew", "drawn", "t", "tie", "tied", "unentschieden"), 0.0),
    **dict.fromkeys(("l", "loss", "lost", "lose", "defeat", "niederlage"), -1.0),
}
_SCORE = (
    r"^(?P<before>[a-z]+)? ?\(?(?:(?P<ours>\d{1,3}) ?[-–:] ?(?P<theirs>\d{1,3}))?\)? ?"
    r"\(?(?P<after>[a-z]+)?\)?$"
)


@dataclass(frozen=True)
class Results:
    column: str
    scoring: Scoring | None
    values: Floats
    decisions: list[Decision]


def _matches(written: pd.Series, theirs_first: Bools | bool = False) -> pd.DataFrame:
    """Each cell's `outcome` (1, 0 or -1), and the goals `ours` and `theirs`; NaN where unknown."""
    codes, cells = pd.factorize(written.fillna("?").str.lower())
    parts = pd.Series(cells, dtype=object).str.extract(_SCORE)
    said = (
        parts["before"].map(_OUTCOMES).fillna(parts["after"].map(_OUTCOMES)).to_numpy(float)[codes]
    )
    first, second = parts[["ours", "theirs"]].to_numpy(float)[codes].T
    # A letter settles it: "L 2-1" puts the winner first.
    swapped = np.where(np.isnan(said), theirs_first, said * (first - second) < 0)
    ours, theirs = np.where(swapped, [second, first], [first, second])
    outcome = np.where(np.isnan(said), np.sign(ours - theirs), said)
    return pd.DataFrame(
        {"outcome": outcome, "ours": ours, "theirs": theirs, "said": ~np.isnan(said)}
    )


def _away_games(table: Table) -> Bools | None:
    for _, column in table.written.items():
        if set(column.iloc[:200].str.lower()) <= {"h", "a", "home", "away"}:
            return np.asarray(column.str.lower().isin(["a", "away"]))
    return None


def _are_theirs_first(table: Table, goals_first: str | None) -> Bools | bool:
    if goals_first not in (None, *GOALS_FIRST):
        raise InputError(
            f"The first goals are {listing(GOALS_FIRST, 3, 'or')}; not {goals_first!r}."
        )
    if goals_first != "home":
        return goals_first == "theirs"
    if (away := _away_games(table)) is None:
        raise InputError("To put the home side first, add a column with H or A for every match.")
    return away


def scorings(table: Table, name: str) -> list[Scoring]:
    """The ways to turn this column into numbers; none if it holds no scores or outcomes."""
    written = table.written[name].iloc[:500].dropna()
    if table.columns[name].kind in ("number", "row number", "date", "empty"):
        return []
    found = _matches(written)
    if not (found["outcome"].notna().mean() >= 0.8 and found["outcome"].abs().max() > 0):
        return []
    return list(SCORINGS) if found["ours"].notna().mean() >= 0.8 else ["points", "wins"]


def _is_named(name: str) -> bool:
    key = name_key(name)
    return any(word in key for word in _RESULT_WORDS) and not AGAINST.search(key)


def _is_counter(table: Table, name: str) -> bool:
    numbered = table.columns[name].kind != "number" and not _is_named(name)
    return bool(_COUNTER.fullmatch(name_key(name))) or (numbered and len(table.columns) > 2)


def result_columns(table: Table) -> list[str]:
    """The columns that could be results, likeliest first."""

    def rank(name: str) -> tuple[bool, bool, bool, bool]:
        is_flag = bool(table.frame[name].dropna().isin([0, 1]).all())
        is_event = name_key(name).startswith(EVENT_WORDS) and not _is_named(name)
        return _is_counter(table, name), is_event, is_flag, not _is_named(name)

    last_first = number_columns(table.frame)[::-1]
    numeric = sorted(last_first, key=rank)
    scored = [name for name in table.columns if name not in numeric and scorings(table, name)]
    named = [name for name in numeric[:1] if _is_named(name)]
    return list(dict.fromkeys([*named, *scored, *numeric]))


def read_results(
    table: Table, wanted: str | None, scoring: Scoring | None, goals_first: str | None = None
) -> Results:
    candidates = result_columns(table)
    if len(table.columns) < 2 or not candidates:
        raise InputError(
            "A column of results is needed, and either a column of names (Ann + Bo) or a yes/no "
            "column for each player."
        )
    if scoring is not None and scoring not in SCORINGS:
        raise InputError(f"The scoring is {listing(SCORINGS, joiner='or')}; not {scoring!r}.")
    if wanted is not None:
        name = str(find_column(table.frame, wanted, "the results"))
    else:
        able = (name for name in candidates if scoring in scorings(table, name))
        name = next(able, None) or _likeliest(table, candidates)
    if name not in candidates:
        raise InputError(f"The results {quoted(name)} must be numbers, scores or W, D and L.")
    if not (ways := scorings(table, name)):
        return Results(name, None, table.frame[name].to_numpy(dtype=float), [])
    if scoring not in (None, *ways):
        raise InputError(f"{quoted(name)} has no scores such as 2-1 to count goals from.")
    return _scored(table, name, scoring, ways, goals_first)


def _likeliest(table: Table, candidates: list[str]) -> str:
    scored = [name for name in candidates if scorings(table, name)]
    plain = [name for name in candidates if name not in scored and not _is_counter(table, name)]
    # Ranges such as 9-17 are no reason to doubt a column of numbers.
    rivals = [n for n in scored if _is_named(n) or "goals" not in scorings(table, n)]
    if plain and (_is_named(plain[0]) or not rivals):
        return plain[0]
    offers = [
        Choice(f"{SCORINGS[way]} from {quoted(name)}", {"result": name, "scoring": way})
        for name in scored[:2]
        for way in scorings(table, name)[:2]
    ]
    numeric = plain if scored else candidates
    offers += [Choice(f"The numbers in {quoted(name)}", {"result": name}) for name in numeric[:2]]
    found = (
        f"{quoted(scored[0])} holds match results, not numbers."
        if scored
        else f"{quoted(candidates[0])} seems to number the rows, and no other column has results."
    )
    raise Question(f"{found} What should the players be credited with?", tuple(offers))


def _scored(
    table: Table, name: str, stated: Scoring | None, ways: list[Scoring], goals_first: str | None
) -> Results:
    scoring, found = (
        stated or ways[0],
        _matches(table.written[name], _are_theirs_first(table, goals_first)),
    )
    values = {
        "points": found["outcome"].map({1: 3.0, 0: 1.0, -1: 0.0}),
        "wins": (found["outcome"] + 1) / 2,
        "difference": found["ours"] - found["theirs"],
        "goals": found["ours"],
    }[scoring].to_numpy(dtype=float)
    others = tuple(Choice(SCORINGS[way], {"scoring": way}) for way in ways[:3] if way != scoring)
    note = f"{quoted(name)} is counted as {SCORINGS[scoring].lower()}."
    decisions = [Decision(note, stated is None, others)]
    if goals_first is None and (found["ours"].notna() & ~found["said"]).any():
        other = "theirs" if _away_games(table) is None else "home"
        note = f"In {quoted(name)}, the first number is taken as this team's goals."
        undo = Choice(f"It is {GOALS_FIRST[other].lower()}", {"goals_first": other})
        decisions.append(Decision(note, True, (undo,)))
    if (unread := np.isnan(values) & table.written[name].notna().to_numpy()).any():
        note = (
            f"{quoted(name)} has no result that can be read in {row_listing(table.rows[unread])}."
        )
        decisions.append(Decision(note, matters=True))
    return Results(name, scoring, values, decisions)
