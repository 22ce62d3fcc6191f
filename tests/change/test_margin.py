import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapdash as sd
from tests.oracles import brute_shapley

PLAYERS = ["Volume", "Mix", "Rate", "Discount", "Cost", "Exchange rate"]
YEARS = {"period": "year", "before": 2024, "after": 2025}
MARGIN = {"cost": "cost", "discount": "off", "exchange_rate": "fx"}


def lines(seed, size=60):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "year": [2024, 2025, *rng.integers(2024, 2026, size - 2)],
            "item": ["a", "a", *rng.choice(list("abcdefghijklmnop"), size - 2)],
            "shop": rng.choice(["north", "south", "east"], size),
            "units": rng.integers(1, 9, size),
            "part": rng.choice([0, 0.1, 0.25], size),
            "unit_cost": rng.uniform(1, 12, size),
            "fx": rng.uniform(0.8, 1.3, size),
        }
    )
    data["listed"] = data["units"] * rng.uniform(5, 20, size)
    data["off"] = data["listed"] * data["part"]
    data["paid"] = data["listed"] - data["off"]
    data["cost"] = data["units"] * data["unit_cost"]
    return data.assign(revenue=data["paid"] * data["fx"])


def by_definition(data, figure):
    columns = ["units", "listed", "paid", "revenue", "cost"]
    old, new = (data[data["year"] == y].groupby("item")[columns].sum() for y in (2024, 2025))
    kept = old.index.intersection(new.index)

    def value(revenue, cost, units):
        return (revenue - cost) / {"total": 1, "margin": revenue, "average": units}[figure]

    def whole(sums):
        return value(*sums[["revenue", "cost", "units"]].sum())

    def worth(changed):
        volume, mix, price, discount, cost, rate = (
            (new if name in changed else old).loc[kept] for name in PLAYERS
        )
        units = volume["units"].sum() * mix["units"] / mix["units"].sum()
        prices = price["listed"] / price["units"] * discount["paid"] / discount["listed"]
        revenue = (units * prices * rate["revenue"] / rate["paid"]).sum()
        return value(revenue, (units * cost["cost"] / cost["units"]).sum(), units.sum())

    parts = brute_shapley(PLAYERS[figure != "total" :], worth)
    if len(new) > len(kept):
        parts["New"] = whole(new) - whole(new.loc[kept])
    if len(old) > len(kept):
        parts["Lost"] = whole(old.loc[kept]) - whole(old)
    return parts, (whole(old), whole(new))


@pytest.mark.parametrize("figure", ["total", "margin", "average"])
@pytest.mark.parametrize("by", ["item", "shop"])
@pytest.mark.parametrize("seed", range(2))
def test_six_players_against_brute_force_whatever_level_is_shown(seed, by, figure):
    data = lines(seed)
    found = sd.attribute_mix(
        data, "paid", "units", by=by, product="item", **YEARS, **MARGIN, cost_is="line",
        margin=figure == "margin", per_unit=figure == "average",
    )  # fmt: skip
    parts, levels = by_definition(data, figure)
    assert list(found.table.index) == list(parts)
    assert found.table["shapley"].to_dict() == pytest.approx(parts, abs=1e-9)
    assert (found.before, found.after) == pytest.approx(levels)
    assert found.table["in_order"].sum() == pytest.approx(found.change)


@given(st.integers(0, 999), st.sampled_from(["item", "shop"]))
def test_an_items_parts_add_up_to_its_own_change_in_profit(seed, by):
    data = lines(seed)
    found = sd.attribute_mix(
        data, "paid", "units", by=by, product="item", cost_is="line", **YEARS, **MARGIN
    )
    profits = (data["revenue"] - data["cost"]).groupby([data[by], data["year"]]).sum()
    changes = profits.unstack(fill_value=0).diff(axis=1)[2025]
    assert found.by_item.sum(axis=1).to_dict() == pytest.approx(changes.to_dict())


@pytest.mark.parametrize(
    ("amount", "options"),
    [
        ("paid", {"cost": "unit_cost", "cost_is": "unit"}),
        ("paid", {"cost": "profit", "cost_is": "profit"}),
        ("paid", {"cost": "negative_cost", "discount": "negative_off"}),
        ("paid", {"discount": "part", "discount_is": "fraction"}),
        ("paid", {"discount": "per_cent", "discount_is": "percent"}),
        ("paid", {"discount": "unit_off", "discount_is": "unit"}),
        ("paid", {"discount": "off_or_empty"}),
        ("listed", {"before_discount": True}),
        ("price", {"is_rate": True, "before_discount": True, "discount": "part", "discount_is": "fraction"}),  # noqa: E501
    ],
)  # fmt: skip
def test_every_way_of_writing_a_cost_or_a_discount_gives_the_same_bridge(amount, options):
    data = lines(3)
    data = data.assign(
        profit=data["revenue"] - data["cost"],
        negative_cost=-data["cost"],
        negative_off=-data["off"],
        per_cent=100 * data["part"],
        unit_off=data["off"] / data["units"],
        off_or_empty=data["off"].where(data["off"] > 0),
        price=data["listed"] / data["units"],
    )
    plain = {"cost_is": "line", "discount_is": "line", "before_discount": False}
    found = sd.attribute_mix(data, amount, "units", by="item", **YEARS, **MARGIN | plain | options)
    assert found.table["shapley"].to_dict() == pytest.approx(by_definition(data, "total")[0])


def test_prices_that_never_changed_have_no_part_in_any_shop():
    data = lines(4)
    data["paid"] = data["units"] * data["item"].map(ord) / 7
    found = sd.attribute_mix(data, "paid", "units", by="shop", product="item", **YEARS)
    assert not found.by_item["Rate"].any()
    coarse = sd.attribute_mix(data, "paid", "units", by="shop", product=None, **YEARS)
    assert abs(coarse.table["shapley"]["Rate"]) > 1


def test_a_discount_in_one_shop_is_that_shops_own():
    data = pd.DataFrame(
        [(2024, "north", 100, 0), (2024, "south", 100, 0), (2025, "north", 80, 20), (2025, "south", 100, 0)],  # noqa: E501
        columns=["year", "shop", "paid", "off"],
    ).assign(item="tea", units=10)  # fmt: skip
    found = sd.attribute_mix(
        data, "paid", "units", by="shop", product="item", discount="off", **YEARS
    )
    assert found.by_item["Discount"].to_dict() == pytest.approx({"north": -20, "south": 0})
    assert found.by_item["Rate"].tolist() == pytest.approx([0, 0])


def test_an_item_that_sold_before_the_earlier_period_is_returning():
    rows = [(2023, "jam", 5), (2023, "tea", 9), (2024, "tea", 9), (2025, "tea", 9)]
    data = pd.DataFrame(
        [*rows, (2025, "jam", 4), (2025, "pie", 7)], columns=["year", "item", "paid"]
    )
    found = sd.attribute_mix(data.assign(units=1), "paid", "units", by="item", **YEARS)
    assert found.table["shapley"][["New", "Returning"]].tolist() == [7, 4]
    assert "1 item (“jam”) is in 2025 and before 2024, and counts as returning." in found.notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"margin": True}, "A margin needs a cost"),
        ({"cost": "paid"}, "both the amount and the cost"),
        ({"cost": ["cost", "off"]}, "one column for the cost"),
        ({"cost": "shop"}, "“shop” must hold numbers"),
        ({"cost": "csot"}, "Did you mean “cost”"),
        ({"exchange_rate": "part"}, "an exchange rate is above zero"),
        ({"discount": "off", "discount_is": "fraction"}, "over 100%"),
        ({"cost": "cost", "margin": True, "per_unit": True}, "not both"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(sd.InputError, match=message):
        sd.attribute_mix(lines(0), "paid", "units", by="item", **YEARS, **options)


def test_units_with_no_amount_are_asked_about_if_they_would_pass_for_a_price_cut():
    rows = [
        (year, shop, product, units, units * price)
        for year in (2024, 2025)
        for shop in ("North", "South")
        for product, price in (("Tea", 3), ("Jam", 5))
        for units in (2, 3, 5)
    ]
    columns = ["Year", "Shop", "Product", "Quantity", "Revenue"]
    data = pd.DataFrame([*rows, (2025, "North", "Jam", 90, 0)], columns=columns)
    with pytest.raises(sd.Question, match="1 line has units but an amount of 0") as asked:
        sd.attribute_mix(data)
    given_away, no_sales = (sd.attribute_mix(data, **c.options) for c in asked.value.choices)
    assert given_away.table["shapley"]["Rate"] < -100
    assert no_sales.table["shapley"].tolist() == [0, 0, 0]
