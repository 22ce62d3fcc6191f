import operator
from fractions import Fraction
from functools import reduce
from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import shapdash as sd
from shapdash import limits
from shapdash.voting import diagram, methods, one_rule
from shapdash.voting.power import INDICES
from tests.oracles import brute_shapley, subsets


def brute_indices(names, wins):
    critical = {s: [p for p in s if not wins(s - {p})] for s in subsets(names) if wins(s)}
    minimal = [s for s, members in critical.items() if len(members) == len(s)]
    raw = {
        "shapley_shubik": brute_shapley(names, lambda s: int(wins(s))),
        "banzhaf": {p: sum(p in c for c in critical.values()) for p in names},
        "deegan_packel": {p: sum(1 / len(s) for s in minimal if p in s) for p in names},
        "holler": {p: sum(p in s for s in minimal) for p in names},
        "johnston": {p: sum(1 / len(c) for c in critical.values() if p in c) for p in names},
    }
    return {index: {p: float(v[p] / sum(v.values())) for p in names} for index, v in raw.items()}


@st.composite
def games(draw, most_rules=3):
    """A game, and a plain function that says who wins it."""
    names = list("ABCDEFG"[: draw(st.integers(1, 7))])
    largest = draw(st.sampled_from([3, 40, 10**25] if most_rules > 1 else [3, 40, 999]))
    game, tests = None, []
    for _ in range(draw(st.integers(1, most_rules))):
        weights = {name: draw(st.integers(0, largest)) for name in names}
        assume(any(weights.values()))
        quota, join = (
            draw(st.integers(1, sum(weights.values()))),
            draw(st.sampled_from([operator.and_, operator.or_])),
        )
        game = sd.Rule(weights, quota) if game is None else join(game, sd.Rule(weights, quota))
        tests.append((join, weights, quota))

    def wins(coalition):
        met = [(join, sum(w[p] for p in coalition) >= quota) for join, w, quota in tests]
        return reduce(lambda so_far, step: step[0](so_far, step[1]), met[1:], met[0][1])

    return names, game, wins


def assert_matches(result, names, wins):
    expected = brute_indices(names, wins)
    assert result.exact
    for index in result.table:
        assert result.table[index].to_dict() == pytest.approx(expected[index], abs=1e-12)
    for name in names:
        veto = not wins(frozenset(names) - {name})
        role = "dictator" if veto and wins({name}) else "veto" if veto else ""
        assert result.roles[name] == (role if expected["banzhaf"][name] else "no power")


@pytest.fixture
def unlisted(monkeypatch):
    monkeypatch.setattr(methods, "_QUICK_TO_LIST", 0)
    monkeypatch.setattr(methods, "_QUICK_AS_DIAGRAM", 0)
    monkeypatch.setattr(limits, "LISTED_MEMBERS", 0)


@pytest.fixture
def sampled(unlisted, monkeypatch):
    monkeypatch.setattr(diagram, "_MOST_STATES", 0)
    monkeypatch.setattr(one_rule, "_MOST_TOTAL", 0)
    monkeypatch.setattr(methods.find_swings, "__defaults__", (400_000,))


@given(games())
def test_every_index_matches_its_definition(case):
    names, game, wins = case
    assert_matches(sd.voting_power(game, indices=INDICES), names, wins)


@given(games())
def test_decision_diagrams(unlisted, monkeypatch, case):
    monkeypatch.setattr(one_rule, "_MOST_TOTAL", 0)
    names, game, wins = case
    assert_matches(sd.voting_power(game), names, wins)


@pytest.mark.parametrize("threshold", [0, 1e12], ids=["compiled", "numpy"])
@given(case=games(most_rules=1))
def test_quadrature(unlisted, monkeypatch, threshold, case):
    monkeypatch.setattr(one_rule, "WORTH_COMPILING", threshold)
    names, game, wins = case
    assert_matches(sd.voting_power(game), names, wins)


@pytest.mark.parametrize("quota", [1, 30, 151, 290, 399, 400])
def test_one_giant_among_three_hundred_matches_the_closed_form(monkeypatch, quota):
    monkeypatch.setattr(one_rule, "WORTH_COMPILING", 0)
    table = sd.voting_power(sd.Rule({"giant": 100, **dict.fromkeys(range(300), 1)}, quota)).table
    places = [before for before in range(301) if quota - 100 <= before < quota]
    giant = sum(comb(300, before) for before in places)
    small = comb(299, quota - 1) + (comb(299, quota - 101) if quota > 100 else 0)
    assert table.loc["giant"].tolist() == pytest.approx(
        [len(places) / 301, giant / (giant + 300 * small)]
    )


@given(games(), st.data())
def test_refusals_need_a_peaceful_majority_inside_the_coalition(case, data):
    names, game, plain_wins = case
    assume(len(names) > 2)
    pairs = data.draw(
        st.lists(st.sampled_from(list(combinations(names, 2))), min_size=1, max_size=4)
    )
    peaceful = [s for s in subsets(names) if plain_wins(s) and not any(set(p) <= s for p in pairs)]
    if peaceful:
        result = sd.voting_power(game, indices=INDICES, refusals=pairs)
        assert_matches(result, names, lambda coalition: any(s <= coalition for s in peaceful))
    else:
        with pytest.raises(sd.InputError, match="leave no majority"):
            sd.voting_power(game, refusals=pairs)


@pytest.mark.parametrize("quota", ["majority", "90%", "8%"])
def test_samples_lie_within_their_errors(request, quota):
    weights = dict(enumerate(np.random.default_rng(0).integers(1, 90, 40).tolist()))
    game = sd.Rule(weights, quota) & sd.Rule(dict.fromkeys(weights, 1), 3)
    exact = sd.voting_power(game).table
    request.getfixturevalue("sampled")
    result = sd.voting_power(game)
    scores = ((result.table - exact) / result.std_errors).to_numpy()
    assert not result.exact and "estimated" in result.notes[0]
    assert np.abs(scores).max() < 5 and 0.5 < np.sqrt(np.mean(scores**2)) < 1.6


def test_unanimity_among_thousands_is_shared_equally(monkeypatch):
    monkeypatch.setattr(methods.find_swings, "__defaults__", (400_000,))
    table = sd.voting_power(sd.Rule(dict.fromkeys(range(1500), 1), "100%")).table
    assert table.to_numpy() == pytest.approx(1 / 1500)


def test_a_lone_holder_against_a_float():
    table = sd.voting_power(sd.Rule({"holder": 30}, free_float=70)).table
    assert table.to_dict("list") == {
        "shapley_shubik": pytest.approx([3 / 7, 4 / 7]),
        "banzhaf": [1, 0],
    }


@pytest.mark.parametrize("quota", [">50%", "2/3", "20%", "100%"])
def test_a_float_is_the_limit_of_many_small_holders(request, quota):
    named = {"A": 31, "B": 17, "C": 8}
    game = sd.Rule(named, quota, free_float=44)
    limit = sd.voting_power(game).table["shapley_shubik"]
    crowd = sd.voting_power(sd.Rule(named | dict.fromkeys(range(880), Fraction(1, 20)), quota))
    assert limit[:3].tolist() == pytest.approx(crowd.table["shapley_shubik"][:3].tolist(), abs=2e-3)
    request.getfixturevalue("sampled")
    estimate = sd.voting_power(game)
    gap = (estimate.table["shapley_shubik"] - limit).abs()
    assert (gap < 4 * estimate.std_errors["shapley_shubik"]).all()
