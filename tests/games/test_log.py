import numpy as np
import pytest

import shapdash as sd
from tests.seasons import compare, logged, season


@pytest.mark.parametrize("fixed_size", [None, 7])
def test_recovers_shares_better_than_with_and_without_averages(fixed_size):
    ours, naive, coverage = compare(range(20), fixed_size=fixed_size)
    assert ours < naive / 2
    assert 0.88 < coverage < 0.99


def test_a_noiseless_log_gives_the_exact_game():
    present = np.random.default_rng(0).random((200, 4)) < 0.5
    game = logged(present, 7 + present @ [1, 2, 3, 0] + 4 * (present[:, 0] & present[:, 1]))
    assert sd.shapley(game).tolist() == pytest.approx([3, 4, 3, 0], abs=1e-4)
    assert sd.interactions(game).loc["P0", "P1"] == pytest.approx(4, abs=1e-4)
    assert game.values[[0, 3, 15]] == pytest.approx([7, 14, 17], abs=1e-4)


def test_blind_spots_are_named():
    present, scores, _ = season(0, players=6)
    present[:, 1], present[:, 2], present[:, 3], scores[0] = present[:, 0], True, False, np.nan
    split = sd.split_bonus(logged(present, scores), 100)
    shares, said = split.table["shapley"], " ".join(split.notes)
    assert shares["P0"] == pytest.approx(shares["P1"]) and shares["P3"] == 0
    for words in ("P0 and P1 never appear apart", "P2 is in every row", "No share for P3", "1 row"):
        assert words in said


def test_fifty_players_but_no_more():
    present, scores, truth = season(0, players=51, matches=400)
    game = logged(present[:, :50], scores)
    assert np.corrcoef(sd.shapley(game), truth[:50])[0, 1] > 0.7
    with pytest.raises(sd.InputError, match="up to 20 players"):
        sd.nucleolus(game)
    with pytest.raises(sd.InputError, match="more than 50 players"):
        logged(present, scores)


def test_one_line_up_is_no_log():
    with pytest.raises(sd.InputError, match="more than one line-up"):
        sd.game_from_log([("A", "B")] * 9, range(9))


def test_a_log_past_the_limit_is_refused_from_lists_and_from_a_file():
    with pytest.raises(sd.InputError, match="200,001 rows, and the limit is 200,000"):
        sd.game_from_log([["Ann"]] * 200_001, np.ones(200_001))
    with pytest.raises(sd.InputError, match="200,001 rows, and the limit is 200,000"):
        sd.read_game(b"Team,Points\nBo,2\n" + b"Ann,1\n" * 200_000, log=True)
