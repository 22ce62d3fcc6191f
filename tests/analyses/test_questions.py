"""A doubt is asked, or passed over, in the same way through every door."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main
from shapdash.saved import formats
from tests.pages.conftest import visit  # noqa: F401
from tests.surveys import plain_shares, ratings

OWN = "Or upload your own"
AMBIGUOUS = "\n".join(
    [
        "Year,Item,Revenue",
        *(f"{year},Tea,{100 + line}" for year in (2024, 2025) for line in range(15)),
        "2024,Jam,300",
        "2025,Jam,approx 500",
    ]
).encode()


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def survey(rows=1500, sixes=200):
    """Some people never used what the first question is about, which the file has as 6."""
    data = ratings(rows, 3, np.random.default_rng(0))
    data.loc[: sixes - 1, "q0"] = 6
    return data


def command(capsys, *words):
    capsys.readouterr()
    status = main([*words, "--format", "json"])
    printed = capsys.readouterr()
    return status, json.loads(printed.out), printed.err


def test_each_reply_leads_where_it_says_through_every_door(visit, capsys):  # noqa: F811
    data = survey()
    data.to_csv("survey.csv", index=False)
    truths = [plain_shares(data[data["q0"] != 6]), plain_shares(data)]
    with pytest.raises(sd.Question) as raised:
        sd.attribute_r2(data)
    question = raised.value
    assert isinstance(question, sd.InputError) and "not_answered={'q0':" in str(question)

    status, printed, message = command(capsys, "r2", "survey.csv")
    (asked,) = printed["questions"]
    assert status == 2 and asked["text"] == question.text and "--not-answered q0=6" in message
    page = visit("dataset").upload(OWN, "survey.csv", Path("survey.csv").read_bytes())
    for choice, reply, truth in zip(question.choices, asked["replies"], truths, strict=True):
        assert not page.within("finding") and choice.finding in page.within("question")
        result = sd.attribute_r2(data, **choice.options)
        assert result.table["shapley"].to_dict() == pytest.approx(truth)
        status, answered, _ = command(capsys, "r2", "survey.csv", *reply["flags"])
        assert status == 0 and answered["finding"].startswith(reply["finding"])

        assert page.choose(choice.label).within("finding") == choice.finding
        assert page.reproduce().table.equals(result.table)
        Path("setup.json").write_text(formats.to_json(page.draft("dataset").to_save))
        assert command(capsys, "run", "setup.json", "survey.csv")[1]["r2"] == answered["r2"]
        page.resent.clear()
        page.click("Undo")


def test_readings_that_agree_raise_no_question():
    data = ratings(20_000, 3, np.random.default_rng(0))
    data["Weight"] = np.random.default_rng(1).uniform(0.6, 1.0, len(data))
    result = sd.attribute_r2(data)
    (note,) = [note for note in result.notes if note.doubt]
    assert "Weight" in note and not note.matters and not result.warnings


def test_a_saved_setup_takes_a_reply_as_flags(visit, capsys):  # noqa: F811
    page = visit("dataset").upload(OWN, "may.csv", survey(sixes=0).to_csv(index=False).encode())
    Path("setup.json").write_text(formats.to_json(page.draft("dataset").to_save))
    june = survey()
    june.to_csv("june.csv", index=False)
    status, printed, _ = command(capsys, "run", "setup.json", "june.csv")
    flags = printed["questions"][0]["replies"][0]["flags"]
    assert status == 2
    _, answered, _ = command(capsys, "run", "setup.json", "june.csv", *flags)
    assert answered["r2"] == pytest.approx(sum(plain_shares(june[june["q0"] != 6]).values()))


def test_python_tries_the_readings_of_a_file_until_its_frame_is_changed():
    table = sd.read_table(AMBIGUOUS)
    with pytest.raises(sd.Question, match="when you read the file") as raised:
        sd.attribute_mix(table)
    changes = [
        sd.attribute_mix(sd.read_table(AMBIGUOUS, **choice.options)).change
        for choice in raised.value.choices
    ]
    assert sorted(changes) == pytest.approx([-300, 200])
    assert all(choice.finding for choice in raised.value.choices)

    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(table[table["Item"] == "Tea"])
    assert not raised.value.choices[1].finding


def test_a_frame_with_a_doubt_can_be_stored_without_its_file():
    table = sd.read_table(AMBIGUOUS)[["Year", "Revenue"]]
    assert any(note.doubt for note in table.attrs["notes"])
    table.to_parquet("table.parquet")
    assert pd.read_parquet("table.parquet").equals(table)
    assert b"Jam" not in pickle.dumps(table)


def test_a_renamed_question_is_followed_on_the_page(visit):  # noqa: F811
    def file(names):
        labels = "How is the staff?,How is the price?,How are the hours?,How is it overall?"
        rows = survey(300, 0).to_csv(index=False, header=False)
        return f"{names}\n{labels}\n{rows}".encode()

    page = visit("dataset").upload(OWN, "may.csv", file("A1,A2,A3,y"))
    finding = page.within("finding")
    page.upload(OWN, "june.csv", file("B1,B2,B3,B4"))
    assert page.within("finding") == finding and "“y” is now “B4”" in page.text
    assert page.widget("selectbox", "What to explain (target)").value == "B4"


@pytest.mark.parametrize(
    ("earlier", "later", "change"),
    [
        (["€10", "€30", "€5"], ["$12", "$35", "$5"], 7),
        (["10", "20", "12", "11", "14", "9"], ["2 kg", "500 g", "12", "15", "17", "9"], -23),
    ],
)
def test_an_unsound_reading_is_asked_about_though_no_other_has_an_answer(earlier, later, change):
    lines = [
        f"{year},Item {number},{amount}"
        for year, amounts in ((2024, earlier), (2025, later))
        for number, amount in enumerate(amounts)
    ]
    file = "\n".join(["Year,Product,Amount", *lines]).encode()
    with pytest.raises(sd.Question, match="not converted") as asked:
        sd.attribute_mix(sd.read_table(file))
    reply = asked.value.choices[0].options
    found = sd.attribute_mix(sd.read_table(file, **reply), empty_cells="leave out")
    assert found.change == pytest.approx(change)
