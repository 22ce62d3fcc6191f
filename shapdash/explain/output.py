"""Which of a model's outputs is explained: the class, and the scale."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from shapdash.arrays import Floats
from shapdash.errors import InputError
from shapdash.explain.structure import is_boosting, is_linear
from shapdash.words import quoted, quoted_listing

_METHODS = {
    "prediction": "predict",
    "probability": "predict_proba",
    "log-odds": "decision_function",
    "score": "decision_function",
}


@dataclass(frozen=True)
class Output:
    scale: str
    label: Hashable | None
    """The class, or the one of several outputs."""
    column: int = 0
    sign: int = 1
    """A two-class decision function has one column, which speaks for the second class."""

    def of(self, model: Any, data: Any) -> Floats:
        raw = _call(model, _METHODS[self.scale], data)
        values = self.sign * raw[:, self.column]
        if not np.isfinite(values).all():
            raise InputError(
                "The model returned a missing or infinite value for one of the rows, or for a mix "
                "of a row and the background."
            )
        return values


def last_step(model: Any) -> Any:
    return last_step(model[-1]) if isinstance(model, Pipeline) else model


def check_model(model: Any) -> None:
    if isinstance(model, type) or not (hasattr(model, "predict") or callable(model)):
        raise InputError(
            "The model must be a fitted estimator or pipeline, or a function of a DataFrame."
        )
    if isinstance(model, BaseEstimator):
        try:
            check_is_fitted(model)
        except NotFittedError as error:
            raise InputError(
                f"The {type(model).__name__} is not fitted. Call its fit method first."
            ) from error


def choose_output(model: Any, sample: pd.DataFrame, wanted: Hashable | None, scale: str) -> Output:
    if scale not in ("auto", "probability"):
        raise InputError(f'The scale must be "auto" or "probability", not {scale!r}.')
    if not (isinstance(model, BaseEstimator) and is_classifier(model)):
        if scale != "auto":
            raise InputError("Only a scikit-learn classifier has a probability scale.")
        return _plain_output(model, sample, wanted)
    if isinstance(model.classes_, list):
        raise InputError("For a classifier with several targets, pass a function that returns one.")

    classes = model.classes_.tolist()
    column = _position(classes, wanted, "class")
    has_probability, final = hasattr(model, "predict_proba"), last_step(model)
    if scale == "probability" and not has_probability:
        raise InputError(
            f"{type(final).__name__} gives no probabilities. Leave the scale as it is."
        )
    additive_in_score = hasattr(model, "decision_function") and (
        is_linear(final) or is_boosting(final)
    )
    if has_probability and (scale == "probability" or not additive_in_score):
        return Output("probability", classes[column], column)
    if not hasattr(model, "decision_function"):
        raise InputError(
            f"{type(final).__name__} gives only labels. Pass a function that returns a number."
        )
    scores = _call(model, "decision_function", sample)
    if len(classes) > 2:
        if (
            scores.shape[1] != len(classes)
            or getattr(final, "decision_function_shape", "") == "ovo"
        ):
            raise InputError(
                "The model does not give one score for each class. Pass a function instead."
            )
        return Output("score", classes[column], column)
    chances = _call(model, "predict_proba", sample)[:, 1] if has_probability else np.nan
    is_log_odds = np.allclose(expit(scores[:, 0]), chances, atol=1e-6)
    return Output("log-odds" if is_log_odds else "score", classes[column], sign=1 if column else -1)


def _plain_output(model: Any, sample: pd.DataFrame, wanted: Hashable | None) -> Output:
    width = _call(model, "predict", sample).shape[1]
    if width == 1 and wanted is None:
        return Output("prediction", None)
    raw = _raw(model, "predict", sample)
    labels = list(raw.columns) if isinstance(raw, pd.DataFrame) else list(range(width))
    column = _position(labels, wanted, "output")
    return Output("prediction", labels[column], column)


def _position(labels: list[Hashable], wanted: Hashable | None, noun: str) -> int:
    if wanted is None:
        return len(labels) - 1
    if wanted not in labels:
        raise InputError(
            f"The model has no {noun} {quoted(wanted)}. Choose from {quoted_listing(labels)}."
        )
    return labels.index(wanted)


def _raw(model: Any, method: str, data: Any) -> Any:
    # An estimator that was fitted on an array warns about column names.
    nameless = hasattr(model, "n_features_in_") and not hasattr(model, "feature_names_in_")
    if nameless and isinstance(data, pd.DataFrame):
        data = data.set_axis(range(data.shape[1]), axis=1)
    try:
        return getattr(model, method, model)(data)
    except NotFittedError as error:
        raise InputError("The model is not fitted. Call its fit method first.") from error
    except (ValueError, TypeError, KeyError, IndexError) as error:
        reason = str(error).strip().partition("\n")[0]
        if isinstance(error, KeyError):
            reason = f"It looked for {reason}, which is not there."
        raise InputError(f"The model cannot predict from these values. {reason}") from error


def _call(model: Any, method: str, data: Any) -> Floats:
    """A row of outputs for each row of data."""
    raw = _raw(model, method, data)
    try:
        values = np.asarray(raw, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The model must return numbers, such as a class's probability.") from error
    if values.ndim not in (1, 2) or len(values) != len(data):
        raise InputError(
            f"The model must return a value for each of {len(data):,} rows, not shape "
            f"{values.shape}."
        )
    return values.reshape(len(data), -1)
