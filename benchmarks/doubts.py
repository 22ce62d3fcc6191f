"""What trying a doubt's readings adds to the time from a file to its first finding."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

import shapdash as sd
from benchmarks.measure import Row, faster, timed, timed_in_turns
from tests.surveys import ratings


def _survey(rows: int, never_used: float) -> bytes:
    """Make 12 ratings from 1 to 5, in which some people have a 6 for "never used"."""
    rng = np.random.default_rng(0)
    data = ratings(rows, 12, rng, False)
    drivers = data.columns.drop("y")
    data[drivers] = data[drivers].mask(rng.random((rows, len(drivers))) < never_used, 6)
    return data.to_csv(index=False).encode()


def _sales(rows: int) -> bytes:
    """Make sales lines, a few of which are in another currency."""
    rng = np.random.default_rng(0)
    units = rng.integers(1, 9, rows)
    data = {
        "Year": rng.integers(2024, 2026, rows),
        "Product": np.char.add("P", rng.integers(200, size=rows).astype(str)),
        "Currency": np.where(rng.random(rows) < 0.2, "USD", "EUR"),
        "Units": units,
        "Revenue": (units * rng.uniform(5, 50, rows)).round(2),
    }
    return pd.DataFrame(data).to_csv(index=False).encode()


def _compare(job: str, file: bytes, analyse: Callable[..., Any]) -> Row:
    """Time the way to the question against the way to the finding, with the reply given."""

    def first_screen(**reply: Any) -> sd.Question | None:
        try:
            sd.chart(analyse(sd.read_table(file), **reply))
        except sd.Question as question:
            return question
        return None

    question = first_screen()
    assert question is not None, f"{job} raises no question"
    reply = question.choices[0].options
    assert first_screen(**reply) is None
    trying, knowing = timed_in_turns(first_screen, lambda: first_screen(**reply), rounds=7)
    return faster(job, trying, "with the reply given", knowing, 1 / 2)


def _wide_survey() -> Row:
    rng = np.random.default_rng(0)
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    answers = pd.DataFrame(words[rng.integers(5, size=(2_000, 600))]).add_prefix("Q")
    file = answers.to_csv(index=False).encode()
    reading, data = timed(lambda: sd.read_table(file))

    def refused() -> bool:
        with suppress(sd.InputError):
            sd.attribute_r2(data, "Q0")
            return False
        return True

    refusing, is_refused = timed(refused)
    assert is_refused
    return faster("Refusing a survey of 600 columns", refusing, "reading it", reading, 1)


def run() -> Iterator[Row]:
    for rows in (2_000, 200_000):
        job = f"Is 6 a rating? 12 ratings, {rows:,} rows"
        yield _compare(job, _survey(rows, 0.1), lambda d, **r: sd.attribute_r2(d, "y", **r))
    for rows in (2_000, 500_000):
        yield _compare(f"Which currency? {rows:,} sales lines", _sales(rows), sd.attribute_mix)
    yield _wide_survey()
