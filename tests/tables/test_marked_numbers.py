"""Flagged and abbreviated numbers, what only looks like them, and words that might be amounts."""

import numpy as np
import pytest

import shapdash as sd

NAN = np.nan


def read(cells, name="x", **options):
    lines = (f"r{place}\t{cell}\n" for place, cell in enumerate(cells.split("|")))
    return sd.read_table(f"id\t{name}\n{''.join(lines)}".encode(), **options)


def doubts(frame):
    return [note.doubt for note in frame.attrs["notes"] if note.doubt]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("479.5 p|866.5|12.3 (e)|1 234 bp", [479.5, 866.5, 12.3, 1234]),
        ("6,979*|45[1]|12†|7**|1,200.5", [6979, 45, 12, 7, 1200.5]),
        ("479,5 p|12,25 ep|3,5 p", [479.5, 12.25, 3.5]),
        ("45 p|12|: c|:|..|: @C|31 e", [45, 12, NAN, NAN, NAN, NAN, 31]),
        ("3 p|2|7|5 e", [3, 2, 7, 5]),
        ("479.5 b|866.5|12.1", [479.5, 866.5, 12.1]),
        ("12.5%*|3%|1234¹⁾", [12.5, 3, 1234]),
        ("102.4r|99.1|101.3p", [102.4, 99.1, 101.3]),
        ("2023|2024|2025*", [2023, 2024, 2025]),
        ("1.2k|107|950", [1200, 107, 950]),
        ("4.1M|800K|12|2B", [4_100_000, 800_000, 12, 2e9]),
        ("$1.2bn|$900m|($3.5m)|-$4k", [1.2e9, 9e8, -3.5e6, -4000]),
        ("1,2 Mio.|850 Tsd.|2 Mrd.|1.500", [1.2e6, 850_000, 2e9, 1500]),
        ("1,2 M€|300 k€|12 T€|1,5 Mio. Euro|3 Md€", [1.2e6, 300_000, 12_000, 1.5e6, 3e9]),
        ("1.2m|950,000|870,000", [1.2e6, 950_000, 870_000]),
        ("1.2m|300k|2b", [1.2e6, 300_000, 2e9]),
        ("45k|60k|85k|52k|110k", [45_000, 60_000, 85_000, 52_000, 110_000]),
        ("2 million|1.5 million*|3 miljoen", [2e6, 1.5e6, 3e6]),
    ],
)
def test_flags_and_multiples_are_read_with_a_note_and_no_doubt(cells, expected):
    frame = read(cells)
    np.testing.assert_array_equal(frame["x"], expected)
    assert any(note.column == "x" for note in frame.attrs["notes"]) and not doubts(frame)


@pytest.mark.parametrize(
    "cells",
    [
        "5 m|12 m|7.5 m",
        "5 m|20 cm|3 mm",
        "5 m|3 mm|2.5 m",
        "4K|8K|4K|2K",
        "720p|1080p|4K",
        "720p|1080p|480p",
        "1a|1b|2a|2b",
        "1 a|1 b|2 a|2 b",
        "1B|2B|3B",
        "12A|12B|14K",
        "2 kg|500 g|1.5 kg",
        "3 d|5 s|20 s",
        "3M|6M|12M|24M",
        "293.5 K|301.2 K|280 K",
        "1st|2nd|3rd",
        "2021|2022|2023|2024|2025F",
        "2022|2023|2024|2025|2025 (e)",
    ],
)
def test_labels_and_units_stay_text(cells):
    assert read(cells)["x"].tolist() == cells.split("|")


@pytest.mark.parametrize("cell", ["12b", "12 b", "5 m", "10²", "500 g"])
def test_a_near_miss_among_numbers_is_not_read(cell):
    frame = read(f"3|17|25|8|41|{cell}")
    assert frame["x"].isna().tolist() == [False] * 5 + [True]


def test_pence_are_no_flag():
    assert read("£1.20|£2.50|£3.10|£1.15|50 p")["x"].isna().sum() == 1


def test_the_header_can_settle_a_letter():
    assert read("5m|12m", "Revenue")["Revenue"].tolist() == [5e6, 12e6]
    assert read("1,2 Mio.|3,5|2 Mrd.", "Umsatz (Mio.)").iloc[:, 1].tolist() == [1.2, 3.5, 2000]


def test_a_first_row_of_flagged_numbers_is_data_and_a_flagged_year_is_a_header():
    frame = sd.read_table(b"Land,2023,2024*\nXA,12 p,15 e\nXB,3,4\nXC,5,6\n")
    assert frame.to_dict("list") == {
        "Land": ["XA", "XB", "XC"],
        "2023": [12, 3, 5],
        "2024*": [15, 4, 6],
    }


@pytest.mark.parametrize("suffix", [" p", "k"])
def test_a_long_column_in_which_every_number_is_marked(suffix):
    figures = np.random.default_rng(0).integers(10, 99_999, 6000) / 10
    frame = read("|".join(f"{figure}{suffix}" for figure in figures))
    np.testing.assert_allclose(frame["x"], figures * (1000 if suffix == "k" else 1))


@pytest.mark.parametrize(
    ("cell", "value"), [("approx 1,500", 1500), ("<5", 5), ("12 pcs.", 12), ("~2k", 2000)]
)
def test_words_that_might_be_an_amount_are_a_doubt_that_either_reply_closes(cell, value):
    cells = f"30.5|17|25|80|41|refused|{cell}"
    (doubt,) = doubts(read(cells))
    as_missing, as_number = (read(cells, **choice.options) for choice in doubt.choices)
    assert np.isnan(as_missing["x"].iloc[-1]) and as_number["x"].iloc[-1] == value
    assert not doubts(as_missing) and not doubts(as_number)
    next_month = read("30|17|25|80|41|over 70", **doubt.choices[0].options)
    assert not doubts(next_month) and next_month["x"].isna().sum() == 1


@pytest.mark.parametrize("cell", ["refused", "**", "10-20", "A12", "99 Don't know"])
def test_words_that_are_no_amount_raise_no_doubt(cell):
    assert not doubts(read(f"30.5|17|25|80|41|{cell}"))


@pytest.mark.parametrize("read_as", [{}, {"x": "number"}])
def test_mixed_units_are_never_read_as_equal(read_as):
    frame = read("3.5|17|25|8|41|9|11|4|2 kg|500 g", read_as=read_as)
    assert frame["x"].isna().sum() == 2
    assert any(note.doubt and "kg and g" in note for note in frame.attrs["notes"])
    assert not read("2 kg|500 g", read_as={"x": "number"})["x"].count()


def test_one_unit_is_dropped_on_request():
    assert read("2 kg|3.5 kg", read_as={"x": "number"})["x"].tolist() == [2, 3.5]


def test_two_currencies_are_a_doubt_but_two_signs_for_one_are_not():
    assert doubts(read("€100|¥16000|€90")) and doubts(read("$1.2m|£3m"))
    assert not doubts(read("€100|120 EUR")) and not doubts(read("US$5|$7|USD 9"))


@pytest.mark.parametrize("signs", [("S/.", "S/."), ("S/.", "S/ "), ("Bs.", "Bs. ")])
def test_soles_and_bolivianos(signs):
    table = sd.read_table("Item;Precio\nA;{}89.00\nB;{}24.99\n".format(*signs).encode())
    assert table["Precio"].tolist() == [89, 24.99]
    assert not any(note.doubt for note in table.attrs["notes"])
