from itertools import combinations
from math import factorial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import shapdash as sd
from shapdash.games.solutions import working
from tests.oracles import brute_shapley, subsets


@st.composite
def tables(draw, fewest=1, most=5):
    names = "ABCDE"[: draw(st.integers(fewest, most))]
    return {s: draw(st.integers(-20, 60)) for s in subsets(names)}


def names_of(table):
    return sorted(max(table, key=len))


@given(tables())
def test_shapley_and_its_working_match_the_formula(table):
    game = sd.Game(table)
    expected = brute_shapley(names_of(table), table.get)
    assert sd.shapley(game).to_dict() == pytest.approx(expected, abs=1e-12)
    for most in (1, 99):
        assert working(game, 0, most)["product"].sum() == pytest.approx(expected["A"], abs=1e-12)


@given(tables(3, 3), tables(3, 3))
def test_axioms(first, second):
    def shares(value, names="ABC"):
        return sd.shapley(sd.Game({s: value(s) for s in subsets(names)}))

    def swapped(s):
        return frozenset({"A": "B", "B": "A"}.get(name, name) for name in s)

    alone = shares(first.get)
    assert alone.sum() == pytest.approx(first[frozenset("ABC")] - first[frozenset()], abs=1e-9)
    assert np.allclose(shares(lambda s: first[s] + second[s]), alone + shares(second.get))
    assert shares(lambda s: first[s - {"D"}], "ABCD")["D"] == 0
    twins = shares(lambda s: first[s] + first[swapped(s)])
    assert twins["A"] == pytest.approx(twins["B"], abs=1e-9)


@given(tables(2))
def test_interactions_match_the_formula(table):
    names, found = names_of(table), sd.interactions(sd.Game(table))
    for a, b in combinations(names, 2):
        expected = sum(
            factorial(len(s))
            * factorial(len(names) - len(s) - 2)
            / factorial(len(names) - 1)
            * (table[s | {a, b}] - table[s | {a}] - table[s | {b}] + table[s])
            for s in subsets(set(names) - {a, b})
        )
        assert found.loc[a, b] == found.loc[b, a] == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("estate", "awards"), [(100, [100 / 3] * 3), (200, [50, 75, 75]), (300, [50, 100, 150])]
)
def test_nucleolus_gives_the_talmud_awards(estate, awards):
    """Aumann and Maschler (1985)."""
    claims = {"A": 100, "B": 200, "C": 300}
    game = sd.Game({s: max(0, estate - 600 + sum(map(claims.get, s))) for s in subsets(claims)})
    assert sd.nucleolus(game).tolist() == pytest.approx(awards)


@given(tables(2), st.sampled_from(["gain", "cost"]))
def test_nucleolus_meets_kohlbergs_criterion(table, kind):
    """At every level of excess, no small change helps some coalition above it and hurts none."""
    names, sign = names_of(table), 1 if kind == "gain" else -1
    table = table | {frozenset(): 0, frozenset(names): 300}
    shares = sign * sd.nucleolus(sd.Game({s: sign * v for s, v in table.items()}, kind))
    assert shares.sum() == pytest.approx(300)
    proper = [s for s in table if 0 < len(s) < len(names)]
    excess = np.array([table[s] - shares[list(s)].sum() for s in proper])
    rows = np.array([[name in s for name in names] for s in proper], dtype=float)
    bounds = [(0 if shares[n] < table[frozenset(n)] + 1e-7 else -1, 1) for n in names]
    for level in np.unique(excess.round(6)):
        top = rows[excess > level - 1e-5]
        change = linprog(
            -top.sum(axis=0), -top, np.zeros(len(top)), [[1] * len(names)], [0], bounds
        )
        assert change.fun > -1e-7


@given(tables(2))
def test_stability_matches_a_full_linear_program(table):
    names = names_of(table)
    gains = {s: v - table[frozenset()] for s, v in table.items()}
    rows = [[-(name in s) for name in names] for s in gains]
    cheapest = linprog(
        [1] * len(names), rows, [-v for v in gains.values()], bounds=(None, None)
    ).fun
    result, shares = sd.stability(sd.Game(table)), brute_shapley(names, table.get)
    assert result.core_empty == (cheapest > gains[frozenset(names)] + 1e-7)
    expected = {" + ".join(sorted(s)): v - sum(map(shares.get, s)) for s, v in gains.items()}
    assert result.leavers["advantage"].to_dict() == pytest.approx(
        {s: e for s, e in expected.items() if e > 0}
    )


def test_no_nucleolus_where_players_do_better_apart():
    with pytest.raises(sd.InputError, match="no nucleolus"):
        sd.nucleolus(sd.Game({"A": 5, "B": 5, ("A", "B"): 8}))


def test_names_match_regardless_of_case_spacing_and_order():
    game = sd.Game({("De Bruyne",): 3, (" bo",): 1, ("BO", "de  bruyne"): 6, ("DeBruyne", "Bo"): 6})
    assert sd.shapley(game).to_dict() == {"De Bruyne": 4, "bo": 2}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({("A", "B"): 1, ("b", "a"): 2}, "listed twice with different values: 1 and 2"),
        ({("A",): 1, ("B",): 2}, "everyone together"),
        ({("A",): "many"}, "must be a number"),
        ({("A",): float("inf")}, "infinite"),
        ({("A", "a"): 1}, "twice in one coalition"),
        ({(): 1}, "no players"),
        ({tuple(map(str, range(21))): 1}, "more than 20 players"),
    ],
)
def test_bad_games_name_the_cause(values, cause):
    with pytest.raises(sd.InputError, match=cause):
        sd.Game(values)


def test_from_array_copies_and_checks():
    values = np.array([np.nan, 3, 1, 6])
    assert sd.shapley(sd.Game.from_array(values, ["A", "B"])).tolist() == [4, 2]
    assert np.isnan(values[0]) and values.flags.writeable
    with pytest.raises(sd.InputError, match="8 values"):
        sd.Game.from_array(values, ["A", "B", "C"])
