"""Setups without their data: after a reload, and with a later file."""

import pytest

import shapdash as sd
from shapdash.saved import formats
from tests.oracles import correlated
from tests.pages.test_corrections import LOG, upload
from tests.pages.test_data_pages import UPLOAD, shares
from tests.pages.test_team_page import payouts

PREDICTORS, OPEN = "Possible drivers (predictors)", "Open a saved setup or project"
MAY, JUNE = (correlated(90, 4, seed=seed).round(3) for seed in (1, 2))


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def set_up(visit):
    page = visit("dataset").upload(UPLOAD, "may.csv", as_csv(MAY))
    page.set("selectbox", "What to explain (target)", "x0").set(
        "multiselect", PREDICTORS, ["x1", "x2", "y"]
    )
    page.set("multiselect", "Always in the model (controls)", ["x3"])
    return page.set("text_input", "Leave out more rows", "2-4")


def expected(frame, predictors=("x1", "x2", "y")):
    result = sd.attribute_r2(frame, "x0", predictors, controls=["x3"])
    return pytest.approx(result.table["shapley"].to_dict())


def test_after_a_reload_the_same_file_gives_the_same_answer(visit):
    again = set_up(visit).after_restart("dataset").upload(UPLOAD, "may.csv", as_csv(MAY))
    assert shares(again) == expected(MAY[3:])


@pytest.mark.parametrize("has_earlier_file", [False, True])
def test_after_a_reload_model_still_follows_dataset(visit, has_earlier_file):
    page = visit("dataset")
    if has_earlier_file:
        page.upload(UPLOAD, "april.csv", as_csv(JUNE.add_prefix("old "))).go("model").go("dataset")
    again = set_up(lambda _: page).after_restart("model")
    assert "Upload “may.csv” again" in again.text and not again.within("finding")
    assert shares(again.upload(UPLOAD, "may.csv", as_csv(MAY)).go("dataset")) == expected(MAY[3:])


def test_a_changed_row_is_changed_only_in_its_own_file(visit):
    page = visit("model").upload(UPLOAD, "may.csv", as_csv(MAY)).set("text_input", "x0", "7")
    again = page.after_restart("model").upload(UPLOAD, "may.csv", as_csv(MAY))
    assert again.widget("text_input", "x0").value == "7"
    again.upload(UPLOAD, "june.csv", as_csv(JUNE))
    assert float(again.widget("text_input", "x0").value) == JUNE["x0"][0]


@pytest.mark.parametrize("is_file_first", [False, True])
def test_a_later_file_repeats_the_analysis_and_names_what_has_gone(visit, is_file_first):
    saved = formats.to_json(set_up(visit).draft("dataset").setup).encode()
    assert str(MAY["x1"][5]).encode() not in saved
    page, june = visit("dataset"), as_csv(JUNE.drop(columns="x2"))
    steps = [(OPEN, "setup.json", saved), (UPLOAD, "june.csv", june)]
    for step in steps[:: -1 if is_file_first else 1]:
        page.upload(*step)
    assert shares(page) == expected(JUNE, ["x1", "y"])
    assert "has no column “x2”" in page.text and "row numbers (2, 3 and 4) are not" in page.text
    assert "x2" not in page.click("Forget the columns that have gone").text


def test_without_its_target_a_setup_gives_no_answer(visit):
    page = set_up(visit).after_restart("dataset")
    page.upload(UPLOAD, "other.csv", as_csv(JUNE.drop(columns="x0")))
    assert "no column “x0”, which this setup uses as its target" in page.text
    assert not page.within("finding")
    assert "variation in y" in page.click("Start afresh with this file").within("finding")


def test_another_upload_keeps_the_settings_only_if_it_has_the_target(visit):
    page = set_up(visit).upload(UPLOAD, "june.csv", as_csv(JUNE))
    assert shares(page) == expected(JUNE)
    assert "were cleared" in upload(page, "region_na.csv").text
    assert shares(page.click("Undo")) == expected(JUNE)
    assert shares(page.click("Undo")) == expected(MAY[3:])
    page.set("selectbox", "Data", "diabetes")
    assert shares(page.set("selectbox", "Data", "upload")) == expected(MAY[3:])


def test_the_python_names_the_latest_upload_of_the_same_bytes(visit):
    page = set_up(visit).upload(UPLOAD, "copy.csv", as_csv(MAY))
    assert "'copy.csv'" in page.draft("dataset").report.code()


def test_undo_and_a_reload_on_the_model_page(visit):
    page = visit("model").set("selectbox", "Kind of model", "linear").set("number_input", "Row", 7)
    before = page.within("row-finding")
    changed = page.set("text_input", "bmi", "40").within("row-finding")
    assert page.after_restart("model").within("row-finding") == changed != before
    assert page.click("Undo").within("row-finding") == before


def test_a_log_is_asked_for_again_and_read_as_before(visit):
    page = upload(visit("team_bonus"), "log_score.csv", LOG).choose("1 for a win")
    mine = payouts(page.set("text_input", "Bonus pool", "900"))
    again = page.after_restart("team_bonus")
    assert "Import “log_score.csv” again" in again.text and not again.within("finding")
    assert payouts(upload(again, "log_score.csv", LOG)) == mine


def test_a_setup_of_another_page_says_where_it_belongs(visit):
    saved = formats.to_json(visit("dataset").draft("dataset").setup).encode()
    page = visit("voting").upload(OPEN, "setup.json", saved)
    assert "belongs on the Dataset page" in page.text and page.within("finding")
