"""The periods, amount and items that are taken from a table. All the figures are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd

YEARS = range(1950, 2025)
DAYS = pd.date_range("2020-11-01", "2021-02-02")
MONTHS = pd.date_range("2018-01", "2024-03", freq="MS")


def table_of(headers):
    values = np.random.default_rng(0).uniform(10, 99, (4, len(headers))).round(2)
    return pd.DataFrame(values, columns=headers).assign(Shop=list("abcd"))


@pytest.mark.parametrize(
    ("headers", "before", "after"),
    [
        ([*map(str, YEARS), "TQ"], "2023", "2024"),
        (list(map(str, reversed(YEARS))), "2023", "2024"),
        ([f"{m} {y}" for m in ("Staff", "Sales") for y in YEARS], "Sales 2023", "Sales 2024"),
        (list(MONTHS.strftime("Sales %b %Y")), "Sales Feb 2024", "Sales Mar 2024"),
        ([f"{day.month}/{day.day}/{day:%y}" for day in DAYS], "2/1/21", "2/2/21"),
        ([*(f"x{n}" for n in range(70)), "Budget", "Actual"], "Budget", "Actual"),
    ],
)
def test_the_last_of_very_many_columns_are_compared(headers, before, after):
    data = table_of(headers)
    found = sd.attribute_mix(data)
    assert (found.before, found.after) == pytest.approx((data[before].sum(), data[after].sum()))


def test_names_are_preferred_to_their_codes_unless_they_merge_items():
    data = pd.DataFrame({"Fund code": ["01", "02", "03"], "Fund name": ["Roads", "Parks", "Art"]})
    data[["2023", "2024"]] = [[5, 7], [11, 12], [30, 29]]
    assert sd.attribute_mix(data).by_item.index.name == "Fund name"
    assert sd.attribute_mix(data.replace("Art", "Parks")).by_item.index.name == "Fund code"


@pytest.mark.parametrize("rows", [10, 3_000])
def test_names_under_the_word_year_are_no_periods(rows):
    data = pd.DataFrame({"Name/Year": [f"n{row}" for row in range(rows)], "2023": 1, "2024": 2})
    assert sd.attribute_mix(data).periods == ("2023", "2024")


def test_amounts_that_are_headed_by_years_outrank_a_date_beside_them():
    data = table_of(["2016", "2017"]).assign(Month=[1, 6, 3, 2], Year=[2015, 2014, 2015, 2014])
    assert sd.attribute_mix(data).periods == ("2016", "2017")
    with_sales = data.assign(Month=1, Sales=[1, 2, 3, 4])
    assert sd.attribute_mix(with_sales).change == -2


@pytest.mark.parametrize("labels", [("2024-W9", "2024-W34"), ("2023-H2", "2024-H1")])
def test_weeks_and_half_years_are_periods_under_any_header(labels):
    data = pd.DataFrame({"t": np.repeat(labels[::-1], 2), "Shop": list("abab"), "Sales": range(4)})
    assert sd.attribute_mix(data).periods == labels


def test_the_only_figure_is_taken_and_neither_coordinates_nor_remarks_are_figures():
    data = pd.DataFrame({"Year": np.repeat([2023, 2024], 50), "Population": range(100, 300, 2)})
    data = data.assign(lat=48.5, long=np.linspace(-120, -70, 100), Rating=[3] + [np.nan] * 99)
    assert sd.attribute_mix(data).change == 5_000


def test_a_column_that_sums_the_others_is_offered_first():
    data = table_of(list("pqrstu")).assign(Year=[1, 1, 2, 2])
    data["checks"] = data[list("pqrstu")].sum(axis=1)
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data)
    assert raised.value.choices[0].label == "checks"
    assert sd.attribute_mix(data.rename(columns={"checks": "totals"})).columns == ("totals",)


def test_a_period_with_a_few_rows_can_be_passed_over_and_many_names_are_items():
    areas = [f"a{n}" for n in range(300)]
    data = pd.DataFrame(
        {"Area": areas * 2 + areas[:3], "Value": 2.0, "Quality": ["x", "y", "y"] * 201}
    )
    data["Year"] = [2008] * 300 + [2030] * 300 + [2010] * 3
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data)
    found = sd.attribute_mix(data, **raised.value.choices[-1].options)
    assert (found.periods, found.by_item.index.name) == (("2008", "2030"), "Area")
