"""A model's SHAP values in words, charts and tables."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from scipy.special import expit

from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.charts.swarm import beeswarm, dependence, format_cell
from shapdash.charts.waterfall import waterfall
from shapdash.explain.result import Explanation
from shapdash.explain.training import Trained
from shapdash.reports.report import Chart, Format, Report, Sheet, sheet, shown_part
from shapdash.words import count, listing, number, percent, quoted

MODELS = {
    "forest": "Random forest",
    "boosting": "Gradient boosting (histogram)",
    "linear": "Linear or logistic regression",
    "network": "Small neural network",
}
_METHODS = {
    "linear": "exact (closed form)",
    "tree": "exact (tree algorithm)",
    "enumeration": "exact (every coalition)",
    "kernel": "estimated (KernelSHAP)",
}
_MOST_SHOWN = 10
_MOST_DOTS = 2_000
_WEAK_FOR_NUMBERS, _WEAK_FOR_CLASSES = 0.1, 0.04


@dataclass(frozen=True, eq=False)
class ModelView:
    trained: Trained
    explanation: Explanation

    @cached_property
    def importance(self) -> pd.Series:
        return self.explanation.values.abs().mean()

    @cached_property
    def order(self) -> list[Hashable]:
        return ranked(self.importance)

    @property
    def subject(self) -> str:
        """What the values add up to."""
        target, explained = self.trained.target.name, self.explanation
        if explained.output is None:
            return f"predicted {target}"
        return f"{explained.scale} that {target} is {quoted(explained.output)}"

    @property
    def axis_title(self) -> str:
        scale = self.explanation.scale
        return f"Effect on the {scale} (SHAP value)"

    @cached_property
    def format(self) -> Format:
        """Three figures of the largest effect, or percentage points."""
        if self.explanation.scale == "probability":
            return Format(1, percent=True)
        return Format(min(12, max(0, 2 - math.floor(math.log10(self.importance.max() or 1)))))

    @property
    def ticks(self) -> str:
        return ".1~%" if self.format.percent else ""

    def change(self, size: float) -> str:
        return self.format.text(size).replace("%", " percentage points")


def finding(view: ModelView) -> str:
    top = [name for name in view.order[:3] if view.importance[name] > 0]
    if not top:
        return "The model gives every row the same prediction, so no column has any effect."
    then = f", followed by {listing(top[1:])}" if top[1:] else ""
    size = view.change(view.importance[top[0]])
    return (
        f"The model leans most on {top[0]}{then}. On average, {top[0]} moves the {view.subject} "
        f"by {size}."
    )


def basis(view: ModelView, explanation: Explanation | None = None) -> str:
    """What is explained, against what, and how surely."""
    explained = explanation or view.explanation
    method = _METHODS[explained.method]
    if not explained.exact:
        method += f", typical standard error {number(explained.std_errors.mean(axis=None), 2)}"
    return (
        f"Explaining the {view.subject} · background of {count(explained.background_rows, 'row')} "
        f"· {method}"
    )


def score_line(trained: Trained) -> str:
    score = trained.score
    held = f"On {score.rows:,} held-out rows"
    if trained.classes:
        return (
            f"{held} it is right {percent(score.model)} of the time; always guessing the "
            f"commonest class is right {percent(score.naive)}."
        )
    return (
        f"{held} it is off by {number(score.model, 3)} on average (R² {score.skill:.2f}); "
        f"always guessing the average is off by {number(score.naive, 3)}."
    )


def warnings(trained: Trained) -> list[str]:
    if trained.score.skill >= (_WEAK_FOR_CLASSES if trained.classes else _WEAK_FOR_NUMBERS):
        return []
    return [
        "This model is too weak to be worth explaining: on held-out rows it does little or no "
        "better than a naive guess. The values below mostly describe noise."
    ]


def swarm_chart(view: ModelView) -> Chart:
    names, rows = view.order[:_MOST_SHOWN], view.trained.rows
    if len(rows) * len(names) > _MOST_DOTS:
        rows = rows.sample(_MOST_DOTS // len(names), random_state=0)
    figure = beeswarm(view.explanation.values.loc[rows.index], rows, names, view.axis_title)
    figure.update_xaxes(tickformat=view.ticks)
    total = len(view.trained.features)
    which = (
        f"each of the {total:,} rows"
        if len(rows) == total
        else f"each of {len(rows):,} rows, drawn at random from {total:,}"
    )
    caption = (
        f"A dot for {which}. Dots on the right push the prediction up. Categories and missing "
        "values are grey."
    )
    return Chart(
        "Each column's effect on each row",
        figure,
        shown_part(len(names), len(view.order), "columns") + caption,
    )


def importance_chart(view: ModelView) -> Chart:
    names = view.order[:_MOST_SHOWN]
    figure = bar_chart(
        [Bars("Average effect", view.importance, style.BLUE)],
        names,
        view.format.text,
        "Average effect, up or down (mean |SHAP|)",
        tick_format=view.ticks,
    )
    return Chart(
        "Which columns matter most", figure, shown_part(len(names), len(view.order), "columns")
    )


def dependence_chart(view: ModelView, name: Hashable) -> Chart:
    figure = dependence(view.trained.rows[name], view.explanation.values[name], view.axis_title)
    figure.update_yaxes(tickformat=view.ticks)
    return Chart(
        f"How {name} acts",
        figure,
        "Scatter at one value means that its effect depends on other columns.",
    )


def row_finding(view: ModelView, row: pd.DataFrame, explained: Explanation) -> str:
    values, text = explained.values.iloc[0], view.format.text
    prediction, baseline, target = (
        explained.predictions.iloc[0],
        explained.baseline,
        view.trained.target.name,
    )
    if explained.output is None:
        opening = (
            f"The model predicts {text(prediction)} for {target}, against {text(baseline)} on "
            "average."
        )
    else:
        column = view.trained.classes.index(explained.output)
        chance = view.trained.model.predict_proba(row)[0, column]
        opening = (
            f"The model gives a {percent(chance)} chance that {target} is "
            f"{quoted(explained.output)}"
        )
        usual = {"probability": baseline, "log-odds": expit(baseline)}.get(explained.scale)
        opening += "." if usual is None else f", against a baseline of {percent(usual)}."

    def push(name: Hashable) -> str:
        size = view.change(abs(values[name]))
        unit = f" in {explained.scale}" if explained.scale in ("log-odds", "score") else ""
        return (
            f"{name} ({format_cell(row[name].iloc[0])}) "
            f"{'adds' if values[name] > 0 else 'takes off'} {size}{unit}"
        )

    largest = [name for name in ranked(values.abs(), 2) if values[name]]
    pushes = ", and its ".join(map(push, largest))
    return f"{opening} This row's {pushes}." if pushes else opening


def row_chart(view: ModelView, row: pd.DataFrame, explained: Explanation) -> Chart:
    values = explained.values.iloc[0]
    names = ranked(values.abs(), _MOST_SHOWN if len(values) <= _MOST_SHOWN else _MOST_SHOWN - 1)
    steps = [
        (
            f"{name} = {format_cell(row[name].iloc[0])}",
            values[name],
            style.RED if values[name] > 0 else style.BLUE,
        )
        for name in names
    ]
    if len(names) < len(values):
        steps.append(
            (count(len(values) - len(names), "other"), values.drop(names).sum(), style.GREY)
        )
    figure = waterfall(
        ("Average (baseline)", explained.baseline),
        steps,
        "This row",
        view.format.text,
        view.subject[0].upper() + view.subject[1:],
    )
    figure.update_xaxes(tickformat=view.ticks)
    return Chart(f"Row {row.index[0]}", figure, basis(view, explained))


def importance_sheet(view: ModelView) -> Sheet:
    frame = view.importance[view.order].to_frame("Average effect")
    return sheet("Importance", "Column", frame, view.format, ["Average effect"])


def values_sheet(view: ModelView) -> Sheet:
    explained = view.explanation
    totals = pd.DataFrame(
        {
            "(Baseline)": explained.baseline,
            f"({explained.scale.capitalize()})": explained.predictions,
        }
    )
    parts = [totals, explained.values[view.order]]
    if not explained.exact:
        parts.append(explained.std_errors[view.order].add_suffix(" (standard error)"))
    return sheet(
        "SHAP values",
        "Row",
        pd.concat(parts, axis=1),
        Format(4 if view.format.percent else (view.format.decimals or 0) + 1),
    )


def report(view: ModelView, settings: Mapping[str, str], notes: Sequence[str]) -> Report:
    trained = view.trained
    return Report(
        f"How the model predicts {trained.target.name}",
        finding(view),
        [swarm_chart(view), importance_chart(view), dependence_chart(view, view.order[0])],
        [importance_sheet(view), values_sheet(view)],
        {**settings, "Score": score_line(trained), "Values": basis(view)},
        [
            *warnings(trained),
            *view.explanation.notes,
            *notes,
            "SHAP values describe the model, not causes in the world.",
        ],
    )
