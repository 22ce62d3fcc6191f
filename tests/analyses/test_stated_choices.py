"""Keywords and flags as programs really pass them, and what a result keeps of its table."""

import pickle

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main
from tests.oracles import correlated

SALES = "Year,Product,Units,Revenue\n2024,Tea,5,10\n2024,Jam,2,8\n2025,Tea,10,30\n2025,Jam,1,5\n"


@pytest.fixture
def command(tmp_path, capsys):
    (tmp_path / "change.csv").write_text(SALES)
    correlated(50, 3).to_csv(tmp_path / "r2.csv", index=False)

    def run(name, *flags):
        try:
            status = main([name, str(tmp_path / f"{name}.csv"), "--format", "csv", *flags])
        except SystemExit as refusal:  # argparse's own
            status = refusal.code
        return status, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("name", "flag"),
    [("r2", "--weights"), ("r2", "--segment"), ("r2", "--controls"), ("change", "--volume")],
)
def test_an_empty_flag_is_as_good_as_none(command, name, flag):
    status, printed = command(name, flag, "")
    assert (status, printed) == command(name) and status == 0


def test_an_empty_list_of_items_asks_for_none(command):
    assert "\nMix,0" in command("change", "--by", "")[1]
    assert "\nMix,0.0" not in command("change")[1]


@pytest.mark.parametrize(
    "line",
    [
        ["change", "--by", "Product,"],
        ["change", "--formula", ""],
        ["r2", "--predictors", ""],
        ["r2", "--only", "x0="],
    ],
    ids=" ".join,
)
def test_an_empty_flag_that_would_change_the_question_is_refused(command, line):
    assert command(*line) == (2, "")


@pytest.mark.parametrize("keyword", ["target", "predictors", "controls", "segment"])
def test_an_empty_name_is_no_column(keyword):
    with pytest.raises(sd.InputError, match="no column “”"):
        sd.attribute_r2(correlated(50, 3), **{keyword: ""})


def test_a_column_of_lists_is_left_out_unless_it_is_named():
    data = correlated(50, 3)
    tagged = data.assign(tags=[["a", "b"]] * 50)
    for predictors in (None, ["x0", "x1"]):
        expected = sd.attribute_r2(data, "y", predictors).table
        assert sd.attribute_r2(tagged, "y", predictors).table.equals(expected)
    with pytest.raises(sd.InputError, match="“tags” holds lists"):
        sd.attribute_r2(tagged, "y", ["tags"])


@pytest.mark.parametrize(
    "roles", [{"controls": ["x2"]}, {"predictors": ["x2"], "groups": {"Both": ["x0", "x1"]}}]
)
def test_gaps_in_controls_and_groups_also_lead_to_pairwise(roles):
    data = correlated(300, 3)
    for place in range(3):
        data.loc[place::3, f"x{place}"] = np.nan
    expected = sd.attribute_r2(data, "y", missing="pairwise", **roles)
    assert sd.attribute_r2(data, "y", **roles).table.equals(expected.table)


def with_addresses(frame):
    addresses = [f"person{number}@example.org" for number in range(len(frame))]
    return sd.read_table(frame.assign(Email=addresses).to_csv(index=False).encode())


@pytest.mark.parametrize(
    "analyse",
    [
        lambda: sd.attribute_r2(
            with_addresses(correlated(80, 2).assign(Zone=["N", "S"] * 40)), segment="Zone"
        ),
        lambda: sd.attribute_mix(with_addresses(sd.read_table(SALES.encode())), by="Product"),
        lambda: sd.attribute_change(
            with_addresses(sd.read_table(SALES.encode())), "Revenue - Units", by="Product"
        ),
        lambda: sd.voting_power(sd.Rule({"A": 2, "B": 1, "C": 1}, 3)),
        lambda: sd.split_bonus(sd.Game({("A",): 1, ("B",): 2, ("A", "B"): 4})),
    ],
    ids=["r2", "mix", "formula", "voting", "bonus"],
)
def test_a_stored_result_has_its_report_and_no_unused_column(analyse):
    result = analyse()
    stored = pickle.dumps(result)
    assert b"@example.org" not in stored
    assert pickle.loads(stored)._repr_html_() == result._repr_html_()


def cafe(*rows):
    return sd.read_table("\n".join(["Year,Cups,Rate", *rows]).encode())


def figures(frame, formula):
    split = sd.attribute_change(frame, formula, period="Year", before=2024, after=2025)
    return pytest.approx((split.before, split.after)), [note.column for note in split.warnings]


def test_per_cents_count_under_a_new_name_but_not_once_they_are_converted():
    table = cafe("2023,1,1%", "2024,5,0%", "2025,10,10%")
    assert figures(table.rename(columns={"Rate": "Tax"}), "Cups * Tax") == ((0, 1), [])
    assert figures(table.assign(Rate=1 + table["Rate"] / 100), "Cups * Rate") == ((5, 11), [])


def test_a_formula_that_disagrees_with_a_column_on_per_cents_is_asked_about():
    def replies(frame, formula):
        with pytest.raises(sd.Question) as raised:
            figures(frame, formula)
        choices = raised.value.choices
        return [figures(frame, choice.options["formula"])[0] for choice in choices]

    signed = cafe("2024,5,2%", "2025,10,3%")
    assert (0.1, 0.3) in replies(signed, "Cups * Rate / 100")
    assert figures(signed, "Cups * (1 - Rate)") == ((4.9, 9.7), [])
    bare = pd.concat([cafe("2024,5,2%"), cafe("2025,10,3%")])
    assert (4.9, 9.7) in replies(bare, "Cups * (1 - Rate)")
    assert figures(bare, "Cups * (1 - Rate / 100)") == ((4.9, 9.7), [])


def test_columns_with_two_levels_of_names_reach_the_report(tmp_path):
    names = pd.MultiIndex.from_tuples([("Stay", "Room"), ("Stay", "Staff"), ("Result", "Overall")])
    result = sd.attribute_r2(correlated(100, 2).set_axis(names, axis=1), names[2], bootstrap=30)
    sd.export(result, tmp_path / "report.html")
    assert f"{result.r2:.1%}" in (tmp_path / "report.html").read_text(encoding="utf-8")
