"""The Dataset analysis, as the page, the command and Home find it."""

from typing import TYPE_CHECKING

from shapdash.analyses.base import Analysis, Command, PageLink, Recognised
from shapdash.analyses.dataset.resolve import ResolvedDataset, resolve
from shapdash.analyses.dataset.run import DatasetResult, run
from shapdash.analyses.dataset.setup import DatasetSetup
from shapdash.analyses.figures import Figures
from shapdash.examples import TABLES
from shapdash.survey.choices import AnswerChoices
from shapdash.survey.columns import score_columns
from shapdash.tables.file_table import FileTable

if TYPE_CHECKING:
    from shapdash.reports.report import Report


class DatasetAnalysis(Analysis[DatasetSetup, ResolvedDataset, DatasetResult]):
    """What drives an outcome: a regression's R², split between its predictors."""

    name = "dataset"
    link = PageLink(
        "Dataset",
        "dataset",
        ":material/table_chart:",
        "What drives this outcome?",
        "Upload a survey or any table, and rank its drivers even where they overlap.",
        ("R²", "Shapley value", "Net effect"),
    )
    command = Command("r2", "split a regression's R² between its predictors")
    setup_type = DatasetSetup
    working = "Sharing out R²…"
    resolve = staticmethod(resolve)
    run = staticmethod(run)

    def example(self) -> DatasetSetup:
        """Open on the hotel survey."""
        return DatasetSetup(percent=True).afresh(TABLES["hotel_survey"].origin)

    def first_look(self, resolved: ResolvedDataset) -> ResolvedDataset:
        """Leave out the segments and the intervals."""
        return resolved.without(segments=True, intervals=True)

    def figures(self, result: DatasetResult) -> Figures:
        """Pick out the percentages, less what is chance, and R²."""
        percentages = result.percentages.fillna(0.0)
        return Figures(percentages["shapley"] - percentages.get("chance", 0.0), (result.r2,))

    def report(self, result: DatasetResult) -> "Report":
        """Build the chart of shares and its tabs."""
        from shapdash.analyses.dataset.report.build import build_report

        return build_report(result)

    def recognise(self, table: FileTable) -> Recognised | None:
        """Take any table that can be fitted; one with several scales is a survey."""
        if len(table.kinds) - len(table.unsuitable) < 2 or len(table.frame) < 10:
            return None
        scorings = score_columns(table.frame.iloc[:2_000, :100], AnswerChoices())
        if sum(scoring.kind == "scale" for scoring in scorings.values()) > 2:
            return Recognised("a survey", 4)
        return Recognised("a table of measurements", 1)


ANALYSIS = DatasetAnalysis()
