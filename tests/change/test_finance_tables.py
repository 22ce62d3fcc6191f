"""Statements, budgets and small tables as analysts export them. The figures are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd


def finding(result):
    return result._report().finding


def in_columns(sign=1):
    lines = pd.DataFrame(
        {
            "Year": [2023, 2024, 2025],
            "Revenue": [9137, 9871, 10453],
            "Cost of sales": sign * np.array([4213, 4597, 5311]),
        }
    )
    lines["Gross profit"] = lines["Revenue"] - sign * lines["Cost of sales"]
    lines["Staff"] = sign * np.array([2111, 2293, 2357])
    lines["Tax (30%)"] = sign * np.array([701, 743, 659])
    lines["Net profit"] = lines["Gross profit"] - sign * (lines["Staff"] + lines["Tax (30%)"])
    return lines


def in_rows(columns):
    return columns.melt("Year", var_name="Line", value_name="Amount")


@pytest.mark.parametrize("sign", [1, -1])
def test_a_statement_with_a_column_for_each_line_is_explained_by_them(sign):
    lines = in_columns(sign)
    with pytest.raises(sd.Question) as asked:
        sd.attribute_mix(lines)
    by_lines, alone = (sd.attribute_mix(lines, **c.options) for c in asked.value.choices)
    assert by_lines.after == lines["Net profit"].iloc[-1]
    parts = {"Revenue": 582, "Cost of sales": -714, "Staff": -64, "Tax (30%)": 84}
    assert by_lines.table["shapley"].to_dict() == pytest.approx(parts)
    assert "fall in Cost of sales" not in finding(by_lines)
    assert alone.change == 582
    with pytest.raises(sd.InputError, match="No other columns add up"):
        sd.attribute_mix(lines, line="Staff")


def test_the_net_result_is_explained_although_lines_are_missing():
    columns = in_columns().drop(columns="Staff")
    result = sd.attribute_mix(in_rows(columns))
    assert [result.before, result.after] == columns["Net profit"].tolist()[1:]
    parts = {"Revenue": 582, "Cost of sales": -714, "Other lines": 20}
    assert result.by_item.sum(axis=1).to_dict() == pytest.approx(parts)
    assert sd.attribute_mix(in_rows(columns), line="Net profit").change == result.change
    assert sd.attribute_mix(in_rows(columns), line="Gross profit").change == -132


@pytest.mark.parametrize("layout", [in_rows, pd.DataFrame.copy])
@pytest.mark.parametrize(
    ("column", "values"),
    [("Ticker", ["ABC", "XYZ"]), ("Span", ["3 months ended June 30", "6 months ended June 30"])],
)
def test_several_statements_are_not_added_up_unasked(layout, column, values):
    both = pd.concat([layout(in_columns()).assign(**{column: value}) for value in values])
    with pytest.raises(sd.Question) as asked:
        sd.attribute_mix(both, period="Year")
    only = asked.value.choices[0].options
    assert only == {"only": {column: values[:1]}}
    assert sd.attribute_mix(both, period="Year", line="Net profit", **only).change == -112


@pytest.mark.parametrize(
    ("column", "values"),
    [("Discount band", ["High", "Low"]), ("Status", ["Over budget", "Under budget"])],
)
def test_how_a_row_turned_out_is_no_segment(column, values):
    rng = np.random.default_rng(0)
    budget = pd.DataFrame({"Department": np.repeat(["IT", "HR", "Legal"], 20), "Budget": 900.0})
    budget["Actual"] = rng.normal(900, 90, 60).round(2)
    budget[column] = np.where(budget["Actual"] > 900, *values)
    assert sd.attribute_mix(budget).where.dimensions == ["Department"]


def yearly(name, before, after, **columns):
    members = ["North", "South", "East", "West"] * 2
    years = np.repeat([2024, 2025], 4)
    return pd.DataFrame({"Region": members, "Year": years, name: [*before, *after], **columns})


def test_a_small_change_in_opposite_directions_is_not_even():
    scores = yearly("Score", [80.1, 81.2, 82.3, 83.4], [79.1, 80.9, 82.6, 82.5])
    assert "even" not in finding(sd.attribute_mix(scores, "Score", per_unit=True))


def test_among_few_sums_none_is_said_to_stand_out():
    sales = yearly("Revenue", [1000] * 4, [1150, 1140, 1160, 800], Units=[10] * 8)
    said = finding(sd.attribute_mix(sales))
    assert said.endswith("West moved differently (−20%, against +15% elsewhere).")


def test_spending_is_known_by_half_of_its_lines():
    spent = yearly("amount", [10, 25, 31, 47], [12, 27, 30, 55]).rename(columns={"Region": "Kind"})
    spent["Kind"] = ["Salaries", "Travel", "Tools", "Other"] * 2
    assert sd.attribute_mix(spent).resolved.setup.lower_is_better


def test_the_words_of_a_review_are_no_estimates():
    start = "By my estimate the seat was much like that of any other flight. " * 3
    reviews = [
        f"{start}Day {day}: the fare was {'high' if day % 2 else 'low'}." for day in range(8)
    ]
    scores = yearly("Score", [1, 2, 3, 4], [2, 3, 4, 5], Review=reviews)
    assert sd.attribute_mix(scores, "Score", per_unit=True).change == pytest.approx(1)


def test_a_closing_figure_is_explained_before_its_movements():
    bridge = yearly("Net new MRR", [5, 7, 3, 2], [4, 9, 1, 6])
    bridge["End of period MRR"] = [105, 207, 303, 402, 109, 216, 304, 408]
    assert sd.attribute_mix(bridge).resolved.setup.amount == "End of period MRR"


def shifting_sales():
    """Make up lines whose prices never change, while the products' shares do."""
    rng = np.random.default_rng(1)
    sales = pd.DataFrame({"Year": np.repeat([2024, 2025], 40)})
    sales["Country"] = rng.choice(["France", "Spain", "Italy"], 80)
    is_kettle = rng.random(80) < np.repeat([0.1, 0.7], 40)
    sales["Product"] = np.where(is_kettle, "Kettle", "Mug")
    return sales.assign(Price=np.where(is_kettle, 40.0, 5.0), Units=rng.integers(1, 9, 80))


def test_a_shift_between_products_moves_no_price_in_a_formula():
    sales = shifting_sales()
    result = sd.attribute_change(sales, "Units * Price", by="Country")
    revenue = (sales["Units"] * sales["Price"]).groupby([sales["Year"], sales["Country"]]).sum()
    assert not result.by_item["Price"].any()
    expected = (revenue[2025] - revenue[2024]).to_dict()
    assert result.by_item["Units"].to_dict() == pytest.approx(expected)
