"""A game refuses a file with far more rows than it could use."""

import pytest

from shapdash import limits
from shapdash.cli import main

SEATS = "Year,Party,Seats\n2020,A,5\n2020,B,4\n2020,C,2\n2024,A,6\n2024,B,3\n2024,C,3\n"


@pytest.fixture
def seats(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "GAME_ROWS", 4)
    (path := tmp_path / "seats.csv").write_text(SEATS)
    return str(path)


@pytest.mark.parametrize("command", ["power", "bonus"])
def test_a_game_refuses_too_many_rows(seats, capsys, command):
    assert main([command, seats]) == 2
    assert "has 6 rows, and the limit" in capsys.readouterr().err


@pytest.mark.parametrize("flags", [["--only", "Year=2024"], ["--add-up"]])
def test_rows_that_are_filtered_or_added_up_may_be_more(seats, flags):
    assert main(["power", seats, "--weights", "Seats", *flags]) == 0
