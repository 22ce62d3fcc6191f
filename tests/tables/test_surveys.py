"""Survey exports. The shares of R² are from brute force over the data that they were made from."""

import io
import pickle

import openpyxl
import pandas as pd
import pytest

import shapdash as sd
from tests.tables import SAMPLES


def read(text, **options):
    return sd.read_table(text.encode(), **options)


def column(cells, **options):
    lines = (f'{row % 7},"{cell}"\n' for row, cell in enumerate(cells))
    return read("y,answer\n" + "".join(lines), **options)["answer"]


def test_two_header_rows_are_joined():
    frame = sd.read_table(SAMPLES / "two_header_rows.csv")
    rated = [f"How do you rate each of these? - {name}" for name in ("Staff", "Price", "Speed")]
    assert list(frame) == ["Respondent ID", *rated, "Overall, how was it?", "Where do you live?"]
    result = sd.attribute_r2(frame.iloc[:, :-1], "Overall, how was it?")
    assert result.table["shapley"].round(4).to_dict() == dict(
        zip(rated, [0.4243, 0.1434, 0.0698], strict=True)
    )


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Rate,,,,Age\na,b,c,d,Response", ["Rate - a", "Rate - b", "Rate - c", "Rate - d", "Age"]),
        ("Export\n\nID,Shop,,App,\n,a,b,a,b", ["ID", "Shop - a", "Shop - b", "App - a", "App - b"]),
        (",2024,,2019,\nID,a,b,a,b", ["ID", "2024 - a", "2024 - b", "2019 - a", "2019 - b"]),
        ("ID,Q,Q,R,R\n,a,b,a,b", ["ID", "Q - a", "Q - b", "R - a", "R - b"]),
        (
            "A?,,B?,C?,D?\nResponse,Other,Response,Response,Response",
            ["A?", "A? - Other", "B?", "C?", "D?"],
        ),
        ("Ratings,,,,\n,a,b,c,d", ["Column 1", "a", "b", "c", "d"]),
        (",Ratings,,,\nID,a,b,c,d", ["ID", "a", "b", "c", "d"]),
    ],
)
def test_headers_that_span_columns(header, names):
    frame = read(f"{header}\n7,2,3,4,5\n9,1,1,2,2\n8,5,3,1,4\n")
    assert (list(frame), len(frame)) == (names, 3)


def test_labelled_scale_ends_are_their_numbers():
    frame = sd.read_table(SAMPLES / "scale_ends.csv")
    result = sd.attribute_r2(frame, "Recommend")
    assert result.table["shapley"].round(4).tolist() == [0.4416, 0.1947, 0.0628]
    assert result.n_rows == 144
    assert frame.attrs["columns"]["Recommend"].value_labels[10] == "Extremely likely"


@pytest.mark.parametrize(
    "end", ["5 Great", "5=Great", "Great 5", "Great (5)", "5 (Great)", "Great\n5"]
)
def test_ways_to_label_an_end_beside_non_answers(end):
    found = column([1, 2, 3, end, end, "Don't know", "Don't know", "Refused"] * 3)
    assert found.fillna(-1).tolist() == [1, 2, 3, 5, 5, -1, -1, -1] * 3


def test_a_list_of_options_is_no_decimal():
    frame = sd.read_table(SAMPLES / "multi_select.csv")
    assert set(frame["Channels"]) == {"1", "2", "3", "1,2", "1,3", "2,3"}
    assert "lists of options" in frame.attrs["notes"][0]
    stated = sd.read_table(SAMPLES / "multi_select.csv", read_as={"channels": "number"})
    assert stated["Channels"][1] == 1.2


@pytest.mark.parametrize(
    "cells", [[1, 2, 3, 4, 5, 6, "1;3"], [1, 2, "1,2,4"], [1, 2, 3, "1, 3", 3, 2]]
)
def test_other_lists_of_options(cells):
    assert column(cells * 4).tolist() == list(map(str, cells)) * 4


@pytest.mark.parametrize(
    "cells",
    [
        [1, "1,5", 2, "2,5", "3,5", "4,5", 5],
        ["1,3", "1,7", 2, "2,3", "2,7", "3,3"],
        ["0,1", "0,2", 1, 2],
    ],
    ids=["half stars", "German marks", "tenths"],
)
def test_short_decimals_stay_numbers(cells):
    assert column(cells * 9).tolist() == [float(str(c).replace(",", ".")) for c in cells] * 9


def test_na_is_a_region_beside_regions_and_either_reading_can_be_undone():
    path = SAMPLES / "region_na.csv"
    assert (sd.read_table(path)["Region"] == "NA").sum() == 48
    assert sd.read_table(path, missing_words={"Region": ["NA"]})["Region"].isna().sum() == 48
    assert column(["yes", "no", "NA"]).isna().sum() == 1
    assert column(["yes", "no", "NA"], missing_words={"answer": []}).tolist() == ["yes", "no", "NA"]


def test_a_cover_sheet_with_numbers_is_passed_over():
    frame = sd.read_table(SAMPLES / "cover_sheet.xlsx")
    assert frame.shape == (150, 4) and "“Answers”" in frame.attrs["notes"][0]


@pytest.mark.parametrize(
    ("first", "rows", "chosen"),
    [
        ("Sheet1", [["Author", "Ann"], ["Year", 2026], ["Pages", 3], ["Sample", 40]], "answer"),
        ("Read me", [["Year", 2026], ["Wave", 3], ["Sample", 40], ["Weeks", 2]], "answer"),
        ("Sheet1", [["A survey"], ["of customers"]], "answer"),
        ("Sheet1", [["x", "y"], [1, 2], [3, 5], [4, 4]], "x"),
    ],
)
def test_which_sheet_holds_the_table(first, rows, chosen):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.title = first
    for row in rows:
        book.active.append(row)
    later = book.create_sheet("Later")
    for row in [["answer", "area"], *[["Agree", "North"], ["Disagree", "South"]] * 20]:
        later.append(row)
    book.save(out)
    assert sd.read_table(out.getvalue()).columns[0] == chosen


def test_a_row_of_questions_gives_the_labels():
    frame = sd.read_table(SAMPLES / "word_scales.csv")
    assert len(frame) == 150
    assert frame.attrs["columns"]["Q2"].label == "Overall, how satisfied are you?"
    assert len(sd.read_table(SAMPLES / "word_scales.csv", label_row=0)) == 151


def test_a_first_answer_in_a_sentence_is_data():
    answers = ["I would not go there again,Why would I?"] + ["Yes,Yes", "No,No"] * 10
    assert len(read("\n".join(["a,b", *answers, answers[0]]))) == 22


@pytest.mark.parametrize("plan", ["Base", "Base plan", "Note", "Source", "***", "Generated"])
@pytest.mark.parametrize("times", [1, 25])
def test_a_category_that_starts_like_a_footnote(plan, times):
    assert len(read("Plan\n" + "Pro\n" * 40 + f"{plan}\n" * times)) == 40 + times
    assert len(read("Plan,Area\n" + "Pro,North\n" * 40 + f"{plan},South\n" * times)) == 40 + times


def test_case_that_carries_meaning_is_kept():
    genes = ["AA", "Aa", "aa"] * 9
    assert column(genes).tolist() == genes
    assert column([*genes, *["BB", "Bb"] * 5]).nunique() == 5
    assert column(genes, merge_spellings={"answer": True}).nunique() == 1
    answers = ["Yes", "yes", "No", "NO"] * 9
    assert column(answers).nunique() == 2
    assert column(answers, merge_spellings={"answer": False}).tolist() == answers


def test_a_stated_kind_reaches_the_analysis():
    path = SAMPLES / "region_na.csv"
    frame = sd.read_table(path, read_as={"Price": "ID", "Speed": "category"})
    result = sd.attribute_r2(frame, "Overall")
    assert list(result.table.index) == ["Staff", "Speed", "Region"]
    marked = sd.attribute_r2(
        sd.read_table(path), "Overall", list(result.table.index), categorical="Speed"
    )
    assert result.table["shapley"].tolist() == pytest.approx(marked.table["shapley"].tolist())


def test_a_column_that_is_changed_after_reading_is_described_afresh():
    frame = read("day,y\n" + "".join(f"{2020 + i % 3}-01-{i + 1:02},{i % 4}\n" for i in range(20)))
    assert frame.attrs["columns"]["day"].kind == "date"
    frame["day"] = frame["day"].str[:4]
    assert list(sd.attribute_r2(frame, "y").table.index) == ["day"]


def test_the_description_survives_what_people_do_with_a_frame():
    frame = sd.read_table(SAMPLES / "scale_ends.csv")
    copies = pd.read_parquet(io.BytesIO(frame.to_parquet())), pickle.loads(pickle.dumps(frame))
    for copy in (*copies, pd.concat([frame, frame])):
        assert sd.attribute_r2(copy, "Recommend").r2 == pytest.approx(0.6991, abs=2e-4)


def test_every_decision_about_rows_can_be_overridden():
    text = "Shop,2024\nname;x\nAnn;1\nBo;2\nCy;4\nTotal;7\n\nSource: us\n"
    assert read(text)["name"].tolist() == ["Ann", "Bo", "Cy"]
    assert read(text, keep_rows=[6], skip_rows=[3])["name"].tolist() == ["Bo", "Cy", "Total"]
    assert read(text, keep_rows=[6, 8])["name"].tolist()[-1] == "Source: us"
    assert list(read(text, header_row=[2, 3])) == ["name - Ann", "x - 1"]
    assert list(read(text, separator=",", header_row=1, label_row=0)) == ["Shop", "2024"]
    assert read(text, label_row=3).attrs["columns"]["name"].label == "name (Ann)"
    assert read(text, missing_words={"x": ["4"]}, skip_rows=[6])["x"].isna().sum() == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"read_as": {"z": "number"}}, "no column “z”"),
        ({"read_as": {"x": "float"}}, "read as number"),
        ({"skip_rows": 3}, "rows as numbers"),
        ({"skip_rows": [1, 2, 3]}, "no rows of data"),
        ({"separator": "::"}, "one character"),
        ({"label_row": 9}, "no row 9"),
        ({"missing_words": {"x": "NA"}}, "as a list"),
        ({"header_row": -1}, "counted from 1"),
    ],
)
def test_bad_overrides_name_the_cause(options, cause):
    with pytest.raises(sd.InputError, match=cause):
        read("x,y\n1,2\n3,5\n", **options)
