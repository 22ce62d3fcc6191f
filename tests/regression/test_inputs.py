import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd
from tests.oracles import correlated, refit_r2

DATA = correlated(60, 3)


def said(result):
    return " ".join(result.notes)


def test_rows_with_gaps_are_dropped_once_and_counted():
    data = DATA.copy()
    data.loc[:9, "x0"], data.loc[8:12, "x1"], data.loc[20, "y"] = np.nan, np.nan, np.inf
    before = data.copy()
    result = sd.attribute_r2(data, "y", missing="drop")
    assert result.n_rows == 46
    assert "14 of 60 rows" in result.warnings[0]
    assert result.gaps.T.to_dict("list") == {"x0": [10, 8], "x1": [5, 3], "y": [1, 1]}
    assert_frame_equal(result.table, sd.attribute_r2(data.drop([*range(13), 20]), "y").table)
    assert_frame_equal(data, before)


def test_filling_uses_means_and_modes_but_never_invents_a_target():
    data = DATA.assign(kind=["a", "b", "b", "c"] * 15)
    data.loc[:4, ["x0", "kind"]], data.loc[59, "y"] = np.nan, np.nan
    before = data.copy()
    result = sd.attribute_r2(data, "y", missing="fill")
    filled = data[:59].fillna({"x0": data["x0"][:59].mean(), "kind": "b"})
    assert_frame_equal(result.table, sd.attribute_r2(filled, "y").table)
    assert "filled" in said(result)
    assert_frame_equal(data, before)


def test_whole_weights_act_like_repeated_rows():
    times = np.arange(60) % 4
    weighted = sd.attribute_r2(DATA.assign(w=times), "y", weights="w")
    assert_frame_equal(
        weighted.table, sd.attribute_r2(DATA.loc[DATA.index.repeat(times)], "y").table
    )
    assert weighted.n_rows == 45


def test_default_predictors_leave_out_what_cannot_be_one():
    rng = np.random.default_rng(0)
    useless = {
        "n": np.arange(1, 61),
        "CustomerID": rng.permutation(60) + 5000,
        "email": [f"p{i}@example.org" for i in range(60)],
        "when": [f"{i % 28 + 1}/03/2024" for i in range(60)],
        "spelt": [f"{i % 3 + 1} Mar 2024" for i in range(60)],
        "stamp": pd.date_range("2024-01-01", periods=60),
        "comment": [f"it was fine on visit {i // 1.2}" for i in range(60)],
        "blank": np.nan,
    }
    useful = {
        "Year": np.arange(1950, 2010),
        "Number of staff": rng.permutation(900)[:60],
        "month": ["May", "June", "July"] * 20,
        "Sales to date": rng.integers(21_000, 50_000, 60),
        "market": ["Market 10", "Decor 200"] * 30,
        "member": [True, True, False, False] * 15,
    }
    result = sd.attribute_r2(DATA.assign(**useless, **useful), "y")
    assert list(result.table.index) == ["x0", "x1", "x2", *useful]
    assert all(f"“{name}” is left out" in said(result) for name in useless)


def test_measures_do_not_depend_on_which_category_comes_first():
    data = DATA.assign(kind=np.random.default_rng(0).choice(list("abcd"), 60))
    first, second = sd.attribute_r2(data, "y"), sd.attribute_r2(data.sort_values("kind"), "y")
    assert_frame_equal(first.table, second.table)
    assert_frame_equal(first.details, second.details)
    assert_frame_equal(first.correlations, second.correlations)


def test_details_agree_with_their_definitions():
    result = sd.attribute_r2(DATA, "y")
    x = DATA.drop(columns="y")
    beta = np.linalg.solve(x.corr(), x.corrwith(DATA["y"]))
    assert result.details["coefficient"].tolist() == pytest.approx(beta)
    assert result.details["direct"].tolist() == pytest.approx(beta**2)
    assert result.details["indirect"].tolist() == pytest.approx(beta * (x.corr() @ beta - beta))
    assert result.details["vif"].tolist() == pytest.approx(np.diag(np.linalg.inv(x.corr())))
    assert result.details["mean"].tolist() == pytest.approx(x.mean().tolist())
    assert_frame_equal(result.correlations, x.corr())
    gains = [
        refit_r2(DATA, "y", {"x0", other}) - refit_r2(DATA, "y", {other}) for other in ("x1", "x2")
    ]
    assert result.gain_by_size.loc["x0", 1] == pytest.approx(np.mean(gains))


def test_directions():
    a, b, c = np.random.default_rng(0).normal(size=(3, 500))
    data = pd.DataFrame({"up": a, "down": b, "suppressor": a + c / 2, "y": 2 * a - b - c / 2})
    assert sd.attribute_r2(data, "y").details["direction"].tolist() == [
        "positive",
        "negative",
        "mixed",
    ]


def test_segments_equal_separate_runs_and_small_ones_are_reported():
    data = DATA.assign(region=["N"] * 30 + ["S"] * 26 + ["W"] * 3 + [None])
    result = sd.attribute_r2(data, "y", segment="region")
    assert list(result.segments) == ["N", "S"]
    assert_frame_equal(result.segments["S"].table, sd.attribute_r2(DATA[30:56], "y").table)
    assert "“W” is left out" in said(result) and "In no segment" in said(result)


@pytest.mark.parametrize(
    ("data", "warning"),
    [
        (correlated(500, 2).assign(y=np.sin(np.arange(500) * 9.0)), "fit is weak"),
        (DATA[:12], "few rows for each predictor"),
        (DATA.assign(leak=DATA["y"].round()), "“leak” is nearly the target itself"),
        (DATA.assign(twin=DATA["x0"]), "“x0” and “twin” can each be worked out"),
    ],
)
def test_warnings(data, warning):
    assert warning in " ".join(sd.attribute_r2(data, "y", data.columns.drop("y")).warnings)
    assert sd.attribute_r2(DATA, "y").warnings == ()


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (DATA[:4], {}, "Too few rows: 4 complete rows"),
        (DATA.assign(x0=np.nan), {"predictors": ["x0"]}, "missing or infinite value in “x0”"),
        (DATA.assign(y=3.0), {}, "“y” is constant"),
        (DATA.assign(y=list("abc") * 20), {}, "3 different values"),
        (DATA, {"model": "logistic"}, "exactly two values"),
        (DATA, {"predictors": ["x00"]}, "Did you mean “x0”"),
        (DATA, {"predictors": ["x0", "y"]}, "is the target"),
        (DATA, {"predictors": []}, "no predictors"),
        (DATA, {"weights": "x0"}, "cannot be negative"),
        (DATA, {"groups": {"a": ["x0"], "b": ["x0"]}}, "both the groups"),
        (DATA, {"groups": {"x1": ["x0"]}}, "name of a predictor"),
        (DATA, {"groups": {"a": ["x0"]}, "controls": ["x0"]}, "both a control and in a group"),
        (DATA, {"segment": "x0"}, "at most 30 segments"),
        (DATA, {"bootstrap": -1}, "resamples"),
        (DATA, {"tolerance": 0}, "tolerance"),
        (DATA, {"model": "probit"}, "linear"),
        (DATA.assign(d=pd.Timestamp(0)), {"predictors": ["d"]}, "holds dates"),
        (correlated(5, 501), {"predictors": [f"x{i}" for i in range(501)]}, "limit is 500"),
        (DATA.set_axis(["a", "a", "b", "y"], axis=1), {}, "More than one column"),
    ],
)
def test_bad_input_names_the_cause(data, options, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.attribute_r2(data, "y", **options)
