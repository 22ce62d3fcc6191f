"""The report on a model's predictions."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from shapdash.analyses.model import explaining
from shapdash.analyses.model.report import sections, summary
from shapdash.analyses.model.report.groups import group_blocks
from shapdash.analyses.model.report.pairs import find_pairs, pair_blocks
from shapdash.analyses.model.report.view import ModelResult
from shapdash.analyses.model.setup import MODELS, ModelSetup
from shapdash.charts.swarm import format_cell
from shapdash.explain.result import Explanation
from shapdash.explain.shap import explain
from shapdash.parallel import Progress
from shapdash.reports.blocks import Block, Text
from shapdash.reports.code import call, read_data, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.tables.table import Table
from shapdash.words import listing

ROW, OVERALL, PAIRS, GROUPS, TABLE = "One row", "Overall", "Interactions", "Groups", "Table"


def build_report(
    setup: ModelSetup, data: Table, result: ModelResult, warnings: Sequence[str] = ()
) -> Report:
    """`setup` is the one in effect."""
    source, examined, ids = result.source, examined_column(setup, result), setup.id_column(data)
    arguments, group = explaining.arguments(setup, source), setup.group
    pairs = Lazy((source, arguments), partial(find_pairs, result, arguments), "Comparing pairs…")
    settings = {
        "Data": data.name,
        "Model": MODELS[setup.kind] if setup.is_trained else setup.file_name or MODELS[setup.kind],
        "Score": summary.score_line(source),
        "Values": summary.basis(result),
        "Rows": result.which_rows.capitalize(),
    }
    return Report(
        title=f"How the model predicts {result.target}"
        if result.target
        else "How the model predicts",
        finding=summary.finding(result),
        overview=Section("", result, lambda: [summary.swarm_chart(result)]),
        sections=[
            _row(setup, result),
            overall(result, examined),
            Section(PAIRS, setup.pair, lambda found: pair_blocks(found, setup.pair), pairs),
            Section(
                GROUPS,
                (result, group),
                lambda: group_blocks(result, data.frame[group]) if group else (),
            ),
            Section(
                TABLE,
                (result, ids),
                lambda: [sections.values_sheet(result, data.frame[ids] if ids else None)],
            ),
        ],
        settings={name: value for name, value in settings.items() if value},
        main_section=OVERALL,
        base=result.which_rows,
        method=summary.METHOD,
        warnings=[*warnings, *summary.warnings(source)],
        notes=[*source.notes, *setup.left_out(data)],
        closing_notes=[
            *(
                note
                for note in result.explanation.notes
                if note not in source.notes + source.warnings
            ),
            *data.notes,
            summary.NOT_CAUSAL,
        ],
        code=partial(_code, setup, result),
    )


def overall(result: ModelResult, examined: Hashable) -> Section:
    return Section(
        OVERALL,
        (result, examined),
        lambda: [
            sections.importance_chart(result),
            sections.dependence_chart(result, examined),
            sections.importance_sheet(result),
        ],
    )


def examined_column(setup: ModelSetup, result: ModelResult) -> str:
    return str(setup.examined if setup.examined in result.order else result.order[0])


def _row(setup: ModelSetup, result: ModelResult) -> Section:
    source, arguments = result.source, explaining.arguments(setup, result.source)
    own, row = setup.own_row(source.features), setup.changed_row(source.features)
    cells = sections.cell_texts(row, own)

    def work(progress: Progress) -> Explanation:
        if given := source.given:
            values, predictions = given.values.loc[row.index], given.predictions[row.index]
            return replace(given, values=values, predictions=predictions)
        return explain(source.model, row, source.background, **arguments, progress=progress)

    def build(explained: Explanation) -> list[Block]:
        notes = []
        if source.target is not None:
            actual = format_cell(source.target[row.index[0]], result.target)
            notes.append(f"In the data, this row's {result.target} is {actual}.")
        if changed := [f"{n} to {cells[n]}" for n in row if not row[n].equals(own[n])]:
            notes.append(f"You have changed its {listing(changed)}.")
        return [
            Text(sections.row_finding(result, row, explained)),
            sections.row_chart(result, cells, explained),
            *([Text(" ".join(notes), "note")] if notes else []),
            sections.row_sheet(result, cells, explained),
        ]

    key = (source, arguments, row.index[0], setup.changes)
    return Section(ROW, result.format, build, Lazy(key, work, "Explaining the row…"))


def _code(setup: ModelSetup, result: ModelResult) -> str:
    source, lines = result.source, [read_data(setup.data), *result.source.code]
    if not source.given:
        rows, arguments = (
            "features" if setup.all_rows else "rows",
            explaining.arguments(setup, source),
        )
        lines.append(f"result = {call('sd.explain', 'model', rows, 'background', **arguments)}")
    return script(setup.data, *lines, "print(result.values)", imports=source.imports)
