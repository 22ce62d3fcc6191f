"""The lesson's last two steps, on the diabetes data: R², and KernelSHAP."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from shapdash.analyses.dataset.api import attribute_r2
from shapdash.analyses.model.api import explain
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, error_ranges, ranked
from shapdash.charts.plots import guide, line_chart
from shapdash.examples.datasets import diabetes
from shapdash.explain.result import Explanation
from shapdash.games.game import Game
from shapdash.games.solutions import shapley
from shapdash.parallel import Progress, stage
from shapdash.reports.blocks import Chart, Format

PREDICTORS = ("bmi", "bp", "s5")
_MOST_BARS = 5
_HEIGHT = 300
BUDGETS = (32, 64, 128, 256, 512, 1024)


def r2_game() -> Game:
    data = diabetes()
    groups = (group for size in (1, 2, 3) for group in combinations(PREDICTORS, size))
    return Game(
        {(): 0.0, **{group: attribute_r2(data, "progression", group).r2 for group in groups}}
    )


def r2_chart(game: Game) -> Chart:
    alone = pd.Series({name: game.values[1 << i] for i, name in enumerate(game.players)})
    shares = shapley(game)
    series = [Bars("Alone", alone, style.GREY), Bars("Fair share (Shapley)", shares, style.BLUE)]
    caption = (
        "Diabetes progression from body mass, blood pressure and a blood test. Alone they add up "
        f"to {alone.sum():.3f}, counting their overlap more than once. The shares add up to the "
        f"model's R², {game.total:.3f}."
    )
    return Chart("Sharing out R²", bar_chart(series, ranked(shares), Format(3).text, "R²"), caption)


@dataclass(frozen=True, eq=False)
class Convergence:
    """One prediction of a neural network, explained within each budget. The last is exact."""

    by_budget: dict[int, Explanation]

    @property
    def exact(self) -> pd.Series:
        return self.by_budget[BUDGETS[-1]].values.iloc[0]

    def error(self, budget: int) -> float:
        return float(
            np.linalg.norm(self.by_budget[budget].values.iloc[0] - self.exact)
            / np.linalg.norm(self.exact)
        )


def convergence(progress: Progress) -> Convergence:
    from shapdash.explain.training import train  # loads scikit-learn

    data = diabetes()
    trained = train(
        data, "progression", list(data.columns[:-1]), "network", stage(progress, 0, 0.8)
    )
    row = trained.features[:1]
    return Convergence(
        {
            b: explain(trained.model, row, trained.background, method="kernel", budget=b)
            for b in BUDGETS
        }
    )


def estimate_chart(found: Convergence, budget: int) -> Chart:
    explained = found.by_budget[budget]
    values, errors = explained.values.iloc[0], explained.std_errors.iloc[0]
    spread = None if explained.exact else error_ranges(values, errors)
    series = [
        Bars("Exact", found.exact, style.GREY),
        Bars(f"From {budget:,} coalitions", values, style.BLUE, spread),
    ]
    figure = bar_chart(
        series,
        ranked(found.exact[ranked(found.exact.abs(), _MOST_BARS)]),
        Format(2).text,
        "Effect on the prediction (SHAP value)",
    )
    figure.update_layout(height=_HEIGHT)
    return Chart(
        "The five largest effects",
        figure,
        "" if explained.exact else "Lines are ±2 standard errors.",
    )


def error_chart(found: Convergence, budget: int) -> Chart:
    errors = pd.DataFrame({"Error": [found.error(b) for b in BUDGETS]}, index=BUDGETS)
    figure = line_chart(
        errors,
        {"Error": style.BLUE},
        style.axis("Coalitions tried", type="log", tickvals=BUDGETS),
        style.axis("Distance from the exact values", tickformat=".1~%", rangemode="tozero"),
    )
    guide(figure, x=budget)
    return Chart("Closing in", figure.update_layout(showlegend=False, height=_HEIGHT))
