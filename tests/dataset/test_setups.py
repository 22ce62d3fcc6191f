"""What carries over to another file or version, and what a wide file costs."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.answering import answer
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.drivers import needed_columns
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table
from tests.dataset.made_up import drivers, r2, survey

WORDS = np.array(["Very poor", "Poor", "Fair", "Good", "Very good"])
WIDE = pd.DataFrame(WORDS[np.random.default_rng(0).integers(5, size=(60, 600))]).add_prefix("Item ")
WIDE["Overall"] = survey(60)["Overall"]


@pytest.fixture
def scored(monkeypatch):
    """How many columns each scoring was given."""
    widths, real = [], needed_columns.scored_table

    def counting(setup, table, runner):
        widths.append(len(table.frame.columns))
        return real(setup, table, runner)

    monkeypatch.setattr(needed_columns, "scored_table", counting)
    return widths


def test_a_wide_survey_is_refused_before_it_is_scored(scored):
    with pytest.raises(sd.InputError, match="600 predictors, and the limit is 500"):
        r2(WIDE)
    assert scored == []


def test_named_predictors_of_a_wide_survey_are_scored_with_few_others(scored):
    data = WIDE.assign(**{"Item 300": WIDE["Item 300"].replace("Poor", "Good")})
    result = r2(data, ["Item 5", "Item 300"], missing="drop")
    assert max(scored) < 100
    points = data.replace({word: number for number, word in enumerate(WORDS)})
    expected = r2(points[["Item 5", "Item 300", "Overall"]].astype(int), survey=False)
    assert result.r2 == pytest.approx(expected.r2)


def test_version_2_works_out_no_weights_people_previews_or_pairwise():
    data = survey(200).assign(
        Weight=np.linspace(0.5, 1.5, 200),
        Status=["Survey Preview"] * 20 + ["IP Address"] * 180,
        Respondent=np.arange(200) // 2,
    )
    data.loc[100:159, "Room"] = np.nan
    document = {"version": 2, "data": {"file_name": "a.csv"}, "target": "Overall"}
    document |= json.loads('{"predictors": ["Staff", "Room"], "weights": null}')
    result = answer(DatasetSetup.from_document(document), Table(data))
    assert (result.n_rows, result.n_people) == (140, None)
    assert result.r2 == pytest.approx(r2(data[["Staff", "Room", "Overall"]].dropna()).r2)
    assert "without={'Status': []}" in result._report().code()


def test_an_unrelated_file_keeps_only_the_view():
    used = DatasetSetup(
        model="logistic", missing="fill", intervals=True, bootstrap=50, tolerance=0.01, seed=3
    )
    used = replace(used, weights="", person="", survey=False, screen=False, percent=True)
    origin = Origin("other.csv")
    assert used.afresh(origin) == DatasetSetup(data=origin, percent=True)


def test_replies_about_predictors_add_up_and_the_later_wins():
    setup = DatasetSetup(target="Overall").with_options({"exclude": ["Room"]})
    setup = setup.with_options({"exclude": ["Price"]}).with_options({"include": ["Room"]})
    assert drivers(answer(setup, Table(survey()))) == ["Staff", "Room"]
    chosen = DatasetSetup(target="Overall", predictors=("Staff",))
    assert chosen.with_options({"include": ["Price"]}).predictors == ("Staff", "Price")
