"""When two readings of a file count as the same finding."""

import pandas as pd
import pytest

from shapdash.analyses.figures import Figures, agree


def figures(*levels, **parts):
    return Figures(pd.Series(parts, dtype=float), levels)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        (figures(a=60, b=40), figures(a=61.5, b=38.5), True),
        (figures(a=60, b=40), figures(a=63, b=37), False),
        (figures(a=60, b=40), figures(b=40, a=60), True),
        (figures(a=50.2, b=49.8), figures(a=49.8, b=50.2), False),  # another leader
        (figures(a=50, b=50), figures(a=50, b=50), True),
        (figures(a=60, b=40), figures(a=60, b=39, c=1), True),
        (figures(a=60, b=40), figures(a=58, b=38.5, c=3.5), False),
        (figures(a=100, b=0.8), figures(a=100, b=-0.8), False),  # a bar turns round
        (figures(a=100, b=0.1), figures(a=100, b=-0.1), True),
        (figures(a=100, b=-60, c=-39.5), figures(a=100, b=-60, c=-40.5), False),  # rose, or fell
        (figures(a=40, b=30, c=30), figures(a=41.5, b=31.5, c=31.5), False),  # the whole moves
        (figures(0.50, a=1), figures(0.51, a=1), True),
        (figures(0.50, a=1), figures(0.55, a=1), False),
        (figures(a=0, b=0), figures(a=0, b=0), True),
    ],
)
def test_findings_agree_on_the_leader_the_signs_and_the_figures(first, second, is_same):
    assert agree(first, second) == agree(second, first) == is_same
