"""The players' names, and the grid with a value for each of their coalitions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.arrays import Floats, Ints
from shapdash.errors import InputError
from shapdash.games.roster import Roster, all_labels, coalition_label
from shapdash.games.subsets import membership, smallest_first
from shapdash.reports.team import WORDS
from shapdash.saved.team import TeamSetup
from shapdash.tables.typed import as_typed, not_a_number, read_typed
from shapdash.ui import show
from shapdash.ui.state import Draft
from shapdash.words import name_key, number, quoted

_ROWS_IN_VIEW = 8


def edit_players(draft: Draft[TeamSetup]) -> None:
    """Names that cannot be used leave the players, and their values, as they were."""
    seeded = draft.seed.players
    typed = st.text_input(
        "Players",
        ("; " if any("," in name for name in seeded) else ", ").join(seeded),
        key=draft.key("players"),
        help=(
            "Names with commas between them. Rename or add players here: the values typed below "
            "stay."
        ),
    )
    if draft.latest.players == seeded and typed in (", ".join(seeded), "; ".join(seeded)):
        return
    with show.errors():
        names = [name for name in typed.split(";" if ";" in typed else ",") if name.strip()]
        if not 1 <= len(names) <= limits.TYPED_PLAYERS:
            raise InputError(
                f"Name from 1 to {limits.TYPED_PLAYERS} players. For more, import a table or a "
                "log. The previous players are still in use."
            )
        players = tuple(Roster(names, limits.TYPED_PLAYERS).names)
        if players != draft.latest.players:
            values = _with_memory(draft, players)
            draft.latest = replace(draft.latest, players=players, values=values)


def _with_memory(draft: Draft[TeamSetup], players: tuple[str, ...]) -> Floats:
    """Values are remembered by name, so that a player removed by a slip comes back with theirs."""

    def coalitions(names: tuple[str, ...]) -> list[frozenset[str]]:
        keys = np.array([name_key(name) for name in names])
        return [frozenset(keys[row].tolist()) for row in membership(len(names))]

    before = draft.latest
    by_name = draft.memory.setdefault("values", {})
    by_name.update(zip(coalitions(before.players), before.values, strict=True))
    carried = before.values_for(players)
    remembered = np.array([by_name.get(names, np.nan) for names in coalitions(players)])
    return np.where(np.isnan(carried), remembered, carried)


def edit_values(draft: Draft[TeamSetup]) -> None:
    setup = draft.latest
    # The grid starts from frozen values, which are renewed whenever it is a new grid.
    shape = (draft.generation, setup.players, setup.kind)
    kept = st.session_state.get("team-grid")
    if kept is None or kept[0] != shape:
        kept = st.session_state["team-grid"] = (shape, setup.values, kept[2] + 1 if kept else 0)
    _, frozen, version = kept
    key = f"team-grid-{version}"

    masks = smallest_first(len(setup.players))
    # The edits are read before the grid is drawn, so that it can show what they imply.
    values, notes = _edited(
        draft, frozen, masks, st.session_state.get(key, {}).get("edited_rows", {})
    )
    draft.latest = setup = replace(setup, values=values)
    frame = pd.DataFrame(
        {
            "coalition": np.array(all_labels(setup.players), dtype=object)[masks],
            "value": pd.Series([as_typed(v) or None for v in frozen[masks].tolist()], dtype="str"),
            "inferred": _inferred(setup)[masks],
        }
    )
    st.data_editor(
        frame,
        column_config={
            "coalition": st.column_config.TextColumn("Coalition", disabled=True),
            "value": st.column_config.TextColumn(
                WORDS[setup.kind].value, alignment="right", width=70, help="Leave empty if unknown."
            ),
            "inferred": st.column_config.TextColumn("Inferred", disabled=True, width=80),
        },
        column_order=list(frame.columns[: 2 + bool(np.isnan(values).any())]),
        hide_index=True,
        height=show.grid_height(min(len(frame), _ROWS_IN_VIEW)) + 16 * (len(frame) > _ROWS_IN_VIEW),
        placeholder="?",
        key=key,
        alt="The value of each coalition",
    )
    show.caption(" ".join(notes))
    if np.isnan(values[-1]):
        st.caption("Scroll to the last row, and fill in the total for everyone.")


def _edited(
    draft: Draft[TeamSetup], frozen: Floats, masks: Ints, edits: dict[int, dict[str, str | None]]
) -> tuple[Floats, list[str]]:
    """Values are typed as text, since a column of numbers discards 12,500 without a word."""
    cells = {int(masks[int(row)]): c["value"] for row, c in edits.items() if "value" in c}
    texts = {mask: "" if cell is None else str(cell).strip() for mask, cell in cells.items()}
    typed, notes = read_typed(texts)
    values = frozen.copy()
    for mask, value in typed.items():
        values[mask] = value
        if np.isnan(value) and texts[mask] not in ("", "?"):
            coalition = coalition_label(draft.latest.players, mask)
            draft.refuse(not_a_number(texts[mask], f" for {quoted(coalition)}"))
    return values, notes


def _inferred(setup: TeamSetup) -> np.ndarray:
    marks, gaps = np.full(len(setup.values), "", dtype=object), np.isnan(setup.values)
    if not gaps.any():
        return marks
    try:
        marks[gaps] = [f"≈ {number(value)}" for value in setup.game().values[gaps].tolist()]
    except InputError:
        marks[-1] = "required" if gaps[-1] else ""
    return marks
