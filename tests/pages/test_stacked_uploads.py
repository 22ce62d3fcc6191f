import io
import json

import openpyxl
import pandas as pd
import pytest

from shapdash.saved.formats import to_json
from tests.oracles import correlated
from tests.tables.test_stacked_files import EARLIER, LATER, RISE, total
from tests.tables.test_stacked_sheets import PRICES, THIRD, book

UPLOAD = "Or upload your own"
THIRD_LESS_LATER = THIRD["Revenue"].sum() - LATER["Revenue"].sum()


def csv(frame):
    return frame.to_csv(index=False).encode()


YEARS = {"sales_2024.csv": csv(EARLIER), "sales_2025.csv": csv(LATER)}


def change(page):
    return total(page.draft("change").result)


def names(page, draft="change"):
    return [file.name for file in page.draft(draft).upload.files]


def test_files_that_are_dropped_together_are_stacked_everywhere(visit, monkeypatch, tmp_path):
    page = visit("change").upload_together(UPLOAD, YEARS)
    assert change(page) == pytest.approx(RISE)
    monkeypatch.chdir(tmp_path)
    for name, data in YEARS.items():
        (tmp_path / name).write_bytes(data)
    assert total(page.reproduce()) == pytest.approx(RISE)

    saved = to_json(page.draft("change").to_save)
    assert json.loads(saved)["data"]["file_names"] == list(YEARS)
    later = (
        visit("change")
        .open("share")
        .upload("Open a saved setup or project", "a.json", saved.encode())
    )
    assert "sales_2024.csv and sales_2025.csv" in later.text
    later.upload_together(UPLOAD, {"sales_2025.csv": csv(LATER), "sales_2026.csv": csv(THIRD)})
    assert change(later) == pytest.approx(THIRD_LESS_LATER)


def test_a_file_is_added_and_taken_out_and_both_can_be_undone(visit):
    page = visit("change")
    for name, data in (YEARS | {"sales_2026.csv": csv(THIRD)}).items():
        page.widget("file_uploader", UPLOAD).upload(name, data)
        page.run()
    assert names(page) == [*YEARS, "sales_2026.csv"]
    assert change(page.choose("sales_2025.csv")) == pytest.approx(RISE + THIRD_LESS_LATER)
    assert change(page.click("Undo")) == pytest.approx(THIRD_LESS_LATER)
    assert change(page.click("Undo")) == pytest.approx(RISE)


def test_next_months_file_takes_the_place_of_this_one_and_can_be_stacked(visit):
    page = visit("dataset").upload(UPLOAD, "jan.csv", csv(correlated(40, 3)))
    page.widget("file_uploader", UPLOAD).upload("feb.csv", csv(correlated(45, 3)[::-1] + 1))
    assert names(page.run(), "dataset") == ["feb.csv"] and "45 rows" in page.text
    assert "85 rows" in page.choose("Stack them instead").text
    assert names(page.click("Undo"), "dataset") == ["feb.csv"]


def test_an_unrelated_file_takes_the_place_of_the_first(visit):
    page = visit("dataset").upload(UPLOAD, "sales.csv", csv(EARLIER))
    page.widget("file_uploader", UPLOAD).upload("survey.csv", csv(correlated(40, 3)))
    assert names(page.run(), "dataset") == ["survey.csv"] and not page.app.error
    assert "This replaced" not in page.text


def test_an_unrelated_file_is_not_stacked_for_its_name(visit):
    page = visit("change").upload_together(UPLOAD, YEARS)
    page.widget("file_uploader", UPLOAD).upload("sales_2026.csv", csv(PRICES))
    assert names(page.run()) == ["sales_2026.csv"] and not page.app.error
    assert change(page.click("Undo")) == pytest.approx(RISE)


def test_a_reply_about_sheets_sticks_and_can_be_undone(visit):
    both = pd.concat([EARLIER.assign(Year=2024), LATER.assign(Year=2025)])
    south = both.assign(Revenue=3 * both["Revenue"])
    page = visit("change").upload(UPLOAD, "shops.xlsx", book({"North": both, "South": south}))
    assert "have the same columns" in page.within("question")
    assert change(page.choose("All 2 together")) == pytest.approx(4 * RISE)
    assert page.widget("multiselect", "Sheets").value == ["North", "South"]
    assert change(page.set("multiselect", "Sheets", ["South"])) == pytest.approx(3 * RISE)
    assert change(page.click("Undo")) == pytest.approx(4 * RISE)
    assert "have the same columns" in page.click("Undo").within("question")


def test_a_reply_about_a_renamed_column_sticks(visit):
    files = YEARS | {"sales_2025.csv": csv(LATER.rename(columns={"Revenue": "Sales"}))}
    page = visit("change").upload_together(UPLOAD, files)
    assert change(page.choose("They are the same")) == pytest.approx(RISE)
    assert "same column?" in page.click("Undo").within("question")


@pytest.mark.parametrize("is_after_reload", [False, True])
def test_only_a_later_copy_of_a_workbook_keeps_its_sheet(visit, is_after_reload):
    def opened():
        first = book({"Sheet1": PRICES, "Sheet2": correlated(40, 3)})
        page = visit("dataset").upload(UPLOAD, "a.xlsx", first)
        page.set("multiselect", "Sheets", ["Sheet2"])
        return visit("dataset", **page.link()) if is_after_reload else page

    def sheets_of(**sheets):
        page = opened().upload(UPLOAD, "b.xlsx", book(sheets))
        assert not page.app.error
        return page.draft("dataset").upload.sheets_read

    assert sheets_of(Sheet1=PRICES, Sheet2=correlated(45, 3)) == ("Sheet2",)
    assert sheets_of(Data=correlated(30, 2), Other=PRICES) == ("Data",)
    if not is_after_reload:
        assert sheets_of(Sheet1=correlated(30, 2), Sheet2=EARLIER) == ("Sheet1",)


def test_hidden_rows_have_a_switch(visit):
    workbook = openpyxl.load_workbook(io.BytesIO(book({"Data": correlated(40, 3)})))
    workbook["Data"].row_dimensions[5].hidden = True
    workbook.save(written := io.BytesIO())
    page = visit("dataset").upload(UPLOAD, "a.xlsx", written.getvalue())
    assert "40 rows, 4 columns" in page.text
    assert "39 rows, 4 columns" in page.set("toggle", "Read the hidden rows too", False).text
    assert "40 rows, 4 columns" in page.click("Undo").text


def test_a_log_of_matches_may_be_in_two_files(visit):
    logs = {
        "spring.csv": b"Players,Points\nAnn + Bo,6\nAnn,3\nBo,1\n",
        "autumn.csv": b"points;players\n8;Ann + Bo\n5;Ann\n1;Bo\n",
    }
    page = visit("team_bonus").upload_together("Upload a table or a log", logs)
    whole = logs["spring.csv"] + b"Ann + Bo,8\nAnn,5\nBo,1\n"
    expected = visit("team_bonus").upload("Upload a table or a log", "year.csv", whole)
    shares, same = (p.draft("team").result.table["shapley"].to_dict() for p in (page, expected))
    assert shares == pytest.approx(same)


def test_home_stacks_files_that_belong_together(visit):
    page = visit("home")
    label = page.app.file_uploader[0].label
    page.upload_together(label, YEARS | {"seats.csv": b"Party,Seats\nReds,4\nBlues,3\nGreys,2\n"})
    assert "only the last one is used" in page.text and "“seats.csv” looks like" in page.text
    assert "look like **sales records**" in page.upload_together(label, YEARS).text
    assert change(page.choose("Open on Change").go("change")) == pytest.approx(RISE)
