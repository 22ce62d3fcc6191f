import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd
from shapdash.columns import column_kind
from shapdash.tables.cells import sheet_size
from tests.tables import SAMPLES

FRAME = pd.DataFrame({"name": ["Zoë", "007", "None"], "x": [1.234, -2.5, np.nan], "n": [1, 2, 3]})


def saved(save):
    out = io.BytesIO()
    save(out)
    return out.getvalue()


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter", "odf"])
def test_workbooks_skip_the_cover_sheet_and_offer_the_others(engine):
    def save(out):
        with pd.ExcelWriter(out, engine=engine) as book:
            pd.DataFrame({"About": ["Read me"]}).to_excel(book, sheet_name="Cover", index=False)
            FRAME.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=2)
            FRAME.head(2).to_excel(book, sheet_name="Short", index=False)

    data = saved(save)
    assert_frame_equal(sd.read_table(data), FRAME)
    assert "“Data”" in sd.read_table(data).attrs["notes"][0]
    assert len(sd.read_table(data, sheet="short")) == len(sd.read_table(data, sheet=2)) == 2
    with pytest.raises(sd.InputError, match="Did you mean “Data”"):
        sd.read_table(data, sheet="Dta")


def test_true_numbers_in_a_sheet_ignore_the_decimal_mark_of_its_text():
    book = openpyxl.Workbook()
    day = datetime.date(2024, 1, 31)
    for row in [
        ["x", "day", "ok"],
        [1.234, day, True],
        ["2,5", day, False],
        ["#DIV/0!", day, True],
    ]:
        book.active.append(row)
    frame = sd.read_table(saved(book.save))
    np.testing.assert_array_equal(frame["x"], [1.234, 2.5, np.nan])
    assert [column_kind(frame[name]) for name in frame] == ["number", "date", "category"]


def test_an_empty_cell_may_have_a_closing_tag_wherever_a_chunk_ends(monkeypatch):
    monkeypatch.setattr(sheet_size, "_CHUNK_BYTES", 40)
    cells = b'<row><c r="A1"><v>1</v></c><c r="XFD1" s="1"></c><c r="B2">\n<v>2</v></c></row>'
    cells += b'<row><c r="A3"><v>1</v></c></row>'
    for shift in range(40):
        with zipfile.ZipFile(io.BytesIO(), "w") as archive:
            archive.writestr("sheet", b" " * shift + cells)
            chunks = list(sheet_size.whole_rows(archive, "sheet"))
        found = [cell for chunk in chunks for cell in sheet_size._FILLED_CELL.findall(chunk)]
        assert found == [(b"A", b"1"), (b"B", b"2"), (b"A", b"3")]


def test_a_stray_far_cell_is_refused_but_far_formatting_is_not():
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active.append([1, 2])
    book.active["XFD1048576"].font = openpyxl.styles.Font(bold=True)
    assert sd.read_table(saved(book.save)).shape == (1, 2)
    book.active["ZZ1000000"] = 1
    with pytest.raises(sd.InputError, match="limit"):
        sd.read_table(saved(book.save))


def test_repeated_rows_in_an_ods_file_are_counted_before_loading():
    source = zipfile.ZipFile(io.BytesIO(saved(lambda out: FRAME.to_excel(out, engine="odf"))))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as copy:
        for name in source.namelist():
            repeated = b'<table:table-row table:number-rows-repeated="2000000">'
            copy.writestr(name, source.read(name).replace(b"<table:table-row>", repeated))
    with pytest.raises(sd.InputError, match="limit"):
        sd.read_table(out.getvalue())


def test_other_archives_are_named():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("word/document.xml", "")
    with pytest.raises(sd.InputError, match="Word document"):
        sd.read_table(out.getvalue())


def test_parquet():
    messy = FRAME.assign(x=[1.234, -2.5, np.inf], tags=[[1], [2], []]).set_axis([7, 9, 3])
    frame = sd.read_table(saved(messy.to_parquet))
    assert_frame_equal(frame, FRAME)
    assert len(frame.attrs["notes"]) == 2


def test_a_small_parquet_file_of_huge_text_is_refused():
    text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    with pytest.raises(sd.InputError, match="unpacks to"):
        sd.read_table(saved(lambda out: pq.write_table(pa.table({"text": text}), out)))


def test_spss_scales_stay_numeric_and_missing_codes_are_missing(tmp_path):
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(
        pd.DataFrame({"rating": [1.0, 5.0, 99.0], "town": ["Köln", "köln", ""]}),
        str(path),
        variable_value_labels={"rating": {1: "Poor", 5: "Great", 99: "Refused"}},
        missing_ranges={"rating": [99]},
    )
    expected = pd.DataFrame({"rating": [1, 5, np.nan], "town": ["Köln", "Köln", None]})
    assert_frame_equal(sd.read_table(path), expected)


@pytest.mark.parametrize("encoding", [None, "utf-16", "mac-roman"])
def test_spss_in_the_wrong_encoding_suggests_another(encoding):
    with pytest.raises(sd.InputError, match=r"Choose its encoding.*encoding='cp1252'"):
        sd.read_table(SAMPLES / "latin_bytes.sav", encoding=encoding)
    assert sd.read_table(SAMPLES / "latin_bytes.sav", encoding="cp1252")["name"][1] == "Müller"


@pytest.mark.parametrize(
    ("name", "why"), [("bad_date.sav", "out of range"), ("binary_view.parquet", "binary data")]
)
def test_a_column_that_cannot_be_read_is_left_out(name, why):
    frame = sd.read_table(SAMPLES / name)
    assert len(frame.columns) and why in frame.attrs["notes"][0]


def test_a_duration_too_long_for_python_is_named():
    with pytest.raises(sd.InputError, match="date or a duration"):
        sd.read_table(SAMPLES / "huge_duration.xlsx")


@pytest.mark.parametrize("far", ["Z3", "AA3", "AZ3", "BA3", "ZZ3", "AAA3", "A900"])
def test_a_sheet_is_measured_to_its_furthest_cell_in_any_piece(monkeypatch, far):
    monkeypatch.setattr(sheet_size, "_CHUNK_BYTES", 300)
    monkeypatch.setattr(sheet_size, "_TAIL_BYTES", 80)
    book, sizes = openpyxl.Workbook(), []
    for _ in range(9):
        book.active.append(list(range(1, 26)))
    book.active[far] = 1
    monkeypatch.setattr(sheet_size, "check_size", lambda *size: sizes.append(size[:2]))
    list(sheet_size.measure_xlsx(zipfile.ZipFile(io.BytesIO(saved(book.save))), "Sheet"))
    assert sizes[-1] == (book.active.max_row, book.active.max_column)


def test_typed_columns_keep_their_types_and_take_overrides():
    days = pd.to_datetime(["2024-01-31", None, "2024-02-01"])
    frame = pd.DataFrame({"n": [1, 2, 99], "ok": [True, False, True], "day": days})
    data = saved(frame.to_parquet)
    assert_frame_equal(sd.read_table(data), frame)
    assert_frame_equal(sd.read_table(data, skip_rows=[3]), frame[:2])
    assert sd.read_table(data, read_as={"n": "category"})["n"].tolist() == ["1", "2", "99"]
    assert sd.read_table(data, missing_words={"n": ["99"]})["n"].sum() == 3


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (pd.RangeIndex(2021, 2024, name="Year"), {"Year": [2021, 2022, 2023]}),
        (pd.RangeIndex(2021, 2024), {"Index": [2021, 2022, 2023]}),
        (pd.Index(["N", "S", "W"], name="Region"), {"Region": ["N", "S", "W"]}),
        (pd.Index(["N", "S", "W"]), {"Index": ["N", "S", "W"]}),
        (pd.date_range("2024-01-01", periods=3), {"Index": pd.date_range("2024", periods=3)}),
        (pd.period_range("2024Q1", periods=3, freq="Q"), {"Index": ["2024Q1", "2024Q2", "2024Q3"]}),
        (
            pd.MultiIndex.from_arrays([[1, 1, 2], ["N", "S", "N"]], names=["Wave", "Region"]),
            {"Wave": [1, 1, 2], "Region": ["N", "S", "N"]},
        ),
        (pd.RangeIndex(3), {}),
        (pd.RangeIndex(10, 16, 2), {}),
        (pd.Index([7, 2021, 3]), {}),
        (pd.Index([1, 2, 4], name="v"), {}),
    ],
)
def test_a_parquet_index_comes_first_unless_it_says_nothing(index, expected):
    data = saved(pd.DataFrame({"v": [1, 2, 4]}, index=index).to_parquet)
    assert_frame_equal(sd.read_table(data), pd.DataFrame(expected | {"v": [1, 2, 4]}))


def test_a_parquet_range_that_no_longer_fits_the_rows_is_ignored():
    frame = pd.DataFrame({"v": [1, 2, 4]}, index=pd.RangeIndex(2021, 2024, name="Year"))
    data = saved(lambda out: pq.write_table(pa.table(frame).slice(1), out))
    assert sd.read_table(data).to_dict("list") == {"v": [2, 4]}
