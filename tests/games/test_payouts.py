import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import shapdash as sd
from tests.oracles import brute_shapley, subsets


def additive(*values):
    worth = dict(zip("ABCDEF", values, strict=False))
    return sd.Game({s: sum(map(worth.get, s)) for s in subsets(worth)})


@given(
    st.lists(st.integers(-5, 50), min_size=1, max_size=6).filter(lambda v: sum(v) > 0),
    st.integers(0, 10**11),
    st.sampled_from([0, 0.1, 0.35, 1]),
    st.sampled_from(["zero", "charge"]),
)
def test_payouts_add_up_to_the_cent_and_are_within_one(values, cents, equal_part, negative):
    split = sd.split_bonus(additive(*values), cents / 100, equal_part=equal_part, negative=negative)
    paid = (split.table["payout"] * 100).round()
    claims = np.array(values) if negative == "charge" else np.maximum(values, 0)
    due = cents * (equal_part / len(values) + (1 - equal_part) * claims / claims.sum())
    assert paid.sum() == cents and (np.abs(paid - due) < 1.02).all()


def test_negative_values_and_whole_currencies():
    game = additive(6, 6, -2)
    assert sd.split_bonus(game, 101, decimals=0).table["payout"].tolist() == [51, 50, 0]
    assert sd.split_bonus(game, 100, negative="charge").table["payout"].tolist() == [60, 60, -20]
    assert "C has a negative Shapley value" in sd.split_bonus(game, 100).notes[0]


@pytest.mark.parametrize(
    ("game", "pool", "cause"),
    [(additive(2, -2), 9, "no gain"), (additive(1, -2), 9, "no gain"), (additive(1), -1, "pool")],
)
def test_what_cannot_be_split_is_explained(game, pool, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.split_bonus(game, pool)


@given(st.integers(0, 10**6))
def test_ranges_match_linear_programs_over_all_harmless_completions(seed):
    rng, coalitions = np.random.default_rng(seed), subsets("ABCD")
    truth = {}
    for s in coalitions:
        truth[s] = max((truth[s - {p}] for p in s), default=0) + rng.integers(1, 9)
    known = {
        s: v for s, v in truth.items() if len(s) in (0, 4) or (rng.random() < 0.4 and s != {"A"})
    }
    table = sd.split_bonus(sd.Game(known), 100).table
    unit = dict(zip(coalitions, np.eye(16), strict=True))
    harmless = [unit[s - {p}] - unit[s] for s in coalitions for p in s]
    bounds = [(known.get(s), known.get(s)) for s in coalitions]
    for name, weights in brute_shapley("ABCD", unit.get).items():
        ends = [
            sign * linprog(sign * weights.astype(float), harmless, np.zeros(32), bounds=bounds).fun
            for sign in (1, -1)
        ]
        assert table.loc[name, ["low", "high"]].tolist() == pytest.approx(ends, abs=1e-9)


def test_gaps_add_no_synergy_of_their_own():
    game = sd.Game({"A": 1, "B": 2, "C": 4, ("A", "B"): 5, ("A", "C"): None, ("A", "B", "C"): 12})
    assert game.values.tolist() == [0, 1, 2, 5, 4, 5, 6, 12]
    assert game.inferred.nonzero()[0].tolist() == [5, 6]
    assert not sd.shapley(game).attrs["exact"]


def test_the_most_useful_gap_is_one_that_the_data_leaves_open():
    game = sd.Game({"A": 9, "B": 0, "C": 0, ("A", "C"): 10, ("A", "B", "C"): 10})
    assert game.notes[-1] == "Most worth finding out: B + C."


def test_a_harmful_player_rules_out_the_range():
    split = sd.split_bonus(sd.Game({"A": 9, ("A", "B"): 4, ("A", "B", "C"): 10}), 100)
    assert split.table[["low", "high"]].isna().all(axis=None)
    assert "“A” has 9, but “A + B” has 4" in " ".join(split.notes)
