import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.dataset.resolve import resolve
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.errors import InputError
from shapdash.tables.table import Table
from tests.surveys import ratings


def frame(answers, **choices):
    data = pd.DataFrame({"Q": answers * 9}).assign(
        x=lambda r: r.index % 7 / 2, z=lambda r: r.index % 3
    )
    setup = DatasetSetup(target=choices.pop("target", "Q"), **choices)
    return resolve(setup, Table(data)).rows["Q"]


@pytest.mark.parametrize("ends", [("Very satisfied", "Very dissatisfied"), ("Excellent", "Poor")])
def test_the_top_is_where_the_labels_say(ends):
    answers = [f"1 - {ends[0]}", "2", "3", "4", f"5 - {ends[1]}"]
    assert frame(answers)[:5].tolist() == [5, 4, 3, 2, 1]
    assert frame(answers, kinds={"Q": "number"})[:5].tolist() == [1, 2, 3, 4, 5]
    kept = frame(answers, kinds={"Q": "number"}, outcome="top-two")
    assert kept[:5].tolist() == [1, 1, 0, 0, 0]
    assert frame(answers, outcome="top-two")[:5].tolist() == [1, 1, 0, 0, 0]


def test_nine_points_are_not_ten():
    assert frame(list(range(9, 0, -1)), outcome="top-two")[:3].tolist() == [1, 1, 0]
    with pytest.raises(InputError, match="NPS needs"):
        frame(list(range(9, 0, -1)), outcome="nps")


def test_a_filter_keeps_all_who_ticked_an_option():
    kept = frame(["Web", "App;Web", "App", "Web;Shop"], only={"Q": ("web",)}, target="x")
    assert set(kept) == {"Web", "App;Web", "Web;Shop"}


def test_a_top_box_that_is_no_rating_is_warned_of():
    data = ratings(1000, 3, np.random.default_rng(0))
    data.loc[::4, "y"] = 6
    assert sd.attribute_r2(data, "y", outcome="top-box", survey=False).suspect_codes["y"] == [6]
