"""Dataset's tab for what would be gained, and its ways to the Gap page."""

import pytest

from shapdash.analyses.dataset import run
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.saved import formats
from tests.dataset.test_gains import DATA
from tests.setups import opened

TAB = "dataset-tab", "What would we gain?"
TO_GAP = "Why does the score differ between them?"


def on_file(visit, data):
    csv = data.to_csv(index=False).encode()
    return visit("dataset").upload("Or upload your own", "guests.csv", csv)


def test_it_opens_answered_and_an_edit_is_undone_saved_and_exported(visit, monkeypatch):
    page = visit("dataset").open(*TAB)
    draft = page.draft("dataset")
    assert "With Room comfort up from 3.42 to 4.23" in page.text
    assert not draft.setup.raise_by and TAB[1] not in dict(draft.report.contents())

    with monkeypatch.context() as patch:
        patch.setattr(run, "split_r2", lambda *_: pytest.fail("the shares were worked out again"))
        patch.setattr(run, "Forecaster", lambda *_: pytest.fail("the model was fitted again"))
        page.set("text_input", "Scale points", "0,5")
        assert list(draft.setup.raise_by.values()) == [0.5]
        page.set("selectbox", "Also raise", ("Q1_3", None))
        assert len(draft.setup.raise_by) == 2
        page.click("Undo")
    assert "up from 3.42 to 3.82" in page.text and TAB[1] in dict(draft.report.contents())
    assert opened(formats.to_json(draft.setup).encode()).raise_by == draft.setup.raise_by
    shown = list(page.table("scenario")["Then"])
    assert list(page.reproduce().scenario.table["then"]) == pytest.approx(shown)

    page.set("text_input", "Scale points", "much")
    assert "much" in page.app.error[0].value
    assert not page.click("Start again").app.error and not draft.setup.raise_by


def test_a_raised_column_that_is_no_longer_a_driver_is_passed_over(visit):
    page = on_file(visit, DATA[["Staff", "Room", "Plan", "Spend"]].rename(columns={"Spend": "y"}))
    page.open(*TAB).set("selectbox", "Raise", ("Plan", "Top"))
    assert page.draft("dataset").setup.raise_by == {"Plan": {"Top": 10}}
    page.set("multiselect", "Possible drivers (predictors)", ["Staff", "Room"])
    assert "Left out of the scenario: “Plan”" in page.text
    assert "raise_by" not in page.draft("dataset").report.code()


def test_a_scenario_follows_a_renamed_column():
    setup = DatasetSetup(raise_by={"Q1": 0.5, "Plan": {"Top": 10}})
    assert setup.with_columns({"Q1": "Q7"}.get).raise_by == {"Q7": 0.5}


def test_a_segment_leads_to_its_gap_in_the_same_form(visit):
    page = visit("dataset")
    page.draft("dataset").edit(outcome="top-two")
    page.open("dataset-tab", "Segments").click(TO_GAP)
    setup = page.draft("gap").setup
    assert (setup.group, setup.outcome) == ("Trip", "top-two")
    assert page.draft("gap").result is not None


def test_a_driver_that_is_a_group_of_people_points_to_its_gap(visit):
    data = DATA[["Staff", "Room"]].assign(y=DATA["Spend"])
    page = on_file(visit, data.assign(**{"Gender equality": DATA["Food"]}))
    assert "Gap page" not in page.text

    page = on_file(visit, data.assign(Sex=DATA["Member"].map({"Yes": "Female", "No": "Male"})))
    assert "a gap between the groups in “Sex”" in page.text
    assert page.click(TO_GAP).draft("gap").setup.group == "Sex"
