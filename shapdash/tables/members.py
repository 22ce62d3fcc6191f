"""A table of members and their voting weights."""

import re

import pandas as pd

from shapdash.columns import choose_numbers, column_kind, is_numeric, number_columns
from shapdash.errors import InputError
from shapdash.tables.guard import unguarded
from shapdash.tables.table import Table
from shapdash.words import name_key, quoted, quoted_listing

_WEIGHT_WORDS = (
    "seat",
    "weight",
    "sitze",
    "zetel",
    "siège",
    "mandate",
    "mps",
    "shares",
    "vote",
    "holding",
)
_DERIVED = re.compile(r"%|per ?cent|change|\+/")
_TYPED_LINE = re.compile(
    r"([^\t]*?\S)(?:\s*[,;:=]\s+|\s*[;:=]|\s+|,(?=[\d.]+$))(-?\d[\d.,']*\s?%?)"
)


def pasted_members(text: str) -> bytes:
    """A typed list ("Green Party 15", "Big, 1,200,000") as a table; anything else as it is."""
    typed = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [_TYPED_LINE.fullmatch(line) for line in typed]
    # In "List 2,45" the comma is a separator if some other line, such as "Red,12", shows it to be.
    is_csv = any(re.fullmatch(r"[^,]*[^\d,],[\d.]+", line) for line in typed)
    if "\t" not in text and all(lines) and not is_csv:
        text = "\n".join(["Member\tSeats", *("\t".join(line.groups()) for line in lines if line)])
    return text.encode("utf-8-sig", "replace")


def weight_columns(table: Table) -> list[str]:
    """The columns that could be weights, likeliest first."""
    frame = table.frame

    def rank(name: str) -> tuple[bool, int, bool, bool]:
        said = (i for i, word in enumerate(_WEIGHT_WORDS) if word in name_key(name))
        derived = bool(_DERIVED.search(name_key(name)))
        counts_rows = column_kind(frame[name]) != "number"
        return derived, next(said, len(_WEIGHT_WORDS)), counts_rows, name == frame.columns[0]

    return sorted(number_columns(frame), key=rank)


def weight_unit(table: Table, weight: str | None = None) -> str:
    """What the weights count: the header of their column, if there is one."""
    chosen = choose_numbers(table.frame, weight_columns(table), weight, "weights")
    return chosen if table.has_header else "Seats"


def read_members(
    table: Table, weight: str | None = None
) -> tuple[list[tuple[str, float]], list[str]]:
    """Each member's name and weight, and notes. `table` must have kept its typed cells."""
    assert table.typed is not None
    frame, candidates = table.frame, weight_columns(table)
    if len(frame.columns) < 2 or not candidates:
        raise InputError("Two columns are needed: the members' names, and their seats or weights.")
    if len(frame.columns) > 2 and not table.has_header:
        raise InputError(
            f"There are {len(frame.columns)} columns and no header to tell which holds the "
            "weights. Add a header row, or remove the commas inside numbers."
        )
    chosen = choose_numbers(frame, candidates, weight, "weights")
    others = [name for name in frame if name != chosen]
    worded = [name for name in others if not is_numeric(frame[name])]
    label = max(worded or others, key=lambda name: frame[name].nunique() == frame[name].count())

    notes = list(table.notes)
    if len(frame.columns) > 2:
        unused = quoted_listing(name for name in others if name != label)
        notes.append(
            f"Names are from {quoted(label)} and weights from {quoted(chosen)}; not used: {unused}."
        )
    members = []
    for row, name, amount, typed in zip(
        table.rows, table.typed[label], frame[chosen].tolist(), table.typed[chosen], strict=True
    ):
        if pd.isna(name) and pd.isna(amount):
            continue
        if pd.isna(name):
            raise InputError(
                f"Row {row:,} has a weight but no name. Name it, or delete it if it is a total."
            )
        if pd.isna(amount):
            found = "no weight" if pd.isna(typed) else f"the weight {quoted(typed)}"
            raise InputError(f"{quoted(name)} in row {row:,} has {found}. Enter a number, or 0.")
        members.append((unguarded(name), amount))
    return members, notes
