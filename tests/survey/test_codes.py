"""Codes next to a scale that are no ratings."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from tests.surveys import plain_shares, question, ratings, shares


@pytest.mark.parametrize(("column", "code"), [("q0", 6), ("q0", 0), ("q1", 99), ("y", 6)])
def test_a_code_that_is_no_rating_is_named_in_columns_taken_as_they_are(column, code):
    data = ratings(1500, 3, np.random.default_rng(0))
    data.loc[::4, column] = code
    assert sd.attribute_r2(data, "y", survey=False).suspect_codes == {column: [code]}


@pytest.mark.parametrize("is_flat", [False, True])
def test_clean_ratings_are_seldom_suspected(is_flat):
    rng = np.random.default_rng(0)
    surveys = (ratings(rows, 6, rng, is_flat) for rows in [80, 1000] * 25)
    results = (sd.attribute_r2(data, "y", survey=False) for data in surveys)
    assert sum(bool(result.suspect_codes) for result in results) <= 2


def with_codes(rows=1500, items=4, codes=(6,), columns=None, is_joint=False):
    rng = np.random.default_rng(1)
    data = ratings(rows, items, rng)
    for code in codes:
        same_rows = rng.random(rows) < 0.08
        for name in columns or data.columns[:-1]:
            data.loc[same_rows if is_joint else rng.random(rows) < 0.08, name] = code
    return data


def is_set_aside(data, **options):
    """Give the values that the likeliest reading takes for no answer, by column."""
    gone = data.where(sd.score_answers(data, **options).isna())
    return {
        name: sorted(column.dropna().unique())
        for name, column in gone.dropna(axis=1, how="all").items()
    }


@pytest.mark.parametrize("is_joint", [False, True])
@pytest.mark.parametrize("codes", [(6,), (0,), (0, 6), (6, 7)])
def test_a_battery_has_one_question_and_either_reply_closes_it(codes, is_joint):
    data = with_codes(codes=codes, is_joint=is_joint)
    asked = question(data, missing="drop")
    no_answer, rating = asked.choices
    assert no_answer.label == "No answer" and not asked.further
    cleaned = data.replace(list(codes), np.nan)
    found = shares(data, missing="drop", **no_answer.options)
    assert found == pytest.approx(plain_shares(cleaned, missing="drop"))
    assert shares(data, **rating.options) == pytest.approx(plain_shares(data))


def test_the_battery_includes_a_column_without_a_trend_but_none_on_another_scale():
    data = with_codes(codes=(0, 6), columns=["q0", "q1"])
    rng = np.random.default_rng(2)
    rows, felt = len(data), data["y"] - 3.4
    data["unrelated"] = rng.choice(7, rows, p=[0.04, 0.06, 0.15, 0.3, 0.25, 0.15, 0.05])
    data["of seven"] = np.round(4 + felt + rng.normal(size=rows)).clip(1, 7)
    data["of six"] = np.round(4 + felt + rng.normal(size=rows)).clip(1, 6)
    data["Children"] = rng.integers(0, 7, rows)
    data["Complaints"] = rng.poisson(1.2, rows).clip(0, 5)
    assert is_set_aside(data) == {"q0": [0, 6], "q1": [0, 6], "unrelated": [0, 6]}


def test_a_code_that_is_marked_for_one_question_is_offered_for_the_others():
    data = pd.DataFrame(np.random.default_rng(0).integers(1, 7, (200, 3))).add_prefix("q")
    assert is_set_aside(data) == {}
    assert is_set_aside(data, not_answered={"q0": [6]}) == {"q0": [6], "q1": [6], "q2": [6]}
    marks = {"not_answered": {"q0": [6]}, "answered": {"q1": [6]}, "kinds": {"q2": "number"}}
    assert is_set_aside(data, **marks) == {"q0": [6]}


def test_a_quiet_week_end_is_no_code():
    rng = np.random.default_rng(0)
    days = rng.integers(1, 7, 1000)
    data = pd.DataFrame({"Weekday": days, "y": np.where(days < 6, days, 3) + rng.normal(size=1000)})
    assert is_set_aside(data) == {}
    assert is_set_aside(data.rename(columns={"Weekday": "Staff"})) == {"Staff": [6]}


def test_a_header_that_explains_the_code_settles_it():
    data = with_codes(columns=["q0"]).rename(columns={"q0": "Staff (1-5, 6 = never used)"})
    assert shares(data) == pytest.approx(plain_shares(data.replace(6, np.nan)))


def test_a_lone_stray_near_the_scale_is_doubted_but_a_shared_one_is_not():
    assert "Is 9 a rating" in question(with_codes(codes=(9,), columns=["q0"])).text
    data = with_codes(codes=(9,))
    assert shares(data) == pytest.approx(plain_shares(data.replace(9, np.nan)))


def test_a_frame_that_was_scored_beforehand_gets_the_same_question():
    data = with_codes()
    scored = sd.score_answers(data)
    assert scored.attrs["notes"][0].matters and scored.max().max() == 5
    asked = question(scored)
    assert asked.choices == question(data).choices
    assert shares(scored, **asked.choices[1].options) == pytest.approx(plain_shares(data))
    cleaned = data.replace(6, np.nan)[:900]
    assert shares(scored[:900]) == pytest.approx(plain_shares(cleaned))


def test_clean_surveys_are_seldom_doubted():
    rng = np.random.default_rng(0)
    surveys = (ratings(rows, 6, rng, is_flat=True) for rows in [80, 1000] * 20)
    assert sum(bool(is_set_aside(data)) for data in surveys) <= 1
