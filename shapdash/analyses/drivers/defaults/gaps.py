"""What is done about missing values, and the questions that a survey put only to some."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from shapdash import limits
from shapdash.arrays import Bools
from shapdash.columns import is_numeric
from shapdash.errors import InputError
from shapdash.notes import Choice, Note, warning
from shapdash.regression.design import Model, build_design
from shapdash.regression.pairwise import PairwiseFit
from shapdash.regression.roles import Roles
from shapdash.regression.rows import MANY_LOST, Missing, is_absent, select_rows
from shapdash.words import count, quoted_listing, verb

_ENOUGH_ROWS = 50_000
_MOST_STEPS = 12
_ROUTED = 0.1
"""How much of who was asked follows from the target."""
_CLEARLY_ROUTED = 30.0
"""The same, times the rows: a chi-squared statistic."""
_FAR_OFF = 0.4
"""In standard deviations of the target."""
_LIKE_SPREADS = 0.6, 1.6


def routed_by_target(rows: pd.DataFrame, target: str, names: list[str]) -> list[str]:
    """List the columns whose respondents were picked by the target, and so are unlike the rest.

    Among the unhappy alone, a question's link to satisfaction is not what it would be among all.
    """
    names = [name for name in names if rows[name].hasnans]
    if not names:
        return []
    rows = rows.loc[~is_absent(rows[target]), [target, *names]].pipe(_sample)
    outcome = rows[target]
    if not is_numeric(outcome):
        outcome = pd.Series(pd.factorize(outcome)[0])
    ranks = outcome.rank().to_numpy(dtype=float)
    if not len(ranks) or np.ptp(ranks) == 0:
        return []
    steps = pd.factorize(ranks)[0]
    if steps.max() >= _MOST_STEPS:
        steps = pd.factorize((ranks * _MOST_STEPS / (len(ranks) + 1)).astype(int))[0]
    sizes = np.bincount(steps)
    ranks = (ranks - ranks.mean()) / ranks.std()

    def is_routed(asked: Bools) -> bool:
        if asked.all() or not asked.any():
            return False
        rates = np.bincount(steps, asked) / sizes
        explained = sizes @ (rates - asked.mean()) ** 2 / asked.var()
        if explained - len(sizes) < max(_ROUTED * len(asked), _CLEARLY_ROUTED):
            return False
        narrowest, widest = _LIKE_SPREADS
        return abs(ranks[asked].mean()) > _FAR_OFF or not narrowest < ranks[asked].var() < widest

    return [name for name in names if is_routed(~is_absent(rows[name]))]


def routing_limits(rows: pd.DataFrame, target: str, names: list[str]) -> list[Note]:
    """Warn that the user's own choice of predictors has such columns."""
    routed = routed_by_target(rows, target, names)
    if not routed:
        return []
    sentence = (
        f"Who has a value in {quoted_listing(routed, 3)} depends on the target, so "
        f"{verb(len(routed), 'its share describes', 'their shares describe')} only those people."
    )
    return [warning(sentence)]


def usual_missing(
    rows: pd.DataFrame,
    roles: Roles,
    model: Model,
    *,
    unplaced: Mapping[Hashable, Bools],
    may_leave_out: bool,
) -> tuple[Missing, list[Note]]:
    """Drop the rows with gaps, unless that costs over a fifth of them. Then go pairwise.

    Args:
        unplaced: By column, the gaps that are answers still waiting for a place on their scale.
        may_leave_out: Whether the predictors are not the user's own choice.
    """
    usable = ~is_absent(rows[roles.target])
    if roles.weights is not None:
        usable &= ~is_absent(rows[roles.weights])
    is_whole, could_be_whole = usable.copy(), usable.copy()
    for name in roles.inputs:
        is_present = ~is_absent(rows[name])
        is_whole &= is_present
        could_be_whole &= is_present | unplaced.get(name, False)
    total, whole = int(usable.sum()), int(is_whole.sum())
    if whole == total:
        return "drop", []
    model_columns = sum(
        1
        if is_numeric(rows[name]) and name not in roles.categorical
        else min(rows[name].nunique(), limits.CATEGORIES) - 1
        for name in roles.inputs
    )
    costs_much = total - whole > MANY_LOST * total or whole < model_columns + 2
    if not costs_much or model_columns + 2 > total:
        return "drop", []

    # The doubt about such answers is then the one to ask, and its readings try whole rows.
    is_waiting = could_be_whole.sum() >= max((1 - MANY_LOST) * total, model_columns + 2)
    lost = f"{total - whole:,} of {count(total, 'row')}"
    drop = Choice(f"Use only the {count(whole, 'complete row')}", {"missing": "drop"})
    others = [drop] if whole >= model_columns + 2 else []
    if model == "logistic":
        fill = Choice("Fill the gaps with typical answers", {"missing": "fill"})
        note = Note(f"Leaving out the rows with gaps would cost {lost}.", "method", choices=others)
        question = f"A logistic regression needs whole rows, and {lost} have gaps. What is best?"
        return "fill", [note if is_waiting else note.in_doubt(question, fill)]

    note = Note(
        f"Every answer is used (pairwise), as leaving out the rows with gaps would cost {lost}.",
        "method",
        choices=others,
    )
    contradicting = [] if is_waiting else _contradicting(rows, roles)
    if not contradicting:
        return "pairwise", [note]
    if may_leave_out:
        label = f"Leave out {quoted_listing(contradicting, 2)}"
        others = [Choice(label, {"missing": "pairwise", "exclude": contradicting}), *others]
    question = (
        "The columns have gaps in different rows, and their correlations do not fit together. "
        "Which values should count?"
    )
    every_answer = Choice("Use every answer", {"missing": "pairwise"})
    return "pairwise", [note.changed(choices=others).in_doubt(question, every_answer)]


def _sample(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.sample(_ENOUGH_ROWS, random_state=0) if len(rows) > _ENOUGH_ROWS else rows


def _contradicting(rows: pd.DataFrame, roles: Roles) -> list[object]:
    """Find the columns without which pairwise correlations would fit together."""
    try:
        design = build_design(select_rows(_sample(rows), roles, "pairwise").frame, roles, "linear")
        return [] if design.answered is None else [*PairwiseFit(design).contradicting()]
    except InputError:  # the run says what is wrong, with more to go on
        return []
