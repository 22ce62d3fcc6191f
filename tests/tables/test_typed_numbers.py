import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapdash as sd
from shapdash.errors import InputError
from shapdash.tables.typed import TypedColumn, as_typed, beyond_doubt, read_number, read_typed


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


def test_a_cell_keeps_its_value_until_it_is_typed_anew():
    column = TypedColumn()
    column.read({0: "1,300"})
    assert column.read({0: "1,300", 1: "80,5", 2: "2.500"})[0] == {0: 1300, 1: 80.5, 2: 2500}
    assert column.read({0: "2.500"})[0] == {0: 2500}
    assert column.read({0: "1,300", 1: "80,5"})[0] == {0: 1.3, 1: 80.5}


@pytest.mark.parametrize(
    ("text", "value", "plain"),
    [("€1,300", 1300, "€1300"), ("(1.300)", -1.3, "(1.30)"), ("1,234%", 1.234, "1,2340%")],
)
def test_a_rewritten_cell_reads_the_same_beside_either_mark(text, value, plain):
    assert beyond_doubt(text, value) == plain
    for other in ("2.5", "2,5"):
        assert read_typed({0: plain, 1: other, 2: other})[0][0] == value


def test_a_number_too_large_to_be_saved_is_not_read():
    with pytest.raises(InputError):
        read_number("1e100")


@given(st.floats(-1e99, 1e99))
def test_what_a_box_shows_reads_back(value):
    assert read_number(as_typed(value))[0] == value
