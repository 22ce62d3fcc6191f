"""Arrow and the csv module share the reading, and must give what the csv module gives alone."""

import csv
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shapdash import InputError, limits
from shapdash.tables.cells import delimited

CELLS = [
    *["a", "12", "é", "", " ", '""', "6'3\"", '"a"b'],
    *['"a,b"', '"a, ""b"""', '"a, "', ' "c"', ' "c, d"', '  "c\nd"'],
    *['"two\nlines"', '"two\r\nlines"', '"two\rlines"', '"""\n"', '"x\n\n"', '"\nx"'],
]
ROWS = b"1,2,3\n" * 5_000
"""Enough to be read by Arrow."""


@st.composite
def files(draw):
    # A few kinds of cell to a file, or nearly every block would hold one that Arrow gives up on.
    cell = st.sampled_from(draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4)))
    width = draw(st.integers(1, 4))
    row = st.lists(cell, min_size=width, max_size=width) | st.lists(cell, max_size=6)
    line_end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    lines = [",".join(cells) for cells in draw(st.lists(row, min_size=4, max_size=25))]
    return line_end.join(lines) + draw(st.sampled_from(["", line_end]))


def assert_agrees_with_the_csv_module(text, separator=","):
    file = io.StringIO(text, newline="")
    expected = list(csv.reader(file, delimiter=separator, skipinitialspace=True))
    grid = delimited.read_delimited(text.encode(), separator)
    assert grid.rows.tolist() == list(range(1, len(expected) + 1))
    columns = [column.written.to_pylist() for column in grid.columns]
    for row, cells in enumerate(expected):
        found = {place: column[row] for place, column in enumerate(columns) if column[row]}
        assert found == {place: cell.strip() for place, cell in enumerate(cells) if cell.strip()}
        if cells:  # Arrow gives an empty line the usual length
            assert grid.lengths[row] == len(cells)


@settings(max_examples=300)
@given(
    text=files() | st.text('a,,"" \n\n\r', min_size=10, max_size=80),
    separator=st.sampled_from(",;\t| "),
    block_bytes=st.sampled_from([20, 60, 10_000]),
    batch_rows=st.sampled_from([2, 2_000]),
)
@example('6\'3",a\n"\nx",b\n', ",", 7, 2_000)  # cut just after a cell opens
@example('a,b\n1,2\n "x\n1,2\ny"\n', ",", 10_000, 2_000)  # two odd rows are one
@example('a,b\n1,2\n "x\n1,2\n', ",", 10_000, 2_000)  # an odd row takes in a usual one
@example('a,b\n1,2\n1,2\nx, "a,"b\nc"\n1,2\n "x\ny"\n', ",", 10_000, 2_000)  # one more, one fewer
def test_any_quoting_agrees_with_the_csv_module(text, separator, block_bytes, batch_rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "_SMALL_BYTES", 0)
        patch.setattr(delimited, "_BLOCK_BYTES", block_bytes)
        patch.setattr(delimited, "_BATCH_ROWS", batch_rows)
        patch.setattr(delimited, "_check_quotes", lambda *_, **__: None)
        assert_agrees_with_the_csv_module(text.replace(",", separator), separator)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("cell", ['"two\nlines"', '"So, ""no"""', "6'3\""])
def test_the_csv_module_gets_only_the_odd_rows(monkeypatch, line_end, cell):
    by_csv_module, given_to_it = delimited._by_csv_module, []

    def spy(block, separator):
        given_to_it.append(block)
        return by_csv_module(block, separator)

    monkeypatch.setattr(delimited, "_by_csv_module", spy)
    rows = [f"{number},{cell},z" for number in range(1_000)]
    lines = ["Title", "", *rows, "1,2", "", '1, "b, c",3', *rows, "1,2,3,4", "Source: made up"]
    assert_agrees_with_the_csv_module(line_end.join(lines))
    assert given_to_it == [b'Title\n1,2\n1, "b, c",3\n1,2,3,4\nSource: made up\n']


@pytest.mark.parametrize("odd_rows", [2_000, 2_001])
def test_half_of_the_rows_may_be_ragged(odd_rows):
    assert_agrees_with_the_csv_module("".join(f"{n},a,b\n{n},c\n" for n in range(odd_rows)))


def test_odd_rows_keep_their_place_far_down_a_block():
    grid = delimited.read_delimited(b"1,2\n" * 150_000 + b"odd\n1,2\n", ",")
    assert grid.rows[grid.lengths == 1].tolist() == [150_001]
    assert grid.row(150_000) == ["odd", None]


@pytest.mark.parametrize(
    ("line", "below", "message"),
    [
        (b'1,"2,3\n', ROWS, "opens in row 5,002"),
        (b'1,2,"3\n', ROWS, "opens in row 5,002"),
        (b'1, "2,3\n', ROWS, "opens in row 5,002"),
        (b'1,"2,3\n', ROWS * 5, "row 5,002 is over 131,072 characters"),
        (b"x" * 140_000 + b"\n", ROWS, "row 5,002 is over 131,072 characters"),
        (b"1," * 2_001 + b"\n", ROWS, "2,001 columns"),
    ],
    ids=["open", "open last", "open after a space", "open for long", "overlong", "too wide"],
)
def test_a_bad_row_below_a_title_is_refused(line, below, message):
    with pytest.raises(InputError, match=message):
        delimited.read_delimited(b"Title\n" + ROWS + line + below, ",")


@pytest.mark.parametrize("short_line", [b"\n", b"\r", b"1\n"])
@pytest.mark.parametrize("is_first", [True, False])
def test_one_long_row_among_many_short_ones_is_too_many_cells(short_line, is_first):
    lines = [
        b"1," * (limits.COLUMNS - 1) + b"1\n",
        short_line * (limits.CELLS // limits.COLUMNS + 5_000),
    ]
    with pytest.raises(InputError, match="rows of 2,000 columns"):
        delimited.read_delimited(b"".join(lines if is_first else reversed(lines)), ",")
