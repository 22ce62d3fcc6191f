"""Columns in which two groups have too little in common."""

import numpy as np
import pandas as pd
import pytest

from shapdash.gap.overlap import Overlap, overlap

ROW = np.arange(400)
SECOND = ROW >= 300


def judge(values, as_category=False):
    return overlap(pd.Series(values), SECOND, as_category)


@pytest.mark.parametrize("levels", [1, 2, 12, 100, 400])
def test_random_levels_raise_nothing(levels):
    rng = np.random.default_rng(0)
    found = [judge(rng.integers(levels, size=400), True) for _ in range(100)]
    assert sum(each != Overlap() for each in found) <= 2


def test_ordinary_columns_raise_nothing():
    for values in (ROW % 7 + SECOND, np.ones(400), np.full(400, np.nan), ROW.astype(str)):
        assert judge(values) == Overlap()


def test_a_question_asked_in_one_wave():
    assert judge(np.where(SECOND, ROW, np.nan)).is_one_sided
    assert judge(np.where(SECOND | (ROW < 5), "yes", None)).is_one_sided
    assert not judge(np.where(SECOND | (ROW < 60), ROW % 5, np.nan)).is_one_sided


def test_a_column_that_restates_the_group():
    assert judge(2017 + (SECOND | (ROW < 3))).restates
    assert judge(ROW // 10, as_category=True).restates


def test_a_level_in_one_group_only():
    jobs = np.where(ROW % 2, "clerk", "nurse").astype(object)
    jobs[:60], jobs[60:63], jobs[-30:] = "miner", "poet", "pilot"
    assert judge(jobs) == Overlap(own_levels={"miner": 0, "pilot": 1}, own_share=0.3)
