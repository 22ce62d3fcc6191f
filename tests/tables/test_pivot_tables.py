"""A pivot table, in each of its layouts, reads as the plain rows that it was made from."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import shapdash as sd

LABELS = ["Year", "Region", "Product"]


def sales(seed=0, share=1.0):
    rng = np.random.default_rng(seed)
    keys = product((2024, 2025), ("North", "South", "West"), ("Cake", "Coffee", "Juice", "Tea"))
    rows = pd.DataFrame(keys, columns=LABELS)
    rows["Units"] = rng.integers(50, 400, len(rows))
    rows["Revenue"] = (rows["Units"] * rng.uniform(2, 5, len(rows))).round(2)
    return rows[(rng.random(len(rows)) < share) | (rows["Product"] == "Tea")].reset_index(drop=True)


def pivot(rows, form, digits=2):
    """Excel's layouts. Only its tabular form has subtotals below their groups, or none."""

    def line(labels, part):
        cells = [labels[-1]] if form == "compact" else [*labels, "", ""][:3]
        return [*cells, part["Units"].sum(), f"{part['Revenue'].sum():.{digits}f}"]

    def lines(part, level):
        for name, group in part.groupby(LABELS[level]):
            own = [*[""] * level, name]
            if level == 2:
                yield line(own, group)
            elif form in ("compact", "outline"):
                yield from (line(own, group), *lines(group, level + 1))
            else:
                first, *rest = lines(group, level + 1)
                yield from ([*own, *first[level + 1 :]], *rest)
                if form == "tabular":
                    yield line([*own[:-1], f"{name} Total"], group)

    header = [*(["Product"] if form == "compact" else LABELS), "Units", "Revenue"]
    table = [header, *lines(rows, 0), line(["Grand Total"], rows)]
    return "\n".join(",".join(map(str, cells)) for cells in table).encode()


def workbook(frame):
    frame.to_excel(file := io.BytesIO())
    return file.getvalue()


@given(
    st.sampled_from(["compact", "outline", "tabular", "plain"]),
    st.integers(0, 10**6),
    st.sampled_from([1, 0.8]),
    st.sampled_from([2, 0]),
)
def test_every_form_gives_the_rows(form, seed, share, digits):
    rows = sales(seed, share)
    found = sd.read_table(pivot(rows, form, digits))
    expected = rows.drop(columns=LABELS[:2]) if form == "compact" else rows
    assert_frame_equal(found, expected, check_dtype=False, atol=0.51 * 10**-digits, rtol=0)
    notes = " ".join(found.attrs["notes"])
    assert (" subtotals of" in notes) == (form != "plain")
    assert ("takes the label above" in notes) == (form != "compact")


@pytest.mark.parametrize("order", [LABELS, ["Region", "Product", "Year"]])
def test_merged_cells(order):
    rows = sales().set_index(order).sort_index()
    assert_frame_equal(sd.read_table(workbook(rows)), rows.reset_index())


def test_both_guesses_can_be_taken_back():
    text = pivot(sales(), "tabular")
    found = sd.read_table(text, fill_down={"region": False})
    assert (found["Region"].count(), found["Year"].count()) == (6, 24)
    assert len(sd.read_table(text, keep_rows=[6, 11])) == 26


def test_a_row_that_is_left_out_still_hands_down_its_labels():
    found = sd.read_table(pivot(sales(), "plain"), skip_rows=[2, 14])
    assert_frame_equal(found, sales().drop([0, 12]).reset_index(drop=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Day,Item,Paid\n2025-01-02,a,1\n,a,2\n,b,4\n2025-01-03,b,1\n,c,9\n", [3, 2]),
        ("Kind,Item,Paid\nHot,a,1\n,b,2\n,c,4\nCold,d,1\n,e,9\n,f,3\n,g,3\n", [3, 4]),
    ],
)
def test_a_ledger_and_a_hierarchy(text, expected):
    assert sd.read_table(text.encode()).iloc[:, 0].value_counts(sort=False).tolist() == expected


def test_weak_evidence_is_a_doubt():
    text = b"Shop,Item,Paid\nQuay,a,1\n,a,2\n,b,4\nMill,b,1\n,c,9\n"
    found = sd.read_table(text)
    assert found["Shop"].count() == 2 and "may name each group" in found.attrs["notes"][0]
    assert sd.read_table(text, fill_down={"Shop": True})["Shop"].count() == 5


@given(st.integers(0, 10**6), st.sampled_from([12, 40, 300]), st.floats(0.1, 0.6))
def test_a_survey_keeps_its_gaps_and_its_rows(seed, rows, gaps):
    rng = np.random.default_rng(seed)
    first = [
        [f"user{number}@example.org" for number in range(rows)],
        rng.choice(["Yes", "No", "Maybe"], rows),
        rng.integers(18, 90, rows),
    ][seed % 3]
    survey = pd.DataFrame({"First": first, "Country": rng.choice([*"ABCDEFGHIJKLMNOP"], rows)})
    survey["First"] = survey["First"].mask(rng.random(rows) < gaps)
    survey = survey.assign(Rating=rng.integers(0, 11, rows), Spend=rng.integers(0, 60, rows))
    found = sd.read_table(survey.to_csv(index=False).encode())
    assert (len(found), found["First"].count()) == (rows, survey["First"].count())


def test_round_numbers_that_add_up_are_kept_unless_the_total_leaves_them_out():
    text = b"Name,Dose\na,100\nb,50\nc,50\nd,50\ne,25\nf,25\n"
    assert len(sd.read_table(text)) == len(sd.read_table(text + b"Total,300")) == 6
    assert sd.read_table(text + b"Grand Total,150")["Name"].tolist() == [*"bcef"]


def test_subtotals_that_only_roughly_add_up_are_a_doubt():
    text = b"Item,Sales\nHot,71\na,31\nb,40\nCold,90\nc,55\nd,30\nGrand Total,161"
    found = sd.read_table(text)
    as_subtotals, as_rows = found.attrs["notes"][-1].doubt.choices
    assert found["Item"].tolist() == [*"abcd"]
    assert sd.read_table(text, **as_subtotals.options)["Item"].tolist() == [*"abcd"]
    assert len(sd.read_table(text, **as_rows.options)) == 6


@pytest.mark.parametrize("column", [[2024] * 4000, [1, 0, 1, 0] * 1000, range(9001, 13001)])
def test_years_flags_and_serial_numbers_are_not_searched_to_the_end(column, monkeypatch):
    searches, search = [], np.nancumsum
    monkeypatch.setattr(np, "nancumsum", lambda values: searches.append(1) or search(values))
    text = pd.DataFrame({"Item": "a", "n": column}).to_csv(index=False).encode()
    assert len(sd.read_table(text)) == 4000 and 0 < len(searches) < 700


def test_hundreds_of_groups():
    groups = np.random.default_rng(0).integers(1, 99, (300, 3))
    lines = (f"Shop {i},{g.sum()}\na,{g[0]}\nb,{g[1]}\nc,{g[2]}\n" for i, g in enumerate(groups))
    found = sd.read_table(("Item,Sales\n" + "".join(lines)).encode())
    assert found["Sales"].tolist() == groups.ravel().tolist()


WIDE = "Tea,5,10,10,30\nCake,4,2,20,12\n"


@pytest.mark.parametrize(
    "header",
    [
        ",Units,,Revenue,\nProduct,2024,2025,2024,2025\n",
        "Product,Units,,Revenue,\n,2024,2025,2024,2025\n",
        ",Units,Units,Revenue,Revenue\nProduct,2024,2025,2024,2025\n",
        ",Column Labels,,,\n,Units,,Revenue,\nProduct,2024,2025,2024,2025\n",
        ",Units,Units,Revenue,Revenue\nYear,2024,2025,2024,2025\nProduct,,,,\n",
    ],
)
def test_years_under_their_measure_are_part_of_the_header(header):
    flat = "Product,Units - 2024,Units - 2025,Revenue - 2024,Revenue - 2025\n"
    assert_frame_equal(
        sd.read_table((header + WIDE).encode()), pd.read_csv(io.StringIO(flat + WIDE))
    )


@pytest.mark.parametrize("swap", [False, True])
def test_a_pivot_table_from_pandas(swap):
    wide = sales().pivot_table(index=LABELS[1:], columns="Year")
    wide = wide.swaplevel(axis=1).sort_index(axis=1) if swap else wide
    expected = wide.set_axis([f"{a} - {b}" for a, b in wide], axis=1).reset_index()
    assert_frame_equal(sd.read_table(workbook(wide)), expected, check_dtype=False)


def test_years_that_are_data_stay_data():
    text = b",Year,Year,Built\na,2024,2025,2024\nb,2019,2020,1999\nc,2001,2001,2001\n"
    assert len(sd.read_table(text)) == 3
