"""The example tables. Example games are in their analysis's folder."""

from dataclasses import dataclass

from shapdash.examples import datasets
from shapdash.tables.file_table import COALITIONS, ReadOptions
from shapdash.tables.origin import Origin
from shapdash.tables.read import load_table
from shapdash.tables.table import Table


@dataclass(frozen=True)
class Example:
    """An example table, as a page offers it."""

    title: str
    about: str
    origin: Origin
    target: str | None = None
    set_aside: tuple[str, ...] = ()
    """Columns that are no predictors by default."""


def _by_name(*examples: Example) -> dict[str, Example]:
    return {example.origin.example: example for example in examples}


TABLES = _by_name(
    Example(
        "Hotel guest survey (synthetic)",
        "Made-up answers in words, as a survey tool exports them.",
        Origin(example="hotel_survey"),
        "Overall",
        ("Recommend", "Trip", "Wave"),
    ),
    Example(
        "Diabetes progression",
        "442 patients, from Efron et al. (2004) through scikit-learn.",
        Origin(example="diabetes"),
        "progression",
    ),
    Example(
        "Correlated predictors (synthetic)",
        "Made-up data. Watch the two measures part as the overlap grows.",
        Origin(example="correlated", correlation=0.7),
        "y",
    ),
    Example(
        "Customer survey (synthetic)",
        "Made-up ratings from 1 to 10, with weights, regions, plans and gaps.",
        Origin(example="customer_survey"),
        "Satisfaction",
        ("Weight", "Region", "Renewed", "Satisfaction"),
    ),
    Example(
        "Staff pay (synthetic)",
        "Made-up hourly pay, with each person's job, education and experience.",
        Origin(example="staff_pay"),
        "Hourly pay",
    ),
)
"""Those with a target and predictors."""
RECORDS = _by_name(
    Example("Bicycle shop (made up)", "", Origin(example="shop")),
    Example("Outdoor gear orders, with costs (made up)", "", Origin(example="outdoor_orders")),
    Example("Website visits (made up)", "", Origin(example="visits")),
)
"""Those with figures for several periods."""


def load_example(origin: Origin) -> Table:
    """Make the example table that an origin names."""
    frame = getattr(datasets, origin.example)(**origin.example_options)
    if origin.example == "season":  # a log is read from its cells, as a file is
        return load_table(frame.to_csv(index=False).encode(), ReadOptions(), COALITIONS)
    example = (TABLES | RECORDS)[origin.example]
    return Table(frame, example.title, set_aside=example.set_aside, target=example.target)
