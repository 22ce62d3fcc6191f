import pandas as pd
import pytest

import shapdash as sd
from shapdash.change.periods import in_time

DAYS = pd.date_range("2023-01-01", "2024-12-31")


def split(dates, before, after, **options):
    data = pd.DataFrame({"Date": dates, "one": 1, **options.pop("columns", {})})
    options = {"period": "Date", **options}
    return sd.attribute_mix(data, "one", by=None, before=before, after=after, **options)


@pytest.mark.parametrize(
    "dates",
    [
        *(
            DAYS.strftime(form)
            for form in (
                "%Y-%m-%d",
                "%d/%m/%Y",
                "%m/%d/%y %I:%M %p",
                "%d.%m.%Y %H:%M",
                "%Y-%m-%dT23:30:00+02:00",
                "%a, %b %d, %Y",
                "%d-%b-%y",
                "%B %Y",
                "%b-%y",
                "%Y-%m",
                "%m/%Y",
                "%YM%m",
            )
        ),
        DAYS.strftime("%d. %B %Y").str.replace("February", "février").str.replace("March", "März"),
        DAYS,
        DAYS.date,
        DAYS.tz_localize("Asia/Tokyo"),
        DAYS.to_period("M"),
        DAYS.strftime("%Y%m%d").astype(int),
        (DAYS - pd.Timestamp("1899-12-30")).days,
    ],
)
def test_every_spelling_of_a_date_gives_the_same_periods(dates):
    for before, after, days in (
        (2023, "2024", (365, 366)),
        ("2023-Q1", "Q1 2024", (90, 91)),
        ("2024-02", "March 2024", (29, 31)),
    ):
        found = split(dates, before, after)
        assert (found.before, found.after) == days
        assert not found.warnings


def test_it_asks_only_where_day_and_month_could_be_swapped_and_that_matters():
    dates = ["01/02/2023", "01/02/2023", "02/01/2023", "05/05/2024"]
    with pytest.raises(sd.InputError, match="is 01/02/2023 1 February 2023 or 2 January 2023"):
        split(dates, "2023-01", "2023-02")
    assert split(dates, "2023-01", "2023-02", day_first=True).after == 2
    assert split(dates, "2023-01", "2023-02", day_first=False).after == 1
    assert split(dates, 2023, 2024).before == 3
    with pytest.raises(sd.InputError, match="day first, such as 13/01/2023, and with the month"):
        split([*dates, "13/01/2023", "01/13/2023"], 2023, 2024)


def test_dates_that_a_spreadsheet_half_converted():
    dates = [f"{d:%Y-%d-%m}" if d.day <= 12 else f"{d:%d/%m/%Y}" for d in DAYS]
    found = split(dates, "2023-01", "2023-02")
    assert (found.before, found.after) == (31, 28) and "swapped back" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("dates", "before", "after", "words"),
    [
        (
            DAYS[:-12],
            "2024-11",
            "2024-12",
            "Both months are cut to day 1 to day 19.",
        ),
        (DAYS[60:], 2023, 2024, "cut to 2 March to 31 December"),
        (DAYS[DAYS.day == 1][:-1], 2023, 2024, "cut to January to November"),
        (DAYS[DAYS.is_month_end][:-1], 2023, 2024, "cut to January to November"),
        (DAYS[DAYS.is_quarter_start][:4], "2023-Q3", "2023-Q4", ""),
        (DAYS[DAYS.day == 1][:3], "2023-02", "2023-03", ""),
        (
            DAYS[DAYS.to_period("M") != "2024-05"],
            2023,
            2024,
            "2024 has no rows for May 2024.",
        ),
        (DAYS[DAYS.day_of_week < 5][:-22], "2024-10", "2024-11", ""),
        (DAYS[DAYS.day == 1], "2024-11", "2024-12", ""),
        (DAYS[DAYS.is_month_end], 2023, 2024, ""),
        (DAYS[DAYS.day_of_week == 2], "2023-01", "2024-12", ""),
        (DAYS[DAYS.is_quarter_start], 2023, 2024, ""),
        ([*DAYS.astype(str), *["soon"] * 30], 2023, 2024, "30 rows have no date in “Date”, such"),
        ([*DAYS.astype(str), "soon"], 2023, 2024, ""),
    ],
)
def test_a_plainly_incomplete_period_is_named_and_no_other(dates, before, after, words):
    notes = split(dates, before, after).notes
    found = " ".join(note for note in notes if note.kind in ("span", "warning"))
    assert words in found and bool(found) == bool(words)


def test_a_period_with_no_rows_and_periods_of_two_kinds():
    with pytest.raises(sd.InputError, match=r"“Q1 2025” in “Date”. Its rows run from Q1 2023 to"):
        split(DAYS, "2024-Q1", "2025-Q1")
    with pytest.raises(sd.InputError, match="two of a kind"):
        split(DAYS, "2024-Q1", 2023)


@pytest.mark.parametrize(
    "labels",
    [
        ["Budget", "Actual"],
        ["Last year", "Forecast", "This year"],
        ["9", "10"],
        ["Wave 9", "Wave 10"],
        ["H2 2023", "H1 2024"],
        ["Q4 2023", "Q1 2024"],
        ["Jan", "Feb", "Apr"],
        ["Winter 2024", "Spring 2025", "Summer 2025"],
        ["Actual 2024", "Budget 2025", "Actual 2025"],
    ],
)
def test_periods_are_put_in_order_of_time(labels):
    assert in_time(labels[::-1]) == labels


@pytest.mark.parametrize("labels", [["Q4", "Q1"], ["Nov", "Dec", "Jan"], ["51", "52", "1", "2"]])
def test_periods_that_run_on_through_a_new_year_stay_in_order(labels):
    assert in_time(labels) == labels
