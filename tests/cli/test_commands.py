import io
import json
import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main
from shapdash.examples import datasets


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    datasets.customer_survey().to_csv("survey.csv", index=False, sep=";", decimal=",")
    datasets.shop().to_csv("sales.csv", index=False)
    datasets.season().to_csv("season.csv", index=False)
    (tmp_path / "seats.csv").write_text("Party,Seats\nA,45\nB,25\nC,15\nD,12\nTotal,97\n")
    (tmp_path / "team.csv").write_text("Who,Points\nAnn,3\nBo,1\nAnn + Bo,6\n")

    def run(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()

    return run


def test_r2_passes_every_option_on(run):
    line = (
        "r2 survey.csv --target satisfaction --predictors Support,Delivery Website --group "
        "Web=Website,Packaging "
        "--controls Plan --categorical Delivery --weights Weight --segment Region --missing fill "
        "--bootstrap 50 --seed 4"
    )
    expected = sd.attribute_r2(
        datasets.customer_survey(),
        "Satisfaction",
        ["Support", "Delivery", "Website"],
        groups={"Web": ["Website", "Packaging"]},
        controls=["Plan"],
        categorical=["Delivery"],
        weights="Weight",
        segment="Region",
        missing="fill",
        bootstrap=50,
        seed=4,
    )
    document = json.loads(run(f"{line} --format json --details").out)
    assert [row["high"] for row in document["table"]] == pytest.approx(
        expected.table["high"].tolist()
    )
    assert document["segments"]["West"]["r2"] == pytest.approx(expected.segments["West"].r2)
    assert len(document["outranks"]) == 3
    rows = pd.read_csv(io.StringIO(run(f"{line} --format csv --percent").out))
    assert rows["shapley"][:3].tolist() == pytest.approx(expected.percentages["shapley"].tolist())
    assert "Gain by model size" in run(f"{line} --details").out


def test_logistic_json_has_nulls_for_net_effects(run):
    line = "r2 survey.csv --target Renewed --predictors Support Plan --weights Weight"
    out = run(f"{line} --model logistic --format json").out
    assert json.loads(out, parse_constant=pytest.fail)["table"][0]["net_effect"] is None


def test_power(run):
    rows = json.loads(run("power seats.csv --quota 51 --format json").out)["table"]
    assert [row["shapley_shubik"] for row in rows] == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])
    assert "needs 65 of 97" in run("power seats.csv --quota 2/3 --refuse a d").out


def test_bonus(run):
    assert run("bonus team.csv --pool 100 --format csv").out.split() == [
        "player,shapley,payout",
        "Ann,4.0,66.67",
        "Bo,2.0,33.33",
    ]
    assert "never appear apart" in run("bonus season.csv --pool 5000 --currency GBP").out


@pytest.mark.parametrize(
    "line", ["r2 survey.csv --target Satisfaction", "power seats.csv", "bonus team.csv --pool 9"]
)
def test_reports(run, tmp_path, line):
    finding = run(f"{line} --output report.html").out.splitlines()[0]
    run(f"{line} --output report.xlsx")
    assert finding[:30] in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert openpyxl.load_workbook("report.xlsx")["Summary"]["B3"].value == finding


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("r2 absent.csv --target y", "Cannot open"),
        ("r2 survey.csv", "--target"),
        ("r2 survey.csv --target Satisfation", "Did you mean"),
        ("r2 survey.csv --target Support --group oops", "own name"),
        ("r2 survey.csv --target Support --header-row 5000", "is empty"),
        ("power seats.csv --quota 98", "Nobody can reach"),
        ("power seats.csv --output report.pdf", ".html, .xlsx or .pptx"),
        ("power seats.csv --output nowhere/report.html", "Cannot write"),
        ("bonus team.csv --pool nan", "pool"),
        ("bonus season.csv --pool 5 --no-log", "listed twice"),
        ("dance", "invalid choice"),
    ],
)
def test_bad_input_is_one_line_and_status_two(run, line, cause):
    printed = run(line, status=2)
    assert printed.out == "" and printed.err.count("\n") == 1 and cause in printed.err


GUIDE = (Path(__file__).parents[2] / "docs/command-line.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("line", re.findall(r"^\$ shapdash (.*)", GUIDE, re.MULTILINE))
def test_the_documented_examples(run, line):
    assert "shapley" in run(line).out.lower()


def test_r2_scores_filters_and_compares_a_survey(run):
    datasets.hotel_survey().to_csv("hotel.csv", index=False)
    line = "r2 hotel.csv --target overall --predictors Q1_1,Q1_6,Q1_7"
    assert "must be numbers" in run(f"{line} --no-survey", status=2).err
    line += " --only wave=spring --not-answered Q1_1=Dissatisfied --outcome top-two"
    line += " --missing pairwise --segment Trip --bootstrap 50"
    data = sd.score_answers(datasets.hotel_survey(), not_answered={"Q1_1": ["Dissatisfied"]})
    data = data.query("Wave == 'Spring'").assign(Overall=lambda rows: rows["Overall"] >= 4)
    options = {"missing": "pairwise", "segment": "Trip", "bootstrap": 50}
    expected = sd.attribute_r2(data, "Overall", ["Q1_1", "Q1_6", "Q1_7"], **options)
    found = json.loads(run(f"{line} --format json").out)
    assert [row["shapley"] for row in found["table"]] == pytest.approx(expected.table["shapley"])
    assert [row["low"] for row in found["differences"]] == pytest.approx(
        list(expected.differences["low"])
    )
    points, percent = (run(f"{line} --format csv {more}").out for more in ("", "--percent"))
    assert "differs" in points and points.splitlines()[0] != percent.splitlines()[0]
    assert "Did you mean “Spring”?" in run(f"{line} --only Wave=Sprng", status=2).err


def test_change_agrees_with_the_function_and_names_the_flags_that_answer(run, tmp_path):
    expected = sd.attribute_mix(
        datasets.shop(), "Revenue", "Units", by="Product", period="Date", before=2024, after=2025,
        per_unit=True,
    )  # fmt: skip
    document = json.loads(run("change sales.csv --per-unit --format json").out)
    assert [row["shapley"] for row in document["table"]] == expected.table["shapley"].tolist()
    assert document["by_item"]["Lock"]["Mix"] == expected.by_item["Mix"]["Lock"]
    (tmp_path / "wide.csv").write_text("Item,Old,New,A,B\nTea,10,30,5,10\n")
    out = run("change wide.csv --before old --after new --volume a,b --format csv").out
    assert pd.read_csv(io.StringIO(out))["shapley"].tolist() == pytest.approx([12.5, 0, 7.5])
    (tmp_path / "dated.csv").write_text("Date,Sales\n01/02/2025,1\n01/03/2025,5\n01/01/2025,2\n")
    assert "“2 January 2025”, pass --no-day-first" in run("change dated.csv", 2).err
    assert "Sales rose by 4.00" in run("change dated.csv --day-first").out
    assert "No row has “2030”" in run("change sales.csv --before 2024 --after 2030", 2).err
