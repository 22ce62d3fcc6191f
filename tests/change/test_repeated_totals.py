"""An order's total that each of its lines repeats. The tables are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd


def lines(orders=80):
    rng = np.random.default_rng(0)
    heads = pd.DataFrame({"Order No": range(orders), "Year": np.repeat([2024, 2025], orders // 2)})
    heads["Region"] = np.resize(["North", "South"], orders)
    heads["Total"] = rng.uniform(20, 400, orders).round(2)
    heads["Cost"] = (heads["Total"] * rng.uniform(0.4, 0.7, orders)).round(2)
    data = heads.loc[heads.index.repeat(np.resize([2, 1, 3, 1, 4], orders))].reset_index(drop=True)
    data["Product"] = rng.choice(["Mug", "Tray", "Kettle"], len(data))
    data["Qty"] = rng.integers(1, 5, len(data))
    return heads, data


def by_year(values, years):
    return pytest.approx(tuple(values.groupby(years).sum()))


@pytest.mark.parametrize("options", [{}, {"amount": "Total"}, {"once_per_order": True}])
def test_each_order_counts_once_and_products_get_no_prices(options):
    heads, data = lines()
    result = sd.attribute_mix(data.sample(frac=1, random_state=0), **options)
    assert (result.before, result.after) == by_year(heads["Total"], heads["Year"])
    assert (result.resolved.setup.by, result.resolved.setup.product) == (("Region",), ())
    assert any("each order counts once" in note for note in result.notes)


def test_a_cost_that_repeats_counts_once_too():
    heads, data = lines()
    result = sd.attribute_mix(data, cost="Cost")
    assert (result.before, result.after) == by_year(heads["Total"] - heads["Cost"], heads["Year"])


def test_a_few_repeats_are_asked_about():
    _, data = lines(8)
    with pytest.raises(sd.Question, match="repeats within each"):
        sd.attribute_mix(data)
    result = sd.attribute_mix(data, once_per_order=False)
    assert (result.before, result.after) == by_year(data["Total"], data["Year"])


def test_equal_instalments_all_count():
    heads, _ = lines()
    data = pd.concat([heads.assign(Year=2024), heads.assign(Year=2025)], ignore_index=True)
    assert sd.attribute_mix(data).after == pytest.approx(heads["Total"].sum())
