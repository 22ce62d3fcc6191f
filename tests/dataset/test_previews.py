import numpy as np
import pytest

from tests.dataset.made_up import DRIVERS, drivers, r2, repeated_by_its_code, survey

DATA = survey(300)
IDS = {"ResponseId": [f"R_{n}" for n in range(300)]}


def marked(real, *tests):
    return np.array([*np.resize(np.array(tests), 40), *[real] * 260])


@pytest.mark.parametrize(
    "columns",
    [
        {"Status": marked("IP Address", "Survey Preview", "Spam", "Survey Test")},
        {"Response Type": marked("IP Address", "Spam")},
        {"Status": marked(0, 1, 8), **IDS},
        {"DistributionChannel": marked("email", "preview", "test")},
        {"Status": marked(0, 1), "DistributionChannel": marked("anonymous", "preview")},
        {"Antworttyp": marked("IP-Adresse", "Umfragevorschau")},
        {"Type de réponse": marked("Adresse IP", "Aperçu de l'enquête")},
        {"V7": marked("Dirección IP", "Vista previa de la encuesta")},
        {"MODE": marked("interview", "pretest", "debug")},
        {"Is Test Data": marked(0, 1)},
    ],
)
def test_marked_rows_are_left_out_with_a_way_back(columns):
    data = DATA.assign(**columns)
    result = r2(data)
    assert (result.n_rows, drivers(result)) == (260, DRIVERS)
    assert result.r2 == pytest.approx(r2(DATA[40:]).r2)
    (back,) = next(note for note in result.notes if "no respondent" in note).choices
    whole = r2(data, **back.options)
    assert (whole.n_rows, drivers(whole)) == (300, DRIVERS)
    assert [repeated_by_its_code(found, data).n_rows for found in (result, whole)] == [260, 300]


@pytest.mark.parametrize(
    "columns",
    [
        {"Status": marked("Control", "Test")},
        {"Label": marked("Ham", "Spam")},
        {"Channel": marked("stable", "preview")},
        {"Status": marked(0, 1), "Start date": "2024-01-05", "End date": "2024-02-05"},
        {"Status": marked(3, 1, 2), **IDS},
        {"Status": ["Survey Preview"] * 300},
    ],
)
def test_other_uses_of_those_words_keep_their_rows(columns):
    assert r2(DATA.assign(**columns)).n_rows == 300


def test_a_filter_on_the_column_settles_it():
    data = DATA.assign(
        Status=marked("IP Address", "Survey Preview", "Spam"),
        DistributionChannel=marked("email", "preview", "email"),
    )
    assert r2(data, only={"Status": ["Survey Preview"]}).n_rows == 20
    assert r2(data, without={"Status": []}).n_rows == 300
    assert r2(data, only={"DistributionChannel": ["email"]}).n_rows == 260
