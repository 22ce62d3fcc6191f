"""Fails when the private parts of scikit-learn that `explain/forest.py` reads change meaning."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor

import shapdash
from shapdash.explain.forest import read_forest


def follow(tree, row):
    node = 0
    while tree.left[node] >= 0:
        value = row[tree.column[node]]
        if np.isnan(value):
            left = tree.missing_left[node]
        elif tree.category_set[node] >= 0:
            left = tree.left_categories[tree.category_set[node], int(value)]
        else:
            left = value <= tree.threshold[node]
        child = tree.left[node] if left else tree.right[node]
        assert child > node
        node = child
    return tree.value[node]


def test_the_trees_that_are_read_reproduce_the_predictions():
    rng = np.random.default_rng(0)
    codes = rng.integers(0, 70, 900)
    data = pd.DataFrame({"x": rng.normal(size=900), "kind": pd.Categorical(codes * 3)})
    target = data["x"] * (codes % 3)
    data = data.mask(rng.random(data.shape) < 0.1)
    model = HistGradientBoostingRegressor(max_iter=6, min_samples_leaf=3).fit(data, target)
    forest = read_forest(model, data, 0)
    sums = [sum(follow(tree, row) for tree in forest.trees) for row in forest.inputs]
    assert forest.source.tolist() == [1, 0] and any(len(t.left_categories) for t in forest.trees)
    assert np.ptp(model.predict(data) - sums) < 1e-12


def test_no_other_module_reads_them():
    private = re.compile(r"\b(estimator|model|step|tree|predictor)\._[a-z]")
    package = Path(shapdash.__file__).parent
    users = [path.name for path in package.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == ["forest.py"]
