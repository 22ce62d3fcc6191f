"""The report on a model's predictions."""

from collections.abc import Sequence
from functools import partial

from shapdash.analyses.model import sections, summary
from shapdash.analyses.model.result import ModelResult
from shapdash.analyses.model.setup import MODELS, ModelSetup
from shapdash.charts.swarm import format_cell
from shapdash.explain.result import Explanation
from shapdash.explain.shap import explain
from shapdash.reports.blocks import Block, Text
from shapdash.reports.code import call, literal, read_data, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.tables.dataset import Dataset
from shapdash.words import listing

ROW, OVERALL = "One row", "Overall"


def build_report(
    setup: ModelSetup, data: Dataset, result: ModelResult, warnings: Sequence[str] = ()
) -> Report:
    """`setup` is the one in effect."""
    trained, examined = result.trained, examined_column(setup, result)
    return Report(
        title=f"How the model predicts {trained.target.name}",
        finding=summary.finding(result),
        overview=Section("", result, lambda: [summary.swarm_chart(result)]),
        sections=[
            _row(setup, result),
            Section(
                OVERALL,
                (result, examined),
                lambda: [
                    sections.importance_chart(result),
                    sections.dependence_chart(result, examined),
                    sections.importance_sheet(result),
                ],
            ),
            Section("Table", result, lambda: [sections.values_sheet(result)]),
        ],
        settings={
            "Data": data.name,
            "Model": MODELS[setup.kind],
            "Score": summary.score_line(trained),
            "Values": summary.basis(result),
        },
        warnings=[*warnings, *summary.warnings(trained)],
        notes=[*trained.notes, *setup.left_out(data)],
        closing_notes=[
            *result.explanation.notes,
            *data.notes,
            "SHAP values describe the model, not causes in the world.",
        ],
        code=partial(_code, setup, result),
    )


def examined_column(setup: ModelSetup, result: ModelResult) -> str:
    return str(setup.examined if setup.examined in result.order else result.order[0])


def _row(setup: ModelSetup, result: ModelResult) -> Section:
    trained = result.trained
    own, row = setup.own_row(trained), setup.changed_row(trained)

    def build(explained: Explanation) -> list[Block]:
        actual = format_cell(trained.target[row.index[0]])
        note = f"In the data, this row's {trained.target.name} is {actual}."
        if changed := [
            name for name in setup.changes if name in row and not row[name].equals(own[name])
        ]:
            note += f" You have changed its {listing(changed)}."
        return [
            Text(sections.row_finding(result, row, explained)),
            sections.row_chart(result, row, explained),
            Text(note, "note"),
        ]

    work = Lazy(
        (result, row.index[0], setup.changes),
        lambda progress: explain(
            trained.model, row, trained.background, **setup.arguments(trained), progress=progress
        ),
        "Explaining the row…",
    )
    return Section(ROW, (), build, work)


def _code(setup: ModelSetup, result: ModelResult) -> str:
    features, arguments = literal(list(setup.predictors or ())), setup.arguments(result.trained)
    training = call("train", "data", repr(setup.target), features, repr(setup.kind))
    explaining = call(
        "sd.explain", "trained.model", "trained.rows", "trained.background", **arguments
    )
    return script(
        setup.data,
        read_data(setup.data),
        f"trained = {training}",
        f"result = {explaining}",
        "print(result.values)",
        imports="from shapdash.explain.training import train",
    )
