"""The Where tab's controls. A click in its tables needs a browser."""

import pytest

from tests.change.test_where import GERMAN_ONLINE, lines, moved


@pytest.fixture
def tab(visit):
    sales = moved(lines(rows=4_000), GERMAN_ONLINE, 0.1).drop(columns="City")
    tab = visit("change").upload("Or upload your own", "a.csv", sales.to_csv(index=False).encode())
    return tab.open("change-tab", "Where")


def test_a_trail_leads_back_and_to_the_filter(tab):
    assert "Online in Germany" in tab.within("finding")
    draft = tab.draft("change")
    draft.edit(trail=(("Country", "Germany"), ("Channel", "Online")))
    assert set(tab.run().table("where-members").index) == {"Tea ›", "Jam ›", "Oil ›", "Rice ›"}
    tab.click("Country: Germany")
    assert draft.setup.trail == (("Country", "Germany"),)
    tab.click("Explain only Germany")
    assert (draft.setup.only, draft.setup.trail) == ({"Country": ("Germany",)}, ())
    assert "is Online (" in tab.within("finding")
    assert tab.click("Undo").draft("change").setup.trail == (("Country", "Germany"),)


def test_the_dimensions_are_chosen_in_the_tab(tab):
    tab.set("multiselect", "Look for segments in", ["Country"])
    assert "Online" not in tab.within("finding") and "Germany" in tab.within("finding")
    tab.set("multiselect", "Look for segments in", [])
    assert "Online in Germany" in tab.within("finding")
