"""`shapdash change` on large files of made-up sales lines: the whole process, beside DuckDB's."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.measure import Row, faster

_PRODUCTS, _CUSTOMERS = 2_000, 50_000
_COUNTRIES = ["Germany", "France", "Spain", "Italy", "Poland", "Sweden", "Austria", "Belgium"]
_CHANNELS = ["Online", "Retail", "Partner"]
_CATEGORIES = ["Garden", "Kitchen", "Office", "Sports", "Tools", "Toys"]
_BATCH_ROWS = 250_000
_ROUNDS = 9

# It takes the least CPU time on one thread, and when it is told the types.
_DUCKDB = """
import sys, duckdb
words = "Order number", "Date", "Customer", "Country", "Channel", "Category", "Product"
types = dict.fromkeys(words, "VARCHAR") | {"Date": "DATE", "Quantity": "INTEGER"}
types |= dict.fromkeys(["Unit price", "Discount", "Cost", "Amount"], "DOUBLE")
database = duckdb.connect(config={"threads": 1})
database.execute("set enable_progress_bar = false")
database.execute(f'''
    create table sums as
    select year(Date) as year, Country, Channel, Category, Product,
        sum(Amount) as amount, sum(Quantity) as quantity
    from read_csv('{sys.argv[1]}', columns={types}, header=true, auto_detect=false)
    group by all
''')
totals = database.execute("select sum(amount) from sums group by year order by year").fetchall()
print([total for (total,) in totals])
"""


class _Run(NamedTuple):
    cpu_seconds: float
    peak_bytes: int
    output: Any


def _lines(first: int, count: int, total: int) -> pa.Table:
    """Make a batch of lines. They are in order of date, over two years, three to an order."""
    rng, catalogue = np.random.default_rng(first), np.random.default_rng(0)
    list_prices = catalogue.lognormal(3, 0.8, _PRODUCTS)
    cost_shares = catalogue.uniform(0.4, 0.7, _PRODUCTS)
    orders = np.arange(first, first + count) // 3
    days = orders * 3 * 731 // total
    customers = rng.integers(0, _CUSTOMERS, count)[orders - orders[0]]
    products = (_PRODUCTS * rng.random(count) ** 2).astype(int)
    quantities = rng.integers(1, 13, count)
    prices = (list_prices[products] * np.where(days < 366, 1, 1.04)).round(2)
    discounts = rng.choice([0, 0, 0, 0.05, 0.1, 0.2], count)
    lines = {
        "Order number": pd.Series(orders + 1_000_000).map("SO-{}".format),
        "Date": np.datetime64("2024-01-01") + days,
        "Customer": pd.Series(customers).map("C{:05}".format),
        "Country": np.array(_COUNTRIES)[customers % len(_COUNTRIES)],
        "Channel": np.array(_CHANNELS)[customers % len(_CHANNELS)],
        "Category": np.array(_CATEGORIES)[products % len(_CATEGORIES)],
        "Product": pd.Series(products).map("SKU-{:04}".format),
        "Quantity": quantities,
        "Unit price": prices,
        "Discount": discounts,
        "Cost": (quantities * list_prices[products] * cost_shares[products]).round(2),
        "Amount": (quantities * prices * (1 - discounts)).round(2),
    }
    return pa.table(lines)


def write_sales(path: Path, count: int) -> None:
    options = csv.WriteOptions(quoting_style="none", quoting_header="none")
    with csv.CSVWriter(path, _lines(0, 1, count).schema, write_options=options) as writer:
        for first in range(0, count, _BATCH_ROWS):
            writer.write(_lines(first, min(_BATCH_ROWS, count - first), count))


def _python(*arguments: object) -> _Run:
    """Run a new Python that prints JSON, on Linux. It keeps its bytecode, as once installed."""
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},
    )
    output = process.stdout.read()
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, output
    return _Run(used.ru_utime + used.ru_stime, used.ru_maxrss * 1024, json.loads(output))


def _both(path: Path) -> tuple[_Run, _Run]:
    """Run the command with every default, and check its answer against DuckDB's sums."""
    ours = _python("-m", "shapdash", "change", path, "--format", "json")
    theirs = _python("-c", _DUCKDB, path)
    answer, (before, after) = ours.output, theirs.output
    np.testing.assert_allclose([answer["before"], answer["after"]], [before, after], rtol=1e-9)
    np.testing.assert_allclose(sum(row["shapley"] for row in answer["table"]), after - before)
    return ours, theirs


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path = Path(folder) / "sales.csv"
        write_sales(path, 1_000_000)
        rounds = [_both(path) for _ in range(_ROUNDS)]
        ours, theirs = (min(run.cpu_seconds for run in runs) for runs in zip(*rounds, strict=True))
        job = "`shapdash change`, a million lines of 12 columns, CPU time"
        yield faster(job, ours, "DuckDB", theirs, 1 / 4)

        write_sales(path, 5_000_000)
        size, peak = path.stat().st_size, _both(path)[0].peak_bytes
        yield Row(
            "… five million lines, peak memory",
            f"{peak / 1e6:,.0f} MB",
            f"the file: {size / 1e6:,.0f} MB",
            f"{peak / size:.1f}×",
            "under 4×",
            peak < 4 * size,
        )
