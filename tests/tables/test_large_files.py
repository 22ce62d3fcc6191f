"""A large file is read in blocks and batches, whose size must never change the result."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import shapdash as sd
from shapdash.tables import numerals
from shapdash.tables import text as arrow_text
from shapdash.tables.cells import delimited
from shapdash.tables.file_table import ReadOptions
from shapdash.tables.read import load_table

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "x": RNG.normal(size=900).round(4),
        "n": RNG.integers(1, 9, 900),
        "area": RNG.choice(["North", "None"], 900),
    }
)
SUMS = f"{FRAME['x'].sum():.4f},{FRAME['n'].sum()}"
SURPRISES = [
    "",
    "NA,,None\n1,2, North \n",
    '1,2,"a,b"\n',
    "1, 2,North\n1,NA,North\n",
    "1,0,North\n1,-120,North\n1,05,North\n",
    "\n1,2,North\n",
    "oops,2,North\n",
    "inf,2,North\n",
    "1,1.500,North\n",
    '1,"007",North\n',
    "1, 007,North\n",
    "1,0x1F,North\n",
    "nan(1),2,North\n",
    "1,99999999999999999999,North\n",
    "1,2,NORTH\n",
    "1,2,NA\n",
    "1,2, \n1,2,North.\n",
    "1,2%,North\n",
    "1,€2,North\n1,$2,North\n",
    '1,2,"two\nlines"\n',
    "x,n,area\n1,2,North\n",
    ",,Source: made up\n",
    f"{SUMS},Total\n",
    f"{SUMS},\n",
]


def in_small_blocks(patch, block=2_000, repeats=1):
    """By default, every column is dictionary-encoded too."""
    patch.setattr(delimited, "_BLOCK_BYTES", block)
    patch.setattr(delimited, "_SMALL_BYTES", block // 8)
    patch.setattr(delimited, "_ROWS_WORTH_ENCODING", 1)
    patch.setattr(delimited, "_REPEATS_WORTH_ENCODING", repeats)
    patch.setattr(arrow_text, "_BATCH_ROWS", 128)
    patch.setattr(numerals, "_BATCH_ROWS", 128)


def both_ways(monkeypatch, data):
    monkeypatch.setattr(delimited, "_SMALL_BYTES", len(data))  # the csv module alone
    expected = sd.read_table(data)
    for repeats in (1, 10_000):  # every column encoded, and none
        in_small_blocks(monkeypatch, repeats=repeats)
        found = sd.read_table(data)
        pd.testing.assert_frame_equal(found, expected, check_exact=True)
        assert found.attrs == expected.attrs
    return found


@pytest.mark.parametrize("german", [False, True])
@pytest.mark.parametrize("rows_below", [0, 50])
@pytest.mark.parametrize("lines", SURPRISES)
def test_same_table_and_notes(monkeypatch, lines, rows_below, german):
    text = FRAME.to_csv(index=False, lineterminator="\n") + lines + "0.25,3,North\n" * rows_below
    data = (text.replace(",", ";").replace(".", ",") if german else text).encode()
    found = both_ways(monkeypatch, data)
    assert found["x"][:900].tolist() == FRAME["x"].tolist()
    found.iloc[0, 0] = 1.0  # Arrow's own memory would be read-only


CELLS = ["a", "12", "", "6'3\"", '"two\nlines"', '"a,b"', '"""\n"', ' "c"', '"x\n\n"', "é"]


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=3), min_size=5, max_size=60))
def test_cells_agree_with_the_csv_module_wherever_the_blocks_are_cut(rows):
    text = "".join(",".join(row) + "\n" for row in rows)
    expected = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True)
    with pytest.MonkeyPatch.context() as patch:
        in_small_blocks(patch, block=40)
        patch.setattr(delimited, "_check_quotes", lambda *_, **__: None)
        grid = delimited.read_delimited(text.encode(), ",")

    def filled(cells):
        return {place: cell.strip() for place, cell in enumerate(cells) if cell and cell.strip()}

    assert [filled(grid.row(row)) for row in range(len(grid.rows))] == list(map(filled, expected))


@pytest.mark.parametrize(
    "lines",
    ["Source: made up,South\n", "shop,area\n" + "Mill,North\n" * 50],
    ids=["note", "header"],
)
def test_stray_rows_are_skipped_in_a_table_of_words(monkeypatch, lines):
    text = "shop,area\n" + "Mill,North\nQuay,South\n" * 400 + lines
    assert set(both_ways(monkeypatch, text.encode())["shop"]) == {"Mill", "Quay"}


def test_ratings_sorted_below_words_stay_numeric(monkeypatch):
    answers = (
        ["later", "never", "absent"] * 100 + ["1", "2", "3", "4", "5"] * 1_000 + ["later"] * 50
    )
    frame = pd.DataFrame({"x": RNG.normal(size=len(answers)).round(4), "rating": answers})
    found = both_ways(monkeypatch, frame.to_csv(index=False).encode())
    assert (found["rating"].sum(), found["rating"].isna().sum()) == (15_000, 350)


@pytest.mark.parametrize(
    ("last", "read"), [("SO-9", "SO-9"), ("so-1", "SO-1"), ("SO-1.", "SO-1"), ("N/A", "missing")]
)
def test_one_odd_cell_among_codes_is_still_found(monkeypatch, last, read):
    lines = "".join(f"SO-{row // 2},{row % 7}\n" for row in range(900))
    found = both_ways(monkeypatch, f"order,n\n{lines}{last},3\n".encode())
    assert found["order"].fillna("missing").iloc[-1] == read


@pytest.mark.parametrize("start", ["\ufeff", "\ufeffsep=,\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_byte_order_mark_is_no_part_of_a_large_file(start, encoding):
    frame = pd.concat([FRAME.assign(area="Zürich")] * 70, ignore_index=True)
    data = (start + frame.to_csv(index=False)).encode(encoding)
    assert len(data) > delimited._BLOCK_BYTES
    pd.testing.assert_frame_equal(sd.read_table(data), frame)


@pytest.mark.parametrize("lines", SURPRISES)
def test_the_readers_codes_are_those_of_pandas(monkeypatch, lines):
    in_small_blocks(monkeypatch)
    text = ",,None\n\n" + FRAME.to_csv(index=False, lineterminator="\n") + lines
    table = load_table(text.encode(), ReadOptions(header_row=3))
    assert lines or list(table.factorized()) == ["area"]
    for name, (codes, values) in table.factorized().items():
        expected_codes, expected_values = pd.factorize(table.frame[name])
        np.testing.assert_array_equal(codes, expected_codes)
        pd.testing.assert_index_equal(values, expected_values.rename(name))


@pytest.mark.parametrize("filled", [[], [0], [450], [899], range(300, 900)])
@pytest.mark.parametrize("cell", ["late", "7", " "])
def test_columns_that_are_empty_in_whole_blocks(monkeypatch, filled, cell):
    sparse = pd.Series(cell, index=list(filled), dtype="str").reindex(FRAME.index)
    frame = pd.concat([sparse.rename("first"), FRAME, sparse.rename("last")], axis=1)
    assert len(both_ways(monkeypatch, frame.to_csv(index=False).encode())) == len(FRAME)


def test_gaps_and_padding_in_only_the_last_of_several_blocks():
    frame = pd.concat([FRAME] * 120, ignore_index=True)
    frame["id"] = [f"C{row}" for row in frame.index]
    data = (frame.to_csv(index=False, lineterminator="\n") + "1.5,, North ,last\n").encode()
    assert len(data) > delimited._BLOCK_BYTES
    found = sd.read_table(data)
    assert found["n"].iloc[:-1].tolist() == frame["n"].tolist()
    assert found.iloc[-1].fillna(-1).tolist() == [1.5, -1, "North", "last"]


@pytest.mark.parametrize("kind", ["text", "workbook"])
def test_a_read_reports_progress_and_stops_when_told(monkeypatch, kind):
    in_small_blocks(monkeypatch)
    out, seen = io.BytesIO(), []
    (FRAME.to_csv if kind == "text" else FRAME.to_excel)(out, index=False)
    sd.read_table(out.getvalue(), progress=seen.append)
    assert seen == sorted(seen) and seen[0] < 0.2 and seen[-1] == 1

    def stop(done):
        seen.append(done)
        raise KeyboardInterrupt

    seen.clear()
    with pytest.raises(KeyboardInterrupt):
        sd.read_table(out.getvalue(), progress=stop)
    assert len(seen) == 1
