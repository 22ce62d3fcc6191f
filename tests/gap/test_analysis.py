import json

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.gap.analysis import ANALYSIS
from shapdash.charts.content import content_of
from shapdash.cli import main
from shapdash.examples.datasets import staff_pay


def waves(sizes=(300, 300, 300), fall=0.0):
    """In the last wave the staff are rated lower by `fall`, and the overall score follows."""
    rng = np.random.default_rng(1)
    wave = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    staff, food = rng.normal(size=(2, len(wave)))
    staff -= fall * (wave == len(sizes))
    overall = 7 + staff + 0.5 * food + rng.normal(size=len(wave))
    return pd.DataFrame({"Wave": wave, "Staff": staff, "Food": food, "Overall": overall})


def finding(*arguments, **options):
    return ANALYSIS.report(sd.attribute_gap(*arguments, **options)).finding


def test_pay_is_compared_by_gender_and_the_rest_is_the_regressions_coefficient():
    staff = staff_pay()
    found = sd.attribute_gap(staff)
    inputs = pd.get_dummies(staff.drop(columns="Hourly pay"), drop_first=True).assign(one=1)
    fit = np.linalg.lstsq(inputs.to_numpy(float), staff["Hourly pay"].to_numpy())[0]
    assert found.between == ("Men", "Women")
    assert found.means == pytest.approx(staff.groupby("Gender")["Hourly pay"].mean().tolist())
    assert found.table["shapley"]["Unexplained"] == pytest.approx(
        fit[list(inputs).index("Gender_Women")]
    )
    other_way = sd.attribute_gap(staff, group="Gender", between=("Women", "Men"))
    assert other_way.table["shapley"].tolist() == pytest.approx((-found.table["shapley"]).tolist())


@pytest.mark.parametrize("in_percent", [False, True])
def test_the_bridge_adds_up_as_shown_and_a_driver_that_runs_the_other_way_says_so(in_percent):
    report = ANALYSIS.report(sd.attribute_gap(staff_pay(), in_percent=in_percent))
    assert report.finding.startswith("The gap is beyond chance: Hourly pay is ")
    assert "lower for Women than for Men. Job accounts for" in report.finding
    assert "while Education narrows it by" in report.finding
    labels = content_of(report.main_chart.figure).labels
    start, *steps, end = (
        float(text.replace("−", "-").replace("€", "").strip("%")) for text in labels
    )
    assert start + sum(steps) == pytest.approx(end)


def test_noise_gets_no_drivers_and_a_real_fall_gets_its_own():
    said = finding(waves(), "Overall")
    assert said.startswith("The gap could be chance") and "Staff" not in said
    said = finding(waves(fall=0.8), "Overall")
    assert "lower in Wave 3 than in Wave 2. Staff accounts for" in said
    assert "could be chance" in said.partition(";")[2]


def test_every_wave_has_its_mean_but_a_tiny_one_is_neither_shown_nor_compared():
    data = waves((300, 300, 300, 4))
    found = sd.attribute_gap(data, "Overall")
    assert found.between == ("Wave 2", "Wave 3")
    assert found.scores["mean"].tolist() == pytest.approx(
        data.groupby("Wave")["Overall"].mean()[:3].tolist()
    )
    with pytest.raises(sd.InputError, match="Wave 4"):
        sd.attribute_gap(data, "Overall", between=(3, 4))


@pytest.mark.parametrize("between", ["Sales", ["sales"], (None, "Sales")])
def test_one_against_the_rest(between):
    staff = staff_pay()
    means = staff.groupby(staff["Job"] == "Sales")["Hourly pay"].mean()
    found = sd.attribute_gap(staff, group="Job", between=between)
    assert found.between == ("the rest", "Sales") and found.means == pytest.approx(means.tolist())


def test_ratings_as_top_two_and_nps_and_words_as_a_share():
    data = waves(fall=1)
    data["Recommend"] = data["Overall"].round().clip(0, 10)
    data["Stays"] = np.where(data.pop("Overall") > 7, "Yes", "No")
    rated = data[data["Wave"] > 1].groupby("Wave")

    def gap(target, **options):
        return sd.attribute_gap(data, target, ["Staff"], **options).gap

    nps = rated["Recommend"].agg(lambda s: 100 * ((s >= 9).mean() - (s <= 6).mean()))
    assert gap("Recommend", outcome="nps") == pytest.approx(nps.diff()[3])
    top = rated["Recommend"].agg(lambda s: (s >= 9).mean())
    assert gap("Recommend", outcome="top-two") == pytest.approx(top.diff()[3])
    assert gap("Stays") == pytest.approx(
        rated["Stays"].agg(lambda s: (s == "Yes").mean()).diff()[3]
    )
    with pytest.raises(sd.InputError, match="Only amounts"):
        gap("Stays", in_percent=True)


def test_what_restates_the_group_or_was_asked_of_one_is_no_default_driver():
    staff = staff_pay()
    is_woman = staff["Gender"] == "Women"
    noise = np.random.default_rng(0).normal(size=len(staff))
    staff["Title"] = np.where(is_woman, np.where(noise > 0, "Ms", "Mrs"), "Mr")
    staff["Leave"] = np.where(is_woman, noise, np.nan)
    found = sd.attribute_gap(staff)
    pd.testing.assert_frame_equal(found.table, sd.attribute_gap(staff_pay()).table)
    assert "“Title” is left out: it restates “Gender”." in found.notes
    assert "“Leave” is left out: only one of the groups has values there." in found.notes
    named = sd.attribute_gap(staff, predictors=["Title", "Job"])
    assert "“Title” nearly restates “Gender”" in " ".join(named.warnings)


def test_a_level_of_one_group_only_is_noted_or_if_it_is_most_of_the_group_asked_about():
    staff = staff_pay()
    is_man = staff["Gender"] == "Men"
    staff.loc[is_man & (staff["Experience"] > 22), "Job"] = "Diver"
    assert any("“Diver” occurs only for Men" in note for note in sd.attribute_gap(staff).notes)
    staff["Household"] = np.where(is_man & (staff["Hourly pay"] > 19), "Husband", "Other")
    with pytest.raises(sd.Question, match="does it restate “Gender”"):
        sd.attribute_gap(staff)


def test_codes_for_all_columns_do_not_switch_the_weights_off():
    data = waves()
    data["Weight"] = np.random.default_rng(2).uniform(0.5, 1.5, len(data)).round(3)
    weighted = sd.attribute_gap(data, "Overall", weights="Weight")
    assert sd.attribute_gap(data, "Overall", not_answered=[99]).gap == pytest.approx(weighted.gap)


def test_a_gap_can_be_stated_with_no_drivers():
    found = sd.attribute_gap(staff_pay()[["Gender", "Hourly pay"]])
    assert found.table["shapley"].to_dict() == pytest.approx({"Unexplained": found.gap})
    assert ANALYSIS.report(found).finding.endswith("lower for Women than for Men.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"between": ("Women", "Mne")}, "No row has “Mne” in “Gender”. Did you mean “Men”"),
        ({"between": ("Women", "women")}, "Both groups are the same"),
        ({"between": ("a", "b", "c")}, "one or two values"),
        ({"group": "Gendre"}, "Did you mean “Gender”"),
        ({"group": "Hourly pay"}, "cannot also tell the groups apart"),
        ({"group": "Gender", "predictors": ["Gender", "Job"]}, "cannot also be a driver"),
        ({"only": {"Gender": ["Men"]}}, "“Women” is too small to compare: it has 0 rows"),
        ({"bootstrap": 0}, "resamples"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.attribute_gap(staff_pay(), **options)


def test_the_command_stacks_a_file_for_each_wave(tmp_path, capsys):
    data = waves(fall=0.8)
    files = []
    for wave in (2, 3):
        files.append(str(tmp_path / f"survey_{2022 + wave}.csv"))
        data[data["Wave"] == wave].drop(columns="Wave").to_csv(files[-1], index=False)
    assert main(["gap", *files[::-1], "--target", "Overall", "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["between"] == ["2024", "2025"]
    assert printed["gap"] == pytest.approx(data.groupby("Wave")["Overall"].mean().diff()[3])


def payroll():
    staff = staff_pay().rename(columns={"Hourly pay": "Salary"})
    return staff, np.random.default_rng(3).uniform(1, 5, len(staff)).round(2)


def test_other_pay_is_no_default_driver_of_pay():
    staff, extra = payroll()
    plain = sd.attribute_gap(staff).table
    more = staff.assign(lsalary=np.log(staff["Salary"]), Bonus=extra)
    more["Starting salary"] = 0.7 * staff["Salary"] + extra[::-1]
    found = sd.attribute_gap(more)
    pd.testing.assert_frame_equal(found.table, plain)
    assert any("they are pay too" in note for note in found.notes)
    assert "Bonus" in sd.attribute_gap(more, include=["Bonus"]).table.index

    parts = staff.rename(columns={"Salary": "Regular"}).assign(Detail=extra)
    parts["Total earnings"] = parts["Regular"] + parts["Detail"]
    assert set(sd.attribute_gap(parts).table.index) == set(plain.index)


@pytest.mark.parametrize("log", [np.log, np.log10, np.log1p])
def test_a_targets_logarithm_is_no_driver_whatever_their_names(log):
    data = waves()
    data["Spend"] = np.exp(data.pop("Overall") / 1.5).round(2)
    data["v2"] = log(data["Spend"]).round(3)
    for target in ("Spend", "v2"):
        assert list(sd.attribute_gap(data, target).table.index) == ["Staff", "Food", "Unexplained"]


def test_a_column_and_its_square_play_as_one():
    staff, _ = payroll()
    staff["Sq"] = staff["Experience"] ** 2 / 100
    together = sd.attribute_gap(staff).table["shapley"]
    apart = sd.attribute_gap(staff, apart=["Experience", "Sq"]).table["shapley"]
    assert together["Experience (with its square)"] == pytest.approx(
        apart[["Experience", "Sq"]].sum()
    )


def test_a_respondents_income_is_not_taken_for_the_target():
    data = waves().assign(Gender=["Men", "Women"] * 450, Income=np.arange(900) % 77 * 1000)
    with pytest.raises(sd.Question, match="What do you want to explain"):
        sd.attribute_gap(data)


@pytest.mark.parametrize("header", ["Sex", "Q2"])
def test_the_gender_is_known_by_its_values_and_f_is_not_false(header):
    staff, _ = payroll()
    staff[header] = staff.pop("Gender").map({"Men": "F", "Women": "M"})
    assert sd.attribute_gap(staff).between == ("M", "F")


def test_a_yes_or_no_in_digits_that_only_one_group_has_is_noted():
    staff, extra = payroll()
    staff["Maternity"] = ((staff["Gender"] == "Women") & (extra > 4)).astype(int)
    assert any("occurs only for Women" in note for note in sd.attribute_gap(staff).notes)


def test_a_doubt_that_leaves_the_finding_as_it_is_raises_no_question():
    data = waves()
    data["Sum"] = data["Staff"] + data["Food"]
    assert finding(data, "Overall").startswith("The gap could be chance")


def test_what_is_left_has_the_same_sense_as_the_parts():
    data = waves(fall=0.8)
    found = sd.attribute_gap(data, "Overall")
    left = ANALYSIS.report(found).finding.partition("what is left, ")[2].partition(", could")[0]
    size, _, way = left.partition(" ")
    rest = found.table["shapley"]["Unexplained"]
    assert float(size) == pytest.approx(abs(rest), abs=0.011)
    assert way == ("the other way" if rest * found.gap < 0 else "")


def test_the_gap_is_rounded_itself_and_is_not_the_difference_of_rounded_means():
    spread = np.tile([-2.0, 2.0], 40)
    data = pd.DataFrame({"Team": sorted("AB" * 80), "y": [*(9.994 + spread), *(7.876 + spread)]})
    report = ANALYSIS.report(sd.attribute_gap(data))
    assert "2.12 lower" in report.finding
    first, second, gap = (float(text.replace("−", "-")) for _, text in report.key_figures)
    assert second - first == pytest.approx(gap)


def test_numbered_names_are_a_category_and_no_scale():
    staff = staff_pay()
    numbers = {"Engineering": 1, "Support": 2, "Management": 3, "Sales": 4}
    numbered = staff.assign(Job=[f"{numbers[job]}. {job}" for job in staff["Job"]])
    pd.testing.assert_frame_equal(sd.attribute_gap(numbered).table, sd.attribute_gap(staff).table)
