"""Beside the finding: a button for each warning's remedy."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.regression.result import R2Attribution
from shapdash.regression.rows import MANY_LOST
from shapdash.ui.frame import Page
from shapdash.ui.text import literal


def offer_remedies(
    page: Page[DatasetSetup], resolved: ResolvedDataset, result: R2Attribution | None
) -> None:
    """Draw a button for each way to mend a warning, or a refusal if there is no result."""
    draft = page.draft
    remedies: dict[str, Callable[[], None]] = {}
    if _dropping_costs_much(resolved, result):
        remedies["Use every answer (pairwise)"] = partial(draft.edit, missing="pairwise")
    if (resolved.setup.model, resolved.setup.missing) == ("logistic", "pairwise"):
        remedies["Leave out rows with gaps"] = partial(draft.edit, missing="drop")
        remedies["Fill the gaps"] = partial(draft.edit, missing="fill")
    if remedies:
        with page.places.remedies, st.container(horizontal=True):
            for number, (label, act) in enumerate(remedies.items()):
                st.button(literal(label), f"remedy-{number}", on_click=act)


def _dropping_costs_much(resolved: ResolvedDataset, result: R2Attribution | None) -> bool:
    setup, frame = resolved.setup, resolved.rows
    if setup.missing != "drop" or setup.model != "linear" or (result and result.gaps.empty):
        return False
    has_gap = frame[[*(setup.predictors or ()), *setup.controls]].isna().any(axis=1)
    is_lost = has_gap | frame[resolved.target].isna()
    return bool(is_lost.mean() >= MANY_LOST and (has_gap & frame[resolved.target].notna()).any())
