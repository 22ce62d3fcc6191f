import os

import pytest

from tests.browser import driver

# A test's page is gone before optimising its scripts or collecting its garbage would pay.
_SHORT_LIVED = (
    "--no-turbofan --invocation-count-for-maglev=5000 "
    "--min-semi-space-size=64 --initial-old-space-size=1024 --no-flush-bytecode "
    "--no-memory-reducer --no-incremental-marking --single-threaded-gc"
)


@pytest.fixture(scope="package")
def browser():
    if not driver.find_chromium():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Chromium is not on the PATH. Install it, or name a browser in $CHROMIUM.")
    with driver.chromium(f"--js-flags={_SHORT_LIVED}") as running:
        yield running


@pytest.fixture(scope="package")
def server(browser):
    # Freed memory then goes back to the system, so that the server's size shows what it holds.
    allocators = {"MALLOC_MMAP_THRESHOLD_": "65536", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    with driver.serve(environment=os.environ | allocators) as running:
        yield running


@pytest.fixture(scope="package")
def parked():
    return []


@pytest.fixture
def open_tab(browser, server, parked):
    """Every tab must end with no traceback and no request to another host."""
    tabs = []

    def open_tab(address):
        whole = address if "://" in address else f"{server[0]}/{address}"
        tabs.append(parked.pop(0).reopen(whole) if parked else driver.Tab(browser, whole))
        return tabs[-1]

    yield open_tab
    faults = [(tab.outside[:], tab.page.get_by_test_id("stException").count()) for tab in tabs]
    for tab in tabs:
        tab.outside.clear()
        tab.park(server[0])
    parked[:0] = tabs
    assert all(fault == ([], 0) for fault in faults), faults
