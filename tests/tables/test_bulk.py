"""The short cut for large files must never give another result than the usual way."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.tables import bulk

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "x": RNG.normal(size=900).round(4),
        "n": RNG.integers(1, 9, 900),
        "area": RNG.choice(["North", "None"], 900),
    }
)
SUMS = f"{FRAME['x'].sum():.4f},{FRAME['n'].sum()}"
TAKEN = ["", "1.5,2,North\n", "NA,,None\n1,2, North \n", '1,2,"a,b"\n', "1,2,\n"]
TAKEN += ["1, 2,North\n1,NA,North\n", "1,0,North\n1,-120,North\n1,05,North\n"]
SURPRISES = [
    "\n1,2,North\n",
    "oops,2,North\n",
    "inf,2,North\n",
    "1,1.500,North\n",
    "1,007,North\n",
    '1,"007",North\n',
    "1, 007,North\n",
    "1,0x1F,North\n",
    "nan(1),2,North\n",
    "1,99999999999999999999,North\n",
    "1,2,NORTH\n",
    "1,2,NA\n",
    '1,2,"two\nlines"\n',
    "x,n,area\n1,2,North\n",
    ",,Source: made up\n",
    f"{SUMS},Total\n",
    f"{SUMS},\n",
]
# The last rows help to choose the types, and only they can be a footnote or an unnamed total.
TAKEN_AT_THE_END = ["1,1.500,North\n"]
TAKEN_MIDWAY = [",,Source: made up\n", f"{SUMS},\n"]


def both_ways(monkeypatch, data):
    monkeypatch.setattr(bulk, "_TOP_BYTES", 2_000)
    monkeypatch.setattr(bulk, "WORTH_TRYING", len(data))
    expected = sd.read_table(data)
    monkeypatch.setattr(bulk, "WORTH_TRYING", 0)
    found = sd.read_table(data)
    pd.testing.assert_frame_equal(found, expected, check_exact=True)
    assert found.attrs == expected.attrs
    return found


@pytest.mark.parametrize("german", [False, True])
@pytest.mark.parametrize("rows_below", [0, 50])
@pytest.mark.parametrize("lines", TAKEN + SURPRISES)
def test_same_table_and_notes(monkeypatch, lines, rows_below, german):
    text = FRAME.to_csv(index=False, lineterminator="\n") + lines + "0.25,3,North\n" * rows_below
    data = (text.replace(",", ";").replace(".", ",") if german else text).encode()
    found = both_ways(monkeypatch, data)
    taken = TAKEN + (TAKEN_MIDWAY if rows_below else TAKEN_AT_THE_END)
    assert (bulk.read_bulk(data, None, None) is not None) == (lines in taken)
    found.iloc[0, 0] = 1.0  # Arrow's own memory would be read-only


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


def test_gaps_and_padding_in_only_the_last_of_several_blocks(monkeypatch):
    frame = pd.concat([FRAME] * 120, ignore_index=True)
    frame["id"] = [f"C{row}" for row in frame.index]
    data = (frame.to_csv(index=False, lineterminator="\n") + "1.5,, North ,last\n").encode()
    assert len(data) > 2 << 20
    assert bulk.read_bulk(data, None, None) is not None
    found = both_ways(monkeypatch, data)
    assert found["n"].iloc[:-1].tolist() == frame["n"].tolist()
    assert found.iloc[-1].fillna(-1).tolist() == [1.5, -1, "North", "last"]
