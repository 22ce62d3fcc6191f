"""A gap between two groups: how often its intervals hold the truth, and how long they take."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import shapdash as sd
from benchmarks.measure import Row, faster, timed
from shapdash.gap.result import GapAttribution
from shapdash.gap.split import split_gap
from shapdash.regression.roles import Roles
from shapdash.regression.rows import Missing

_TRIALS = 1_000
_SLOPES = {"a": 3.0, "b": -2.0, "idle": 0.0, "job": 2.0}
_SHIFTS = {"a": 0.3, "b": 0.1, "idle": 0.2, "job": 0.15}
"""How much higher each driver's mean is in the second group. For the job, one level's share."""
_UNEXPLAINED = 0.5
_LEAST_COVERAGE = 0.92


@dataclass(frozen=True)
class _World:
    """Made-up groups in which the target's mean is a known line in the drivers."""

    name: str
    sizes: tuple[int, int]
    target: str = "normal"
    unit: float = 1.0
    is_weighted: bool = False
    missing: Missing | None = None
    repeats: int = 1
    is_panel: bool = False
    differs: bool = True


_WORLDS = (
    _World("15 and 20 rows", (15, 20)),
    _World("30 and 1,000 rows", (30, 1_000)),
    _World("2,000 rows each", (2_000, 2_000)),
    _World("skewed pay, 100 and 300 rows", (100, 300), "skewed"),
    _World("yes/no, 150 rows each", (150, 150), "yes/no", 0.05),
    _World("yes/no at 3%, 200 and 600 rows", (200, 600), "yes/no", 0.004),
    _World("weights, 200 rows each", (200, 200), is_weighted=True),
    _World("15% missing, complete rows", (200, 200), missing="drop"),
    _World("15% missing, pairwise", (200, 200), missing="pairwise"),
    # Filling biases the coefficients of related drivers, and no interval can mend that.
    _World("15% missing, filled", (200, 200), missing="fill"),
    _World("40 people each, with 5 rows", (40, 40), repeats=5),
    _World("the same 60 people in both", (60, 60), is_panel=True),
)


def _split_a_sample(world: _World, seed: int) -> GapAttribution:
    rng = np.random.default_rng(seed)
    is_second = np.repeat([False, True], world.sizes).repeat(world.repeats)
    people = np.arange(sum(world.sizes)).repeat(world.repeats)
    if world.is_panel:
        people %= world.sizes[0]
    rows, moved = len(people), is_second * world.differs

    def varying() -> np.ndarray:
        """Draw from 0 to 1, mostly by person."""
        return np.where(rng.random(rows) < 0.8, rng.random(rows)[people], rng.random(rows))

    common = varying()
    drivers = {n: (common + varying()) / 2 + _SHIFTS[n] * moved for n in ("a", "b", "idle")}
    draw = varying()
    job = (draw > 0.3).astype(int) + (draw > 0.7 - _SHIFTS["job"] * moved)
    line = sum(_SLOPES[name] * values for name, values in (drivers | {"job": job == 2}).items())
    mean = world.unit * (6 + line + _UNEXPLAINED * moved)
    noise = 0.8 * rng.normal(size=rows)[people] + 0.6 * rng.normal(size=rows)
    target = {
        "normal": mean + noise * (1 + is_second),
        "skewed": mean * np.exp(0.7 * noise - 0.7**2 / 2),
        "yes/no": (rng.random(rows) < mean).astype(float),
    }[world.target]
    data = pd.DataFrame(drivers | {"job": job})
    if world.missing:
        data = data.mask(rng.random(data.shape) < 0.15)
    data = data.assign(y=target, weight=rng.lognormal(0, 0.7, rows), person=people)
    roles = Roles(
        "y",
        {name: [name] for name in _SLOPES},
        [],
        frozenset({"job"}),
        "weight" if world.is_weighted else None,
        None,
        {},
        "person" if world.repeats > 1 or world.is_panel else None,
    )
    return split_gap(
        data,
        roles,
        is_second,
        names=("first", "second"),
        missing=world.missing or "drop",
        in_percent=False,
        resamples=400 if world.differs else 0,
        seed=seed,
    )


def _coverage(world: _World) -> Row:
    truth = world.unit * np.array([*(_SLOPES[n] * _SHIFTS[n] for n in _SLOPES), _UNEXPLAINED])
    held, alarms = [], []
    for seed in range(_TRIALS):
        result = _split_a_sample(world, seed)
        low, high = result.gap_range
        parts = (result.table["low"] <= truth) & (truth <= result.table["high"])
        held.append([low <= truth.sum() <= high, *parts])
        alarms.append(_split_a_sample(replace(world, differs=False), seed).is_beyond_chance)
    gap, *parts, rest = np.mean(held, axis=0)
    found = f"gap {gap:.0%}, parts {min(parts):.0%} to {max(parts):.0%}, unexplained {rest:.0%}"
    return Row(
        f"Intervals of a gap: {world.name}",
        found,
        "",
        f"equal groups differ in {np.mean(alarms):.1%}",
        f"{_LEAST_COVERAGE:.0%} or more; under 7%",
        min(gap, *parts, rest) >= _LEAST_COVERAGE and np.mean(alarms) < 0.07,
    )


def _speed(rows: int = 100_000, drivers: int = 20, resamples: int = 50) -> Row:
    from statsmodels.stats.oaxaca import OaxacaBlinder

    rng = np.random.default_rng(0)
    group = rng.integers(2, size=rows)
    data = pd.DataFrame(rng.normal(size=(rows, drivers)) + 0.1 * group[:, None]).add_prefix("x")
    names = list(data)
    data = data.assign(group=group, y=data.sum(axis=1) + group + 3 * rng.normal(size=rows))
    options = {"group": "group", "between": (0, 1), "bootstrap": resamples}
    ours, result = timed(lambda: sd.attribute_gap(data, "y", names, **options))

    def peer() -> float:
        model = OaxacaBlinder(data["y"], data[[*names, "group"]], "group", hasconst=False)
        return float(model.two_fold(std=True, n=resamples).params[0])

    theirs, unexplained = timed(peer)
    np.testing.assert_allclose(result.table["shapley"].iloc[-1], unexplained)
    job = f"A gap in {rows:,} rows, {drivers} drivers, {resamples} resamples"
    return faster(job, ours, "statsmodels OaxacaBlinder", theirs, 10)


def run() -> Iterator[Row]:
    yield _speed()
    yield from map(_coverage, _WORLDS)
