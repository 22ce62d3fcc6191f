"""Pairwise correlations, percentage intervals and differences between segments."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.regression import bootstrap, logistic
from shapdash.regression.draws import resample_counts
from shapdash.regression.linear import LinearFit
from tests.oracles import brute_shapley, correlated
from tests.surveys import waves


def with_gaps(data, share=0.15):
    return data.mask(np.random.default_rng(1).random(data.shape) < share)


def from_correlations(matrix, players, controls=()):
    values, place = matrix.to_numpy(), matrix.columns.get_loc

    def r2(chosen):
        names = [*controls, *(name for player in chosen for name in players[player])]
        places = np.array([*map(place, names)], int)
        links = values[places, place("y")]
        return links @ np.linalg.solve(values[np.ix_(places, places)], links)

    return list(brute_shapley(players, r2).values())


def pairwise(data, **options):
    return sd.attribute_r2(data, "y", missing="pairwise", **options)


def test_pairwise_weights_are_repeated_rows_in_dataframe_corr():
    data = with_gaps(correlated(200, 5))
    times = np.random.default_rng(0).integers(0, 4, 200)
    players = {"x1": ["x1"], "G": ["x2", "x3"], "x4": ["x4"]}
    expected = from_correlations(data.loc[data.index.repeat(times)].corr(), players, ["x0"])
    result = pairwise(data.assign(w=times), weights="w", controls="x0", groups={"G": players["G"]})
    assert result.table["shapley"].tolist() == pytest.approx(expected)


def test_pairwise_resamples_are_refits_of_the_resampled_rows():
    data = with_gaps(correlated(150, 3)).dropna(thresh=2)
    data = data.assign(x2=data["x2"].mask(np.arange(len(data)) % 5 < 3)).dropna(thresh=2)
    result = pairwise(data, bootstrap=20, seed=2)
    for number in (0, 19):
        rows = data.loc[data.index.repeat(resample_counts((2, 1, number), len(data)))]
        shares = np.array(from_correlations(rows.corr(), {n: [n] for n in ("x0", "x1", "x2")}))
        assert result.resampled.loc[number].tolist() == pytest.approx(100 * shares / shares.sum())


def test_a_pairwise_category_is_near_the_truth_whichever_level_comes_first():
    data = correlated(4000, 3)
    data["x0"] = pd.qcut(data["x0"], 4, list("abcd")).astype(str)
    gappy = with_gaps(data)
    found = pairwise(gappy).table
    assert pairwise(gappy.sort_values("x0")).table.to_numpy() == pytest.approx(found.to_numpy())
    truth = sd.attribute_r2(data, "y").table["shapley"]
    assert found["shapley"].tolist() == pytest.approx(truth.tolist(), abs=0.015)


def test_contradicting_correlations_are_repaired_and_one_with_the_target_is_needed():
    z, none = np.random.default_rng(0).normal(size=50), np.full(50, np.nan)
    data = pd.DataFrame({"a": [*z, *z, *none], "b": [*z, *none, *z], "y": [*none, *z, *-z]})
    result = pairwise(data, predictors=["a", "b"], bootstrap=20)
    assert "was repaired: the largest change" in result.warnings[0] and result.r2 < 0.9
    with pytest.raises(sd.InputError, match="“b” and “y” together"):
        pairwise(data[:100], predictors=["a", "b"])
    with pytest.raises(sd.InputError, match="needs whole rows"):
        pairwise(data, predictors=["a", "b"], model="logistic")


def test_percentage_intervals_divide_by_each_resamples_own_r2():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(300, 2))).add_prefix("x")
    data["x1"] += 0.6 * data["x0"]
    data["y"] = data["x0"] + 1.2 * rng.normal(size=300)
    corrs = (data.sample(frac=1, replace=True, random_state=rng).corr() for _ in range(300))
    shares = np.array([from_correlations(c, {"x0": ["x0"], "x1": ["x1"]}) for c in corrs], float)
    expected = np.quantile(100 * shares[:, 0] / shares.sum(axis=1), [0.025, 0.975])
    found = sd.attribute_r2(data, "y", bootstrap=1000).percentages.loc["x0", ["low", "high"]]
    assert found.tolist() == pytest.approx(expected, abs=1.5)


def test_differences_are_against_all_other_rows_and_find_swapped_slopes():
    data = waves([500, 400, 400], [0.5, 0.2, 0.3], np.random.default_rng(0))
    data.loc[data["wave"] == 0, ["x0", "x1"]] = data.loc[data["wave"] == 0, ["x1", "x0"]].to_numpy()
    found = sd.attribute_r2(data, "y", segment="wave", bootstrap=200).differences
    inside, outside = (
        sd.attribute_r2(rows.drop(columns="wave"), "y").percentages["shapley"]
        for rows in (data[:500], data[500:])
    )
    assert found.loc[0, "difference"].tolist() == pytest.approx((inside - outside).tolist())
    assert found.loc[0, "differs"].tolist() == [True, True, False]
    assert ((found["low"] <= found["difference"]) & (found["difference"] <= found["high"])).all()
    assert sd.attribute_r2(data, "y", segment="wave").differences is None


def test_the_segment_column_as_a_predictor_makes_no_difference():
    data = waves([200] * 3, [0.5, 0.3], np.random.default_rng(1))
    data["y"] += data["wave"]
    result = sd.attribute_r2(data, "y", ["x0", "x1", "wave"], segment="wave", bootstrap=100)
    assert not result.differences.xs("wave", level="player")["differs"].any()


def test_alike_segments_seldom_differ():
    """A rough guard. `python -m benchmarks surveys` measures the rate."""
    rng = np.random.default_rng(0)
    tables = (waves([150, 150], [0.5, 0.3, 0.2, 0.1], rng) for _ in range(40))
    results = (sd.attribute_r2(data, "y", segment="wave", bootstrap=100) for data in tables)
    assert sum(result.differences["differs"].any() for result in results) <= 5


def test_compiled_orders_agree_with_the_plain_ones(monkeypatch):
    data = correlated(120, 6)
    options = {"groups": {"G": ["x1", "x2"]}, "controls": "x5", "bootstrap": 32}
    monkeypatch.setattr(bootstrap, "_EXACT_SECONDS", 0)
    monkeypatch.setattr(LinearFit, "can_be_exact", False)
    compiled = sd.attribute_r2(data, "y", **options).resampled
    monkeypatch.setattr("shapdash.regression.linear._WORTH_LANES", 99)
    plain = sd.attribute_r2(data, "y", **options).resampled
    assert compiled.to_numpy() == pytest.approx(plain.to_numpy())


@pytest.mark.parametrize("cut", ["noisy", "separated"])
def test_sampled_logistic_shares_lie_within_their_errors(monkeypatch, cut):
    data = correlated(200, 10).assign(twin=lambda d: d["x0"], flat=1)
    data["y"] = (data["y"] if cut == "noisy" else data["x3"] + data["x4"]) > 0
    options = {
        "model": "logistic",
        "controls": "x9",
        "groups": {"G": ["x1", "x2", "x5", "x6", "x7"]},
    }
    exact = sd.attribute_r2(data, "y", **options).table["shapley"]
    monkeypatch.setattr(logistic.LogisticFit, "can_be_exact", False)
    found = sd.attribute_r2(data, "y", tolerance=0.01, **options).table
    assert np.linalg.norm(found["shapley"] - exact) < 3 * np.linalg.norm(found["std_error"]) < 0.03
    assert found["shapley"].sum() == pytest.approx(exact.sum()) and found["shapley"].min() >= 0
