"""The Change analysis, as the page, the command and Home find it."""

from typing import TYPE_CHECKING

from shapdash import lexicon
from shapdash.analyses.base import Analysis, Command, PageLink, Recognised
from shapdash.analyses.change import examples
from shapdash.analyses.change.columns.guess import with_columns_chosen
from shapdash.analyses.change.resolve import ResolvedChange, resolve
from shapdash.analyses.change.run import ChangeResult, run
from shapdash.analyses.change.setup import ChangeSetup
from shapdash.analyses.change.table import ChangeTable
from shapdash.analyses.figures import Figures
from shapdash.tables.file_table import FileTable

if TYPE_CHECKING:
    from shapdash.reports.report import Report

_FEW_COLUMNS = 5


class ChangeAnalysis(Analysis[ChangeSetup, ResolvedChange, ChangeResult]):
    """Why a figure changed: by volume, mix and rate, or by the factors of a formula."""

    name = "change"
    link = PageLink(
        "Change",
        "change",
        ":material/waterfall_chart:",
        "Why did this number change?",
        "Split a rise or a fall into price, volume and mix, or into the factors of a formula.",
        ("Volume", "Mix", "Shapley value"),
    )
    command = Command("change", "split the change in a figure between its factors")
    setup_type = ChangeSetup
    working = "Splitting…"
    resolve = staticmethod(resolve)
    run = staticmethod(run)

    def example(self) -> ChangeSetup:
        """Open on the bicycle shop's sales."""
        return examples.first()

    def figures(self, result: ChangeResult) -> Figures:
        """Pick out the parts of the change, and the figure before and after."""
        levels = result.before, result.after
        return Figures(result.table["shapley"], levels, max(map(abs, levels)))

    def report(self, result: ChangeResult) -> "Report":
        """Build the bridge and its tabs."""
        from shapdash.analyses.change.report.build import build_report

        return build_report(result)

    def recognise(self, table: FileTable) -> Recognised | None:
        """Look for periods, and an amount that is named like money."""
        setup = with_columns_chosen(ChangeSetup(), ChangeTable(table.frame))
        if setup.period is None:
            return None
        if any(lexicon.has_word(name, "sales", "price", "amount") for name in setup.amounts):
            return Recognised("sales records", 5 if setup.volumes else 3)
        is_plain_pair = setup.is_side_by_side and len(table.columns) <= _FEW_COLUMNS
        confidence = 3 if setup.volumes or is_plain_pair else 0
        return Recognised("figures for two or more periods", confidence)


ANALYSIS = ChangeAnalysis()
