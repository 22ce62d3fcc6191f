"""The Model page's choices, as arguments for `explain`."""

from typing import Any

import streamlit as st

from shapdash.columns import positive_level
from shapdash.explain.training import Trained
from shapdash.ui.data_source import Dataset
from shapdash.ui.state import pick_one

_BUDGETS = [512, 1024, 2048, 4096]


def choose_options(data: Dataset, trained: Trained, kind: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if trained.classes:
        key = data.key("class", trained.target.name)
        options["output"] = pick_one(
            "Class to explain", trained.classes, key, positive_level(trained.classes)
        )
        if kind in ("linear", "boosting") and st.toggle(
            "Explain the probability (slower)",
            key="model-probability",
            persist_state="session",
            help=(
                "This model adds up its evidence as a score (log-odds), which is quick to "
                "explain exactly."
            ),
        ):
            options["scale"] = "probability"
    features = trained.features.shape[1]
    if (kind == "network" or "scale" in options) and 2**features - 2 > _BUDGETS[0]:
        budgets = [budget for budget in _BUDGETS if budget >= 4 * features]
        options["budget"] = pick_one(
            "Coalitions to try for each row",
            budgets,
            "model-budget",
            1024,
            help="More is slower and more precise. If that covers them all, the values are exact.",
        )
    return options
