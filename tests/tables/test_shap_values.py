"""Values from elsewhere must end up beside the rows that they explain."""

import pandas as pd
import pytest

import shapdash as sd
from shapdash.tables.shap_values import match_values

ORDER = [3, 0, 5, 1, 4, 2]
IDS = {
    "codes": [f"C{n}" for n in range(6)],
    "numbers": [907, 13, 55, 410, 8, 72],
    "names": [f"Shop {n} on the square" for n in "abcdef"],
}


def files(ids, header="Customer ID"):
    table = pd.DataFrame({"Customer ID": ids, "Age": [20, 31, 42, 53, 64, 75]})
    return table, pd.DataFrame({header: ids, "AGE": table["Age"] / 100}).iloc[ORDER]


def assert_beside_their_rows(table, values):
    explained, rows = match_values(table, values)
    assert explained.values["Age"].tolist() == (rows["Age"] / 100).tolist() != []


@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize("header", ["Customer ID", "CUSTOMER ID", "customer_id", "Customer.ID"])
def test_ids_are_found_however_their_header_is_spelt(kind, header):
    assert_beside_their_rows(*files(IDS[kind], header))


def test_codes_are_found_under_another_name():
    assert_beside_their_rows(*files(IDS["codes"], "id"))


@pytest.mark.parametrize("header", ["id", "index", "row"])
def test_numbers_under_another_name_are_not_taken_for_the_ids(header):
    from_zero = files(range(6), header)[1]
    for values in (from_zero, from_zero.drop(0)):
        with pytest.raises(sd.InputError):
            match_values(files(range(1, 7))[0], values)


@pytest.mark.parametrize(
    "other", [[f"c{n}" for n in range(6)], [f"D{n}" for n in range(6)], [1, 4, 9, 16, 25, 36]]
)
def test_the_ids_of_other_rows_are_not_matched_in_order(other):
    with pytest.raises(sd.InputError, match="rows do not match: in “Customer ID”"):
        match_values(files(IDS["codes"])[0], files(other)[1])


def test_ids_that_repeat_must_be_in_the_same_order():
    table, values = files(["A1", "A1", "B2", "B2", "C3", "C3"])
    assert_beside_their_rows(table, values.sort_index())
    with pytest.raises(sd.InputError, match="values have “B2” where the table has “A1”"):
        match_values(table, values)


def test_an_id_that_the_model_uses_has_values_like_any_column():
    table, values = files(IDS["numbers"])
    values = values.sort_index().assign(**{"Customer ID": [0.5, -0.5, 0.1, 0.0, 0.2, -0.3]})
    assert match_values(table, values)[0].values["Customer ID"].tolist()[:2] == [0.5, -0.5]
