"""scikit-learn's tree models as one flat list of nodes.

This is the only place that reads scikit-learn's private attributes: `_predictors` and
`_preprocessor` of histogram boosting. test_private_attributes.py fails if they change.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor

from shapdash.arrays import Bools, Floats, Ints
from shapdash.explain.structure import (
    BOOSTING,
    FORESTS,
    HISTOGRAM_BOOSTING,
    SINGLE_TREES,
    library_of,
)

_CATEGORIES = 256


class Tree(NamedTuple):
    """A leaf has left = -1. Children are positions within the tree."""

    left: Ints
    right: Ints
    column: Ints
    threshold: Floats
    missing_left: Bools
    category_set: Ints
    """The row of `left_categories` for a categorical split, else -1."""
    value: Floats
    left_categories: Bools


class Forest(NamedTuple):
    trees: list[Tree]
    """Their values add up to the output, but for a constant."""
    inputs: Floats
    """The table as the trees compare it."""
    source: Ints
    """For each column of `inputs`, its position in the table."""


def read_forest(estimator: Any, table: pd.DataFrame, output: int) -> Forest | None:
    """The trees behind one column of the estimator's output; None if it is not their plain sum."""
    kind = type(estimator)
    if library_of(estimator):
        forest: Forest | None = estimator.forest(table, output)
        return forest
    if kind in HISTOGRAM_BOOSTING:
        return (
            None
            if estimator.loss in ("poisson", "gamma")
            else _histogram_forest(estimator, table, output)
        )
    if kind in BOOSTING and type(estimator.init_) in (str, DummyClassifier, DummyRegressor):
        parts = estimator.estimators_[:, output]
        trees = [
            _tree(part.tree_, part.tree_.value[:, 0, 0] * estimator.learning_rate) for part in parts
        ]
    elif kind in (*SINGLE_TREES, *FORESTS):
        parts = getattr(estimator, "estimators_", [estimator])
        place = (0, output) if is_classifier(estimator) else (output, 0)
        trees = [_tree(part.tree_, part.tree_.value[:, *place] / len(parts)) for part in parts]
    else:
        return None
    # These trees round their input to float32, which decides the values next to a threshold.
    inputs = table.to_numpy(dtype=np.float32, na_value=np.nan).astype(float)
    return Forest(trees, inputs, np.arange(table.shape[1]))


def _tree(tree: Any, value: Floats) -> Tree:
    return Tree(
        tree.children_left.astype(np.int32),
        tree.children_right.astype(np.int32),
        tree.feature.astype(np.int32),
        np.array(tree.threshold),
        tree.missing_go_to_left.astype(bool),
        np.full(tree.node_count, -1, dtype=np.int32),
        np.array(value),
        np.zeros((0, _CATEGORIES), dtype=bool),
    )


def _histogram_forest(estimator: Any, table: pd.DataFrame, output: int) -> Forest:
    trees = [_histogram_tree(stage[output]) for stage in estimator._predictors]
    if estimator._preprocessor is None:
        return Forest(
            trees, table.to_numpy(dtype=float, na_value=np.nan), np.arange(table.shape[1])
        )
    # It codes the categories, turns unknown ones into NaN, and moves their columns to the front.
    named = hasattr(estimator, "feature_names_in_")
    inputs = estimator._preprocessor.transform(table if named else table.to_numpy())
    return Forest(
        trees,
        np.asarray(inputs, dtype=float),
        np.argsort(~estimator.is_categorical_, kind="stable"),
    )


def _histogram_tree(predictor: Any) -> Tree:
    nodes = predictor.nodes
    bits = predictor.raw_left_cat_bitsets[:, :, None] >> np.arange(32, dtype=np.uint32) & 1
    return Tree(
        np.where(nodes["is_leaf"], -1, nodes["left"].astype(np.int32)),
        nodes["right"].astype(np.int32),
        nodes["feature_idx"].astype(np.int32),
        np.array(nodes["num_threshold"]),
        nodes["missing_go_to_left"].astype(bool),
        np.where(nodes["is_categorical"], nodes["bitset_idx"].astype(np.int32), -1),
        np.array(nodes["value"]),
        bits.reshape(-1, _CATEGORIES).astype(bool),
    )
