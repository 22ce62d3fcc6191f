import numpy as np
import pandas as pd
import pytest

from tests.dataset.made_up import DRIVERS, drivers, question, r2, said, survey

DATA = survey()
RNG = np.random.default_rng(1)
AGES = RNG.integers(18, 80, 400)
REGIONS = RNG.integers(4, size=400)
MEASURED = pd.DataFrame(RNG.normal(10, 2, (400, 3)), columns=["a", "b", "c"])
MEASURED["Overall"] = MEASURED @ [1, 0.5, 0.2] + 2 * RNG.normal(size=400)


@pytest.mark.parametrize(
    "copy",
    [
        DATA["Overall"].map({1: "Kritiker", 2: "Kritiker", 3: "Passiv", 4: "Fan", 5: "Fan"}),
        (DATA["Overall"] > 3).astype(int),
        25 * (DATA["Overall"] - 1),
        DATA.sum(axis=1),
        DATA.mean(axis=1).round(1),
        DATA[DRIVERS].mean(axis=1).round(2),
        6 - DATA["Staff"],
        (DATA["Staff"] > 3).map({True: "Yes", False: "No"}),
    ],
)
def test_a_proved_copy_is_left_out_unless_it_is_asked_for(copy):
    data = DATA.assign(V9=copy)
    result = r2(data)
    assert drivers(result) == DRIVERS and "“V9” is left out" in said(result)
    assert "V9" in drivers(r2(data, include="V9")) and "V9" in drivers(r2(data, ["Staff", "V9"]))


def test_of_two_forms_of_one_column_one_stays():
    data = DATA.assign(
        Code=REGIONS + 1,
        Region=np.array(["North", "East", "South", "West"])[REGIONS],
        Band=pd.cut(AGES, [0, 30, 50, 99], labels=["Young", "Middle", "Old"]).astype(str),
        Age=AGES,
        Born=2024 - AGES,
    )
    assert drivers(r2(data, survey=False)) == [*DRIVERS, "Region", "Age"]
    in_the_middle = data.assign(Overall=data["Overall"] + 2 * (data["Band"] == "Middle"))
    assert drivers(r2(in_the_middle, survey=False)) == [*DRIVERS, "Region", "Band"]


@pytest.mark.parametrize(
    "columns",
    [
        {"V9": MEASURED["Overall"] + 0.3 * RNG.normal(size=400)},
        {"V9": pd.qcut(MEASURED["Overall"], 3, ["x", "y", "z"]).astype(str)},
        {"V9": MEASURED["a"] + MEASURED["b"]},
        {"Total": MEASURED.sum(axis=1)},
    ],
)
def test_what_may_be_a_driver_is_asked_about(columns):
    data = MEASURED.assign(**columns)
    leave_out, keep = question(data).choices
    assert drivers(r2(data, **leave_out.options)) == ["a", "b", "c"]
    assert drivers(r2(data, **keep.options)) == ["a", "b", "c", *columns]


@pytest.mark.parametrize(
    "data",
    [
        DATA.assign(Overall=DATA[DRIVERS].sum(axis=1)),
        MEASURED.assign(Overall=MEASURED["a"] - MEASURED["b"] - MEASURED["c"]),
        DATA.assign(Recommend=(2 * DATA["Overall"] + RNG.normal(size=400)).round().clip(0, 10)),
        DATA.assign(Rare=np.arange(400) == DATA["Overall"].argmax()),
        MEASURED.assign(
            Closing=MEASURED["a"] + MEASURED["Overall"] / 40 + MEASURED["c"].diff() / 60
        ).bfill(),
    ],
)
def test_near_misses_keep_every_predictor(data):
    assert drivers(r2(data, survey=False)) == list(data.columns.drop("Overall"))


def test_the_only_predictor_stays():
    assert drivers(r2(DATA[["Overall"]].assign(V9=DATA["Overall"] * 2))) == ["V9"]
