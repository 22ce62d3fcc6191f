"""The report on a split of R²."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import partial

from shapdash.analyses.dataset import sections, summary
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.dataset.view import R2View
from shapdash.parallel import Progress
from shapdash.regression.attribute import attribute_segments
from shapdash.regression.result import R2Attribution
from shapdash.reports.blocks import Block, Text
from shapdash.reports.code import call, read_data, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.tables.dataset import Dataset

TABLE, REASONS, RANKING, SEGMENTS, GAPS = (
    "Table",
    "Why they differ",
    "Ranking",
    "Segments",
    "Missing values",
)
Segments = tuple[Mapping[Hashable, R2Attribution], Sequence[str]]
_NO_RANKING = "Resampling the rows shows how often each driver outranks each other one."
_NO_RATINGS = "This needs two or more predictors that are ratings on one scale, such as 1 to 5."
_FILL = "To keep every row, choose to fill missing values under “Weights, groups and more”."


def build_report(
    setup: DatasetSetup, data: Dataset, result: R2Attribution, warnings: Sequence[str] = ()
) -> Report:
    """`setup` is the one in effect. Its segments are analysed when needed, if they are not yet."""
    view = R2View(result, as_shares=setup.as_percentages)
    key = (result, view.as_shares)
    described = summary.describe_options({**setup.arguments, "missing": setup.missing})
    return Report(
        title=f"What drives {result.target}?",
        finding=summary.finding(view),
        remark=summary.disagreement(view),
        overview=Section("", key, lambda: [summary.main_chart(view)]),
        sections=[
            Section(TABLE, key, lambda: [summary.main_sheet(view)]),
            Section("Other measures", key, lambda: [sections.measures_chart(view)]),
            Section(REASONS, key, partial(_reasons, view)),
            Section(RANKING, key, partial(_ranking, view)),
            _segments(setup, data, view),
            Section(
                "Priorities",
                key,
                lambda: [sections.priorities_chart(view) or Text(_NO_RATINGS, "hint")],
            ),
            Section(GAPS, result, partial(_gaps, result)),
        ],
        settings={"Data": data.name, **described, **summary.describe_fit(view)},
        warnings=[*warnings, *result.warnings],
        notes=[*result.notes[len(result.warnings) :], *setup.left_out(data)],
        closing_notes=[*data.notes, summary.NOT_CAUSAL],
        code=lambda: script(
            setup.data,
            read_data(setup.data),
            f"result = {call('sd.attribute_r2', 'data', **setup.arguments)}",
            "print(result.table)",
        ),
    )


def _reasons(view: R2View) -> Iterator[Block]:
    if len(view.order) > 1:
        yield sections.correlation_chart(view)
        yield sections.gain_chart(view)
    yield sections.details_sheet(view)


def _ranking(view: R2View) -> list[Block]:
    if len(view.order) < 2:
        return [Text("A ranking needs two or more predictors.", "hint")]
    return [sections.ranking_chart(view) or Text(_NO_RANKING, "hint")]


def _gaps(result: R2Attribution) -> list[Block]:
    if result.gaps.empty:
        return [Text("The chosen columns have no missing values.", "hint")]
    return [sections.gaps_sheet(result), Text(_FILL, "hint")]


def _segments(setup: DatasetSetup, data: Dataset, view: R2View) -> Section:
    if not setup.segment:
        return Section(SEGMENTS, None, list)

    def work(progress: Progress) -> Segments:
        if view.result.segments:
            return view.result.segments, ()
        return attribute_segments(data.frame, **setup.arguments, progress=progress)

    def build(found: Segments) -> Iterator[Block]:
        parts, notes = found[:2]
        if parts:
            yield sections.segment_chart(view, parts)
            yield sections.segment_sheet(view, parts)
        yield from (Text(note, "note") for note in (*notes, *sections.segment_warnings(parts)))

    lazy = Lazy((view.result, setup.segment), work, "Analysing each segment…")
    return Section(SEGMENTS, view.as_shares, build, lazy)
