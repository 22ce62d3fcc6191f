"""How soon the server gives back the memory of closed tabs, with no other visitor."""

import io
import time
from collections.abc import Iterator
from contextlib import ExitStack

import psutil
import pyarrow.csv

from benchmarks.measure import Row, under
from tests.browser.driver import serve
from tests.browser.socket_tab import SocketTab
from tests.oracles import correlated

_UPLOADER = "Or upload your own"
_FILES = 18
_PATIENCE_SECONDS = 180
_MOST_KEPT = 0.1
"""Of what the uploads added."""


def _file(rows: int, seed: int) -> bytes:
    table = pyarrow.Table.from_pandas(correlated(rows, 9, seed).round(4))
    pyarrow.csv.write_csv(table, written := io.BytesIO())
    return written.getvalue()


def run() -> Iterator[Row]:
    with serve() as (base, process):

        def megabytes() -> float:
            return psutil.Process(process.pid).memory_info().rss / 1e6

        with ExitStack() as stack:
            # The first answer loads libraries, which stay.
            SocketTab(stack, base, "dataset").upload(_UPLOADER, "first.csv", _file(20_000, 0))
            before, uploaded = megabytes(), 0
            for seed in range(_FILES):
                data = _file(250_000, seed)
                uploaded += len(data)
                tab = SocketTab(stack, base, "dataset")
                assert "of the variation in y" in tab.upload(_UPLOADER, "data.csv", data)
            full = megabytes()
        closed = time.monotonic()
        low_enough = before + _MOST_KEPT * (full - before)
        while megabytes() > low_enough and time.monotonic() - closed < _PATIENCE_SECONDS:
            time.sleep(1)
        seconds = time.monotonic() - closed
        time.sleep(5)
        after = megabytes()
    job = f"Releasing {_FILES} closed tabs, with {uploaded / 1e6:.0f} MB of files"
    yield under(job, seconds, _PATIENCE_SECONDS, "s")
    kept = (after - before) / (full - before)
    yield Row(
        "… the server's memory",
        f"{full:,.0f} → {after:,.0f} MB",
        f"before the uploads: {before:,.0f} MB",
        f"{kept:.0%} of the rise stays",
        f"under {_MOST_KEPT:.0%}",
        kept < _MOST_KEPT,
    )
