"""Logistic fits, sampled orders and the bootstrap."""

import joblib
import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.optimize import minimize

import shapdash as sd
from shapdash.regression import bootstrap, linear, logistic
from shapdash.regression.draws import resample_counts
from tests.oracles import brute_shapley, correlated, model_matrix


def binary(rows, predictors, seed=0):
    data = correlated(rows, predictors, seed)
    return data.assign(y=np.where(data["y"] > 0.5, "yes", "no"))


def mcfadden(data, columns):
    sign, weights = np.where(data["y"] == "yes", 1, -1), data.get("w", 1.0)

    def least_loss(x):
        x = np.column_stack([np.ones(len(data)), x])
        fit = minimize(
            lambda b: np.mean(weights * np.logaddexp(0, -sign * (x @ b))),
            np.zeros(x.shape[1]),
            tol=1e-9,
        )
        return fit.fun

    return 1 - least_loss(model_matrix(data, columns)) / least_loss(model_matrix(data, ()))


def test_logistic_agrees_with_a_general_optimiser():
    rng = np.random.default_rng(0)
    data = binary(150, 3).assign(kind=rng.choice(list("abc"), 150), w=rng.uniform(0.3, 2, 150))
    data["twin"] = data["x1"]
    result = sd.attribute_r2(data, "y", model="logistic", weights="w", controls=["x0"])
    expected = brute_shapley(result.table.index, lambda s: mcfadden(data, {"x0", *s}))
    assert result.table["shapley"].to_dict() == pytest.approx(expected, abs=1e-8)
    assert result.table["net_effect"].isna().all()
    assert "separation" not in " ".join(result.notes)


def test_perfect_and_partial_separation_get_a_note():
    data = binary(80, 2)
    perfect = sd.attribute_r2(data.assign(y=data["x0"] > 0), "y", ["x0", "x1"], model="logistic")
    assert perfect.r2 == pytest.approx(1) == perfect.table["shapley"].sum()
    tell = (data["y"] == "yes") & (data.index < 20)
    partial = sd.attribute_r2(data.assign(tell=tell), "y", model="logistic")
    assert partial.r2 < 0.9
    assert all("separation" in " ".join(result.warnings) for result in (perfect, partial))


@pytest.mark.parametrize("awkward", [False, True])
def test_sampled_values_lie_within_their_standard_errors(monkeypatch, awkward):
    data = correlated(200, 12)
    if awkward:
        data = data.assign(twin=data["x0"], kind=list("abcd") * 50)
    exact = sd.attribute_r2(data, "y")
    monkeypatch.setattr(linear, "EXACT_PLAYERS", 0)
    scores = []
    for seed in range(12):
        result = sd.attribute_r2(data, "y", tolerance=3e-3, seed=seed)
        table = result.table
        assert not result.exact and np.linalg.norm(table["std_error"]) <= 3e-3
        assert table["shapley"].sum() == pytest.approx(exact.r2)
        assert_frame_equal(table[["alone", "last"]], exact.table[["alone", "last"]], atol=1e-9)
        scores += ((table["shapley"] - exact.table["shapley"]) / table["std_error"]).tolist()
    assert 0.75 < np.sqrt(np.mean(np.square(scores))) < 1.3


def test_sampled_logistic(monkeypatch):
    data = binary(150, 6)
    exact = sd.attribute_r2(data, "y", model="logistic").table
    monkeypatch.setattr(logistic.LogisticFit, "can_be_exact", False)
    table = sd.attribute_r2(data, "y", model="logistic", tolerance=0.004).table
    assert ((table["shapley"] - exact["shapley"]).abs() < 4 * table["std_error"]).all()


def test_wide_problems_sample_and_report_progress():
    seen = []
    result = sd.attribute_r2(correlated(400, 60), "y", bootstrap=20, progress=seen.append)
    assert not result.exact and seen == sorted(seen) and seen[-1] == 1
    assert result.table["shapley"].between(result.table["low"], result.table["high"]).all()


@pytest.mark.parametrize("model", ["linear", "logistic"])
def test_each_resample_equals_an_analysis_of_those_rows(monkeypatch, model):
    data = (binary if model == "logistic" else correlated)(60, 3)
    data = data.assign(kind=["a", "b"] * 29 + ["rare"] * 2, w=np.linspace(1, 2, 60))
    options = {"model": model, "weights": "w", "controls": ["x0"]}
    seen = []
    interval = bootstrap._interval
    monkeypatch.setattr(bootstrap, "_interval", lambda *a: seen.append(a[0]) or interval(*a))
    sd.attribute_r2(data, "y", bootstrap=15, seed=3, **options)
    for number, shares in enumerate(seen[0]):
        rows = data.index.repeat(resample_counts((3, 1, number), 60))
        expected = sd.attribute_r2(data.loc[rows], "y", ["kind", "x1", "x2"], **options)
        assert shares == pytest.approx(expected.table["shapley"].to_numpy(), abs=1e-7)


def test_outranking_tells_a_clear_lead_from_a_tie():
    data = correlated(300, 3)
    data = data.assign(y=3 * data["x0"] + data["y"] / 4, twin=data["x0"])
    outranks = sd.attribute_r2(data, "y", data.columns.drop("y"), bootstrap=200).outranks
    assert (outranks.loc["x0", "x1"], outranks.loc["x0", "twin"]) == (1, 0.5)
    assert np.allclose(outranks + outranks.T, 1)


def everything_at_once():
    data = binary(240, 10).assign(region=["N", "S"] * 120)
    few = data[["x0", "x1", "x2", "y"]]
    runs = [
        sd.attribute_r2(data, "y", bootstrap=300, segment="region"),
        sd.attribute_r2(data, "y", model="logistic"),
        sd.attribute_r2(few, "y", model="logistic", bootstrap=10),
        sd.attribute_r2(correlated(150, 60), "y"),
    ]
    return [result.table for result in (*runs, *runs[0].segments.values())]


def test_results_do_not_depend_on_workers_or_backend():
    from distributed import Client  # slow to load, so not in every worker

    with joblib.parallel_config(n_jobs=1):
        expected = everything_at_once()
    with joblib.parallel_config(n_jobs=5):
        threaded = everything_at_once()
    cluster = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster as client, joblib.parallel_config(backend="dask"):
        distributed = everything_at_once()
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 4
    for one, many, remote in zip(expected, threaded, distributed, strict=True):
        assert_frame_equal(one, many, check_exact=True)
        assert_frame_equal(one, remote, atol=1e-12)
