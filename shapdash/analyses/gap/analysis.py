"""The Gap analysis, as the page, the command and Home find it."""

from typing import TYPE_CHECKING

from shapdash.analyses.base import Analysis, Command, PageLink, Recognised
from shapdash.analyses.figures import Figures
from shapdash.analyses.gap.resolve import ResolvedGap, resolve
from shapdash.analyses.gap.run import GapResult, run
from shapdash.analyses.gap.setup import GapSetup
from shapdash.analyses.gap.sides import FEWEST_ROWS, dividing_columns, evident_pay
from shapdash.examples import TABLES
from shapdash.tables.file_table import FileTable

if TYPE_CHECKING:
    from shapdash.reports.report import Report


class GapAnalysis(Analysis[GapSetup, ResolvedGap, GapResult]):
    """Why two groups differ: the gap between their means, split between its drivers."""

    name = "gap"
    link = PageLink(
        "Gap",
        "gap",
        ":material/compare_arrows:",
        "Why do these two groups differ?",
        "See how much of a pay gap, or of a fall since the last wave, its drivers account for.",
        ("Unexplained", "Interval", "Shapley value"),
    )
    command = Command("gap", "split the gap between two groups into its drivers")
    setup_type = GapSetup
    working = "Splitting the gap…"
    resolve = staticmethod(resolve)
    run = staticmethod(run)

    def example(self) -> GapSetup:
        """Open on the staff's pay."""
        return GapSetup(data=TABLES["staff_pay"].origin)

    def figures(self, result: GapResult) -> Figures:
        """Pick out the parts that the finding states, and the two means."""
        from shapdash.analyses.gap.report.finding import stated_parts
        from shapdash.analyses.gap.report.view import GapView

        parts = stated_parts(GapView(result))
        return Figures(parts, result.means, max(map(abs, result.means)))

    def report(self, result: GapResult) -> "Report":
        """Build the bridge and its tabs."""
        from shapdash.analyses.gap.report.build import build_report

        return build_report(result)

    def recognise(self, table: FileTable) -> Recognised | None:
        """Know pay beside gender. Any other table with groups could be used."""
        if len(table.frame) < 2 * FEWEST_ROWS or not dividing_columns(table, ()):
            return None
        return Recognised("pay records", 4) if evident_pay(table) else Recognised("", 0)


ANALYSIS = GapAnalysis()
