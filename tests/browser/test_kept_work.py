"""What a reload, a second tab and a restart keep, and where none of it may show."""

import json

from playwright.sync_api import expect

from tests.browser import driver
from tests.tables import SAMPLES

SURVEY = (SAMPLES / "region_na.csv").read_bytes()


def go(tab, title):
    tab.settle().page.get_by_role("link", name=title).first.click()
    return tab


def test_a_reload_keeps_the_file_and_undo_and_no_address_holds_anything(open_tab):
    tab = open_tab("voting").says("50.0%")
    addresses = []
    tab.page.on("framenavigated", lambda frame: addresses.append(frame.url))
    tab.page.on("request", lambda request: addresses.append(request.url))
    tab.type_cell(0, 0.3, "Reds")
    go(tab.says("Reds"), "Dataset").says("Room comfort").upload("mine.csv", SURVEY)
    tab.button("Overall").click()
    tab.says("of the variation in Overall.")
    token = json.loads(tab.page.evaluate("sessionStorage['shapdash-tab']"))["token"]
    tab.page.reload()
    go(tab.says("Staff"), "Voting power").says("Reds").button("Undo").click()
    tab.says("Party A")

    assert len(token) > 20 and any(address.endswith("/dataset") for address in addresses)
    assert not [address for address in addresses if "?" in address or token in address]
    kept = tab.page.evaluate("JSON.stringify(localStorage)")
    assert "mine.csv" in kept and token not in kept


def test_two_tabs_keep_their_own_work_until_it_is_forgotten(open_tab, browser, server):
    first = open_tab("voting").says("50.0%")
    second = driver.Tab(browser, f"{server[0]}/voting", beside=first).says("50.0%")
    second.type_cell(0, 0.3, "Blues")
    second.says("Blues").settle().page.close()
    first.type_cell(0, 0.3, "Reds")
    go(first.says("Reds"), "Home").button("Blues, Party B").click()
    go(first.says("Blues"), "Home").button("Reds, Party B").wait_for()

    third = driver.Tab(browser, f"{server[0]}/voting", beside=first).says("Reds")
    first.button("Forget all").click()
    third.says("Party A").page.close()
    expect(first.page.get_by_text("Recent work")).to_have_count(0)
    stored = first.settle().page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "Reds" not in stored and "Blues" not in stored


def test_damaged_entries_cost_no_others(open_tab):
    tab = open_tab("voting").says("50.0%")
    tab.page.evaluate(
        """localStorage['shapdash-work:a'] = 'oops';
        localStorage['shapdash-work:b'] = '{"setup": 5}'"""
    )
    tab.type_cell(0, 0.3, "Reds")
    tab.says("Reds").settle().page.evaluate("sessionStorage.clear()")  # as in a new tab
    tab.page.reload()
    tab.says("Reds")


def test_a_duplicated_tab_gets_a_copy(open_tab, server):
    tab = open_tab("dataset").says("Room comfort")
    tab.upload("mine.csv", SURVEY)
    tab.button("Overall").click()
    with tab.says("Staff").page.expect_popup() as opened:
        tab.page.evaluate("open(location)")  # which copies the tab's storage, as Duplicate does
    copy = opened.value
    copy.get_by_role("button", name="Remove Staff").click()
    expect(copy.locator(".st-key-finding")).not_to_contain_text("Staff")
    copy.close()
    tab.page.reload()
    tab.says("Staff")


def test_after_a_restart_the_first_edit_counts_and_a_file_is_asked_for_again(open_tab):
    port = driver.free_port()
    with driver.serve(port=port) as (base, _):
        game, table = open_tab(f"{base}/voting").says("50.0%"), open_tab(f"{base}/dataset")
        game.type_cell(0, 0.3, "Reds")
        before = game.says("Reds").settle().page.evaluate("sessionStorage['shapdash-tab']")
        table.says("Room comfort").upload("long.csv", b"a,b,y\n" + b'1, "2",3\n' * 3_000_000)
        table.page.get_by_role("button", name="Cancel", exact=True).wait_for()  # it is being read
    with driver.serve(port=port):
        expect(table.page.get_by_text("Upload “long.csv” again")).to_be_visible()
        game.page.wait_for_function("old => sessionStorage['shapdash-tab'] != old", arg=before)
        game.says("Reds").type_cell(1, 0.3, "Blues")
        game.says("Blues").says("Reds")
        for tab in (game, table):
            tab.park(base)
