import pytest

from shapdash.analyses.team.examples import FILES, NEW

TABS = ["The working", "Waterfall", "Pairs", "Would anyone leave?", "Table"]


def payouts(page):
    table = page.open("team-tab", "Table").table("payouts")
    return table["Payout" if "Payout" in table else "Pays"].to_dict()


def add(page, typed):
    return page.set("multiselect", "Players", [*page.widget("multiselect", "Players").value, typed])


def remove(page, name):
    names = page.widget("multiselect", "Players").value
    return page.set("multiselect", "Players", [other for other in names if other != name])


def test_the_default_working(visit):
    page = visit("team_bonus")
    assert page.table("working").loc["Sterling + Gündoğan"].tolist()[:4] == [62, 67, 5, "2/24"]
    assert "Illustrative" in page.text
    assert sum(payouts(page).values()) == pytest.approx(100_000, abs=1e-6)


@pytest.mark.parametrize("title", [title for title in FILES if title != NEW])
def test_every_example_on_every_tab_and_as_python(visit, title):
    page = visit("team_bonus").set("selectbox", "Start from", title)
    for tab in TABS:
        assert not page.open("team-tab", tab).app.error
    assert payouts(page) == page.reproduce().table["payout"].to_dict()


def test_renaming_and_adding_players_keeps_the_points(visit):
    page = visit("team_bonus").edit({1: {"value": "50"}})
    before = payouts(page)
    page.set("text_input", "Player 1", "KDB")
    assert payouts(page)["KDB"] == before["De Bruyne"]
    add(page, "Foden")
    assert "total for everyone together" in page.text
    grid = page.go("home").go("team_bonus").app.data_editor[0].value.set_index("coalition")
    assert grid["value"].count() == 16 and grid.loc["KDB", "value"] == "50"
    assert "Two players are called" in add(page, "A, a").text
    assert page.app.data_editor[0].value["value"].count() == 16


def test_an_emptied_cell_is_unknown_and_marked(visit):
    page = visit("team_bonus").edit({5: {"value": None}})
    assert page.app.data_editor[0].value["inferred"][5] == "≈ 69"
    assert "Most worth finding out: De Bruyne + Sterling." in page.text


def test_a_harmful_player_can_be_charged(visit):
    page = visit("team_bonus").set("selectbox", "Start from", "A colleague who hurts")
    assert payouts(page)["Dex"] == 0
    assert payouts(page.set("radio", "If someone's value is negative", "charge"))["Dex"] < 0


def test_the_taxi_is_shared_as_published(visit):
    page = visit("team_bonus").set("selectbox", "Start from", "Shared taxi (costs)")
    assert payouts(page) == {"Ann": 2, "Bo": 5, "Cy": 35}


def test_uploads(visit, tmp_path, monkeypatch):
    page = visit("team_bonus").upload(
        "Upload a table or a log", "t.csv", b"Who;Points\nAnn;3\nBo;1\nbo, ANN;6\n"
    )
    assert payouts(page) == {"Ann": 6_666.67, "Bo": 3_333.33}
    log = b"Ann,Bo,Sales\n" + b"yes,no,3\nno,yes,1\nyes,yes,6\nno,no,0\nyes,yes,6.5\n" * 4
    page.upload("Upload a table or a log", "log.csv", log)
    assert "Estimated from 20 rows" in page.text and "and not the data" in page.text
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.csv").write_bytes(log)
    assert payouts(page) == page.reproduce().table["payout"].to_dict()
    assert "listed twice with different values" in page.set("selectbox", "The file is", False).text


def test_a_slip_in_the_names_loses_nothing(visit):
    page = visit("team_bonus")
    before = payouts(page)
    assert len(payouts(remove(page, "Mahrez"))) == 3
    assert payouts(add(page, "mahrez ")) == {k.replace("Mah", "mah"): v for k, v in before.items()}
