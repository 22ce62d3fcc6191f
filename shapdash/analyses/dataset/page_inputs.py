"""The Dataset page's options."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.analyses.dataset.setup import DatasetSetup, Group
from shapdash.regression.linear import EXACT_PLAYERS
from shapdash.tables.dataset import Dataset
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page

_MISSING = {"drop": "Leave those rows out", "fill": "Fill with the mean, or the commonest category"}
_TOLERANCES = (0.003, 0.001, 0.0003, 0.0001)
_RESAMPLES = (200, 1000, 5000, limits.RESAMPLES)
_MOST_GROUPS = 20


def choose_options(page: Page[DatasetSetup], data: Dataset) -> None:
    controls, draft, setup = page.controls, page.draft, page.setup.in_effect(data)
    predictors = setup.predictors or ()
    others = [name for name in data.kinds if name != setup.target]
    words = ("category", "free text", "date", "empty")
    numbers = [name for name in others if data.kinds[name] not in words or name == setup.weights]
    if data.levels(setup.target) == 2:
        st.caption(
            "The target has two values, so a logistic regression suits it better than a linear one."
        )
        is_logistic = Binding(
            setup.model == "logistic", lambda on: draft.edit(model="logistic" if on else "linear")
        )
        controls.draw(st.toggle, "Use logistic regression", is_logistic)

    with st.expander("Weights, groups and more", icon=":material/tune:"):
        controls.pick_one("Survey weights", numbers, draft.bind("weights"), none="(none)")
        controls.pick_many(
            "Always in the model (controls)",
            others,
            draft.bind("controls"),
            help="Allowed for, but given no share.",
        )
        controls.pick_many(
            "Treat as categories",
            [name for name in (*predictors, *setup.controls) if data.kinds[name] != "category"],
            draft.bind("categorical"),
            help="For numeric codes, such as 1 = North and 2 = South. Text needs no marking.",
        )
        controls.pick_one("Missing values", _MISSING, draft.bind("missing"))
        _choose_groups(page, list(predictors))
        if len(predictors) > (12 if setup.model == "logistic" else EXACT_PLAYERS):
            tolerance = setup.tolerance or 0.001
            controls.pick_one(
                "Sampling error allowed",
                sorted({*_TOLERANCES, tolerance}, reverse=True),
                draft.bind("tolerance")._replace(value=tolerance),
                help=(
                    "In R², over all predictors together. It applies where there are too many "
                    "for an exact answer."
                ),
            )
        resamples = setup.resamples or setup.usual_resamples
        controls.pick_one(
            "Resamples for the intervals",
            sorted({*_RESAMPLES, resamples}),
            draft.bind("resamples")._replace(value=resamples),
        )


def _choose_groups(page: Page[DatasetSetup], free: list[str]) -> None:
    """There is always one empty group on offer, after those in use."""
    groups = page.setup.groups
    for position, group in enumerate([*groups, *[Group("", ())] * (len(groups) < _MOST_GROUPS)]):
        number, change = position + 1, partial(_change_group, page.draft, position)
        page.controls.pick_many(
            f"Columns that play as one (group {number})",
            free,
            Binding(group.columns, partial(change, "columns")),
            help="Such as several questions on one topic. They get one share between them.",
        )
        if set(group.columns) & set(free):
            name, label = Binding(group.name, partial(change, "name")), f"Name of group {number}"
            page.controls.draw(st.text_input, label, name, placeholder=f"Group {number}")
        free = [column for column in free if column not in group.columns]


def _change_group(draft: Draft[DatasetSetup], position: int, field: str, value: Any) -> None:
    groups = [*draft.setup.groups, *[Group("", ())] * (position + 1)]
    groups[position] = replace(groups[position], **{field: value})
    while groups and not groups[-1].columns:
        groups.pop()
    draft.edit(groups=tuple(groups))


def choose_display(page: Page[DatasetSetup]) -> None:
    """The switches above the chart."""
    page.controls.draw(
        st.toggle,
        "95% intervals",
        page.draft.bind("intervals"),
        help="Resamples the rows (a bootstrap) to show how far each share could move.",
    )
    page.controls.draw(
        st.toggle,
        "As percentages",
        page.draft.bind("as_percentages"),
        help="Shares of R² that add up to 100%, instead of R² points.",
    )
