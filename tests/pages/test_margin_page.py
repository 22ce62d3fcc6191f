import pytest

from shapdash.charts.content import content_of
from shapdash.examples.datasets import outdoor_orders
from shapdash.saved import formats

PROFIT, MARGIN, REVENUE = ("total", True), ("margin", True), ("total", False)
LINES = (
    "Year,Product,Units,Revenue,Outlay\n2024,Tea,5,10,4\n2024,Cake,4,20,8\n"
    "2025,Tea,10,30,9\n2025,Cake,2,12,5\n"
)


def test_profit_and_margin_are_one_choice_away_and_agree_with_pandas(visit):
    lines = outdoor_orders()
    lines = lines[lines["Date"].str[5:] <= "09-30"]
    sums = lines.groupby(lines["Date"].str[:4])[["Revenue", "Cost"]].sum()
    profits = sums["Revenue"] - sums["Cost"]
    tab = visit("change").set("selectbox", "Data", "outdoor_orders")
    assert "Online in Germany" in tab.within("finding")
    result = tab.set("selectbox", "Figure to explain", PROFIT).draft("change").result
    assert [result.before, result.after] == pytest.approx(profits.tolist())
    assert list(result.table.index) == ["Volume", "Mix", "Rate", "Discount", "Cost"]
    assert tab.app.metric[1].value == f"€{profits['2025']:,.0f}"
    tab.set("selectbox", "Figure to explain", MARGIN)
    assert tab.reproduce().change == pytest.approx((profits / sums["Revenue"]).diff()["2025"])
    for name in ("Items", "Step by step", "Each period", "Table"):
        assert not tab.open("change-tab", name).app.error


def test_a_cost_that_the_user_named_outlasts_another_figure_and_a_link(visit):
    tab = visit("change").upload("Or upload your own", "mine.csv", LINES.encode())
    assert "Profit rose by 10.0" in tab.set("selectbox", "Cost", ("Outlay",)).within("finding")
    assert "Revenue rose by 12.0" in tab.set("selectbox", "Figure to explain", REVENUE).text
    tab.set("selectbox", "Figure to explain", MARGIN)
    later = visit("change", game=formats.to_token(tab.draft("change").to_save))
    later.upload("Or upload your own", "mine.csv", LINES.encode())
    assert "Margin rose by 6.7 points" in later.within("finding")
    assert "Revenue rose" in later.set("selectbox", "Cost", ()).within("finding")


def test_a_statement_keeps_its_order_and_no_note_on_rows_that_were_taken_back(visit):
    lines = (
        "Line,Budget,Actual\nRevenue,500000,520000\nCost of goods sold,200000,230000\n"
        "Gross profit,300000,290000\nSalaries,150000,155000\nRent,30000,30000\n"
        "Marketing,40000,52000\nNet profit,80000,53000\n"
    )
    tab = visit("change").upload("Or upload your own", "mine.csv", lines.encode())
    assert "Net profit fell by 27,000" in tab.within("finding")
    assert "such as “Revenue”" not in tab.text
    names = content_of(tab.draft("change").report.main_chart.figure).names
    assert names == ["Budget", "Revenue", "Cost of goods sold", "Salaries", "Marketing", "Actual"]
