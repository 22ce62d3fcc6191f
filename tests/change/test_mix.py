import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import shapdash as sd
from tests.oracles import brute_shapley


def split(rows, **options):
    data = pd.DataFrame(rows, columns=["year", "item", "amount", "units"])
    options = {"by": "item", "period": "year", "before": 1, "after": 2, **options}
    return sd.attribute_mix(data, "amount", options.pop("volume", "units"), **options)


def by_definition(data, by, per_unit):
    old, new = (data[data["year"] == y].groupby(by)[["amount", "units"]].sum() for y in (1, 2))
    kept = old.index.intersection(new.index)

    def figure(sums):
        return sums["amount"].sum() / (sums["units"].sum() if per_unit else 1)

    def worth(changed):
        volume, mix, rate = (
            (new if name in changed else old).loc[kept] for name in ("Volume", "Mix", "Rate")
        )
        average = (mix["units"] / mix["units"].sum() * rate["amount"] / rate["units"]).sum()
        return average * (1 if per_unit else volume["units"].sum())

    parts = brute_shapley(["Volume", "Mix", "Rate"][per_unit:], worth)
    known = new.index.isin(data[data["year"] == 0].groupby(by).size().index)
    for name, chosen in (("New", ~known), ("Returning", known)):
        apart = new[chosen & ~new.index.isin(kept)].sum()
        if apart.any() and per_unit:
            usual = figure(new.loc[kept])
            parts[name] = (apart["amount"] - usual * apart["units"]) / new["units"].sum()
        elif apart.any():
            parts[name] = apart["amount"]
    if len(old) > len(kept):
        parts["Lost"] = figure(old.loc[kept]) - figure(old)
    steps = {"Mix": worth({"Volume", "Mix"}) - worth({"Volume"})}
    return parts, figure(old), figure(new), steps


@given(
    st.integers(0, 9999),
    st.booleans(),
    st.booleans(),
    st.sampled_from([["item"], ["item", "shop"]]),
)
def test_against_brute_force(seed, per_unit, counts_rows, by):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "year": [1, 2, *rng.integers(0, 3, 30)],
            "item": ["a", "a", *rng.choice(list("abcdef"), 30)],
            "shop": [7, 7, *rng.integers(7, 9, 30)],
            "amount": rng.normal(20, 15, 32),
            "units": 1.0 if counts_rows else rng.normal(4, 3, 32),
        }
    )
    kept = data.copy()
    found = sd.attribute_mix(
        data, "amount", None if counts_rows else "units", by=by, period="year", before=1, after=2,
        per_unit=per_unit,
    )  # fmt: skip
    # Only a line for credits departs from the plain definition, and it has a test of its own.
    assume(not any("no steady rate" in note for note in found.notes))
    parts, before, after, steps = by_definition(data, by, per_unit)
    assert list(found.table.index) == list(parts)
    assert found.table["shapley"].to_dict() == pytest.approx(parts, abs=1e-7)
    assert found.by_item.sum().to_dict() == pytest.approx(parts, abs=1e-7)
    assert (found.before, found.after) == pytest.approx((before, after))
    assert found.table["in_order"]["Mix"] == pytest.approx(steps["Mix"], abs=1e-7)
    if not per_unit:
        old, new = (values["amount"].fillna(0) for values in found.values)
        np.testing.assert_allclose(found.by_item.sum(axis=1), new - old, atol=1e-7)
    pd.testing.assert_frame_equal(data, kept)


def test_growth_in_a_cheap_item_is_a_negative_mix():
    found = split(
        [(1, "cheap", 10, 10), (1, "dear", 90, 10), (2, "cheap", 30, 30), (2, "dear", 90, 10)]
    )
    assert found.by_item["Mix"]["cheap"] < 0
    assert found.table["shapley"]["Rate"] == 0


@pytest.mark.parametrize("per_unit", [False, True])
@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ([(1, "x", 30, 3), (2, "x", -24, -2)], "1 item (“x”) has a negative volume"),
        ([(1, "x", -5, 0), (2, "x", -9, 0)], "an amount but zero volume"),
        ([(1, "x", 30, 3), (2, "x", 1, 0.1), (2, "x", 2, 0.2), (2, "x", -2, -0.3)], "zero volume"),
        ([(1, "x", 30, 3), (2, "x", 0, 0)], "counts as being absent"),
        ([(2, "x", 7, 0)], "counts as new"),
        ([(1, None, 4, 1)], "“(blank)”"),
    ],
)
def test_returns_and_rebates_are_noted_and_never_dropped(rows, note, per_unit):
    rows = [(1, "tea", 100, 20), (2, "tea", 150, 25), *rows]
    found = split(rows, per_unit=per_unit)
    sums = np.array([np.sum([row[2:] for row in rows if row[0] == y], axis=0) for y in (1, 2)])
    figures = sums[:, 0] / (sums[:, 1] if per_unit else 1)
    assert (found.before, found.after) == pytest.approx(figures)
    assert found.table["shapley"].sum() == pytest.approx(figures[1] - figures[0])
    assert found.table["in_order"].sum() == pytest.approx(figures[1] - figures[0])
    assert found.table.abs().max().max() < 100
    assert note in " ".join(found.notes)


def test_a_line_for_credits_does_not_pass_for_a_fall_in_prices():
    tea = [(1, "tea", 50_000, 10_000), (2, "tea", 55_000, 11_000)]
    found = split([*tea, (1, "credit", -900, -900), (2, "credit", -1_000, -2)])
    assert abs(found.table["shapley"]["Rate"]) <= 1_000
    assert found.table["shapley"].sum() == pytest.approx(4_900)
    assert "For 1 item (“credit”), a negative volume gives no steady rate" in " ".join(found.notes)


def test_a_mean_leaves_out_empty_scores_and_counts_yes_as_one():
    rows = [(1, "a", "Yes", 0), (1, "a", "no", 0), (1, "a", None, 0), (2, "a", "yes", 0)]
    found = split(rows, volume=None, per_unit=True)
    assert (found.before, found.after) == (0.5, 1)
    assert "Left out of 1 for an empty cell: 1 row." in found.notes


def test_a_price_is_multiplied_by_its_volume():
    found = split([(1, "a", 2, 5), (2, "a", 3, 4), (2, "a", 3, 6)], is_rate=True)
    assert found.table["shapley"].tolist() == pytest.approx([12.5, 0, 7.5])


def test_side_by_side_is_the_same_as_a_column_of_periods():
    long = split(
        [(1, "a", 10, 5), (1, "b", 9, 1), (1, "c", 4, 2), (2, "a", 33, 11), (2, "b", 8, 1)]
    )
    wide = pd.DataFrame(
        [("a", 10, 5, 33, 11), ("b", 9, 1, 8, 1), ("c", 4, 2, None, None)],
        columns=["item", "Budget sales", "Budget units", "Sales (actual)", "Units (actual)"],
    )
    pairs = ("Budget sales", "Sales (actual)"), ("Budget units", "Units (actual)")
    for columns in (("sales", "units"), pairs):
        found = sd.attribute_mix(
            wide, *columns, by="item", period=None, before="Budget", after="Actual"
        )
        pd.testing.assert_frame_equal(found.table, long.table)
        assert found.notes[-1] == "1 item (“c”) is in Budget only, and counts as lost."


def test_items_that_never_recur():
    rows = [(1, "a", 3, 1), (2, "b", 5, 1)]
    assert split(rows).table["shapley"].tolist() == [0, 0, 0, 5, -3]
    assert "in one period only" in split(rows).warnings[0]
    with pytest.raises(sd.InputError, match="No item is in both 1 and 2"):
        split(rows, per_unit=True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"after": 3}, "No row has “3” in “year”. It has “1” and “2”"),
        ({"after": 1}, "Both periods are “1”"),
        ({"by": "itme"}, "Did you mean “item”"),
        ({"by": "year"}, "holds the periods"),
        ({"volume": "amount"}, "both the amount and the volume"),
        ({"volume": "item"}, "“item” must hold numbers"),
        ({}, "In 2, the volume of the items that are in both periods adds up to zero"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(sd.InputError, match=message):
        split([(1, "a", 3, 1), (1, "b", 3, 1), (2, "a", 5, 1), (2, "b", -4, -1)], **options)
