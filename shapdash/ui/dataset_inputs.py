"""The Dataset page's choices, as arguments for `attribute_r2`."""

from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.errors import InputError
from shapdash.regression.linear import EXACT_PLAYERS
from shapdash.ui.data_source import Dataset
from shapdash.ui.state import pick_many, pick_one
from shapdash.words import quoted

_MISSING = {"drop": "Leave those rows out", "fill": "Fill with the mean, or the commonest category"}
_MOST_GROUPS = 20


def choose_options(data: Dataset, target: str, predictors: list[str]) -> dict[str, Any]:
    """Only what differs from the defaults is returned, so that it reads well as code."""
    others = [name for name in data.kinds if name != target]
    numbers = [
        name
        for name in others
        if data.kinds[name] not in ("category", "free text", "date", "empty")
    ]
    options: dict[str, Any] = {}
    if data.levels(target) == 2:
        st.caption(
            "The target has two values, so a logistic regression suits it better than a linear one."
        )
        if st.toggle("Use logistic regression", key=data.key("logistic"), persist_state="session"):
            options["model"] = "logistic"

    with st.expander("Weights, groups and more", icon=":material/tune:"):
        weights = pick_one(
            "Survey weights",
            numbers,
            data.key("weights"),
            data.defaults.get("weights"),
            placeholder="None",
        )
        controls = pick_many(
            "Always in the model (controls)",
            others,
            data.key("controls"),
            help="Allowed for, but given no share.",
        )
        predictors = [name for name in predictors if name != weights and name not in controls]
        marked = pick_many(
            "Treat as categories",
            [name for name in (*predictors, *controls) if data.kinds[name] != "category"],
            data.key("categorical"),
            help=(
                "For numeric codes, such as 1 = North and 2 = South. Text is recognised by itself."
            ),
        )
        missing = pick_one(
            "Missing values", list(_MISSING), data.key("missing"), format_func=_MISSING.get
        )
        named_groups = _choose_groups(data, predictors)
        if len(predictors) > (12 if options else EXACT_PLAYERS):
            options["tolerance"] = pick_one(
                "Sampling error allowed",
                [0.003, 0.001, 0.0003, 0.0001],
                data.key("tolerance"),
                0.001,
                help=(
                    "In R², over all predictors together. It applies where there are too many "
                    "for an exact answer."
                ),
            )
        resamples = pick_one(
            "Resamples for the intervals",
            [200, 1000, 5000, limits.RESAMPLES],
            data.key("resamples", bool(options.get("model"))),
            200 if options.get("model") else 1000,
        )

    groups = dict(named_groups)
    if len(groups) < len(named_groups):
        names = [name for name, _ in named_groups]
        raise InputError(
            f"Two groups are called {quoted(max(names, key=names.count))}. Rename one."
        )
    extras = {"weights": weights, "controls": controls, "categorical": marked, "groups": groups}
    options |= {name: value for name, value in extras.items() if value}
    options |= {"missing": missing} if missing != "drop" else {}
    options |= {"bootstrap": resamples} if st.session_state.get("intervals") else {}
    return {"target": target, "predictors": predictors, **options}


def _choose_groups(data: Dataset, predictors: list[str]) -> list[tuple[str, list[str]]]:
    """There is always one empty group on offer, after those in use."""
    groups, free = [], predictors
    numbers = range(1, _MOST_GROUPS + 1)
    last = max((n for n in numbers if st.session_state.get(data.key("group", n))), default=0)
    for number in numbers[: last + 1]:
        columns = pick_many(
            f"Columns that play as one (group {number})",
            free,
            data.key("group", number),
            help="Such as several questions on one topic. They get one share between them.",
        )
        if columns:
            name = st.text_input(
                f"Name of group {number}",
                key=data.key("group-name", number),
                placeholder=f"Group {number}",
                persist_state="session",
            )
            groups.append((name.strip() or f"Group {number}", columns))
            free = [column for column in free if column not in columns]
    return groups


def choose_display() -> bool:
    """The switches above the chart. Returns whether shares are wanted as percentages."""
    st.toggle(
        "95% intervals",
        key="intervals",
        persist_state="session",
        help="Resamples the rows (a bootstrap) to show how far each share could move.",
    )
    return st.toggle(
        "As percentages",
        key="as-shares",
        persist_state="session",
        help="Shares of R² that add up to 100%, instead of R² points.",
    )
