"""Reading a large clean file, beside pandas."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import shapdash as sd
from benchmarks.measure import Row, faster, peak_megabytes, timed, timed_in_turns


def _write(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    columns = {f"measure{i}": rng.normal(size=rows).round(5) for i in range(14)}
    columns |= {f"rating{i}": rng.integers(1, 11, rows) for i in range(4)}
    columns |= {f"label{i}": rng.choice(["North", "South", "West"], rows) for i in range(2)}
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        quarter, whole = Path(folder, "quarter.csv"), Path(folder, "whole.csv")
        _write(quarter, 250_000)
        _write(whole, 1_000_000)
        pd.testing.assert_frame_equal(sd.read_table(whole), pd.read_csv(whole))
        ours, theirs = timed_in_turns(lambda: sd.read_table(whole), lambda: pd.read_csv(whole))
        yield faster("Read 1,000,000 rows × 20 columns", ours, "pandas", theirs, 1 / 2)
        times = timed(lambda: sd.read_table(quarter))[0], ours
        memory = [
            peak_megabytes(f"import shapdash; shapdash.read_table({str(path)!r})")
            for path in (quarter, whole)
        ]
    for what, (low, high), unit in (("time", times, "s"), ("peak memory", memory, "MB")):
        growth = f"{round(low, 2):g} → {round(high, 2):g} {unit}"
        yield Row(
            f"… {what}, from a quarter of the rows",
            growth,
            "",
            f"{high / low:.1f}×",
            "about 4× or less",
            high < 5 * low,
        )
