"""A saved setup, on next month's file."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.answering import answer, settle
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.columns import Column, attach_descriptions, column_kind
from shapdash.saved import formats
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table
from tests.surveys import plain_shares, ratings

WORDS = ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"]
QUESTIONS = {
    "q0": "How satisfied are you? - The staff",
    "q1": "How satisfied are you? - The price",
    "q2": "How satisfied are you? - The opening hours",
    "y": "Overall, how was your visit in May 2025?",
}


def numbers(seed=0):
    return ratings(600, 3, np.random.default_rng(seed))


def in_words(data):
    return data.apply(lambda column: column.map(dict(enumerate(WORDS, 1))))


def table(data, questions=None):
    data = data.copy()
    if questions:
        attach_descriptions(data, {n: Column(column_kind(data[n]), questions[n]) for n in data})
    return Table(data, "later.csv")


def saved(first, setup=None, **options):
    setup = setup or DatasetSetup(data=Origin(file_name="may.csv"), target="y", **options)
    accepted = setup.with_columns_of(settle(setup, first).accepted())
    return DatasetSetup.from_document(formats.from_token(formats.to_token(accepted)))


def asked(setup, later):
    with pytest.raises(sd.Question) as raised:
        settle(setup, later)
    return raised.value


def shares(setup, later):
    return list(answer(setup, later).table["shapley"])


def right(data):
    return pytest.approx(list(plain_shares(data).values()))


def test_a_battery_is_remembered_once_and_its_own_file_needs_no_choices():
    first = table(in_words(numbers()), QUESTIONS)
    setup = saved(first)
    (battery,) = setup.remembered
    assert battery.columns == QUESTIONS and list(battery.scale) == WORDS
    assert setup.matched_to(first) == (setup, [])


@pytest.mark.parametrize("new", ["Extremely satisfied", "Delighted", 6])
def test_a_new_answer_does_not_move_the_top_two_unasked(new):
    written = pd.DataFrame.copy if new == 6 else in_words
    setup = saved(table(written(numbers())), outcome="top-two")
    data = numbers(1)
    is_new = (data["y"] == 5) & (data.index % 2 == 0)
    later = written(data)
    later.loc[is_new, "y"] = new
    replies = asked(setup, table(later)).choices
    without_new = data[~is_new].assign(y=data["y"] >= 4)
    assert shares(setup.with_options(replies[0].options), table(later)) == right(without_new)
    on_top = setup.with_options(replies[1].options)
    assert shares(on_top, table(later)) == right(data.assign(y=data["y"] == 5))


@pytest.mark.parametrize("written", [in_words, pd.DataFrame])
def test_a_point_that_goes_unused_keeps_its_place(written):
    setup = saved(table(written(numbers())), outcome="top-two")
    data = numbers(1).replace({3: 2, 5: 4})
    assert shares(setup, table(written(data))) == right(data.assign(y=data["y"] >= 4))


def test_a_point_that_was_unused_and_a_new_opt_out_are_no_news():
    setup = saved(table(in_words(numbers().replace(1, 2))))
    data = numbers(1)
    later = in_words(data)
    later.loc[::10, "q0"], data.loc[::10, "q0"] = "Don't know", np.nan
    assert shares(setup, table(later)) == right(data)


def test_one_new_answer_is_asked_about_in_the_target_but_only_tried_in_a_driver():
    setup, data = saved(table(in_words(numbers()))), numbers(1)
    later = in_words(data)
    later.loc[0, "q0"] = "Extremely satisfied"
    assert shares(setup, table(later)) == right(data[1:])
    later.loc[0, "y"] = "Extremely satisfied"
    assert "no place for “Extremely satisfied”" in asked(setup, table(later)).text


def test_the_user_can_overrule_what_is_remembered():
    data = numbers()
    marks = {"not_answered": {"y": [5]}, "answered": {name: [5] for name in ("q0", "q1", "q2")}}
    setup = saved(table(data), outcome="top-two").with_options(marks)
    assert shares(setup, table(data)) == right(data[data["y"] < 5].assign(y=data["y"] >= 3))


def test_a_count_may_grow():
    first = numbers().rename(columns={"q0": "Quantity"})
    later = first.assign(Quantity=first["Quantity"] + first.index % 2)
    assert shares(saved(table(first)), table(later)) == right(later)


def test_questions_are_followed_to_their_new_names_month_after_month():
    data = numbers()
    setup = saved(table(data, QUESTIONS), predictors=("q0", "q1"))
    names = {"q0": "q1", "q1": "q2", "q2": "q0", "y": "overall"}
    later = table(data.rename(columns=names), {names[n]: q for n, q in QUESTIONS.items()})
    for _ in range(2):
        assert shares(setup, later) == right(data[["q0", "q1", "y"]])
        matched, _ = setup.matched_to(later)
        assert matched.matched_to(later) == (matched, [])
        setup = saved(later, setup)
    assert (setup.target, setup.predictors) == ("overall", ("q1", "q2"))


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("q0", "How satisfied are you? - The car park"),
        ("new", "How satisfied are you? - The staffs"),
    ],
)
def test_a_changed_question_and_a_near_match_are_asked_about(name, question):
    data = numbers()
    setup = saved(table(data, QUESTIONS))
    later = table(data.rename(columns={"q0": name}), QUESTIONS | {name: question})
    same, other = asked(setup, later).choices
    assert shares(setup.with_options(same.options), later) == right(data)
    assert shares(setup.with_options(other.options), later) == right(data.drop(columns="q0"))
    assert shares(saved(later, setup.with_options(same.options)), later) == right(data)


def test_another_month_in_a_question_and_another_item_of_a_battery_raise_none():
    data = numbers()
    setup = saved(table(data, QUESTIONS))
    changes = {
        "y": "Overall, how was your visit in June 2025?",
        "q9": QUESTIONS["q0"][:-5] + "food",
    }
    later = table(data.rename(columns={"q0": "q9"}), QUESTIONS | changes)
    assert shares(setup, later) == right(data.drop(columns="q0"))


def test_version_2_keeps_the_answers_that_it_took_as_they_stood():
    data = numbers()
    data.loc[::5, "q0"] = 6
    written = data.assign(
        q1=in_words(data)["q1"].mask(data.index % 7 == 0, "Unfamiliar (N/A)"),
        q2=data["q2"].map({1: "1 - Excellent", 2: "2", 3: "3", 4: "4", 5: "5 - Poor"}),
    )
    document = {"version": 2, "data": {"file_name": "a.csv"}, "target": "y", "survey": True}
    result = answer(DatasetSetup.from_document(document), table(written))
    assert list(result.table["shapley"]) == right(data.assign(q1=written["q1"]))
    assert result.resolved.rows["q2"].tolist() == data["q2"].tolist()
