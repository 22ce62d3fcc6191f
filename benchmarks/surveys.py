"""Survey work beside plain loops, and how often its doubts and tests cry wolf."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

import shapdash as sd
from benchmarks.measure import Row, faster, timed
from tests.oracles import correlated
from tests.surveys import ratings, waves

_LOGISTIC_PAIRS = 50
"""How many random orders, each with its reverse, the statsmodels loop is timed on."""
_RESAMPLE_PAIRS = 64
"""The fewest, in powers of two, with which the NumPy loop's intervals agree with ours."""
_NULL_WAVES = (
    ((400, 400), (0.5, 0.3, 0.2, 0.1)),
    ((60, 600), (0.5, 0.3, 0.2, 0)),
    ((80, 80, 80, 80), (0.4, 0.4, 0.3, 0.3)),
)
_TRIALS = 500


def _logistic_gains(x: np.ndarray, y: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Find what each predictor adds to McFadden's R², when they enter in this order."""
    columns = sm.add_constant(x[:, order])
    fits = np.array(
        [sm.Logit(y, columns[:, : used + 1]).fit(disp=0).llf for used in range(len(order) + 1)]
    )
    return np.diff(1 - fits / fits[0])[np.argsort(order)]


def _logistic() -> Row:
    """Time a few orders in statsmodels, and scale that to as many as would reach our error."""
    data = correlated(5000, 20)
    data["y"] = (data["y"] > 0).astype(int)
    ours, result = timed(lambda: sd.attribute_r2(data, "y", model="logistic"))
    error = np.linalg.norm(result.table["std_error"])

    x, y = data.drop(columns="y").to_numpy(), data["y"].to_numpy()
    rng, estimates, seconds = np.random.default_rng(0), [], []
    with threadpool_limits(1):
        for _ in range(_LOGISTIC_PAIRS):
            order, start = rng.permutation(x.shape[1]), time.perf_counter()
            both = _logistic_gains(x, y, order) + _logistic_gains(x, y, order[::-1])
            seconds.append(time.perf_counter() - start)
            estimates.append(both / 2)
    their_error = np.sqrt(np.var(estimates, axis=0, ddof=1).sum() / _LOGISTIC_PAIRS)
    distance = np.linalg.norm(np.mean(estimates, axis=0) - result.table["shapley"])
    assert distance < 3 * np.hypot(error, their_error)

    pairs_needed = _LOGISTIC_PAIRS * (their_error / error) ** 2
    job = f"Logistic, 20 predictors, 5,000 rows, error {error:.1g}"
    peer = f"statsmodels loop, scaled from {_LOGISTIC_PAIRS / pairs_needed:.1%}"
    return faster(job, ours, peer, min(seconds) * pairs_needed, 10)


def _plain_interval_widths(data: pd.DataFrame, resamples: int) -> np.ndarray:
    """Bootstrap the shares of R² in NumPy. The target is the last column."""
    rng, values = np.random.default_rng(0), np.ascontiguousarray(data)
    rows, predictors = len(values), values.shape[1] - 1
    forward = [rng.permutation(predictors) for _ in range(_RESAMPLE_PAIRS)]
    orders = forward + [order[::-1] for order in forward]
    shares = np.zeros((resamples, predictors))
    for resample in range(resamples):
        correlations = np.corrcoef(values[rng.integers(rows, size=rows)], rowvar=False)
        for order in orders:
            # The factor's last row, squared, is what each predictor adds to R² as it enters.
            places = [*order, predictors]
            factor = np.linalg.cholesky(correlations[np.ix_(places, places)])
            shares[resample, order] += factor[-1, :-1] ** 2 / len(orders)
    low, high = np.quantile(shares, [0.025, 0.975], axis=0)
    return high - low


def _resamples() -> Iterator[Row]:
    data = correlated(50_000, 25)
    complete, result = timed(lambda: sd.attribute_r2(data, "y", bootstrap=1000))
    with threadpool_limits(1):
        theirs, expected = timed(lambda: _plain_interval_widths(data, 1000))
    widths = result.table["high"] - result.table["low"]
    # Loosely, since the two draw different resamples and orders.
    assert np.linalg.norm(widths - expected) < 0.15 * np.linalg.norm(widths)
    yield faster("1,000 resamples, 25 predictors, 50,000 rows", complete, "NumPy loop", theirs, 3)
    for share in (0.1, 0.5):
        gappy = data.mask(np.random.default_rng(0).random(data.shape) < share)
        ours = timed(lambda d=gappy: sd.attribute_r2(d, "y", bootstrap=1000, missing="pairwise"))[0]
        yield faster(f"… pairwise, {share:.0%} of cells empty", ours, "complete", complete, 1 / 4)


def _differs(sizes: tuple[int, ...], slopes: tuple[float, ...], seed: int) -> bool:
    data = waves(sizes, slopes, np.random.default_rng([1, seed]))
    with parallel_config(n_jobs=1):
        result = sd.attribute_r2(data, "y", segment="wave", bootstrap=250, seed=seed)
    return bool(result.differences["differs"].any())


def _doubts_a_code(data: pd.DataFrame) -> bool:
    try:
        return any(note.doubt for note in sd.attribute_r2(data, "y").notes)
    except sd.Question:
        return True


def _rate(job: str, alarms: list[bool], slack: float) -> Row:
    """`slack` is how many standard errors of the simulation it may lie above 5%."""
    rate, allowed = np.mean(alarms), 0.05 + slack * np.sqrt(0.05 * 0.95 / len(alarms))
    return Row(
        job, f"{rate:.1%} of {len(alarms):,}", "", "", f"under {allowed:.1%}", rate < allowed
    )


def run() -> Iterator[Row]:
    yield _logistic()
    yield from _resamples()
    for sizes, slopes in _NULL_WAVES:
        alarms = Parallel(-1)(delayed(_differs)(sizes, slopes, seed) for seed in range(_TRIALS))
        yield _rate(f"False differences, waves of {', '.join(map(str, sizes))} rows", alarms, 2)
    rng = np.random.default_rng(0)
    for is_flat, shape in ((False, "rising"), (True, "flat at both ends")):
        surveys = (ratings(rows, 8, rng, is_flat) for rows in [100, 500, 5000, 20_000] * 125)
        alarms = [_doubts_a_code(data) for data in surveys]
        yield _rate(f"False doubts about an end code, 8 ratings {shape}", alarms, 0)
