"""A gap's parts, against least squares, brute force and SciPy. All data is made up."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from shapdash.errors import InputError
from shapdash.gap.means import group_means
from shapdash.gap.split import split_gap
from shapdash.regression.roles import Roles
from tests.oracles import brute_shapley

DRIVERS = ["age", "hours", "job"]
MISSING = ["drop", "pairwise", "fill"]


def workers(seed=0, rows=240):
    rng = np.random.default_rng(seed)
    second = np.arange(rows) % 3 == 0
    age = rng.normal(40 + 4 * second, 8)
    hours = rng.normal(20 + age / 2 - 3 * second, 4)
    job = np.array(list("abcd"))[rng.integers(3, size=rows) + (rng.random(rows) < 0.5 * second)]
    job[:8] = list("abcd") * 2
    pay = 20 + 0.3 * age + 0.2 * hours + 3 * (job == "c") + second + rng.normal(0, 3, rows)
    columns = {"second": second, "age": age, "hours": hours, "job": job, "pay": pay}
    return pd.DataFrame(columns | {"weight": rng.uniform(0.2, 3, rows)})


def split(data, players=DRIVERS, weights=None, person=None, lists=None, **options):
    players = players if isinstance(players, dict) else {name: [name] for name in players}
    roles = Roles("pay", players, [], frozenset(), weights, None, lists or {}, person)
    options = {"missing": "drop", "in_percent": False, "resamples": 0, "seed": 0} | options
    return split_gap(data, roles, data["second"].to_numpy(), names=("A", "B"), **options)


def coded(data):
    return pd.get_dummies(data[DRIVERS], dtype=float).drop(columns="job_a")


def slopes(data):
    """Of weighted least squares, with a constant for each group."""
    columns, root = coded(data), np.sqrt(data["weight"].to_numpy())
    matrix = np.column_stack([columns, data["second"], ~data["second"]]) * root[:, None]
    return pd.Series(np.linalg.lstsq(matrix, data["pay"] * root)[0][:-2], columns.columns)


def means(data):
    groups = (data[data["second"] == side] for side in (False, True))
    return [coded(own).T @ own["weight"] / own["weight"].sum() for own in groups]


def by_driver(moves):
    return moves.groupby(lambda name: name.split("_")[0]).sum()[DRIVERS]


def test_parts_are_shapley_values_of_moving_the_means():
    data = workers()
    coefficients, (first, second) = slopes(data), means(data)

    def prediction(moved):
        return coefficients @ first.mask([n.split("_")[0] in moved for n in first.index], second)

    result = split(data, weights="weight")
    expected = brute_shapley(DRIVERS, prediction)
    assert_allclose(result.table["shapley"][:-1], [float(expected[name]) for name in DRIVERS])
    assert result.table["shapley"].sum() == pytest.approx(result.means[1] - result.means[0])
    assert result.table[["low", "high"]].isna().all(axis=None)
    assert result.sizes == (160, 80)
    for side, name in enumerate(["first", "second"]):
        own = slopes(data[data["second"] == side])
        assert_allclose(result.own_coefficients[name][:-1], by_driver(own * (second - first)))
    levels = result.levels.set_index(["driver", "level"])
    assert_allclose(levels.loc[("age", "")], [first["age"], second["age"]])
    assert_allclose(levels.loc[("job", "d")], [first["job_d"], second["job_d"]])
    assert_allclose(levels.loc["job"].sum(), 1)


@settings(max_examples=20, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(MISSING), st.sampled_from([1e-9, 1, 1e12]))
def test_axioms(seed, missing, unit):
    data = workers(seed, 90).assign(same=7.0)
    data.loc[10:20, "job"] = None
    data.loc[15:30, "age"] = np.nan

    def parts(data, players=DRIVERS):
        return split(data, players, "weight", missing=missing).table["shapley"]

    plain = parts(data)
    assert_allclose(parts(data.assign(second=~data["second"])), -plain, atol=1e-9)
    assert_allclose(parts(data[::-1]), plain, atol=1e-9)
    rescaled = data.assign(pay=data["pay"] * unit, age=(5 - data["age"]) / unit)
    assert_allclose(parts(rescaled) / unit, plain, atol=1e-9)
    assert_allclose(parts(data, ["same", *DRIVERS]), [0, *plain], atol=1e-9)
    both = parts(data, {"both": ["age", "job"], "hours": ["hours"]})["both"]
    assert both == pytest.approx(plain["age"] + plain["job"])
    twins = parts(data.assign(twin=2 * data["hours"]), ["twin", *DRIVERS])
    assert_allclose(twins[["twin", "hours"]], plain["hours"] / 2, atol=1e-9)


def test_the_gap_has_welchs_test():
    data = workers()
    expected = stats.ttest_ind(*(data["pay"][data["second"] == s] for s in (1, 0)), equal_var=False)
    result = split(data, [], resamples=50)
    assert result.p_value == pytest.approx(expected.pvalue)
    assert_allclose(result.gap_range, expected.confidence_interval())
    assert_allclose(result.table.loc["Unexplained"], [result.gap, *result.gap_range])
    copies = split(pd.concat([data] * 3).reset_index(), person="index")
    assert copies.p_value == pytest.approx(expected.pvalue)


def test_the_same_people_in_both_groups_have_the_paired_test():
    before = workers(rows=30).assign(second=False)
    after = before.assign(second=True, pay=before["pay"] + np.linspace(-1, 2, 30))
    result = split(pd.concat([before, after]).reset_index(), person="index")
    assert_allclose(result.gap_range, stats.ttest_rel(after.pay, before.pay).confidence_interval())


def test_a_group_without_a_single_yes_is_not_taken_as_certain():
    data = pd.DataFrame({"second": np.arange(2_020) >= 20, "pay": np.arange(2_020) >= 1_980})
    result = split(data.astype({"pay": float}), [])
    assert not result.is_beyond_chance
    assert result.gap_range[0] < 0 < result.gap < result.gap_range[1]


@pytest.mark.parametrize("missing", MISSING)
def test_missing_values_change_only_the_coefficients(missing):
    data = workers().assign(weight=1.0)
    data.loc[:50, "age"] = data.loc[40:70, "hours"] = data.loc[200:205, "pay"] = np.nan
    result = split(data, ["age", "hours"], missing=missing)
    rows = data.dropna(subset="pay")[["second", "age", "hours", "pay"]]
    difference = rows.groupby("second").mean().diff().iloc[1]
    rows = rows.dropna() if missing == "drop" else rows
    centred = rows.drop(columns="second") - rows.groupby("second").transform("mean")
    centred = centred.fillna(0) if missing == "fill" else centred
    products = np.array([[(centred[a] * centred[b]).mean() for a in centred] for b in centred])
    coefficients = np.linalg.solve(products[:2, :2], products[:2, 2])
    assert result.gap == pytest.approx(difference["pay"])
    assert_allclose(result.table["shapley"][:2], coefficients * difference[:2])
    assert "among all 234 rows" in result.notes[-1]


@pytest.mark.parametrize("missing", MISSING)
@pytest.mark.parametrize("odd", ["wave", "team", "asked", "blank", "word"])
def test_a_driver_that_cannot_compare_the_groups_gets_nothing(odd, missing):
    data = workers()
    data = data.assign(
        wave=2017 + data["second"],
        team=data["job"] + data["second"].astype(str),
        asked=data["hours"].where(data["second"]),
        blank=np.nan,
        word=data["job"].where(data["second"]),
    )
    result = split(data, ["age", odd], missing=missing, resamples=50)
    assert not result.table.loc[odd].any()
    assert np.isfinite(result.table).all(axis=None)
    assert any(odd in note for note in result.warnings)
    if odd != "team":  # within teams, age has another slope
        assert result.table["shapley"]["age"] == pytest.approx(split(data, ["age"]).table.iat[0, 0])


def test_drivers_that_tell_the_group_only_together():
    data = workers()
    data["bill"] = 50 * data["second"] + 9 * data["age"] + 9 * data["hours"] + data["weight"]
    assert not split(data, ["bill", "job"]).warnings
    (note,) = split(data, [*DRIVERS, "bill"]).warnings
    assert note.choices[0].options == {"exclude": ["bill"]}


def test_a_group_keeps_the_pooled_coefficient_that_it_cannot_tell():
    data = workers()
    data.loc[data["second"], "hours"] = 38.0
    result = split(data)
    assert result.own_coefficients["second"]["hours"] == pytest.approx(result.table.iat[1, 0])
    data = workers(rows=33).assign(job=np.arange(33) % 11).astype({"job": str})
    assert split(data).own_coefficients.isna().all().tolist() == [False, True]


def test_a_multi_select_is_its_options():
    data = workers().assign(car=lambda d: d["age"] > 42, gym=lambda d: d["hours"] > 40)
    data["perks"] = "desk" + data["car"].map({True: ";car", False: ""})
    data["perks"] += data["gym"].map({True: ";gym", False: ""})
    result = split(data, ["perks"], lists={"perks": ";"})
    assert_allclose(result.table, split(data, {"perks": ["car", "gym"]}).table)
    assert result.levels["level"].tolist() == ["car", "desk", "gym"]
    assert_allclose(result.levels["first"][:2], [data["car"][~data["second"]].mean(), 1])


def test_numbered_levels_come_in_order():
    data = workers().assign(grade=np.resize([10.0, 2.0, 2.5], 240))
    roles = Roles("pay", {"grade": ["grade"]}, [], frozenset({"grade"}), None, None, {})
    options = {"missing": "drop", "in_percent": False, "resamples": 0, "seed": 0}
    levels = split_gap(data, roles, data["second"], names=("A", "B"), **options).levels
    assert levels[["level", "second"]].to_numpy().tolist() == [["2", 0], ["2.5", 0], ["10", 1]]


def test_per_cent():
    data = workers()
    logs = split(data[3:].assign(pay=np.log(data["pay"])), resamples=50)
    data.loc[:2, "pay"] = 0.0
    result = split(data, in_percent=True, resamples=50)
    assert_allclose(result.means, data[3:].groupby("second")["pay"].agg(stats.gmean))
    assert result.gap == pytest.approx(result.means[1] / result.means[0] - 1)
    assert_allclose(result.table, logs.table * result.gap / logs.gap)
    assert_allclose(result.gap_range, np.expm1(logs.gap_range))
    assert any("zero or less in 3 of 240" in note for note in result.notes)
    with pytest.raises(InputError, match="above zero"):
        split(data.assign(pay=data["pay"] - 40), in_percent=True)


def test_refusals_and_warnings():
    data = workers()
    with pytest.raises(InputError, match=r"“B” is too small.* 9 rows"):
        split(data[:27])
    with pytest.raises(InputError, match=r"“A” is too small.* 4 people"):
        split(data, ["age"], person="job")
    with pytest.raises(InputError, match="Too few rows: 30 rows"):
        split(data[:30].assign(job=[f"j{n}" for n in range(30)]))
    with pytest.raises(InputError, match="0 complete rows"):
        split(data.assign(age=data["age"][:100], hours=data["hours"][100:]))
    with pytest.raises(InputError, match="Rename"):
        split(data, {"Unexplained": ["age"]})
    assert not split(data).warnings
    assert "effective rows" in split(data.assign(w=data["weight"] ** 30), weights="w").warnings[0]


def test_group_means():
    values, codes = workers()["pay"].to_numpy(), np.arange(240) % 4 * 2 - 2
    codes[codes < 0], codes[0] = -1, 9
    found = group_means(values, codes, None, None)
    assert found["rows"].to_dict() == {0: 60, 2: 60, 4: 60, 9: 1}
    expected = stats.ttest_1samp(values[codes == 2], 0).confidence_interval()
    assert_allclose(found.loc[2], [values[codes == 2].mean(), *expected, 60])
    assert found.loc[9].isna().tolist() == [False, True, True, False]
    is_yes = (values > 50) & (codes == 2)
    found = group_means(100.0 * is_yes, codes, None, None)
    for code in (0, 2):
        wilson = stats.binomtest(is_yes[codes == code].sum(), 60).proportion_ci(method="wilson")
        assert_allclose(found.loc[code, ["low", "high"]] / 100, wilson, atol=1e-12)
