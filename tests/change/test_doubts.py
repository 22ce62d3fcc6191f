"""What a change settles by itself, and what it asks. All the figures here are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.change.formula import parse_formula


def replies(function, data, **given):
    """The result of each reply, none of which may raise the question again."""
    with pytest.raises(sd.Question) as raised:
        function(data, **given)
    return [function(data, **(given | choice.options)) for choice in raised.value.choices]


def changes(data, **given):
    return pytest.approx([found.change for found in replies(sd.attribute_mix, data, **given)])


def survey(code=6):
    """Those who never used a service give it the code, and do so more often in the second wave."""
    rng = np.random.default_rng(0)
    wave, mood = np.repeat([1, 2], 600), rng.normal(size=1200)
    data = pd.DataFrame({"Wave": wave, "Gate": rng.choice(["A", "B"], 1200)})
    for name in ("Signs", "Shops", "Food", "WiFi", "Seats"):
        rating = np.clip(np.round(3.3 + mood + rng.normal(0, 0.6, 1200)), 1, 5)
        data[name] = np.where(rng.random(1200) < 0.1 * wave, code, rating).astype(int)
    return data


def rise(data, name):
    return data.groupby("Wave")[name].mean().diff().iloc[-1]


def test_a_code_at_the_end_of_a_rating_is_asked_about():
    data = survey()
    expected = [rise(data[data["WiFi"] < 6], "WiFi"), rise(data, "WiFi")]
    assert changes(data, amount="WiFi", per_unit=True) == expected
    as_it_is = sd.attribute_mix(data, "WiFi", per_unit=True, survey=False)
    assert as_it_is.change == pytest.approx(expected[1])


def test_a_rating_loses_its_99_and_is_filtered():
    data = survey(99).set_axis([0] * 1200)
    found = sd.attribute_mix(data, "WiFi", per_unit=True, only={"Gate": ["A"]})
    kept = data[(data["WiFi"] < 99) & (data["Gate"] == "A")]
    assert found.change == pytest.approx(rise(kept, "WiFi"))


@pytest.mark.parametrize("name", ["Quantity", "Price", "Menge"])
@pytest.mark.parametrize("per_unit", [False, True])
def test_a_quantity_or_a_price_keeps_its_99(name, per_unit):
    data = survey(99).rename(columns={"WiFi": name})
    found = sd.attribute_mix(data, name, per_unit=per_unit)
    assert found.change == pytest.approx(rise(data, name) * (1 if per_unit else 600))


def test_codes_for_all_columns_spare_the_volume_the_items_and_the_periods():
    data = survey().assign(n=2, Gate=2)
    options = {"by": "Gate", "per_unit": True, "is_rate": True, "not_answered": [2, 6]}
    found = sd.attribute_mix(data, "WiFi", "n", **options)
    assert found.change == pytest.approx(rise(data[~data["WiFi"].isin([2, 6])], "WiFi"))
    assert list(found.by_item.index) == [2]


def test_columns_and_periods_are_chosen_after_the_filter():
    data = pd.DataFrame({"Year": [1, 2, 2, 3], "Shop": list("AABB"), "Sales": [5, 7, 10, 30]})
    assert sd.attribute_mix(data, only={"Shop": "A"}).periods == ("1", "2")


@pytest.mark.parametrize("header", ["Currency Code", "Währung", "Paid in"])
def test_currencies_are_not_added(header):
    data = pd.DataFrame({"Year": [1, 2, 2, 1, 2], header: ["EUR"] * 3 + ["JPY"] * 2})
    data = data.assign(Sales=[10, 8, 5, 900, 1600])
    assert changes(data, by=None) == [3, 700, 703]
    assert sd.attribute_mix(data.rename(columns={"Sales": "Sales (EUR)"})).change == 703
    assert sd.attribute_mix(data.rename(columns={"Sales": "Units"}), "Units").change == 703


@pytest.mark.parametrize(
    ("text", "formula", "expected"),
    [
        ("Year,Cups,Rate\n1,50,2%\n2,100,3%\n", "Cups * Rate / 100", [3, 0.03]),
        ("Year,Cups,Cut\n1,50,20\n2,100,30\n", "Net = Cups * (1 - Cut)", [70, -2900]),
        ("Year,Cups,Tax %\n1,50,20\n2,100,30\n", "Cups * Tax %", [30, 3000]),
        ("Year,Cups,Tax %,Cut\n1,50,20,5%\n2,100,30,10%\n", "Cups * Tax % * Cut", [3, 300]),
    ],
)
def test_a_per_cent_doubt_is_answered_with_a_formula(text, formula, expected):
    found = replies(sd.attribute_change, sd.read_table(text.encode()), formula=formula)
    assert [each.after for each in found] == pytest.approx(expected)


@pytest.mark.parametrize(
    "text", ["a - (b - c) / (a * b)", "-a^2 + (-b)^2 ^ c", "(a ^ b) ^ -c * 2%"]
)
def test_a_formula_means_the_same_once_it_is_written_out(text):
    formula, values = parse_formula(text), [np.array(value) for value in (1.5, 2.0, 3.0)]
    scaled = parse_formula(formula.with_scale([0], "/ 100"))
    assert scaled.evaluate([100 * values[0], *values[1:]]) == pytest.approx(
        formula.evaluate(values)
    )


def test_a_ratio_is_not_simply_added_over_items():
    data = pd.DataFrame({"Year": [1, 1, 2, 2], "Shop": list("ABAB"), "Orders": [1, 9, 4, 8]})
    data = data.assign(Visits=[10, 30, 20, 20], Price=2)
    found = replies(sd.attribute_change, data, formula="Orders / Visits * 100")
    assert [each.after for each in found] == pytest.approx([30, 60])
    assert found[0].table["shapley"].sum() == pytest.approx(5) and found[0]._repr_html_()
    assert sd.attribute_change(data, "Orders / Price").after == 6
    assert sd.attribute_change(data, "Orders * Visits / 1000").after == pytest.approx(0.24)


def test_guessed_items_that_never_recur_are_asked_about():
    data = pd.DataFrame(
        {"Year": [1] * 4 + [2] * 4, "Item": list("abcdefgh"), "Sales": range(3, 11)}
    )
    data["Region"] = ["N", "S"] * 4
    found = replies(sd.attribute_mix, data)
    assert [each.by_item.index.name for each in found] == ["Item", "Region", None]


def test_a_column_that_nothing_gives_away_is_asked_for():
    data = pd.DataFrame({"Year": [1, 1, 2, 2], "p": [1.5, 2, 4, 5], "q": [7, 3, 9, 9]})
    assert changes(data) == [5.5, 8]
