"""Files that are imported into the Team bonus page."""

from contextlib import suppress
from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.analyses.team.examples import season_records
from shapdash.analyses.team.imports import as_read, replacing, rereading
from shapdash.analyses.team.setup import TeamSetup
from shapdash.errors import InputError
from shapdash.tables.decisions import Decision
from shapdash.tables.table import COALITIONS, Table
from shapdash.tables.teams import RECORD_OPTIONS, Records, read_records
from shapdash.tables.teams.lineup_columns import choose_lineups
from shapdash.tables.teams.results import read_results, result_columns
from shapdash.tables.teams.scores import SCORINGS, scorings
from shapdash.ui import overrides
from shapdash.ui.draft import Draft
from shapdash.ui.file_panel import FilePanel
from shapdash.ui.frame import Page
from shapdash.ui.game_source import import_game, load_import, picker_grid
from shapdash.ui.history import Imported
from shapdash.ui.jobs import compute
from shapdash.ui.uploads import Upload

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


def controls(page: Page[TeamSetup]) -> None:
    page.controls.uploader("Upload a table or a log")
    st.caption(
        "One column of results, and either a column of names (Ann + Bo) or a yes/no column for "
        f"each player. Up to {limits.TABLE_PLAYERS} players in a table, {limits.LOG_PLAYERS} "
        "in a log.",
        width=340,
    )


def records_of(draft: Draft[TeamSetup]) -> Records | None:
    """None while the setup is waiting for its file, or holds its own values."""
    if not draft.setup.has_records:
        return None
    if draft.setup.data.example:
        return season_records()
    return draft.imported.content[1] if draft.imported else None


def take(page: Page[TeamSetup]) -> bool:
    """Returns whether a question about the file is open."""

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
        _load(page.draft, upload, records)
        return records.decisions

    return import_game(page, COALITIONS, _pickers, load)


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
    earlier, now = draft.imported, draft.setup
    if earlier and (earlier.upload, earlier.options) == (upload, upload.options):
        return
    read = as_read(records, now, upload.origin)
    if earlier and earlier.upload is upload:
        load_import(draft, *rereading(now, earlier.content[0], read))
    else:
        load_import(draft, *replacing(now, read))
    draft.imported = Imported(upload, upload.options, (read, records))
