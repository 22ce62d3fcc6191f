"""The closer looks at a model: overall, and for one row."""

from collections.abc import Hashable

import pandas as pd

from shapdash.analyses.model.report.summary import MOST_SHOWN, basis
from shapdash.analyses.model.report.view import ModelResult
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.charts.swarm import MISSING, dependence, format_cell
from shapdash.charts.waterfall import waterfall
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import CODE, Chart, Format, Sheet, free_header, sheet, shown_part
from shapdash.words import count, percent


def importance_chart(result: ModelResult) -> Chart:
    names = result.order[:MOST_SHOWN]
    figure = bar_chart(
        [Bars("Average effect", result.importance, style.BLUE)],
        names,
        result.format.text,
        "Average effect, up or down (mean |SHAP|)",
        tick_format=result.ticks,
        tick_labels=result.titles(names),
    )
    return Chart(
        "Which columns matter most", figure, shown_part(len(names), len(result.order), "columns")
    )


def dependence_chart(result: ModelResult, name: Hashable) -> Chart:
    effects, title = result.explanation.values[name], result.title(name)
    figure = dependence(result.rows[name].rename(title), effects, result.axis_title)
    figure.update_yaxes(tickformat=result.ticks)
    return Chart(
        f"How {title} acts",
        figure,
        "Scatter at one value means that its effect depends on other columns.",
        f"The effect of {title} runs from {result.format.text(effects.min())} to "
        f"{result.format.text(effects.max())}",
    )


def row_finding(result: ModelResult, row: pd.DataFrame, explained: Explanation) -> str:
    values, text, source = explained.values.iloc[0], result.format.text, result.source
    prediction, baseline = explained.predictions.iloc[0], explained.baseline
    opening = (
        f"This row's {result.subject} is {text(prediction)}, against {text(baseline)} on average."
    )
    if source.given:
        start = f"The baseline of {text(baseline)} and this" if baseline else "This"
        opening = f"{start} row's values add up to {text(prediction)}."
    elif result.target and not source.classes:
        opening = (
            f"The model predicts {text(prediction)} for {result.target}, against {text(baseline)} "
            "on average."
        )
    elif source.classes and source.model is not None:
        column = source.classes.index(explained.output)
        chance, usual = (
            percent(source.model.predict_proba(rows)[:, column].mean())
            for rows in (row, source.background)
        )
        chances = f"The chance that {result.event} is {chance}, against {usual} on average."
        opening = chances if explained.scale == "probability" else f"{chances} {opening}"

    def push(name: Hashable) -> str:
        cell = format_cell(row[name].iloc[0], name).replace(MISSING, "missing")
        unit = f" in {explained.scale}" if explained.scale in ("log-odds", "score") else ""
        return (
            f"{result.title(name)} ({cell}) {'adds' if values[name] > 0 else 'takes off'} "
            f"{result.change(abs(values[name]))}{unit}"
        )

    largest = [name for name in ranked(values.abs(), 2) if values[name]]
    pushes = ", and its ".join(map(push, largest))
    return f"{opening} Its {pushes}." if pushes else opening


def cell_texts(row: pd.DataFrame, own: pd.DataFrame) -> dict[Hashable, str]:
    """A changed value stands beside the row's own."""
    texts = {}
    for name in row:
        now, before = (format_cell(cells[name].iloc[0], name) for cells in (row, own))
        texts[name] = (
            now
            if now == before
            else f"{now} (was {before.strip('()') if before == MISSING else before})"
        )
    return texts


def row_chart(result: ModelResult, cells: dict[Hashable, str], explained: Explanation) -> Chart:
    values = explained.values.iloc[0]
    names = ranked(values.abs(), MOST_SHOWN if len(values) <= MOST_SHOWN else MOST_SHOWN - 1)
    steps = [
        (
            f"{result.title(name)} = {cells[name]}",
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
    return Chart(f"Row {explained.values.index[0]}", figure, basis(result, explained))


def importance_sheet(result: ModelResult) -> Sheet:
    frame = result.importance[result.order].to_frame("Average effect")
    if (titles := result.titles(result.order)) != list(map(str, result.order)):
        frame["Label"] = titles
    caption = f"Of the {result.subject}, over {result.which_rows}."
    finding = f"{titles[0]} has the largest average effect: {result.change(frame.iloc[0, 0])}"
    return sheet(
        "Importance", "Column", frame, result.format, ["Average effect"], caption, finding=finding
    )


def _fine(result: ModelResult) -> Format:
    return Format(4 if result.format.percent else (result.format.decimals or 0) + 1)


def row_sheet(result: ModelResult, cells: dict[Hashable, str], explained: Explanation) -> Sheet:
    values = explained.values.iloc[0]
    frame = pd.DataFrame({"Value": pd.Series(cells), "SHAP value": values}).loc[
        ranked(values.abs())
    ]
    return sheet(f"Row {values.name}", "Column", frame, _fine(result), is_detail=True)


def values_sheet(result: ModelResult, ids: pd.Series | None) -> Sheet:
    """`ids` has a value for every row of the table."""
    explained, numbers = result.explanation, result.rows.index
    total = f"({result.subject[0].upper()}{result.subject[1:]})"
    totals = pd.DataFrame({"(Baseline)": explained.baseline, total: explained.predictions})
    parts = [totals, explained.values[result.order]]
    if explained.method == "kernel":
        parts.append(explained.std_errors[result.order].add_suffix(" (standard error)"))
    frame = pd.concat(parts, axis=1).rename(columns=str)
    formats = dict.fromkeys(frame.columns, _fine(result))
    if ids is not None:
        names = ids.iloc[numbers - 1].set_axis(numbers)
        if names.dtype.kind not in "iu" or names.abs().max() >= 10**15:  # a spreadsheet's digits
            names = names.astype(object).map(str, na_action="ignore").astype(object)
        header = free_header(f"({ids.name})" if str(ids.name) in frame else str(ids.name), frame)
        frame.insert(0, header, names)
        formats[header] = CODE
    frame.insert(0, free_header("Row", frame), numbers)
    caption = f"SHAP values of the {result.subject}, for {result.which_rows}."
    return Sheet(
        "SHAP values", frame.reset_index(drop=True), formats, caption=caption, is_detail=True
    )
