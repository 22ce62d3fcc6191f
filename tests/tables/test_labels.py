"""Long columns are told apart by a sample, which must not change what they are read as."""

import pytest

import shapdash as sd

ROWS = 12_000


def read_column(cells):
    lines = (f"{row % 7}.25;{cell}\n" for row, cell in enumerate(cells))
    return sd.read_table(("x;answer\n" + "".join(lines)).encode(), header_row=1)


@pytest.mark.parametrize(
    ("cells", "total"),
    [
        ([f"€{row}" if row % 5 < 3 else "ask" for row in range(ROWS)], 43_189_200),
        (["1 - Very bad", "Very good (5)"] * (ROWS // 2) + ["3", "3"], 36_006),
        (["NA"] * ROWS + ["$2", "$3", "$4"], 9),
    ],
    ids=["two words in five", "nearly all scale ends", "nearly all missing"],
)
def test_long_numeric_column_stays_numeric(cells, total):
    assert read_column(cells)["answer"].sum() == total


def test_long_column_of_ids_is_kept_as_typed():
    cells = [f"C {row}" for row in range(ROWS)] + ["17", "18"]
    found = read_column(cells)
    assert found["answer"].tolist() == cells
    assert found.attrs["notes"] == ()


@pytest.mark.parametrize("space", ["  ", "\t", "\u00a0", " \u2009", "\u1680", "\u2028"])
def test_one_odd_spelling_among_many_labels_is_merged(space):
    cells = [f"Shop {row}" for row in range(ROWS)] + ["Shop 7", f"SHOP{space}7."]
    found = read_column(cells)
    assert found["answer"].tolist() == [*cells[:-1], "Shop 7"]
    assert "merged" in found.attrs["notes"][0]
