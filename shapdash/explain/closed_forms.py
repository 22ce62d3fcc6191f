"""Exact values that follow from a model's own structure."""

from functools import partial
from itertools import product

import numpy as np
from scipy import sparse
from scipy.special import beta

from shapdash.arrays import Floats, Ints
from shapdash.explain.forest import Forest, read_forest
from shapdash.explain.output import Output
from shapdash.explain.structure import Exposed, is_boosting, is_linear
from shapdash.parallel import Progress, fan_out

_BLOCK_ROWS = 1024
_TASK_NODES = 4_000
_MOST_TREE_BATCHES = 20


def structural_values(
    exposed: Exposed, output: Output, rows: int, features: int, progress: Progress
) -> tuple[Floats, str] | None:
    """The values and the method's name; None if the model has no structure to use."""
    estimator = exposed.estimator
    if output.scale == "probability" and (is_linear(estimator) or is_boosting(estimator)):
        return None
    if is_linear(estimator):
        slopes = estimator.coef_.toarray() if sparse.issparse(estimator.coef_) else estimator.coef_
        inputs = exposed.table.to_numpy(dtype=float)
        parts = (inputs[:rows] - inputs[rows:].mean(axis=0)) * np.atleast_2d(slopes)[output.column]
        values = np.zeros((features, rows))
        np.add.at(values, exposed.owner, parts.T)
        return output.sign * values.T, "linear"
    if (forest := read_forest(estimator, exposed.table, output.column)) is None:
        return None
    return output.sign * _tree_values(
        forest, exposed.owner[forest.source], rows, features, progress
    ), "tree"


def _tree_values(
    forest: Forest, owner: Ints, rows: int, features: int, progress: Progress
) -> Floats:
    blocks = [slice(start, min(start + _BLOCK_ROWS, rows)) for start in range(0, rows, _BLOCK_ROWS)]
    nodes = sum(len(tree.left) for tree in forest.trees) * max(0.1, min(1, rows / _BLOCK_ROWS))
    batches = int(np.clip(nodes / _TASK_NODES, 2, max(2, _MOST_TREE_BATCHES // len(blocks))))
    tasks = list(product(blocks, range(batches)))
    work = partial(_tree_task, forest, owner.astype(np.int64), rows, features, batches)
    values = np.zeros((rows, features))
    parts = fan_out(work, tasks, progress, threads=rows > 1)
    for (block, _), part in zip(tasks, parts, strict=True):
        values[block] += part
    return values / (len(forest.inputs) - rows)


def _tree_task(
    forest: Forest, owner: Ints, rows: int, features: int, batches: int, task: tuple[slice, int]
) -> Floats:
    from shapdash.explain.tree_kernel import BACKGROUND_ROWS, add_tree, depth_of  # loads Numba

    block, batch = task
    trees = forest.trees[batch::batches]
    explained = np.ascontiguousarray(forest.inputs[block].T)
    counts = np.arange(
        1, 2 + min(features, max((depth_of(t.left, t.right) for t in trees), default=0))
    )
    weight = beta(counts[:, None], counts)  # a! b! / (a + b + 1)!
    sums = np.zeros((explained.shape[1], features))
    for start in range(rows, len(forest.inputs), BACKGROUND_ROWS):
        background = np.ascontiguousarray(forest.inputs[start : start + BACKGROUND_ROWS].T)
        for tree in trees:
            add_tree(tuple(tree), owner, explained, background, weight, sums)
    return sums
