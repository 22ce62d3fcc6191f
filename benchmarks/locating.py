"""Finding where a change happened: on real incidents, on made-up sales, and against the clock.

The incidents are the RobustSpot project's. Their folder is not part of shapdash: name it in
$SHAPDASH_INCIDENTS, or have it at ../shared/incidents. Without it, that row is skipped.
"""

import json
import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import shapdash as sd
from benchmarks.measure import Row, faster, timed_in_turns

Segments = list[dict[str, Any]]
DIMENSIONS = ["Country", "Channel", "Category", "Product", "Tier"]
_SHARES = {"Country": 12, "Channel": 3, "Tier": 4, "Product": 60}
_CATEGORIES = 6
_FILES = 100


def f1(outcomes: Iterable[tuple[Segments, Segments]]) -> float:
    """Score pairs of found and true segments. Only the very same segment counts."""
    hits = named = 0
    for found, true in outcomes:
        hits += sum(segment in true for segment in found)
        named += len(found) + len(true)
    return 2 * hits / named


def incidents(folder: Path) -> Iterator[tuple[Segments, Segments]]:
    """Locate each incident's rise in the share of viewers whose stream stalled."""
    causes = json.loads((folder / "causes.json").read_text("utf-8"))
    for number, rows in pd.read_parquet(folder / "incidents.parquet").groupby("incident"):
        rows = rows.drop(columns="incident").dropna(axis=1, how="all")
        found = sd.locate_change(
            rows,
            "stalled",
            "viewers",
            dimensions=list(rows.columns.difference(["period", "stalled", "viewers"])),
            period="period",
            before="before",
            after="after",
            per_unit=True,
        )
        yield found.segments, causes[str(number)]


def sales_lines(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    """Make up two years of lines that grow evenly. Members, prices and quantities are uneven."""
    codes = {}
    for name, members in _SHARES.items():
        codes[name] = rng.choice(members, rows, p=rng.dirichlet(np.full(members, 3.0)))
    codes["Category"] = codes["Product"] % _CATEGORIES
    lines = pd.DataFrame(
        {name: pd.Series(codes[name]).map(f"{name} {{}}".format) for name in DIMENSIONS}
    )
    lines["Year"] = np.where(rng.random(rows) < rng.uniform(0.46, 0.56), 2025, 2024)
    prices = rng.lognormal(3.5, 0.8, _SHARES["Product"])
    lines["Revenue"] = (prices[codes["Product"]] * rng.geometric(0.4, rows)).round(2)
    return lines


def summed(rng: np.random.Generator, lines: pd.DataFrame) -> pd.DataFrame:
    """Make up a table of sums, in which each cell strays from the trend by about 10%."""
    names = [name for name in DIMENSIONS if name != "Product"]
    before = lines.groupby(names, as_index=False)["Revenue"].sum().assign(Year=2024)
    growth = rng.uniform(0.9, 1.2) * rng.lognormal(0, 0.1, len(before))
    after = before.assign(Year=2025, Revenue=before["Revenue"] * growth)
    return pd.concat([before, after], ignore_index=True)


def planted(rng: np.random.Generator, sales: pd.DataFrame) -> tuple[pd.DataFrame, Segments]:
    """Move one to three separate segments, each with 2% to 25% of the revenue, by 30% to 100%.

    Among lines, half of the segments gain or lose lines, and the others change their prices.
    """
    segments: Segments = []
    taken = np.zeros(len(sales), dtype=bool)
    copies, prices = np.ones(len(sales)), np.ones(len(sales))
    names = [name for name in DIMENSIONS if name in sales]
    wanted = rng.integers(1, 4)
    while len(segments) < wanted:
        columns = rng.choice(names, rng.integers(1, 4), replace=False).tolist()
        segment = sales[columns].iloc[rng.integers(len(sales))].to_dict()
        inside = (sales[columns] == pd.Series(segment)).all(axis=1).to_numpy()
        share = sales["Revenue"][inside].sum() / sales["Revenue"].sum()
        is_nested = {"Category", "Product"} <= set(columns)
        if 0.02 < share < 0.25 and not is_nested and not (inside & taken).any():
            factors = copies if "Product" in sales and rng.random() < 0.5 else prices
            factor = rng.choice([rng.uniform(0.3, 0.7), rng.uniform(1.5, 2)])
            factors[inside & (sales["Year"] == 2025)] = factor
            segments.append(segment)
            taken |= inside
    rows = np.repeat(np.arange(len(sales)), (copies + rng.random(len(sales))).astype(int))
    return sales.assign(Revenue=sales["Revenue"] * prices).iloc[rows], segments


def _located(sales: pd.DataFrame) -> Segments:
    names = [name for name in DIMENSIONS if name in sales]
    periods = {"period": "Year", "before": 2024, "after": 2025}
    return sd.locate_change(sales, "Revenue", dimensions=names, **periods).segments


def _made_up(rng: np.random.Generator, kind: str) -> pd.DataFrame:
    lines = sales_lines(rng, 50_000)
    return lines if kind == "50,000 lines" else summed(rng, lines)


def _at_least(job: str, value: float, peer: str, target: float) -> Row:
    return Row(job, f"{value:.2f}", peer, "", f"at least {target:.2f}", value >= target)


def run() -> Iterator[Row]:
    """Every row uses the same defaults."""
    folder = Path(os.environ.get("SHAPDASH_INCIDENTS", "../shared/incidents"))
    if folder.is_dir():
        peer = "RobustSpot, on all 135: 0.41"
        yield _at_least("Exact causes of 67 real incidents, F1", f1(incidents(folder)), peer, 0.7)

    rng = np.random.default_rng(0)
    for kind in ("50,000 lines", "a table of sums"):
        outcomes, quiet = [], []
        for _ in range(_FILES):
            sales = _made_up(rng, kind)
            quiet.append(not _located(sales))
            moved, segments = planted(rng, sales)
            outcomes.append((_located(moved), segments))
        yield _at_least(f"Planted segments in made-up sales, {kind}, F1", f1(outcomes), "", 0.85)
        job = f"Even growth, {kind}: share of files in which nothing is named"
        yield _at_least(job, float(np.mean(quiet)), "", 0.9)

    sales, _ = planted(rng, sales_lines(rng, 1_000_000))
    ours, theirs = timed_in_turns(
        partial(_located, sales),
        lambda: sales.groupby([*DIMENSIONS, "Year"])["Revenue"].sum(),
        rounds=7,
    )
    job = "Locating a change in a million rows and five dimensions"
    yield faster(job, ours, "pandas groupby().sum()", theirs, 1 / 3)
