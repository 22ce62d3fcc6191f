"""The report on a split of R²."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from shapdash.analyses.dataset.report import sections, summary
from shapdash.analyses.dataset.report.codebook import codebook
from shapdash.analyses.dataset.report.segment_sections import segment_blocks, segment_warnings
from shapdash.analyses.dataset.report.view import R2View, Wording
from shapdash.analyses.dataset.study import Study
from shapdash.columns import find_column
from shapdash.parallel import Progress
from shapdash.regression.attribute import attribute_segments
from shapdash.regression.result import R2Attribution
from shapdash.regression.segments import Segments
from shapdash.reports.blocks import Block, Text, sheet
from shapdash.reports.code import call, script
from shapdash.reports.report import Lazy, Report, Section

TABLE, COLUMNS, REASONS, RANKING, SEGMENTS, GAPS = (
    "Table",
    "Columns",
    "Why they differ",
    "Ranking",
    "Segments",
    "Missing values",
)
_METHOD = (
    "R² is the part of the target's variation that a regression on the predictors accounts for. "
    "Each predictor is credited with the R² that it adds, on average over every order in which the "
    "predictors could enter (the Shapley value), so what they have in common is split between them."
)
_NO_RANKING = "Resampling the rows shows how often each driver outranks each other one."
_NO_RATINGS = "This needs two or more predictors that are ratings on one scale, such as 1 to 5."
_FILL = "What is done about missing values is chosen under “Filter, weights and more”."
_PRINT = """
print(f"R² {result.r2:.3f}, from {result.n_rows:,} rows", result.table.to_string(), sep="\\n")
print("In per cent of R²", result.percentages.to_string(), *result.notes, sep="\\n")"""
_PRINT_SEGMENTS = """for name, part in result.segments.items():
    print(f"{name}: R² {part.r2:.3f}, from {part.n_rows:,} rows")
    print(part.table.to_string(), "In per cent of R²", part.percentages.to_string(), sep="\\n")"""


def view_of(study: Study, result: R2Attribution) -> R2View:
    setup, data = study.setup, study.data
    segment = setup.segment and str(find_column(data.frame, setup.segment, "the segment"))
    wording = Wording(
        study.title(study.target),
        study.recoding.title if study.recoding else "",
        study.titles(result),
        study.highs(result),
        data.values(segment) if segment else {},
        f" where {study.filter_text}" * bool(study.kept) + ", weighted" * bool(setup.weights),
    )
    return R2View(result, as_shares=setup.as_percentages, wording=wording)


def report_on(view: R2View, segments: Section, *further: Section, **parts: Any) -> Report:
    """`parts` are the fields of the report that a result alone does not give."""
    key = view.result, view.as_shares
    return Report(
        title=f"What drives {view.target}?",
        finding=summary.finding(view),
        remark=summary.disagreement(view),
        overview=Section("", key, lambda: [summary.main_chart(view)]),
        sections=[
            Section(TABLE, key, lambda: [summary.main_sheet(view)]),
            Section("Other measures", key, lambda: [sections.measures_chart(view)]),
            Section(REASONS, key, partial(_reasons, view)),
            Section(RANKING, key, partial(_ranking, view)),
            segments,
            Section(
                "Priorities",
                key,
                lambda: [sections.priorities_chart(view) or Text(_NO_RATINGS, "hint")],
            ),
            Section(GAPS, key, partial(_gaps, view)),
            *further,
        ],
        base=view.base,
        method=_METHOD,
        **parts,
    )


def build_report(study: Study, result: R2Attribution, warnings: Sequence[str] = ()) -> Report:
    """Segments are analysed when needed, if `result` does not have them yet."""
    setup, data, view = study.setup, study.data, view_of(study, result)
    described = summary.describe_options({**setup.arguments, "missing": setup.missing})
    filtered = {"Only": study.filter_text} if study.kept else {}
    guesses = [decision for decision in study.decisions if decision.matters]

    def columns() -> list[Block]:
        return [sheet(COLUMNS, "Column", codebook(data, study.in_use), is_detail=True)]

    return report_on(
        view,
        _segments(study, view),
        Section(COLUMNS, result, columns),
        settings={"Data": data.name, **described, **filtered, **summary.describe_fit(view)},
        warnings=[*warnings, *result.warnings],
        notes=[
            *study.notes,
            *(
                note
                for note in result.notes[len(result.warnings) :]
                if not _is_recoded(study, note)
            ),
            *(decision for decision in study.decisions if not decision.matters),
            *setup.left_out(data),
        ],
        closing_notes=[*guesses, *data.notes, summary.NOT_CAUSAL],
        code=partial(_code, study),
    )


def _is_recoded(study: Study, note: str) -> bool:
    """The regression knows a recoded target only as 0 and 1; the study's own note says more."""
    return study.recoding is not None and note.startswith("The target is whether")


def _code(study: Study) -> str:
    setup = study.setup
    lines = [
        *study.code(),
        f"result = {call('sd.attribute_r2', 'data', **setup.arguments)}",
        _PRINT,
    ]
    if setup.segment:
        lines.append(_PRINT_SEGMENTS)
    if setup.segment and setup.intervals:
        lines.append(
            "if result.differences is not None:\n    print(result.differences.to_string())"
        )
    return script(setup.data, *lines)


def _reasons(view: R2View) -> Iterator[Block]:
    if len(view.order) > 1:
        yield sections.correlation_chart(view)
        yield sections.gain_chart(view)
    yield sections.details_sheet(view)


def _ranking(view: R2View) -> list[Block]:
    if len(view.order) < 2:
        return [Text("A ranking needs two or more predictors.", "hint")]
    return [sections.ranking_chart(view) or Text(_NO_RANKING, "hint")]


def _gaps(view: R2View) -> list[Block]:
    if view.result.gaps.empty:
        return [Text("The chosen columns have no missing values.", "hint")]
    return [sections.gaps_sheet(view), Text(_FILL, "hint")]


def _segments(study: Study, view: R2View) -> Section:
    setup, result = study.setup, view.result
    if not setup.segment:
        return Section(SEGMENTS, None, list)

    def work(progress: Progress) -> Segments:
        if result.segments:
            return Segments(dict(result.segments), [], result.differences)
        return attribute_segments(study.frame, **setup.arguments, progress=progress)

    def build(found: Segments) -> Iterator[Block]:
        if found.results:
            yield from segment_blocks(view, found.results, found.differences)
        notes = (*found.notes, *segment_warnings(view, found.results))
        yield from (Text(note, "note") for note in notes)

    lazy = Lazy((result, setup.segment), work, "Analysing each segment…")
    return Section(SEGMENTS, view.as_shares, build, lazy)
