"""Clicking the members in the Where tab."""

from playwright.sync_api import expect

from tests.change.test_where import regions


def test_a_click_drills_into_the_member_that_is_shown(open_tab):
    sales = regions([500, 300, 400, 200], [550, 330, 240, 220])
    tab = open_tab("change").says("Revenue")
    tab.upload("regions.csv", sales.assign(Units=10).to_csv(index=False).encode())
    tab.says("East").page.get_by_role("tab", name="Where").click()
    grid = tab.settle().page.locator(".st-key-where-members canvas").first

    def click(across, row):
        grid.scroll_into_view_if_needed()
        box = grid.bounding_box()
        tab.page.mouse.move(box["x"] + across * box["width"], box["y"] + 35 * row + 17)
        tab.page.wait_for_timeout(200)
        tab.page.mouse.down()
        tab.page.mouse.up()

    click(0.28, 0)  # sorts by the earlier year, the smallest first
    click(0.04, 1)
    trail = tab.page.locator(".st-key-where-trail")
    expect(trail).to_contain_text("Region: West")
    tab.button("Undo").click()
    expect(trail).to_have_count(0)
