"""The grid of members, which takes what a file of them could hold."""

import math
import re
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from shapdash.saved.fields import tidy_number
from shapdash.saved.voting import VotingSetup
from shapdash.tables.decisions import Choice, Question
from shapdash.tables.members import NO_SEATS
from shapdash.tables.members.summary_rows import Line, find_summary
from shapdash.tables.typed import as_typed, check_quota, not_a_number, read_typed
from shapdash.ui import guesses, show
from shapdash.ui.file_panel import Places
from shapdash.ui.state import Draft
from shapdash.words import quoted

_ROWS_IN_VIEW = 8
# A pasted "Reds,300" lands in one cell.
_NAME_AND_WEIGHT = re.compile(r"(.*?\D)\s*[,;:]\s*(\d[\d.,' ]*%?)")

Weights = tuple[float | None, ...]


def edit_members(draft: Draft[VotingSetup]) -> tuple[tuple[str, ...], list[Weights], bool]:
    """The names, each rule's weights, and whether the grid has to be drawn anew.

    Weights are typed as text, since a column of numbers discards 12,500 without a word.
    """
    seed = draft.seed
    titles = {f"rule{position}": rule.name for position, rule in enumerate(seed.rules)}
    seeded = {
        key: pd.Series([as_typed(weight) or None for weight in rule.weights], dtype="str")
        for key, rule in zip(titles, seed.rules, strict=True)
    }
    config = {k: st.column_config.TextColumn(t, alignment="right") for k, t in titles.items()}
    frame = st.data_editor(
        pd.DataFrame({"member": pd.Series(seed.members, dtype="str"), **seeded}),
        column_config={"member": st.column_config.TextColumn("Member"), **config},
        num_rows="dynamic",
        hide_index=True,
        height="auto" if len(seed.members) <= _ROWS_IN_VIEW else show.grid_height(_ROWS_IN_VIEW),
        placeholder="",
        key=draft.key("grid"),
        alt="Members and their weights",
    )
    rows = [
        [" ".join(cell.split()) for cell in row] for row in frame.fillna("").to_numpy().tolist()
    ]
    rows, is_split = [row for row in rows if any(row)], False
    for row in rows:
        if (
            row[0] not in seed.members
            and not row[1]
            and (both := _NAME_AND_WEIGHT.fullmatch(row[0]))
        ):
            row[:2], is_split = both.groups(), True
    members = tuple(row[0] for row in rows)
    weights = [
        _read(draft, members, [row[place] for row in rows], rule.weights)
        for place, rule in enumerate(seed.rules, 1)
    ]
    return members, weights, is_split


def _read(
    draft: Draft[VotingSetup], members: tuple[str, ...], cells: list[str], seeded: Weights
) -> Weights:
    known = {**dict.fromkeys(NO_SEATS, 0), "": None, **{as_typed(w): w for w in seeded}}
    typed, notes = read_typed({row: text for row, text in enumerate(cells) if text not in known})
    show.caption(" ".join(notes))
    for row in (row for row, value in typed.items() if math.isnan(value)):
        draft.refuse(not_a_number(cells[row], f" for {quoted(members[row])}"))
    values = (known[text] if text in known else typed[row] for row, text in enumerate(cells))
    return tuple(None if v is None or math.isnan(v) else tidy_number(v) for v in values)


def settle(draft: Draft[VotingSetup], typed: VotingSetup, places: Places) -> VotingSetup:
    """The game without totals and the like that were pasted in with its members.

    Whatever was loaded has been settled already, so only names that are new are looked at.
    """
    kept = draft.memory.setdefault("members", set(draft.seed.members))
    loaded = draft.memory.setdefault("quotas", [rule.quota for rule in draft.seed.rules])
    confirmed = draft.memory.setdefault("confirmed", set())
    first = typed.rules[0]
    lines = [
        Line(row, name, math.nan if weight is None else weight)
        for row, (name, weight) in enumerate(zip(typed.members, first.weights, strict=True), 1)
    ]
    choose = partial(_choose, draft, typed, 0)
    try:
        summary = find_summary(
            lines,
            {line.row for line in lines if line.name in kept},
            first.quota,
            typed.free_float,
            is_settled=first.quota != loaded[0] or first.quota in confirmed,
        )
        setup = replace(typed.without(summary.rows), free_float=tidy_number(summary.free_float))
        for position, rule in enumerate(setup.rules):
            choose = partial(_choose, draft, typed, position)
            weights = [weight or 0 for weight in rule.weights]
            free_float = setup.free_float * (position == 0)
            check_quota(
                rule.quota, weights, free_float, is_meant=rule.quota in {*loaded, *confirmed}
            )
    except Question as question:
        if not draft.is_asking:
            draft.is_asking = True
            with places.finding:
                guesses.ask(question, choose, "grid")
        return typed
    draft.notes = [*draft.notes, *(decision.note for decision in summary.decisions)]
    with places.guesses:
        guesses.beside_finding(summary.decisions, partial(_choose, draft, typed, 0), "grid")
    return setup


def _choose(draft: Draft[VotingSetup], typed: VotingSetup, rule: int, choice: Choice) -> None:
    options = choice.options
    draft.memory["members"].update(typed.members[row - 1] for row in options.get("keep_rows", ()))
    setup = typed.without(options.get("skip_rows", ()))
    if quota := options.get("quota", "").removeprefix(">=").replace("more than ", ">"):
        draft.memory["confirmed"].add(quota)
        setup = setup.with_quota(quota, rule)
    draft.reseed(replace(setup, free_float=options.get("free_float", setup.free_float)))
