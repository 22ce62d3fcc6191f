"""Examples and files that are loaded into the Team bonus page."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.examples import datasets, team_example
from shapdash.reports.code import Origin
from shapdash.saved.team import TeamSetup, Terms
from shapdash.tables.decisions import Decision
from shapdash.tables.read import load_table
from shapdash.tables.table import COALITIONS, ReadOptions, Table
from shapdash.tables.teams import RECORD_OPTIONS, Records, read_records
from shapdash.tables.teams.lineup_columns import choose_lineups
from shapdash.tables.teams.results import read_results, result_columns
from shapdash.tables.teams.scores import SCORINGS, scorings
from shapdash.ui import overrides, uploads
from shapdash.ui.file_panel import FilePanel, Places, import_game, picker_grid
from shapdash.ui.jobs import compute
from shapdash.ui.state import Draft
from shapdash.ui.uploads import Upload

SEASON = "A season's log (synthetic)"
_READINGS = {
    False: "A table: a value for each coalition",
    True: "A log: a row for each match or shift",
}
_JOINERS = {
    "any": "Any usual sign",
    "+": "Plus signs",
    ",": "Commas",
    ";": "Semicolons",
    "/": "Slashes",
    " ": "Spaces",
}


def controls(draft: Draft[TeamSetup]) -> None:
    uploads.uploader(draft.name, "Upload a table or a log")
    st.caption(
        "One column of results, and either a column of names (Ann + Bo) or a yes/no column for "
        f"each player. Up to {limits.TABLE_PLAYERS} players in a table, {limits.LOG_PLAYERS} "
        "in a log.",
        width=340,
    )


def _from_records(records: Records, **fields: Any) -> TeamSetup:
    players = tuple(records.roster.names)
    if records.is_log:
        return TeamSetup(players, np.array([np.nan]), log=records, **fields)
    return TeamSetup(players, records.as_values(), **fields)


def _example_terms(title: str) -> Terms:
    return Terms(50_000) if title == SEASON else team_example(title).terms


def load_example(draft: Draft[TeamSetup], title: str) -> None:
    uploads.keep(draft.name, None)
    if title != SEASON:
        draft.load(team_example(title), title)
        return
    table = load_table(datasets.season().to_csv(index=False).encode(), ReadOptions(), COALITIONS)
    setup = _from_records(
        read_records(table, log=True),
        terms=_example_terms(SEASON),
        source="A made-up season of 150 matches.",
    )
    draft.load(setup, title, origin=Origin(example="season"))


def take(draft: Draft[TeamSetup], places: Places) -> None:
    def load(panel: FilePanel, table: Table) -> tuple[Decision, ...]:
        upload, options = panel.upload, _options(panel.upload)
        with panel.folded, picker_grid():
            joiner = options.get("joiner")
            overrides.select(
                upload, "Between names", "joiner", _JOINERS, joiner, placeholder="Automatic"
            )
        records = compute(
            "team-records",
            (table, options),
            lambda _: read_records(table, **options),
            "Reading the names…",
        )
        overrides.select(upload, "The file is", "log", _READINGS, records.is_log)
        _load(draft, upload, records)
        draft.origin = Origin(upload.name, options=upload.options)
        return records.decisions

    import_game(draft, places, COALITIONS, _pickers, load)


def _options(upload: Upload) -> dict[str, Any]:
    return {name: value for name, value in upload.options.items() if name in RECORD_OPTIONS}


def _pickers(upload: Upload, table: Table) -> None:
    options = _options(upload)

    def chosen(_: object) -> tuple[list[str], dict[str, Any]]:
        """An open question leaves its picker empty."""
        found = dict(options)
        with suppress(InputError):
            results = read_results(table, options.get("result"), options.get("scoring"))
            found |= {"result": results.column, "scoring": results.scoring}
        candidates = result_columns(table)
        with suppress(InputError, IndexError):
            result = found.get("result", candidates[0])
            found["players"] = choose_lineups(table, result, options.get("players")).names
        return candidates, found

    candidates, found = compute("team-columns", (table, options), chosen, "Reading the file…")
    names = list(table.columns)
    result = found.get("result")
    with picker_grid():
        overrides.select_columns(
            upload, "Who took part", "players", names, found.get("players", ())
        )
        overrides.select(upload, "Column of results", "result", {n: n for n in candidates}, result)
        if result in names and (ways := {way: SCORINGS[way] for way in scorings(table, result)}):
            overrides.select(upload, "Counted as", "scoring", ways, found.get("scoring"))


def _load(draft: Draft[TeamSetup], upload: Upload, records: Records) -> None:
    """Only when the reading has changed, so that later edits stay."""
    new, now = _from_records(records), draft.latest
    earlier, old = draft.imported or (None, new)
    if earlier is upload and new.game_key == old.game_key:
        return
    # An example's kind and pool are no guide to the user's own file.
    setup = replace(new, kind="gain" if draft.example else now.kind, terms=now.terms)
    if draft.example and now.terms == _example_terms(draft.example):
        setup = replace(setup, terms=Terms())
    # What was typed over one reading of a file is carried to the next.
    if earlier is upload and new.values.shape == old.values.shape == now.values.shape:
        is_edited = ~np.isclose(now.values, old.values, 0, 0, equal_nan=True)
        if new.log or new.players == old.players:
            players = new.players if new.log else now.players
            setup = replace(
                setup, players=players, values=np.where(is_edited, now.values, new.values)
            )
    draft.load(setup)
    draft.imported = (upload, new)
