"""The Change page's choice of periods. All the figures here are made up."""

from datetime import date

import pandas as pd

UPLOADER = "Or upload your own"


def sales(last, first="2023-01-01"):
    days = pd.date_range(first, last)
    frame = pd.DataFrame({"Date": days, "Product": "Tea", "Units": 2, "Revenue": days.year - 2000})
    return frame.to_csv(index=False).encode()


def compare(tab):
    return tab.widget("selectbox", "Compare")


def choose(tab, title):
    compare(tab).select_index(compare(tab).options.index(title))
    return tab.run()


def periods(tab):
    return tab.draft("change").result.periods


def test_one_control_offers_what_the_file_allows(visit):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2025-03-12"))
    assert compare(tab).options == [
        "2025 with 2024, year to date",
        "2024 with 2023",
        "Q4 with Q3",
        "Q4 with Q4 last year",
        "February with January",
        "February with February last year",
        "Week 10 with Week 9",
        "Week 10 with Week 10 last year",
        "Last 12 months",
        "Choose periods…",
        "Date ranges…",
    ]
    assert "Before" not in [box.label for box in tab.app.selectbox]
    assert periods(choose(tab, "Last 12 months")) == ("Mar 2023–Feb 2024", "Mar 2024–Feb 2025")


def test_a_kind_of_comparison_moves_on_and_fixed_periods_stay(visit):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2025-03-31"))
    choose(tab, "March with March last year").upload(UPLOADER, "sales.csv", sales("2025-04-30"))
    assert periods(tab) == ("Apr 2024", "Apr 2025") and "Fixed" not in tab.text
    choose(tab, "Choose periods…").upload(UPLOADER, "sales.csv", sales("2025-05-31"))
    assert periods(tab) == ("Apr 2024", "Apr 2025") and "Fixed" in tab.text
    assert periods(tab.click("Follow the latest")) == ("May 2024", "May 2025")

    tab.upload(UPLOADER, "sales.csv", sales("2025-05-31", first="2025-01-01"))
    assert periods(tab) == ("Apr 2025", "May 2025") and "does not allow" in tab.text


def test_the_default_kind_is_kept_for_a_later_file(visit):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2024-01-31", first="2023-06-01"))
    assert periods(tab) == ("Dec 2023", "Jan 2024")
    tab.upload(UPLOADER, "sales.csv", sales("2024-03-31"))
    assert periods(tab) == ("Feb 2024", "Mar 2024")


def test_ranges_start_from_what_is_compared(visit, tmp_path, monkeypatch):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2025-03-12"))
    assert periods(choose(tab, "Date ranges…")) == ("1 Jan–12 Mar 2024", "1 Jan–12 Mar 2025")
    tab.set("date_input", "Before, to", date(2025, 2, 1))
    assert "overlap" in tab.text
    tab.set("date_input", "Before, to", date(2024, 1, 31))
    assert periods(tab) == ("Jan 2024", "1 Jan–12 Mar 2025")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales.csv").write_bytes(sales("2025-03-12"))
    assert tab.reproduce().change == 71 * 25 - 31 * 24


def test_a_fiscal_year_and_periods_that_a_later_file_lacks(visit):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2025-03-31"))
    assert periods(tab.set("selectbox", "Year starts in", 4)) == ("FY2023/24", "FY2024/25")
    choose(tab, "Choose periods…").set("selectbox", "Periods are", "quarter")
    assert periods(tab) == ("Q3 FY2024/25", "Q4 FY2024/25")
    tab.upload(UPLOADER, "sales.csv", sales("2025-12-31", first="2025-04-01"))
    assert "No row has" in tab.text
    assert periods(tab.click("Follow the latest")) == ("Q2 FY2025/26", "Q3 FY2025/26")


def test_one_click_compares_the_periods_as_they_stand_and_one_cuts_them_again(visit):
    tab = visit("change").upload(UPLOADER, "sales.csv", sales("2025-03-12"))
    assert "2025 has figures only for" in tab.choose("as they stand").within("finding")
    assert "cut to 1 January to 12 March" in tab.choose("Cut both").within("finding")
