"""What would we gain? How often the ranges hold the true gain, on made-up guests."""

from collections.abc import Iterator

from benchmarks.measure import Row
from tests.dataset.guests import CASES, coverage


def run() -> Iterator[Row]:
    """Simulate each kind of sample."""
    for title, case in CASES.items():
        held = coverage(case, trials=1_000, population=500_000)
        job = f"A gain's 95% range: {title}"
        yield Row(job, f"{held:.1%}", "", "hold the truth", "93% to 97%", 0.93 <= held <= 0.97)
