"""A question names the flags that answer it, and those flags work as they are printed."""

import json
import re
import shlex

import pytest

from shapdash.cli import main
from tests.tables import SAMPLES


@pytest.fixture
def run(capsys, tmp_path):
    def running(command, source, flags=""):
        path = SAMPLES / source
        if " / " in source:
            (path := tmp_path / "list.txt").write_text(source.replace(" / ", "\n"), "utf-8")
        status = main([command, str(path), "--format", "json", *shlex.split(flags)])
        out, error = capsys.readouterr()
        return error if status else json.loads(out)

    return running


def offered(text):
    return re.findall(r", pass (--.*?)\.(?: |$)", text.strip())


def column(result, name):
    return {next(iter(row.values())): row[name] for row in result["table"]}


def test_two_header_rows(run):
    rated = " ".join(f"'How do you rate each of these? - {n}'" for n in ("Staff", "Price", "Speed"))
    result = run(
        "r2", "two_header_rows.csv", f"--target 'Overall, how was it?' --predictors {rated}"
    )
    assert [round(row["shapley"], 4) for row in result["table"]] == [0.4243, 0.1434, 0.0698]


def test_a_note_names_its_undo(run):
    result = run("r2", "region_na.csv", "--target Overall")
    (undo,) = offered(" ".join(result["notes"]))
    undone = run("r2", "region_na.csv", f"--target Overall --missing drop {undo}")
    assert (result["n_rows"], undone["n_rows"]) == (150, 102)


@pytest.mark.parametrize(
    ("source", "flags", "quota"),
    [
        ("Reds,300 / Blues,200 / Greens,100 / Total,650", "", "needs 326 of 600"),
        ("Party,House,Senate / Reds,200,40 / Blues,150,60", "", "needs 176 of 350"),
        ("Reds,60 / Blues,40", "--quota 0.75", "needs 75 of 100"),
        ("Reds,60.5 / Blues,39.5", "--quota 0.75", "needs 75 of 100"),
        ("Reds 30 9000 / Blues 20 8000", "", "needs 26 of 50"),
    ],
)
def test_every_answer_about_members_works(run, source, flags, quota):
    answers = [
        run("power", source, f"{flags} {more}") for more in offered(run("power", source, flags))
    ]
    assert answers[0]["quota"] == quota
    assert all(isinstance(answer, dict) for answer in answers)


def test_a_free_float_in_the_file_or_as_a_flag(run):
    holders = "Founder,28.4 / Fund,17.35 / Bank,9.9 / Staff,4.25"
    for result in (
        run("power", f"{holders} / Free float,40.1"),
        run("power", holders, "--free-float 40,1"),
    ):
        assert round(column(result, "shapley_shubik")["Founder"], 4) == 0.3569


@pytest.mark.parametrize("name", ["log_wdl.csv", "log_score.csv"])
def test_match_results(run, name):
    clean = run("bonus", "log_clean.csv", "--pool 900")
    by_points = run("bonus", name, "--pool 900")
    assert by_points["table"] == clean["table"]
    (note,) = (note for note in by_points["notes"] if "is counted as" in note)
    assert run("bonus", name, f"--pool 900 {offered(note)[-1]}")["table"] != clean["table"]


def test_amounts_as_people_type_them(run):
    result = run(
        "bonus", "Ann,3 / Bo,1 / Whole team,6", "--pool '€1.500,00' --equal-part 20% --baseline 0,0"
    )
    assert column(result, "payout") == {"Ann": 950, "Bo": 550}


@pytest.mark.parametrize("pool", ["10.000", "€10.000", "10.000 EUR"])
def test_an_ambiguous_amount_is_refused_with_or_without_its_currency(run, pool):
    assert "10.000 is ambiguous" in run("bonus", "log_clean.csv", f"--pool '{pool}'")
