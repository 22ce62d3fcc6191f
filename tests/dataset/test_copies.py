import numpy as np
import pandas as pd
import pytest

from tests.dataset.made_up import DRIVERS, drivers, question, r2, rated, said, survey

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


@pytest.mark.parametrize("is_average", [False, True])
def test_the_items_of_a_total_are_asked_about_with_their_reversed_forms_and_subtotals(is_average):
    rng = np.random.default_rng(2)
    items = pd.DataFrame(
        {f"s{n}": rated(DATA["Staff"] - 3 + rng.normal(size=400)) for n in range(6)}
    )
    total = (items.sum(axis=1) / 6).round(1) if is_average else items.sum(axis=1)
    data = DATA.join(items).assign(Overall=total, Part=items["s0"] + items["s1"] + items["s2"])
    data = data.assign(s5=6 - items["s5"], s5r=items["s5"])
    leave_out, keep = question(data).choices
    assert drivers(r2(data, **leave_out.options)) == DRIVERS
    assert drivers(r2(data, **keep.options)) == [*DRIVERS, *items]
    assert r2(data, list(items)).r2 > 0.99


@pytest.mark.parametrize(
    ("name", "values", "stays"),
    [
        ("Nr of entry", np.delete(np.arange(1, 402), 77), False),
        ("Column 1", RNG.permutation(700)[:400], False),
        ("Unnamed: 0", np.sort(RNG.permutation(700)[:400]), False),
        ("dist_cod", 61_000 + RNG.permutation(9_000)[:400], False),
        ("postal_code", 10_000 + RNG.integers(90, size=400), False),
        ("Effluent COD", RNG.integers(200, 3_000, 400), True),
        ("Column 1", AGES, True),
    ],
)
def test_row_numbers_with_gaps_and_codes_are_no_drivers(name, values, stays):
    assert (name in drivers(r2(DATA.assign(**{name: values})))) == stays
