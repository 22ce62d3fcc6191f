"""Codes next to a scale that are no ratings."""

import numpy as np
import pytest

import shapdash as sd
from tests.surveys import ratings


@pytest.mark.parametrize(("column", "code"), [("q0", 6), ("q0", 0), ("q1", 99), ("y", 6)])
def test_a_code_that_is_no_rating_is_named_in_columns_taken_as_they_are(column, code):
    data = ratings(1500, 3, np.random.default_rng(0))
    data.loc[::4, column] = code
    assert sd.attribute_r2(data, "y", survey=False).suspect_codes == {column: [code]}


@pytest.mark.parametrize("is_flat", [False, True])
def test_clean_ratings_are_seldom_suspected(is_flat):
    rng = np.random.default_rng(0)
    surveys = (ratings(rows, 6, rng, is_flat) for rows in [80, 1000] * 25)
    results = (sd.attribute_r2(data, "y", survey=False) for data in surveys)
    assert sum(bool(result.suspect_codes) for result in results) <= 2
