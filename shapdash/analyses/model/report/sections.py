"""The closer looks at a model: overall, and for one row."""

from collections.abc import Hashable

import pandas as pd

from shapdash.analyses.model.report.summary import MOST_SHOWN, basis
from shapdash.analyses.model.report.view import ModelView
from shapdash.charts import style
from shapdash.charts.bars import Bars, bar_chart, ranked
from shapdash.charts.swarm import MISSING, dependence, format_cell
from shapdash.charts.waterfall import waterfall
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import CODE, Chart, Format, Sheet, free_header, sheet, shown_part
from shapdash.words import count, percent


def importance_chart(view: ModelView) -> Chart:
    names = view.order[:MOST_SHOWN]
    figure = bar_chart(
        [Bars("Average effect", view.importance, style.BLUE)],
        names,
        view.format.text,
        "Average effect, up or down (mean |SHAP|)",
        tick_format=view.ticks,
        tick_labels=view.titles(names),
    )
    return Chart(
        "Which columns matter most", figure, shown_part(len(names), len(view.order), "columns")
    )


def dependence_chart(view: ModelView, name: Hashable) -> Chart:
    effects, title = view.explanation.values[name], view.title(name)
    figure = dependence(view.rows[name].rename(title), effects, view.axis_title)
    figure.update_yaxes(tickformat=view.ticks)
    return Chart(
        f"How {title} acts",
        figure,
        "Scatter at one value means that its effect depends on other columns.",
        f"The effect of {title} runs from {view.format.text(effects.min())} to "
        f"{view.format.text(effects.max())}",
    )


def row_finding(view: ModelView, row: pd.DataFrame, explained: Explanation) -> str:
    values, text, subject = explained.values.iloc[0], view.format.text, view.subject
    prediction, baseline = explained.predictions.iloc[0], explained.baseline
    opening = (
        f"This row's {view.quantity} is {text(prediction)}, against {text(baseline)} on average."
    )
    if subject.given:
        start = f"The baseline of {text(baseline)} and this" if baseline else "This"
        opening = f"{start} row's values add up to {text(prediction)}."
    elif view.target and not subject.classes:
        opening = (
            f"The model predicts {text(prediction)} for {view.target}, against {text(baseline)} "
            "on average."
        )
    elif subject.classes and subject.model is not None:
        column = subject.classes.index(explained.output)
        chance, usual = (
            percent(subject.model.predict_proba(rows)[:, column].mean())
            for rows in (row, subject.background)
        )
        chances = f"The chance that {view.event} is {chance}, against {usual} on average."
        opening = chances if explained.scale == "probability" else f"{chances} {opening}"

    def push(name: Hashable) -> str:
        cell = format_cell(row[name].iloc[0], name).replace(MISSING, "missing")
        unit = f" in {explained.scale}" if explained.scale in ("log-odds", "score") else ""
        return (
            f"{view.title(name)} ({cell}) {'adds' if values[name] > 0 else 'takes off'} "
            f"{view.change(abs(values[name]))}{unit}"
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


def row_chart(view: ModelView, cells: dict[Hashable, str], explained: Explanation) -> Chart:
    values = explained.values.iloc[0]
    names = ranked(values.abs(), MOST_SHOWN if len(values) <= MOST_SHOWN else MOST_SHOWN - 1)
    steps = [
        (
            f"{view.title(name)} = {cells[name]}",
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
        view.quantity[0].upper() + view.quantity[1:],
    )
    figure.update_xaxes(tickformat=view.ticks)
    return Chart(f"Row {explained.values.index[0]}", figure, basis(view, explained))


def importance_sheet(view: ModelView) -> Sheet:
    frame = view.importance[view.order].to_frame("Average effect")
    if (titles := view.titles(view.order)) != list(map(str, view.order)):
        frame["Label"] = titles
    caption = f"Of the {view.quantity}, over {view.which_rows}."
    finding = f"{titles[0]} has the largest average effect: {view.change(frame.iloc[0, 0])}"
    return sheet(
        "Importance", "Column", frame, view.format, ["Average effect"], caption, finding=finding
    )


def _fine(view: ModelView) -> Format:
    return Format(4 if view.format.percent else (view.format.decimals or 0) + 1)


def row_sheet(view: ModelView, cells: dict[Hashable, str], explained: Explanation) -> Sheet:
    values = explained.values.iloc[0]
    frame = pd.DataFrame({"Value": pd.Series(cells), "SHAP value": values}).loc[
        ranked(values.abs())
    ]
    return sheet(f"Row {values.name}", "Column", frame, _fine(view), is_detail=True)


def values_sheet(view: ModelView, ids: pd.Series | None) -> Sheet:
    """`ids` has a value for every row of the table."""
    explained, numbers = view.explanation, view.rows.index
    total = f"({view.quantity[0].upper()}{view.quantity[1:]})"
    totals = pd.DataFrame({"(Baseline)": explained.baseline, total: explained.predictions})
    parts = [totals, explained.values[view.order]]
    if explained.method == "kernel":
        parts.append(explained.std_errors[view.order].add_suffix(" (standard error)"))
    frame = pd.concat(parts, axis=1).rename(columns=str)
    formats = dict.fromkeys(frame.columns, _fine(view))
    if ids is not None:
        names = ids.iloc[numbers - 1].set_axis(numbers)
        if names.dtype.kind not in "iu" or names.abs().max() >= 10**15:  # a spreadsheet's digits
            names = names.astype(object).map(str, na_action="ignore").astype(object)
        header = free_header(f"({ids.name})" if str(ids.name) in frame else str(ids.name), frame)
        frame.insert(0, header, names)
        formats[header] = CODE
    frame.insert(0, free_header("Row", frame), numbers)
    caption = f"SHAP values of the {view.quantity}, for {view.which_rows}."
    return Sheet(
        "SHAP values", frame.reset_index(drop=True), formats, caption=caption, is_detail=True
    )
