"""The closer looks at a model: overall, and for one row."""

from collections.abc import Hashable

import pandas as pd
from scipy.special import expit

from shapdash.analyses.model.result import ModelResult
from shapdash.analyses.model.summary import MOST_SHOWN, basis
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.charts.swarm import dependence, format_cell
from shapdash.charts.waterfall import waterfall
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import Chart, Format, Sheet, sheet, shown_part
from shapdash.words import count, percent, quoted


def importance_chart(result: ModelResult) -> Chart:
    names = result.order[:MOST_SHOWN]
    figure = bar_chart(
        [Bars("Average effect", result.importance, style.BLUE)],
        names,
        result.format.text,
        "Average effect, up or down (mean |SHAP|)",
        tick_format=result.ticks,
    )
    return Chart(
        "Which columns matter most", figure, shown_part(len(names), len(result.order), "columns")
    )


def dependence_chart(result: ModelResult, name: Hashable) -> Chart:
    figure = dependence(
        result.trained.rows[name], result.explanation.values[name], result.axis_title
    )
    figure.update_yaxes(tickformat=result.ticks)
    return Chart(
        f"How {name} acts",
        figure,
        "Scatter at one value means that its effect depends on other columns.",
    )


def row_finding(result: ModelResult, row: pd.DataFrame, explained: Explanation) -> str:
    values, text = explained.values.iloc[0], result.format.text
    prediction, baseline, target = (
        explained.predictions.iloc[0],
        explained.baseline,
        result.trained.target.name,
    )
    if explained.output is None:
        opening = (
            f"The model predicts {text(prediction)} for {target}, against {text(baseline)} on "
            "average."
        )
    else:
        column = result.trained.classes.index(explained.output)
        chance = result.trained.model.predict_proba(row)[0, column]
        opening = (
            f"The model gives a {percent(chance)} chance that {target} is "
            f"{quoted(explained.output)}"
        )
        usual = {"probability": baseline, "log-odds": expit(baseline)}.get(explained.scale)
        opening += "." if usual is None else f", against a baseline of {percent(usual)}."

    def push(name: Hashable) -> str:
        size = result.change(abs(values[name]))
        unit = f" in {explained.scale}" if explained.scale in ("log-odds", "score") else ""
        return (
            f"{name} ({format_cell(row[name].iloc[0])}) "
            f"{'adds' if values[name] > 0 else 'takes off'} {size}{unit}"
        )

    largest = [name for name in ranked(values.abs(), 2) if values[name]]
    pushes = ", and its ".join(map(push, largest))
    return f"{opening} This row's {pushes}." if pushes else opening


def row_chart(result: ModelResult, row: pd.DataFrame, explained: Explanation) -> Chart:
    values = explained.values.iloc[0]
    names = ranked(values.abs(), MOST_SHOWN if len(values) <= MOST_SHOWN else MOST_SHOWN - 1)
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
        result.format.text,
        result.subject[0].upper() + result.subject[1:],
    )
    figure.update_xaxes(tickformat=result.ticks)
    return Chart(f"Row {row.index[0]}", figure, basis(result, explained))


def importance_sheet(result: ModelResult) -> Sheet:
    frame = result.importance[result.order].to_frame("Average effect")
    return sheet("Importance", "Column", frame, result.format, ["Average effect"])


def values_sheet(result: ModelResult) -> Sheet:
    explained = result.explanation
    totals = pd.DataFrame(
        {
            "(Baseline)": explained.baseline,
            f"({explained.scale.capitalize()})": explained.predictions,
        }
    )
    parts = [totals, explained.values[result.order]]
    if not explained.exact:
        parts.append(explained.std_errors[result.order].add_suffix(" (standard error)"))
    return sheet(
        "SHAP values",
        "Row",
        pd.concat(parts, axis=1),
        Format(4 if result.format.percent else (result.format.decimals or 0) + 1),
    )
