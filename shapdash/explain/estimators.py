"""The Model page's four kinds of model, each fitted in steps so that it can report progress."""

from copy import deepcopy
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model, neural_network
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from shapdash.arrays import Floats
from shapdash.parallel import Progress, one_blas_thread, report

_TREES = 100
_TREES_PER_STEP = 20
_EPOCHS = 200
_PATIENCE = 12
_NETWORK_ROW_VISITS = 2_000_000


def preparation(kind: str, numbers: list[int], categories: list[int]) -> ColumnTransformer:
    """Trees take missing values as they are. The others get the median and a flag."""
    if kind == "boosting":
        coder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    else:
        coder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    filler = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    scaler = (
        "passthrough" if kind in ("forest", "boosting") else make_pipeline(filler, StandardScaler())
    )
    return ColumnTransformer([("categories", coder, categories), ("numbers", scaler, numbers)])


def fit_estimator(
    kind: str, x: Floats, y: np.ndarray, classify: bool, categories: int, progress: Progress
) -> Any:
    if kind == "linear":
        model = (
            linear_model.LogisticRegression(max_iter=2000)
            if classify
            else linear_model.Ridge(alpha=1e-3)
        )
        with one_blas_thread():
            return model.fit(x, y)
    if kind == "network":
        with one_blas_thread():
            return _fit_network(x, y, classify, progress)
    shared = {"warm_start": True, "random_state": 0}
    if kind == "forest":
        forest = ensemble.RandomForestClassifier if classify else ensemble.RandomForestRegressor
        model, size = (
            forest(
                min_samples_leaf=max(3, len(x) // 2000),
                max_features=0.4,
                n_jobs=-1 if x.size > 50_000 else None,
                **shared,
            ),
            "n_estimators",
        )
    else:
        boosting = (
            ensemble.HistGradientBoostingClassifier
            if classify
            else ensemble.HistGradientBoostingRegressor
        )
        small = len(x) < 3000
        model = boosting(
            learning_rate=0.05 if small else 0.1,
            max_depth=3 if small else None,
            min_samples_leaf=int(np.clip(len(x) // 15, 2, 20)),
            categorical_features=np.arange(x.shape[1]) < categories,
            early_stopping=False,
            **shared,
        )
        size = "max_iter"
    step = _TREES_PER_STEP // 5 if kind == "forest" and x.size > 500_000 else _TREES_PER_STEP
    for trees in range(step, _TREES + 1, step):
        model.set_params(**{size: trees}).fit(x, y)
        report(progress, trees / _TREES)
    return model.set_params(n_jobs=None) if kind == "forest" else model


def _fit_network(x: Floats, y: np.ndarray, classify: bool, progress: Progress) -> Any:
    """Keeps the epoch that does best on a slice of the training rows, which come shuffled."""
    network = neural_network.MLPClassifier if classify else neural_network.MLPRegressor
    check = max(2, len(x) // 7)
    model = network(
        hidden_layer_sizes=(32, 16),
        alpha=0.01,
        learning_rate_init=0.003,
        batch_size=min(len(x) - check, 32 + len(x) // 100),
        random_state=0,
    )
    centre, spread = (0.0, 1.0) if classify else (y.mean(), y.std() or 1.0)
    target, extra = (y, {"classes": np.unique(y)}) if classify else ((y - centre) / spread, {})
    best, least, waited = model, np.inf, 0
    epochs = min(_EPOCHS, _NETWORK_ROW_VISITS // len(x))
    for epoch in range(epochs):
        model.partial_fit(x[check:], target[check:], **extra)
        if classify:
            loss = log_loss(target[:check], model.predict_proba(x[:check]), labels=model.classes_)
        else:
            loss = mean_squared_error(target[:check], model.predict(x[:check]))
        best, least, waited = (
            (deepcopy(model), loss, 0) if loss < least else (best, least, waited + 1)
        )
        report(progress, epoch / epochs)
        if waited == _PATIENCE:
            break
    if not classify:  # back to the target's own units
        best.coefs_[-1] *= spread
        best.intercepts_[-1] = best.intercepts_[-1] * spread + centre
    return best
