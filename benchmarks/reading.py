"""Reading a large clean file, beside pandas."""

import io
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import shapdash as sd
from benchmarks.measure import Row, faster, peak_megabytes, timed_in_turns


def _write(path: Path, rows: int, *, ids: bool = False) -> None:
    rng = np.random.default_rng(0)
    columns = {f"measure{i}": rng.normal(size=rows).round(5) for i in range(14)}
    columns |= {f"rating{i}": rng.integers(1, 11, rows) for i in range(4)}
    columns |= {f"label{i}": rng.choice(["North", "South", "West"], rows) for i in range(2)}
    if ids:
        columns["label0"] = np.array([f"C{row:07}" for row in range(rows)])
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def _beside_pandas(job: str, source: Callable[[], Path | io.BytesIO]) -> Row:
    pd.testing.assert_frame_equal(sd.read_table(source()), pd.read_csv(source()))
    ours, theirs = timed_in_turns(lambda: sd.read_table(source()), lambda: pd.read_csv(source()))
    return faster(job, ours, "pandas", theirs, 1 / 2)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        quarter, whole, with_ids = (Path(folder, f"{n}.csv") for n in ("quarter", "whole", "ids"))
        _write(quarter, 250_000)
        _write(whole, 1_000_000)
        _write(with_ids, 1_000_000, ids=True)
        yield _beside_pandas("Read 1,000,000 rows × 20 columns from disk", lambda: whole)
        upload = whole.read_bytes()
        yield _beside_pandas("… from memory, as an upload is", lambda: io.BytesIO(upload))
        yield _beside_pandas("… from disk, one column being text IDs", lambda: with_ids)
        times = timed_in_turns(lambda: sd.read_table(quarter), lambda: sd.read_table(whole))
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
