"""A formula on many rows for each item and period. The figures are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd

NET = "Quantity * Price * (1 - Discount) - Freight"
YEARS = {"period": "Year", "before": 2024, "after": 2025}


def sales(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    product = rng.integers(0, 4, rows)
    return pd.DataFrame(
        {
            "Year": rng.choice([2024, 2025], rows),
            "Order": np.arange(rows),
            "Product": np.array(["Tea", "Jam", "Rye", "Oil"])[product],
            "Quantity": rng.integers(1, 9, rows),
            "Price": (1 + product) * rng.uniform(4, 5, rows),
            "Discount": rng.choice([0, 0.1, 0.25], rows),
            "Freight": rng.uniform(0, 3, rows),
            "Tax": rng.choice([0.07, 0.19], rows),
        }
    )


def split(data, formula, **options):
    return sd.attribute_change(data, formula, **{"by": "Product", **YEARS, **options})


@pytest.mark.parametrize(
    "formula",
    [
        NET,
        "Price * Quantity",
        "Quantity * (Price - Freight)",
        "Quantity * Price / (1 + Tax)",
        "Freight / Price",
        "Quantity * Price - Quantity * Price * Discount + Freight * 2",
    ],
)
@pytest.mark.parametrize("by", ["Product", None])
def test_before_and_after_are_the_sums_over_the_lines(formula, by):
    data = sales()
    found = split(data, formula, by=by)
    sums = data.eval(formula).groupby(data["Year"]).sum()
    assert [found.before, found.after] == pytest.approx(sums.tolist())
    assert found.table["shapley"].sum() == pytest.approx(found.change)
    assert found.table["in_order"].sum() == pytest.approx(found.change)


@pytest.mark.parametrize("formula", [NET, "(1 - Discount) * Price * Quantity - Freight"])
def test_the_split_is_that_of_sums_and_weighted_means(formula):
    data = sales().eval("Listed = Quantity * Price").eval("Off = Listed * Discount")
    sums = data.groupby(["Year", "Product"], as_index=False).sum()
    sums = sums.assign(
        Price=sums["Listed"] / sums["Quantity"], Discount=sums["Off"] / sums["Listed"]
    )
    found = split(data, formula)
    pd.testing.assert_frame_equal(found.table, split(sums, formula).table)
    assert any(
        "“Price” is averaged, weighted by “Quantity”;" in note and "are added up" in note
        for note in found.notes
    )


def test_fixed_prices_have_no_part_with_the_default_items():
    data = sales()
    data["Price"] = data["Product"].map({"Tea": 2.1, "Jam": 3.3, "Rye": 7.7, "Oil": 19.9})
    found = sd.attribute_change(data, NET)
    assert found.table.loc["Price", "shapley"] == 0
    assert "New" not in found.table.index


def test_a_sale_returned_at_another_price_stays_in_the_total():
    rows = [(2024, "Tea", 2, 10), (2025, "Tea", 1, 10), (2025, "Tea", -1, 9)]
    data = pd.DataFrame(rows, columns=["Year", "Product", "Quantity", "Price"])
    found = split(data, "Quantity * Price")
    assert (found.before, found.after) == (20, 1)
    assert found.table["shapley"].sum() == pytest.approx(-19)


def test_an_item_that_sold_earlier_is_returning():
    rows = [(2023, "Jam"), (2024, "Tea"), (2025, "Tea"), (2025, "Jam"), (2025, "Rye")]
    data = pd.DataFrame(rows, columns=["Year", "Product"]).assign(Units=[1, 2, 3, 4, 5], Price=2)
    parts = split(data, "Units * Price").table["shapley"]
    assert parts.to_dict() == {"Units": 2, "Price": 0, "New": 10, "Returning": 8}


@pytest.mark.parametrize("formula", ["Freight / Quantity", "1 - Freight / Quantity"])
def test_a_ratio_can_be_that_of_the_totals(formula):
    data = sales()
    try:
        found = split(data, formula, by=None)
    except sd.Question as question:
        found = split(data, formula, by=None, **question.choices[0].options)
    assert found.after == pytest.approx(data.groupby("Year").sum().eval(formula)[2025])


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("Quantity * Price - 5", "stands alone"),
        ("Quantity * Price ^ 2", "no average of “Price”"),
        ("Quantity * Price / Freight", "“Price” cannot be added up"),
        ("Quantity * Price / Discount * Freight", "divides by zero"),
    ],
)
def test_a_formula_with_no_sound_reading_is_refused(formula, cause):
    with pytest.raises(sd.InputError, match=cause):
        split(sales(), formula)
