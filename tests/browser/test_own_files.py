"""What only a real browser shows: typing in grids, pasting into them, and cancelling a read."""

from playwright.sync_api import expect

from tests.tables import SAMPLES


def test_a_survey_with_two_header_rows_from_upload_to_bars(open_tab):
    tab = open_tab("dataset").says("Room comfort")
    tab.upload("survey.csv", (SAMPLES / "two_header_rows.csv").read_bytes())
    tab.button("Overall").click()
    tab.says("Staff (66%)").page.get_by_role("tab", name="Columns").click()
    columns = tab.settle().page.get_by_test_id("stDataFrame").last
    columns.scroll_into_view_if_needed()
    tab.start_cell(5, 0.87, "East; West", columns)
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".st-key-figures")).to_contain_text("R² 0.637")  # one region is left
    tab.button("Undo").click()
    expect(tab.page.locator(".st-key-figures")).to_contain_text("R² 0.641")
    tab.button("Remove Where do you live?").click()
    tab.settle().page.get_by_text("As percentages").click()
    for words in ("Fair share (Shapley)", "Net effect", "0.424", "0.143", "0.070"):
        expect(tab.page.locator(".js-plotly-plot").first).to_contain_text(words)


def test_numbers_are_typed_as_people_write_them(open_tab):
    tab = open_tab("voting").says("50.0%")
    tab.type_cell(0, 0.85, "12,500")
    expect(tab.page.get_by_text("needs 51 of 12,552")).to_be_visible()
    tab.settle().type_cell(1, 0.85, "lots")
    expect(tab.page.get_by_text("“lots” for “Party B” is not a number")).to_be_visible()
    tab.settle().type_cell(1, 0.85, "28.4%")
    expect(tab.page.get_by_text("needs 51 of 12,555.4")).to_be_visible()


def test_a_total_pasted_into_the_grid_is_no_member(open_tab):
    tab = open_tab("voting").says("50.0%")
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    rows = "Reds\t300\nBlues\t200\nGreens\t100\nTotal\t650"
    tab.page.evaluate("text => navigator.clipboard.writeText(text)", rows)
    tab.start_cell(0, 0.3, "")
    tab.page.keyboard.press("Escape")
    tab.settle().page.keyboard.press("Control+v")
    tab.button("A majority of all 650").click()
    expect(tab.page.get_by_text("needs 326 of 600")).to_be_visible()
    tab.says("Reds")


def test_a_long_read_can_be_cancelled(open_tab, tmp_path):
    tab = open_tab("dataset").says("Room comfort")
    # Cells cut by spaces go through the slow reader.
    (path := tmp_path / "long.txt").write_bytes(b"a b c d\n" + b"1 22 3.5 4\n" * 8_000_000)
    tab.page.locator("input[type=file]").set_input_files(path)
    expect(tab.page.get_by_text("Reading the file…")).to_be_visible()
    tab.page.get_by_role("button", name="Cancel", exact=True).click()
    tab.says("Room comfort")
    expect(tab.page.get_by_text("long.txt")).to_have_count(0)
