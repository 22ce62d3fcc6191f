"""How long a small upload waits for its answer while six other tabs keep the server busy."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import count

import pandas as pd

from benchmarks.measure import Row
from tests.browser.driver import serve
from tests.browser.socket_tab import SocketTab
from tests.oracles import correlated

_UPLOADER = "Or upload your own"
_HEAVY_TABS = 6
_TRIES = 7
_seeds = count()


def _csv(table: pd.DataFrame) -> bytes:
    return table.round(3).to_csv(index=False).encode()


def _small_waits(tab: SocketTab) -> list[float]:
    """Upload a new file of 3 KB several times, with pauses in which other jobs take the cores."""
    waits = []
    for _ in range(_TRIES):
        data = _csv(correlated(120, 3, next(_seeds)))
        time.sleep(0.7)
        start = time.perf_counter()
        assert "of the variation in y" in tab.upload(_UPLOADER, "small.csv", data)
        waits.append(time.perf_counter() - start)
    return waits


def _keep_busy(tab: SocketTab, heavy: bytes) -> None:
    """Upload the file under ever new contents, until the tab is closed."""
    while True:
        tab.upload(_UPLOADER, "heavy.csv", heavy + b"\n" * next(_seeds))


def _beside(page: str, heavy: bytes) -> tuple[list[float], list[float]]:
    """Give the waits on an idle server, and then beside tabs that have each uploaded `heavy`."""
    with ThreadPoolExecutor(_HEAVY_TABS) as pool, serve() as (base, _), ExitStack() as stack:
        small = SocketTab(stack, base, "dataset")
        others = [SocketTab(stack, base, page) for _ in range(_HEAVY_TABS)]
        _small_waits(small)  # the server compiles its kernels meanwhile
        idle = _small_waits(small)
        loads = [pool.submit(_keep_busy, tab, heavy) for tab in others]
        time.sleep(6)
        busy = _small_waits(small)
        assert not any(load.done() for load in loads), "a busy tab failed"
    return idle, busy


def run() -> Iterator[Row]:
    for job, page, table in (
        ("six regressions on 30 drivers", "dataset", correlated(2_000, 30)),
        ("six models being trained and explained", "model", correlated(50_000, 60)),
    ):
        idle, busy = _beside(page, _csv(table))
        usual = statistics.median(idle)
        for name, wait, limit in (
            (f"A 3 KB upload beside {job}", statistics.median(busy), 3),
            (f"… the slowest of {_TRIES}", max(busy), 10),
        ):
            ratio = wait / usual
            peer, result = f"idle server: {usual:.3g} s", f"{ratio:.1f}× slower"
            yield Row(name, f"{wait:.3g} s", peer, result, f"within {limit}×", ratio <= limit)
