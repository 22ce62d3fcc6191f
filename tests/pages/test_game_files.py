"""Files on the Voting and Team bonus pages: the filter, and questions in place of the finding."""

import pytest

from tests.games.test_doubts import LEAGUE
from tests.pages.test_corrections import LOG, paste
from tests.pages.test_team_page import payouts
from tests.pages.test_voting_page import power
from tests.tables.test_logs import CLEAN
from tests.voting.test_doubts import ELECTIONS, as_bytes, by_orders, seats_where

MEMBERS = "Or upload a file"


def test_the_filter_answers_a_question_and_can_be_changed(visit):
    page = visit("voting").upload(MEMBERS, "results.csv", as_bytes(ELECTIONS))
    assert "several lists" in page.within("question") and page.within("finding") is None
    page.set("multiselect", "Filter the rows by", ["Year"])
    page.set("multiselect", "Keep rows where “Year” is", ["2021"])
    assert "of the power" in page.within("question")
    page.choose("South")
    assert power(page) == by_orders(seats_where("Year == 2021 and Region == 'South'"))
    page.set("multiselect", "Keep rows where “Year” is", ["2017"])
    assert power(page) == by_orders(seats_where("Year == 2017 and Region == 'South'"))
    assert power(page.click("Undo")) == by_orders(seats_where("Year == 2021 and Region == 'South'"))
    assert page.set("multiselect", "Filter the rows by", ["Region"]).within("question")


def test_the_filter_is_usable_while_the_file_gives_an_error(visit):
    text = b"Party,Seats,Kind\nA,4,In\nB,3,In\nC,2,In\nD,-1,Out\n"
    page = visit("voting").upload(MEMBERS, "list.csv", text)
    assert "Nothing was imported" in page.text
    page.set("multiselect", "Filter the rows by", ["Kind"])
    page.set("multiselect", "Keep rows where “Kind” is", ["In"])
    assert power(page) == by_orders({"A": 4, "B": 3, "C": 2})


def test_a_game_in_doubt_is_not_loaded_and_a_reply_can_be_reversed(visit):
    page = visit("voting")
    before = power(page)
    paste(page, "A,4 / B,3 / Others,2")
    assert "50.0% of the power" in page.within("question") and not page.app.query_params
    assert power(page.choose("They vote separately"))["A"] == pytest.approx(1 / 2)
    assert power(page.choose("They vote as one")) == by_orders({"A": 4, "B": 3, "Others": 2})
    assert page.within("guesses") is None
    assert power(page.click("Undo").click("Undo").choose("Drop this file")) == before


def test_a_new_quota_can_open_a_doubt_and_an_edit_closes_it(visit):
    page = paste(visit("voting"), "A,60 / B,33 / Others,7")
    assert power(page)["A"] == 1
    page.set("selectbox", "Quota", "At least")
    assert "vote together?" in page.within("question") and page.within("finding") is None
    page.edit({1: {"rule0": "32"}})
    assert page.within("question") is None
    assert power(page) == by_orders({"A": 60, "B": 32, "Others": 7}, 66)


def test_the_files_quota_is_used_until_another_is_typed(visit):
    page = paste(visit("voting"), "A,310 / B,200 / C,100 / Needed for a majority,326")
    assert "needs 326 of 610" in page.text
    assert "needs 400 of 610" in page.set("text_input", "Number, fraction or %", "400").text
    assert "needs 306 of 610" in page.choose("Use a simple majority").text


def test_a_league_is_asked_about_on_the_terms_that_will_apply(visit, tmp_path, monkeypatch):
    clean = payouts(visit("team_bonus").upload(LOG, "a.csv", as_bytes(CLEAN)))
    page = visit("team_bonus").upload(LOG, "league.csv", as_bytes(LEAGUE))
    offered = page.within("question")
    assert payouts(page.choose("Reds")) == clean
    assert page.draft("team").report.finding in offered
    monkeypatch.chdir(tmp_path)
    (tmp_path / "league.csv").write_bytes(as_bytes(LEAGUE))
    assert page.reproduce().table["payout"].to_dict() == clean


def test_a_small_tables_doubt_is_asked_before_it_reaches_the_grid(visit):
    text = b"Team,Sales,Profit\nAnn,3,1\nBo,1,3\nAnn + Bo,6,6\n"
    page = visit("team_bonus").upload(LOG, "t.csv", text)
    assert "Ann gets" in page.within("question") and "Bo gets" in page.within("question")
    assert page.within("finding") is None
    assert payouts(page.choose("Use “Sales”")) == {"Ann": 6_666.67, "Bo": 3_333.33}
