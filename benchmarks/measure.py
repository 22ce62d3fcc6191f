"""Timing, memory, and the rows of the table."""

import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any, NamedTuple


class Row(NamedTuple):
    job: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool


def timed(work: Callable[[], Any], most: int = 5, budget: float = 6.0) -> tuple[float, Any]:
    """The best time and the answer. Runs stop at the budget, but there are at least two."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < most and sum(times) < budget):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
        if times[0] > 3 * budget:  # warming up is nothing beside a run this long
            break
    return min(times), answer


def timed_in_turns(*works: Callable[[], Any], rounds: int = 15) -> list[float]:
    """The best time of each. Taking turns keeps a slow spell of the machine from hitting one."""
    times = [
        [timeit.timeit(work, "gc.enable()", number=1) for work in works] for _ in range(rounds)
    ]
    return [min(column) for column in zip(*times, strict=True)]


def faster(job: str, ours: float, peer: str, theirs: float, at_least: float) -> Row:
    ratio = theirs / ours
    result = f"{ratio:.1f}× faster" if ratio >= 1 else f"{1 / ratio:.1f}× slower"
    target = f"{at_least:g}× faster" if at_least > 1 else f"within {1 / at_least:g}×"
    return Row(job, f"{ours:.3g} s", f"{peer}: {theirs:.3g} s", result, target, ratio >= at_least)


def under(job: str, value: float, limit: float, unit: str) -> Row:
    return Row(job, f"{value:.3g} {unit}", "", "", f"under {limit:g} {unit}", value < limit)


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python that runs `code`, on Linux."""
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return int(subprocess.check_output([sys.executable, "-c", f"{code}\n{peak}"])) * 1024 / 1e6
