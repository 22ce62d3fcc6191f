import pytest

from shapdash.analyses.voting.examples import FILES, NEW, example
from shapdash.saved import formats

POWER = "Power (Shapley-Shubik)"
TABS = ["Build a coalition", "Winning coalitions", "What if", "Other quotas", "Table"]


def power(page):
    return (page.table("power")[POWER] / 100).to_dict()


def test_the_default(visit):
    page = visit("voting")
    assert list(power(page).values()) == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])
    assert "needs 51 of 97" in page.text


@pytest.mark.parametrize("title", [title for title in FILES if "IMF" not in title and title != NEW])
def test_every_example_on_every_tab_and_as_python(visit, title):
    page = visit("voting").set("selectbox", "Start from", title)
    for tab in TABS:
        assert not page.open("voting-tab", tab).app.error
    assert power(page) == pytest.approx(page.reproduce().table["shapley_shubik"].to_dict())


def test_adding_renaming_and_removing_survive_a_trip(visit):
    page = visit("voting").edit({0: {"member": "Reds"}}, [{"member": "New", "rule0": "30.5"}], [3])
    expected = {"Reds": 5 / 12, "New": 1 / 4, "Party B": 1 / 4, "Party C": 1 / 12}
    assert power(page) == pytest.approx(expected)
    assert power(page.go("home").go("voting")) == pytest.approx(expected)
    assert "Edited by you" in page.text
    assert "Party D" in power(page.set("selectbox", "Start from", "Four parties"))


def test_quotas(visit):
    page = visit("voting").set("selectbox", "Quota", "Simple majority")
    assert "needs 49 of 97" in page.text
    page.set("selectbox", "Quota", "More than").set("text_input", "Number, fraction or %", "2/3")
    assert "needs 65 of 97" in page.text
    assert "Nobody can reach" in page.set("text_input", "Number, fraction or %", "97").text


def test_a_second_rule(visit):
    page = visit("voting").click("Add a rule")
    assert "needs 3 of 4" in page.text
    assert list(power(page).values()) == pytest.approx([1 / 4] * 4)
    assert power(page.click("Remove"))["Party A"] == pytest.approx(1 / 2)


def test_refusals_in_the_bundestag(visit):
    page = visit("voting").set("selectbox", "Start from", "German Bundestag, 2025")
    assert (
        "SPD from 23.3% to 61.7%"
        in page.set("multiselect", "Will not govern with", ["AfD", "Left"]).text
    )
    assert "listed twice" in page.edit({1: {"member": "SPD"}}).text
    assert "SPD from 23.3% to 61.7%" in page.edit({1: {"member": "Renamed"}}).text


def test_pasting_and_a_bad_upload(visit):
    page = visit("voting")
    page.widget("text_area", "Paste names and weights").set_value("007\t0,7\nNA\t0,1\nC\t0,2")
    page.click("Use these").set("selectbox", "Quota", "At least").set(
        "text_input", "Number, fraction or %", "0.8"
    )
    expected = pytest.approx({"007": 2 / 3, "NA": 1 / 6, "C": 1 / 6})
    assert power(page) == expected
    assert (
        "listed twice"
        in page.upload("Or upload a file", "twice.csv", b"party,seats\nA,1\na,2\n").text
    )
    assert power(page) == expected


def test_a_link_restores_a_game_and_a_bad_file_leaves_it(visit):
    page = visit("voting", game=formats.to_token(example("EEC Council, 1958")))
    assert "Luxembourg has no power" in page.text
    page.upload("Open a saved setup", "game.json", b'{"format": "shapdash-voting", "version": 3}')
    assert "newer shapdash" in page.text and "Luxembourg has no power" in page.text


@pytest.mark.parametrize(
    ("tab", "label", "expected"),
    [
        ("Build a coalition", "Who is in?", ["Founder"]),
        ("What if", "Who merges?", ["Activist", "Staff trust"]),
    ],
)
def test_pickers_start_afresh_in_another_game(visit, tab, label, expected):
    page = visit("voting").open("voting-tab", tab)
    page.set("selectbox", "Start from", "Shareholders and a free float").open("voting-tab", tab)
    assert page.widget("multiselect", label).value == expected
