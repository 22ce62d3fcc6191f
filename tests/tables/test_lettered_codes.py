"""Codes that are mostly digits, such as a shop's stock codes, are text and raise no question."""

import pytest

import shapdash as sd

DIGITS = [str(22_000 + 37 * row) for row in range(60)]


def read(header, odd_cells):
    lines = (f"{cell},{row % 7}" for row, cell in enumerate([*odd_cells, *DIGITS]))
    return sd.read_table("\n".join([f"{header},Units", *lines]).encode())


@pytest.mark.parametrize(
    ("header", "odd_cells"),
    [
        ("StockCode", ["85123A", "17013D", "84997L", "POST"]),
        ("Invoice No.", ["C542777"]),
        ("Artikelnummer", ["4711-b"]),
        ("Item", ["85123A", "84029E", "84406C", "35004X", "POST"]),
    ],
)
def test_every_code_is_kept_as_written(header, odd_cells):
    table = read(header, odd_cells)
    assert table[header].tolist() == [*odd_cells, *DIGITS]
    assert not any(note.doubt for note in table.attrs["notes"])


@pytest.mark.parametrize(
    ("header", "odd_cells"),
    [
        ("Weight", ["1500g", "2000kg", "1200lb"]),
        ("Population", ["23000e", "24100p", "22800b"]),
        ("Sales", ["1500x", "2000y", "1200z"]),
        ("Staff number", ["approx 5000"]),
    ],
)
def test_measurements_with_letters_stay_numbers(header, odd_cells):
    assert read(header, odd_cells)[header].tolist()[-60:] == list(map(float, DIGITS))
