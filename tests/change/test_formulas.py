from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shapdash as sd
from shapdash.change.formula import parse_formula
from shapdash.change.rounding import round_to_total
from tests.oracles import brute_shapley


def split(formula, **factors):
    data = pd.DataFrame({"when": ["old", "new"], **factors})
    return sd.attribute_change(data, formula, period="when", before="old", after="new")


@pytest.mark.parametrize(
    ("before", "after", "effects"),
    [
        ([10930, 0.717892], [16591, 0.825974], [4369.913, 1487.262]),
        (
            [51.78746, 0.45919, 0.52638],
            [84.90502, 0.75756, 0.51065],
            [10.4340333, 10.5608476, -0.6670084],
        ),
        (
            [25.3, 0.214, 0.279, 0.949],
            [32.7, 0.290, 0.473, 0.986],
            [0.6889411, 0.8125381, 1.3829055, 0.1047547],
        ),
    ],
)
def test_das_guptas_examples(before, after, effects):
    """From Das Gupta (1993), as the DasGuptR package computes them."""
    factors = dict(zip("abcd", zip(before, after, strict=True), strict=False))
    assert split(" * ".join(factors), **factors).table["shapley"].tolist() == pytest.approx(
        effects, rel=1e-6
    )


EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b", "c", "d", "2.0", "0.5"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*"), inner),
        st.builds("({})".format, inner),
        st.builds("-{}".format, inner),
        st.builds("{} / {}".format, inner, st.sampled_from(["a", "c ^ 2", "b ^ -d ^ 0.5"])),
    ),
    max_leaves=8,
)


@given(EXPRESSIONS, st.integers(0, 999))
def test_any_formula_over_items_against_pythons_own_arithmetic(text, seed):
    text, rng = f"a + {text}", np.random.default_rng(seed)
    data = pd.DataFrame(rng.uniform(0.5, 3, (6, 4)), columns=list("abcd"))
    data = data.assign(year=[1, 1, 1, 2, 2, 2], item=list("xyLxyN"))
    found = sd.attribute_change(data, text, period="year", before=1, after=2, by="item")

    def figure(old, new, changed=()):
        values = {n: data[n][new if n in changed else old] for n in "abcd"}
        return eval(text.replace("^", "**"), values)

    def worth(changed):
        return figure(0, 3, changed) + figure(1, 4, changed)

    names = [name for name in dict.fromkeys(text) if name in "abcd"]
    expected = brute_shapley(names, worth) | {"New": figure(5, 5), "Lost": -figure(2, 2)}
    assert found.table["shapley"].to_dict() == pytest.approx(expected, abs=1e-8)
    assert found.by_item.sum().to_dict() == pytest.approx(expected, abs=1e-8)
    assert found.after - found.before == pytest.approx(sum(expected.values()), abs=1e-8)
    steps = [
        {n: worth(order[: i + 1]) - worth(order[:i]) for i, n in enumerate(order)}
        for order in permutations(names)
    ]
    steps, table = pd.DataFrame(steps), found.table.loc[names]
    for column, wanted in (("in_order", steps.iloc[0]), ("lowest", steps.min())):
        np.testing.assert_allclose(table[column], wanted, atol=1e-8)
    np.testing.assert_allclose(table["highest"], steps.max(), atol=1e-8)


def test_sixteen_equal_factors_share_equally_and_a_seventeenth_is_refused():
    factors = {f"f{i}": [1, 2] for i in range(17)}
    with pytest.raises(sd.InputError, match="17 factors, and the limit is 16"):
        split("*".join(factors), **factors)
    found = split("*".join(list(factors)[:16]), **factors)
    assert found.table["shapley"].tolist() == pytest.approx([(2**16 - 1) / 16] * 16)


@pytest.mark.parametrize(
    ("text", "names", "value"),
    [
        ("Profit = unit  PRICE × Units − 20%", ("Unit price", "Units"), 5.8),
        ("=Price (EUR) x Add-on rate", ("Price (EUR)", "Add-on rate"), 6),
        ('[Units - "2024"] / 0,5', ("Units", "2024"), -2),
        ("3rd party**2*x", ("3rd party", "x"), 12),
        ("-Units^2 + 1e1 * x", ("Units", "x"), 26),
        ("(" * 900 + "Units" + ")" * 900, ("Units",), 2),
    ],
)
def test_formulas_as_people_type_them(text, names, value):
    known = ["Unit price", "Units", "Price (EUR)", "Price", "Add-on rate", "2024", "3rd party", "x"]
    formula = parse_formula(text, known)
    assert formula.names == names
    assert formula.evaluate([np.array(2.0), np.array(3.0)]) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Vistors * b", "“Vistors”, but there is no such column. Did you mean “Visitors”"),
        ("Visitors / (b - c)", r"divides by zero with Visitors at 1 \(old\), b at 2 \(new\) and c"),
        ("1 / (1 / (b - c))", "divides by zero with b at 2"),
        ("(1 / (b - c)) ^ 0", "divides by zero with b at 2"),
        ("b / (Visitors - 1)", "divides by zero in old"),
        ("(b - c) ^ 0.5", "root of a negative number in old"),
        ("b ^ 9 ^ 9 ^ 9", "too large"),
        ("log(b)", "no functions"),
        ("__import__('os').getcwd()", "followed by a bracket"),
        ("b > c", "cannot use “>”"),
        ("b * 1,000", "without thousands separators"),
        ("b * * c", "a name or a number before “\\*”"),
        ("2 (b)", "needs one of"),
        ("(b", "not closed"),
        ("b)", "not opened"),
        ("b -", "ends too soon"),
        ("1 + 2", "only numbers"),
        (" ", "Give a formula"),
        ("b * gap", "“gap” has no value in new"),
        ("b * when", "must hold numbers"),
    ],
)
def test_a_bad_formula_names_its_cause(text, message):
    with pytest.raises(sd.InputError, match=message):
        split(text, Visitors=[1, 3], b=[1, 2], c=[2, 3], gap=[1, None])


@given(st.text("ab x12.,%e+-*/^()[]\"'= ", max_size=12))
def test_no_text_gives_a_traceback(text):
    try:
        found = split(text, a=[0, 2], b=[-1, 3], x=[2, 2])
    except sd.InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert found.table["shapley"].sum() == pytest.approx(found.change, rel=1e-6, abs=1e-9)


def test_a_factor_may_be_called_new():
    data = pd.DataFrame({"year": [1, 2, 2], "item": list("aab"), "New": [1, 3, 7]})
    found = sd.attribute_change(data, "New", period="year", before=1, after=2, by="item")
    assert found.table["shapley"].to_dict() == {"New": 2, "New items": 7}


@pytest.mark.parametrize(
    ("data", "before", "after"),
    [
        ({"What": ["units", "Price"], "Budget": [5, 2], "Actual": [10, 3]}, "Budget", "Actual"),
        ({"What": ["Price", "Units"], "Value 1": [2, 5], "Value 2": [3, 10]}, "Value 1", "Value 2"),
        ({"Units_2024": [5], "Units_2025": [10], "2024 Price": [2], "2025 Price": [3]}, 2024, 2025),
        ({"Units PY": [5], "Units CY": [10], "Price PY": 2, "Price CY": 3}, "Units PY", "Units CY"),
    ],
)
def test_periods_side_by_side(data, before, after):
    found = sd.attribute_change(
        pd.DataFrame(data), "Units * Price", period=None, before=before, after=after
    )
    assert found.table["shapley"].tolist() == [12.5, 7.5]


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=20), st.integers(-2, 3))
def test_rounded_parts_add_up_and_stay_within_a_unit(parts, decimals):
    total = round(sum(parts), decimals)
    rounded = round_to_total(np.array([*parts, 0]), total, decimals)
    assert round(rounded.sum(), decimals) == total
    assert np.abs(rounded[:-1] - parts).max() <= 1.000001 * 10.0**-decimals
    assert rounded[-1] == 0
