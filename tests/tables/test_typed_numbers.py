import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapdash as sd
from shapdash.tables.typed import as_typed, read_number, read_typed


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("700,000,000", 700_000_000),
        ("28.4%", 28.4),
        ("12,500", 12_500),
        ("1500,50", 1500.5),
        ("40,1", 40.1),
        ("€ 1.500,50", 1500.5),
        ("1 200", 1200),
        ("(3)", -3),
    ],
)
def test_a_typed_number_reads_as_it_does_in_a_file(text, value):
    assert read_number(text)[0] == value == sd.read_table(f"a\tb\nx\t{text}\n".encode())["b"][0]


@pytest.mark.parametrize("text", ["ten", "1,2,3", "12..5", "inf", "1e999", "NA", "5 or 6"])
def test_what_is_no_number_is_named(text):
    with pytest.raises(sd.InputError, match=f"“{text}” is not a number"):
        read_number(text)


def test_the_other_cells_settle_the_mark_or_a_note_says_how_it_was_read():
    assert read_typed({0: "1.500", 1: "2.5", 2: "1,500"}) == ({0: 1.5, 1: 2.5, 2: 1500}, [])
    values, notes = read_typed({0: "1,500", 1: "2,5"})
    assert values == {0: 1.5, 1: 2.5} and "“1,500” is read as 1.5" in notes[0]
    values, notes = read_typed({0: "1.500", 1: ""})
    assert values[0] == 1.5 and math.isnan(values[1]) and "If it means 1500" in notes[0]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_what_a_box_shows_reads_back(value):
    assert read_number(as_typed(value))[0] == value
