"""The report on a team's payouts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from shapdash.analyses.team.report import leaving, sections, summary
from shapdash.analyses.team.report.statements import statement
from shapdash.analyses.team.report.view import TeamResult
from shapdash.analyses.team.setup import TeamSetup
from shapdash.games.log import LoggedGame
from shapdash.reports.blocks import Block, Text, sheet
from shapdash.reports.code import call, literal, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.saved.setup import tidy_number
from shapdash.words import count

WORKING, TABLE, STABILITY = "The working", "Table", "Would anyone leave?"
CREDITS = {"season": "The season: all that they played", "match": "One full match each"}
_MOST_WORKINGS = 6
_METHODS = {
    False: "Each player is credited with what they add, on average, over every order in which the "
    "group could have come together (the Shapley value). The money is split in proportion.",
    True: "A regression estimates what each player and each pair add to a result. A player is "
    "credited with their own effect and half of each of their pairs' (the Shapley value), and the "
    "money is split in proportion.",
}


def build_report(setup: TeamSetup, result: TeamResult, reading_notes: Sequence[str] = ()) -> Report:
    game, terms = result.game, result.terms
    key = (game, terms)
    settings = {
        "Source": setup.credit,
        result.words.pool: result.money.text(result.split.pool),
        "Shared equally": terms.equal_percent,
        "Negative values": "count as zero" if terms.negative == "zero" else "count in full",
        "Credit for": CREDITS[setup.log_credit] if result.is_log else "",
        "Values": "Exact" if game.exact else "Estimated",
    }
    few = len(game.players) <= _MOST_WORKINGS
    worked = game.players if few else (focus_of(setup, result),)
    pairs = Lazy(game, lambda _: sections.pairs_chart(result), "Comparing pairs…")
    alone = Text("This needs at least two players.", "hint")
    return Report(
        title=result.words.title,
        finding=summary.finding(result),
        overview=Section("", key, lambda: [summary.main_chart(result)]),
        sections=[
            Section(WORKING, (key, worked), partial(_working, result, worked)),
            Section(TABLE, key, lambda: [summary.main_sheet(result)]),
            Section("Waterfall", game, lambda: [sections.waterfall_chart(result)]),
            Section("Pairs", (), lambda chart: [chart or alone], pairs),
            _stability(setup, result),
        ],
        settings={name: value for name, value in settings.items() if value},
        base=_base(result),
        method=_METHODS[result.is_log],
        notes=_notes(result),
        closing_notes=reading_notes,
        code=partial(_code, setup, result),
    )


def _base(result: TeamResult) -> str:
    game, players = result.game, count(len(result.game.players), "player")
    if isinstance(game, LoggedGame):
        return f"{result.events(len(game.scores))}, {players}"
    return f"{players}, {int((~game.inferred).sum()):,} of {len(game.inferred):,} coalitions known"


def focus_of(setup: TeamSetup, result: TeamResult) -> str:
    return setup.focus if setup.focus in result.game.players else result.game.players[0]


def _working(result: TeamResult, worked: Sequence[str]) -> list[Block]:
    """A statement for every player, and then the working of those in `worked`."""
    players = result.game.players
    statements = pd.DataFrame({"Statement": [statement(result, p) for p in players]}, players)
    workings = (sections.working_sheet(result, player) for player in worked)
    tables = sheet("Statements", "Player", statements), *workings
    return [replace(table, is_detail=True) for table in tables]


def _stability(setup: TeamSetup, result: TeamResult) -> Section:
    is_scaled = leaving.scales_costs(result, setup.scales_costs)
    work = partial(leaving.find_leaving, result, is_scaled)
    found = Lazy((result.game, result.terms, is_scaled), work, "Checking every group…")
    return Section(STABILITY, (), partial(leaving.leaving_blocks, result, is_scaled), found)


def _notes(result: TeamResult) -> list[str]:
    game, notes = result.game, list(result.split.notes)
    if isinstance(game, LoggedGame) and game.credit == "match":
        played = game.played[game.played > 0]
        if played.max() > 2 * played.min():
            notes.append(
                f"Everyone is valued for one full {result.event}, however little they played. "
                "Credit for the season pays by time played."
            )
    if game.kind == "cost" and game.baseline and not result.terms.shares_baseline(game):
        notes.append(
            "All of a stated bill is split by what each adds. Leave the bill empty to share the "
            "cost with nobody equally."
        )
    return notes


def _code(setup: TeamSetup, result: TeamResult) -> str:
    origin, terms = setup.data, setup.terms
    if setup.has_records:
        options = {"kind": setup.kind, "log": result.is_log, **origin.options}
        options |= {} if setup.baseline is None else {"baseline": setup.baseline}
        options |= {"credit": setup.log_credit} if result.is_log else {}
        example = f"{origin.example}().to_csv(index=False).encode()"
        game = call(
            "sd.read_game", example if origin.example else repr(origin.file_name), **options
        )
    else:
        values = literal(dict(setup.coalitions()))
        game = call("sd.Game", values, kind=setup.kind, players=list(setup.names))
    split = call(
        "sd.split_bonus",
        "game",
        repr(tidy_number(terms.amount(result.game))),
        equal_part=terms.equal_part,
        negative=terms.negative,
        decimals=terms.decimals,
        **({"share_baseline": True} if terms.shares_baseline(result.game) else {}),
    )
    return script(origin, f"game = {game}", f"result = {split}", "print(result.table.to_string())")
