import io
import json
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest

from shapdash.examples.datasets import shop
from shapdash.reports.html import to_html
from shapdash.reports.workbook import to_workbook
from shapdash.saved import formats

SALES = (
    "Year,Product,Units,Revenue\n2024,Tea,5,10\n2024,Cake,4,20\n2025,Tea,10,30\n2025,Cake,2,12\n"
)


def upload(tab, text, name="mine.csv"):
    return tab.upload("Or upload your own", name, text.encode())


def cafe():
    """No header says what the amount or the volume is. Tea goes from 2.10 to 2.60."""
    rng, days = np.random.default_rng(0), pd.date_range("2025-01-01", "2025-02-28")
    rows = pd.DataFrame({"Day": days.repeat(2), "Drink": ["Tea", "Mocha"] * len(days)})
    price = np.where(rows["Drink"] == "Mocha", 3.9, np.where(rows["Day"].dt.month == 1, 2.1, 2.6))
    rows["Staff"], rows["Cups"] = rng.integers(1, 6, len(rows)), rng.integers(5, 90, len(rows))
    rows["Till charge"] = (0.02 * price * rows["Cups"]).round(2)
    return rows.assign(Taken=(price * rows["Cups"]).round(2))


def formula(visit):
    return visit("change").set("button_group", "Way in", "formula")


def test_the_shop_adds_up_as_displayed_in_every_tab_and_export(visit):
    tab, totals = visit("change"), shop().groupby(shop()["Date"].str[:4])["Revenue"].sum().round()
    change, report = totals["2025"] - totals["2024"], tab.draft("change").report
    assert f"Revenue fell by €{-change:,.0f}" in tab.within("finding")
    parts = report.section("Table").sheets[0].frame.set_index("Factor")["Contribution"]
    said = re.findall(r"(added|took away) €([\d,]+\d)", report.finding)
    said = [int(n.replace(",", "")) * (1 if way == "added" else -1) for way, n in said]
    assert said[0] == parts[parts.abs().idxmax()] and set(said) <= set(parts)
    assert parts.sum() == change and (parts % 1 == 0).all()
    assert [s.frame["Contribution"].sum() for s in report.section("Items").sheets] == list(parts)
    steps = tab.open("change-tab", "Step by step").table("step-by-step")
    assert steps["Steps in this order"].sum() == change
    assert (steps["Lowest"] <= parts).all() and (parts <= steps["Highest"]).all()
    years = tab.open("change-tab", "Each period").table("each-period")
    assert years["To"].tolist() == totals[1:].tolist()
    assert years[parts.index].sum(axis=1).tolist() == totals.diff()[1:].tolist()
    assert years.loc["2025", parts.index].tolist() == parts.tolist()
    assert tab.reproduce().change == pytest.approx(change, abs=1)
    assert b"Product mix" in to_html(report)
    assert "Each period" in openpyxl.load_workbook(io.BytesIO(to_workbook(report))).sheetnames
    assert not tab.app.query_params


def test_it_says_when_the_total_fell_although_every_segment_rose(visit):
    tab = visit("change").set("selectbox", "Data", "visits")
    assert "fell although it rose in every Channel" in tab.within("finding")
    assert "points from Q3 2025 to Q4 2025" in tab.within("finding")
    tab.set("selectbox", "Compare", "Choose periods…")
    tab.set("selectbox", "Before", "Q4 2025").set("selectbox", "After", "Q3 2025")
    assert "rose although it fell in every Channel" in tab.within("finding")
    assert "although" not in tab.set("selectbox", "Before", "Q2 2025").within("finding")


@pytest.mark.parametrize(
    "text",
    [
        SALES,
        "Sales report\n\nJahr;Artikel;Menge;Umsatz\n2024;Tea;5;10,00\n2024;Cake;4;20,00\n\n"
        "2025;TEA;10;30,00\n2025;Cake;2;12,00\nSumme;;21;72,00\n",
        "Item,Scenario,Qty,Unit price\nTea,Actual,10,3\nCake,Actual,2,6\nTea,Budget,5,2\n"
        "Cake,Budget,4,5\n",
        "Product,Units 2024,Sales 2024,Units 2025,Sales 2025\nTea,5,10,10,30\nCake,4,20,2,12\n",
        "Year,2024,2024,2025,2025\nProduct,Units,Sales,Units,Sales\nTea,5,10,10,30\nCake,4,20,2,12\n",
        "Year,Product,Sum of Units,Sum of Sales\n2024,Tea,5,10\n,Cake,4,20\n2024 Total,,9,30\n"
        "2025,Tea,10,30\n,Cake,2,12\n2025 Total,,12,42\nGrand Total,,21,72\n",
        "OrderDate,SKU,Quantity,Amount\n31/01/2025,7,5,$10\n31/01/2025,8,4,$20\n"
        "28/02/2025,7,10,$30\n28/02/2025,8,2,$12\n",
    ],
)
def test_the_same_sales_however_they_are_laid_out(visit, text, tmp_path, monkeypatch):
    tab = upload(visit("change"), text)
    assert re.search(r"rose by \$?12.00? \(40.0%\)", tab.within("finding"))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text)
    expected = [10.25, -8.75, 10.5]  # worked by hand
    assert tab.reproduce().table["shapley"].tolist() == pytest.approx(expected)


def test_it_asks_about_dates_and_the_answer_can_be_changed(visit):
    lines = "Date,Amount\n01/02/2025,1\n01/02/2025,2\n02/01/2025,10\n01/01/2025,0\n"
    tab = upload(visit("change"), lines)
    assert "is 01/02/2025 1 February 2025 or 2 January 2025" in tab.within("question")
    assert tab.within("finding") is None
    assert "fell by 7.0" in tab.choose("1 February 2025").within("finding")
    assert "rose by 7.0" in tab.choose("It is 2 January 2025").within("finding")
    assert "fell by 7.0" in tab.click("Undo").within("finding")


def test_it_asks_for_what_no_name_gives_away(visit):
    tab = upload(visit("change"), "a,b,c\nx,1,5\nx,4,6\ny,9,7\n")
    assert "Which column holds the periods" in tab.within("question")
    assert "Which figure" in tab.set("selectbox", "Periods are in", "a").within("question")
    assert "B rose by 4.0" in tab.set("selectbox", "Amount", "b").within("finding")


@pytest.mark.parametrize("amount", ["Taken", "Sales"])
def test_an_amount_and_its_volume_are_told_by_their_steady_price(visit, amount):
    rows = cafe().rename(columns={"Taken": amount})
    tab = upload(visit("change"), rows.to_csv(index=False))
    assert [tab.widget("selectbox", n).value for n in ("Amount", "Volume")] == [amount, "Cups"]
    assert f"Sum of {amount}, with Cups as the volume, by Drink." in tab.text
    january, february = rows.groupby(rows["Day"].dt.month)[amount].sum()
    assert f"by {abs(round(february) - round(january))}" in tab.within("finding")


def test_numbers_with_no_steady_price_are_not_guessed_at(visit):
    rows = cafe().assign(Cups=lambda rows: rows["Cups"].to_numpy()[::-1])
    assert "Which figure" in upload(visit("change"), rows.to_csv(index=False)).text


def test_survey_answers_in_words_are_scored(visit):
    rows = ["1,N,Agree", "1,S,Disagree", "1,S,Neutral", "2,N,Strongly agree", "2,S,Neutral"]
    tab = upload(visit("change"), "\n".join(["Wave,Region,Q1", *rows]))
    assert "Average Q1 rose by 1.00" in tab.set("selectbox", "Amount", "Q1").within("finding")


def test_a_typed_formula_is_edited_renamed_undone_and_shared(visit):
    tab = formula(visit)
    change = 138_000 * 0.024 * 56 - 11_900 - (120_000 * 0.031 * 52 - 9_400)
    assert f"Revenue fell by €{-change:,.0f}" in tab.within("finding") and "made up" in tab.text
    tab.edit({1: {"after": "3,1 %"}})
    assert "Revenue rose" in tab.within("finding") and "made up" not in tab.text
    finding = tab.within("finding")
    tab.resent.clear()
    tab.set("text_input", "Formula", "Revenue = Vistors * Conversion * Basket - Refunds")
    assert "Did you mean “Visitors”?" in tab.text
    tab.choose("Give “Vistors” the values of “Visitors”")
    assert tab.within("finding") == finding.replace("Visitors", "Vistors")
    assert visit("change", **tab.link()).within("finding") == tab.within("finding")
    assert tab.reproduce().after == pytest.approx(138_000 * 0.031 * 56 - 11_900)
    assert tab.click("Undo").click("Undo").within("finding") == finding
    tab.set("text_input", "Formula", "Visitors / (Basket - 56)")
    assert "divides by zero in After" in tab.app.error[0].value


@pytest.mark.parametrize(
    "text",
    [
        "Year,Visitors,Conversion\n2024,1000,2%\n2025,2000,3%\n",
        "Driver,Budget,Actual\nVisitors,1000,2000\nConversion,2%,3%\n",
        "Shop,Year,Visitors,Conversion\nA,2024,400,2%\nB,2024,600,2%\nA,2025,900,3%\n"
        "B,2025,1100,3%\n",
    ],
)
def test_a_formula_of_a_file_counts_per_cent_signs(visit, text, tmp_path, monkeypatch):
    tab = upload(formula(visit), text)
    assert "Type a formula" in tab.text
    assert (
        "Did you mean “Visitors”" in tab.set("text_input", "Formula", "Vistors * Conversion").text
    )
    assert "rose by 40.0" in tab.set("text_input", "Formula", "Visitors * Conversion").text
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text)
    assert tab.reproduce().table["shapley"].tolist() == pytest.approx([25, 15])


def test_a_saved_setup_moves_on_with_next_years_file_and_names_a_lost_column(visit):
    tab = upload(visit("change"), SALES).set("selectbox", "Figure to explain", ("average", False))
    saved = formats.to_json(tab.draft("change").to_save)
    assert "Tea" not in saved and json.loads(saved)["per_unit"]
    later = visit("change", **tab.link())
    assert "Upload “mine.csv” again" in later.text
    upload(later, SALES + "2026,Tea,1,9\n")
    assert "Revenue per unit rose by 5.50 (157.1%) from 2025 to 2026" in later.within("finding")
    link = formats.to_token(tab.draft("change").to_save)
    other = upload(visit("change", game=link), SALES.replace("Units", "Count"))
    assert "no column “Units”" in other.text
    assert "Revenue rose" in other.click("Start afresh with this file").within("finding")


def test_changing_ones_mind_loses_nothing(visit):
    tab = upload(visit("change"), SALES).set("selectbox", "Volume", "")
    finding = tab.within("finding")
    assert "Bicycle" not in finding and "fell" in tab.set("selectbox", "Data", "shop").text
    assert tab.set("selectbox", "Data", "upload").within("finding") == finding
    tab.set("button_group", "Way in", "formula").set("selectbox", "Data", "typed")
    assert "Conversion" in tab.within("finding") and "mine" not in formats.to_json(
        tab.draft("change").setup
    )
    assert tab.set("button_group", "Way in", "records").within("finding") == finding
    upload(tab, pd.DataFrame({"Wave": [1, 2], "Score": [7, 9]}).to_csv(index=False), "other.csv")
    assert "choices were cleared" in tab.text and "Average Score rose" in tab.text
    assert tab.click("Undo").within("finding") == finding


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Centre,Budget,Actual\nSales,100,300\nIT,90,40\nHR,7,37\n", "HR added 30, while IT took"),
        (
            "Shop,Nov-24,Dec-24,Jan-25\nA,1,2,4\nB,7,5,9\n",
            "rose by 6.00 (85.7%) from Dec-24 to Jan-25",
        ),
        (
            "Year,Month,Sales\n2024,Dec,1\n2025,Nov,5\n2025,Dec,9\n2024,Nov,2\n",
            "from 2024 to 2025",
        ),
        ("Period,Sales\nQ4 FY24,1\nQ1 FY25,3\nQ3 FY24,9\n", "from Q4 FY24 to Q1 FY25"),
        ("Month,Sales\nNov,1\nDec,3\nJan,9\n", "from Dec to Jan"),
        ("Day,Sales\n45658,1\n45688,2\n45689,4\n45716,5\n", "from Jan 2025 to Feb 2025"),
        ("Day rate,Year,Sales\n45658,1,1\n45688,2,2\n45689,2,4\n", "from Year 1 to Year 2"),
        ("Mois;Ventes\njanv. 2025;1\nfévr. 2025;4\n", "Ventes rose by 3.00"),
        ("Year,Visits,Margin (%)\n2024,10,3\n2025,20,3.3\n", "Margin rose by 0.300 points"),
        ("Year,Revenue (€ 000)\n2024,100\n2025,300\n", "Revenue rose by 200 thousand €"),
        (
            "Wave,Score,Weight\n1,9,1.6\n1,4,0.4\n2,9,0.4\n2,5,1.6\n",
            "fell by 2.20 (27.5%) from Wave 1",
        ),
        (
            "Year,Item,Sales\n1,Food,71\n1,a,31\n1,b,40\n2,Food,90\n2,a,55\n2,b,35\n",
            "Sales rose by 19.0",
        ),
        (
            "Year,Item,Units,Sales\n1,a,9,9\n2,a,100,500\n2,a,-99,-396\n",
            "returns cancel nearly all",
        ),
    ],
)
def test_files_as_analysts_have_them(visit, text, said, tmp_path, monkeypatch):
    tab = upload(visit("change"), text)
    assert said in tab.text
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text)
    assert tab.reproduce().change == pytest.approx(tab.draft("change").result.change)


def test_a_total_for_each_year_is_left_out(visit):
    lines = SALES.splitlines()
    tab = upload(
        visit("change"), "\n".join([*lines[:3], "2024,Total,9,30", *lines[3:], "2025,Total,12,42"])
    )
    assert "rose by 12.0" in tab.within("finding")


@pytest.mark.parametrize(
    ("text", "reply", "said"),
    [
        ("Month,Budget,Actual\nJan,5,6\nFeb,5,\nMar,5,7\n", "that both have", "rose by 3.00"),
        ("Year,Currency,Sales\n1,EUR,9\n2,JPY,500\n2,EUR,3\n", "Only EUR", "fell by 6.00"),
        (
            "Item,Budget,Actual\nPay,500,560\nPensions,100,110\nStaff,600,670\nRent,200,205\n"
            "Power,50,65\nPremises,250,270\nTravel,80,70\n",
            "Leave them out",
            "rose by 80.0",
        ),
    ],
)
def test_a_reply_gives_the_finding_beside_it(visit, text, reply, said, tmp_path, monkeypatch):
    tab = upload(visit("change"), text)
    assert said in tab.within("question") and tab.within("finding") is None
    assert said in tab.choose(reply).within("finding")
    assert "The filter keeps" in tab.within("guesses")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text)
    assert tab.reproduce().change == pytest.approx(tab.draft("change").result.change)
    assert tab.click("Undo").within("finding") is None


def test_a_total_among_the_rows_is_left_out_and_can_be_kept(visit):
    rows = ["Tea,2024,317", "Tea,2025,391", "World,2024,539", "World,2025,573"]
    rows += ["Yam,2024,222", "Yam,2025,182"]
    tab = upload(visit("change"), "\n".join(["Item,Year,Sales", *rows]))
    assert "rose by 34.0" in tab.within("finding") and "“World”" in tab.within("guesses")
    assert "rose by 68.0" in tab.choose("Keep it").within("finding")


def test_a_filter_stays_within_reach_and_does_not_follow_to_an_unrelated_file(visit):
    tab = upload(visit("change"), SALES).set("multiselect", "Filter the rows by", ["Product"])
    tab.set("multiselect", "Keep rows where “Product” is", ["Tea"])
    assert "rose by 20.0" in tab.within("finding") and "Product is Tea" in tab.within("guesses")
    assert "rose by 9.0" in upload(tab, SALES.replace(",30", ",19")).within("finding")
    assert "no row has" in upload(tab, SALES.replace("Tea", "Mate")).text
    assert "rose by 12.0" in tab.set("multiselect", "Filter the rows by", []).within("finding")
    upload(tab.click("Undo"), "Wave,Score\n1,7\n2,9\n", "other.csv")
    assert "Average Score rose" in tab.text and not tab.draft("change").setup.only


@pytest.mark.parametrize("is_uploaded_again", [False, True])
def test_it_takes_the_file_and_the_codes_of_another_page(visit, is_uploaded_again):
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({"Wave": np.repeat([1, 2], 60), "Staff": rng.integers(1, 6, 120)})
    survey["Satisfaction"] = rng.integers(1, 6, 120)
    tab = upload(visit("dataset"), survey.to_csv(index=False))
    tab.draft("dataset").edit(not_answered={"Satisfaction": ("5",)})
    tab.go("change")
    if is_uploaded_again:
        upload(tab, survey.to_csv(index=False))
    else:
        tab.set("selectbox", "Data", "shared")
    means = survey[survey["Satisfaction"] < 5].groupby("Wave")["Satisfaction"].mean()
    assert tab.draft("change").result.change == pytest.approx(means[2] - means[1])


def test_volumes_follow_their_columns_side_by_side(visit):
    tab = upload(
        visit("change"), "Item,PY Units,PY Sales,CY Units,CY Sales\na,9,30,12,42\nb,1,1,1,1\n"
    )
    tab.set("selectbox", "Before", "CY Sales").set("selectbox", "After", "PY Sales")
    assert tab.draft("change").result.resolved.setup.volumes == ("CY Units", "PY Units")
    assert "ower volume took away" in tab.within("finding")
