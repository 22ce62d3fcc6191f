"""A closed tab's file leaves the server's objects, with no other visitor."""

import os
import time
from contextlib import ExitStack

from tests.browser import driver
from tests.browser.socket_tab import SocketTab

MARKER = "Ann-of-the-payroll"
# It runs within the server, and on request counts what holds the upload or its table.
COUNTER = f"""
import gc, pathlib, sys, threading, time

def holds_it(thing):
    if type(thing) is bytes:
        return len(thing) > 10_000 and {MARKER!r}.encode() in thing[:100]
    return type(thing).__name__ == "DataFrame" and {MARKER!r} in thing.columns

def count():
    things = gc.get_referents(*gc.get_objects())
    # A tuple or dictionary of only bytes and text is not among the collector's objects.
    things += gc.get_referents(*(thing for thing in things if not gc.is_tracked(thing)))
    return sum(map(holds_it, things))

def answer(asked=pathlib.Path(__file__).with_name("asked")):
    while True:
        time.sleep(0.1)
        if asked.exists():
            asked.write_text(str(count()))
            asked.replace(asked.with_name("answered"))

if "shapdash" in sys.orig_argv:
    threading.Thread(target=answer, daemon=True).start()
"""


def test_a_closed_tabs_upload_is_released(tmp_path):
    def holders():
        (tmp_path / "asked").touch()
        while (tmp_path / "asked").exists():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return int((tmp_path / "answered").read_text())

    (tmp_path / "sitecustomize.py").write_text(COUNTER)
    rows = (f"{i % 7},{i % 5},{i % 7 + i % 3}" for i in range(5_000))
    data = "\n".join([f"{MARKER},b,y", *rows]).encode()
    hurried = {"PYTHONPATH": str(tmp_path), "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "15"}
    with driver.serve(environment=os.environ | hurried) as (base, _):
        with ExitStack() as stack:
            tab = SocketTab(stack, base, "dataset")
            assert "of the variation in y" in tab.upload("Or upload your own", "pay.csv", data)
            deadline = time.monotonic() + 90
            assert holders() > 1
        while holders():
            time.sleep(2)
