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
            repeated = b'<table:table-row table:number-rows-repeated="1000000">'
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
