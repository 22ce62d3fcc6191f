"""Unlike measures in one column are not added up. All the figures here are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd


def long(header, values, amount="Value"):
    """A row for each of the values, two places and two years."""
    rows = pd.MultiIndex.from_product([["N", "S"], values, [2023, 2024]])
    data = rows.to_frame(index=False, name=["Place", header, "Year"])
    data[amount] = np.random.default_rng(0).uniform(10, 999, len(data)).round(2)
    return data


def change(data):
    return pytest.approx(data.groupby("Year")["Value"].sum().diff().iloc[-1])


def replies(data):
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data)
    return {c.label: sd.attribute_mix(data, **c.options).change for c in raised.value.choices}


@pytest.mark.parametrize(
    ("header", "values", "may_add"),
    [
        ("indicator", ["POP.TOTL", "POP.GROW"], True),
        ("Series Name", ["Births", "Exports"], True),
        ("Kennzahl", ["Umsatz", "Mitarbeiter"], True),
        ("Unit", ["Number", "Percent"], False),
        ("What", ["Population", "Growth (annual %)"], False),
        ("Subgroup", ["estimate", "lower estimate", "upper estimate"], False),
        ("Variant", ["Medium", "Low", "High"], True),
    ],
)
def test_unlike_measures_are_asked_about(header, values, may_add):
    data = long(header, values)
    found = replies(data)
    assert found[f"Only {values[0]}"] == change(data[data[header] == values[0]])
    assert ("They can be added up" in found) == may_add
    side_by_side = data.pivot_table("Value", ["Place", header], "Year").reset_index()
    assert replies(side_by_side) == pytest.approx(found)


def test_one_reply_settles_an_indicator_its_code_and_its_unit():
    data = long("Indicator", ["Deaths", "Coverage"])
    data["Indicator code"] = data["Indicator"].str[:1]
    data["Unit"] = data["Indicator"].map({"Deaths": "Number", "Coverage": "Percent"})
    assert list(replies(data)) == ["Only Deaths", "Only Coverage"]


def test_the_central_estimates_of_several_groups_can_be_kept_together():
    kinds = ("estimate", "lower estimate", "upper estimate")
    data = long("Group", [f"{sex} {kind}" for sex in ("Men", "Women") for kind in kinds])
    central = data[~data["Group"].str.contains("lower|upper")]
    assert replies(data)["All the central estimates"] == change(central)


@pytest.mark.parametrize(
    ("header", "values", "amount"),
    [
        ("Unit", ["Retail", "Wholesale"], "Value"),
        ("Unit", ["kg", "Number"], "Sales"),
        ("Series", ["3", "X"], "Sales"),
        ("Confidence", ["Low", "Medium", "High"], "Value"),
        ("Group", ["Low income estimate", "High income estimate"], "Value"),
        ("Product", ["Milk (2%)", "Tea"], "Value"),
    ],
)
def test_ordinary_segments_are_added_up(header, values, amount):
    data = long(header, values, amount)
    assert sd.attribute_mix(data).change == change(data.rename(columns={amount: "Value"}))


def test_measures_that_a_total_adds_up_or_that_the_user_made_the_items_are_not_asked_about():
    data = long("variable", ["Coal", "Oil", "Gas"])
    assert sd.attribute_mix(data, by="variable").change == change(data)
    totals = data.groupby(["Place", "Year"], as_index=False)["Value"].sum().assign(variable="Total")
    assert sd.attribute_mix(pd.concat([data, totals])).change == change(data)
