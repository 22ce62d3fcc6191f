"""Lines that lack a number, and amounts in several currencies. The figures are made up."""

import numpy as np
import pandas as pd
import pytest

import shapdash as sd

RATES = """Year,Product,Currency,K,Units,Revenue
2024,Tea,EUR,1,10,100
2024,Jam,JPY,{},10,16000
2025,Tea,EUR,1,10,110
2025,Jam,JPY,{},10,20000
"""


def read(text):
    return sd.read_table(text.encode())


def replies(data, function=sd.attribute_mix, **options):
    with pytest.raises(sd.Question) as raised:
        function(data, **options)
    return [function(data, **options | choice.options) for choice in raised.value.choices]


def sales(*empty):
    data = pd.DataFrame({"Year": [2024] * 4 + [2025] * 4, "Product": ["Tea", "Jam"] * 4})
    data = data.assign(Units=[1, 2, 3, 4] * 2, Price=[5.0, 8.0] * 2 + [6.0, 8.0] * 2)
    data = data.eval("Revenue = Units * Price").eval("Cost = Units * 2.0")
    data.loc[6, list(empty)] = np.nan
    return data


def test_an_empty_amount_is_asked_about():
    data = sales("Revenue").drop(columns=["Price", "Cost"])
    left_out, estimated, zero = replies(data)
    assert left_out.after == zero.after == data["Revenue"][4:].sum()
    assert estimated.table["shapley"].to_dict() == pytest.approx({"Volume": 0, "Mix": 0, "Rate": 4})
    assert zero.table.loc["Volume", "shapley"] == pytest.approx(0)


def test_naming_the_amount_does_not_say_what_its_empty_cells_mean():
    left_out, estimated, _ = replies(sales("Revenue"), amount="Revenue", volume="Units")
    assert left_out.after == 54 and estimated.table["shapley"]["Volume"] == pytest.approx(0)


def test_an_empty_cost_is_estimated_from_the_unit_cost():
    _, estimated, zero = replies(sales("Cost"), amount="Revenue", volume="Units", cost="Cost")
    assert (estimated.after, zero.after) == pytest.approx((52, 58))


def test_an_empty_factor_among_sales_lines():
    found = replies(sales("Price"), sd.attribute_change, formula="Units * Price", by="Product")
    assert [split.after for split in found] == pytest.approx([54, 72, 54])


def test_an_unreadable_amount_is_no_lost_item():
    data = read('Name,2024,2025\nA,125,162\nB,920,"101,2000.00"\nC,51,62\nD,350,490\nE,15,12\n')
    assert "Lost" not in replies(data)[1].table.index


@pytest.mark.parametrize("rates", [(1 / 160, 1 / 162.5), (160, 162.5)])
def test_the_first_reply_converts_the_right_way_round(rates):
    converted = replies(read(RATES.format(*rates)))[0]
    assert (converted.before, converted.after) == pytest.approx((200, 110 + 20000 / 162.5))


def test_a_named_rate_is_only_questioned_if_it_is_plainly_upside_down():
    assert sd.attribute_mix(read(RATES.format(0.01, 0.01)), exchange_rate="K").before == 260
    divided, multiplied = replies(read(RATES.format(100, 100)), exchange_rate="K")
    assert (divided.before, multiplied.before) == (260, 1_600_100)


def test_an_empty_rate_may_need_no_converting():
    data = read(RATES.format(0.01, 0.01).replace("EUR,1,", "EUR,,"))
    assert replies(data, exchange_rate="K")[-1].before == 260


def test_signs_in_the_cells_are_converted_by_a_rate():
    data = read("Year,Item,FX,Sales\n2024,A,1,€10\n2024,B,.01,¥900\n2025,A,1,€11\n2025,B,.02,¥800")
    assert sd.attribute_mix(data, exchange_rate="FX").after == 27
    with pytest.raises(sd.Question) as raised:
        sd.attribute_mix(data)
    assert ["FX"] in [choice.options.get("exchange_rate") for choice in raised.value.choices]


@pytest.mark.parametrize(
    "text",
    [
        "Product,2024,2025\nA,€1,$2\nB,€3,$5\n",
        "Product,Paid in,2024,2025\nA,Euro,1,2\nB,Japanese yen,300,500\n",
        "Product,Paid in,2024,2025\nA,SEK,1,2\nB,NOK,300,500\n",
        "Product,File,2024,2025\nA,germany_eur,1,2\nB,japan_jpy,300,500\n",
    ],
)
def test_two_currencies_are_never_added_up(text):
    with pytest.raises(sd.Question, match="different currencies"):
        sd.attribute_mix(read(text))
