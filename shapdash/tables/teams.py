"""A table or log of coalitions: a column of names, or a yes/no column for each player."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Floats, Ints
from shapdash.columns import NO_WORDS, YES_WORDS, choose_numbers, column_kind, number_columns
from shapdash.errors import InputError
from shapdash.games.game import Game, Kind
from shapdash.games.log import LoggedGame, check_log_size
from shapdash.games.roster import NOBODY, Roster, all_labels
from shapdash.games.subsets import members_of, smallest_first
from shapdash.tables.guard import unguarded
from shapdash.tables.read import Source, load_table
from shapdash.tables.table import COALITIONS, ReadOptions, Table
from shapdash.words import listing, name_key, quoted, quoted_listing

_JOINERS = re.compile(r"[+,;\n]")
_ANY_JOINER = re.compile(r"[+,;\n]| & | and ")
_AGAINST = re.compile("against|conceded|opponent")
_NO_ONE = frozenset(
    {NOBODY, "nobody", "none", "(none)", "no one", "baseline", "empty", "-", "–", "∅", "{}", "()"}
)
_EVERYONE = frozenset({"everyone", "(everyone)", "everybody", "all"})
_RESULT_WORDS = ("point", "value", "result", "score", "cost", "goal", "sales", "revenue", "profit")
_EVENT_WORDS = ("match", "game", "shift", "campaign", "week", "round", "day", "date")


@dataclass(frozen=True)
class Records:
    roster: Roster
    masks: Ints
    results: Floats
    rows: Ints
    dated: bool
    notes: tuple[str, ...]

    @property
    def looks_like_log(self) -> bool:
        repeats = len(self.masks) - len(np.unique(self.masks))
        many = repeats >= max(3, len(self.masks) / 5)
        return self.dated or many or len(self.roster.names) > limits.TABLE_PLAYERS

    def as_log(self, kind: Kind, baseline: float | None = None) -> Game:
        check_log_size(len(self.masks))
        present = members_of(self.masks, len(self.roster.names))
        return LoggedGame(self.roster, present, self.results, kind, baseline)

    def as_game(self, kind: Kind, log: bool | None, baseline: float | None) -> Game:
        """With the notes on how the file was read among its own."""
        notes = self.notes
        if log is None and (log := self.looks_like_log):
            notes += ("Read as a log, for its dates, repeats or number of players.",)
        if log:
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
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
) -> Game:
    """Read a table of coalitions, or a log, from any file that `read_table` reads.

    Args:
        source: Has a column of results, and a column of names or a yes/no column a player.
        log: Whether rows are noisy events, rather than one for each coalition. By default, they
            are if the file has dates, many repeats or more than 20 players.
        result: The column of results, if there is more than one that could be.
        kind: "gain" or "cost".
        baseline: The result with nobody, in place of what the file says or implies.

    >>> read_game(b"Team,Points\\nAnn,3\\nBo,1\\nBo + Ann,6\\n").players
    ('Ann', 'Bo')
    """
    table = load_table(source, ReadOptions(sheet, header_row, encoding, decimal), COALITIONS)
    return read_records(table, result).as_game(kind, log, baseline)


def read_records(table: Table, result: str | None = None) -> Records:
    """`table` must have kept its typed cells. `result` names the column of results."""
    assert table.typed is not None
    frame, typed = table.frame, table.typed
    candidates = result_columns(table)
    if len(frame.columns) < 2 or not candidates:
        raise InputError(
            "A column of results is needed, and either a column of names (Ann + Bo) or a yes/no "
            "column for each player."
        )
    chosen = choose_numbers(frame, candidates, result, "results")
    others = [name for name in frame if name != chosen]
    roster = Roster((), limits.LOG_PLAYERS)
    flags = [name for name in others if _is_mostly_yes_no(typed[name])]
    worded = [
        n
        for n in others
        if n not in flags and column_kind(frame[n]) not in ("date", "number", "row number")
    ]
    joined = {name: typed[name].iloc[:2000].str.contains(_ANY_JOINER).mean() for name in worded}
    notes = list(table.notes)
    if worded and (len(flags) < 2 or max(joined.values()) > 0.3):
        used = _name_columns(worded, max(worded, key=lambda name: joined[name]))
        names = typed[used[0]]
        if len(used) > 1:
            names = typed[used].apply(lambda row: " + ".join(row.dropna()) or None, axis=1)
        if len(used) == 1 and _are_initials(names):
            names = names.map(_spelt_out, na_action="ignore")
            notes.append("Each letter is read as a player, so that AB is A with B.")
        masks = _masks_from_names(names, roster, table.rows)
        if blank := int((names.isna() & frame[chosen].notna()).sum()):
            notes.append(f"Rows that name no one ({blank:,}) count as the result with nobody.")
    elif flags:
        used = flags
        roster = Roster(map(unguarded, flags), limits.LOG_PLAYERS)
        present = np.column_stack([_presence(typed[name], table.rows) for name in flags])
        masks = present @ (1 << np.arange(len(flags)))
    else:
        raise InputError(
            "No column says who took part. Add names or numbers joined by plus signs (Ann + Bo), "
            "or yes/no columns."
        )

    if unused := [name for name in others if name not in used]:
        notes.append(f"Results are from {quoted(chosen)}; not used: {quoted_listing(unused)}.")
    dated = any(
        column_kind(frame[n]) == "date" or name_key(n).startswith(_EVENT_WORDS) for n in unused
    )
    results = frame[chosen].to_numpy(dtype=float)
    return Records(roster, np.asarray(masks), results, table.rows, dated, tuple(notes))


def _name_columns(worded: list[str], likeliest: str) -> list[str]:
    """Names may be spread over numbered columns, such as Player 1 and Player 2."""
    stem = likeliest.rstrip("0123456789")
    numbered = [name for name in worded if re.fullmatch(rf"{re.escape(stem)}\d+", name)]
    return numbered if len(numbered) > 1 and stem != "Column " else [likeliest]


def _are_initials(names: pd.Series) -> bool:
    """Whether coalitions are written as textbooks do: A, B, AB."""
    if not names.str.len().eq(1).any():
        return False
    cells = {name_key(cell) for cell in names.dropna().unique()} - _NO_ONE - _EVERYONE
    letters = {cell for cell in cells if len(cell) == 1 and cell.isalpha()}
    spelt = all(set(cell) <= letters and len(set(cell)) == len(cell) for cell in cells)
    return spelt and any(len(cell) == len(letters) > 1 for cell in cells)


def _spelt_out(cell: str) -> str:
    return cell if name_key(cell) in _NO_ONE | _EVERYONE else " + ".join(cell)


def result_columns(table: Table) -> list[str]:
    """The columns that could be results, likeliest first."""
    frame = table.frame

    def rank(name: str) -> tuple[bool, bool, bool]:
        key = name_key(name)
        named = any(word in key for word in _RESULT_WORDS) and not _AGAINST.search(key)
        counts = column_kind(frame[name]) != "number" or key.startswith(_EVENT_WORDS)
        return counts and not named, bool(frame[name].dropna().isin([0, 1]).all()), not named

    last_first = number_columns(frame)[::-1]
    return sorted(last_first, key=rank)


def _answers(column: pd.Series) -> pd.Series:
    return column.str.lower().str.removesuffix(".0")


def _is_mostly_yes_no(column: pd.Series) -> bool:
    answers = _answers(column.iloc[:2000].dropna())
    return bool(len(answers) and answers.isin(YES_WORDS | NO_WORDS | {"-"}).mean() >= 0.8)


def _presence(column: pd.Series, rows: Ints) -> np.ndarray:
    answers = _answers(column.fillna("no"))
    if (odd := ~answers.isin(YES_WORDS | NO_WORDS | {"-"}).to_numpy()).any():
        raise InputError(
            f"Row {rows[odd.argmax()]:,} has {quoted(column.iloc[odd.argmax()])} under "
            f"{quoted(column.name)}, where yes or no is expected."
        )
    return np.asarray(answers.isin(YES_WORDS))


def _masks_from_names(column: pd.Series, roster: Roster, rows: Ints) -> Ints:
    codes, cells = pd.factorize(column.fillna(NOBODY))
    # Where plus signs join the names, "Smith & Co" is one of them.
    joiners = _JOINERS if cells.str.contains("+", regex=False).any() else _ANY_JOINER
    masks = np.zeros(len(cells), dtype=np.int64)
    for number, cell in enumerate(cells):
        if (key := name_key(cell)) in _NO_ONE or key in _EVERYONE:
            masks[number] = -(key in _EVERYONE)
            continue
        try:
            masks[number] = roster.mask(
                [name for name in joiners.split(unguarded(cell).strip("{}")) if name.strip()]
            )
        except InputError as error:
            raise InputError(f"Row {rows[np.argmax(codes == number)]:,}: {error}") from error
    return np.asarray(masks[codes] & (1 << len(roster.names)) - 1)


def template(players: Sequence[str], values: Floats, result_name: str) -> pd.DataFrame:
    """A row for every coalition, in a layout that `read_records` reads back."""
    masks = smallest_first(len(players))
    if any(_ANY_JOINER.search(name) or name_key(name) in _NO_ONE | _EVERYONE for name in players):
        answers = np.where(members_of(masks, len(players)), "yes", "no")
        frame = pd.DataFrame(answers, columns=list(players))
    else:
        frame = pd.DataFrame({"Coalition": np.array(all_labels(players), dtype=object)[masks]})
    frame.insert(len(frame.columns), result_name, values[masks], allow_duplicates=True)
    return frame
