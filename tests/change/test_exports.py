"""Habits of the files that shops and ledgers export. All the tables are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.change.columns.margin import margin_columns
from shapdash.analyses.change.table import change_table
from shapdash.tables.table import Table
from tests.change.test_columns import OFF, S, levels, question, table, totals

DAYS = pd.Series(pd.date_range("2024-01-01", "2025-05-31"))


@pytest.mark.parametrize(
    "columns",
    [
        {"Vlr Unit": S.p, "Qtde Vendida": S.q},
        {"Valor Unitário": S.p, "Quantidade": S.q},
        {"Quantità": S.q, "Prezzo": S.p},
        {"Quantity": S.q, "UnitAmount": S.p},
        {"Revenus prévus": S.gross * 1.1, "Revenu": S.gross, "Prix unitaire": S.p + S.noise},
    ],
)
def test_revenue_is_found_under_more_headers(columns):
    assert levels(sd.attribute_mix(table(columns))) == totals(S.gross)


@pytest.mark.parametrize(("header", "cost"), [("COGS", -0.6 * S.gross), ("Cost", -0.6 * S.p)])
def test_a_cost_and_a_discount_with_minus_signs_are_offered_and_read(header, cost):
    data = table({"Qty": S.q, "Sales": S.net, "Discount": -OFF, header: cost})
    found = margin_columns(sd.attribute_mix(data).resolved.setup, change_table(Table.of(data)))
    assert (found.cost, found.discount) == ((header,), ("Discount",))
    result = sd.attribute_mix(data, cost=header, discount="Discount")
    assert levels(result) == totals(S.net - 0.6 * S.gross)
    assert result.table.loc["Rate", "shapley"] == pytest.approx(0, abs=0.01)


def test_a_cost_that_ignores_the_quantity_is_a_units_however_prices_scatter():
    units, prices = 100 + 20 * S.q, S.p * S.noise
    data = table({"Units": units, "Sales": units * prices, "Cost": 0.9 * S.p})
    assert levels(sd.attribute_mix(data, cost="Cost")) == totals(units * (prices - 0.9 * S.p))


def test_a_negative_discount_is_taken_off_a_price():
    data = table({"Qty": S.q, "Price": S.p, "Discount amount": -OFF})
    assert levels(sd.attribute_mix(data)) == totals(S.net)


@pytest.mark.parametrize("header", ["Unnamed: 0", "Lp."])
def test_a_row_number_is_no_amount(header):
    data = table({header: np.random.default_rng(0).permutation(260)[:240]})
    with pytest.raises(sd.InputError, match="Choose the amount"):
        sd.attribute_mix(data)
    assert levels(sd.attribute_mix(data.assign(Kwota=S.net))) == totals(S.net)


@pytest.mark.parametrize(
    "headers",
    [
        ("ProcuredDate", "OrderDate"),
        ("Due Date", "Posted"),
        ("Lieferdatum", "Belegdatum"),
        ("Customer since", "Date"),
    ],
)
def test_the_date_of_the_sale_is_preferred(headers):
    other, sold = headers
    data = pd.DataFrame({other: DAYS + pd.Timedelta(days=30), sold: DAYS, "Sales": 2.5})
    assert sd.attribute_mix(data).resolved.setup.period == sold


@pytest.mark.parametrize("headers", [("MONTH_ID", "YEAR_ID"), ("Month Number", "Year")])
def test_dates_whose_day_and_month_were_swapped_give_way_to_the_months(headers):
    month, year = headers
    data = pd.DataFrame({"Date": DAYS, month: DAYS.dt.month, year: DAYS.dt.year, "Sales": 2.5})
    assert sd.attribute_mix(data).resolved.setup.period == "Date"
    data["Date"] = [d.replace(month=d.day, day=d.month) if d.day <= 12 else d for d in DAYS]
    result = sd.attribute_mix(data)
    assert levels(result) == (2.5 * 152, 2.5 * 151)
    assert any("day and month swapped" in note for note in result.notes)


@pytest.mark.parametrize(("header", "word"), [("Status", "Cancelled"), ("Estado", "anulada")])
def test_cancelled_orders_are_asked_about_if_they_change_the_finding(header, word):
    is_cancelled = (S.Year == 2025) & (S.noise > 6)
    data = table({"Sales": S.net, header: np.where(is_cancelled, word, "OK")})
    replies = question(data)
    assert levels(sd.attribute_mix(data, **replies["Count them"])) == totals(S.net)
    kept = S.net.mask(is_cancelled, 0)
    assert levels(sd.attribute_mix(data, **replies["Leave them out"])) == totals(kept)
    assert levels(sd.attribute_mix(data, "Sales")) == totals(S.net)
    subscribers = data.rename(columns={header: "Subscription status"})
    assert levels(sd.attribute_mix(subscribers)) == totals(S.net)


@pytest.mark.parametrize(
    "written", [lambda times: times, lambda times: times.astype(str) + " +0400"]
)
def test_a_few_days_of_orders_are_compared_by_day_unless_times_are_named(written):
    times = pd.Series(pd.date_range("2025-03-17", periods=96, freq="h"))
    data = pd.DataFrame({"Created at": written(times), "Sales": times.dt.day + 0.5})
    assert levels(sd.attribute_mix(data)) == (24 * 19.5, 24 * 20.5)
    begun = sd.attribute_mix(data[:-9])
    assert levels(begun) == (24 * 18.5, 24 * 19.5)
    assert "2025-03-20 is left out: it may not be over." in begun.notes
    first, last = data["Created at"].iloc[[1, -1]]
    assert levels(sd.attribute_mix(data, before=first, after=last)) == (17.5, 20.5)


@pytest.mark.parametrize(
    "columns",
    [
        {"Profit for the period": S.net},
        {"end_of_period_stock": 1000 * S.net},
        {"Period": np.resize(["3 months ended June 30", "6 months ended June 30"], len(S))},
    ],
)
def test_the_word_period_does_not_displace_the_years(columns):
    assert levels(sd.attribute_mix(table({"Sales": S.net, **columns}))) == totals(S.net)


def test_a_budget_alone_is_about_its_revenue():
    data = table({"growth_rate": S.d, "budget_revenue": S.gross, "budget_units": S.q})
    assert levels(sd.attribute_mix(data)) == totals(S.gross)


def test_negative_items_are_no_volume():
    data = table({"Revenue": S.gross, "Total Unusual Items": -100 * S.noise})
    assert sd.attribute_mix(data).resolved.setup.volumes == ()


def test_recurring_revenue_is_compared_month_with_month():
    months = pd.date_range("2023-01-01", periods=30, freq="MS")
    data = pd.DataFrame({"month": months, "prev_mrr": range(100, 130), "mrr": range(101, 131)})
    assert levels(sd.attribute_mix(data)) == (129, 130)
    bridge = data.set_axis(["month", "starting_mrr", "ending_mrr"], axis=1).assign(new_mrr=1.5)
    assert levels(sd.attribute_mix(bridge)) == (129, 130)


def test_numbered_items_are_shown_by_their_names():
    data = S[["Year"]].assign(Group=pd.factorize(S.country)[0], Sales=S.net, Label=S.country)
    assert sd.attribute_mix(data).resolved.setup.by == ("Label",)


def test_a_sparse_catalogue_is_split_by_the_finest_group_that_recurs():
    numbers = np.repeat(np.random.default_rng(0).integers(0, 2000, 120), 2)
    data = S[["Year"]].assign(SKU=[f"A{n}" for n in numbers], Qty=S.q, Sales=S.q * (5 + numbers))
    data["Category"] = np.array(["Tea", "Coffee"])[numbers % 2]
    data["Product type"] = np.array(list("uvwxyz"))[numbers % 6]
    data["Customer type"] = np.resize(list("abcdefgh"), len(data))
    result = sd.attribute_mix(data)
    assert (result.resolved.setup.by, result.resolved.setup.product) == (("Product type",), ())
    assert any("so the split is by “Product type”" in note for note in result.notes)
    assert "New" in sd.attribute_mix(data, by="SKU").table.index
