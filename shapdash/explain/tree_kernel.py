"""Exact interventional SHAP values of one tree, for many rows and background rows at once.

A row x and a background row z reach a leaf together unless both fail the tests on some feature.
If z fails on a features and x on b others, each of the first gains value * weight[a - 1, b] and
each of the second loses value * weight[a, b - 1].

Rows that have failed on the same features travel down the tree as one group. A group carries a
bit for each background row that it can still be paired with, and is dropped when none is left.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from shapdash.arrays import Bools, Floats, Ints

WORDS = 2
BACKGROUND_ROWS = 64 * WORDS
_compile = njit(nogil=True, cache=True, error_model="numpy")
_inline = njit(inline="always")
_ONE = np.uint64(1)


@intrinsic
def _lowest_bit(_typing: Any, word: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(word), generate


@_inline
def _goes_left(
    value: float, threshold: float, missing_left: bool, category_set: int, sets: Bools
) -> bool:
    if np.isnan(value):
        return missing_left
    if category_set >= 0:
        return bool(sets[category_set, int(value)])
    return value <= threshold


@_compile
def depth_of(left: Ints, right: Ints) -> int:
    """A parent is always stored before its children."""
    depth = np.zeros(len(left), np.int64)
    for node in range(len(left)):
        if left[node] >= 0:
            depth[left[node]] = depth[right[node]] = depth[node] + 1
    return int(depth.max())


@_compile
def add_tree(tree: Any, owner: Ints, x: Floats, z: Floats, weight: Floats, out: Floats) -> None:
    """Add the tree's values, summed over `z`, to `out[row, feature]`. Inputs are [column, row]."""
    left, right, column, threshold, missing_left, category_set, value, sets = tree
    n_rows, n_background, n_features = x.shape[1], z.shape[1], out.shape[1]
    levels = depth_of(left, right) + 1

    # By level: the rows still going, their groups, and each group's partners and failures.
    rows, group_of = np.empty((levels, n_rows), np.uint32), np.empty((levels, n_rows), np.uint32)
    partners = np.zeros((levels, n_rows, WORDS), np.uint64)
    x_fails, member = np.zeros((levels, n_rows), np.int32), np.zeros((levels, n_rows), np.uint32)
    row_count, group_count = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    # A row has failed on a feature if the node where it last did so is on the present path.
    failed_at = np.zeros((n_features, n_rows), np.uint32)
    on_path = np.zeros(len(left), np.bool_)
    path, path_feature = np.zeros(levels, np.int64), np.zeros(levels, np.int64)
    uses, features, feature_count = np.zeros(n_features, np.int64), np.empty(levels, np.int64), 0
    z_failed, z_fails = (
        np.zeros((n_features, WORDS), np.uint64),
        np.zeros(BACKGROUND_ROWS, np.int64),
    )
    z_newly, z_passes = np.zeros((levels, WORDS), np.uint64), np.zeros(WORDS, np.uint64)
    becomes = np.empty(2 * n_rows, np.int32)
    credit = np.empty((n_rows, min(levels, n_features)))

    for row in range(n_rows):
        rows[0, row], group_of[0, row] = row, 0
    for other in range(n_background):
        partners[0, 0, other >> 6] |= _ONE << np.uint64(other & 63)
    row_count[0] = n_rows
    group_count[0] = 1
    visits = np.zeros(levels, np.int64)
    level = 0
    while level >= 0:
        node = path[level]
        if left[node] < 0 and row_count[level]:
            for group in range(group_count[level]):
                b, loss = x_fails[level, group], 0.0
                for word in range(WORDS if b else 0):
                    bits = partners[level, group, word]
                    while bits:
                        loss += weight[z_fails[64 * word + _lowest_bit(bits)], b - 1]
                        bits &= bits - _ONE
                for place in range(feature_count):
                    feature, gain = features[place], 0.0
                    if on_path[failed_at[feature, member[level, group]]]:
                        gain = -loss
                    else:
                        for word in range(WORDS):
                            bits = partners[level, group, word] & z_failed[feature, word]
                            while bits:
                                gain += weight[z_fails[64 * word + _lowest_bit(bits)] - 1, b]
                                bits &= bits - _ONE
                    credit[group, place] = gain * value[node]
            for i in range(row_count[level]):
                shares, totals = credit[group_of[level, i]], out[rows[level, i]]
                for place in range(feature_count):
                    totals[np.uint64(features[place])] += shares[place]

        if left[node] < 0 or visits[level] == 2 or not row_count[level]:
            if level:
                feature = path_feature[level]
                on_path[node] = False
                uses[feature] -= 1
                feature_count -= uses[feature] == 0
                _toggle(z_failed[feature], z_newly[level], z_fails, -1)
            level -= 1
            continue

        leftwards = visits[level] == 0
        visits[level] += 1
        child, feature = left[node] if leftwards else right[node], owner[column[node]]
        cut, when_missing, category = threshold[node], missing_left[node], category_set[node]
        above, level = level, level + 1
        path[level], path_feature[level], visits[level] = child, feature, 0
        if uses[feature] == 0:
            features[feature_count] = feature
            feature_count += 1
        uses[feature] += 1

        z_passes[:] = 0
        values = z[column[node]]
        for other in range(n_background):
            passes = _goes_left(values[other], cut, when_missing, category, sets) == leftwards
            z_passes[other >> 6] |= np.uint64(passes) << np.uint64(other & 63)
        for word in range(WORDS):
            z_newly[level, word] = partners[0, 0, word] & ~z_passes[word] & ~z_failed[feature, word]
        _toggle(z_failed[feature], z_newly[level], z_fails, 1)

        # Each group splits into the rows that pass and those that fail. -1: unseen; -2: dropped.
        becomes[: 2 * group_count[above]] = -1
        values, stamps = x[column[node]], failed_at[feature]
        kept = groups = 0
        for i in range(row_count[above]):
            row, group = rows[above, i], group_of[above, i]
            earlier = on_path[stamps[row]]
            fails = (
                _goes_left(values[row], cut, when_missing, category, sets) != leftwards
            ) & ~earlier
            stamps[row] = child if fails else stamps[row]
            slot = np.uint64(2 * group + fails)
            if becomes[slot] == -1:
                anyone = np.uint64(0)
                for word in range(WORDS):
                    bits = partners[above, group, word]
                    partners[level, groups, word] = (
                        bits & ~z_failed[feature, word] if fails | earlier else bits
                    )
                    anyone |= partners[level, groups, word]
                x_fails[level, groups], member[level, groups] = x_fails[above, group] + fails, row
                becomes[slot] = groups if anyone else -2
                groups += anyone != 0
            rows[level, kept], group_of[level, kept] = row, becomes[slot]
            kept += becomes[slot] >= 0
        row_count[level], group_count[level] = kept, groups
        on_path[child] = True


@_compile
def _toggle(failed: Ints, newly: Ints, counts: Ints, step: int) -> None:
    """Record, or take back, the background rows that first fail on a feature at one node."""
    for word in range(WORDS):
        bits = newly[word]
        failed[word] ^= bits
        while bits:
            counts[64 * word + _lowest_bit(bits)] += step
            bits &= bits - _ONE
