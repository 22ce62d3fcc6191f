"""The columns that are found by their arithmetic. All the tables are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd
from shapdash.analyses.change.columns.guess import with_columns_chosen
from shapdash.analyses.change.columns.margin import MarginColumns, margin_columns
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import change_table
from shapdash.tables.table import Table

PRICES = {"Mug": 6.5, "Kettle": 40.0, "Tray": 15.25, "Grinder": 80.0, "Scale": 24.9}


def sales(rows=240):
    """Lines over two years, whose list prices never change."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"Year": np.repeat([2024, 2025], rows // 2)})
    data["Product"] = rng.choice(list(PRICES), rows)
    data["q"] = rng.integers(1, 10, rows)
    data["p"] = data["Product"].map(PRICES)
    data["d"] = rng.choice([0, 0, 0.05, 0.1, 0.25], rows)
    data["gross"] = data["q"] * data["p"]
    data["net"] = (data["gross"] * (1 - data["d"])).round(2)
    data["country"] = rng.choice(["Chile", "Japan", "Kenya"], rows)
    data["noise"] = rng.integers(1, 9, rows)
    return data


S = sales()
OFF = S["gross"] - S["net"]


def table(columns):
    return pd.DataFrame({"Year": S["Year"], "Product": S["Product"], **columns})


def totals(values):
    return pytest.approx(tuple(values.groupby(S["Year"]).sum()), rel=1e-4)


def levels(result):
    return result.before, result.after


def question(data, **options):
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data, **options)
    return {choice.label: choice.options for choice in raised.value.choices}


@pytest.mark.parametrize(
    ("columns", "revenue"),
    [
        ({"Qty": S.q, "Unit Price": S.p, "Disc": S.d, "Total Price": S.net}, S.net),
        ({"Qty": S.q, "Rate": S.p, "Price": S.gross}, S.gross),
        ({"Qty": S.q, "Price": S.gross}, S.gross),
        ({"Menge": S.q, "Einzelpreis": S.p, "Rabatt": 100 * S.d, "Gesamtpreis": S.net}, S.net),
        ({"PRECIOUNITARIO": S.p, "CANTIDAD": S.q, "Descuento": OFF, "Neto": S.net}, S.net),
        ({"ilość": S.q, "cena": S.p, "upust": S.d, "wartość": S.net, "waga": S.noise}, S.net),
        ({"Amount": S.q, "Price": S.p, "Sum": S.gross}, S.gross),
        ({"Sales": S.q, "Price": S.p, "Revenue": S.gross}, S.gross),
        ({"Units": S.q, "Rate": S.d + 1, "Bonus": S.q * (S.d + 1), "Sales": S.net}, S.net),
        ({"Amount": S.net, "Boxes shipped": S.q}, S.net),
        ({"Sales Rep ID": S.noise, "Units": S.q, "Line Total": S.net}, S.net),
        ({"Sales Region": S.noise, "Units": S.q, "Amount": S.net}, S.net),
        ({"Sales Tax": S.net * 0.2, "Units": S.q, "Revenue incl. 20% VAT": S.net}, S.net),
        ({"Cost of Sales": S.net / 2, "Sales Qty": S.q, "Sales": S.net}, S.net),
        ({"Qty": S.q, "Gross Sales": S.gross, "Discounts": -OFF, "Net Sales": S.net}, S.net),
        ({"Qty": S.q, "Price": S.p, "Subtotal": S.gross, "Discount": OFF, "Total": S.net}, S.net),
        ({"Qty": S.q, "Price": S.p, "Total": S.gross * 1.19, "Amount": S.gross}, S.gross),
        (
            {"Qty": S.q, "Price": S.p, "Freight": S.noise, "Paid": S.gross + S.noise},
            S.gross + S.noise,
        ),
        ({"Units in stock": S.noise, "Qty": S.q, "Cost": S.net / 2, "Price": S.p}, S.gross),
        ({"Qty": S.q, "Cost Price": S.p / 2, "Price": S.p, "Refunded Amount": S.noise}, S.gross),
        ({"Qty": S.q, "Unit Cost": S.p / 2, "Total Cost": S.gross / 2, "Price": S.p}, S.gross),
        ({"QUANTITYORDERED": S.q, "PRICEEACH": S.p, "ORDERLINENUMBER": S.noise}, S.gross),
        ({"Qty": S.q, "UnitPrice": S.p, "Discount": S.d}, S.net),
        ({"Qty": S.q, "UnitPrice": S.p, "Discount %": 100 * S.d}, S.net),
        ({"Qty": S.q, "UnitPrice": S.p, "Discount Amount": OFF}, S.net),
        ({"Qty": S.q, "Price": S.p * (1 - S.d), "Discount": S.d}, S.net),
        ({"Qty": S.q, "Price": S.p, "Discount": S.d, "Net Price": S.p * (1 - S.d)}, S.net),
    ],
    ids=lambda value: ", ".join(value) if isinstance(value, dict) else "",
)
def test_revenue_and_its_volume_are_found(columns, revenue):
    found = sd.attribute_mix(table(columns))
    assert levels(found) == totals(revenue)
    assert columns[found.resolved.setup.volumes[0]].equals(S.q)


def test_two_prices_are_asked_about():
    data = table({"Qty": S.q, "List Price": S.p, "Paid Price": S.p * (1 - S.d)})
    replies = question(data)
    assert list(replies) == ["Paid Price", "List Price"]
    assert levels(sd.attribute_mix(data, **replies["Paid Price"])) == totals(S.net)
    assert levels(sd.attribute_mix(data, **replies["List Price"])) == totals(S.gross)


def test_two_kinds_of_sales_are_asked_about_unless_one_sums_the_others():
    data = table({"Online sales": S.net, "Shop sales": S.gross * S.noise})
    assert list(question(data)) == ["Online sales", "Shop sales"]
    data["Our sales"] = data["Online sales"] + data["Shop sales"]
    assert sd.attribute_mix(data).columns == ("Our sales",)


@pytest.mark.parametrize(
    "columns",
    [{"Extended price": S.gross, "Sales": S.net}, {"Value": S.noise * 1000}],
    ids=", ".join,
)
def test_an_amount_that_the_price_does_not_explain_is_asked_about(columns):
    assert len(question(table({"Qty": S.q, "Price": S.p, **columns}))) == 2


def test_an_amount_that_may_be_a_quantity_or_a_price_is_asked_about():
    data = table({"Amount": S.q, "Price": S.p})
    assert levels(sd.attribute_mix(data, **question(data)["A quantity"])) == totals(S.gross)
    data = table({"Amount": S.p, "Quantity": S.q})
    assert levels(sd.attribute_mix(data, **question(data)["One unit"])) == totals(S.gross)


def test_a_discount_that_may_be_money_or_per_cent_is_asked_about():
    data = table({"Qty": S.q, "Price": S.p * 10, "Discount": 100 * S.d})
    percent, money = question(data).values()
    assert levels(sd.attribute_mix(data, **percent)) == totals(10 * S.net)
    assert levels(sd.attribute_mix(data, **money)) == totals(10 * S.gross - 100 * S.d)


def test_an_id_is_not_taken_even_if_there_is_nothing_else():
    with pytest.raises(sd.InputError, match="Choose the amount"):
        sd.attribute_mix(table({"Postcode": 1000 + S.noise}))


ORDERS = pd.Series(np.arange(len(S)) // 3)
ORDER_TOTALS = S["gross"].groupby(ORDERS).transform("sum") + 4.95


@pytest.mark.parametrize("lines", [{"Price": S.p}, {"Line amount": S.gross}])
@pytest.mark.parametrize("layout", ["once", "repeated", "shuffled"])
def test_an_orders_total_is_passed_over(lines, layout):
    total = ORDER_TOTALS.mask(ORDERS.duplicated()) if layout == "once" else ORDER_TOTALS
    data = table({"Invoice No": ORDERS, "Sales": total, "Qty": S.q, **lines})
    data = data.sample(frac=1, random_state=0) if layout == "shuffled" else data
    assert levels(sd.attribute_mix(data)) == totals(S.gross)


@pytest.mark.parametrize(
    ("rate", "weights"),
    [
        ("Seconds per session", "Sessions"),
        ("Average session duration", "Sessions"),
        ("Revenue per user", "Total users"),
        ("Minutes per ticket", "Tickets"),
    ],
)
def test_a_ratio_is_weighted_by_what_it_is_per(rate, weights):
    counts = {"Total users": S.noise * 7, "Sessions": S.q * 50, "Tickets": S.q + S.noise}
    found = sd.attribute_mix(table({**counts, rate: S.net}))
    sums = pd.DataFrame({"a": S.net * counts[weights], "w": counts[weights]}).groupby(S.Year).sum()
    assert levels(found) == pytest.approx(tuple(sums["a"] / sums["w"]))


def test_the_weights_of_a_rate_that_names_none_are_asked_about():
    data = table({"Users": S.noise**3, "Sessions": S.q * 50, "Bounce rate": S.d + S.noise / 20})
    replies = question(data)
    assert sd.attribute_mix(data, **replies["Sessions"]).columns == ("Bounce rate", "Sessions")


FACTOR = S["country"].map({"Chile": 1, "Japan": 1.3, "Kenya": 0.95})
LARGE = np.where(S["noise"] > 4, 1.25, 1)


@pytest.mark.parametrize(
    ("columns", "product"),
    [
        ({"Country": S.country, "Sales": S.gross}, {"Product"}),
        ({"Country": S.country, "Sales": S.gross * FACTOR}, {"Product", "Country"}),
        (
            {"Land": S.country, "Größe": LARGE.astype(str), "Sales": S.gross * FACTOR * LARGE},
            {"Product", "Land", "Größe"},
        ),
        ({"Size": LARGE, "Sales": S.gross * LARGE}, {"Product", "Size"}),
        ({"Product category": S.p.gt(20).map(str), "Sales": S.gross}, {"Product"}),
    ],
)
def test_prices_that_never_changed_have_no_effect(columns, product):
    data = table({"Order ID": ORDERS, "Qty": S.q, **columns}).iloc[:, ::-1]
    data["Order kind"] = "usual"
    for found in (sd.attribute_mix(data), sd.attribute_mix(data, "Sales", "Qty", by="Order kind")):
        assert set(found.resolved.setup.product) == product
        assert found.table["shapley"]["Rate"] == pytest.approx(0, abs=1e-6)


def test_a_product_is_found_under_any_header_and_is_the_default_item():
    data = table({"Country": S.country, "Qty": S.q, "Sales": S.gross}).iloc[:, ::-1]
    setup = sd.attribute_mix(data.rename(columns={"Product": "Ware"})).resolved.setup
    assert setup.product == setup.by == ("Ware",)


def test_neither_customers_nor_the_time_belong_to_the_product():
    rise = np.where(S.Year == 2025, 1.1, 1)
    data = table({"Customer": S.country, "Tariff": rise.astype(str), "Qty": S.q})
    data["Tariff"] = "T" + data["Tariff"]
    for amounts in (S.gross * rise, S.gross * FACTOR):
        assert sd.attribute_mix(data.assign(Sales=amounts)).resolved.setup.product == ("Product",)


def test_the_product_is_found_among_thousands_in_a_large_table():
    rng = np.random.default_rng(1)
    sku, shop = rng.integers(0, 5_000, 200_000), rng.integers(0, 4, 200_000)
    data = pd.DataFrame({"Year": np.repeat([2024, 2025], 100_000), "SKU": sku + 10_000})
    data["Product name"] = "Thing " + pd.Series(sku).astype(str)
    data["Shop"], data["Qty"] = np.array(list("abcd"))[shop], rng.integers(1, 9, 200_000)
    data["Revenue"] = data["Qty"] * (5 + sku % 97) * (1 + shop / 10)
    setup = sd.attribute_mix(data).resolved.setup
    assert (setup.product, setup.by) == (("SKU", "Shop"), ("Product name",))


def test_a_currency_belongs_to_the_product_if_there_is_an_exchange_rate():
    data = table({"Market": S.country, "Qty": S.q, "Sales": S.gross, "FX": FACTOR})
    found = sd.attribute_mix(data, "Sales", "Qty", exchange_rate="FX")
    assert found.resolved.setup.product == ("Product", "Market")
    assert found.table["shapley"]["Exchange rate"] == pytest.approx(0, abs=1e-6)


def offered(data):
    whole = change_table(Table.of(data))
    return margin_columns(with_columns_chosen(ChangeSetup(), whole), whole)


COST = S["gross"] * (0.5 + S["noise"] / 100)


@pytest.mark.parametrize(
    ("columns", "taken"),
    [
        ({"Cost": COST}, "Cost"),
        ({"Cost": COST / S.q}, "Cost"),
        ({"Unit cost": COST}, "Unit cost"),
        ({"Einkaufspreis": COST / S.q, "Shipping cost": S.noise}, "Einkaufspreis"),
        ({"Margin": 100 * (1 - COST / S.net), "Profit": S.net - COST}, "Profit"),
        ({"Buying price": S.noise, "COGS": COST, "Profit": S.net - COST}, "COGS"),
    ],
)
def test_a_cost_is_found_and_read(columns, taken):
    data = table({"Qty": S.q, "Sales": S.net, **columns})
    assert offered(data).cost == (taken,)
    assert levels(sd.attribute_mix(data, "Sales", "Qty", cost=taken)) == totals(S.net - COST)


@pytest.mark.parametrize("discount", [S.d, 100 * S.d, OFF, OFF / S.q])
@pytest.mark.parametrize("other", [{}, {"Price": S.p}])
def test_a_discount_is_read_by_its_arithmetic(discount, other):
    data = table({"Qty": S.q, "Sales": S.net, "Discount": discount, **other})
    found = sd.attribute_mix(data, "Sales", "Qty", discount="Discount")
    assert levels(found) == totals(S.net)
    assert found.table["shapley"]["Rate"] == pytest.approx(0, abs=0.5)


def test_a_discount_is_taken_off_an_amount_that_comes_before_it():
    data = table({"Qty": S.q, "Sales": S.gross, "Discount": S.d})
    assert levels(sd.attribute_mix(data, "Sales", "Qty", discount="Discount")) == totals(S.net)


def test_a_small_table_has_its_cost_and_discount_for_the_line():
    data = pd.DataFrame({"Year": [1, 2], "Sales": [100, 120], "Qty": [10, 12]})
    data = data.assign(Cost=[60, 60], Discount=[5, 20])
    found = sd.attribute_mix(data, "Sales", "Qty", cost="Cost", discount="Discount")
    setup = found.resolved.setup
    assert (setup.cost_is, setup.discount_is, setup.before_discount) == ("line", "line", False)


def test_margin_columns_side_by_side():
    measures = {"Units": [5, 8], "Sales": [50, 90], "Cost": [30, 50], "Discount": [2, 3]}
    data = pd.DataFrame({f"{m} {y}": v for m, v in measures.items() for y in (2024, 2025)})
    assert offered(data.assign(Item=["a", "b"])) == MarginColumns(
        ("Cost 2024", "Cost 2025"), ("Discount 2024", "Discount 2025")
    )


def countries(**columns):
    values = np.random.default_rng(2).uniform(55, 85, 60).round(1)
    data = pd.DataFrame({"Country": [f"c{n}" for n in range(30)] * 2})
    data["Year"] = np.repeat([2010, 2020], 30)
    return data.assign(**{n: values if v is None else v for n, v in columns.items()}), values


@pytest.mark.parametrize(
    "columns",
    [
        {"lifeExp": None},
        {"Temperatur": None},
        {"Sales growth": None},
        {"CO2 per capita": None},
        {"Indicator": "Life expectancy at birth, total (years)", "Value": None},
    ],
    ids=", ".join,
)
def test_a_figure_that_is_no_sum_is_averaged(columns):
    data, values = countries(**columns)
    assert levels(sd.attribute_mix(data)) == pytest.approx((values[:30].mean(), values[30:].mean()))


def test_a_nameless_figure_that_looks_like_a_rate_is_asked_about():
    data, values = countries(Value=None)
    found = sd.attribute_mix(data, **question(data)["Average them"])
    assert found.after == pytest.approx(values[30:].mean())


def test_products_that_are_numbered_like_the_rows_are_items():
    data = pd.DataFrame({"Product ID": range(1, 7), "Sales 2024": 5.5, "Sales 2025": 7.5})
    assert sd.attribute_mix(data).by_item.index.name == "Product ID"


def test_people_are_the_items_only_if_nothing_else_is():
    data = table({"Created by": S.country, "Sales": S.net}).rename(columns={"Product": "Area"})
    assert sd.attribute_mix(data.iloc[:, ::-1]).by_item.index.name == "Area"
    assert sd.attribute_mix(data.drop(columns="Area")).by_item.index.name == "Created by"


def test_a_period_that_is_no_column_side_by_side_is_refused():
    data = pd.DataFrame({"Item": ["a", "b"], "Budget": [3, 4], "Actual": [4, 9]})
    with pytest.raises(sd.InputError, match="no column “2022”"):
        sd.attribute_mix(data, before="2022")


def test_a_formula_on_sales_lines_goes_by_the_product():
    data = table({"Order ID": ORDERS, "Country": S.country, "Qty": S.q, "Price": S.p})
    found = sd.attribute_change(data.iloc[:, ::-1], "Qty * Price")
    assert found.by_item.index.name == "Product" and levels(found) == totals(S.gross)
