import numpy as np
import pandas as pd

import shapdash as sd
from shapdash.analyses.dataset.report.summary import disagreement, finding
from shapdash.analyses.dataset.report.view import R2View


def view_of(overlap, effect):
    """Exact correlations: b overlaps with a, and has its own effect on y."""
    draws = np.random.default_rng(0).normal(size=(50, 3))
    a, rest, noise = np.linalg.qr(draws - draws.mean(axis=0))[0].T
    b = overlap * a + np.sqrt(1 - overlap**2) * rest
    frame = pd.DataFrame({"a": a, "b": b, "y": a + effect * b + noise})
    return R2View(sd.attribute_r2(frame, "y"))


def test_a_predictor_that_shows_as_zero_is_not_remarked_on():
    view = view_of(overlap=0.02, effect=-0.01)
    assert view.result.table["net_effect"]["b"] < 0
    assert finding(view).endswith("The largest share of that goes to a (100%).")
    assert disagreement(view) == ""


def test_a_visible_negative_net_effect_is_explained():
    view = view_of(overlap=0.8, effect=-0.4)
    assert " and b (" in finding(view)
    assert disagreement(view).startswith("b has a negative net effect")
