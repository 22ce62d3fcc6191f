"""The Team bonus analysis, as the page, the command and Home find it."""

from typing import TYPE_CHECKING

import numpy as np

from shapdash.analyses.base import Analysis, Command, PageLink, Recognised
from shapdash.analyses.figures import Figures
from shapdash.analyses.team.examples import example
from shapdash.analyses.team.reading.options import RecordOptions
from shapdash.analyses.team.reading.records import read_records
from shapdash.analyses.team.resolve import ResolvedTeam, resolve
from shapdash.analyses.team.run import TeamResult, run
from shapdash.analyses.team.setup import TeamSetup
from shapdash.columns import number_columns
from shapdash.lexicon import has_word
from shapdash.tables.file_table import COALITIONS, FileTable
from shapdash.tables.questions import Question

if TYPE_CHECKING:
    from shapdash.reports.report import Report


class TeamAnalysis(Analysis[TeamSetup, ResolvedTeam, TeamResult]):
    """Who has earned how much: a bonus or a bill, split by what each player adds."""

    name = "team"
    link = PageLink(
        "Team bonus",
        "team-bonus",
        ":material/groups:",
        "Who has earned how much?",
        "Split a bonus or a bill by what each person adds, from a table or a log of results.",
        ("Shapley value", "Coalition", "Baseline", "Nucleolus"),
    )
    command = Command("bonus", "split a pool by a table of coalitions or a log")
    setup_type = TeamSetup
    content = COALITIONS
    working = "Splitting the pool…"
    resolve = staticmethod(resolve)
    run = staticmethod(run)

    def example(self) -> TeamSetup:
        """Open on the first of the example teams."""
        return example()

    def figures(self, result: TeamResult) -> Figures:
        """Pick out the payouts, or the Shapley values if there is nothing to pay."""
        return Figures(result.table["payout" if result.pool else "shapley"])

    def report(self, result: TeamResult) -> "Report":
        """Build the chart of payouts and its tabs."""
        from shapdash.analyses.team.report.build import build_report

        return build_report(result)

    def recognise(self, table: FileTable) -> Recognised | None:
        """Take a file that reads as a table of coalitions or as a log."""
        try:
            records = read_records(table, RecordOptions())
        except Question as question:
            is_scored = any("scoring" in choice.options for choice in question.choices)
            is_league = any("only" in choice.options for choice in question.choices)
            has_matches = any(has_word(name, "match", "opponent") for name in table.columns)
            is_log = is_scored or (is_league and has_matches)
            return Recognised("a log of matches", 5) if is_log else None
        sizes = np.bitwise_count(records.masks)
        if not len(sizes) or sizes.max() < 2:
            return None
        is_log = records.is_log
        what = "a log of matches or shifts" if is_log else "a table of what each group achieves"
        # Ticks and minutes could be any table's numbers, so they need a column for the match.
        _, scoring = records.measure
        if scoring or any(has_word(name, "match", "opponent") for name in records.unused):
            return Recognised(what, 5)
        has_names = len(records.roster.names) > len(table.columns) or len(table.columns) == 2
        has_row_per_player = len(records.rows) < 0.7 * len(table.rows)
        has_few_numbers = len(number_columns(table.frame)) < 3
        is_ticked = records.time is None and has_few_numbers and not records.unused
        return Recognised(what, 3 if has_names or has_row_per_player or is_ticked else 0)


ANALYSIS = TeamAnalysis()
