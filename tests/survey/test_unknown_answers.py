"""Answers that are not on the scale which the others form, and scales that run backwards."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import shapdash as sd
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.columns import score_columns
from shapdash.survey.version_2 import version_2_choices
from tests.survey.test_scales import SCALES, scored
from tests.surveys import plain_shares, question, ratings, shares

AGREEMENT = SCALES[0]


def in_words(words, name="q0"):
    data = ratings(600, 3, np.random.default_rng(0))
    return data, data.assign(**{name: data[name].map(dict(enumerate(words, 1)))})


@pytest.mark.parametrize(
    "answer",
    [
        "Unfamiliar (N/A)",
        "I don't know this service",
        "I know it but never used this service",
        "Haven't seen it yet",
        "We rent our equipment from elsewhere",
        "Kenne ich nicht",
        "Je ne connais pas ce service",
        "No lo conozco",
        "Ken ik niet",
    ],
)
def test_an_opt_out_in_any_wording_is_no_answer_and_raises_no_question(answer):
    numbers, data = in_words(AGREEMENT)
    data.loc[::6, "q0"], numbers.loc[::6, "q0"] = answer, np.nan
    assert shares(data) == pytest.approx(plain_shares(numbers))


@pytest.mark.parametrize(
    ("words", "place"),
    [
        (["Strongly disagree", "Disagree", "On the fence", "Agree", "Strongly agree"], "Between"),
        (["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Thrilled"], "Above"),
        (["Dismal", "Fair", "Good", "Very good", "Excellent"], "Below"),
    ],
)
def test_an_unknown_answer_that_might_be_a_point_is_asked_about(words, place):
    numbers, data = in_words(words)
    numbers = numbers.assign(q0=numbers["q0"].where(numbers.index % 9 > 0, 1))
    data.loc[::9, "q0"] = words[0]
    replies = question(data).choices
    assert replies[0].label == "No answer"
    found = {reply.label.split()[0]: shares(data, **reply.options) for reply in replies}
    assert found[place] == pytest.approx(plain_shares(numbers))


def test_an_answer_that_is_not_on_a_given_scale_is_asked_about_unless_it_is_misspelt():
    words = ["Blue", "Rare", "Medium", "Well", "Burnt"]
    numbers, data = in_words(words)
    above = question(data, scales={"q0": words[:4]}).choices[2]
    assert shares(data, **above.options) == pytest.approx(plain_shares(numbers))
    with pytest.raises(sd.InputError, match="Add that to the scale"):
        shares(data, scales={"q0": [*words[:4], "Brunt"]})


def test_a_whole_scale_survives_several_unknown_answers():
    others = ["We rent our equipment from elsewhere", "My partner deals with that"]
    assert scored([*AGREEMENT, *others] * 9)[:5] == [1, 2, 3, 4, 5]


def test_a_word_for_an_opt_out_can_be_a_point():
    familiarity = ["Very unfamiliar", "Unfamiliar", "Neutral", "Familiar", "Very familiar"]
    assert scored([*familiarity, "Haven't seen it"] * 9)[:5] == [1, 2, 3, 4, 5]


def test_a_point_that_nobody_chose_is_doubted_among_many_answers():
    numbers, data = in_words(["Never", "Rarely", "Often", "Often", "Always"])
    (note,) = (note for note in sd.attribute_r2(data, "y").notes if note.doubt)
    kept, dropped = note.doubt.choices
    with_gap = numbers.assign(q0=numbers["q0"].replace(3, 4))
    without_gap = numbers.assign(q0=numbers["q0"].replace({4: 3, 5: 4}))
    assert shares(data, **kept.options) == pytest.approx(plain_shares(with_gap))
    assert shares(data, **dropped.options) == pytest.approx(plain_shares(without_gap))


def test_a_stated_scale_follows_its_bands_and_an_alphabetical_one_is_asked_about():
    bands = ["Under $500", "$500 - $999", "$1,000 - $4,999", "$5,000+"]
    assert scored(bands * 9, kinds={"Q": "scale"})[:4] == [1, 2, 3, 4]
    _, data = in_words(["Blue", "Rare", "Medium", "Well", "Burnt"])
    assert "from low to high" in question(data, kinds={"q0": "scale"}).text


@pytest.mark.parametrize(
    ("header", "is_turned"),
    [
        ("Staff (1 = very satisfied, 5 = very dissatisfied)", True),
        ("Personal (1=sehr gut ... 5=mangelhaft)", True),
        ("Staff, from 1 (best) to 5 (worst)", True),
        ("Rank it, with 1 being your favorite and 5 being your least favorite.", True),
        ("Accueil (1 : très satisfait ; 5 : pas du tout satisfait ; 9 : NSP)", True),
        ("Staff (5 = very dissatisfied, 1 = very satisfied)", True),
        ("Staff (1 = very dissatisfied, 5 = very satisfied)", False),
        ("Staff (5 = best, 1 = worst)", False),
        ("Region (1 = North, 5 = South)", False),
    ],
)
def test_a_header_can_show_that_one_is_best(header, is_turned):
    data = pd.DataFrame({header: [1, 2, 3, 4] * 9})
    assert sd.score_answers(sd.score_answers(data))[header][:4].tolist() == (
        [5, 4, 3, 2] if is_turned else [1, 2, 3, 4]
    )


def test_labelled_ends_turn_a_scale_and_its_note_leads_back(tmp_path):
    numbers = ratings(300, 2, np.random.default_rng(0))
    labels = {"q0": {1: "Very satisfied", 5: "Very dissatisfied"}}
    backwards = numbers.assign(q0=6 - numbers["q0"])
    pyreadstat.write_sav(backwards, tmp_path / "a.sav", variable_value_labels=labels)
    data = sd.read_table(tmp_path / "a.sav")
    turned = sd.score_answers(data)
    assert turned["q0"].tolist() == numbers["q0"].tolist()
    back = next(note for note in turned.attrs["notes"] if "Turned round" in note).choices[0]
    assert sd.score_answers(data, **back.options)["q0"].tolist() == backwards["q0"].tolist()


def test_twice_a_month_has_its_place_except_in_version_2():
    words = ["Rarely", "Monthly", "Twice a month", "Weekly", "Daily"]
    assert scored(words) == [1, 2, 3, 4, 5]
    scorings = score_columns(pd.DataFrame({"Q": words * 3}), AnswerChoices())
    assert version_2_choices(scorings)["kinds"] == {"Q": "category"}


def test_no_place_is_offered_below_never():
    _, data = in_words(["Never", "Rarely", "Sometimes", "Often", "Religiously"])
    labels = [choice.label.split()[0] for choice in question(data).choices]
    assert "Above" in labels and "Below" not in labels


def test_one_list_among_many_single_answers_makes_no_multi_select():
    data = pd.DataFrame({"Layout": ["3-3-3", "2-4-2", "3-3"] * 40 + ["3-3-3 ; 2-4-2"]})
    assert sd.score_answers(data).attrs["multi_select"] == {}
