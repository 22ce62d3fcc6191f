"""Right-to-left names as Chromium lays them out, and the Export menu's tick box."""

from playwright.sync_api import expect

from tests.browser.test_pages import FINDINGS
from tests.reports.packages import all_text

NAMES = ["דנה לוי", "عمر", "Ann\u200f", "\u202eBo"]
_MIRRORED = """() => {
  const found = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const words = /[A-Za-z0-9%:(),]|[\\u0590-\\u06ff][\\u0590-\\u06ff ]*/g;
  while (walker.nextNode()) {
    const node = walker.currentNode, range = document.createRange();
    if (node.parentElement.closest("script, style, canvas")) continue;
    let last = null;
    for (const word of node.data.matchAll(words)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].trimEnd().length);
      const boxes = range.getClientRects(), box = boxes[0];
      if (last && box && Math.abs(box.top - last.top) < 3 && box.right < last.left + 1
          && !node.parentElement.matches("[transform*='rotate(-']")) found.push(node.data);
      last = boxes.length == 1 ? box : null;
    }
  }
  return [...new Set(found)];
}"""
"""Lists each text in which a figure or a name stands to the left of what it follows."""


def test_figures_keep_their_order_after_right_to_left_names(open_tab, tmp_path):
    tab = open_tab("voting").says("50.0%")
    tab.button("Import").click()
    tab.page.get_by_text("Or upload a file").wait_for()
    rows = (f"{name},{seats}" for name, seats in zip(NAMES, (30, 30, 30, 5), strict=True))
    tab.upload("seats.csv", "\n".join(["Member,Seats", *rows]).encode())
    tab.says("has no power").settle()
    assert tab.page.evaluate(_MIRRORED) == []
    tab.page.keyboard.press("Escape")
    tab.button("Export").click()
    tab.download(tab.button("Report (HTML)")).save_as(path := tmp_path / "report.html")
    expect(tab.page.get_by_text("Include single rows")).to_have_count(0)
    report = open_tab(path.as_uri()).page
    expect(report.locator(".js-plotly-plot")).to_have_count(report.locator("figure").count())
    assert report.evaluate(_MIRRORED) == []
    report.evaluate("document.body.innerHTML = document.body.innerHTML.replaceAll('\\u200e', '')")
    assert report.evaluate(_MIRRORED)


def test_the_tick_box_lets_rows_in_until_the_menu_closes(open_tab):
    def workbook():
        return all_text(tab.download(tab.button("Workbook")).path().read_bytes())

    tab = open_tab("model").says(FINDINGS["model"])
    tab.button("Export").click()
    assert "(Baseline)" not in workbook()
    tab.page.get_by_text("Include single rows").click()
    tab.settle()
    assert "(Baseline)" in workbook()
    tab.page.keyboard.press("Escape")
    tab.settle()
    tab.button("Export").click()
    expect(tab.page.get_by_role("checkbox", name="Include single rows")).not_to_be_checked()
