"""The Dataset page's options."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from shapdash import limits
from shapdash.analyses.dataset.resolve import usable_part
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.scoring import ScoredTable
from shapdash.columns import is_numeric, positive_level
from shapdash.glossary import defined
from shapdash.options import Group
from shapdash.regression.linear import EXACT_PLAYERS
from shapdash.survey.targets import OUTCOMES, outcomes_for
from shapdash.ui.draft import Binding, Draft
from shapdash.ui.frame import Page
from shapdash.ui.row_filter import choose_filter

_MISSING = {
    "drop": "Leave those rows out",
    "pairwise": "Use every answer (pairwise)",
    "fill": "Fill with the mean, or the commonest category",
}
_IMPOSSIBLE = "logistic", "pairwise"
_TOLERANCES = (0.003, 0.001, 0.0003, 0.0001)
_RESAMPLES = (200, 1000, 5000, limits.RESAMPLES)
_MOST_GROUPS = 20


def choose_outcome(page: Page[DatasetSetup], table: ScoredTable) -> None:
    """Draw the choices of the target's form, and of the model that suits it."""
    controls, draft = page.controls, page.draft
    setup = page.setup.filled_in(table)
    if setup.target is None or setup.target not in table.kinds:
        return
    # A form is chosen for this target, be it only a guess so far.
    choose_form = partial(draft.edit, target=setup.target)
    scoring = table.scorings[setup.target]
    levels = table.levels(setup.target)
    outcomes = {*outcomes_for(scoring), setup.outcome}
    if len(outcomes) > 1:
        controls.pick_one(
            "Explain it as",
            {outcome: title for outcome, title in OUTCOMES.items() if outcome in outcomes},
            Binding(setup.outcome, lambda outcome: choose_form(outcome=outcome)),
            widget=st.radio,
            horizontal=True,
            label_visibility="collapsed",
        )
    is_category = scoring.kind == "category" and 2 < levels <= limits.CATEGORIES
    if levels == 2 or is_category or setup.event is not None:
        titles = table.values(setup.target)
        usual = titles[positive_level(titles) if scoring.kind == "category" else max(titles)]
        controls.pick_one(
            "The answer to explain",
            list(titles.values()),
            Binding(
                setup.event or (usual if levels == 2 else None),
                lambda event: choose_form(event=event),
            ),
            none="" if levels == 2 else "(all of them, in order)",
        )
    if setup.is_yes_or_no(table):
        is_logistic = Binding(
            setup.model == "logistic", lambda on: draft.edit(model="logistic" if on else "linear")
        )
        controls.draw(st.toggle, "Use logistic regression", is_logistic)
        if setup.model != "logistic":
            st.caption("The target has two values, so a logistic regression suits it better.")


def choose_options(page: Page[DatasetSetup], table: ScoredTable) -> None:
    """Draw the folded options: the filter, weights, controls, gaps, groups and sampling."""
    controls, draft = page.controls, page.draft
    setup = usable_part(replace(page.setup.filled_in(table), groups=()), table)
    predictors = setup.predictors or ()
    others = [name for name in table.kinds if name != setup.target]
    words = ("category", "free text", "date", "empty")
    numbers = [
        name
        for name in others
        if name == setup.weights
        or (table.kinds[name] not in words and is_numeric(table.unscored[name]))
    ]
    with st.expander("Filter, weights and more", icon=":material/tune:"):
        choose_filter(page, table)
        _choose_column(page, "Survey weights", "weights", setup.weight_column, numbers)
        _choose_column(page, "Rows of one person share", "person", setup.person_column, others)
        controls.pick_many(
            "Always in the model (controls)",
            {name: table.titled(name) for name in others},
            draft.bind("controls"),
            help=defined("Control"),
        )
        ways = {way: title for way, title in _MISSING.items() if (setup.model, way) != _IMPOSSIBLE}
        missing = draft.bind("missing")._replace(value=setup.missing)
        controls.pick_one("Missing values", ways, missing, none="(whichever suits the gaps)")
        _choose_groups(page, {name: table.titled(name) for name in predictors})
        if len(predictors) > (12 if setup.model == "logistic" else EXACT_PLAYERS):
            controls.pick_one(
                "Sampling error allowed",
                sorted({*_TOLERANCES, setup.tolerance}, reverse=True),
                draft.bind("tolerance"),
                help=(
                    "In R², over all predictors together. It applies where there are too many "
                    "for an exact answer."
                ),
            )
        controls.pick_one(
            "Resamples for the intervals",
            sorted({*_RESAMPLES, setup.resamples}),
            Binding(setup.resamples, partial(_choose_resamples, draft)),
        )


def _choose_column(
    page: Page[DatasetSetup], label: str, option: str, shown: str | None, names: list[str]
) -> None:
    """Draw the picker of a column that is worked out until the user chooses one, or none."""
    bound = Binding(shown, lambda name: page.draft.edit(**{option: "" if name is None else name}))
    page.controls.pick_one(label, names, bound, none="(none)")


def _choose_resamples(draft: Draft[DatasetSetup], resamples: int) -> None:
    draft.edit(bootstrap=resamples, intervals=draft.setup.has_intervals)


def _choose_groups(page: Page[DatasetSetup], free: dict[str, str]) -> None:
    """Draw a picker for each group in use, and one empty group after them."""
    groups = list(page.setup.groups)
    if len(groups) < _MOST_GROUPS:
        groups.append(Group("", ()))
    for position, group in enumerate(groups):
        number = position + 1
        change = partial(_change_group, page.draft, position)
        page.controls.pick_many(
            f"Columns that play as one (group {number})",
            free,
            Binding(group.members, partial(change, "members")),
            help="Such as several questions on one topic. They get one share between them.",
        )
        if set(group.members) & set(free):
            name = Binding(group.name, partial(change, "name"))
            label = f"Name of group {number}"
            page.controls.draw(st.text_input, label, name, placeholder=f"Group {number}")
        free = {column: title for column, title in free.items() if column not in group.members}


def _change_group(draft: Draft[DatasetSetup], position: int, field: str, value: Any) -> None:
    groups = list(draft.setup.groups)
    while len(groups) <= position:
        groups.append(Group("", ()))
    groups[position] = replace(groups[position], **{field: value})
    while groups and not groups[-1].members:
        groups.pop()
    draft.edit(groups=tuple(groups))


def choose_display(page: Page[DatasetSetup]) -> None:
    """Draw the switches above the chart, for intervals and for percentages."""
    page.controls.draw(
        st.toggle,
        "95% intervals",
        page.draft.bind("intervals")._replace(value=page.setup.has_intervals),
        help=f"{defined('Interval')} These come from resampling the rows (a bootstrap).",
    )
    page.controls.draw(
        st.toggle,
        "As percentages",
        page.draft.bind("percent"),
        help=f"{defined('R²')} As percentages, the shares of it add up to 100%.",
    )
