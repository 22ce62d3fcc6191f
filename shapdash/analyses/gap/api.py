"""`sd.attribute_gap`."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from shapdash.analyses.answering import answer
from shapdash.analyses.gap.run import GapResult
from shapdash.analyses.gap.setup import USUAL_RESAMPLES, GapSetup
from shapdash.analyses.gap.sides import REST
from shapdash.parallel import Progress
from shapdash.regression.rows import Missing
from shapdash.survey.choices import AnswerKind
from shapdash.survey.targets import Outcome
from shapdash.tables.table import Table
from shapdash.tables.values import answer_text

Names = Iterable[Hashable] | str | int
Answers = Iterable[object]


def attribute_gap(
    data: pd.DataFrame,
    target: Hashable | None = None,
    predictors: Names | None = None,
    *,
    group: Hashable | None = None,
    between: object = None,
    in_percent: bool = False,
    weights: Hashable | None = None,
    groups: Mapping[Hashable, Names] | None = None,
    include: Names = (),
    exclude: Names = (),
    categorical: Names = (),
    apart: Names = (),
    person: Hashable | None = None,
    missing: Missing | None = None,
    outcome: Outcome = "rating",
    event: object = None,
    bootstrap: int = USUAL_RESAMPLES,
    seed: int = 0,
    only: Mapping[Any, Answers] | None = None,
    without: Mapping[Any, Answers] | None = None,
    survey: bool = True,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
    progress: Progress = None,
) -> GapResult:
    """Split the gap between two groups' means into what each driver accounts for, and the rest.

    Returns a result whose `gap` is the second group's mean less the first's, and whose `table` has
    a row for each predictor and one called Unexplained. This is the Oaxaca (1973) and Blinder
    (1973) decomposition, with coefficients from one regression that has the group as a column.

    Args:
        data: A row for each person or answer.
        target: The column whose means are compared. Yes and no give the share of yes.
        predictors: By default as in `attribute_r2`, less any that restate the group.
        group: The column that tells the groups apart. By default the waves, or the gender.
        between: Two of its values, of which None stands for all the others; or one value, to
            compare with the rest. By default, the last two waves or the two largest groups.
        in_percent: Compare geometric means, as suits pay. `gap` is then second / first − 1.
        weights: As in `attribute_r2`, and so are the options from `groups` to `kinds`.
        progress: Called with the fraction done.

    >>> staff = pd.DataFrame({"team": sorted("AB" * 10), "years": [*range(10), *range(2, 12)]})
    >>> staff["pay"] = 20 + 3 * staff["years"] + (staff["team"] == "B")
    >>> split = attribute_gap(staff, "pay", ["years"], group="team", between=("A", "B"))
    >>> split.table["shapley"].round(6).to_dict()
    {'years': 6.0, 'Unexplained': 1.0}
    """
    keywords = dict(locals())
    if between is not None:
        values = between if isinstance(between, list | tuple) else [between]
        keywords["between"] = [REST if value is None else answer_text(value) for value in values]
    table = Table.of(data)
    result: GapResult = answer(GapSetup.from_keywords(keywords, data.columns), table, progress)
    return result
