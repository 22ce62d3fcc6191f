"""The ways to a report on SHAP values other than its page: a result in Python, and Home."""

from dataclasses import replace

from shapdash.analyses import Recognised
from shapdash.analyses.model.explaining import Batches
from shapdash.analyses.model.reading.models import is_model
from shapdash.analyses.model.reading.shap_values import holds_values
from shapdash.analyses.model.report import build as report
from shapdash.analyses.model.report import sections, summary
from shapdash.analyses.model.report.view import ModelResult
from shapdash.analyses.model.setup import ModelSetup
from shapdash.analyses.model.sources import Source, make_source
from shapdash.examples import load_example
from shapdash.explain.result import Explanation
from shapdash.reports.blocks import Block, Text
from shapdash.reports.report import Report, Section
from shapdash.tables.file_table import FileTable


def report_of(explained: Explanation) -> Report:
    """Without the model, no other row can be tried, so it has the first."""
    numbers = range(1, len(explained.values) + 1)
    rows = (0 * explained.values if explained.rows is None else explained.rows).set_axis(numbers)
    parts = {
        n: getattr(explained, n).set_axis(numbers) for n in ("values", "std_errors", "predictions")
    }
    explained = replace(explained, **parts)
    is_class = explained.output is not None and explained.scale not in ("prediction", "log")
    source = Source(rows, rows, (), "", (), classes=(explained.output,) * is_class)
    result = ModelResult(source, explained, len(rows))

    def first_row() -> list[Block]:
        one = replace(explained, **{name: part.iloc[:1] for name, part in parts.items()})
        cells = sections.cell_texts(rows[:1], rows[:1])
        finding = Text(sections.row_finding(result, rows[:1], one))
        return [
            finding,
            sections.row_chart(result, cells, one),
            sections.row_sheet(result, cells, one),
        ]

    return Report(
        title="How the model predicts",
        finding=summary.finding(result),
        overview=Section("", None, lambda: [summary.swarm_chart(result)]),
        sections=[
            Section(report.ROW, None, first_row),
            report.overall(result, result.order[0]),
            Section(report.TABLE, None, lambda: [sections.values_sheet(result, None)]),
        ],
        main_section=report.OVERALL,
        settings={"Values": summary.basis(result)},
        base=result.which_rows,
        method=summary.METHOD,
        notes=explained.notes,
        closing_notes=[summary.NOT_CAUSAL],
    )


def example_report() -> Report:
    setup = ModelSetup.first()
    setup = setup.fitted(data := load_example(setup.data)).in_effect(data)
    return report.build_report(
        setup, data, Batches(setup, make_source(setup, data, None, None)).finish()
    )


def recognise_bytes(data: bytes) -> Recognised | None:
    return Recognised("an XGBoost or LightGBM model", 9, "model-file") if is_model(data) else None


def recognise(table: FileTable) -> Recognised | None:
    if len(table.columns) < 3 or len(table.frame) < 30:
        return None
    return (
        Recognised("a table with SHAP values", 6)
        if holds_values(table.frame)
        else Recognised("", 0)
    )
