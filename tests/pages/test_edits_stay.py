"""An edit lands where it was typed and keeps its value, whatever arrives with it or after it."""

import pytest

from shapdash.saved.formats import to_json
from tests.oracles import correlated
from tests.pages.test_change_page import SALES, formula, upload
from tests.pages.test_corrections import paste
from tests.pages.test_home_files import csv, drop
from tests.pages.test_identities import cells, team_of_four


def type_without_enter(page, label, text):
    """The text then arrives with the next click."""
    page.widget("text_input", label).set_value(text)
    return page


def type_in_grid(page, rows):
    edits = {"edited_rows": rows, "added_rows": [], "deleted_rows": []}
    page.resent[page.app.data_editor[0].key] = edits
    return page


def test_a_value_typed_before_the_next_row_is_chosen_stays_in_its_row(visit):
    page = type_without_enter(visit("model"), "bmi", "44").set("number_input", "Row", 2)
    assert page.draft("model").setup.changes == {}
    assert page.set("number_input", "Row", 1).draft("model").setup.changes == {"bmi": 44}


def test_a_quota_typed_before_an_example_is_chosen_stays_with_its_game(visit):
    page = visit("voting").set("selectbox", "Quota", "At least")
    type_without_enter(page, "Number, fraction or %", "90%")
    page.set("selectbox", "Start from", "EEC Council, 1958")
    assert "needs 12 of 17" in page.text
    own = page.widget("selectbox", "Start from").options[0]
    assert page.set("selectbox", "Start from", own).draft("voting").setup.rules[0].quota == "90%"


def test_a_blocs_name_outlasts_the_buttons_beside_it(visit):
    page = visit("voting").open("voting-tab", "Blocs").click("Add a bloc")
    type_without_enter(page, "Bloc", "Left").click("Add a bloc")
    assert [bloc.name for bloc in page.draft("voting").setup.blocs] == ["Left", "Bloc 2"]
    type_without_enter(page, "Bloc", "Right").choose("Dissolve")
    assert [bloc.name for bloc in page.draft("voting").setup.blocs] == ["Right"]


def test_a_cell_and_a_name_typed_before_a_player_is_removed_are_kept(visit):
    rows = {row: {"value": str(row)} for row in range(16)}
    page = team_of_four(visit).edit(rows)
    type_in_grid(page, rows | {1: {"value": "77"}})
    type_without_enter(page, "Player 1", "Mary").set("multiselect", "Players", ["Maria", "Tom"])
    assert cells(page) == {(): 0, ("Mary",): 77, ("Tom",): 2, ("Mary", "Tom"): 5}


def test_two_labels_and_a_cell_arrive_together(visit):
    page = type_in_grid(formula(visit), {0: {"after": "150,000"}})
    type_without_enter(page, "Earlier period", "May").set("text_input", "Later period", "June")
    setup = page.draft("change").setup
    assert setup.labels == ("May", "June") and setup.factor("Visitors").after == "150,000"


@pytest.mark.parametrize(
    ("first", "value", "later"), [("1,300", 1300, "80,5"), ("1.300", 1.3, "8,5")]
)
def test_a_decimal_comma_leaves_an_earlier_cell_as_it_was_read(visit, first, value, later):
    page = visit("voting").edit({0: {"rule0": first}})
    page.edit({0: {"rule0": first}, 1: {"rule0": later}})
    assert page.draft("voting").setup.rules[0].weights[0] == value
    assert f"“{first}” is read as {value}." in page.text

    page.go("team_bonus").edit({1: {"value": first}})
    page.edit({1: {"value": first}, 2: {"value": later}})
    assert page.draft("team").setup.table[1] == value


def test_on_change_such_a_cell_is_rewritten(visit):
    page = formula(visit).set("text_input", "Formula", "Visitors * Refunds")
    page.edit({1: {"after": "€80,5"}}).resent.clear()
    assert "is now written 120000" in page.text and page.draft("change").result.before == 1128e6
    assert page.app.data_editor[0].value["before"].tolist() == ["120000", "€9400"]

    page.edit({0: {"before": "1,234"}}).resent.clear()  # it follows the comma, and keeps to that
    page.set("text_input", "Formula", "Visitors * Basket")
    assert page.draft("change").result.before == pytest.approx(1.234 * 52)


def test_the_quota_that_a_new_game_kept_outlasts_an_import(visit):
    page = paste(visit("voting"), "A,40 / B,35 / C,25").set("selectbox", "Quota", "At least")
    page.set("text_input", "Number, fraction or %", "75%").set(
        "selectbox", "Start from", "New game"
    )
    assert "Kept from before: the quota of 75%" in page.text
    assert "needs 150 of 200" in paste(page, "X,100 / Y,60 / Z,40").text


@pytest.mark.parametrize(
    ("typed", "method"),
    [(None, "records"), ("Units * Margin", "records"), ("Revenue - Units", "formula")],
)
def test_sales_dropped_on_home_open_on_an_answer_whatever_the_formula(visit, typed, method):
    page = formula(visit)
    if typed:
        page.set("text_input", "Formula", typed)
    drop(page.go("home"), SALES.encode()).choose("Open on Change").go("change")
    assert page.within("finding") and not page.app.error
    assert page.widget("button_group", "Way in").value == method
    assert page.draft("change").setup.formula == (typed or "")
    assert ("does not fit this file" in page.text) == (typed == "Units * Margin")


@pytest.mark.parametrize(
    ("name", "text"),
    [("change", SALES), ("dataset", csv(correlated(40, 2)).decode())],
    ids=["change", "dataset"],
)
def test_the_data_box_names_the_file_that_an_opened_setup_is_applied_to(visit, name, text):
    saved = to_json(upload(visit(name), text, "may.csv").draft(name).to_save)
    page = upload(visit(name), text + "\n", "june.csv").open("share")
    page.upload("Open a saved setup or project", "setup.json", saved.encode())
    options = page.widget("selectbox", "Data").options
    assert "june.csv" in options and "may.csv" not in options


def test_undo_takes_back_only_what_was_typed_just_before(visit):
    page = visit("team_bonus").set("text_input", "Bonus pool", "900")
    type_without_enter(page, "Bonus pool", "700").click("Undo")
    assert page.draft("team").setup.pool == 900
    assert page.click("Redo").draft("team").setup.pool == 700
