"""The parts' intervals, against refitting each resample. benchmarks/gaps.py has their coverage."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.gap.test_split import split, workers


@pytest.mark.parametrize(("missing", "rows"), [("drop", 1_500), ("pairwise", 600)])
def test_intervals_are_as_wide_as_those_of_refitted_resamples(missing, rows):
    data, rng = workers(rows=rows), np.random.default_rng(0)
    data["age"] = data["age"].mask(rng.random(rows) < 0.2)
    options = {"weights": "weight", "missing": missing}
    groups = data.groupby("second")
    refits = [
        split(groups.sample(frac=1, replace=True, random_state=rng), **options).table["shapley"]
        for _ in range(300)
    ]
    table = split(data, resamples=2_000, **options).table
    assert_allclose(table["high"] - table["low"], 2 * 1.96 * np.std(refits, axis=0), rtol=0.17)


def test_copies_of_a_person_tell_nothing_more():
    data = workers()
    once = split(data, resamples=300).table
    thrice = split(pd.concat([data] * 3).reset_index(), person="index", resamples=300).table
    assert_allclose(thrice["high"] - thrice["low"], once["high"] - once["low"], rtol=0.04)


def test_the_seed_settles_the_intervals_and_progress_is_reported():
    done = []
    table = split(workers(), resamples=250, progress=done.append).table
    assert table.equals(split(workers(), resamples=250).table)
    assert not table.equals(split(workers(), resamples=250, seed=1).table)
    assert done == sorted(done)
    assert done[-1] == 1
