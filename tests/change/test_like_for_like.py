"""Which periods are compared, and over what span. All the figures here are made up.

A flat business sells 1 in every row, so each figure is a count that pandas can check.
"""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.change.analysis import ANALYSIS
from shapdash.change.calendars import Calendar, read_period, read_span

MONTHS = pd.date_range("2025-01", periods=12, freq="MS").strftime("%b").tolist()


def sales(days, lines=1):
    return pd.DataFrame({"Date": pd.DatetimeIndex(days).repeat(lines), "Sales": 1.0})


def daily(first, last, lines=1, freq="D"):
    return sales(pd.date_range(first, last, freq=freq), lines)


def rows(data, first, last):
    return int(data["Date"].between(first, last).sum())


def span(result):
    return " ".join(note for note in result.notes if note.kind == "span")


def split(data, **given):
    """Split it, and check that the exported code gives the same and that nothing warns."""
    result = sd.attribute_mix(data, per_unit=False, **given)
    assert not result.warnings
    lines = ANALYSIS.report(result).code().splitlines()
    start = next(place for place, line in enumerate(lines) if line.startswith("result"))
    names = {"sd": sd, "data": data}
    exec("\n".join(lines[start:-1]), names)
    assert (names["result"].before, names["result"].after) == (result.before, result.after)
    return result


def replies(data, **given):
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data, per_unit=False, **given)
    return [split(data, **(given | choice.options)) for choice in raised.value.choices]


@pytest.mark.parametrize(
    ("data", "periods", "figures", "words"),
    [
        (daily("2022-01-01", "2023-12-03"), ("2022", "2023"), 337, "1 January to 3 December"),
        (daily("2021-01-01", "2023-06-30"), ("2022", "2023"), 181, "January to June"),
        (daily("2022-03-10", "2023-12-31"), ("2022", "2023"), 297, "10 March to 31 December"),
        (daily("2022-03-01", "2023-08-31"), ("2022", "2023"), 184, "March to August"),
        (daily("2021-01-01", "2023-01-09"), ("2021", "2022"), 365, ""),
        (daily("2022-12-01", "2023-09-09"), ("Jul 2023", "Aug 2023"), 31, ""),
        (daily("2025-10-01", "2025-11-12"), ("Oct 2025", "Nov 2025"), 12, "day 1 to day 12"),
        (daily("2025-10-06", "2025-10-22"), ("W41 2025", "W42 2025"), 7, ""),
        (daily("2025-10-06", "2025-10-16"), ("W41 2025", "W42 2025"), 4, "Monday to Thursday"),
        (daily("2025-10-01", "2025-11-10", 1, "B"), ("Oct 2025", "Nov 2025"), 6, "6 working days"),
        (daily("2023-01-01", "2024-06-04", 1, "W-MON"), ("2023", "2024"), 23, "first 23 weeks"),
        (daily("2025-01-01", "2025-04-04", 1, "W-MON"), ("W13 2025", "W14 2025"), 1, ""),
        (daily("2023-01-01", "2025-05-31", 1, "MS"), ("2024", "2025"), 5, "January to May"),
        (daily("2023-01-01", "2025-05-31", 1, "ME"), ("2024", "2025"), 5, "January to May"),
        (daily("2023-01-01", "2025-06-30", 1, "QS"), ("2024", "2025"), 2, "January to June"),
        (daily("2023-01-01", "2025-06-30", 1, "QE"), ("2024", "2025"), 2, "January to June"),
        (daily("2023-01-01", "2024-12-31", 1, "QS"), ("2023", "2024"), 4, ""),
        (daily("2020-01-01", "2025-06-30", 1, "YE-JUN"), ("2024", "2025"), 1, ""),
    ],
)
def test_a_flat_business_is_flat(data, periods, figures, words):
    found = split(data)
    assert (found.periods, found.before, found.after) == (periods, figures, figures)
    assert words in span(found) and bool(words) == bool(span(found))


def test_named_periods_are_cut_too_unless_they_are_wanted_as_they_stand():
    data = daily("2022-01-01", "2023-12-03")
    found = split(data, before=2022, after=2023)
    assert found.change == 0
    (choice,) = next(note for note in found.notes if note.kind == "span").choices
    whole = split(data, **choice.options)
    assert whole.change == -28 and span(whole) == "2023 has figures only for 1 Jan–3 Dec 2023."
    assert split(data, before=2023, after=2022).change == 0


def test_the_end_of_february_matches_the_end_of_february():
    found = split(daily("2024-01-01", "2025-02-28"))
    assert (found.before, found.after) == (60, 59)
    assert "2024 has 60 days, and 2025 has 59." in found.notes
    assert split(daily("2023-01-01", "2024-02-29")).change == 1


@pytest.mark.parametrize("chance", [0.05, 0.2, 0.5, 0.7])
def test_sparse_sales_that_end_on_28_december_are_whole(chance):
    days = pd.date_range("2023-01-01", "2024-12-28")
    for seed in range(5):
        is_sold = np.random.default_rng(seed).random(len(days)) < chance
        is_sold[[0, 363, -1]] = True
        found = sd.attribute_mix(sales(days[is_sold]), "Sales")
        assert found.before + found.after == is_sold.sum() and not span(found)


def test_a_business_that_closes_for_christmas_or_the_winter_raises_nothing():
    days = pd.date_range("2022-01-01", "2023-12-31")
    found = split(sales(days[(days.month < 12) | (days.day < 20)]))
    assert (found.change, span(found)) == (0, "")
    assert split(sales(days[days.month.isin(range(4, 11))])).change == 0


def test_a_last_day_that_is_partly_there_is_cut():
    data = daily("2025-10-01", "2025-11-12", 50)[:-30]
    assert (split(data).before, split(data).after) == (550, 550)
    totals = daily("2025-10-01", "2025-11-12")
    totals.loc[len(totals) - 1, "Sales"] = 0.2
    assert split(totals).change == 0
    months = daily("2024-01-01", "2025-06-01", 40, "MS")[:-35]
    assert split(months).change == 0


@pytest.mark.parametrize(
    "strays", [["2052-03-01"], ["2023-11-30", "2023-12-30"], ["1900-01-01", "2024-01-05"]]
)
def test_stray_rows_do_not_make_a_period_longer(strays):
    found = split(pd.concat([daily("2022-01-01", "2023-06-12", 3), sales(strays)]))
    assert found.periods == ("2022", "2023") and found.before == found.after == 3 * 163


@pytest.mark.parametrize("to_come", [0, np.nan])
def test_dates_to_come_have_no_figures(to_come):
    data = daily("2024-01-01", "2025-12-01", freq="MS")
    data.loc[data["Date"] > "2025-09-01", "Sales"] = to_come
    assert (split(data).before, split(data).after) == (9, 9)
    wide = pd.DataFrame([[name, *[5] * 9, *[to_come] * 3] for name in "AB"])
    assert split(wide.set_axis(["Item", *MONTHS], axis=1)).periods == ("Aug", "Sep")
    tall = pd.DataFrame({"Month": MONTHS, "Sales": [5] * 9 + [to_come] * 3})
    assert split(tall).periods == ("Aug", "Sep")


def test_a_hole_is_asked_about_unless_the_periods_were_named():
    data = daily("2022-01-01", "2023-12-31")
    data = data[~data["Date"].between("2023-05-01", "2023-05-31")]
    assert [found.change for found in replies(data)] == [-31, 0]
    assert span(split(data, before=2022, after=2023)) == "2023 has no rows for May 2023."


def test_a_last_period_with_far_fewer_rows_is_asked_about():
    data = pd.DataFrame({"Year": [2022] * 20 + [2023] * 22 + [2024] * 5, "Sales": 1.0})
    assert [found.change for found in replies(data)] == [-17, 2]


def test_a_filter_does_not_shorten_the_year():
    data = pd.concat(
        [
            daily("2022-01-01", "2023-09-30").assign(Shop="A"),
            daily("2022-01-01", "2023-03-31").assign(Shop="B"),
        ]
    )
    found = split(data, only={"Shop": ["B"]})
    assert (found.before, found.after) == (273, 90) and "no rows for Apr–Sep 2023" in span(found)
    by_month = data.assign(Year=data["Date"].dt.year, Period=data["Date"].dt.month)
    assert split(by_month.drop(columns="Date"), only={"Shop": ["B"]}).change == 90 - 273
    scenarios = data.rename(columns={"Shop": "Kind"}).replace({"A": "Budget", "B": "Actual"})
    assert split(scenarios, only={"Kind": ["Actual"]}).change == 0


@pytest.mark.parametrize(
    ("given", "before", "after"),
    [
        ({"compare": "previous"}, ("2023-01-01", "2023-12-31"), ("2024-01-01", "2024-12-31")),
        ({"every": "month"}, ("2025-04-01", "2025-04-30"), ("2025-05-01", "2025-05-31")),
        ({"every": "week"}, ("2025-05-26", "2025-06-01"), ("2025-06-02", "2025-06-08")),
        ({"compare": "year_ago"}, ("2024-05-01", "2024-05-31"), ("2025-05-01", "2025-05-31")),
        (
            {"compare": "year_ago", "every": "week"},
            ("2024-06-03", "2024-06-09"),
            ("2025-06-02", "2025-06-08"),
        ),
        (
            {"compare": "year_ago", "after": "2025-Q2"},
            ("2024-04-01", "2024-06-12"),
            ("2025-04-01", "2025-06-12"),
        ),
        ({"compare": "last_12_months"}, ("2023-06-01", "2024-05-31"), ("2024-06-01", "2025-05-31")),
        (
            {"compare": "year_to_date", "after": "2025-03"},
            ("2024-01-01", "2024-03-31"),
            ("2025-01-01", "2025-03-31"),
        ),
        ({"fiscal_start": 4}, ("2024-04-01", "2024-06-12"), ("2025-04-01", "2025-06-12")),
        (
            {"fiscal_start": 4, "before": "FY24", "after": 2025},
            ("2023-04-01", "2024-03-31"),
            ("2024-04-01", "2025-03-31"),
        ),
        (
            {"fiscal_start": 2, "every": "quarter"},
            ("2024-11-01", "2025-01-31"),
            ("2025-02-01", "2025-04-30"),
        ),
        (
            {"before": "2024-03-01..2024-04-15", "after": "2025-01..2025-02"},
            ("2024-03-01", "2024-04-15"),
            ("2025-01-01", "2025-02-28"),
        ),
        (
            {"after": "2025-06-01..2025-06-20"},
            ("2024-06-01", "2024-06-12"),
            ("2025-06-01", "2025-06-12"),
        ),
    ],
)
def test_each_kind_of_comparison(given, before, after):
    data = daily("2023-01-01", "2025-06-12")
    data["Sales"] = np.random.default_rng(0).integers(90, 110, len(data))
    found, by_day = split(data, **given), data.set_index("Date")["Sales"]
    assert (found.before, found.after) == (
        by_day[slice(*before)].sum(),
        by_day[slice(*after)].sum(),
    )
    periods = found.resolved.table.periods(found.resolved.setup)
    earlier = periods.earlier(periods.find(found.resolved.setup.after))
    assert (earlier == (data["Date"] < after[0])).all()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"before": "2024-01..2024-06", "after": "2024-06..2024-08"}, "overlap"),
        ({"before": "2024-03..2024-01", "after": "2024-06..2024-08"}, "ends before it begins"),
        ({"before": "01/02/2024..soon", "after": "2024-06"}, "is no range of dates"),
        ({"before": "2020-01..2020-02", "after": "2024-06"}, "No row has a date in Jan–Feb 2020"),
        ({"compare": "year_ago"}, "does not allow this comparison"),
        ({"compare": "last_12_months"}, "does not allow this comparison"),
        ({"compare": "year_to_date"}, "has only “2024”"),
        ({"compare": "best"}, "no kind of comparison"),
        ({"fiscal_start": 13}, "from 1 to 12"),
    ],
)
def test_what_cannot_be_compared_is_refused(given, message):
    with pytest.raises(sd.InputError, match=message):
        sd.attribute_mix(daily("2024-01-01", "2024-10-31"), **given)


@pytest.mark.parametrize("fiscal_start", [1, 4, 12])
@pytest.mark.parametrize(("grain", "freq"), [("year", "Y"), ("quarter", "Q"), ("month", "M")])
def test_calendars_agree_with_pandas_and_read_their_own_labels(grain, freq, fiscal_start):
    calendar = Calendar(grain, fiscal_start)
    ending = "" if freq == "M" else f"-{MONTHS[fiscal_start - 2].upper()}"
    for day in pd.date_range("1998-01-01", "2026-01-01", freq="97D"):
        number, period = calendar.number(np.datetime64(day.date())), day.to_period(freq + ending)
        assert read_period(calendar.label(number), fiscal_start) == (calendar, number)
        assert calendar.span(number) == read_span(f"{period.start_time:%F}..{period.end_time:%F}")


FISCAL = [*MONTHS[3:], *MONTHS[:3]]


@pytest.mark.parametrize(
    ("years", "name", "parts", "words"),
    [
        (("FY2024", "FY2025"), "Period", range(1, 13), "Period 1 to 9"),
        ((2024, 2025), "Periode", [f"P{n:02}" for n in range(1, 14)], "P01 to P09"),
        ((2024, 2025), "Week No", range(1, 53), "Week No 1 to 9"),
        (("2023/24", "2024/25"), "Month", FISCAL, "Apr to Dec"),
        ((2024, 2025), "Month", FISCAL, "Apr to Dec"),
        ((2024, 2025), "Month", MONTHS, "January to September"),
        (("Budget", "Actual"), "Mois", MONTHS, "Jan to Sep"),
    ],
)
def test_parts_beside_a_year_are_cut(years, name, parts, words):
    cells = [(years[0], part) for part in parts] + [(years[1], part) for part in parts[:9]]
    found = split(pd.DataFrame(cells, columns=["Year", name]).assign(Sales=100.0))
    assert (found.before, found.after) == (900, 900) and words in span(found)


@pytest.mark.parametrize("to_come", [0, np.nan])
@pytest.mark.parametrize(
    "time",
    [
        {"Monat": MONTHS},
        {"Date": pd.date_range("2025-01", periods=12, freq="ME")},
        {"Year": [2024] * 6 + [2025] * 6, "Month": [*range(7, 13), *range(1, 7)]},
    ],
)
def test_months_to_come_are_cut_from_the_budget(time, to_come):
    data = pd.DataFrame({**time, "Budget": 100, "Actual": [110] * 9 + [to_come] * 3})
    assert split(data).change == split(data, before="Budget", after="Actual").change == 90
    assert split(data, like_for_like=False).change == -210


def test_last_rows_that_are_still_empty_are_cut_from_a_budget_only():
    data = pd.DataFrame({"Stage": list("abcde"), "Budget": 10, "Actual": [11, 12, 9, None, None]})
    assert split(data).change == 2
    assert split(data.set_axis(["Stage", "2024", "2025"], axis=1)).change == -18


def test_a_budget_by_month_is_held_against_whole_months():
    budget = daily("2025-01-01", "2025-12-01", freq="MS")
    budget["Sales"] = budget["Date"].dt.days_in_month
    actual = daily("2025-01-01", "2025-06-12")
    found = split(pd.concat([budget.assign(Version="Budget"), actual.assign(Version="Actual")]))
    assert (found.before, found.after) == (151, 151)


@pytest.mark.parametrize(("form", "last"), [("%Y", "2023-04-10"), ("file %b", "2022-04-10")])
def test_named_periods_are_cut_by_the_dates_beside_them(form, last):
    data = daily("2022-01-01", last)
    found = split(data.assign(Name=data["Date"].dt.strftime(form)), period="Name")
    assert found.change == 0 and "10 Apr" in span(found)


def test_a_date_that_says_when_a_customer_came_cuts_nothing():
    data = daily("2024-06-01", "2025-06-01", freq="MS").rename(columns={"Sales": "Sales 2025"})
    data["Sales 2024"] = data["Sales 2025"].where(data["Date"] < "2025")
    assert split(data.assign(Customer=list("abcdefghijklm"))).change == 6


def test_each_period_has_whole_periods_only():
    found = split(daily("2020-07-01", "2024-03-31"))
    periods = found.resolved.table.uncut().periods(found.resolved.setup)
    assert [periods.labels[later] for _, later in periods.steps] == ["2022", "2023"]
    assert np.bincount(periods.codes).tolist() == [184, 365, 365, 365, 91]


def test_a_month_that_lacks_only_its_last_day_is_still_the_latest():
    found = split(daily("2025-01-01", "2025-03-30"))
    assert found.periods == ("Feb 2025", "Mar 2025") and (found.before, found.after) == (28, 30)
    assert "Feb 2025 has 28 days, and Mar 2025 has 30." in found.notes


def test_dates_in_three_columns_or_as_numbers_are_cut_to_the_day():
    days = pd.date_range("2022-01-01", "2023-06-12")
    parts = pd.DataFrame({"Year": days.year, "Month": days.month, "Day": days.day, "Sales": 2.0})
    numbers = pd.DataFrame({"ERDAT": [*days.strftime("%Y%m%d").astype(int), 0, 9999_12_31]})
    for data in (parts, numbers.assign(Sales=2.0)):
        assert (split(data).before, split(data).after) == (326, 326)


def test_the_order_of_day_and_month_is_asked_for_if_the_cut_depends_on_it():
    days = pd.date_range("2023-01-01", "2024-06-01", freq="MS").strftime("05/%m/%Y")
    data = pd.DataFrame({"Date": days, "Sales": 2.0})
    assert replies(data, before=2023, after=2024)[0].change == 0


def test_zeros_that_are_usual_are_figures():
    data = daily("2022-01-01", "2023-12-31")
    data.loc[data["Date"].dt.day > 25, "Sales"] = 0
    assert not span(split(data))


def test_one_early_sale_does_not_make_a_month_of_sparse_sales():
    days = [
        "06-01",
        "06-03",
        "07-01",
        "07-25",
        "08-20",
        "09-10",
        "10-03",
        "11-01",
        "11-21",
        "12-01",
    ]
    found = split(sales([f"2022-{day}" for day in days], 3))
    assert found.periods == ("Oct 2022", "Nov 2022")


def test_a_last_week_that_has_only_begun_is_cut_beside_a_year():
    weeks = [(2024, week) for week in range(1, 53)] + [(2025, week) for week in range(1, 11)]
    data = pd.DataFrame(np.repeat(weeks, 30, axis=0)[:-22], columns=["Year", "Week"])
    assert split(data.assign(Sales=1.0)).before == split(data.assign(Sales=1.0)).after == 270
