"""Made-up guests, and how often a gain's range holds the truth. A benchmark uses these too."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from shapdash.parallel import one_blas_thread
from shapdash.regression.design import build_design
from shapdash.regression.gains import GainFit
from shapdash.regression.levers import Levers
from shapdash.regression.roles import Roles
from shapdash.regression.rows import select_rows

RATINGS = ["Staff", "Room", "Food"]
DRIVERS = [*RATINGS, "Price", "Plan", "Member"]


class Case(NamedTuple):
    people: int
    weights: str | None = None
    model: str = "linear"
    missing: str = "drop"
    visits: int = 1


CASES = {
    "60 rows": Case(60),
    "300 weighted rows": Case(300, "W"),
    "300 weighted rows, pairwise": Case(300, "W", missing="pairwise"),
    "400 weighted rows, logistic": Case(400, "W", "logistic"),
    "50 people with 4 rows each": Case(50, visits=4),
}


def guests(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    mood = rng.normal(size=rows)
    data = pd.DataFrame(
        {name: np.round(3.8 + 0.7 * mood + rng.normal(0, 0.8, rows)).clip(1, 5) for name in RATINGS}
    )
    data["Price"] = rng.normal(100, 20, rows) + 5 * mood
    data["Plan"] = rng.choice(["Basic", "Plus", "Top"], rows, p=[0.5, 0.3, 0.2])
    data["Member"] = np.where(mood + rng.normal(size=rows) > 0.5, "Yes", "No")
    data["W"] = rng.lognormal(0, 0.5, rows)
    liking = 0.5 * data["Staff"] + 0.3 * data["Room"] - 0.01 * data["Price"]
    liking += 0.6 * (data["Plan"] == "Top") + 0.3 * (data["Member"] == "Yes")
    data["Spend"] = liking + rng.normal(size=rows) * (0.3 + 0.15 * data["Staff"])
    data["Overall"] = np.round(2.2 * data["Spend"] + 2).clip(0, 10)
    data["Back"] = np.where(rng.random(rows) < expit(1.5 * liking - 3), "Yes", "No")
    return data


def with_gaps(data, seed=0):
    is_gap = np.random.default_rng(seed).random((len(data), 5)) < 0.15
    names = [*RATINGS, "Plan", "Spend"]
    return data.assign(**data[names].mask(is_gap))


def gains_in(data, case):
    """Three scenarios in both ways, each as its gain and margin."""
    target = "Back" if case.model == "logistic" else "Spend"
    roles = Roles(target, {n: [n] for n in DRIVERS}, [], frozenset(), case.weights, None, {})
    design = build_design(select_rows(data, roles, case.missing).frame, roles, case.model)
    levers = Levers(design, roles, dict.fromkeys(RATINGS, (1, 5)), {"Member"})
    people = data["Guest"].to_numpy() if case.visits > 1 else None
    fit = GainFit(design, levers, case.model, people)
    staff, price, member = (levers.by_player[name][0] for name in ("Staff", "Price", "Member"))
    top = next(lever for lever in levers.by_player["Plan"] if lever.level == "Top")
    scenarios = map(levers.moves, [{staff: 1}, {top: 10}, {member: 15, price: -10}])
    found = [way(moves) for moves in scenarios for way in (fit.held_still, fit.moving_along)]
    return np.array(found).T * design.scales[-1]


def coverage(case, trials, population):
    """The part of the samples' ranges that hold the gain in the whole population."""
    everyone, rng = guests(population, seed=1), np.random.default_rng(2)
    hits = []
    with one_blas_thread():
        truth, _ = gains_in(everyone, Case(population, model=case.model))
        for trial in range(trials):
            people = everyone.sample(case.people, random_state=rng).assign(Guest=range(case.people))
            data = pd.concat([people] * case.visits, ignore_index=True)
            data["Spend"] += rng.normal(0, 0.5, len(data))
            if case.missing == "pairwise":
                data = with_gaps(data, trial)
            gains, margins = gains_in(data, case)
            hits.append(np.abs(gains - truth) <= margins)
    return float(np.mean(hits))
