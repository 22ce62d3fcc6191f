"""A table of members and their voting weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from shapdash import limits
from shapdash.columns import find_column, is_numeric, number_columns
from shapdash.errors import InputError
from shapdash.tables.decisions import Choice, Decision, Question, keep_rows, skip_rows
from shapdash.tables.guard import unguarded
from shapdash.tables.numerals import read_numbers
from shapdash.tables.summary_rows import Line, find_summary
from shapdash.tables.table import Table
from shapdash.tables.text import TEXT
from shapdash.voting.quota import MAJORITY
from shapdash.words import name_key, quoted, quoted_listing

_SEATS = "seat|weight|sitze|zetel|siège|escaño|mandate|mps"
_CHAMBER = re.compile(
    r"\b(house|senat|lords|commons|chamber|upper|lower|assembl|bundes(tag|rat)|kamer|camera"
    r"|congreso|senado|sejm|nationalrat|ständerat|[lr]\w+ sabha)"
)
_WEIGHT_WORDS = (_CHAMBER.pattern, *_SEATS.split("|"), "shares", "vote", "holding")
_DERIVED = re.compile(r"%|per ?cent|change|\+/|share of|gain|loss|lost")
_COUNTER = re.compile(r"rank|no\.?|#|year|position|founded")
_TITLE = re.compile(r"election|result|parliament|seats|wahl|bundestag|council|holders|as of")
NO_SEATS = ("-", "--", "–", "—")


@dataclass(frozen=True)
class Members:
    names: tuple[str, ...]
    weights: dict[str, tuple[float, ...]]
    """For each rule, by what its weights count."""
    free_float: float
    decisions: tuple[Decision, ...]


def weight_columns(table: Table) -> list[str]:
    """The columns that could be weights, likeliest first."""

    def rank(name: str) -> tuple[bool, int, bool, bool]:
        key = name_key(f"{name} {table.columns[name].label}")
        said = (i for i, word in enumerate(_WEIGHT_WORDS) if re.search(word, key))
        return (
            bool(_DERIVED.search(key)),
            next(said, len(_WEIGHT_WORDS)),
            _counts_rows(table, name),
            name == table.frame.columns[0],
        )

    return sorted(number_columns(table.frame), key=rank)


def _counts_rows(table: Table, name: str) -> bool:
    return table.columns[name].kind != "number" or bool(_COUNTER.fullmatch(name_key(name)))


def choose_weights(table: Table, wanted: Sequence[str] | None = None) -> list[str]:
    candidates = weight_columns(table)
    if len(table.columns) < 2 or not candidates:
        raise InputError("Two columns are needed: the members' names, and their seats or weights.")
    if wanted:
        chosen = [str(find_column(table.frame, name, "the weights")) for name in wanted]
        for name in set(chosen).difference(candidates):
            raise InputError(f"The weights {quoted(name)} must be numbers.")
        return list(dict.fromkeys(chosen))[: limits.RULES]
    each = tuple(Choice(f"Only {quoted(name)}", {"weights": [name]}) for name in candidates[:4])
    if len(table.columns) > 2 and not (table.has_header or table.grid.fallback_names):
        raise Question(
            f"There are {len(table.columns)} columns and no header to tell which holds the "
            "weights. If commas inside numbers have split them, remove those. Otherwise, choose.",
            each,
        )
    chambers = [n for n in _like(candidates) if _CHAMBER.search(name_key(n))]
    if len({re.sub(r"[\d\W]", "", name) for name in chambers}) > 1:
        raise Question(
            f"{quoted_listing(chambers)} look like chambers. Must a coalition win in each?",
            (Choice("A rule for each", {"weights": chambers}), *each),
        )
    if len(table.columns) > 2 and _COUNTER.fullmatch(name_key(candidates[0])):
        raise Question("No column looks like seats or votes. Which holds the weights?", each)
    return candidates[:1]


def _like(candidates: list[str]) -> list[str]:
    """The likeliest column, and the others that also count seats."""
    seated = re.compile(f"{_SEATS}|{_CHAMBER.pattern}")
    others = [n for n in candidates[1:] if seated.search(name_key(n))]
    return [candidates[0], *(n for n in others if not _DERIVED.search(name_key(n)))]


def choose_names(table: Table, weights: Sequence[str], wanted: str | None = None) -> str:
    if wanted is not None:
        return str(find_column(table.frame, wanted, "the names"))
    others = [name for name in table.columns if name not in weights]
    if not others:
        raise InputError("Every column is a weight. Leave one for the members' names.")
    worded = [name for name in others if not is_numeric(table.frame[name])]
    return max(worded or others, key=lambda name: table.written[name].dropna().is_unique)


def read_members(
    table: Table,
    *,
    names: str | None = None,
    weights: Sequence[str] | None = None,
    quota: str | None = None,
    free_float: float = 0,
) -> Members:
    """`names` and `weights` are columns. `quota` and `free_float` are what the user has chosen."""
    if len(table.rows) > 2 * limits.MEMBERS:
        raise InputError(
            f"There are {len(table.rows):,} members, and the limit is {limits.MEMBERS:,}."
        )
    chosen = choose_weights(table, weights)
    label = choose_names(table, chosen, names)
    amounts = table.frame[chosen].set_axis(table.rows).astype(float)
    written = table.written[[label, chosen[0]]].set_axis(["name", "weight"], axis=1)
    amounts.loc[written["weight"].isin(NO_SEATS), chosen[0]] = 0
    lines = [
        Line(row, unguarded(name), weight)
        for row, name, weight in zip(
            written.index, written["name"].fillna(""), amounts[chosen[0]], strict=True
        )
        if name or not math.isnan(weight)
    ]
    summary = find_summary(
        [*lines, *_totals(table, label, chosen[0])],
        table.layout.kept,
        quota or MAJORITY,
        free_float,
        is_settled=quota is not None,
    )
    lines = [line for line in lines if line.row not in summary.rows]
    decisions = [*table.decisions_for(chosen), *summary.decisions]
    if not table.has_header and len(lines) > 2 and _is_title(lines[0], table):
        note = f"{quoted(f'{lines[0].name} {lines[0].weight:g}')} is read as a title."
        decisions.append(Decision(note, True, (keep_rows("It is a member", lines.pop(0).row),)))
    for line in lines:
        _check(line, written["weight"][line.row], amounts.loc[line.row], len(chosen) > 1)
    written = written.loc[[line.row for line in lines]]
    decisions += _remarks(written) + ([] if weights else _other_columns(table, label, chosen[0]))
    titled = table.has_header or table.grid.fallback_names
    columns = amounts.loc[written.index].fillna(0)
    return Members(
        tuple(line.name for line in lines),
        {name if titled or len(chosen) > 1 else "Seats": tuple(columns[name]) for name in chosen},
        summary.free_float,
        tuple(decisions),
    )


def _totals(table: Table, label: str, weight: str) -> list[Line]:
    totals = table.totals
    amounts = read_numbers(
        pa.array(totals[weight].tolist(), TEXT, from_pandas=True), table.layout.decimal
    )
    found = zip(totals.index, totals[label].fillna("Total"), amounts.tolist(), strict=True)
    return [Line(row, name, amount, left_out=True) for row, name, amount in found]


def _is_title(line: Line, table: Table) -> bool:
    """Such as "Election 2024"."""
    is_year = 1900 <= line.weight <= 2100
    return (
        is_year and bool(_TITLE.search(name_key(line.name))) and line.row not in table.layout.kept
    )


def _check(line: Line, written: object, amounts: pd.Series, several_rules: bool) -> None:
    undo = (skip_rows("Leave the row out", line.row),)
    if not line.name:
        raise Question(
            f"Row {line.row:,} has a weight but no name. Name it, if it is a member.", undo
        )
    in_another_chamber = several_rules and pd.isna(written) and amounts.notna().any()
    if math.isnan(line.weight) and not in_another_chamber:
        found = "no weight" if pd.isna(written) else f"the weight {quoted(written)}"
        raise Question(
            f"{quoted(line.name)} in row {line.row:,} has {found}. Enter a number, or 0.", undo
        )


def _remarks(written: pd.DataFrame) -> list[Decision]:
    decisions = []
    if (dashed := written["weight"].isin(NO_SEATS)).any():
        decisions.append(
            Decision(f"A dash counts as 0 for {quoted_listing(written['name'][dashed])}.")
        )
    if 0 < (percent := written["weight"].str.contains("%")).mean() < 0.5:
        note = f"Only {quoted_listing(written['name'][percent])} is given in per cent."
        decisions.append(
            Decision(note, True, (skip_rows("Leave it out", *written.index[percent]),))
        )
    return decisions


def _other_columns(table: Table, label: str, weight: str) -> list[Decision]:
    if not (unused := [name for name in table.columns if name not in (label, weight)]):
        return []
    note = (
        f"Names are from {quoted(label)} and weights from {quoted(weight)}; not used: "
        f"{quoted_listing(unused)}."
    )
    seated = _like(weight_columns(table))
    both = (Choice("A rule for each column of seats", {"weights": seated}),) * (len(seated) > 1)
    unnamed = not any(re.search(word, name_key(weight)) for word in _WEIGHT_WORDS)
    rivals = [n for n in weight_columns(table)[1:3] if n != label] if both or unnamed else []
    instead = (Choice(f"Use {quoted(name)}", {"weights": [name]}) for name in rivals)
    return [Decision(note, bool(rivals), (*both, *instead))]
