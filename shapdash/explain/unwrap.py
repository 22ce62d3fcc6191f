"""The model inside a search, and other libraries' models in scikit-learn's form."""

from collections.abc import Hashable, Sequence
from copy import copy
from typing import Any

from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline

from shapdash.errors import InputError
from shapdash.explain.boosters import from_catboost, from_lightgbm, from_xgboost
from shapdash.explain.boosters.model import Boosted

_ADAPTERS = {
    ("xgboost", "Booster"): from_xgboost,
    ("xgboost", "XGBModel"): from_xgboost,
    ("lightgbm", "Booster"): from_lightgbm,
    ("lightgbm", "LGBMModel"): from_lightgbm,
    ("catboost", "CatBoost"): from_catboost,
}


def unwrap(model: Any, columns: Sequence[Hashable] = ()) -> Any:
    """A model with the same predictions. `columns` are those that it will be given, if known."""
    if hasattr(model, "best_estimator_"):
        return unwrap(model.best_estimator_, columns)
    if type(model) is Pipeline and model.steps:
        name, last = model.steps[-1]
        model = copy(model)
        model.steps = [*model.steps[:-1], (name, unwrap(last, columns if len(model) == 1 else ()))]
        return model
    # By name, so that none of the libraries is imported.
    kinds = ((kind.__module__.partition(".")[0], kind.__name__) for kind in type(model).__mro__)
    if adapter := next(filter(None, map(_ADAPTERS.get, kinds)), None):
        try:
            model = adapter.adapt(model)
        except NotFittedError as error:
            raise InputError(
                f"The {type(model).__name__} is not fitted. Call its fit method first."
            ) from error
    return model.matched_to(columns) if isinstance(model, Boosted) else model
