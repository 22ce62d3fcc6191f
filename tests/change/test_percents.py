"""A cell written as 5% counts as 0.05, wherever it was read and whatever was done since."""

import io

import pandas as pd
import pytest

import shapdash as sd

FILE = (
    "Year,Shop,Gross,Discount\n2024,B,500,0%\n2025,B,500,50%\n2024,A,1000,5%\n2025,A,1000,12.5%\n"
)


def net(data):
    shop = data[data["Shop"] == "A"]
    split = sd.attribute_change(
        shop, "Gross * (1 - Discount)", period="Year", before=2024, after=2025
    )
    return split.before, split.after


def through_parquet(data):
    return pd.read_parquet(io.BytesIO(data.to_parquet()))


@pytest.mark.parametrize(
    "handle",
    [
        lambda data: data,
        lambda data: data.sort_values("Discount", ascending=False).reset_index(drop=True),
        lambda data: data[["Discount", "Gross", "Shop", "Year"]].copy(),
        lambda data: data.assign(Discount=data["Discount"] / 100),
        through_parquet,
    ],
    ids=["as read", "sorted", "copied", "divided by hand", "through Parquet"],
)
def test_after_read_table(handle):
    data = handle(sd.read_table(FILE.encode()))
    before = data.copy()
    assert net(data) == pytest.approx((950, 875))
    assert data.equals(before)


def test_after_pandas_left_it_as_text():
    assert net(pd.read_csv(io.StringIO(FILE))) == pytest.approx((950, 875))
    german = FILE.replace(",", ";").replace(".", ",").replace("%", " %")
    assert net(pd.read_csv(io.StringIO(german), sep=";")) == pytest.approx((950, 875))


def test_a_value_that_the_user_changed_is_in_per_cent_like_the_rest():
    data = sd.read_table(FILE.encode())
    data.loc[3, "Discount"] = 20
    assert net(data) == pytest.approx((950, 800))


def test_only_the_cells_with_a_sign_where_each_row_is_a_factor():
    data = sd.read_table(b"Factor,Old,New\nVisits,100,200\nRate,5%,4%\nBasket,5,4\n")
    split = sd.attribute_change(
        data, "Visits * Rate * Basket", period=None, before="Old", after="New"
    )
    assert (split.before, split.after) == pytest.approx((25, 32))
    assert [note.kind for note in split.notes if "0.12" in note] == ["per cent"]
