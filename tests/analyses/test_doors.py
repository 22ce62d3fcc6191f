"""Every analysis gives the same figures through every door, with no options.

A new analysis adds a case here. Each file is one on which a door's own defaults could show.
"""

import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost

import shapdash as sd
from shapdash.analyses.base import analyses
from shapdash.cli import main
from shapdash.examples.datasets import staff_pay
from shapdash.options import declared
from shapdash.saved import formats
from tests.pages.conftest import visit  # noqa: F401

BY_NAME = {analysis.name: analysis for analysis in analyses()}
OWN = "Or upload your own"


def survey():
    """An ID, weights, a scale in words, and 99 for no answer."""
    rng = np.random.default_rng(0)
    staff, room = rng.integers(1, 6, size=(2, 200))
    words = np.array(["Very poor", "Poor", "Fair", "Good", "Very good"])
    frame = pd.DataFrame(
        {
            "Respondent ID": rng.permutation(200) + 5000,
            "Survey weight": rng.uniform(0.5, 1.5, 200).round(2),
            "Staff": np.where(np.arange(200) % 10, staff, 99),
            "Room": words[room - 1],
            "y": (2 * staff + room + rng.normal(size=200)).round(2),
        }
    )
    return frame.to_csv(index=False)


def shifts():
    """Equally good people. Ann works every shift but one, and Cy two."""
    teams = ["Ann + Bo"] * 12 + ["Ann"] * 6 + ["Ann + Cy", "Bo + Cy"]
    rows = (
        f"2025-01-{day:02},{team},{10 * (team.count('+') + 1) + day % 3 / 10}"
        for day, team in enumerate(teams, 1)
    )
    return "\n".join(["Date,Team,Sales", *rows])


def houses():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.normal(size=(150, 3)).round(2), columns=["size", "age", "noise"])


def write_model():
    rows = houses()
    model = xgboost.XGBRegressor(n_estimators=5, max_depth=3, n_jobs=1)
    model.fit(rows, 3 * rows["size"] - rows["age"]).get_booster().save_model("model.json")


def upload_model(page):
    page.set("selectbox", "Kind of model", "file")
    page.upload("Model file", "model.json", Path("model.json").read_bytes())


def type_formula(page):
    page.set("button_group", "Way in", "formula").set("text_input", "Formula", FORMULA)


def choose_bill(page):
    page.set("selectbox", "What is shared", "cost").set("text_input", "Bill", "30")


@dataclass
class Case:
    analysis: str
    file: str
    python: Callable
    column: str
    """That of the main table which holds the figures."""
    expected: dict = field(default_factory=dict)
    """Figures that were worked out by hand."""
    flags: str = ""
    """Only what the analysis cannot do without. `on_page` makes the same choices."""
    on_page: Callable = lambda page: None
    uploader: str = OWN


FORMULA = "Units * Price * (1 - Discount)"
TEAM_FILE = "Upload a table or a log"
CASES = {
    "seats": Case(
        "voting",
        "Partij;Zetels\nRood;45\nBlauw;25\nGroen;15\nGeel;12\nTotaal;97\n",
        lambda _: sd.voting_power(sd.Rule({"Rood": 45, "Blauw": 25, "Groen": 15, "Geel": 12})),
        "shapley_shubik",
        {"Rood": 1 / 2, "Geel": 1 / 6},
        uploader="Or upload a file",
    ),
    "shifts": Case(
        "team",
        shifts(),
        lambda file: sd.split_bonus(sd.read_game(file)),
        "shapley",
        uploader=TEAM_FILE,
    ),
    "bill with a tip": Case(
        "team",
        "Coalition,Cost\n(nobody),6\nAnn,8\nBo,24\nAnn + Bo,24\n",
        lambda file: sd.split_bonus(sd.read_game(file, kind="cost"), 30),
        "payout",
        {"Ann": (3 + 1) * 30 / 24, "Bo": (3 + 17) * 30 / 24},
        "--kind cost --pool 30",
        choose_bill,
        TEAM_FILE,
    ),
    "survey": Case(
        "dataset", survey(), lambda file: sd.attribute_r2(sd.read_table(file)), "shapley"
    ),
    "model": Case(
        "model",
        houses().to_csv(index=False),
        lambda file: sd.explain(sd.read_model("model.json"), sd.read_table(file)),
        "mean_abs_shap",
        flags="--model model.json",
        on_page=upload_model,
    ),
    "sales": Case(
        "change",
        "Jaar;Product;Aantal;Omzet\n2024;Thee;5;10\n2025;Thee;10;30\n",
        lambda file: sd.attribute_mix(sd.read_table(file)),
        "shapley",
        {"Volume": 12.5, "Rate": 7.5},
    ),
    "pay": Case(
        "gap",
        staff_pay().to_csv(index=False),
        lambda file: sd.attribute_gap(sd.read_table(file)),
        "shapley",
    ),
    "formula": Case(
        "change",
        "Year,Units,Price,Discount\n2024,100,10,5%\n2025,100,10,10%\n",
        lambda file: sd.attribute_change(sd.read_table(file), FORMULA),
        "shapley",
        {"Discount": -50, "Units": 0},
        f"--formula {FORMULA.replace(' ', '')}",
        type_formula,
    ),
}


def figures_of(result, column):
    values = result.values.abs().mean() if column == "mean_abs_shap" else result.table[column]
    return pytest.approx(values.to_dict())


def printed(capsys, line, column):
    capsys.readouterr()
    assert main([*line.split(), "--format", "json"]) == 0
    rows = json.loads(capsys.readouterr().out)["table"]
    return {next(iter(row.values())): row[column] for row in rows}


def test_every_analysis_has_a_case():
    assert {case.analysis for case in CASES.values()} == set(BY_NAME)


@pytest.mark.parametrize("name", CASES)
def test_every_door_gives_the_same_figures(name, visit, tmp_path, monkeypatch, capsys):  # noqa: F811
    case = CASES[name]
    analysis = BY_NAME[case.analysis]
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(case.file, encoding="utf-8")
    if case.analysis == "model":
        write_model()

    page = visit(Path(analysis.link.script).stem)
    case.on_page(page.upload(case.uploader, "data.csv", case.file.encode()))
    draft = page.draft(analysis.name)
    on_page = figures_of(draft.result, case.column)
    saved = draft.to_save.with_view_of(analysis.setup_type())  # not as percentages
    Path("setup.json").write_text(formats.to_json(saved), encoding="utf-8")

    command = printed(capsys, f"{analysis.command.name} data.csv {case.flags}", case.column)
    assert command == on_page
    assert command == figures_of(case.python("data.csv"), case.column)
    assert command == figures_of(page.reproduce(), case.column)
    assert printed(capsys, "run setup.json data.csv", case.column) == on_page
    assert {name: command[name] for name in case.expected} == pytest.approx(case.expected)


def test_a_survey_is_scored_and_its_ids_and_weights_are_no_drivers(tmp_path):
    data = sd.read_table(survey().encode())
    words = ["Very poor", "Poor", "Fair", "Good", "Very good"]
    by_hand = data[data["Staff"] != 99].assign(Room=lambda rows: rows["Room"].map(words.index))
    expected = sd.attribute_r2(
        by_hand, "y", ["Staff", "Room"], weights="Survey weight", survey=False
    )
    result = sd.attribute_r2(data)
    assert result.table["shapley"].to_dict() == figures_of(expected, "shapley")
    left_out = {note.column for note in result.notes if note.kind == "left out"}
    assert left_out >= {"Respondent ID"}
    assert sd.attribute_r2(data, survey=False).n_rows == 200 > result.n_rows == 180


def test_pay_follows_the_shifts_worked():
    paid = sd.split_bonus(sd.read_game(shifts().encode()), 3400).table["payout"]
    assert paid.to_dict() == pytest.approx({"Ann": 1900, "Bo": 1300, "Cy": 200}, rel=0.05)


def test_exported_code_has_a_pool_that_was_worked_out(visit, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(shifts(), encoding="utf-8")
    page = visit("team_bonus").upload(TEAM_FILE, "data.csv", shifts().encode())
    page.set("text_input", "Bonus pool", "").set("text_input", "Result with nobody (baseline)", "1")
    assert page.reproduce().table.equals(page.draft("team").result.table)


@pytest.mark.parametrize("analysis", analyses(), ids=BY_NAME)
def test_python_has_the_declared_defaults(analysis):
    """A keyword may also default to None, or to a stand-in for it, which leaves the option open."""
    module = import_module(f"shapdash.analyses.{analysis.name}.api")
    public = (getattr(sd, name) for name in sd.__all__)
    functions = [f for f in public if f.__module__ == module.__name__]
    options = declared(analysis.setup_type) | declared(analysis.setup_type.FILE_OPTIONS)
    if analysis.name == "team":
        functions.append(sd.game_from_log)
    assert functions
    for function in functions:
        for name, parameter in inspect.signature(function).parameters.items():
            if name in options and options[name].default is not None:
                allowed = (options[name].default, None, inspect.Parameter.empty)
                assert parameter.default in allowed, f"{function.__name__}({name})"


@pytest.mark.parametrize("name", ["survey", "sales"])
def test_a_guess_is_not_written_into_the_setup(name, visit):  # noqa: F811
    case = CASES[name]
    page = visit(case.analysis).upload(OWN, "data.csv", case.file.encode())
    draft = page.draft(case.analysis)
    assert draft.setup.columns == [] and page.within("finding")
    assert draft.to_save.columns == draft.result.resolved.setup.columns != []
