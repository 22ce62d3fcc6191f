"""Run as a program, this puts the tree kernels in Numba's cache, so that no user waits for them."""

import numpy as np
import pandas as pd

from shapdash.explain.shap import shap_values
from shapdash.explain.training import train

if __name__ == "__main__":
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)), columns=["a", "b", "y"])
    forest = train(data, "y", ["a", "b"])
    shap_values(forest.model, forest.rows, forest.background)
    boosted = train(data.assign(y=data["y"] > 0), "y", ["a", "b"], "boosting")
    shap_values(boosted.model, boosted.rows, boosted.background, scale="probability")
