import numpy as np
import pandas as pd
import pyreadstat
import pytest

import shapdash as sd
from tests.oracles import brute_shapley, refit_r2
from tests.survey.test_scales import SCALES, scored
from tests.tables import SAMPLES

NAN = float("nan")


def same(values):
    return pytest.approx(values, nan_ok=True)


def shares(data, target, **options):
    return sd.attribute_r2(data, target, **options).table["shapley"].tolist()


def test_a_survey_in_words_and_in_codes_gives_the_same_shares():
    words = sd.read_table(SAMPLES / "word_scales.csv")
    before, data = words.copy(), sd.score_answers(words)
    assert (
        words.equals(before)
        and "“Don't know” counts as not answered (36" in data.attrs["notes"][-1]
    )
    for found in (data, sd.score_answers(data.fillna(99)), sd.score_answers(data)):
        assert shares(found, "Q2") == pytest.approx([0.4481, 0.1303, 0.0978], abs=5e-5)
    assert shares(data, "Q2", missing="pairwise") == pytest.approx(
        [0.4149, 0.1405, 0.0827], abs=5e-5
    )


@pytest.mark.parametrize(
    "word",
    [
        "Don’t know",
        "N/A",
        "Not sure / No opinion",
        "Weiß nicht",
        "Ne sait pas",
        "NS/NC",
        "N.v.t.",
        "Never used it",
        "Trifft nicht zu",
    ],
)
def test_non_answers(word):
    assert scored([*SCALES[0], word] * 9)[:6] == same([1, 2, 3, 4, 5, NAN])
    assert scored(["1", "3", "2", word] * 9)[:4] == same([1, 3, 2, NAN])


def test_numbered_answers_keep_their_numbers():
    answers = ["0 - Not at all likely", "7", "Extremely likely (10)", "99 - Don't know"]
    assert scored(answers * 9)[:4] == same([0, 7, 10, NAN])


@pytest.mark.parametrize(
    ("name", "codes", "strays"),
    [
        ("Q", [1, 2, 3, 4, 5], [-1, 98, 99]),
        ("Q", [1, 2, 3, 4, 5], [8, 9]),
        ("Q", range(11), [-2, -1, 999]),
        ("Q", range(1, 8), [-99, 9]),
        ("Q", [-2, -1, 0, 1, 2], [-9]),
        ("Q", [-1, 0, 1], []),
        ("Q", [1, 2, 3, 4, 5, 6], []),
        ("Q", [1, 3, 4, 5, 7, 8, 9], []),
        ("Q", [*range(18, 70), 99], []),
        ("Age", [1, 2, 3, 4, 5, 99], []),
    ],
)
def test_stray_codes(name, codes, strays):
    data = pd.DataFrame({name: [*codes, *strays] * 3})
    assert data[name][sd.score_answers(data)[name].isna()].unique().tolist() == strays


def test_the_users_own_scales_and_codes():
    steak = ["Rare", "Medium", "Well"]
    data = pd.DataFrame({"A": steak * 4, "B": ["Well", "Rare"] * 6, "C": [1, 2, 6, 99] * 3})
    found = sd.score_answers(data, scales={"a": ["rare", "Medium", "Well"]}, not_answered=[6])
    assert same(np.array([[1, 2, 3], [3, 1, 3], [1, 2, NAN]])) == found[:3].to_numpy().T
    assert sd.score_answers(data, answered={"C": [99]})["C"].equals(data["C"])
    assert scored([1, 2, 3] * 3, scales={"Q": [3, 2, 1]})[:3] == [3, 2, 1]
    assert scored(SCALES[0], automatic=False) == SCALES[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"scales": {"Q": ["Rare", "Wel"]}}, "no place for “Well”"),
        ({"scales": {"Q": ["Rare", "rare"]}}, "each once"),
        ({"scales": ["Rare", "Well"]}, "by column"),
        ({"not_answered": {"R": [6]}}, "no column “R”"),
        ({"kinds": {"Q": "rating"}}, "not “rating”"),
        ({"kinds": {"Q": "number"}}, "holds “Rare”"),
    ],
)
def test_bad_choices_name_their_cause(options, cause):
    with pytest.raises(sd.InputError, match=cause):
        scored(["Rare", "Well"] * 3, **options)


def test_a_tick_box_is_yes_or_no():
    assert scored(["App", None, None, "App"]) == scored([1, None, None, 1]) == [1, 0, 0, 1]
    assert scored(["App", "", " ", "App"]) == [1, 0, 0, 1]


def test_numbers_among_non_answers_are_numbers():
    assert scored(["Refused", *map(str, range(20, 90))])[:2] == same([NAN, 20])


@pytest.mark.parametrize("missing", ["drop", "pairwise"])
def test_a_multi_select_is_one_player_with_its_options_also_after_a_filter(missing):
    data = sd.score_answers(sd.read_table(SAMPLES / "multi_select.csv"))[30:]
    spread = data.join(data["Channels"].str.get_dummies(","))
    columns = {"Channels": ["1", "2", "3"], "Speed": ["Speed"]}
    expected = brute_shapley(
        columns, lambda s: refit_r2(spread, "Overall", [c for p in s for c in columns[p]])
    )
    assert shares(data, "Overall", missing=missing) == pytest.approx(list(expected.values()))


def test_labelled_spss_codes(tmp_path):
    data = pd.DataFrame(
        {"region": [1, 2, 3] * 10, "back": [1, 2, 3, 4, 5, 6] * 5, "ends": [1, 2, 3, 4, 5] * 6}
    )
    labels = {
        "region": {1: "North", 2: "South", 3: "West"},
        "back": dict(enumerate([*SCALES[0][::-1], "Don't know"], 1)),
        "ends": {1: "Awful", 5: "Superb"},
    }
    pyreadstat.write_sav(data, tmp_path / "a.sav", variable_value_labels=labels)
    found = sd.score_answers(sd.read_table(tmp_path / "a.sav"))
    assert found["region"][:3].tolist() == ["North", "South", "West"]
    assert found["back"][:6].tolist() == same([5, 4, 3, 2, 1, NAN])
    assert found["ends"].tolist() == data["ends"].tolist()
    assert any("by their labels, not their codes" in note for note in found.attrs["notes"])


def test_the_question_row_is_found_beside_a_column_that_is_filled_down():
    header, *rows = (SAMPLES / "word_scales.csv").read_text().splitlines()
    text = "\n".join([f"{header},Remarks", *(f"{row},checked" for row in rows)])
    data = sd.score_answers(sd.read_table(text.encode())).drop(columns="Remarks")
    assert shares(data, "Q2") == pytest.approx([0.4481, 0.1303, 0.0978], abs=5e-5)
