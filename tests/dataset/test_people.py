import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from tests.dataset.made_up import DRIVERS, drivers, r2, repeated_by_its_code, said, survey

PEOPLE = survey(60)


def copies(people, times=5):
    return people.loc[people.index.repeat(times)].reset_index(drop=True)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weights": "w"},
        {"missing": "pairwise"},
        {"model": "logistic", "outcome": "top-two", "missing": "drop"},
        {"segment": "Wave", "missing": "drop"},
    ],
)
def test_copies_of_people_have_the_intervals_of_the_people(options):
    people = PEOPLE.assign(id=np.arange(60) + 7, w=np.linspace(1, 3, 60), Wave=["a", "b"] * 30)
    if options.get("missing") == "pairwise":
        people["Room"] = people["Room"].mask(people.index % 4 == 0)
    options = {**options, "bootstrap": 30, "survey": False}
    once, often = r2(people, DRIVERS, **options), r2(copies(people), DRIVERS, **options)
    assert (often.n_rows, often.n_people) == (300, 60)
    assert_frame_equal(often.table, once.table, atol=1e-6)
    if once.segments:
        assert_frame_equal(often.differences, once.differences)


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("Respondent ID", [f"R{n:03}" for n in range(60)]),
        ("Kundennummer", np.arange(60) * 37 + 1000),
        ("Numéro de répondant", np.arange(60) + 1),
        ("Subject", np.arange(60) + 300),
        ("Card no", [f"C{n}" for n in range(60)]),
        ("Wie", [f"Naam {n}" for n in range(60)]),
    ],
)
def test_an_id_that_repeats_is_found_and_is_no_driver(name, ids):
    data = copies(PEOPLE.assign(**{name: ids})).sample(frac=1, random_state=0)
    result = r2(data, survey=False)
    assert (result.n_people, drivers(result)) == (60, DRIVERS)
    by_row = r2(data, person="", survey=False)
    assert (by_row.n_people, drivers(by_row)) == (None, DRIVERS)
    assert repeated_by_its_code(by_row, data).n_people is None


@pytest.mark.parametrize(
    "columns",
    [
        {"Store code": [f"S{n % 20}" for n in range(400)]},
        {"Employee": [chr(65 + n % 20) * 3 for n in range(400)]},
        {"Customer": ["New", "Returning"] * 200},
        {"User ID": ["anonymous"] * 300 + [f"u{n}" for n in range(100)]},
        {"Respondent ID": np.arange(400) + 50},
    ],
)
def test_other_values_that_repeat_are_no_people(columns):
    assert r2(survey().assign(**columns)).n_people is None


def test_a_counter_that_restarts_is_told_from_a_panel():
    def stacked(*waves):
        parts = [wave.assign(ID=wave.index + 1, File=f"{n}.csv") for n, wave in enumerate(waves)]
        return pd.concat(parts, ignore_index=True)

    first, second = survey(200, 1), survey(220, 2)
    fresh = r2(stacked(first, second))
    assert fresh.n_people is None and "starts again" in said(fresh) and "ID" not in drivers(fresh)
    panel = stacked(first, second.assign(Price=first["Price"]).dropna())
    assert r2(panel).n_people == 200
    assert r2(panel, only={"File": ["0.csv"]}).n_people is None


def test_the_warning_about_few_rows_counts_people():
    data = copies(PEOPLE[:20].assign(Respondent=np.arange(20) + 5), 10)
    assert "20 people for 3 model columns" in " ".join(r2(data, survey=False).warnings)
    assert not r2(data, person="", survey=False).warnings
