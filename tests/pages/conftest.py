import sys
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import msgspec
import pytest
from streamlit.components.v2 import manifest_scanner
from streamlit.testing.v1 import AppTest, local_script_runner

from shapdash.saved.kept import BrowserReport
from shapdash.ui import site
from shapdash.ui.kept_work import pack_tab
from shapdash.ui.resuming import resume

APP = Path(__file__).parents[2] / "app.py"


def plain(markdown):
    return markdown.replace("\\", "").replace("\u2060", "")


class Visit:
    """One browser tab's session, which fails the test on any traceback."""

    def __init__(self, page, state=None, **query):
        self.app = AppTest.from_file(str(APP), default_timeout=120)
        if state:
            self.app.session_state["session"] = state
        self.resent = {}
        self.app.query_params.update(query)
        self.go(page)

    def run(self):
        # A browser sends the state of tabs and grids with every run; AppTest does not.
        for key, value in self.resent.items():
            self.app.session_state[key] = value
        self.app.run()
        assert not self.app.exception, self.app.exception[0].stack_trace
        return self

    def go(self, page):
        self.resent.clear()
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def widget(self, kind, label):
        return [widget for widget in self.app.get(kind) if plain(widget.label) == label][-1]

    def set(self, kind, label, value):
        self.widget(kind, label).set_value(value)
        return self.run()

    def click(self, label):
        self.widget("button", label).click()
        return self.run()

    def upload(self, label, name, data):
        self.widget("file_uploader", label).set_value((name, data, "text/plain"))
        return self.run()

    def upload_together(self, label, files):
        dropped = [(name, data, "text/plain") for name, data in files.items()]
        self.widget("file_uploader", label).set_value(dropped)
        return self.run()

    def open(self, key, value=True):
        self.resent[key] = value
        return self.run()

    def choose(self, words):
        """Click the first button whose label, without its markup, holds these words."""
        next(b for b in self.app.button if words in plain(b.label)).click()
        self.resent.clear()
        return self.run()

    def within(self, key):
        """The text in the container whose key starts so, or None."""
        found = [c for c in self.app.get("flex_container") if (c.key or "").startswith(key)]
        return plain(" ".join(m.value for c in found for m in c.markdown)) if found else None

    def edit(self, edited=None, added=(), deleted=()):
        changes = {
            "edited_rows": edited or {},
            "added_rows": list(added),
            "deleted_rows": list(deleted),
        }
        return self.open(self.app.data_editor[0].key, changes)

    @property
    def session(self):
        return self.app.session_state["session"]

    def draft(self, name):
        return self.session.drafts[name]

    def link(self):
        """The query of the link that Save or share gives."""
        self.open("share")
        del self.resent["share"]
        return dict(parse_qsl(urlsplit(self.app.container(key="link").code[0].value).query))

    def after_restart(self, page):
        """This tab, on a server that has only what the browser kept."""
        return self._resumed(page, replace(pack_tab(self.session), token=""))

    def next_week(self, page):
        """A new tab of the same browser."""
        return self._resumed(page, None)

    def _resumed(self, page, tab):
        sent = msgspec.json.encode(BrowserReport(tab, self.session.recent))
        state = resume(msgspec.json.decode(sent, type=BrowserReport))
        state.connection = self.session.connection
        return Visit(page, state)

    def table(self, key):
        frame = self.app.container(key=key).dataframe[0].value
        return frame.set_index(frame.columns[0])

    @property
    def text(self):
        kinds = ("markdown", "caption", "error", "warning", "info", "success", "text")
        words = " ".join(element.value for kind in kinds for element in self.app.get(kind))
        return plain(words)

    def reproduce(self):
        """Run the Python that the export control offers, and return its result."""
        self.open("export")
        names = {}
        exec(next(code.value for code in self.app.code if "import shapdash" in code.value), names)
        return names["result"]


def wait_for_script(runner, timeout):
    """Streamlit's own wakes every millisecond, and takes the interpreter from the script."""
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        runner.request_stop()
        pytest.fail(f"The page was still running after {timeout} s.")


@pytest.fixture
def visit(monkeypatch):
    monkeypatch.setattr(local_script_runner, "require_widgets_deltas", wait_for_script)
    # Each AppTest would read every installed package's metadata, in search of components.
    monkeypatch.setattr(manifest_scanner, "scan_component_manifests", lambda *_: [])
    monkeypatch.setattr(site, "warm_up_kernels", lambda: None)
    # AppTest leaves app.py there, and every process that is spawned later would run it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return Visit
