"""`sd.attribute_r2`."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from shapdash.analyses.answering import answer
from shapdash.analyses.dataset.run import DatasetResult
from shapdash.analyses.dataset.setup import USUAL_TOLERANCE, DatasetSetup
from shapdash.parallel import Progress
from shapdash.regression.design import Model
from shapdash.regression.rows import Missing
from shapdash.survey.choices import AnswerKind
from shapdash.survey.targets import Outcome
from shapdash.tables.table import Table

Names = Iterable[Hashable] | str | int
Answers = Iterable[object]


def attribute_r2(
    data: pd.DataFrame,
    target: Hashable | None = None,
    predictors: Names | None = None,
    *,
    include: Names = (),
    exclude: Names = (),
    categorical: Names = (),
    groups: Mapping[Hashable, Names] | None = None,
    apart: Names = (),
    controls: Names = (),
    weights: Hashable | None = None,
    person: Hashable | None = None,
    model: Model = "linear",
    bootstrap: int = 0,
    tolerance: float = USUAL_TOLERANCE,
    seed: int = 0,
    missing: Missing | None = None,
    segment: Hashable | None = None,
    outcome: Outcome = "rating",
    event: object = None,
    only: Mapping[Any, Answers] | None = None,
    without: Mapping[Any, Answers] | None = None,
    survey: bool = True,
    scales: Mapping[Any, Answers] | None = None,
    not_answered: Mapping[Any, Answers] | Answers | None = None,
    answered: Mapping[Any, Answers] | Answers | None = None,
    kinds: Mapping[Any, AnswerKind] | None = None,
    raise_by: Mapping[Any, float | Mapping[Any, float]] | None = None,
    progress: Progress = None,
) -> DatasetResult:
    """Split a regression's R² between its predictors by their Shapley values.

    Returns a result whose `table` has a row for each predictor or group. The method is that of
    Lindeman, Merenda and Gold (1980); see Lipovetsky and Conklin (2001) for net effects.

    Args:
        data: A row for each observation.
        target: The column to explain. Only one that is called y or target can go unnamed.
        predictors: By default every other column but row numbers, IDs, dates, free text, survey
            weights and a survey tool's own records; copies of the target or of another column;
            the target's other states; questions that were routed by the target; and categories of
            many levels that do no better than chance. The notes name each that is left out.
        include: Columns to add to those default predictors.
        exclude: Columns to take from them.
        categorical: Numeric codes to read as categories.
        groups: Named sets of columns that play as one. Unless `predictors` are given, so do 0/1
            columns that are the levels of one category.
        apart: Such columns that are to play by themselves.
        controls: Columns that are always in the model and get no share.
        weights: The column of survey weights, or "" for none. By default, the one that the file
            declares or, unless `predictors` are given, one that the data shows to be weights.
        person: The column of IDs by which rows are resampled, or "" to resample single rows. By
            default, any ID that repeats.
        model: "linear", or "logistic" for a two-valued target and McFadden's R².
        bootstrap: The number of resamples behind 95% intervals; 0 for none.
        tolerance: Past the exact range, sample until the standard errors of all players
            together (their root sum of squares) are this small.
        seed: Fixes the sampled orders and the resamples.
        missing: "drop" rows with a gap, "fill" gaps with the mean or commonest category, or take
            each correlation from the rows that have both columns ("pairwise"; linear only). By
            default rows are dropped, unless that costs over a fifth of them.
        segment: A column; the analysis is repeated for each of its values. With a bootstrap,
            `differences` says which shares really differ.
        outcome: Explain a rated target as its "rating", "top-box", "top-two" or "nps".
        event: Explain whether the target is this answer.
        only: By column, the answers of the rows to keep.
        without: By column, the answers of the rows to leave out. By default those that a survey
            tool marks as previews, tests or spam; an empty list for that column keeps them.
        survey: Score word scales, non-answers and tick boxes, as `score_answers` does. Columns
            that it has scored already stay as they are.
        scales: As in `score_answers`, and so are `not_answered`, `answered` and `kinds`.
        raise_by: By driver, how far it rises in `scenario`, such as {"Staff": 0.5}. A yes/no
            driver rises in points of share, and so does an answer: {"Plan": {"Yearly": 10}}.
        progress: Called with the fraction done.

    >>> data = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 0, 0, 1], "y": [2, 1, 4, 5]})
    >>> attribute_r2(data, "y").table["shapley"].round(2).to_dict()
    {'a': 0.72, 'b': 0.1}
    """
    keywords = dict(locals())
    table = Table.of(data)
    setup = DatasetSetup.from_keywords(keywords, data.columns)
    result: DatasetResult = answer(replace(setup, percent=True), table, progress)
    _ = result.scenario  # so that one which cannot be used is refused now
    return result
