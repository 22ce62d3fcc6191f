"""A real server and a real browser. The benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PATIENCE_MS = 60_000
# The shell draws the same pages, without the cost of a window that nobody sees.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_ROW_HEIGHT = 35
_TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def find_chromium():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(folder=ROOT, environment=None, port=None):
    """Yield the address and process of a new server, started as `shapdash` starts one."""
    port = port or free_port()
    command = [
        sys.executable,
        "-m",
        "shapdash",
        "--server.port",
        str(port),
        "--server.headless",
        "true",
    ]
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    try:
        for _ in range(600):
            assert process.poll() is None, "the server stopped"
            try:
                socket.create_connection(("localhost", port)).close()
                break
            except OSError:
                time.sleep(0.1)
        yield f"http://localhost:{port}", process
    finally:
        for child in psutil.Process(process.pid).children() if process.poll() is None else ():
            with suppress(psutil.NoSuchProcess):
                child.kill()  # it warms up the kernels
        process.kill()
        process.wait()


@contextmanager
def chromium(*flags):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    quiet += ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"]
    quiet += ["--font-render-hinting=none"]  # or the shell spaces letters unlike the browser
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[*quiet, *flags])


class Tab:
    """A page in a fresh browser profile. Requests to other hosts are recorded, and never sent."""

    def __init__(self, browser, address, size=(1440, 900), theme="light", beside=None):
        """With `beside`, it is a further tab of that one's profile."""
        self.context = (
            beside.context
            if beside
            else browser.new_context(
                viewport={"width": size[0], "height": size[1]},
                color_scheme=theme,
                reduced_motion="reduce",
            )
        )
        self.outside = []
        self.context.on("request", self._note)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.goto(address)
        self.finding = self.page.locator(".st-key-finding")

    def _note(self, request):
        if urlsplit(request.url).hostname not in ("localhost", None):
            self.outside.append(request.url)

    def reopen(self, address):
        """A new session with nothing stored. The scripts stay compiled, which halves the cost."""
        self.page.goto(address)
        return self

    def park(self, base):
        self.page.goto(f"{base}/_stcore/health")
        self.page.evaluate("sessionStorage.clear(); localStorage.clear()")

    def settle(self):
        """After an action that may not have started the script yet."""
        self.page.wait_for_timeout(300)
        return self._finish()

    def _finish(self):
        self.page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning] h1")
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)  # parts still loading
        self.page.evaluate(_TWO_FRAMES)
        return self

    def says(self, words):
        expect(self.finding).to_contain_text(words)
        return self._finish()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option).first.click()

    def fill(self, label, text):
        box = self.page.get_by_label(label, exact=True).first
        box.fill(text)
        box.press("Enter")

    def rename(self, number, name):
        self.button("Rename").click()
        self.fill(f"Player {number}", name)
        self.page.keyboard.press("Escape")

    def start_cell(self, row, across, text, grid=None):
        """Type into a grid's row, at a fraction of its width. Enter then commits it."""
        # Grids appear in no fixed order, so the page's first may still be a table of results.
        grid = (
            grid or self.page.get_by_test_id("stColumn").first.get_by_test_id("stDataFrame").first
        )
        expect(grid.locator("canvas").first).to_be_visible()
        editor = self.page.locator("#portal .gdg-input:enabled")
        for _ in range(20):  # the grid ignores clicks while it is still laying itself out
            box = grid.bounding_box()
            self.page.mouse.dblclick(
                box["x"] + across * box["width"], box["y"] + _ROW_HEIGHT * (row + 1.5), delay=40
            )
            with suppress(PlaywrightTimeout):
                editor.wait_for(timeout=3000)
                break
        editor.fill(text)
        self.page.wait_for_timeout(100)

    def type_cell(self, row, across, text):
        self.start_cell(row, across, text)
        self.page.keyboard.press("Enter")

    def upload(self, name, data):
        self.upload_together({name: data})

    def upload_together(self, files):
        dropped = [{"name": n, "mimeType": "text/csv", "buffer": data} for n, data in files.items()]
        self.page.locator("input[type=file]").last.set_input_files(dropped)

    def download(self, button):
        with self.page.expect_download() as started:
            button.click()
        return started.value

    def button(self, name):
        return self.page.get_by_role("button", name=name).first
