"""Tables of members, and of coalitions."""

import pytest

import shapdash as sd
from shapdash.analyses.voting.reading.members import read_members
from shapdash.analyses.voting.reading.options import MemberOptions
from shapdash.tables.file_table import MEMBERS, ReadOptions
from shapdash.tables.read import load_table


def members(data):
    found = read_members(load_table(data, ReadOptions(), MEMBERS), MemberOptions())
    return dict(zip(found.names, *found.weights.values(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Green Party, 1,200\nList 2, 45",
        "Green Party 1200\n\nList 2 45",
        "Green Party: 1,200\nList 2: 45",
        "Green Party,1200\nList 2,45",
        "Green Party\t1200\nList 2\t45",
        "Party;Votes;Seats %;Seats\nGreen Party;9;96;1200\nList 2;8;4;45\nTotal;17;100;1245",
    ],
)
def test_pasted_members(text):
    assert members(text.encode()) == {"Green Party": 1200, "List 2": 45}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"Big,1,200,000\nSmall,800,000,\n", "no header"),
        (b"party,seats\nA,4\nB,\nC,3\n", "“B” in row 3 has no weight"),
        (b"party\nA\nB\n", "Two columns"),
    ],
)
def test_unusable_members(data, cause):
    with pytest.raises(sd.InputError, match=cause):
        members(data)


@pytest.mark.parametrize(
    "text",
    [
        "Team,Points\nCosta,3\nMax,2\nMAX + costa,5",
        "Team;Points\n{};0\n{Costa};3\n{Max};2\n{Costa,Max};5",
        "Team,Points\nCosta,3\nMax,2\nCosta & Max,5",
        "Team,Points\nCosta,3\nMax,2\nAll,5",
        "Team,Goals for,Goals against\nCosta,3,7\nMax,2,4\nCosta;Max,5,2",
        "Costa,Max,Output\n0,0,0\n1,0,3\n0,1,2\n1,1,5",
        "Costa;Max;Punkte\nWAHR;FALSCH;3\nFALSCH;WAHR;2\nWAHR;WAHR;5",
        "Costa,Max,Points\nx,,3\n,x,2\nx,x,5",
        "Player 1,Player 2,Points\nCosta,,3\nMax,,2\nMax,Costa,5",
    ],
)
def test_ways_to_write_a_table_of_coalitions(text):
    game = sd.read_game(text.encode())
    assert game.exact and sd.shapley(game).to_dict() == {"Costa": 3, "Max": 2}


def test_coalitions_written_as_letters():
    game = sd.read_game(b"S,v\nnobody,0\nA,1\nB,2\nC,2\nAB,5\nCA,4\nBC,5\nABC,9\n")
    assert sd.shapley(game).to_dict() == pytest.approx({"A": 2.5, "B": 3.5, "C": 3})
    assert "Each letter is read as a player" in " ".join(game.notes)


def test_a_name_made_of_other_players_letters_stays_a_name():
    game = sd.read_game(b"S,v\nA,1\nL,2\nAl,2\nA + L + Al,9\n")
    assert game.players == ("A", "L", "Al")
