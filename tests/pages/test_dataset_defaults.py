"""The Dataset page shows, and lets the user reverse, what the analysis decided for itself."""

import numpy as np
import pandas as pd

from tests.dataset.made_up import DRIVERS, survey

UPLOAD = "Or upload your own"
PREDICTORS = "Possible drivers (predictors)"
RNG = np.random.default_rng(0)
DATA = survey().rename(columns={"Overall": "y"})


def opened(visit, data):
    return visit("dataset").upload(UPLOAD, "a.csv", data.to_csv(index=False).encode())


def test_the_picker_shows_the_predictors_in_use_and_a_note_adds_one(visit):
    page = opened(visit, DATA.assign(State=[f"S{n}" for n in RNG.integers(50, size=400)]))
    assert page.widget("multiselect", PREDICTORS).value == DRIVERS
    assert list(page.draft("dataset").result.table.index) == DRIVERS
    page.choose("Add it")
    assert page.widget("multiselect", PREDICTORS).value == [*DRIVERS, "State"]
    assert "Chance accounts for all of" in page.within("finding")


def test_weights_hold_when_predictors_are_picked_until_none_are_chosen(visit):
    page = opened(visit, DATA.assign(Weight=np.linspace(0.2, 1.8, 400)))
    page.set("multiselect", PREDICTORS, ["Staff", "Room"])
    assert page.widget("selectbox", "Survey weights").value == "Weight"
    assert "400 rows, weighted" in page.text
    page.choose("Do not weight")
    assert "400 rows, weighted" not in page.text and page.draft("dataset").setup.weights == ""


def test_previews_come_back_on_request(visit):
    page = opened(visit, DATA.assign(Status=["Survey Preview"] * 30 + ["IP Address"] * 370))
    assert page.draft("dataset").result.n_rows == 370
    assert page.choose("Keep all rows").draft("dataset").result.n_rows == 400


def test_a_survey_past_the_limit_lets_the_user_pick_fewer(visit):
    words = np.array(["Very poor", "Poor", "Fair", "Good", "Very good"])
    wide = pd.DataFrame(words[RNG.integers(5, size=(40, 510))]).add_prefix("Item ")
    page = opened(visit, wide.assign(y=DATA["y"][:40]))
    assert "510 predictors, and the limit is 500" in page.text
    page.set("multiselect", PREDICTORS, ["Item 3", "Item 400"])
    details = page.draft("dataset").result.details
    assert details["rating"].to_dict() == {"Item 3": True, "Item 400": True}
    assert len(page.widget("multiselect", PREDICTORS).options) == 510


def test_a_category_in_columns_stays_one_when_predictors_are_picked_until_it_is_split(visit):
    levels = pd.get_dummies(RNG.choice(["a", "b", "c"], 400), prefix="plan", dtype=int)
    page = opened(visit, DATA.join(levels))
    page.set("multiselect", PREDICTORS, ["Staff", *levels])
    assert list(page.draft("dataset").result.table.index) == ["Staff", "plan"]
    page.choose("Keep them apart")
    assert list(page.draft("dataset").result.table.index) == ["Staff", *levels]
