import numpy as np
import pandas as pd
import pytest

from tests.dataset.made_up import (
    DRIVERS,
    command,
    drivers,
    question,
    r2,
    rated,
    repeated_by_its_code,
    said,
)

RNG = np.random.default_rng(0)
IS_RARE = np.arange(600) % 2 == 0
WEIGHTS = np.where(IS_RARE, 0.25, 1.75) * RNG.uniform(0.9, 1.1, 600)
DATA = pd.DataFrame(RNG.integers(1, 6, (600, 3)), columns=DRIVERS)
DATA["Overall"] = rated(
    np.where(IS_RARE, 0.7 * (DATA["Staff"] - 3), 0.5 * (DATA["Price"] - 3))
    + 0.5 * RNG.normal(size=600)
)


def least_squares_r2(weights):
    x = np.column_stack([np.ones(600), DATA[DRIVERS]]) * np.sqrt(weights)[:, None]
    residual = np.linalg.lstsq(x, DATA["Overall"] * np.sqrt(weights))[1][0]
    return 1 - residual / (np.cov(DATA["Overall"], aweights=weights, ddof=0) * weights.sum())


WEIGHTED = pytest.approx(least_squares_r2(WEIGHTS))
UNWEIGHTED = pytest.approx(least_squares_r2(np.ones(600)))


@pytest.mark.parametrize(
    ("name", "scale"),
    [
        *((name, 1) for name in ("Weight", "wt_final", "Gewicht", "poids", "PESO", "weight_w2")),
        *((name, 850) for name in ("Survey weight", "Hochrechnungsfaktor", "Pondération")),
        *((name, 850) for name in ("weegfactor", "factor de expansión", "raked_wt")),
    ],
)
def test_proved_weights_are_used_with_a_way_back(name, scale):
    data = DATA.assign(**{name: scale * WEIGHTS})
    result = r2(data)
    assert (result.r2, drivers(result)) == (WEIGHTED, DRIVERS)
    (back,) = next(note for note in result.notes if "weighted by" in note).choices
    unweighted = r2(data, **back.options)
    assert (unweighted.r2, drivers(unweighted)) == (UNWEIGHTED, DRIVERS)
    assert repeated_by_its_code(result, data).r2 == WEIGHTED
    assert repeated_by_its_code(unweighted, data).r2 == UNWEIGHTED


@pytest.mark.parametrize(
    "columns",
    [
        {"Weight": 850 * WEIGHTS},
        {"factor": WEIGHTS / WEIGHTS.mean()},
        {"weight1": 850 * WEIGHTS, "weight2": 850 * WEIGHTS[::-1]},
    ],
)
def test_less_sure_weights_are_asked_about_and_every_reply_settles_it(columns):
    data = DATA.assign(**columns)
    first, *_, last = question(data).choices
    assert r2(data, **first.options).r2 == WEIGHTED
    assert r2(data, DRIVERS, **last.options).r2 == UNWEIGHTED
    assert "weighted by" not in said(r2(data, **last.options))


def test_two_proved_weights_are_asked_about_only_if_they_disagree():
    choices = question(DATA.assign(wt1=WEIGHTS, wt2=WEIGHTS[::-1])).choices
    assert [choice.options for choice in choices] == [{"weights": "wt1"}, {"weights": "wt2"}]
    assert r2(DATA.assign(weight=WEIGHTS, final_weight=850 * WEIGHTS), weights=None).r2 == WEIGHTED


def test_weights_that_are_all_one_are_no_predictor():
    assert drivers(r2(DATA.assign(Weight=1))) == DRIVERS


def test_a_declared_weight_is_used_whatever_is_named():
    data = DATA.assign(v17=850 * WEIGHTS)
    data.attrs["weight"] = "v17"
    assert r2(data).r2 == WEIGHTED and r2(data, DRIVERS).r2 == WEIGHTED
    assert r2(data, weights="").r2 == UNWEIGHTED


def test_with_named_predictors_python_says_so_and_the_command_weights(tmp_path, capsys):
    data = DATA.assign(Weight=WEIGHTS)
    result = r2(data, DRIVERS)
    assert result.r2 == UNWEIGHTED and "not weighted" in said(result)
    data.to_csv(tmp_path / "a.csv", index=False)
    flags = "--predictors Staff Room Price"
    assert command(capsys, tmp_path / "a.csv", flags)["r2"] == WEIGHTED
    assert command(capsys, tmp_path / "a.csv", f"{flags} --weights ''")["r2"] == UNWEIGHTED


def test_what_is_plainly_a_measurement_stays_a_predictor():
    rng = np.random.default_rng(1)
    tonnes = rng.normal(1.02, 0.2, 600)
    cars = pd.DataFrame({"Weight": tonnes, "Power": rng.normal(size=600)})
    cars["Overall"] = 5 * tonnes + cars["Power"] + rng.normal(size=600)
    body = rng.normal(75, 12, 600)
    for data, name in (
        (cars, "Weight"),
        (cars.assign(Weight=1000 * tonnes), "Weight"),
        (DATA.assign(Weight=body, Height=rng.normal(170, 9, 600)), "Weight"),
        (DATA.assign(Weight=rng.integers(1, 6, 600)), "Weight"),
        (cars.drop(columns="Weight").assign(final_weight=body), "final_weight"),
    ):
        result = r2(data)
        assert name in drivers(result) and "weighted" not in said(result)
