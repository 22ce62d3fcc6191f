import io
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from pandas.io.stata import StataWriter
from pandas.testing import assert_frame_equal

import shapdash as sd
from shapdash import limits
from shapdash.tables.cells import coded_dates

SURVEY = pd.DataFrame(
    {"town": ["Köln", "Bonn", "Ulm"], "rating": [1, 5, 3], "spend": [1.25, np.nan, -3.5]}
)


def as_stata(frame, **options):
    out = io.BytesIO()
    frame.to_stata(out, write_index=False, **options)
    return out.getvalue()


@pytest.mark.parametrize("byteorder", ["<", ">"])
@pytest.mark.parametrize("version", [114, 117, 118, 119])
def test_stata_releases_keep_their_codes_and_labels(version, byteorder):
    scale = {1: "Poor", 3: "Fair", 5: "Great"}
    labels = {"variable_labels": {"rating": "How was it?"}, "value_labels": {"rating": scale}}
    frame = sd.read_table(as_stata(SURVEY, version=version, byteorder=byteorder, **labels))
    assert_frame_equal(frame, SURVEY)
    assert frame.attrs["columns"]["rating"] == ("number", "How was it?", scale)


def test_stata_missing_codes_are_missing_and_no_points_of_the_scale(tmp_path):
    path = tmp_path / "survey.dta"
    pyreadstat.write_dta(
        pd.DataFrame({"rating": [1, 2, "a"]}),
        str(path),
        missing_user_values={"rating": ["a"]},
        variable_value_labels={"rating": {1: "Poor", 2: "Great", "a": "Refused"}},
    )
    frame = sd.read_table(path)
    np.testing.assert_array_equal(frame["rating"], [1, 2, np.nan])
    assert frame.attrs["columns"]["rating"].value_labels == {1: "Poor", 2: "Great"}
    assert "Stata missing codes" in frame.attrs["notes"][0]


def test_single_precision_reads_as_it_was_typed():
    frame = pd.DataFrame({"x": np.array([0.1, 19.99, np.nan], "float32")})
    np.testing.assert_array_equal(sd.read_table(as_stata(frame))["x"], [0.1, 19.99, np.nan])


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("td", ["1959-02-03", "2024-08-20"]),
        ("tc", ["1959-02-03 00:00:00", "2024-08-20 10:30:00"]),
        ("tw", ["1959-W05", "2024-W34"]),
        ("tm", ["1959-02", "2024-08"]),
        ("tq", ["1959-Q1", "2024-Q3"]),
        ("th", ["1959-H1", "2024-H2"]),
        ("ty", ["1959.0", "2024.0"]),
    ],
)
def test_stata_dates_and_periods(unit, expected):
    frame = pd.DataFrame({"when": pd.to_datetime(["1959-02-03 00:00", "2024-08-20 10:30", None])})
    read = sd.read_table(as_stata(frame, convert_dates={"when": unit}))["when"]
    assert list(map(str, read[:2])) == expected and read.isna()[2]


def test_a_stata_date_may_have_its_own_display_format():
    out = io.BytesIO()
    writer = StataWriter(out, pd.DataFrame({"day": [23_406, 23_407]}), write_index=False)
    writer.fmtlist = ["%tdDD/NN/CCYY"]
    writer.write_file()
    assert sd.read_table(out.getvalue())["day"].tolist() == ["2024-01-31", "2024-02-01"]


@pytest.mark.parametrize("version", [5, 8])
def test_sas_transport_files(tmp_path, version):
    path = tmp_path / "visits"
    pyreadstat.write_xport(
        pd.DataFrame({"score": [1.5, np.nan], "day": [23_406, 0], "took": [104_760, 61]}),
        str(path),
        column_labels={"score": "Overall score"},
        variable_format={"day": "MONYY7.", "took": "TIME8."},
        file_format_version=version,
    )
    frame = sd.read_table(path)
    expected = {
        "score": [1.5, np.nan],
        "day": ["2024-01-31", "1960-01-01"],
        "took": ["29:06:00", "00:01:01"],
    }
    assert_frame_equal(frame, pd.DataFrame(expected))
    assert frame.attrs["columns"]["score"].label == "Overall score"
    with pytest.raises(sd.InputError, match="cut short"):
        sd.read_table(path.read_bytes()[:-50])


@pytest.mark.parametrize("name", ["BEST12", "DOLLAR8.2", "YEARGRP", "TIMESPENT", "DATEF", None])
def test_other_sas_formats_are_no_dates(name):
    assert coded_dates.coding_of(name, coded_dates.SAS) is None


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file_that_is_cut_short_or_too_large_is_refused(version, monkeypatch):
    data = as_stata(SURVEY, version=version)
    with pytest.raises(sd.InputError, match="Stata file cannot be read"):
        sd.read_table(data[:200])
    monkeypatch.setattr(limits, "COLUMNS", 2)
    with pytest.raises(sd.InputError, match="limit"):
        sd.read_table(data)


def test_a_sas_data_set_is_known_by_its_first_bytes():
    with pytest.raises(sd.InputError, match="SAS file cannot be read"):
        sd.read_table(bytes(12) + bytes.fromhex("c2ea8160b31411cf"))


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize(
    ("record", "weight"),
    # 20 bytes of text take 3 records. 300 take 32 and 6, as two hidden variables.
    [(0, None), (1, "age"), (2, None), (43, "a_long_weight_name"), (44, "score"), (45, None)],
)
def test_spss_names_its_weight_by_counting_records(tmp_path, compress, record, weight):
    path = tmp_path / "survey.sav"
    columns = {"age": 30.0, "town": "x" * 20, "remark": "y" * 300, "a_long_weight_name": 1.5}
    pyreadstat.write_sav(
        pd.DataFrame([columns | {"score": 4.0}] * 2),
        str(path),
        column_labels={"age": "Age", "town": "Where do you live?"},
        missing_ranges={"age": [{"lo": 97, "hi": 99}, -1]},
        compress=compress,
    )
    data = bytearray(path.read_bytes())
    struct.pack_into("<i", data, 76, record)
    assert sd.read_table(bytes(data)).attrs.get("weight") == weight


def test_spss_weight_in_a_big_endian_file():
    def variable(name, width):
        shown = 0x010800 if width else 0x050802
        return struct.pack(">6i8s", 2, width, 0, 0, shown, shown, name.ljust(8))

    header = struct.pack(">4s60s5id", b"$FL2", b"@(#) SPSS DATA FILE", 2, 3, 0, 3, 1, 100)
    variables = variable(b"TOWN", 8) + variable(b"X", 0) + variable(b"W", 0)
    rows = struct.pack(">2i8s2d", 999, 0, b"Bonn    ", 4, 1.5)
    frame = sd.read_table((header + b"01 Jan 2412:00:00").ljust(176) + variables + rows)
    assert frame.to_numpy().tolist() == [["Bonn", 4, 1.5]]
    assert frame.attrs["weight"] == "W"
