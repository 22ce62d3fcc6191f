"""The grid with a value for each coalition."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
import streamlit as st

from shapdash.analyses.team.resolve import prepared_game
from shapdash.analyses.team.setup import WORDS, TeamSetup
from shapdash.errors import InputError
from shapdash.games.roster import all_labels
from shapdash.games.subsets import smallest_first
from shapdash.tables.typed import as_typed, read_typed
from shapdash.ui import show
from shapdash.ui.frame import Page
from shapdash.ui.session import widget_value
from shapdash.words import number

_ROWS_IN_VIEW = 8


def edit_values(page: Page[TeamSetup]) -> None:
    """Values are typed as text, since a column of numbers discards 12,500 without a word."""
    draft = page.draft
    key = draft.key("grid", hash((page.setup.players, page.setup.kind)))
    seed, order = page.controls.grid_seed(key), smallest_first(len(page.setup.players)).tolist()
    # The edits are read before the grid is drawn, so that it can show what they imply.
    edits = widget_value(key, {}).get("edited_rows", {})
    texts = {seed.masks[order[int(row)]]: c["value"] for row, c in edits.items() if "value" in c}
    cells, notes = _edited(seed.cells, texts)
    draft.edit(cells=cells)
    setup, labels = page.setup, all_labels(seed.names)
    shown = (cell if isinstance(cell, str) else as_typed(cell) or None for cell in seed.table)
    frame = pd.DataFrame({"coalition": labels, "value": list(shown)}, dtype="str")
    st.container(key="coalitions").data_editor(
        frame.assign(inferred=_inferred(page)).iloc[order].reset_index(drop=True),
        column_config={
            "coalition": st.column_config.TextColumn("Coalition", disabled=True),
            "value": st.column_config.TextColumn(
                WORDS[setup.kind].value, alignment="right", width=70, help="Leave empty if unknown."
            ),
            "inferred": st.column_config.TextColumn("Inferred", disabled=True, width=80),
        },
        column_order=["coalition", "value", *["inferred"] * (None in setup.table)],
        hide_index=True,
        height=show.grid_height(min(len(frame), _ROWS_IN_VIEW)) + 16 * (len(frame) > _ROWS_IN_VIEW),
        placeholder="?",
        key=key,
        alt="The value of each coalition",
    )
    show.caption(" ".join(notes))


def _edited(
    seeded: Mapping[int, float | str], typed: dict[int, object]
) -> tuple[dict[int, float | str], list[str]]:
    texts = {mask: "" if cell is None else str(cell).strip() for mask, cell in typed.items()}
    values, notes = read_typed(texts)
    cells = {mask: cell for mask, cell in seeded.items() if mask not in texts}
    for mask, value in values.items():
        if texts[mask] not in ("", "?"):
            cells[mask] = texts[mask] if math.isnan(value) else value
    return cells, notes


def _inferred(page: Page[TeamSetup]) -> np.ndarray:
    setup = page.setup
    marks = np.full(len(setup.table), "", dtype=object)
    if (gaps := np.array([cell is None for cell in setup.table])).any():
        try:
            game, _ = prepared_game(setup, None, page.run_step)
            marks[gaps] = [f"≈ {number(value)}" for value in game.values[gaps].tolist()]
        except InputError:
            marks[-1] = "required" if gaps[-1] else ""
    return marks
