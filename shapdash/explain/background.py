"""Choosing a background whose baseline is the model's average prediction."""

from typing import Any

import numpy as np
import pandas as pd

from shapdash.explain.structure import library_of

_USUAL_ROWS = 100
_MOST_ROWS = 20_000
_CANDIDATES = 500


def usual_background(model: Any, rows: pd.DataFrame) -> pd.DataFrame:
    """Choose the rows that stand in for a whole table, when the user names none."""
    shuffled = rows.sample(frac=1, random_state=1)
    if not hasattr(model, "predict"):  # a plain function
        return shuffled.iloc[:_USUAL_ROWS]
    return typical_rows(model, shuffled, _USUAL_ROWS)


def typical_rows(model: Any, shuffled: pd.DataFrame, size: int) -> pd.DataFrame:
    """Of many random samples, the one whose mean prediction is nearest that of all the rows.

    A plain sample of 100 can put a chance of 9% anywhere from 5% to 13%.
    """
    rows = shuffled.iloc[:_MOST_ROWS]
    if len(rows) <= size:
        return rows
    predict = getattr(model, "predict_proba", None) or model.predict
    if library_of(model) and model.ensemble.link == "other":
        predict = model.decision_function
    outputs = np.asarray(predict(rows), dtype=float).reshape(len(rows), -1)
    rng = np.random.default_rng(0)
    samples = np.array([rng.choice(len(rows), size, replace=False) for _ in range(_CANDIDATES)])
    distances = np.abs(outputs[samples].mean(axis=1) - outputs.mean(axis=0)).max(axis=1)
    return rows.iloc[samples[distances.argmin()]]
