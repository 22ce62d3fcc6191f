"""`quick_shapley` for many well-conditioned resamples at once, compiled."""

import numpy as np

from shapdash.arrays import Floats, Ints
from shapdash.compiling import kernel


@kernel(fastmath={"contract"})
def mean_gains(products: Floats, starts: Ints, orders: Ints) -> Floats:
    """What `Orders.gains` gives, averaged over places and summed over orders: [player, lane].

    `products[column, column, lane]` has the target last, and `starts` each player's first column
    and then the target's. Once some columns are swept into the model, a column's entry beside
    the target, squared and over its diagonal, is what it would gain by joining or lose by leaving.
    """
    size, _, lanes = products.shape
    players, target = len(starts) - 1, size - 1
    sums = np.zeros((players, lanes))
    row, scaled = np.empty((size, lanes)), np.empty((size, lanes))
    for order in orders:
        swept = products.copy()
        for place in range(players + 1):
            for player in range(players):
                j = starts[player]
                # For the player who has just joined, leaving is the same step again.
                if starts[player + 1] == j + 1 and (place == 0 or player != order[place - 1]):
                    for lane in range(lanes):
                        gain = swept[j, target, lane] ** 2 / abs(swept[j, j, lane])
                        sums[player, lane] += gain / players
            if place == players:
                break
            joining = order[place]
            is_wide = starts[joining + 1] > starts[joining] + 1
            for k in range(starts[joining], starts[joining + 1]):
                for j in range(size):
                    for lane in range(lanes):
                        row[j, lane] = swept[min(j, k), max(j, k), lane]
                        scaled[j, lane] = row[j, lane] / swept[k, k, lane]
                for i in range(target):
                    for j in range(i, size):
                        for lane in range(lanes):
                            swept[i, j, lane] -= row[i, lane] * scaled[j, lane]
                for j in range(size):
                    for lane in range(lanes):
                        swept[min(j, k), max(j, k), lane] = scaled[j, lane]
                for lane in range(lanes):
                    swept[k, k, lane] = -1.0 / row[k, lane]
                    sums[joining, lane] += row[target, lane] * scaled[target, lane] * is_wide
    return sums
