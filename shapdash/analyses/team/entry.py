"""The ways to a team's report other than its page: a result in Python, and Home."""

from dataclasses import dataclass

import numpy as np

from shapdash.analyses import Recognised
from shapdash.analyses.team.examples import example
from shapdash.analyses.team.reading.records import read_records
from shapdash.analyses.team.report.build import build_report
from shapdash.analyses.team.report.view import TeamResult
from shapdash.analyses.team.setup import TeamSetup
from shapdash.analyses.team.terms import Terms
from shapdash.columns import number_columns
from shapdash.games.game import Game
from shapdash.games.log import LoggedGame
from shapdash.games.payouts import BonusSplit
from shapdash.reports.report import Report
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question


@dataclass(frozen=True, kw_only=True)
class _GivenTerms(Terms):
    """Python names no currency, and states what the page derives."""

    places: int
    is_baseline_shared: bool

    @property
    def decimals(self) -> int:
        return self.places

    def shares_baseline(self, game: Game) -> bool:
        return self.is_baseline_shared and game.baseline != 0


def report_of(split: BonusSplit) -> Report:
    game, equal_part, negative, decimals, share_baseline = split.inputs
    terms = _GivenTerms(
        split.pool, "none", equal_part, negative, places=decimals, is_baseline_shared=share_baseline
    )
    credit = game.credit if isinstance(game, LoggedGame) else "season"
    setup = TeamSetup(kind=game.kind, terms=terms, log_credit=credit)
    return build_report(setup, TeamResult(game, terms))


def example_report() -> Report:
    return build_report(example(), TeamResult(example().game(), example().terms))


def recognise(table: FileTable) -> Recognised | None:
    """Ticks and minutes could be any table's numbers, so they need a column for the match."""
    try:
        records = read_records(table)
    except Question as question:
        is_scored = any("scoring" in choice.options for choice in question.choices)
        return Recognised("a log of matches", 5) if is_scored else None
    sizes, what = np.bitwise_count(records.masks), "a log of matches or shifts"
    if not len(sizes) or sizes.max() < 2:
        return None
    is_named = len(records.roster.names) > len(table.columns) or len(table.columns) == 2
    is_named |= len(records.rows) < 0.7 * len(table.rows)  # a row for each player
    has_events = any(
        word in name.casefold()
        for name in records.unused
        for word in ("match", "opponent", "shift", "game", "fixture", "campaign")
    )
    is_ticked = records.time is None and len(number_columns(table.frame)) < 3 and not records.unused
    what = what if records.is_log else "a table of what each group achieves"
    return Recognised(what, 5 if has_events else 3 if is_named or is_ticked else 0)
