"""The reader's guesses are settled by the data, or are doubts that each reply closes."""

import pytest
from pandas.testing import assert_frame_equal

import shapdash as sd


def read(text, **options):
    return sd.read_table(text.encode(), **options)


def doubts(frame):
    return [note.doubt for note in frame.attrs["notes"] if note.doubt]


def readings(text):
    """The table under each reply to the one doubt, the first of which is in effect."""
    frame = read(text)
    (doubt,) = doubts(frame)
    frames = [read(text, **choice.options) for choice in doubt.choices]
    assert not any(map(doubts, frames))
    assert_frame_equal(frames[0], frame)
    return frames


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('Item,Sales\na,"4,000"\nb,"3,250"\n', 4000),
        ("Item\tSales\na\t4,000\nb\t3,250\n", 4000),
        ("Item,Dose\na,1.234\nb,2.500\n", 1.234),
        ("Item,Dose\na,1.234\nb,2\n", 1.234),
        ("Partei;Stimmen\na;12.345\nb;3.251\n", 12345),
        ("Item;x\na;1.200\nb;950\n", 1200),
        ("Item\tx\na\t1.234\nb\t950\n", 1234),
        ("Item\tx\na\t1.234 €\nb\t2.951 €\n", 1234),
        ("Item;x\na;1,200\nb;950\n", 1200),
    ],
)
def test_signs_that_settle_the_decimal_mark(text, value):
    frame = read(text)
    assert frame.iloc[0, 1] == value and not doubts(frame)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Item\tx\na\t1.234\nb\t2.951\n", [1.234, 1234]),
        ("Item;x\na;1.234\nb;2.951\n", [1234, 1.234]),
        ("Item;x\na;1,234\nb;2,951\n", [1.234, 1234]),
        ("Item,x\na,1.234\nb,950\n", [1234, 1.234]),
        ("Item\tx\ty\tz\na\t1.234\t2,5\t1.5\nb\t2.951\t3,5\t2.5\n", [1.234, 1234]),
    ],
)
def test_a_decimal_mark_that_nothing_settles(text, values):
    assert [frame.iloc[0, 1] for frame in readings(text)] == values


SHOPS = "Shop,2024,2025\nAlder,310,420\nBirch,150,170\nCedar,275,230\nDamson,90,120\n"
ORDERS = (
    "Date,Customer,Units,Revenue\n2024-01-05,Ash,3,31\n2024-02-05,Elm,4,45\n2025-01-05,Ash,2,20\n"
)


@pytest.mark.parametrize(
    "text",
    [
        SHOPS + "Total,120,95\n",
        SHOPS + "Total,340,505\n",
        SHOPS + "Total,359,553\n",
        SHOPS + "Total Garden Supplies,900,1000\n",
        SHOPS + "Somme,500,600\n",
        SHOPS + "All Saints,600,700\n",
        SHOPS.replace("Alder", "Total"),
        SHOPS.replace("Birch", "Total"),
        ORDERS + "2025-02-05,Total,20,250\n",
        "Name,a,b\nAnn,1,2\nBo,0,3\nCy,0,1\n,1,4\n",
    ],
)
def test_a_row_that_does_not_add_up_is_data_whatever_it_is_called(text):
    frame = read(text)
    assert len(frame) == text.count("\n") - 1 and not frame.attrs["notes"]


@pytest.mark.parametrize("at_the_top", [False, True])
@pytest.mark.parametrize(
    ("table", "total"),
    [
        (SHOPS, "Total,825,940"),
        (SHOPS, "Total UK,825,940"),
        (SHOPS, "Insgesamt,900,1000"),
        (SHOPS, ",825,940"),
        (SHOPS, ",825,940,Grand total"),
        (SHOPS, ",800,900,Gesamtsumme"),
        (SHOPS, ",825,940,Yhteensä"),
        (ORDERS, ",Total,12,130"),
        ("Page,Views,Users,Rate\n/a,412,300,0.5\n/b,150,90,0.4\n/c,75,60,0.9\n", ",637,380,0.52"),
        ("Day,Views,Users\n20250301,412,30\n20250302,150,9\n20250303,75,6\n", ",637,45"),
    ],
)
def test_totals_at_either_end_are_skipped_without_a_doubt(table, total, at_the_top):
    text = table.replace("\n", f"\n{total}\n", 1) if at_the_top else table + total
    frame = read("# ------\n# Shop, all data\n# 20250301-20250430\n# ------\n\n" + text)
    assert_frame_equal(frame, read(table))
    assert not doubts(frame)


@pytest.mark.parametrize(
    "total", ["Total,850,990", "Total,1400,2000", ",800,900", "Total,207,234", "Gesamt,250,300"]
)
def test_a_last_row_that_may_be_a_total(total):
    assert list(map(len, readings(SHOPS + total))) == [4, 5]


def test_a_total_with_a_line_below_it():
    assert "Total" not in read(SHOPS + "Total,825,940\nOnline,40,75\n")["Shop"].tolist()


def test_months_as_numbers_are_a_header():
    assert list(read("Shop,202401,202402\na,1,2\nb,5,3\n")) == ["Shop", "202401", "202402"]


def test_a_second_table_in_an_analytics_export_is_not_mixed_in():
    text = f"# Shops\n\n{SHOPS},825,940\n\n# Days\nDay,Users\n1,50\n2,70\n"
    frame = read(text)
    assert_frame_equal(frame, read(SHOPS))
    (other,) = (note.choices[0] for note in frame.attrs["notes"] if "Another table" in note)
    assert read(text, **other.options).to_dict("list") == {"Day": [1, 2], "Users": [50, 70]}


LOG = "Date,Team,Takings\n2025-01-01,Ann + Bo,19.4\n2025-01-02,Ann,9.6\n2025-01-03,Bo,8\n"


@pytest.mark.parametrize("above", ["Details,,Values", "Details,Details,Values", ",Who,Values"])
def test_headings_over_a_complete_header(above):
    frame = read(f"{above}\n{LOG}")
    assert frame.to_numpy().tolist() == read(LOG).to_numpy().tolist() and not doubts(frame)


def test_a_first_row_of_words_may_be_part_of_the_header():
    text = "Details,Values\nTeam,Outcome\nAnn + Bo,19\nAnn,9\nBo,8\n"
    assert list(map(len, readings(text))) == [4, 3]


def test_a_doubtful_title_and_footnote():
    assert list(map(len, readings("Reds 45\nBlues,30\nGreens,20\nGreys,7\n"))) == [3, 4]
    assert not doubts(read("Election 2024\nBlues,30\nGreens,20\nGreys,7\n"))
    assert list(map(len, readings("Shop,n\na,1\nb,5\nc,2\nBase camp of the north,shut\n"))) == [
        3,
        4,
    ]
    assert not doubts(read(SHOPS + "\nSource: our tills\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Item,n,Jahr\nTea,1,2024\nJam,2,\nBun,4,\nTea,8,2025\nJam,3,\nBun,9,\n", "2024 2025"),
        ("Item,n,Who\nTea,1,Ann\nJam,2,\nBun,4,\nJam,8,Bo\nBun,3,\nPie,9,\n", "Ann Bo"),
        ("Order,n,Year\nA1,1,2024\nA2,2,\nA3,4,\nA4,8,2025\nA5,3,\nA6,9,\n", "2024 2025"),
        ("Item,n,Scenario\na,1,Budget\nb,2,\nc,4,\nc,8,Actual\nd,3,\na,9,\n", "Budget Actual"),
    ],
)
def test_a_label_that_is_written_once_in_any_column(text, expected):
    frame = read(text)
    assert frame.iloc[:, 2].astype(str).tolist() == [w for w in expected.split() for _ in range(3)]
    assert not doubts(frame)


@pytest.mark.parametrize(
    "text",
    [
        "Item,n,Postage\nTea,1,4.5\nJam,2,\nBun,4,\nTea,8,3.5\nJam,3,\nBun,9,\n",
        "Item,n,Closed\na,1,2019\nb,2,\nc,4,\nd,8,2021\ne,3,\nf,9,\n",
        "Item,Year,n,Remark\na,2024,1,new\nb,2024,2,\na,2025,4,dearer\nb,2025,8,\n",
    ],
)
def test_other_gaps_stay_gaps(text):
    frame = read(text)
    assert frame.iloc[:, -1].count() == 2 and not doubts(frame)


def test_a_label_that_only_its_header_speaks_for():
    text = "Item,n,Region\na,1,North\nb,2,\nc,4,\nd,8,South\ne,3,\n"
    assert [frame["Region"].count() for frame in readings(text)] == [2, 5]


def test_na_among_places():
    assert read("Region,n\nNA,1\nEurope,2\nAsia,4\n")["Region"].count() == 3
    assert read("Region,n\nNA,1\nEurope,2\nNorth America,4\n")["Region"].count() == 2
    assert not doubts(read("State,n\nNA,1\nTX,2\nNY,4\n"))
    frames = readings("Country,n\nNA,1\nDE,2\nKE,4\n")
    assert [frame["Country"].count() for frame in frames] == [2, 3]


def test_two_currencies():
    frames = readings("Item,Paid\na,€100\nb,¥16000\nc,90 EUR\nd,¥700\n")
    assert [frame["Paid"].sum() for frame in frames] == [16890, 190]


def test_no_note_or_choice_spells_out_many_rows():
    lines = (
        f"Shop {i},{3 * i + 8},\na,{i + 1},about {i}\nb,{i + 2},{i}\nc,{i + 5},{i}\nItem,Sales,x\n"
        for i in range(3000)
    )
    frame = read("Item,Sales,x\n" + "".join(lines))
    assert len(frame) == 9000 and len(frame.attrs["notes"]) == 3 and doubts(frame)
    for note in frame.attrs["notes"]:
        assert len(f"{note}{note.choices}{note.doubt}") < 900
    with pytest.raises(sd.Question, match="2,999 more rows") as raised:
        read("a,b\n" + "x,2\ny,3\nz,1,500\n" * 3000)
    assert len(str(raised.value)) < 400
