import pytest

import shapdash as sd
from tests.tables.workbooks import Formula, workbook

SEATS = [["Party", "Seats"], ["A", 45], ["B", 25], ["C", 15], ["D", 12], ["E", 7]]
HIDDEN = [3, 6]


def first_column(data, **options):
    return "".join(sd.read_table(data, **options).iloc[:, 0])


def doubts(data, **options):
    return [note.doubt for note in sd.read_table(data, **options).attrs["notes"] if note.doubt]


@pytest.mark.parametrize(
    "total",
    [
        ["Total", 72],
        ["Gesamt", 72],
        [None, 72],
        ["Moyenne", 24],
        ["Shown", Formula("=SUBTOTAL(9,B2:B6)", 72)],
        ["Shown", Formula("=SUBTOTAL(102,B2:B6)", 3)],
        ["Shown", Formula("=SUBTOTAL(109,Results[Seats])", 72)],
        ["Shown", Formula("=SUBTOTAL(109,B2:B6)")],
    ],
)
def test_a_total_of_the_visible_rows_settles_it(total):
    data = workbook([*SEATS, total], hidden=HIDDEN)
    assert first_column(data) == "ACD" and not doubts(data)
    assert first_column(data, hidden_rows=True) == "ABCDE"


@pytest.mark.parametrize("total", [72, Formula("=SUBTOTAL(9,B4:B8)", 72)])
def test_so_does_one_above_the_header(total):
    data = workbook([["Total:", total], [], *SEATS], hidden=[5, 8])
    assert first_column(data) == "ACD" and not doubts(data)


@pytest.mark.parametrize(
    "ending",
    [
        [],
        [["Total", 104]],
        [["House", Formula("=SUM(B2:B6)", 104)]],
        [["House", Formula("=SUBTOTAL(9,B2:B6)", 104)]],  # the rows were hidden by hand
    ],
)
def test_otherwise_it_is_a_doubt_and_a_total_is_left_out_either_way(ending):
    data = workbook(SEATS + ending, hidden=HIDDEN)
    (doubt,) = doubts(data)
    assert first_column(data) == "ABCDE"
    assert [first_column(data, **choice.options) for choice in doubt.choices] == ["ABCDE", "ACD"]
    assert not any(doubts(data, **choice.options) for choice in doubt.choices)


def test_a_member_as_large_as_the_visible_ones_proves_nothing():
    data = workbook([*SEATS, ["F", 72]], hidden=HIDDEN)
    assert first_column(data) == "ABCDEF" and doubts(data)


def test_a_running_count_of_visible_rows_is_no_total():
    rows = [[*row, Formula(f"=SUBTOTAL(3,A$1:A{n})", n)] for n, row in enumerate(SEATS[1:], 1)]
    data = workbook([[*SEATS[0], "No"], *rows], hidden=HIDDEN)
    assert first_column(data) == "ABCDE" and doubts(data)


def test_hidden_rows_outside_the_data_do_not_count():
    assert not doubts(workbook([["Draft"], [], *SEATS, [], []], hidden=[1, 2, 9, 10]))


def test_a_sheet_that_hides_all_its_rows():
    data = workbook(SEATS, hidden=range(2, 7))
    assert first_column(data) == "ABCDE" and not doubts(data)
    with pytest.raises(sd.InputError, match="no visible rows"):
        sd.read_table(data, hidden_rows=False)


def test_a_hidden_row_can_be_kept():
    data = workbook(SEATS, hidden=HIDDEN)
    assert first_column(data, hidden_rows=False, keep_rows=[3]) == "ABCD"


OUTLINE = [
    ["Shop", "Sales"],
    *(["A", 412], ["B", 377], ["C", 95], ["North Total", Formula("=SUBTOTAL(9,B2:B4)", 884)]),
    *(["D", 260], ["E", 518], ["F", 33], ["South Total", Formula("=SUBTOTAL(9,B6:B8)", 811)]),
    ["Grand Total", Formula("=SUBTOTAL(9,B2:B8)", 1695)],
]
LEVELS = {2: 2, 3: 2, 4: 2, 5: 1, 6: 2, 7: 2, 8: 2, 9: 1}


@pytest.mark.parametrize("hidden", [[2, 3, 4], [2, 3, 4, 6, 7, 8], range(2, 10)])
def test_rows_that_an_outline_folds_away_are_data(hidden):
    data = workbook(OUTLINE, hidden=hidden, levels=LEVELS)
    assert first_column(data) == "ABCDEF" and not doubts(data)


def test_a_filter_within_an_outline_still_hides():
    rows = [list(row) for row in OUTLINE]
    rows[4][1], rows[9][1] = rows[4][1]._replace(value=507), rows[9][1]._replace(value=1318)
    assert first_column(workbook(rows, hidden=[3], levels=LEVELS)) == "ACDEF"


def test_a_hidden_row_still_hands_down_its_label():
    rows = [["Year", "Shop", "Sales"], [2024, "A", 5], [None, "B", 7]]
    rows += [[2025, "A", 9], [None, "B", 4]]
    frame = sd.read_table(workbook(rows, hidden=[4]), hidden_rows=False, fill_down={"Year": True})
    assert frame["Year"].tolist() == [2024, 2024, 2025]


def test_the_question_shows_where_each_reading_leads():
    rows = [["Year", "Shop", "Sales"], [2024, "A", 50], [2024, "B", 70]]
    rows += [[2025, "A", 90], [2025, "B", 10]]
    frame = sd.read_table(workbook(rows, hidden=[3, 5]))
    with pytest.raises(sd.Question, match="hides 2 of its 4 rows") as asked:
        sd.attribute_mix(frame, "Sales", by="Shop", period="Year", before=2024, after=2025)
    everything, visible = asked.value.choices
    assert "20" in everything.finding and "40" in visible.finding
