"""Whether an average's change is beyond chance, checked with SciPy and by simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import shapdash as sd

WAVES = {"period": "Wave", "before": 1, "after": 2, "per_unit": True, "by": "Region"}


def survey(shift=0.0, rows=600):
    rng = np.random.default_rng(0)
    waves = rng.integers(1, 3, rows)
    return pd.DataFrame(
        {
            "Wave": waves,
            "Region": rng.choice(["North", "South"], rows),
            "Rating": np.clip(rng.normal(3 + shift * (waves - 1), 1).round(), 1, 5),
            "Renewed": rng.choice(["yes", "no"], rows),
        }
    )


def sides(data, name):
    return [data.loc[data["Wave"] == wave, name].to_numpy() for wave in (1, 2)]


@pytest.mark.parametrize(("shift", "words"), [(0, "could be chance"), (0.5, "beyond chance")])
def test_ratings_take_welchs_test(shift, words):
    data = survey(shift)
    result = sd.attribute_mix(data, "Rating", **WAVES)
    test = stats.ttest_ind(*sides(data, "Rating"), equal_var=False)
    assert result.chance.p_value == pytest.approx(test.pvalue)
    assert 2 * result.chance.margin == pytest.approx(np.ptp(test.confidence_interval()))
    finding = result._report().finding
    assert words in finding and ("within each" in finding) == bool(shift)


def test_a_table_of_counts_is_the_same_as_its_rows():
    data = survey(0.1)
    counts = data.value_counts(["Wave", "Region", "Rating"]).rename("Respondents").reset_index()
    counted = sd.attribute_mix(counts, "Rating", "Respondents", is_rate=True, **WAVES).chance
    assert counted.p_value == pytest.approx(
        sd.attribute_mix(data, "Rating", **WAVES).chance.p_value
    )


def test_yes_and_no_or_successes_take_a_test_of_proportions():
    data = survey()
    table = pd.crosstab(data["Wave"], data["Renewed"])
    expected = stats.chi2_contingency(table, correction=False).pvalue
    assert sd.attribute_mix(data, "Renewed", **WAVES).chance.p_value == pytest.approx(expected)
    summed = data.assign(Orders=data["Renewed"].eq("yes") * 1, Visits=1)
    summed = summed.groupby(["Wave", "Region"], as_index=False)[["Orders", "Visits"]].sum()
    chance = sd.attribute_mix(summed, "Orders", "Visits", **WAVES).chance
    assert chance.p_value == pytest.approx(expected)


def test_few_events_take_an_exact_test():
    data = pd.DataFrame({"Wave": [1, 2], "Region": "North", "Orders": [0, 4], "Visits": [90, 80]})
    chance = sd.attribute_mix(data, "Orders", "Visits", **WAVES).chance
    assert chance.p_value == pytest.approx(stats.fisher_exact([[0, 90], [4, 76]]).pvalue)


def test_weights_give_the_bootstraps_margin_at_any_scale():
    data = survey()
    rng = np.random.default_rng(1)
    data["Weight"] = rng.lognormal(0, 0.6, len(data))
    means = []
    for ratings, weights in zip(sides(data, "Rating"), sides(data, "Weight"), strict=True):
        drawn = rng.integers(0, len(ratings), (4_000, len(ratings)))
        means.append(np.average(ratings[drawn], axis=1, weights=weights[drawn]))
    for scale in (1, 1_000):
        scaled = data.assign(Weight=data["Weight"] * scale)
        chance = sd.attribute_mix(scaled, "Rating", "Weight", is_rate=True, **WAVES).chance
        assert chance.margin == pytest.approx(1.97 * np.std(means[1] - means[0]), rel=0.04)


@pytest.mark.parametrize("name", ["Price", "Quantity", "Revenue"])
def test_a_ledger_is_no_sample(name):
    data = survey().rename(columns={"Rating": name})
    assert sd.attribute_mix(data, name, **WAVES).chance is None


@pytest.mark.parametrize("ratings", [[4.1, 3.9, 4.3, 3.6], [4, 3, 5, 3]])
def test_ready_made_averages_are_no_sample(ratings):
    data = pd.DataFrame({"Wave": [1, 1, 2, 2], "Region": ["North", "South"] * 2, "Rating": ratings})
    assert sd.attribute_mix(data, "Rating", **WAVES).chance is None
    data["Respondents"] = [50, 60, 70, 80]
    assert sd.attribute_mix(data, "Rating", "Respondents", is_rate=True, **WAVES).chance is None
