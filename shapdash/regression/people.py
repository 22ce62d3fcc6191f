"""Rows that come from the same person, and so tell less than as many people would."""

import numpy as np
import pandas as pd

from shapdash.arrays import Floats, Ints


def number_people(ids: pd.Series) -> Ints:
    """Give each row its person's number, from zero. A row without an ID is a person of its own."""
    people, known = pd.factorize(ids)
    is_unknown = people < 0
    people[is_unknown] = len(known) + np.arange(is_unknown.sum())
    return np.asarray(people)


def likeness(deviations: Floats, people: Ints) -> float:
    """Estimate the correlation between two rows of one person, from values centred on zero."""
    sizes = np.bincount(people)
    pairs = sizes @ (sizes - 1)
    squares = np.bincount(people, deviations**2)
    paired_squares = squares @ (sizes - 1)
    if not pairs or not paired_squares:
        return 0.0
    products = np.sum(np.bincount(people, deviations) ** 2) - squares.sum()
    return float(np.clip(products / paired_squares, 0, 1))


def effective_rows(weights: Floats, people: Ints | None, alike: float = 1.0) -> float:
    """Count the independent, unweighted rows that would tell as much (Kish's formula).

    `alike` is the correlation between two rows of one person.
    """
    shares = weights / weights.sum()
    by_row = shares @ shares
    by_person = by_row if people is None else np.sum(np.bincount(people, shares) ** 2)
    return float(1 / (alike * by_person + (1 - alike) * by_row))
