"""The formula, and the grid of its factors' values."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from shapdash import limits
from shapdash.analyses.change import examples
from shapdash.analyses.change.setup import ChangeSetup, Factor
from shapdash.analyses.change.typed import Unfilled, keeping_values, typed_table
from shapdash.change.formula import parse_formula
from shapdash.ui import show
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page, Waiting
from shapdash.ui.text import literal
from shapdash.words import name_key, quoted

_ROWS_IN_VIEW = 8


def formula_box(page: Page[ChangeSetup]) -> None:
    """Draw the box for the formula, which serves both typed factors and a file's columns."""
    page.controls.draw(
        st.text_input,
        "Formula",
        Binding(
            page.setup.formula, lambda text: _edit(page.draft, replace(page.setup, formula=text))
        ),
        placeholder="Revenue = Units * Price",
        max_chars=limits.FORMULA_CHARACTERS,
        help=literal(
            "Names, numbers, + - * / ^ and brackets. Put a name that has signs in quotes."
        ),
    )


def edit_typed(page: Page[ChangeSetup]) -> None:
    """Draw the formula and the grid, and wait until every factor has both its values."""
    formula_box(page)
    if not page.setup.formula.strip():
        raise Waiting("Type a formula, such as Visitors * Conversion * Basket.")
    names = parse_formula(page.setup.formula).names
    _grid(page, names)
    _offer_values(page, names)
    if examples.has_example_numbers(page.setup):
        st.caption("These numbers are made up. Type your own over them.")
    try:
        table = typed_table(page.setup)
    except Unfilled as gap:
        raise Waiting(str(gap)) from None
    show.caption(" ".join(table.notes))


def _grid(page: Page[ChangeSetup], names: tuple[str, ...]) -> None:
    """Draw the values as text, since a column of numbers takes neither 2.5% nor 12,500."""
    draft = page.draft
    labels = page.setup.labels
    key = draft.key("grid", hash((names, labels)))
    seeded = list(map(page.controls.grid_seed(key).factor, names))

    def take(rows: dict[int, Any]) -> bool:
        factors = list(seeded)
        for row, cells in rows.items():
            texts = {side: str(cell or "").strip() for side, cell in cells.items()}
            factors[int(row)] = replace(seeded[int(row)], **texts)
        return _edit(draft, draft.setup.with_factors(factors))

    if page.controls.grid_edits(key, take):
        st.rerun()
    side = partial(st.column_config.TextColumn, alignment="right", width=80)
    st.container(key="coalitions").data_editor(
        pd.DataFrame(seeded, dtype="str").replace("", None),
        column_config={
            "name": st.column_config.TextColumn("Factor", disabled=True),
            "before": side(labels[0]),
            "after": side(labels[1]),
        },
        hide_index=True,
        height=show.grid_height(min(len(names), _ROWS_IN_VIEW)),
        placeholder="?",
        key=key,
        alt="Each factor's value before and after",
    )


def _edit(draft: Draft[ChangeSetup], edited: ChangeSetup) -> bool:
    """Take an edit, and tell whether other cells had to be rewritten, which renews the grid."""
    kept, rewritten = keeping_values(draft.setup, edited)
    if not rewritten:
        draft.change(lambda _: edited)
        return False
    old, new = rewritten[0]
    others = " So are the others like it." if len(rewritten) > 1 else ""
    draft.load(kept, f"{quoted(old)} is now written {new}, so that it keeps its value.{others}")
    return True


def _offer_values(page: Page[ChangeSetup], names: tuple[str, ...]) -> None:
    """Offer a new name the values of a former factor. Only the user knows if it was renamed."""
    setup = page.setup
    keys = set(map(name_key, names))
    empty = [name for name in names if setup.factor(name) == Factor(name)]
    if len(empty) != 1:
        return
    former = [factor for factor in setup.factors if name_key(factor.name) not in keys]
    for factor in former[-3:]:
        page.controls.button(
            literal(f"Give {quoted(empty[0])} the values of {quoted(factor.name)}"),
            partial(_hand_over, page.draft, factor, empty[0]),
        )


def _hand_over(draft: Draft[ChangeSetup], former: Factor, name: str) -> None:
    renamed = draft.setup.with_factors([Factor(former.name), replace(former, name=name)])
    if not _edit(draft, renamed):
        draft.load(renamed)
