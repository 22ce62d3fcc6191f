"""What would we gain? Checked against NumPy, scikit-learn and simulation, on made-up data."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import shapdash as sd
from shapdash.cli import main
from tests.dataset.guests import CASES, DRIVERS, RATINGS, coverage, guests, with_gaps

HELD, ALONG = "held still", "moving along"


DATA = guests()


def coded(data, names):
    return pd.get_dummies(data[names], drop_first=True, dtype=float)


def slopes(data, target, names, weights=None):
    columns = coded(data, names).assign(one=1.0)
    root = np.ones(len(data)) if weights is None else np.sqrt(data[weights].to_numpy())
    found = np.linalg.lstsq(columns * root[:, None], np.asarray(target, float) * root)[0]
    return pd.Series(found, columns.columns)


def scenario(raise_by, target="Spend", data=DATA, drivers=DRIVERS, **options):
    return sd.attribute_r2(data, target, drivers, raise_by=raise_by, **options).scenario


@pytest.mark.parametrize("weights", [None, "W"])
def test_a_rating_stops_at_the_top_and_controls_stay_in_both(weights):
    found = scenario({"Staff": 1.5, "Price": -10}, controls=["Food"], weights=weights)
    by_row = None if weights is None else DATA[weights]
    rise = np.average((DATA["Staff"] + 1.5).clip(upper=5) - DATA["Staff"], weights=by_row)
    assert found.now == pytest.approx(np.average(DATA["Spend"], weights=by_row))
    assert list(found.rises["after"] - found.rises["before"]) == pytest.approx([rise, -10])
    for way, names in {HELD: DRIVERS, ALONG: ["Staff", "Price", "Food"]}.items():
        fit = slopes(DATA, DATA["Spend"], names, weights)
        assert found.table["gain"][way] == pytest.approx(rise * fit["Staff"] - 10 * fit["Price"])


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({"outcome": "top-two"}, 100 * (DATA["Overall"] >= 9)),
        ({"outcome": "nps"}, 100 * (DATA["Overall"] >= 9) - 100 * (DATA["Overall"] <= 6)),
        ({"event": 10}, 100 * (DATA["Overall"] == 10)),
    ],
)
def test_the_target_is_in_its_own_terms(options, score):
    found = scenario({"Price": 5}, "Overall", **options)
    gain = 5 * slopes(DATA, score, DRIVERS)["Price"]
    assert found.table["then"][HELD] == pytest.approx(score.mean() + gain)


def test_an_answer_takes_its_points_from_the_others_in_proportion():
    fit, shares = slopes(DATA, DATA["Spend"], DRIVERS), DATA["Plan"].value_counts(normalize=True)
    from_plus = shares["Plus"] / (1 - shares["Top"])
    gain = 0.1 * (fit["Plan_Top"] - from_plus * fit["Plan_Plus"]) - 0.05 * fit["Member_Yes"]
    for member in (-5, {"no": 5}):
        found = scenario({"Plan": {"Top": 10}, "Member": member})
        assert found.table["gain"][HELD] == pytest.approx(gain)


def test_a_category_in_columns_and_a_multi_select_rise_as_a_category_does():
    wanted = scenario({"Plan": {"Top": 10}}).table
    flags = pd.get_dummies(DATA, columns=["Plan"], dtype=int)
    names = ["Plan_Basic", "Plan_Plus", "Plan_Top"]
    others = [name for name in DRIVERS if name != "Plan"]
    found = scenario({"Plan_Top": 10}, data=flags, drivers=others, groups={"Plan": names})
    pd.testing.assert_frame_equal(found.table, wanted)

    used = np.where(DATA["Member"] == "Yes", "Spa;", "") + np.where(DATA["Food"] > 3, "Bar;", "")
    listed = DATA.assign(Used=used + np.where(DATA["Room"] > 3, "Gym", "Pool"))
    found = scenario({"Used": {"Spa": 10}}, data=listed, drivers=["Used", "Staff"])
    alone = slopes(DATA, DATA["Spend"], ["Member"])["Member_Yes"]
    assert found.table["gain"][ALONG] == pytest.approx(0.1 * alone)


@pytest.mark.parametrize(
    ("plan", "after"),
    [({"Top": 500}, [100]), ({"Top": -500}, [0]), ({"Top": 500, "Plus": -500}, [100, 0])],
)
def test_a_share_stays_between_none_and_all(plan, after):
    assert list(scenario({"Plan": plan}).rises["after"]) == pytest.approx(after, abs=1e-9)


def test_a_rating_that_nobody_gave_full_marks_can_still_reach_them():
    found = scenario({"Staff": 9}, data=DATA.assign(Staff=DATA["Staff"].clip(upper=4)))
    assert found.rises["after"][0] == pytest.approx(5)


def test_a_straight_line_is_cut_at_the_end_of_the_scale():
    found = scenario({"Price": -1000}, "Back")
    assert found.table["then"][HELD] == found.table["high"][HELD] == 100
    assert sum("past" in note for note in found.notes) == 2


def test_a_logistic_gain_is_the_mean_of_the_rows_probabilities():
    found = scenario({"Staff": 1, "Member": 20}, "Back", model="logistic", weights="W")
    is_member, weights = DATA["Member"] == "Yes", DATA["W"]
    joining = 0.2 / np.average(~is_member, weights=weights)
    for way, names in {HELD: DRIVERS, ALONG: ["Staff", "Member"]}.items():
        columns = coded(DATA, names)
        model = LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10)
        model.fit(columns, DATA["Back"], weights)
        raised = columns.assign(Staff=(DATA["Staff"] + 1).clip(upper=5))
        staying, joined = (
            model.predict_proba(rows)[:, 1] for rows in (raised, raised.assign(Member_Yes=1.0))
        )
        then = 100 * np.average(staying + joining * (joined - staying), weights=weights)
        assert found.table["then"][way] == pytest.approx(then, rel=1e-6)


def test_pairwise_gains_rest_on_the_pairwise_correlations():
    data, names = with_gaps(DATA), [*RATINGS, "Price"]
    found = scenario({"Staff": 1}, data=data, drivers=names, missing="pairwise")
    links = data[[*names, "Spend"]].corr()
    rise = (data["Staff"].dropna() < 5).mean() * data["Spend"].std(ddof=0)
    rise /= data["Staff"].std(ddof=0)
    held = np.linalg.solve(links.loc[names, names], links.loc[names, "Spend"])[0]
    assert found.now == pytest.approx(data["Spend"].mean())
    assert list(found.table["gain"]) == pytest.approx([held * rise, links["Spend"]["Staff"] * rise])


def test_one_gap_changes_a_pairwise_answer_and_its_range_only_slightly():
    data = DATA.assign(Food=DATA["Food"].mask(DATA.index == 0))
    raise_by = {"Plan": {"Top": 10}, "Staff": 1}
    found = scenario(raise_by, data=data, missing="pairwise")
    assert found.table.to_numpy() == pytest.approx(scenario(raise_by).table.to_numpy(), abs=0.003)


def test_rows_keep_an_answer_that_another_driver_dictates():
    data = DATA.assign(Spa=DATA["Member"].where(DATA["Plan"] != "Basic", "Not on Basic"))
    names = ["Staff", "Plan", "Spa"]
    found = scenario({"Spa": {"Yes": 10}}, data=data, drivers=names)
    gain = 0.1 * slopes(data, data["Spend"], names)["Spa_Yes"]
    assert found.table["gain"][HELD] == pytest.approx(gain)

    found = scenario({"Plan": {"Basic": 10}}, data=data, drivers=names)
    assert list(found.table["gain"].isna()) == [True, False]
    assert "cannot be held still" in found.notes[-1]


def test_a_filter_and_a_segment_use_their_own_rows():
    result = sd.attribute_r2(DATA, "Spend", RATINGS, segment="Plan", raise_by={"Staff": 1})
    wanted = scenario({"Staff": 1}, data=DATA[DATA["Plan"] == "Top"], drivers=RATINGS).table
    filtered = scenario({"Staff": 1}, drivers=RATINGS, only={"Plan": ["Top"]})
    for found in (filtered, pickle.loads(pickle.dumps(result)).segments["Top"].scenario):
        pd.testing.assert_frame_equal(found.table, wanted)


def test_copies_of_a_person_do_not_narrow_the_range():
    once = DATA.assign(Guest=DATA.index)
    found = scenario({"Staff": 1}, data=pd.concat([once] * 4), person="Guest")
    wanted = scenario({"Staff": 1}).table
    assert found.table.to_numpy() == pytest.approx(wanted.to_numpy(), abs=0.003)


@pytest.mark.parametrize(
    ("raise_by", "message"),
    [
        ({"Stuff": 1}, "Did you mean “Staff”"),
        ({"W": 1}, "not among the drivers"),
        ({"Plan": 10}, "say which answer"),
        ({"Plan": {"Tip": 10}}, "Did you mean “Top”"),
        ({"Staff": {"5": 10}}, "raised by a number"),
        ({"Staff": float("nan")}, "raised by a number"),
        ({"Staff": None}, "raised by a number"),
        ({"Staff": "much"}, "much"),
        (["Staff"], "by driver"),
    ],
)
def test_a_scenario_that_cannot_be_used_is_refused(raise_by, message):
    with pytest.raises(sd.InputError, match=message):
        scenario(raise_by)


def test_the_command_gives_the_same_figures(tmp_path, capsys):
    DATA.to_csv(tmp_path / "guests.csv", index=False)
    flags = ["--target", "Spend", "--predictors", *DRIVERS, "--weights", "", "--format", "json"]
    flags += ["--raise", "staff=0.5", "--raise", "Plan=Top:10;Plus:-5"]
    main(["r2", str(tmp_path / "guests.csv"), *flags])
    printed = pd.DataFrame(json.loads(capsys.readouterr().out)["scenario"]["table"])
    wanted = scenario({"Staff": 0.5, "Plan": {"Top": 10, "Plus": -5}}).table
    pd.testing.assert_frame_equal(printed.set_index("others"), wanted)


def test_only_a_chosen_scenario_is_exported():
    def exported(**options):
        return dict(sd.attribute_r2(DATA, "Spend", DRIVERS, **options)._report().contents())

    assert "What would we gain?" not in exported()
    sentence = exported(raise_by={"Staff": 1})["What would we gain?"][0].words
    assert sentence.startswith("With Staff up from 3.")


@pytest.mark.parametrize("case", CASES)
def test_the_ranges_hold_the_true_gain_about_19_times_in_20(case):
    assert 0.91 < coverage(CASES[case], trials=60, population=60_000) < 0.985
