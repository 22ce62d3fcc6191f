import pytest

from shapdash.examples.datasets import staff_pay


def test_change_hands_an_average_of_people_to_gap_with_its_file(visit):
    staff = staff_pay()
    tab = visit("change").upload(
        "Or upload your own", "staff.csv", staff.to_csv(index=False).encode()
    )
    tab.set("selectbox", "Periods are in", "Gender").set("selectbox", "Amount", "Hourly pay")
    assert "Average Hourly pay fell by 2.50" in tab.within("finding")
    change = tab.draft("change").result
    tab.choose("on Gap").go("gap")
    result = tab.draft("gap").result
    assert result.between == change.periods and result.gap == pytest.approx(change.change)
    assert "is unexplained" in tab.within("finding")


def test_a_total_is_not_offered(visit):
    assert not [button for button in visit("change").app.button if "on Gap" in button.label]
