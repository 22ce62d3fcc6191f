"""The order of a date's parts, where only the series as a whole shows it."""

import numpy as np
import pandas as pd
import pytest

from shapdash.dates import AmbiguousDates, read_dates


def days_in(cells, day_first=None):
    dates = read_dates(pd.Series(list(cells), name="Date")).settled(day_first)
    return dates.days[dates.codes]


@pytest.mark.parametrize(
    ("step", "form"), [("MS", "%d/%m/%Y"), ("MS", "%m/%d/%Y"), ("D", "%y-%m-%d"), ("D", "%d-%m-%y")]
)
def test_the_series_shows_the_order(step, form):
    days = pd.date_range("2023-09-01", "2024-06-01", freq=step)
    np.testing.assert_array_equal(days_in(days.strftime(form)), days)


def test_a_stated_order_wins_and_one_year_proves_nothing():
    months = pd.date_range("2023-01-01", "2024-06-01", freq="MS").strftime("%d/%m/%Y")
    assert days_in(months, day_first=False)[1] == np.datetime64("2023-01-02")
    with pytest.raises(AmbiguousDates):
        days_in(months[:12])


def test_two_ways_of_writing_in_one_month_are_not_swapped():
    days = pd.date_range("2024-03-01", "2024-03-31")
    cells = [f"{day:%Y-%m-%d}" if day.day <= 12 else f"{day:%d/%m/%Y}" for day in days]
    np.testing.assert_array_equal(days_in(cells), days)
