"""A statement's lines get their signs from its subtotals or names. The figures are made up."""

import json

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main

SIMPLE = """Line,Budget,Actual
Revenue,500000,520000
Cost of goods sold,200000,230000
Gross profit,300000,290000
Salaries,150000,155000
Rent,30000,30000
Marketing,40000,52000
Net profit,80000,53000
"""
CLUB = {
    "income": "Fees,1200,1310\nGrants,500,450\n",
    "costs": "Coaching,900,1010\nHall hire,400,420\nKit,150,90\n",
}
CLUB_PARTS = {"Fees": 110, "Grants": -50, "Coaching": -110, "Hall hire": -20, "Kit": 60}


def split(text, **options):
    return sd.attribute_mix(sd.read_table(text.encode()), **options)


def parts(result):
    return result.by_item.sum(axis=1).round(6).to_dict()


def statement(seed, years, *, above, signed):
    """Make up a statement, and give each line's signed figures. Its lines have no telling names."""
    rng = np.random.default_rng(seed)
    rows, lines, running = {}, {}, 0
    sections = [("Sales", 1, 9000), ("Direct", -1, 2000), ("Staff", -1, 700), ("Finance", 0, 200)]
    results = [None, "Gross profit", "EBITDA", "Net profit"]
    for (name, side, size), result in zip(sections, results, strict=True):
        section = {}
        for place in range(rng.integers(1, 7)):
            sign = side or rng.choice([1, -1])
            figures = size * rng.lognormal(0, 0.5) * rng.lognormal(0, 0.15, len(years))
            lines[f"{name[0]}{name[2]}{place}"] = sign * figures
            section[f"{name[0]}{name[2]}{place}"] = sign * figures if signed else figures
            running = running + sign * figures
        total = {}
        if side and len(section) > 1 and rng.random() < 0.7:
            total = {name if above else f"Total {name}": sum(section.values())}
        rows |= {f"{name} section": np.full(len(years), np.nan)} if rng.random() < 0.3 else {}
        rows |= total | section if above else section | total
        rows |= {result: running} if result else {}
    table = pd.DataFrame(rows, years).T.round()
    table.loc["Earnings per share"] = (running / 1000).round(2)
    return table.rename_axis("Line"), pd.DataFrame(lines, years).T.round()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("above", [False, True])
@pytest.mark.parametrize("signed", [False, True])
@pytest.mark.parametrize("is_long", [False, True])
def test_each_line_gets_the_sign_that_it_was_made_with(seed, above, signed, is_long):
    table, lines = statement(seed, ["2023", "2024", "2025"], above=above, signed=signed)
    data = table.reset_index()
    if is_long:
        data = data.melt("Line", var_name="Year", value_name="Amount")
    found = sd.attribute_mix(data)
    assert [found.before, found.after] == pytest.approx(table.loc["Net profit"].tolist()[1:])
    by_line = found.by_item.sum(axis=1).drop("Rounding", errors="ignore")
    assert by_line.to_dict() == pytest.approx((lines["2025"] - lines["2024"]).to_dict())
    assert found.resolved.setup.line == "Net profit"
    assert found.resolved.setup.lower_is_better is False


def test_the_rows_that_the_reader_took_for_subtotals_come_back(tmp_path, capsys):
    path = tmp_path / "statement.csv"
    path.write_text(SIMPLE)
    assert main(["change", str(path), "--format", "json"]) == 0
    assert "Revenue added 20,000" in json.dumps(json.loads(capsys.readouterr().out))
    assert split(SIMPLE).change == -27000


@pytest.mark.parametrize("order", [slice(None, None, -1), [1, 2, 5, 6, 4, 0, 3]])
def test_the_lines_may_be_upside_down_or_sorted_by_name(order):
    data = sd.read_table(SIMPLE.encode(), keep_rows=range(2, 9)).iloc[order]
    assert parts(sd.attribute_mix(data))["Marketing"] == -12000


def test_another_line_can_be_explained():
    assert parts(split(SIMPLE, line="gross profit")) == {"Revenue": 2e4, "Cost of goods sold": -3e4}
    rent = split(SIMPLE, line="Marketing")
    assert rent.change == 12000 and rent.resolved.setup.lower_is_better
    with pytest.raises(sd.InputError, match=r"No line is called “Gros profit”.*Gross profit"):
        split(SIMPLE, line="Gros profit")
    with pytest.raises(sd.InputError, match="No line is called “Rant”"):
        split(SIMPLE, subtract=["Rant"])


def test_brackets_and_a_line_of_margins():
    found = split(
        'Line,FY23,FY24\nSales,"1,200","1,350"\nCost of sales,(700),(810)\nGross profit,500,540\n'
        "Gross margin,41.7%,40.0%\nOverheads,(520),(500)\nNet profit/(loss),(20),40\n"
    )
    assert parts(found) == {"Sales": 150, "Cost of sales": -110, "Overheads": 20}


def test_a_name_that_stands_in_two_sections_is_two_lines():
    found = split(
        "Line,2024,2025\nTickets,913,1021\nOther,57,44\nTotal,970,1065\nPlayers,611,702\n"
        "Other,23,35\nTotal,634,737\nEBITDA,336,328\n"
    )
    assert parts(found) == {"Tickets": 108, "Other": -13, "Players": -91, "Other (2)": -12}


def test_a_column_of_sections_with_a_total_in_each():
    found = split(
        "Section,Line,2024,2025\nIncome,Shop,5010,5200\nIncome,Other,20,35\nIncome,Total,5030,5235\n"
        "Costs,Crew,2020,2300\nCosts,Other,1200,1370\nCosts,Total,3220,3670\nResult,Total,1810,1565"
    )
    assert found.resolved.setup.line == "Net result"
    assert parts(found) == {"Shop": 190, "Other": 15, "Crew": -280, "Other (2)": -170}


def test_a_ledger_has_its_profit_below_zero():
    found = split("Line,2024,2025\nRevenue,-913,-1021\nWages,611,702\nNet profit,-302,-319\n")
    assert (found.before, found.after) == (302, 319)


def test_a_loss_stays_a_loss_under_a_lone_heading():
    found = split("Line,2024,2025\nSales,,\nShop,213,321\nCrew,611,702\nNet profit,-398,-381\n")
    assert (found.before, found.after) == (-398, -381)


def test_the_result_is_the_files_own_in_any_span_of_months():
    months = pd.period_range("2024-01", "2025-05", freq="M")
    data = pd.DataFrame({"Revenue": 1000 + 7 * months.month + months.year, "Wages": 611})
    data["Net profit"] = data["Revenue"] - data["Wages"] + (months.month % 4 == 1)
    long = data.assign(Month=months.astype(str)).melt("Month", var_name="Line", value_name="Amount")
    found = sd.attribute_mix(long, compare="year_to_date")
    assert found.before == pytest.approx(data["Net profit"][:5].sum())


def test_each_department_may_have_the_statement():
    table, _ = statement(1, ["2024", "2025"], above=False, signed=False)
    data = pd.concat({"North": table, "South": 2 * table}, names=["Region"]).reset_index()
    assert sd.attribute_mix(data).after == pytest.approx(3 * table.loc["Net profit", "2025"])


@pytest.mark.parametrize(
    "layout",
    [
        "Income,,\n{income}Expenditure,,\n{costs}",
        "{income}Total income,1700,1760\n{costs}Total expenditure,1450,1520\n",
        "Income,1700,1760\n{income}Expenditure,1450,1520\n{costs}",
        "Income,1700,1760\n{income}Expenditure,1450,1520\n{costs}Surplus,250,240\n",
    ],
)
def test_sections_of_income_and_costs(layout):
    text = "Account,Budget,Actual\n" + layout.format(**CLUB)
    found = split(text)
    assert parts(found) == CLUB_PARTS
    setup = found.resolved.setup
    assert parts(split(text, line=setup.line, subtract=setup.subtract)) == CLUB_PARTS


def test_two_equal_lines_both_count():
    found = split(
        "Type,Line,2024,2025\nIncome,Net fees,913,1021\nIncome,Recharge,1234,1251\n"
        "Expense,Cleaning,1234,1251\nExpense,Wages,611,702\n"
    )
    assert (found.before, found.after) == (302, 319)


def test_a_column_of_types():
    rows = [
        f"{kind},{row}"
        for kind, side in (("Einnahmen", "income"), ("Ausgaben", "costs"))
        for row in CLUB[side].splitlines()
    ]
    assert parts(split("\n".join(["Art,Kategorie,Soll,Ist", *rows]))) == CLUB_PARTS


@pytest.mark.parametrize(
    ("rows", "change"),
    [
        ("Revenue,913,1021\nWages,611,702\nBand,57,41\n", 33),
        ("Revenue,913,1021\nWages,611,702\nRent,57,41\nNet profit,199,210\n", 11),
        ("Revenue,913,1021\nWages,611,702\nRent,302,319\nProfit,0,0\n", 108),
        ("Credit,913,1021\nDebit,611,702\n", 17),
        ("Trzby,1213,1357\nZbozi,702,811\nHruby,511,546\nMzdy,260,282\nCisty,251,264\n", 13),
    ],
)
def test_lines_whose_signs_are_open_are_asked_about(rows, change):
    data = sd.read_table(f"Line,2024,2025\n{rows}".encode(), keep_rows=range(2, 9))
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data)
    changes = [sd.attribute_mix(data, **reply.options).change for reply in raised.value.choices]
    assert change in changes[:2]
    assert data["2025"].sum() - data["2024"].sum() == changes[-1]


@pytest.mark.parametrize(
    ("header", "names", "lower_is_better"),
    [
        ("Department,Budget,Actual", "Sales,Marketing,IT", True),
        ("Category,Budget,Actual", "Food,Rent,Fun", True),
        ("Source,2024,2025", "Sales tax,Income tax,Other revenue", None),
        ("Region,Budget,Actual", "North,South,West", None),
        ("Region,Costs 2024,Costs 2025", "North,South,West", True),
        ("Region,Complaints 2024,Complaints 2025", "North,South,West", True),
        ("Product,Revenue 2024,Revenue 2025", "Rent,Sales,Travel", False),
    ],
)
def test_what_is_no_statement_is_added_up_and_has_a_direction(header, names, lower_is_better):
    figures = ["113,127", "81,95", "57,48"]
    rows = map(",".join, zip(names.split(","), figures, strict=True))
    found = split("\n".join([header, *rows]))
    assert found.change == 19
    assert found.resolved.setup.lower_is_better is lower_is_better
