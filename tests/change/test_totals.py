"""A total is known by its arithmetic. All the figures here are made up."""

import json

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.cli import main

YEARS = [2023, 2024]


def items(names, seed=0, years=YEARS, size=1000):
    """A row for each item and a column for each year."""
    rng = np.random.default_rng(seed)
    values = size * rng.lognormal(0, 0.7, (len(names), 1))
    values = values * rng.lognormal(0, 0.2, (len(names), len(years)))
    return pd.DataFrame(values.round(2), pd.Index(list(names), name="Item"), years)


def with_sums(plain, order=None, **groups):
    sums = {name: plain.loc[list(members)].sum() for name, members in groups.items()}
    table = pd.concat([plain, pd.DataFrame(sums).T]).rename_axis("Item")
    return table.loc[list(order)] if order else table


def long(table):
    return table.rename_axis(columns="Year").stack().rename("Sales").reset_index()


def wide(table):
    return table.add_prefix("Sales ").reset_index()


def change(plain):
    return pytest.approx(plain.sum().diff().iloc[-1], abs=1e-6)


def question(data, **options):
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data, **options)
    return raised.value


PLAIN = items("abcdefg")
GROUPS = {"X": "abc", "Y": "de", "Z": "fg"}


@pytest.mark.parametrize("shape", [long, wide])
@pytest.mark.parametrize(
    "table",
    [
        with_sums(PLAIN, "abcWdefg", W="abcdefg"),
        with_sums(PLAIN, "VabcWdefg", W="abcdefg", V="abcdefg"),
        with_sums(PLAIN, "abcXdeYfg", X="abc", Y="de"),
        with_sums(PLAIN, "XabcYdeZfg", **GROUPS),
        with_sums(PLAIN, "abcXdeYVfgZW", **GROUPS, V="abcde", W="abcdefg"),
        with_sums(PLAIN, "abcXdefYgZ", X="abc", Y="def", Z="g"),
        with_sums(PLAIN, "aXbcYdWefg", X="adf", Y="afg", W="abcdefg"),
    ],
    ids=["all", "twice", "after", "before", "nested", "group of one", "overlapping"],
)
def test_sums_with_no_telling_name_are_left_out(table, shape):
    found = sd.attribute_mix(shape(table))
    assert found.change == change(PLAIN)
    assert list(found.by_item.index) == list(PLAIN.index)
    keep = next(note for note in found.notes if note.column == "Item").choices[0]
    assert sd.attribute_mix(shape(table), **keep.options).change == change(table)


def test_rounded_figures_need_not_add_up_exactly():
    table = with_sums(items("abcdefg", 3, size=50_000), "abcXdeYfgZ", **GROUPS).round()
    assert any((table.loc[list(parts)].sum() != table.loc[n]).any() for n, parts in GROUPS.items())
    assert sd.attribute_mix(long(table)).change == change(table.loc[list("abcdefg")])


def test_many_periods_show_large_groups_in_any_order():
    plain = items([f"c{n}" for n in range(40)], years=range(1980, 2025))
    table = with_sums(plain, North=plain.index[::3], Rich=plain.index[5::2]).sample(
        frac=1, random_state=0
    )
    assert sd.attribute_mix(long(table)).change == change(plain)


@pytest.mark.parametrize("labels", [("M", "F", "T"), ("Männer", "Frauen", "Insgesamt"), (1, 2, 9)])
def test_totals_in_two_columns_of_which_one_is_not_the_items(labels):
    men, women = (with_sums(items("abcd", seed), Nation="abcd") for seed in (1, 2))
    tables = zip(labels, (men, women, men + women), strict=True)
    data = pd.concat([long(table).assign(Sex=label) for label, table in tables])
    assert sd.attribute_mix(data, "Sales", by="Item").change == change((men + women).drop("Nation"))


def test_a_total_with_no_label_and_one_among_the_periods():
    data = long(with_sums(PLAIN, W="abcdefg")).replace({"W": None})
    assert sd.attribute_mix(data).change == change(PLAIN)
    months = PLAIN.set_axis(["Jan", "Feb"], axis=1).assign(Total=PLAIN.sum(axis=1))
    assert sd.attribute_mix(long(months).rename(columns={"Year": "Month"})).change == change(PLAIN)


def test_a_formula_goes_without_the_total_too():
    data = long(with_sums(PLAIN, W="abcdefg")).assign(Margin=0.5)
    assert sd.attribute_change(data, "Sales * Margin").change == change(PLAIN / 2)


def test_a_total_stays_one_when_the_filter_takes_a_part_away():
    data = long(with_sums(PLAIN, W="abcdefg"))
    found = sd.attribute_mix(data, without={"Item": ["a"]})
    assert found.change == change(PLAIN.drop("a"))
    keep = next(note for note in found.notes if note.column == "Item").choices[0]
    kept = sd.attribute_mix(data, without={"Item": ["a"]}, **keep.options)
    assert "W" in kept.by_item.index
    assert sd.attribute_mix(data, without={"Item": list("abcdefg")}).change == change(PLAIN)


def test_round_sums_are_asked_about_and_each_reply_closes_the_question():
    budget = pd.DataFrame(
        {
            "Item": ["Pay", "Pensions", "Staff", "Rent", "Power", "Premises", "Travel"],
            "Budget": [500, 100, 600, 200, 50, 250, 80],
            "Actual": [560, 110, 670, 205, 65, 270, 70],
        }
    )
    choices = question(budget).choices
    assert choices[0].options == {"without": {"Item": ["Staff", "Premises"]}}
    assert [sd.attribute_mix(budget, **c.options).change for c in choices] == [80, 170]


@pytest.mark.parametrize("name", ["World", "Welt", "Total", "All countries"])
def test_a_whole_beside_overlapping_groups_is_never_added_to_them(name):
    plain = items([f"c{n}" for n in range(60)])
    groups = {f"g{n}": plain.index[n :: 2 + n] for n in range(5)}
    table = with_sums(plain, **groups, **{name: plain.index})
    table.iloc[60:] *= np.random.default_rng(0).uniform(1, 1.02, (6, 2))
    data = long(table.sort_index()).assign(Code=lambda rows: rows["Item"].str.upper() + "_")
    asked = question(data)
    assert len(str(asked)) < 1_000 and asked.choices[0].label == f"Only {name}"
    found = [sd.attribute_mix(data, **choice.options).change for choice in asked.choices]
    assert found == [change(table.loc[[name]]), change(plain)]
    assert question(data, has_totals={"Item": True}).text == asked.text


def test_a_total_row_among_averages_is_asked_about():
    rows = {"Year": np.repeat(YEARS, 3), "Region": ["N", "Total", "S"] * 2}
    data = pd.DataFrame(rows | {"Score": [6.0, 6.2, 8.0, 7.0, 7.1, 7.5]})
    assert sd.attribute_mix(data, **question(data).choices[0].options).change == 0.25


@pytest.mark.parametrize("name", ["Total Garden Supplies", "All Stars", "Total", "World"])
def test_a_name_alone_makes_no_total_among_records(name):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {
            "Year": rng.choice(YEARS, 400),
            "Item": rng.choice([name, "b", "c", "d"], 400, p=[0.7, 0.1, 0.1, 0.1]),
            "Sales": rng.uniform(5, 50, 400).round(2),
        }
    )
    assert sd.attribute_mix(data).change == change(data.pivot_table("Sales", "Item", "Year", "sum"))


def test_one_item_that_is_half_of_the_sales_is_no_total():
    for seed in range(40):
        table = items("abcdefgh"[: 3 + seed % 6], seed, years=range(2023 - seed % 3 * 5, 2025))
        noise = np.random.default_rng(seed).normal(1, 0.03, table.shape[1])
        table.loc["a"] = (
            (table.drop("a").sum() * noise).round(2) * table.loc["a"] / table.loc["a"].mean()
        )
        assert sd.attribute_mix(long(table)).change == change(table)


def test_thousands_of_subtotals_make_a_short_note():
    values = items(range(30_000)).to_numpy().reshape(-1, 6, 2).copy()
    values[:, 5] = values[:, :5].sum(axis=1)
    table = pd.DataFrame(values.reshape(-1, 2), columns=YEARS).rename(index="i{}".format)
    found = sd.attribute_mix(long(table.rename_axis("Item")))
    assert found.change == pytest.approx(np.diff(values[:, 5].sum(axis=0))[0])
    assert len(" ".join(found.notes)) < 400


def test_rows_that_the_reader_was_told_to_keep_stay(tmp_path, capsys):
    table = with_sums(PLAIN, "abcXdeYfg", X="abc", Y="de")
    wide(table).to_csv(tmp_path / "sales.csv", index=False)
    main(["change", str(tmp_path / "sales.csv"), "--keep-rows", "5,8", "--format", "json"])
    printed = json.loads(capsys.readouterr().out)
    assert printed["after"] - printed["before"] == change(table)


def test_items_that_share_a_price_do_not_add_up_by_chance():
    for seed in range(25):
        rng = np.random.default_rng(seed)
        data = long(items([f"p{n}" for n in range(50)], seed, size=15)).round()
        prices = np.repeat(rng.choice([2, 5, 9.99, 20], 50), 2)
        data = data.assign(Units=data["Sales"], Sales=data["Sales"] * prices)
        assert len(sd.attribute_mix(data).by_item) == 50


@pytest.mark.parametrize("states", [50, 400])
def test_a_total_of_all_but_one_small_item_is_not_lost_to_a_rough_sum(states):
    plain = items([f"s{n}" for n in range(states)], years=range(2001, 2025), size=1e6).round()
    plain.loc["s7"] = (plain.sum() * np.linspace(0.008, 0.012, 24)).round()
    table = with_sums(plain, Nation=plain.index.drop("s7")).sample(frac=1, random_state=0)
    table.loc["s7", :2010] = np.nan
    assert sd.attribute_mix(long(table)).change == change(plain)


def test_totals_that_the_user_speaks_of_and_that_are_not_found():
    table = with_sums(PLAIN, W="abcde")
    table.loc["W"] *= [1.2, 1.3]
    choices = question(long(table), has_totals={"Item": True}).choices
    found = [sd.attribute_mix(long(table), **choice.options).change for choice in choices]
    assert found == [change(table), change(PLAIN), change(table.loc[["W"]])]
    notes = sd.attribute_mix(long(items(range(40))), by="Item", has_totals={"Item": True}).notes
    assert any("none is left out" in note for note in notes)


def countries_and_groups(whole):
    """Groups of many countries, of which only those that are made of groups can be proven."""
    plain = items([f"c{n}" for n in range(240)], years=range(2019, 2025), size=1e6).round()
    names = plain.index
    groups = {"A": names[:60], "B": names[60:170], "AB": names[:170], "C": names[170:200]}
    groups |= {"ABC": names[:200], "D": names[::3], "E": names[5::2], whole: names}
    return with_sums(plain, **groups).sample(frac=1, random_state=1)


@pytest.mark.parametrize("whole", ["WLD", "X01"])
def test_overlapping_groups_under_codes_are_asked_about(whole):
    table = countries_and_groups(whole)
    first = question(wide(table)).choices[0]
    assert sd.attribute_mix(wide(table), **first.options).change == change(table.loc[[whole]])


def test_no_reply_and_no_option_adds_up_groups_that_overlap_within_the_world():
    table = countries_and_groups("World")
    for choice in question(long(table), has_totals={"Item": True}).choices:
        assert sd.attribute_mix(long(table), **choice.options).change == change(
            table.loc[["World"]]
        )


def test_a_few_former_unions_among_countries_raise_no_question():
    plain = items([f"c{n}" for n in range(100)], years=range(2015, 2025), size=1e6).round()
    plain.loc["c0"] *= 50
    table = with_sums(plain, U=["c3", "c40"], V=["c9", "c70"]).sample(frac=1, random_state=0)
    assert sd.attribute_mix(long(table)).change == change(plain)


def test_a_period_with_nothing_but_its_total_is_asked_about():
    table = with_sums(items("abcdefg", years=range(2010, 2025)), Total="abcdefg")
    data = long(table).query("Year < 2024 or Item == 'Total'")
    first = question(data).choices[0]
    assert sd.attribute_mix(data, **first.options).change == change(table.loc[["Total"]])


def test_a_remark_on_the_last_periods_is_no_total():
    plain = items("abcdefg", years=range(1960, 2025))
    data = long(plain).assign(Remark=lambda rows: rows["Item"].map({"a": "x", "b": "y"}))
    data.loc[data["Year"] > 2022, "Remark"] = "projected"
    assert sd.attribute_mix(data).change == change(plain)


def test_a_reply_keeps_only_the_countries():
    countries = items([f"Land {place}" for place in range(30)])
    groups = {"World": countries.index, "Europe": countries.index[:12]}
    groups |= {"High income": countries.index[5::2], "South Asia": countries.index[14:25]}
    table = with_sums(countries, **groups).sort_index()
    table.loc[list(groups)] *= 1.01  # they hold places that have no row
    replies = {choice.label: choice.options for choice in question(long(table)).choices}
    assert sd.attribute_mix(long(table), **replies["Only the countries"]).change == change(
        countries
    )


@pytest.mark.parametrize("name", ["TotalUS", "Total U.S.", "UK total"])
def test_a_national_total_beside_overlapping_regions_and_towns_is_asked_about(name):
    table = items([f"Place {number}" for number in range(30)])
    table.loc[name] = (table.sum() * 0.55).round(2)
    with pytest.raises(sd.Question, match="some of them overlap") as asked:
        sd.attribute_mix(table.reset_index())
    found = sd.attribute_mix(table.reset_index(), **asked.value.choices[0].options)
    assert [found.before, found.after] == pytest.approx(table.loc[name].tolist())
