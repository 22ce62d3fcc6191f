"""The grid of members, which takes what a file of them could hold."""

import math
import re
from dataclasses import replace

import pandas as pd
import streamlit as st

from shapdash.analyses.voting.game import Weight
from shapdash.analyses.voting.imports import identified
from shapdash.analyses.voting.reading.members import NO_SEATS
from shapdash.analyses.voting.setup import Member, VotingSetup
from shapdash.saved.setup import tidy_number
from shapdash.tables.typed import as_typed, read_typed
from shapdash.ui import show
from shapdash.ui.frame import Page

_ROWS_IN_VIEW = 8
# A pasted "Reds,300" lands in one cell.
_NAME_AND_WEIGHT = re.compile(r"(.*?\D)\s*[,;:]\s*(\d[\d.,' ]*%?)")


def edit_members(page: Page[VotingSetup]) -> None:
    """Draw the grid, and take what it holds into the setup."""
    draft = page.draft
    key = draft.key("grid")
    seed, now = page.controls.grid_seed(key), draft.setup
    frame = _grid(seed, key)
    texts = frame.drop(columns="id").fillna("").to_numpy().tolist()
    rows = [[" ".join(cell.split()) for cell in row] for row in texts]
    ids = [None if pd.isna(i) else int(i) for i, r in zip(frame["id"], rows, strict=True) if any(r)]
    rows, is_split = [row for row in rows if any(row)], False
    seeded_names = {member.name for member in seed.members}
    for row in rows:
        both = _NAME_AND_WEIGHT.fullmatch(row[0])
        if both and not row[1] and row[0] not in seeded_names:
            row[:2], is_split = both.groups(), True

    rules, notes = [], []
    for place, (rule, seeded) in enumerate(zip(now.rules, seed.rules, strict=True), 1):
        weights, remarks = _read([row[place] for row in rows], seeded.weights)
        rules.append(replace(rule, weights=weights))
        notes += remarks
    members = _identify(seed, now, ids, [row[0] for row in rows])
    is_pasted = _is_pasted_over(now, members, rules[0].weights)
    if is_pasted:
        members = identified((member.name for member in members), now.members)
    confirmed = {member.name for member in seed.members if member.is_confirmed}
    members = [member._replace(is_confirmed=member.name in confirmed) for member in members]
    draft.change(lambda setup: setup.with_members(members, rules))
    if is_split or is_pasted or [r.name for r in rules] != [r.name for r in seed.rules]:
        draft.load(draft.setup, " ".join(notes))
        st.rerun()
    show.caption(" ".join(notes))


def _grid(seed: VotingSetup, key: str) -> pd.DataFrame:
    """Weights are typed as text, since a column of numbers discards 12,500 without a word."""
    titles = {f"rule{position}": rule.name for position, rule in enumerate(seed.rules)}
    columns = {
        "member": [member.name for member in seed.members],
        **{k: list(map(_as_cell, r.weights)) for k, r in zip(titles, seed.rules, strict=True)},
        "id": [str(member.id) for member in seed.members],
    }
    config = {k: st.column_config.TextColumn(t, alignment="right") for k, t in titles.items()}
    return st.data_editor(
        pd.DataFrame(columns, dtype="str"),
        column_config={"member": st.column_config.TextColumn("Member"), **config, "id": None},
        num_rows="dynamic",
        hide_index=True,
        height="auto" if len(seed.members) <= _ROWS_IN_VIEW else show.grid_height(_ROWS_IN_VIEW),
        placeholder="",
        key=key,
        alt="Members and their weights",
    )


def _as_cell(weight: Weight) -> str | None:
    return weight if isinstance(weight, str) else as_typed(weight) or None


def _read(cells: list[str], seeded: tuple[Weight, ...]) -> tuple[tuple[Weight, ...], list[str]]:
    known: dict[str, Weight] = dict.fromkeys(NO_SEATS, 0)
    known |= {_as_cell(weight) or "": weight for weight in (*seeded, None)}
    typed, notes = read_typed({row: text for row, text in enumerate(cells) if text not in known})
    read = {row: cells[row] if math.isnan(v) else tidy_number(v) for row, v in typed.items()}
    return tuple(read[row] if row in read else known[text] for row, text in enumerate(cells)), notes


def _identify(
    seed: VotingSetup, now: VotingSetup, ids: list[int | None], names: list[str]
) -> list[Member]:
    """The grid carries the identity of each row that it began with, but not of those added.

    Of the added rows, one that has changed while none came or went has been renamed.
    """
    seeded = {member.id for member in seed.members}
    earlier = [member for member in now.members if member.id not in seeded]
    added = [name for member, name in zip(ids, names, strict=True) if member is None]
    found = identified(added, earlier)
    if len(found) == len(earlier):
        found = [Member(old.id, name) for old, name in zip(earlier, added, strict=True)]
    newcomers = iter(found)
    return [
        next(newcomers) if member is None else Member(member, name)
        for member, name in zip(ids, names, strict=True)
    ]


def _is_pasted_over(now: VotingSetup, members: list[Member], weights: tuple[Weight, ...]) -> bool:
    """A list that is pasted over the grid says nothing of who was in which row."""
    before = {m.id: (m.name, w) for m, w in zip(now.members, now.rules[0].weights, strict=True)}
    renamed = [
        (member.name, weight != before[member.id][1])
        for member, weight in zip(members, weights, strict=True)
        if member.id in before and member.name != before[member.id][0]
    ]
    taken = {name for name, _ in before.values()}
    return len(renamed) > 1 and any(name in taken or reweighed for name, reweighed in renamed)
