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
    assert "Two columns" in page.upload("Or upload a file", "bad.csv", b"party\nA\nB\n").text
    assert power(page) == expected


def test_a_link_restores_a_game_and_a_bad_file_leaves_it(visit):
    page = visit("voting", game=formats.to_token(example("EEC Council, 1958")))
    assert "Luxembourg has no power" in page.text
    page.upload(
        "Open a saved setup or project",
        "game.json",
        b'{"format": "shapdash-voting", "version": 99}',
    )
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


def test_blocs_are_built_renamed_with_their_members_and_shared(visit):
    page = visit("voting").open("voting-tab", "Blocs").click("Add a bloc")
    page.set("multiselect", "Its members", [1, 2, 3]).set("text_input", "Bloc", "Small")
    assert "As a bloc, Small has 100.0%, against 50.0%" in page.within("finding")
    page.edit({1: {"member": "Blues"}})
    assert page.table("power-by-bloc").loc["Small", "Members"] == "Blues, Party C and Party D"
    owen = {"Party A": 0, "Blues": 1 / 3, "Party C": 1 / 3, "Party D": 1 / 3}
    assert (page.table("power-by-member")["In blocs (Owen)"] / 100).to_dict() == pytest.approx(owen)
    assert visit("voting", **page.link()).reproduce().table["owen"].to_dict() == pytest.approx(owen)
    page.resent.pop(page.app.data_editor[0].key)
    assert "As a bloc" not in page.click("Dissolve").text and "As a bloc" in page.click("Undo").text


def test_others_are_offered_to_vote_separately(visit):
    page = visit("voting").upload("Or upload a file", "s.csv", b"Party,Seats\nA,4\nB,3\nOthers,2\n")
    assert "vote together?" in page.within("question") and page.within("finding") is None
    page.choose("They vote separately")
    expected = {"A": 1 / 2, "B": 1 / 6, "Others (2, separately)": 1 / 3}
    assert power(page) == pytest.approx(expected) and "who votes as one" not in page.text
    page.open("voting-tab", "Build a coalition").set("multiselect", "Who is in?", ["A", "Others 2"])
    shared = visit("voting", **page.link())
    assert power(shared) == pytest.approx(expected)
    assert "left: A and Others 2" in shared.open("voting-tab", "Build a coalition").text


def test_the_table_has_each_rule_and_more_indices_on_request(visit):
    page = visit("voting").click("Add a rule").click("Add a rule")
    page.app.button(page.draft("voting").key("remove", 1)).click()
    page.run().click("Add a rule").set("text_input", "The first rule counts", "Votes")
    columns = list(page.table("power"))
    assert columns[:3] == ["Votes", "Rule 3", "Rule 4"] and "Holler" not in columns
    page.set("toggle", "Show Deegan-Packel, Holler and Johnston too", True)
    assert "Holler" in page.table("power")
    assert "Rule 4" in page.open("voting-tab", "Winning coalitions").table(
        "minimal-winning-coalitions"
    )


def test_a_low_quota_is_warned_of_and_a_float_has_no_banzhaf_bar(visit):
    page = visit("voting").set("text_input", "Number, fraction or %", "45")
    assert "Party A against Party B, Party C and Party D" in page.app.warning[0].value
    page.set("selectbox", "Start from", "Shareholders and a free float")
    assert "Banzhaf" not in page.draft("voting").report.overview.blocks[0].figure.to_json()


@pytest.mark.parametrize(
    ("coalition", "sentence"),
    [
        (
            ["CDU/CSU", "AfD", "SPD"],
            "refusal: CDU/CSU with AfD. Without AfD, it wins. Seats (needs",
        ),
        (["CDU/CSU", "AfD"], "It has the numbers, but no part"),
        (["CDU/CSU"], "Adding SPD would"),
        (["CDU/CSU", "Greens"], "Adding SPD or Left would"),
    ],
)
def test_the_coalition_builder_respects_refusals(visit, coalition, sentence):
    page = visit("voting").set("selectbox", "Start from", "German Bundestag, 2025")
    page.set("multiselect", "Will not govern with", ["AfD"]).open("voting-tab", "Build a coalition")
    assert sentence in " ".join(page.set("multiselect", "Who is in?", coalition).text.split())
