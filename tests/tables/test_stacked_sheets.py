import io

import openpyxl
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.answering import answer
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.tables.file_table import MEMBERS, ReadOptions
from shapdash.tables.read import load_table
from tests.tables.test_stacked_files import EARLIER, LATER, RISE, doubts, file, total

THIRD = EARLIER.assign(Units=[1, 2, 8], Revenue=[7.0, 83.5, 77.0])
COVER = pd.DataFrame({"About": ["Prepared by", "Made-up figures"]})
PRICES = pd.DataFrame({"Code": [11, 12, 13, 14], "List price": [5.5, 40, 9, 3]})


def book(sheets, hidden=()):
    written = io.BytesIO()
    with pd.ExcelWriter(written, engine="openpyxl") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
        for name in hidden:
            writer.book[name].sheet_state = "hidden"
    return written.getvalue()


def summed(*frames):
    return pd.concat(frames).groupby("Product", sort=False, as_index=False).sum()


def stacked_names(data):
    return list(dict.fromkeys(map(str, data[data.attrs["stacked_by"][0]])))


@pytest.mark.parametrize(
    "sheets",
    [
        {"January": EARLIER, "February": LATER},
        {"Cover": COVER, "Dez": EARLIER, "Jan": LATER, "Prices": PRICES},
        {"Ventes 2025": LATER, "Ventes 2024": EARLIER},
        {"Budget": EARLIER, "Actual": LATER},
        {"Prices": PRICES, "Wave 1": EARLIER, "Wave 2": LATER},
        {"Company": summed(EARLIER, LATER), "Q1": EARLIER, "Q2": LATER},
        {"Jan": EARLIER, "Feb": LATER, "2025": summed(EARLIER, LATER)},
        {"Records": pd.concat([EARLIER, LATER]), "Jan": EARLIER, "Feb": LATER},
        {"Jan": EARLIER, "Feb": LATER, "Copy of Feb": LATER},
        {"Jan": EARLIER, "Feb": LATER, "Feb (2)": LATER},
        {"Jan": EARLIER, "Feb": LATER, "Mar": LATER.assign(Units=0, Revenue=None)},
        {"Jan": EARLIER, "Feb": LATER, "Mar": LATER.head(0), "Apr": pd.DataFrame()},
        {"Jan": EARLIER, "Feb": LATER, "Gesamt": THIRD},
    ],
    ids=", ".join,
)
def test_sheets_for_periods_are_stacked_and_nothing_counts_twice(sheets):
    table = load_table(book(sheets), ReadOptions())
    assert len(table.frame) == 6 and not doubts(table)
    assert total(answer(ChangeSetup(), table)) == pytest.approx(RISE)


def test_a_hidden_sheet_is_not_stacked_and_equal_months_are():
    sheets = {"Jan": EARLIER, "Feb": EARLIER, "Mar": LATER, "Apr": THIRD}
    assert stacked_names(sd.read_table(book(sheets, ["Apr"]))) == ["Jan", "Feb", "Mar"]


def test_other_sheets_with_the_same_columns_are_a_doubt():
    def region(scale):
        both = pd.concat([EARLIER.assign(Year=2024), LATER.assign(Year=2025)])
        return both.assign(Revenue=scale * both["Revenue"], Units=scale * both["Units"])

    data = book({"North": region(1), "South": region(3), "Company": region(4)})
    with pytest.raises(sd.Question, match="“North” and “South” have the same") as asked:
        answer(ChangeSetup(), load_table(data, ReadOptions()))
    replies = [ReadOptions(**choice.options) for choice in asked.value.choices]
    changes = [total(answer(ChangeSetup(), load_table(data, reply))) for reply in replies]
    assert changes == pytest.approx([RISE, 4 * RISE])


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": EARLIER, "Prices": PRICES},
        {"Data": EARLIER, "Backup": EARLIER},
        {"Data": pd.concat([EARLIER, LATER]), "Only mugs": pd.concat([EARLIER[:1], LATER[:1]])},
        {"Data": pd.concat([EARLIER, LATER]), "Summary": summed(EARLIER, LATER)},
        {"Data": pd.concat([EARLIER, LATER]), "By product": summed(EARLIER, LATER)},
        {"2024": EARLIER, "2025": PRICES},
    ],
    ids=", ".join,
)
def test_sheets_that_add_nothing_raise_no_doubt(sheets):
    table = load_table(book(sheets), ReadOptions())
    assert table.frame.shape == next(iter(sheets.values())).shape and not doubts(table)


@pytest.mark.parametrize("names", [("Version 1", "Version 2"), ("Set 1", "Set 2"), ("Q7", "Q8")])
def test_names_that_only_look_like_periods_are_a_doubt(names):
    table = load_table(book(dict(zip(names, [EARLIER, LATER], strict=True))), ReadOptions())
    assert len(table.frame) == 3 and len(doubts(table)) == 1


def test_a_month_with_a_renamed_column_is_stacked_and_asked_about():
    later = LATER[["Product", "Revenue"]].rename(columns={"Revenue": "Sales"})
    table = load_table(book({"Jan": EARLIER[["Product", "Revenue"]], "Feb": later}), ReadOptions())
    with pytest.raises(sd.Question, match="“Feb” has “Sales”"):
        answer(ChangeSetup(), table)


def test_small_numbers_that_add_up_by_chance_are_no_summary():
    def sold(*units):
        return pd.DataFrame({"Item": [*"abc"], "Units": units})

    sheets = {"North": sold(1, 2, 4), "South": sold(3, 1, 5), "East": sold(9, 4, 3)}
    assert stacked_names(sd.read_table(book(sheets), sheet="all")) == list(sheets)
    months = {"Jan": EARLIER, "Feb": LATER, "Mar": summed(EARLIER, LATER)}
    assert stacked_names(sd.read_table(book(months))) == list(months)


def test_a_sheet_that_is_no_period_beside_periods_is_a_doubt():
    table = load_table(book({"Jan": EARLIER, "Feb": LATER, "Web": THIRD}), ReadOptions())
    (doubt,) = doubts(table)
    tables = [table.reread(choice.options) for choice in doubt.choices]
    assert [len(each.frame) for each in tables] == [6, 9] and not any(map(doubts, tables))


def test_the_same_doubt_in_several_sheets_is_one_question():
    workbook = openpyxl.load_workbook(
        io.BytesIO(book({"Jan": THIRD, "Feb": EARLIER, "Mar": LATER}))
    )
    for month in ("Feb", "Mar"):
        workbook[month].row_dimensions[2].hidden = True
    workbook.save(written := io.BytesIO())
    table = load_table(written.getvalue(), ReadOptions())
    (doubt,) = doubts(table)
    assert [choice.options for choice in doubt.choices] == [
        {"hidden_rows": b} for b in (True, False)
    ]
    assert len(table.reread(doubt.choices[1].options).frame) == 7


def test_sheets_can_be_named():
    data = book({"b, c": EARLIER, "a": LATER, "NA": THIRD})
    assert stacked_names(sd.read_table(data, sheet=["a", 0])) == ["a", "b, c"]
    assert stacked_names(sd.read_table(data, sheet="b, c,na")) == ["b, c", "NA"]
    assert stacked_names(sd.read_table(data, sheet="all")) == ["b, c", "a", "NA"]
    months = book({"Cover": COVER, "Jan": EARLIER, "Feb": LATER})
    assert sd.read_table(months, sheet="first table").equals(EARLIER)
    with pytest.raises(sd.InputError, match="no sheet “x”"):
        sd.read_table(data, sheet=["a", "x"])


def test_workbooks_for_years_with_sheets_for_months():
    files = [
        file("sales 2024.xlsx", book({"Nov": THIRD, "Dec": EARLIER})),
        file("sales 2025.xlsx", book({"Jan": LATER, "Feb": THIRD})),
    ]
    assert stacked_names(sd.read_table(files)) == ["Nov 2024", "Dec 2024", "Jan 2025", "Feb 2025"]


def test_two_elections_are_never_one_parliament():
    seats = pd.DataFrame({"Party": ["Reds", "Blues", "Greys"], "Seats": [45, 30, 25]})
    data = book({"2021": seats, "2025": seats.assign(Seats=[55, 30, 15])})
    table = load_table(data, ReadOptions(), MEMBERS)
    (doubt,) = doubts(table)
    assert [table.reread(c.options).frame["Seats"][0] for c in doubt.choices] == [45, 55]
