"""The ways to a report on R² other than its page: a result in Python, and Home."""

from dataclasses import replace

from shapdash.analyses import Recognised
from shapdash.analyses.dataset.report import build as report
from shapdash.analyses.dataset.report import summary
from shapdash.analyses.dataset.report.segment_sections import segment_blocks
from shapdash.analyses.dataset.report.view import R2View, Wording
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.dataset.study import Study, score
from shapdash.examples import load_example
from shapdash.regression.result import R2Attribution
from shapdash.reports.report import Report, Section
from shapdash.survey.columns import score_columns
from shapdash.survey.questions import short_titles
from shapdash.tables.file_table import FileTable
from shapdash.tables.table import Table


def report_of(result: R2Attribution) -> Report:
    drivers = short_titles({name: result.labels.get(name, "") for name in result.table.index})
    wording = Wording(result.labels.get(result.target, ""), drivers=drivers)
    view, parts = R2View(result, as_shares=True, wording=wording), result.segments
    return report.report_on(
        view,
        Section(
            report.SEGMENTS,
            None,
            lambda: segment_blocks(view, parts, result.differences) if parts else (),
        ),
        settings=summary.describe_fit(view),
        warnings=result.warnings,
        notes=[note for note in result.notes if note not in result.warnings],
        closing_notes=[summary.NOT_CAUSAL],
    )


def example_report() -> Report:
    setup = DatasetSetup.first()
    data = score(load_example(setup.data), setup)
    study = Study(replace(setup.fitted(data), segment=None).in_effect(data), data)
    return report.build_report(study, study.run())


def recognise(table: FileTable) -> Recognised | None:
    data = Table("", table.frame)
    if len(data.kinds) - len(data.unsuitable) < 2 or len(table.frame) < 10:
        return None
    scorings = score_columns(table.frame.iloc[:2_000, :100], DatasetSetup().answers, automatic=True)
    is_survey = sum(scoring.kind == "scale" for scoring in scorings.values()) > 2
    return Recognised("a survey", 4) if is_survey else Recognised("a table of measurements", 1)
