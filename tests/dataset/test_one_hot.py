"""A category that comes as 0/1 columns, and one with too many levels."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.answering import answer
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.tables.table import Table
from tests.dataset.made_up import (
    DRIVERS,
    command,
    drivers,
    question,
    r2,
    repeated_by_its_code,
    said,
    survey,
)

RNG = np.random.default_rng(1)
LEVEL = pd.Series(RNG.choice(["none", "school", "some_college", "degree"], 400))
DATA = survey().assign(Overall=lambda data: data["Overall"] + 1.5 * (LEVEL == "degree"))
DUMMIES = pd.get_dummies(LEVEL, dtype=int)


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        (DUMMIES.add_prefix("educ_"), "educ"),
        (DUMMIES.add_prefix("educ_").iloc[:, 1:].astype(bool), "educ"),
        (DUMMIES.add_suffix(" level").replace({0: "No", 1: "Yes"}), "level"),
        (DUMMIES.set_axis(["Educ1", "Educ2", "Educ3", "Educ4"], axis=1), "Educ"),
        (DUMMIES, "degree, none"),
    ],
)
def test_the_columns_of_a_category_get_the_share_that_it_would(columns, name):
    data = DATA.join(columns)
    result = r2(data)
    assert drivers(result)[-1].startswith(name)
    expected = r2(DATA.assign(Level=LEVEL)).table["shapley"].tolist()
    assert result.table["shapley"].tolist() == pytest.approx(expected)
    assert drivers(repeated_by_its_code(result, data)) == drivers(result)
    (way_back,) = next(note for note in result.notes if "play as one" in note).choices
    assert drivers(r2(data, **way_back.options)) == [*DRIVERS, *columns]


def test_named_columns_and_version_2_stay_apart(tmp_path, capsys):
    data = DATA.join(DUMMIES.add_prefix("educ_"))
    names = ["educ_none", "educ_degree"]
    assert drivers(r2(data, names)) == names
    assert "Own" in drivers(r2(data, groups={"Own": names}))
    document = {"data": {"file_name": "a.csv"}, "target": "Overall", "predictors": names}
    for version, players in ((2, names), (3, ["educ"])):
        setup = DatasetSetup.from_document(document | {"version": version})
        assert drivers(answer(setup, Table(data))) == players
    data.to_csv(tmp_path / "a.csv", index=False)
    assert len(command(capsys, tmp_path / "a.csv", "--apart educ_none,educ_degree")["table"]) == 6


def test_boxes_that_meet_or_are_too_rare_to_tell_stay_apart():
    boxes = pd.DataFrame(RNG.random((400, 3)) < 0.3).add_prefix("uses_").astype(int)
    boxes = boxes.assign(rare_a=boxes.index < 4, rare_b=boxes.index > 395)
    assert drivers(r2(DATA.join(boxes))) == [*DRIVERS, *boxes]


def test_a_group_of_many_random_levels_is_chance():
    states = pd.get_dummies(RNG.integers(40, size=400), prefix="state")
    table = r2(DATA.join(states)).table
    assert table.loc["state", "chance"] == pytest.approx(table.loc["state", "shapley"])


def test_other_states_of_the_target_are_left_out_or_asked_about():
    result = sd.attribute_r2(DATA.join(DUMMIES.add_prefix("educ_")), "educ_degree")
    assert drivers(result) == [*DRIVERS, "Overall"] and "other states" in said(result)

    target = DATA[DRIVERS].assign(Overall=DUMMIES["degree"])
    for name, place in (("Not overall", 0), ("Retired", 4)):
        data = target.copy()
        data.insert(place, name, DUMMIES["none"])
        leave_out, keep = question(data).choices
        assert drivers(r2(data, **leave_out.options)) == DRIVERS
        assert name in drivers(r2(data, **keep.options))
    assert "Locked in" in drivers(
        r2(DUMMIES[["none"]].set_axis(["Locked in"], axis=1).join(target))
    )


def test_the_rarest_of_too_many_levels_are_pooled():
    rng = np.random.default_rng(0)
    brand = pd.Series(np.minimum(rng.geometric(0.02, 2000), 300))
    data = survey(2000).assign(Brand=brand.map("Brand {}".format))
    data["Overall"] += brand % 3
    (add,) = next(note for note in r2(data).notes if note.column == "Brand").choices
    result = r2(data, **add.options)
    sizes = brand.map(brand.value_counts())
    pooled = data["Brand"].where(sizes > brand.value_counts().iloc[99], "Other")
    assert result.r2 == pytest.approx(r2(data.assign(Brand=pooled)).r2)
    assert "count as one" in said(result)
    with pytest.raises(sd.InputError, match="at most 100"):
        r2(data.assign(Brand=[f"Brand {row // 2}" for row in range(2000)]), include="Brand")
