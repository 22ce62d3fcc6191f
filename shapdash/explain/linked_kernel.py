"""One tree's output for many coalitions at once, for a row and each background row."""

from typing import Any

import numpy as np

from shapdash.arrays import Bools, Floats, Ints
from shapdash.compiling import kernel
from shapdash.explain.tree_kernel import depth_of, fails_test


@kernel()
def add_coalitions(
    tree: Any, owner: Ints, x: Floats, z: Floats, present: Bools, out: Floats
) -> None:
    """Add to `out[background row, coalition]`, given `present[feature, coalition]`.

    Where the two rows go the same way, so does every coalition. Where they part, the coalitions
    with that feature follow x and the rest follow z, so only a few leaves are ever reached.
    """
    left, right, column, threshold, missing_left, category_set, value, sets = tree
    levels, count = depth_of(left, right) + 2, present.shape[1]
    here = np.ones((levels, count), np.bool_)
    parted_on, follows_x = np.zeros(levels, np.int64), np.zeros(levels, np.bool_)
    waiting = np.zeros((4, 2 * levels), np.int64)  # a stack of branches; side 1 follows x
    nodes, depths, features, sides = waiting[0], waiting[1], waiting[2], waiting[3]
    for other in range(len(z)):
        nodes[0], depths[0], top = 0, 0, 1
        while top:
            top -= 1
            node, level, feature, with_x = nodes[top], depths[top], features[top], sides[top]
            if level:
                parted_on[level], follows_x[level] = feature, with_x == 1
                above, mine, has = here[level - 1], here[level], present[feature]
                for i in range(count):
                    mine[i] = above[i] & (has[i] == (with_x == 1))
            while left[node] >= 0:
                test = threshold[node], missing_left[node], category_set[node], True
                x_goes = right[node] if fails_test(x[column[node]], test, sets) else left[node]
                z_goes = (
                    right[node] if fails_test(z[other, column[node]], test, sets) else left[node]
                )
                feature = owner[column[node]]
                for earlier in range(1, level + 1):
                    if parted_on[earlier] == feature:
                        x_goes = z_goes = x_goes if follows_x[earlier] else z_goes
                if x_goes != z_goes:
                    nodes[top], nodes[top + 1] = z_goes, x_goes
                    depths[top] = depths[top + 1] = level + 1
                    features[top] = features[top + 1] = feature
                    sides[top], sides[top + 1] = 0, 1
                    top += 2
                    break
                node = x_goes
            if left[node] < 0:
                sums, mine, leaf = out[other], here[level], value[node]
                for i in range(count):
                    sums[i] += leaf * mine[i]
