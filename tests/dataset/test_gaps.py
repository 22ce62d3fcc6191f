import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd
from shapdash.analyses.answering import answer
from shapdash.analyses.base import run_now
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.model.preparation import filter_code, scoring_code
from shapdash.analyses.model.setup import ModelSetup
from shapdash.analyses.scoring import scored_table
from shapdash.tables.table import Table
from tests.dataset.made_up import DRIVERS, drivers, question, r2, said, survey
from tests.oracles import correlated

DATA = survey(500)
RNG = np.random.default_rng(1)
OTHER = pd.Series(RNG.integers(1, 6, 500))


@pytest.mark.parametrize(("gaps", "way"), [(100, "drop"), (101, "pairwise")])
def test_pairwise_is_the_default_past_a_fifth_of_the_rows(gaps, way):
    data = DATA.assign(Room=DATA["Room"].mask(DATA.index < gaps))
    assert_frame_equal(r2(data).table, r2(data, missing=way).table)


def test_rows_without_the_target_do_not_count_towards_that():
    data = DATA.assign(Overall=DATA["Overall"].mask(DATA.index < 200))
    data.loc[190:209, "Room"] = np.nan
    result = r2(data)
    assert (result.n_rows, result.fewest_rows, result.warnings) == (290, None, ())


@pytest.mark.parametrize(
    ("asked", "stays"),
    [
        (DATA["Overall"] <= 2, False),
        (DATA["Overall"] != 3, False),
        (RNG.random(500) < (5 - DATA["Overall"]) ** 2 / 16, False),
        (RNG.random(500) < 0.3, True),
        (DATA["Price"] > 3, True),
    ],
)
def test_a_question_that_the_target_routed_is_left_out(asked, stays):
    result = r2(DATA.assign(Complaint=OTHER.where(asked)))
    assert ("Complaint" in drivers(result)) == stays and result.n_rows == 500
    added = r2(DATA.assign(Complaint=OTHER.where(asked)), include="Complaint", missing="pairwise")
    assert ("only those people" in " ".join(added.warnings)) != stays


def test_a_question_is_judged_in_the_rows_that_pass_the_filter():
    wave = np.where(DATA.index < 80, "new", "old")
    data = DATA.assign(Wave=wave, App=OTHER.where(wave == "new"), Fax=OTHER.where(wave == "old"))
    new, old = (r2(data, only={"Wave": [name]}) for name in ("new", "old"))
    assert (drivers(new), drivers(old)) == ([*DRIVERS, "App"], [*DRIVERS, "Fax"])
    assert "“Fax” is left out" in said(new) and (new.n_rows, old.n_rows) == (80, 420)


def test_questions_that_share_no_respondent_are_linked_through_the_others():
    rng = np.random.default_rng(0)
    mood = rng.normal(size=6000)
    data = pd.DataFrame(mood[:, None] + rng.normal(size=(6000, 6))).add_prefix("q")
    data["Overall"] = data @ [0.5, 0.3, 0.3, 0.2, 0.1, 0.1] + 1.5 * rng.normal(size=6000)
    half = data.index % 2 == 0
    split = r2(data.assign(q0=data["q0"].where(half), q1=data["q1"].mask(half)), bootstrap=20)
    assert "Few or no rows have both of 1 pair" in said(split) and split.fewest_rows == 3000
    assert_frame_equal(split.table[["shapley"]], r2(data).table[["shapley"]], atol=0.025)


def test_contradictory_correlations_are_asked_about():
    z, noise = RNG.normal(size=(2, 300))
    third = np.arange(300) % 3
    a, b = np.where(third == 0, np.nan, z + noise / 2), np.where(third == 1, np.nan, z - noise / 2)
    a[third == 2] = -b[third == 2] + noise[third == 2]
    data = pd.DataFrame({"a": a, "b": b, "c": RNG.normal(size=300)})
    data["Overall"] = np.where(third == 2, 0.1 * noise[::-1], z)
    for choice in question(data).choices:
        assert r2(data, **choice.options).r2 <= 1
    _, fewer, _ = question(data).choices
    assert "repaired" not in said(r2(data, **fewer.options))


def test_twins_with_gaps_do_not_flatter_r2():
    whole = correlated(300, 3).rename(columns={"y": "Overall"})
    whole["twin"] = whole["x0"]
    gaps = np.random.default_rng(0).random((300, 2)) < 0.15
    data = whole.assign(x0=whole["x0"].mask(gaps[:, 0]), twin=whole["twin"].mask(gaps[:, 1]))
    names = whole.columns.drop("Overall")
    result = r2(data, names, missing="pairwise")
    assert "repaired" in said(result)
    assert result.r2 == pytest.approx(r2(whole, names).r2, abs=0.04)


def test_logistic_regression_asks_where_the_gaps_matter():
    data = correlated(400, 3).rename(columns={"y": "Overall"})
    data = data.assign(Overall=data["Overall"] > 0, x0=data["x0"].mask(data.index % 2 == 0))
    choices = question(data, model="logistic").choices
    assert [r2(data, model="logistic", **choice.options).n_rows for choice in choices] == [400, 200]


def test_predictors_and_changes_to_the_default_ones_are_not_given_together():
    with pytest.raises(sd.InputError, match="not both"):
        r2(DATA, DRIVERS, exclude="Room")


def test_a_module_for_a_few_is_judged_among_those_who_have_the_target():
    data = DATA.reindex(range(4000)).assign(Age=RNG.integers(18, 80, 4000), Rare=OTHER[:30])
    result = r2(data)
    assert drivers(result) == [*DRIVERS, "Age"] and said(result).count("nearly empty") == 1
    document = {"version": 2, "data": {"file_name": "a.csv"}, "target": "Overall"}
    assert drivers(answer(DatasetSetup.from_document(document), Table(data))) == ["Age"]


def coded_module():
    """0 is "not asked", and 8 and 9 are no answer, on scales of three lengths."""
    asked = survey(1500).assign(Room=lambda d: d["Room"].clip(upper=3))
    asked = asked.assign(Overall=asked["Overall"].clip(upper=4))
    codes = np.random.default_rng(0).choice([0, 8, 9], asked.shape, p=[0.96, 0.02, 0.02])
    return asked.mask(codes > 0), asked.mask(codes > 0, codes).reindex(range(9000), fill_value=0)


def test_codes_of_a_module_are_set_aside_on_all_its_scales():
    clean, data = coded_module()
    scored = sd.score_answers(data, not_answered={"Overall": [0]})
    assert scored.count().tolist() == clean.count().tolist()


def test_a_filter_can_name_codes_that_are_no_answer():
    clean, data = coded_module()
    result = r2(data, not_answered=[0], without={"Overall": [0, 8, 9]})
    assert f"keeps {clean['Overall'].count():,} of 9,000" in said(result)
    result = r2(data, ["Staff"], not_answered=[0], only={"Room": [1, 9]})
    assert f"keeps {data['Room'].isin([1, 9]).sum()} of" in said(result)


def test_version_2_keeps_the_8_and_9_beside_a_0():
    _, data = coded_module()
    document = {"version": 2, "data": {"file_name": "a.csv"}, "target": "Overall", "survey": True}
    result = answer(DatasetSetup.from_document(document | {"predictors": DRIVERS}), Table(data))
    assert result.r2 == pytest.approx(r2(data, DRIVERS, survey=False).r2)


def test_a_repair_that_loses_what_the_complete_columns_explain_is_asked_about():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(600, 1)) + rng.normal(size=(600, 5))).add_prefix("x")
    data["Overall"] = data.sum(axis=1)
    data["Extra"] = (data["x0"] + rng.normal(size=600)).where(rng.random(600) < 0.4)
    data.loc[0, ["x1", "Overall"]] -= 60
    data.loc[0, "Extra"] = np.nan
    repaired = r2(data, missing="pairwise")
    assert repaired.r2 < 0.98 and not repaired.warnings
    _, fewer, whole_rows = question(data).choices
    assert r2(data, **fewer.options).r2 == pytest.approx(1)
    assert r2(data, **whole_rows.options).r2 == pytest.approx(1)


def test_gaps_from_an_unknown_answer_raise_only_the_question_about_that():
    words = {1: "Never", 2: "Monthly", 3: "Five times a month", 4: "Weekly", 5: "Daily"}
    data = DATA.assign(Staff=DATA["Staff"].map(words), Overall=DATA["Overall"] > 3)
    data.loc[:40, "Staff"] = words[3]
    asked = question(data, model="logistic")
    assert not asked.further
    assert [choice.label for choice in asked.choices] == [
        "No answer",
        "Between “Never” and “Monthly”",
        "Between “Monthly” and “Weekly”",
        "Use no order",
    ]


def test_a_models_exported_code_filters_by_such_codes_too():
    _, data = coded_module()
    setup = ModelSetup(
        kind="forest", target="Overall", predictors=("Staff",), without={"Room": ("1", "9")}
    )
    table = scored_table(setup, Table(data), run_now)
    names = {"sd": sd, "data": data}
    exec("\n".join([*scoring_code(setup, table), *filter_code(setup, table)]), names)
    assert names["data"].index.equals(data.index[~data["Room"].isin([1, 9])])
