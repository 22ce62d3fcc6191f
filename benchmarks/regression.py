"""The split of R², beside pingouin, ls-spa and a statsmodels loop."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pingouin
import statsmodels.api as sm
from ls_spa import ls_spa
from threadpoolctl import threadpool_limits

import shapdash as sd
from benchmarks.measure import Row, faster, peak_megabytes, timed, under
from shapdash.games.subsets import membership, shapley_values
from tests.oracles import correlated


def _pingouin(data: pd.DataFrame) -> float:
    with threadpool_limits(1):
        seconds, fit = timed(
            lambda: pingouin.linear_regression(data.drop(columns="y"), data["y"], relimp=True)
        )
    np.testing.assert_allclose(
        fit["relimp"][1:], sd.attribute_r2(data, "y").table["shapley"], atol=1e-9
    )
    return seconds


def run() -> Iterator[Row]:
    wide, small = correlated(1000, 30), correlated(1000, 10)
    ours = timed(lambda: sd.attribute_r2(wide, "y"))[0]
    yield faster(
        "R², exact, 30 predictors",
        ours,
        "pingouin, 16 predictors",
        _pingouin(correlated(1000, 16)),
        1,
    )
    code = "import shapdash, tests.oracles as o; shapdash.attribute_r2(o.correlated(1000, 30), 'y')"
    yield under("… its peak memory", peak_megabytes(code), 500, "MB")
    ours = timed(lambda: sd.attribute_r2(small, "y", bootstrap=1000))[0]
    yield faster(
        "1,000 resamples, 10 predictors, 1,000 rows",
        ours,
        "10 pingouin fits",
        10 * _pingouin(small),
        1,
    )
    yield _sampled()
    yield _logistic(small.assign(y=(small["y"] > 0).astype(int)))


def _sampled() -> Row:
    """ls-spa gets the fewest orders with which its true error is no larger than ours."""
    data = correlated(100_000, 100)
    truth = sd.attribute_r2(data, "y", tolerance=3e-5, seed=1).table["shapley"].to_numpy()
    ours, result = timed(lambda: sd.attribute_r2(data, "y"))
    error = np.linalg.norm(result.table["shapley"] - truth)
    centred = (data - data.mean()).to_numpy()
    x, y = np.ascontiguousarray(centred[:, :-1]), centred[:, -1]
    with threadpool_limits(1):
        for orders in 2 ** np.arange(6, 15):
            options = {
                "max_samples": int(orders),
                "batch_size": int(min(orders, 256)),
                "tolerance": 0.0,
                "perms": "argsort",
            }
            theirs, found = timed(lambda o=options: ls_spa(x, x, y, y, **o), budget=0.3)
            if (reached := np.linalg.norm(found.attribution - truth)) <= error:
                break
    job = f"R², 100 predictors, 100,000 rows, error {error:.1g}"
    return faster(job, ours, f"ls-spa, error {reached:.1g}", theirs, 10)


def _logistic(data: pd.DataFrame) -> Row:
    x, y = sm.add_constant(data.drop(columns="y").to_numpy()), data["y"].to_numpy()

    def loop() -> np.ndarray:
        fits = np.array(
            [sm.Logit(y, x[:, [True, *used]]).fit(disp=0).llf for used in membership(10)]
        )
        return shapley_values(1 - fits / fits[0])

    with threadpool_limits(1):
        theirs, expected = timed(loop)
    ours, result = timed(lambda: sd.attribute_r2(data, "y", model="logistic"))
    np.testing.assert_allclose(result.table["shapley"], expected, atol=1e-8)
    return faster("Logistic, 10 predictors, 1,000 rows", ours, "statsmodels loop", theirs, 5)
