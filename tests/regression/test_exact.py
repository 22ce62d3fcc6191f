import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes

import shapdash as sd
from shapdash.regression import exact
from tests.oracles import brute_shapley, correlated, refit_r2


def assert_matches_refitting(data, tolerance=1e-10):
    result = sd.attribute_r2(data, "y", data.columns.drop("y"))
    expected = brute_shapley(data.columns.drop("y"), lambda s: refit_r2(data, "y", s))
    assert result.exact
    assert result.table["shapley"].to_dict() == pytest.approx(expected, abs=tolerance)
    assert result.r2 == pytest.approx(sum(expected.values()), abs=tolerance)
    return result


@pytest.fixture(params=["numpy", "compiled"])
def engine(request, monkeypatch):
    if request.param == "compiled":
        monkeypatch.setattr(exact, "WORTH_COMPILING", 0)


@given(st.integers(1, 6), st.integers(0, 10**6))
def test_agrees_with_refitting_every_subset(engine, predictors, seed):
    result = assert_matches_refitting(correlated(25, predictors, seed))
    assert result.table["net_effect"].sum() == pytest.approx(result.r2)
    assert result.table["relative_weight"].sum() == pytest.approx(result.r2)


def test_diabetes_matches_relaimpo():
    """Figures from relaimpo 2.2-7, calc.relimp(rela=FALSE)."""
    result = sd.attribute_r2(load_diabetes(as_frame=True, scaled=False).frame, "target")
    assert result.r2 == pytest.approx(0.517748422220351, abs=1e-12)
    assert result.table.loc["bmi"].tolist() == pytest.approx(
        [
            0.151673443898921,
            0.188309167589409,
            0.34392376022538,
            0.0683070685753266,
            0.156077497240141,
        ]
    )
    assert result.table.loc["s1"].tolist() == pytest.approx(
        [
            0.0168087847499154,
            -0.10374546661288,
            0.0449535324555654,
            0.00404421570660526,
            0.0154270601572839,
        ]
    )


@pytest.mark.parametrize("position", [0, 2, 4])
def test_duplicate_constant_and_summed_columns(engine, position):
    data = correlated(40, 4)
    data.insert(position, "twin", 3 * data["x1"] + 1000)
    data.insert(position, "constant", 0.1)
    data.insert(position, "sum", data["x0"] + data["x2"])
    table = assert_matches_refitting(data).table
    assert table.loc["twin"].tolist() == pytest.approx(table.loc["x1"].tolist(), abs=1e-10)
    assert table.loc["constant"].abs().max() < 1e-14


@pytest.mark.parametrize("gap", [1e-3, 1e-5, 1e-7])
def test_a_target_hidden_in_the_gap_between_near_twins(engine, gap):
    data = correlated(60, 4)
    hidden = np.random.default_rng(1).normal(size=60)
    data.insert(2, "near", data["x0"] + gap * hidden)
    assert_matches_refitting(data.assign(y=data["y"] + 5 * hidden), tolerance=1e-14 / gap)


@pytest.mark.parametrize("scale", [1e8, 1e-8, 1e200, 1e-200])
def test_units_do_not_matter(scale):
    data = correlated(50, 4)
    scaled = data.assign(x0=data["x0"] * scale, x1=data["x1"] / scale, y=data["y"] * scale)
    pd.testing.assert_frame_equal(
        sd.attribute_r2(scaled, "y", data.columns[:4]).table,
        sd.attribute_r2(data, "y").table,
        atol=1e-12,
    )


def test_a_perfect_fit(engine):
    data = correlated(30, 3)
    assert assert_matches_refitting(data.assign(y=data["x0"] - data["x1"])).r2 == pytest.approx(1)


def test_independent_blocks_keep_their_own_values_in_a_large_problem(engine):
    """Orthogonal blocks make the game a sum of small games, which brute force can solve."""
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(80, 21))
    axes = np.linalg.qr(noise - noise.mean(axis=0))[0]
    blocks = [axes[:, i : i + 5] @ rng.normal(size=(5, 5)) for i in range(0, 20, 5)]
    data = pd.DataFrame(np.hstack(blocks)).add_prefix("x").assign(y=axes @ rng.normal(size=21))
    expected = {}
    for i in range(0, 20, 5):
        expected |= brute_shapley(data.columns[i : i + 5], lambda s: refit_r2(data, "y", s))
    result = sd.attribute_r2(data, "y", rng.permutation(data.columns[:20]).tolist())
    assert result.table["shapley"].to_dict() == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("singles", [1, 4])
def test_categories_groups_controls_and_weights_together(engine, singles):
    rng = np.random.default_rng(0)
    data = correlated(120, 3 + singles).assign(
        code=rng.integers(1, 5, 120), w=rng.uniform(0.2, 3, 120)
    )
    data["y"] += data["code"] % 2
    result = sd.attribute_r2(
        data, "y", categorical=["code"], groups={"pair": ["x1", "x2"]}, controls=["x0"], weights="w"
    )
    data["code"] = data["code"].astype(str)

    def value(players):
        return refit_r2(data, "y", {"x0", *players, *["x1", "x2"] * ("pair" in players)}, "w")

    players = set(result.table.index)
    assert result.table["shapley"].to_dict() == pytest.approx(brute_shapley(players, value))
    assert result.controls_r2 == pytest.approx(value(set()))
    for player, row in result.table.iterrows():
        assert row["alone"] == pytest.approx(value({player}) - value(set()))
        assert row["last"] == pytest.approx(value(players) - value(players - {player}))
    totals = result.percentages[["shapley", "net_effect", "relative_weight"]].sum()
    assert totals.tolist() == pytest.approx([100] * 3)


def test_small_problems_load_no_compiler_and_no_interface():
    script = (
        "import sys, shapdash as sd; from tests.oracles import correlated;"
        "sd.attribute_r2(correlated(99, 10), 'y', bootstrap=1000);"
        "sd.attribute_r2(correlated(99, 18), 'y');"
        "print(sorted({'numba', 'streamlit', 'plotly'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
