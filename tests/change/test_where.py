"""Where a change happened, checked with pandas on made-up sales."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.tables.origin import Origin

YEARS = {"period": "Year", "before": 2024, "after": 2025}
GERMAN_ONLINE = {"Country": "Germany", "Channel": "Online"}
CITIES = {
    "Germany": "Berlin Bonn",
    "France": "Paris Lyon",
    "Spain": "Madrid Vigo",
    "Italy": "Rome Pisa",
}


def lines(seed=0, rows=12_000):
    rng = np.random.default_rng(seed)
    places = [(country, city) for country, names in CITIES.items() for city in names.split()]
    sales = pd.DataFrame(places, columns=["Country", "City"]).iloc[rng.integers(0, 8, rows)]
    return sales.reset_index(drop=True).assign(
        Channel=rng.choice(["Online", "Shop", "Trade"], rows),
        Product=rng.choice(["Tea", "Jam", "Oil", "Rice"], rows),
        Year=rng.choice([2024, 2025], rows),
        Revenue=rng.lognormal(3, 0.7, rows).round(2),
    )


def within(sales, segment):
    return (sales[list(segment)] == pd.Series(segment)).all(axis=1)


def moved(sales, segment, factor, amount="Revenue"):
    chosen = within(sales, segment) & (sales["Year"] == 2025)
    return sales.assign(**{amount: sales[amount] * np.where(chosen, factor, 1)})


def regions(before, after):
    names = ["North", "South", "East", "West"][: len(before)]
    years = np.repeat([2024, 2025], len(names))
    return pd.DataFrame({"Region": names * 2, "Year": years, "Revenue": [*before, *after]})


def located(sales, amount="Revenue", **options):
    return sd.locate_change(sales, amount, **YEARS, **options)


def finding(result):
    return result._report().finding


def test_a_segment_and_its_figures():
    sales = moved(lines(), GERMAN_ONLINE, 0.3)
    found = located(sales)
    assert found.segments == [GERMAN_ONLINE] and found.exact
    sums = sales.groupby([within(sales, GERMAN_ONLINE), "Year"])["Revenue"].sum()
    (rest_before, rest_after), (before, after) = sums[False], sums[True]
    expected = {
        "before": before,
        "after": after,
        "excess": after - before * rest_after / rest_before,
    }
    assert found.table.iloc[0][list(expected)].to_dict() == pytest.approx(expected)
    assert f"Most of the extra fall is Online in Germany (−{1 - after / before:.0%}," in finding(
        found
    )


def test_even_growth_names_nothing():
    named = [located(moved(lines(seed, 3_000), {"Year": 2025}, 1.2)).segments for seed in range(10)]
    assert sum(map(bool, named)) <= 1
    assert "is even" in finding(located(moved(lines(), {"Year": 2025}, 1.2)))
    assert "is even" not in finding(located(lines(rows=200)))
    assert "is even" in finding(located(regions([500, 300, 400], [550, 330, 440])))


def test_a_segment_that_is_not_most_of_the_change_is_not_called_so():
    sales = moved(moved(lines(), {"Year": 2025}, 1.5), GERMAN_ONLINE, 0.3)
    assert "Online in Germany stands out" in finding(located(sales))


def test_segments_that_offset_each_other():
    sales = moved(moved(lines(), {"Country": "Spain"}, 0.5), {"Country": "Italy"}, 1.5)
    assert sorted(s["Country"] for s in located(sales).segments) == ["Italy", "Spain"]
    found = located(regions([100] * 4, [130, 70, 100, 100]))
    assert sorted(s["Region"] for s in found.segments) == ["North", "South"]
    assert "Most" not in finding(found)


@pytest.mark.parametrize("segment", [{"City": "Lyon"}, {"Country": "France"}])
def test_a_dimension_that_nests_in_another(segment):
    assert located(moved(lines(), segment, 0.4)).segments == [segment]


@pytest.mark.parametrize(("year", "words"), [(2024, "new"), (2025, "−100%")])
def test_a_new_or_lost_segment(year, words):
    sales = lines()
    found = located(sales[~within(sales, {"Country": "Spain", "Year": year})])
    assert found.segments == [{"Country": "Spain"}] and f"Spain ({words}" in finding(found)


def test_many_new_members_are_named_together():
    sales = lines()
    sales = sales[(sales["Year"] == 2025) | (sales["Country"] == "Spain")]
    assert ", which are new." in finding(located(sales, dimensions=["Country", "Channel"]))


def test_one_big_row_is_no_segment_and_hides_none():
    sales = lines()
    sales.loc[sales.index[sales["Year"] == 2025][0], "Revenue"] = 90_000
    found = located(sales)
    assert found.segments == [] and "One row of 90,000 in 2025" in finding(found)
    assert located(moved(sales, {"Channel": "Trade"}, 0.5)).segments == [{"Channel": "Trade"}]


def test_the_lines_of_one_order_count_as_one():
    sales = lines().assign(**{"Order ID": np.arange(12_000)})
    order = lines(1, 400).assign(Country="Spain", City="Vigo", Channel="Trade", Year=2025)
    sales = pd.concat([sales, order.assign(**{"Order ID": -1})], ignore_index=True)
    assert located(sales).segments == []
    assert located(sales.drop(columns="Order ID")).segments != []


def test_profit_that_starts_near_zero():
    sales = lines()
    sales["Profit"] = np.random.default_rng(1).normal(0, 10, len(sales))
    assert located(sales, "Profit").segments == []
    sales.loc[within(sales, GERMAN_ONLINE | {"Year": 2025}), "Profit"] -= 8
    found = located(sales, "Profit")
    assert found.segments == [GERMAN_ONLINE]
    assert found.table["excess"].iloc[0] == pytest.approx(-8 * 500, rel=0.2)


@pytest.mark.parametrize(
    ("before", "after", "region"),
    [
        ([500, 300], [520, 180], "South"),
        ([500, 300], [800, 300], "North"),
        ([500, 300, 400, 200], [550, 294, 416, 120], "West"),
    ],
)
def test_a_row_for_each_region(before, after, region):
    assert located(regions(before, after)).segments == [{"Region": region}]


def test_periods_side_by_side():
    table = regions([500, 300, 400], [550, 330, 240]).pivot(index="Region", columns="Year")
    wide = table["Revenue"].reset_index()
    found = sd.locate_change(wide, [2024, 2025], dimensions="Region", period=None)
    assert found.segments == [{"Region": "East"}]


def test_a_shift_in_the_mix_is_no_segment_of_an_average():
    visits = regions([400, 900, 1_500], [440, 990, 8_250]).rename(columns={"Revenue": "Orders"})
    visits["Visits"] = [4_000, 20_000, 150_000, 4_000, 20_000, 750_000]
    assert located(visits, "Orders", volume="Visits", per_unit=True).segments == []
    visits.loc[4, "Orders"] = 300
    found = located(visits, "Orders", volume="Visits", per_unit=True)
    assert found.segments == [{"Region": "South"}]
    assert found.table.iloc[0][["before", "after"]].tolist() == pytest.approx([0.045, 0.015])


def test_few_successes_are_no_segment():
    visits = regions([10, 12, 9], [5, 13, 10]).rename(columns={"Revenue": "Orders"})
    assert (
        located(visits.assign(Visits=300), "Orders", volume="Visits", per_unit=True).segments == []
    )


def test_values_are_as_in_the_data():
    sales = lines().assign(Store=lambda s: s["City"].factorize()[0] + 100)
    sales["Channel"] = sales["Channel"].mask(sales["Channel"] == "Shop")
    assert located(moved(sales, {"Store": 103}, 0.3), dimensions="Store").segments == [
        {"Store": 103}
    ]
    sales.loc[sales["Channel"].isna() & (sales["Year"] == 2025), "Revenue"] *= 2
    assert located(sales, dimensions="Channel").segments == [{"Channel": None}]


def test_the_default_dimensions():
    sales = lines(rows=600)
    rng = np.random.default_rng(2)
    sales = sales.assign(
        **{
            "Sales rep": rng.choice(["Ann", "Bo"], 600),
            "Store manager": rng.choice(["Cy", "Di"], 600),
            "Customer type": rng.choice(["Member", "Guest"], 600),
            "Monat": rng.choice(["Mai", "Juni"], 600),
            "Part": rng.choice(["Q1", "Q2"], 600),
            "Source": np.where(sales["Year"] == 2024, "old.csv", "new.csv"),
            "Country code": sales["Country"].str[:2],
            "Invoice": [f"I{number}" for number in range(600)],
            "Units": rng.integers(1, 4, 600),
        }
    )
    result = sd.attribute_mix(sales, "Revenue", by="Product", **YEARS)
    assert result.where.dimensions == ["Country", "City", "Channel", "Product", "Customer type"]
    assert b"Sales rep" not in pickle.dumps(result)
    assert sd.attribute_mix(sales, "Revenue", by="Product", dimensions=None, **YEARS).where is None


def test_the_items_alone_are_summed_late_and_keep_no_other_column():
    sales = moved(lines(), {"Product": "Tea"}, 0.5)[["Product", "Year", "Revenue"]]
    result = sd.attribute_mix(sales.assign(Secret=0.5), "Revenue", by="Product", **YEARS)
    stored = pickle.dumps(result)
    assert b"Secret" not in stored and pickle.loads(stored).where.segments == [{"Product": "Tea"}]


def test_members_excesses_add_up_to_nothing():
    sales = moved(lines(), GERMAN_ONLINE, 0.3)
    where = located(sales).split.where
    germany = where.followed((("Country", "Germany"), ("Channel", "Gone")))
    assert where.ranked(germany)[0] == "Channel" and "Country" not in where.ranked(germany)
    members = where.members("Channel", germany)
    sums = sales.query("Country == 'Germany' and Year == 2025").groupby("Channel")["Revenue"].sum()
    assert sorted(members["after"]) == pytest.approx(sorted(sums))
    assert members["excess"].sum() == pytest.approx(0, abs=1e-6)


def test_profit_and_a_formula_are_located_too():
    sales = lines().assign(Units=1.0, Cost=lambda s: 0.5 * s["Revenue"])
    dearer = moved(sales, GERMAN_ONLINE, 1.9, "Cost")
    assert located(dearer, cost="Cost").segments == [GERMAN_ONLINE]
    assert located(dearer, cost="Cost", margin=True).segments == [GERMAN_ONLINE]
    result = sd.attribute_change(dearer, "Revenue - Cost", by="Product", **YEARS)
    assert result.where.segments == [GERMAN_ONLINE]
    assert result.where.table["after"].sum() == pytest.approx(result.after)


@pytest.mark.parametrize(
    ("dimensions", "message"),
    [("Year", "cannot be a dimension"), ("Contry", "Did you mean"), ([], "no dimensions")],
)
def test_unusable_dimensions(dimensions, message):
    with pytest.raises(sd.InputError, match=message):
        located(lines(rows=100), dimensions=dimensions)


@pytest.mark.parametrize("factor", [0.3, 1])
def test_a_chart_and_exports(tmp_path, factor):
    found = located(moved(lines(), GERMAN_ONLINE, factor))
    assert len(sd.chart(found).layout.yaxis.ticktext) > 1
    assert "Everything" in found._repr_html_()
    for ending in ("html", "xlsx", "pptx"):
        sd.export(found, tmp_path / f"where.{ending}")


def test_an_export_names_people_only_on_request(tmp_path):
    sales = moved(lines(), {"Country": "Spain"}, 0.3).rename(columns={"Country": "Sales rep"})
    sales = sales.replace("Spain", "Xenia")
    options = {"dimensions": "Sales rep", **YEARS}
    for result in (
        sd.locate_change(sales, "Revenue", **options),
        sd.attribute_mix(sales, "Revenue", by="Product", **options),
    ):
        for include_rows in (False, True):
            sd.export(result, tmp_path / "where.html", include_rows=include_rows)
            assert ("Xenia" in (tmp_path / "where.html").read_text("utf-8")) == include_rows
        for ending in ("xlsx", "pptx"):
            sd.export(result, tmp_path / f"where.{ending}")


def test_the_commands_json():
    result = sd.attribute_mix(moved(lines(), GERMAN_ONLINE, 0.3), "Revenue", **YEARS)
    report = result._report()
    document = json.loads(json.dumps(report.printout(report).document["where"], allow_nan=False))
    assert [row["segment"] for row in document["segments"]] == [GERMAN_ONLINE]
    assert document["segments"][0]["after"] + document["rest"]["after"] == pytest.approx(
        result.after
    )


def test_a_trail_is_saved_and_stays_with_its_file():
    setup = ChangeSetup(data=Origin("a.csv", "1"), method="records", trail=(("Country", "Spain"),))
    assert ChangeSetup.from_document(setup.to_document() | {"version": 3}).trail == setup.trail
    assert setup.with_data(Origin("a.csv", "1")).trail == setup.trail
    assert setup.with_data(Origin("b.csv", "2")).trail == ()
