"""SHAP values, beside shap and woodelf."""

import contextlib
import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import shap
from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.neural_network import MLPRegressor
from woodelf import WoodelfExplainer

import shapdash as sd
from benchmarks.measure import Row, faster, timed


def run() -> Iterator[Row]:
    x, y = make_friedman1(5000, 15, noise=1.0, random_state=0)
    data = pd.DataFrame(x).add_prefix("x")
    rows, background = data[:1000], data[-100:]
    for job, model, targets in (
        ("histogram boosting", HistGradientBoostingRegressor(), {"shap": 20, "woodelf": 5}),
        (
            "forest of depth 8",
            RandomForestRegressor(max_depth=8, random_state=0),
            {"shap": 20, "woodelf": 5},
        ),
        ("forest of unlimited depth", RandomForestRegressor(random_state=0), {"shap": 1}),
    ):
        model.fit(data, y)
        ours, result = timed(lambda m=model: sd.explain(m, rows, background))
        peers = {
            "shap": lambda m=model: shap.TreeExplainer(m, background).shap_values(
                rows, check_additivity=False
            ),
            "woodelf": lambda m=model: WoodelfExplainer(m, background).shap_values(rows),
        }
        for name, target in targets.items():
            with (
                contextlib.redirect_stderr(io.StringIO()),
                contextlib.redirect_stdout(io.StringIO()),
            ):
                theirs, found = timed(peers[name], budget=3)
            # Loosely, since shap has errors on histogram boosting. The tests use brute force.
            assert np.linalg.norm(found - result.values) < 0.05 * np.linalg.norm(result.values)
            yield faster(f"Tree SHAP, {job}", ours, name, theirs, target)
    yield from _kernel((x - 0.5) * 12**0.5, y)


def _kernel(x: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    model = MLPRegressor(hidden_layer_sizes=(64, 32), max_iter=100, random_state=0).fit(x, y)
    rows, background = x[:20], x[-20:]
    truth = sd.explain(model, rows, background, budget=2**15).values.to_numpy()
    np.random.seed(0)  # noqa: NPY002  (shap draws from the global generator)
    for budget, target in ((256, 1), (512, 1), (2048, 1.5)):
        result = sd.explain(model, rows, background, method="kernel", budget=budget)
        peer = shap.KernelExplainer(model.predict, background).shap_values(
            rows, nsamples=budget, l1_reg=False, silent=True
        )
        ours, theirs = (
            np.linalg.norm(v - truth) / np.linalg.norm(truth) for v in (result.values, peer)
        )
        yield Row(
            f"KernelSHAP error, {budget:,} coalitions",
            f"{ours:.2%}",
            f"shap: {theirs:.2%}",
            f"{theirs / ours:.1f}× less",
            f"{target:g}× less" if target > 1 else "no more",
            theirs / ours >= target,
        )
