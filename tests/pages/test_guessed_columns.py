"""A page's own guesses hold as firmly as the user's choices, though they are not in the setup."""

import pytest

from tests.oracles import correlated
from tests.pages.test_change_page import SALES, upload
from tests.pages.test_data_pages import shares

TARGET, PREDICTORS = "What to explain (target)", "Possible drivers (predictors)"
CONTROLS = "Always in the model (controls)"
DATA = correlated(90, 3).round(3).assign(Zone=["N", "S"] * 45)
LATER_SALES = (
    "Year,Product,Units,Net sales,Revenue\n"
    "2025,Tea,10,27,30\n2025,Cake,2,11,12\n2026,Tea,11,28,35\n2026,Cake,3,12,20\n"
)


def with_file(page, frame, name="may.csv"):
    return upload(page, frame.to_csv(index=False), name)


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_a_later_file_is_analysed_with_the_columns_that_were_guessed(visit, is_reloaded):
    assert "Net sales rose by 2" in upload(visit("change"), LATER_SALES).within("finding")
    page = upload(visit("change"), SALES)
    if is_reloaded:
        page = page.after_restart("change")
    assert "Revenue rose by 13" in upload(page, LATER_SALES, "later.csv").within("finding")


def test_a_guessed_column_that_has_gone_is_named(visit):
    page = upload(visit("change"), SALES)
    assert "has no “Units”" in upload(page, SALES.replace("Units", "Shelf"), "later.csv").text


def test_a_later_file_with_the_guessed_target_keeps_the_other_choices(visit):
    page = with_file(visit("dataset"), DATA).set("multiselect", CONTROLS, ["x0", "Zone"])
    with_file(page, DATA.drop(columns="Zone").assign(New=range(0, 270, 3)), "june.csv")
    assert set(shares(page)) == {"x1", "x2"} and "has no column “Zone”" in page.text


def test_a_file_that_shares_only_the_target_starts_afresh(visit):
    other = DATA.rename(columns={"x0": "a", "x1": "b", "x2": "c", "Zone": "d"})
    page = with_file(with_file(visit("dataset"), DATA), other, "other.csv")
    assert set(shares(page)) == set("abcd")


def test_the_form_of_a_guessed_target_survives_a_visit_to_model(visit):
    page = visit("dataset").set("selectbox", "Data", "customer_survey")
    page.set("radio", "Explain it as", "top-box").go("model")
    page.set("multiselect", "Columns the model may use", ["Plan", "Support"]).go("dataset")
    assert page.draft("dataset").result.resolved.setup.outcome == "top-box"


def test_a_usual_predictor_returns_when_it_is_no_longer_a_control(visit):
    page = with_file(visit("dataset"), DATA).set("multiselect", CONTROLS, ["Zone"])
    page.set("multiselect", PREDICTORS, ["x0", "x1"]).set("multiselect", CONTROLS, [])
    assert set(shares(page)) == {"x0", "x1", "Zone"}


def test_the_predictors_still_follow_the_target_after_a_segment_is_picked(visit):
    page = with_file(visit("dataset"), DATA).open("dataset-tab", "Segments")
    page.set("selectbox", "Compare by", "Zone").set("selectbox", TARGET, "x0")
    assert "y" in page.draft("dataset").result.table.index


def test_only_numbers_are_offered_as_weights(visit):
    worded = DATA.assign(Staff=["Poor", "Fair", "Good"] * 30)
    offered = with_file(visit("dataset"), worded).widget("selectbox", "Survey weights").options
    assert "x0" in offered and "Staff" not in offered
