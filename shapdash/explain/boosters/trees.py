"""Checking a library's nodes, and putting them in the kernel's form.

The kernels do not check bounds, so nothing from a file reaches them but through `build_trees`.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from shapdash import limits
from shapdash.arrays import Bools, Floats, Ints
from shapdash.errors import InputError
from shapdash.explain.forest import Tree


class Nodes(NamedTuple):
    """One tree. The root comes first, and a leaf has left = -1."""

    left: Ints
    right: Ints
    feature: Ints
    threshold: Floats
    """Up to and including it, a value goes left."""
    missing_left: Bools
    value: Floats
    left_codes: Mapping[int, Sequence[int]] = {}
    """For each categorical node, the codes that go left."""
    zero_is_missing: Bools | None = None


class Input(NamedTuple):
    """A way in which nodes look at a feature."""

    feature: int
    kind: Literal["number", "zero is missing", "category"]
    codes: tuple[int, ...] = ()
    """Those that any node names. All others are alike."""

    def of(self, values: Floats) -> Floats:
        if self.kind == "zero is missing":
            return np.where(np.abs(values) <= 1e-35, np.nan, values)
        if self.kind == "number":
            return values
        whole, named = np.trunc(values), np.array([*self.codes, np.nan])
        places = np.minimum(np.searchsorted(named, whole), len(self.codes))
        places = np.where(named[places] == whole, places, len(self.codes))
        return np.where(np.isnan(values), np.nan, places)


def build_trees(forest: Sequence[Nodes], features: int) -> tuple[list[Tree], list[Input]]:
    """Raises ValueError for nodes that are no tree."""
    named: dict[int, set[int]] = {}
    for nodes in forest:
        for node, codes in nodes.left_codes.items():
            named.setdefault(int(nodes.feature[node]), set()).update(map(int, codes))
    if not all(0 <= feature < features for feature in named):
        raise ValueError("a split uses a column that the model does not have")
    inputs = [Input(feature, "number") for feature in range(features)]
    if any(nodes.zero_is_missing is not None and nodes.zero_is_missing.any() for nodes in forest):
        inputs += [Input(feature, "zero is missing") for feature in range(features)]
    categorical = {feature: len(inputs) + place for place, feature in enumerate(named)}
    inputs += [Input(feature, "category", tuple(sorted(codes))) for feature, codes in named.items()]
    width = 1 + max(map(len, named.values()), default=0)
    if width * sum(len(nodes.left_codes) for nodes in forest) > limits.MODEL_CELLS:
        raise InputError("The model splits too many categories too often to be explained exactly.")
    known = {feature: np.array(inputs[place].codes) for feature, place in categorical.items()}

    trees = []
    for nodes in forest:
        order = _parents_first(nodes)
        splits = nodes.feature[order][nodes.left[order] >= 0]
        if ((splits < 0) | (splits >= features)).any():
            raise ValueError("a split uses a column that the model does not have")
        column = np.array(nodes.feature)
        if nodes.zero_is_missing is not None:
            column += features * nodes.zero_is_missing
        category_set = np.full(len(column), -1, dtype=np.int32)
        sets = np.zeros((len(nodes.left_codes), width), dtype=bool)
        for row, (node, codes) in enumerate(nodes.left_codes.items()):
            feature = int(nodes.feature[node])
            column[node], category_set[node] = categorical[feature], row
            sets[row, np.searchsorted(known[feature], codes)] = True
        place = np.full(len(column) + 1, -1, dtype=np.int32)
        place[order] = np.arange(len(order))
        is_leaf = nodes.left[order] < 0
        value = np.where(is_leaf, nodes.value[order], 0.0)
        if not np.isfinite(value).all():
            raise ValueError("a leaf has no finite value")
        trees.append(
            Tree(
                place[np.where(is_leaf, -1, nodes.left[order])],
                place[np.where(is_leaf, -1, nodes.right[order])],
                column[order].astype(np.int32),
                nodes.threshold[order].astype(float),
                nodes.missing_left[order].astype(bool),
                category_set[order],
                value,
                sets,
            )
        )
    return trees, inputs


def _parents_first(nodes: Nodes) -> Ints:
    """The nodes that can be reached, level by level. Pruning leaves others behind."""
    size = len(nodes.left)
    if not size or any(np.shape(part) != (size,) for part in nodes[:6]):
        raise ValueError("a tree's lists differ in length")
    parents: Ints = np.flatnonzero(nodes.left >= 0)
    children: Ints = np.column_stack([nodes.left[parents], nodes.right[parents]]).ravel()
    is_in_order = np.array_equal(children, np.arange(1, size)) and (children[::2] > parents).all()
    if is_in_order and len(parents) <= limits.TREE_DEPTH:
        return np.arange(size)
    levels: list[Ints] = [np.zeros(1, dtype=np.int64)]
    reached = 1
    while len(parents := levels[-1][nodes.left[levels[-1]] >= 0]):
        children = np.concatenate([nodes.left[parents], nodes.right[parents]])
        reached += len(children)
        if reached > size or children.min() < 1 or children.max() >= size:
            raise ValueError("its nodes do not form a tree")
        if len(levels) > limits.TREE_DEPTH:
            raise InputError(f"A tree is deeper than the limit of {limits.TREE_DEPTH} levels.")
        levels.append(children)
    order = np.concatenate(levels)
    if np.bincount(order).max() > 1:
        raise ValueError("its nodes do not form a tree")
    return order
