"""Undo, Redo and a reload."""

import gc
import weakref

from shapdash import limits
from shapdash.ui.session import Session
from tests.pages.test_corrections import LOG, paste, upload
from tests.pages.test_team_page import payouts
from tests.pages.test_voting_page import power


def reloaded(visit, page, name):
    query = {
        key: value if isinstance(value, str) else value[0]
        for key, value in page.app.query_params.items()
    }
    return visit(name, **query)


def reloaded_elsewhere(visit, page, name):
    """Reload on Home, where the browser hands back what it stored, and go to a page."""
    again = visit("home")
    again.app.session_state["session"] = Session(stored=page.app.session_state["session"].stored)
    return again.go(name)


def test_undo_and_redo_pass_through_edits_imports_corrections_and_examples(visit):
    page = visit("voting")
    assert page.widget("button", "Undo").disabled
    seen = [power(page), power(page.edit({0: {"member": "Mine"}}))]
    seen.append(power(paste(page, "Reds,30 / Blues,20 / All Together,50")))
    seen.append(power(page.choose("Keep it")))
    seen.append(power(page.set("selectbox", "Start from", "EEC Council, 1958")))
    assert len({tuple(members) for members in seen}) == 5
    assert [power(page.click("Undo")) for _ in range(4)] == seen[-2::-1]
    assert [power(page.click("Redo")) for _ in range(4)] == seen[1:]
    page.click("Undo").click("Undo").set("selectbox", "Quota", "At least")
    assert page.widget("button", "Redo").disabled


def test_undo_on_the_team_page(visit):
    page = visit("team_bonus").edit({1: {"value": "50"}}).set("text_input", "Bonus pool", "900")
    mine = payouts(page)
    log = payouts(upload(page, "log_score.csv", LOG).choose("1 for a win"))
    assert payouts(page.click("Undo")) not in (mine, log)
    assert payouts(page.click("Undo")) == mine
    assert payouts(page.click("Redo").click("Redo")) == log


def test_a_reload_brings_back_the_last_game_that_worked(visit):
    page = visit("voting")
    assert not page.app.query_params
    mine = power(page.edit({0: {"member": "Mine"}}))
    page.edit({0: {"member": "Mine", "rule0": "lots"}})
    again = reloaded(visit, page, "voting")
    assert power(again) == mine and "Edited by you" in again.text

    page = visit("team_bonus").set("selectbox", "Start from", "Shared taxi (costs)")
    again = reloaded(visit, page, "team_bonus")
    assert payouts(again) == payouts(page)
    assert again.widget("selectbox", "Start from").value == "Shared taxi (costs)"


def test_a_game_too_large_for_the_address_says_so_before_and_after(visit, monkeypatch):
    monkeypatch.setattr(limits, "LINK_CHARACTERS", 20)
    page = visit("voting").edit({0: {"member": "Mine"}})
    assert "too large for the page's address" in page.text
    assert "this is an example" in reloaded(visit, page, "voting").text


def test_a_reload_never_shows_an_example_in_place_of_a_file(visit):
    again = reloaded(visit, upload(visit("dataset"), "region_na.csv"), "dataset")
    assert "Upload “region_na.csv” again" in again.text and not again.within("finding")
    assert "Upload “region_na.csv” again" in again.go("model").text
    assert "150 rows" in upload(again.go("dataset"), "region_na.csv").text


def test_an_older_address_does_not_undo_an_edit(visit):
    page = visit("voting").edit({0: {"member": "One"}})
    older = dict(page.app.query_params)
    page.edit({0: {"member": "Two"}}).app.query_params.update(older)
    assert "Two" in power(page.run())


def test_a_replaced_file_is_let_go(visit):
    page = upload(visit("dataset"), "region_na.csv").choose("It means missing")
    first = weakref.ref(page.draft("dataset").upload)
    for name in ("scale_ends.csv", "cover_sheet.xlsx", "multi_select.csv"):
        upload(page, name)
    gc.collect()
    assert first() is None
