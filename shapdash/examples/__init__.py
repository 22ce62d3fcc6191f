"""The example tables that a page offers. Example games are in their analysis's folder."""

from dataclasses import dataclass

from shapdash.examples import datasets
from shapdash.tables.origin import Origin
from shapdash.tables.table import Table


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    origin: Origin
    target: str
    set_aside: tuple[str, ...] = ()


_ALL = (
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
)
TABLES: dict[str, Example] = {example.origin.example: example for example in _ALL}


def load_example(origin: Origin) -> Table:
    example, frame = TABLES[origin.example], getattr(datasets, origin.example)
    return Table(
        example.title, frame(**origin.example_options), (), example.set_aside, example.target
    )
