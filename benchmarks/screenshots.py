"""Renew the pictures in docs/images/. The slide needs LibreOffice."""

import subprocess
import tempfile
from pathlib import Path

from shapdash.analyses.answering import answer
from shapdash.analyses.change.analysis import ANALYSIS
from shapdash.reports.files import write_report
from tests.browser.driver import ROOT, Tab, chromium, serve

IMAGES = ROOT / "docs" / "images"

with serve() as (base, _), chromium() as browser:
    for address in ("voting", "team-bonus", "dataset", "model", "change", ""):
        tab = Tab(browser, f"{base}/{address}", size=(1440, 860 if address else 780)).settle()
        tab.page.wait_for_selector(".js-plotly-plot .point" if address else ".picture")
        tab.page.wait_for_timeout(1500)
        tab.page.screenshot(path=IMAGES / f"{address or 'home'}.png")

with tempfile.TemporaryDirectory() as folder:
    write_report(ANALYSIS.report(answer(ANALYSIS.example())), deck := Path(folder, "slide.pptx"))
    subprocess.run(
        ["soffice", "--headless", "--convert-to", "png", "--outdir", IMAGES, deck], check=True
    )
