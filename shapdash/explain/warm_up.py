"""Run as a program, this puts the tree kernels in Numba's cache, so that no user waits for them."""

import numpy as np
import pandas as pd

from shapdash.explain.training import train

if __name__ == "__main__":
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "y"])
    train(data, "y", ["a", "b"]).explain()
    train(data.assign(y=data["y"] > 0), "y", ["a", "b"], "boosting").explain(scale="probability")
