"""A table of members and their voting weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from shapdash import limits
from shapdash.analyses.voting.reading.columns import choose_names, choose_weights, explain_columns
from shapdash.analyses.voting.reading.summary_rows import Line, find_summary
from shapdash.errors import InputError
from shapdash.notes import Note
from shapdash.options import PREPARATION, option
from shapdash.tables.file_table import FileTable, ReadOptions
from shapdash.tables.guard import unguarded
from shapdash.tables.numerals import read_numbers
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.tables.text import TEXT
from shapdash.tables.typed import read_amount
from shapdash.voting.quota import MAJORITY
from shapdash.words import name_key, quoted, quoted_listing

_TITLE = re.compile(r"\b(elections?|results?|parliament|as of)$|wahl$")
NO_SEATS = ("-", "--", "–", "—")


@dataclass(frozen=True)
class MemberOptions(ReadOptions):
    """The reader's options, and those about the members in the file."""

    quota: str | None = option(
        None,
        PREPARATION,
        '51, 2/3, 55%, ">50%" or majority (default)',
        metavar="Q",
        for_one_file=True,
    )
    names: str | None = option(None, PREPARATION, "the members' names", column="the names")
    weights: Sequence[str] | None = option(
        None, PREPARATION, "their weights; House,Senate makes a rule for each", column="the weights"
    )
    free_float: float = option(
        0,
        PREPARATION,
        "held by countless tiny holders",
        metavar="WEIGHT",
        read=read_amount,
        for_one_file=True,
    )


@dataclass(frozen=True)
class Members:
    """The members that a file lists."""

    names: tuple[str, ...]
    weights: dict[str, tuple[float, ...]]
    """For each rule, by what its weights count."""
    free_float: float
    notes: tuple[Note, ...]


def read_members(table: FileTable, options: MemberOptions) -> Members:
    """Find the members and their weights, less any totals and the like among them."""
    weights, quota = options.weights, options.quota
    if len(table.rows) > 2 * limits.MEMBERS:
        raise InputError(
            f"There are {len(table.rows):,} members, and the limit is {limits.MEMBERS:,}."
        )
    chosen = choose_weights(table, weights)
    label = choose_names(table, chosen, options.names)
    written = table.written[[label, chosen[0]]].set_axis(["name", "weight"], axis=1)
    amounts = table.frame[chosen].set_axis(table.rows).astype(float)
    amounts.loc[written["weight"].isin(NO_SEATS), chosen[0]] = 0
    rows = zip(written.index, written["name"].fillna(""), amounts[chosen[0]], strict=True)
    lines = [Line(row, unguarded(name), w) for row, name, w in rows if name or not math.isnan(w)]
    summary = find_summary(
        [*lines, *_totals(table, label, chosen[0])],
        table.layout.kept,
        quota or MAJORITY,
        options.free_float,
        is_settled=quota is not None,
    )
    lines = [line for line in lines if line.row not in summary.rows]
    notes = [*table.notes_for(chosen), *summary.notes]
    if not table.has_header and len(lines) > 2 and _is_title(lines[0], table):
        title = lines.pop(0)
        sentence = f"{quoted(f'{title.name} {title.weight:g}')} is read as a title."
        undo = keep_rows("It is a member", title.row)
        notes.append(Note(sentence, "role", matters=True, choices=[undo]))
    for line in lines:
        _check(line, written["weight"][line.row], amounts.loc[line.row], len(chosen) > 1)
    written = written.loc[[line.row for line in lines]]
    notes += _remarks(written)
    if not weights:
        notes += explain_columns(table, label, chosen[0])
    titled = table.has_header or table.grid.fallback_names
    unit = "Shares" if table.written[label].str.contains("(?i)float").any() else "Seats"
    columns = amounts.loc[written.index].fillna(0)
    return Members(
        tuple(line.name for line in lines),
        {name if titled or len(chosen) > 1 else unit: tuple(columns[name]) for name in chosen},
        summary.free_float,
        tuple(notes),
    )


def _totals(table: FileTable, label: str, weight: str) -> list[Line]:
    """Bring back the rows that the reader set aside as totals, to check the members against."""
    totals = table.totals
    amounts = read_numbers(
        pa.array(totals[weight].tolist(), TEXT, from_pandas=True), table.layout.decimal
    )
    found = zip(totals.index, totals[label].fillna("Total"), amounts.tolist(), strict=True)
    return [Line(row, name, amount, left_out=True) for row, name, amount in found]


def _is_title(line: Line, table: FileTable) -> bool:
    """Tell whether a line is a title, such as "Election 2024", read as a name and a weight."""
    is_year = 1900 <= line.weight <= 2100
    return (
        is_year and bool(_TITLE.search(name_key(line.name))) and line.row not in table.layout.kept
    )


def _check(line: Line, written: object, amounts: pd.Series, several_rules: bool) -> None:
    """Ask about a line that lacks its name or its weight."""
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


def _remarks(written: pd.DataFrame) -> list[Note]:
    notes = []
    dashed = written["weight"].isin(NO_SEATS)
    if dashed.any():
        notes.append(
            Note(f"A dash counts as 0 for {quoted_listing(written['name'][dashed])}.", "role")
        )
    in_percent = written["weight"].str.contains("%")
    if 0 < in_percent.mean() < 0.5:
        sentence = f"Only {quoted_listing(written['name'][in_percent])} is given in per cent."
        leave_out = skip_rows("Leave it out", *written.index[in_percent])
        notes.append(Note(sentence, "role", matters=True, choices=[leave_out]))
    return notes
