"""Tick boxes that some people never saw."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from tests.surveys import plain_shares, question, ratings, shares

ROWS = 600
BOXES = ["Used - Chat", "Used - Pay", "Used - Map"]


def survey(share_shown, chance=0.6):
    """Those who saw the boxes are happier, but no box has any effect."""
    rng = np.random.default_rng(0)
    is_shown = rng.random(ROWS) < share_shown
    data = ratings(ROWS, 2, rng)
    data["y"] = data["y"] + is_shown * rng.integers(3, size=ROWS)
    for name in BOXES:
        data[name] = pd.Series("x", data.index).where(is_shown & (rng.random(ROWS) < chance))
    return data, is_shown


def unasked(data):
    return sd.score_answers(data)[BOXES[0]].isna().to_numpy()


def test_far_too_many_blank_rows_are_asked_about():
    data, _ = survey(0.5)
    ticks = data[BOXES].notna().astype(float)
    not_shown, shown = question(data, missing="drop").choices
    as_no = data.assign(**ticks)
    found = shares(data, missing="drop", **not_shown.options)
    assert found == pytest.approx(plain_shares(as_no[ticks.any(axis=1)]))
    assert shares(data, **shown.options) == pytest.approx(plain_shares(as_no))


def test_boxes_that_their_guessed_gaps_keep_out_are_asked_about_unless_others_were_named():
    data, _ = survey(0.15)
    as_no = data.assign(**data[BOXES].notna().astype(float))
    assert shares(data, **question(data).choices[1].options) == pytest.approx(plain_shares(as_no))
    named = shares(data, predictors=["q0", "q1"])
    assert named == pytest.approx(plain_shares(data.drop(columns=BOXES)))


@pytest.mark.parametrize("chance", [0.05, 0.3, 0.7])
def test_boxes_that_everyone_saw_are_yes_or_no(chance):
    assert not unasked(survey(1, chance)[0]).any()


@pytest.mark.parametrize("passed_over", ["No", None])
def test_an_earlier_answer_shows_who_was_led_past_them(passed_over):
    data, is_shown = survey(0.5)
    data.insert(0, "Has the app", np.where(is_shown, "Yes", passed_over))
    data.loc[np.flatnonzero(is_shown)[::2], "Has the app"] = "Yes, two"
    assert unasked(data).tolist() == (~is_shown).tolist()
    assert sd.attribute_r2(data.drop(columns="q0"), "y", missing="drop").n_rows == is_shown.sum()


def test_whoever_left_the_box_for_none_blank_too_gave_no_answer():
    data, is_shown = survey(0.95)
    is_none = is_shown & data[BOXES].isna().all(axis=1)
    data["Used - None"] = pd.Series("None of these", data.index).where(is_none)
    assert unasked(data).tolist() == (~is_shown).tolist()


def test_people_who_broke_off_never_saw_them():
    data, is_shown = survey(0.93)
    later = ratings(ROWS, 3, np.random.default_rng(1)).add_prefix("later ")[is_shown]
    assert unasked(data.join(later).assign(Weight=1.0)).tolist() == (~is_shown).tolist()


def test_a_tool_that_writes_out_the_empty_boxes_leaves_blank_what_was_not_asked():
    data = pd.DataFrame({"Q": ["Friends", "Not selected", None] * 5})
    assert sd.score_answers(data)["Q"][:3].tolist() == pytest.approx([1, 0, np.nan], nan_ok=True)
