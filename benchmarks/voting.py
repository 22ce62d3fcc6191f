"""Voting power, beside powerindex and power-bdd."""

from collections.abc import Iterator

import numpy as np

import shapdash as sd
from benchmarks.measure import Row, faster, peak_megabytes, timed, under
from shapdash.analyses.voting.examples import example


def company() -> sd.Rule:
    """Made up: five blocks and 995 small holders, with 100,000 shares."""
    sizes = np.random.default_rng(0).lognormal(0, 1.1, 995)
    small = 1 + np.random.default_rng(1).multinomial(49_400 - 995, sizes / sizes.sum())
    return sd.Rule(
        {f"H{i}": int(w) for i, w in enumerate([22_000, 12_500, 8_000, 5_100, 3_000, *small])}
    )


def imf() -> sd.Rule:
    return example("IMF, 2022").settled.game.rule(0)


def run() -> Iterator[Row]:
    import powerindex  # the memory figures import this module, and must not pay for the peers
    from power_bdd.bdd import BDD, WeightedGame

    college, council = (
        example("US Electoral College, 2024").settled.game,
        example("EU Council, 2025").settled.game,
    )

    def by_powerindex() -> list[float]:
        game = powerindex.Game(270, list(college.rules[0].weights))
        game.calc_banzhaf()
        game.calc_shapley_shubik()
        return game.shapley_shubik

    def by_bdd() -> list[float]:
        people, states, unblocked = (
            BDD(WeightedGame(q, list(rule.weights)))
            for q, rule in zip((6501, 15, 24), council.rules, strict=True)
        )
        diagram = people & states | unblocked
        diagram.calc_banzhaf()
        return diagram.calc_shapley()

    for job, game, peer, name, target in (
        ("US Electoral College", college, by_powerindex, "powerindex", 10),
        ("EU Council", council, by_bdd, "power-bdd", 3),
    ):
        (ours, result), (theirs, expected) = (
            timed(lambda g=game: sd.voting_power(g.condition())),
            timed(peer),
        )
        np.testing.assert_allclose(result.table["shapley_shubik"], expected, atol=1e-9)
        yield faster(job, ours, name, theirs, target)

    for job, rule in (("IMF, 190 members", imf), ("Company, 1,000 holders", company)):
        ours, result = timed(lambda r=rule: sd.voting_power(r()))
        assert result.exact
        yield faster(job, ours, "power-bdd, EU Council", theirs, 1 / 8)
        code = (
            f"import shapdash, benchmarks.voting as v; shapdash.voting_power(v.{rule.__name__}())"
        )
        yield under("… its peak memory", peak_megabytes(code), 500, "MB")
