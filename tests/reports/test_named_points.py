import pandas as pd
import pytest

from shapdash.charts.plots import log_axis, named_points


def test_close_points_are_named_on_opposite_sides():
    x = pd.Series({"a": 5.0, "b": 5.1, "low": 0.0, "high": 10.0})
    trace = named_points(x, x, {}, {}).data[0]
    assert list(trace.text) == ["a", "b", "low", "high"]
    assert trace.textposition[:2] == ("top center", "bottom center")


@pytest.mark.parametrize(("low", "high"), [(0.041, 0.047), (0.001, 0.19), (2e-7, 0.6)])
def test_a_log_axis_has_a_few_ticks_within_any_range(low, high):
    ticks = log_axis("Share", pd.Series([low, high]))["tickvals"]
    assert 3 <= sum(low <= tick <= high for tick in ticks) <= 5
