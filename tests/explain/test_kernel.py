import joblib
import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.explain import any_model, kernel, masking


def problem(features):
    """A random network, rows and a background."""
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(features, 9)) * 2 / features**0.5, rng.normal(size=9)
    data = pd.DataFrame(rng.normal(size=(11, features))).add_prefix("x")
    return (lambda x: np.tanh(x.to_numpy() @ first) @ second), data[:6], data[6:]


def test_errors_shrink_with_the_budget_and_stay_within_the_standard_errors():
    model, rows, background = problem(14)
    exact = sd.explain(model, rows, background)
    errors = []
    for budget in (40, 256, 1024, 4400):
        result = sd.explain(model, rows[:3], background, method="kernel", budget=budget)
        gap = (result.values - exact.values[:3]).to_numpy()
        errors.append(np.linalg.norm(gap) / np.linalg.norm(exact.values[:3]))
        assert not result.exact and f"{budget:,} coalitions" in result.notes[1]
        assert 0.25 < np.sqrt(np.mean((gap / result.std_errors.to_numpy()) ** 2)) < 1.5
        assert result.values.sum(axis=1).to_numpy() + result.baseline == pytest.approx(
            model(rows[:3]), abs=1e-9
        )
    assert errors == sorted(errors, reverse=True) and errors[-1] < 0.01


def test_sixty_features_with_pairwise_effects_are_recovered_in_full():
    """Pairs cancel between a coalition and its complement, and no small feature is dropped."""
    _, rows, background = problem(60)
    slopes, centred = np.geomspace(1e-4, 1, 60), background[:1] * 0
    result = sd.explain(
        lambda x: x.to_numpy() @ slopes + x["x0"] * x["x1"], rows, centred, budget=400
    )
    expected = rows * slopes
    expected[["x0", "x1"]] = expected[["x0", "x1"]].add(rows["x0"] * rows["x1"] / 2, axis=0)
    pd.testing.assert_frame_equal(result.values, expected, atol=1e-7)


@pytest.mark.parametrize(("features", "pairs"), [(5, 14), (6, 31), (8, 100), (15, 128), (200, 300)])
def test_pairs_are_distinct_and_use_the_whole_budget(features, pairs):
    coalitions = kernel.draw_coalitions(features, pairs, np.random.default_rng(0))
    assert len(np.unique(np.vstack([coalitions, ~coalitions]), axis=0)) == 2 * pairs


def test_calls_stay_under_the_cap_and_workers_change_nothing(monkeypatch):
    model, rows, background = problem(14)
    monkeypatch.setattr(any_model, "_TASK_CALLS", 100)
    with joblib.parallel_config(n_jobs=1):
        expected = sd.explain(model, rows, background, budget=100).values
    pd.testing.assert_frame_equal(
        sd.explain(model, rows, background, budget=100).values, expected, check_exact=True
    )
    sizes = []
    monkeypatch.setattr(masking, "CALL_CELLS", 50)
    found = sd.explain(lambda x: sizes.append(x.size) or model(x), rows, background, budget=100)
    pd.testing.assert_frame_equal(found.values, expected)
    assert max(sizes) <= 50
