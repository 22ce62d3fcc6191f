"""Made-up surveys in which the truth is known. The benchmarks use these too."""

import numpy as np
import pandas as pd

import shapdash as sd


def ratings(rows, items, rng, is_flat=False):
    """From 1 to 5. If flat, an end point counts for no more than its neighbour."""
    felt = 0.8 * rng.normal(size=(rows, items)) + 0.6 * rng.normal(size=(rows, 1))
    data = pd.DataFrame(np.round(3.4 + 1.1 * felt).clip(1, 5)).add_prefix("q")
    counted = data.clip(2, 4) if is_flat else data
    overall = (counted - 3.4) @ rng.uniform(0.5, 1.5, items) / items + 0.7 * rng.normal(size=rows)
    return data.assign(y=np.round(3.4 + overall).clip(1, 5))


def waves(sizes, slopes, rng):
    """The same regression holds in every wave."""
    x = rng.normal(size=(sum(sizes), len(slopes))) + 0.7 * rng.normal(size=(sum(sizes), 1))
    data = pd.DataFrame(x).add_prefix("x")
    return data.assign(
        y=x @ slopes + rng.normal(size=len(x)), wave=np.repeat(range(len(sizes)), sizes)
    )


def question(data, target="y", **options):
    """Give the question that stands in place of the finding."""
    try:
        sd.attribute_r2(data, target, **options)
    except sd.Question as raised:
        return raised
    raise AssertionError("Nothing was asked.")


def shares(data, target="y", **options):
    return sd.attribute_r2(data, target, **options).table["shapley"].to_dict()


def plain_shares(data, target="y", **options):
    """Split R² between columns of numbers, with nothing scored."""
    return shares(data, target, survey=False, **options)
