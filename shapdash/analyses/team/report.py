"""The report on a team's payouts."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from shapdash.analyses.team import sections, summary
from shapdash.analyses.team.result import TeamResult
from shapdash.analyses.team.setup import TeamSetup
from shapdash.errors import InputError
from shapdash.games.core import Stability, nucleolus, stability
from shapdash.parallel import Progress
from shapdash.reports.blocks import Block, Text, sheet
from shapdash.reports.code import call, literal, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.saved.setup import tidy_number

WORKING, TABLE, STABILITY = "The working", "Table", "Would anyone leave?"
_MOST_WORKINGS = 6


def build_report(setup: TeamSetup, result: TeamResult, reading_notes: Sequence[str] = ()) -> Report:
    game, terms = result.game, result.terms
    key = (game, terms)
    settings = {
        "Source": setup.credit,
        result.words.pool: result.money.text(result.split.pool),
        "Shared equally": f"{terms.equal_part:.0%}",
        "Negative values": "count as zero" if terms.negative == "zero" else "count in full",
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
            _stability(result),
        ],
        settings={name: value for name, value in settings.items() if value},
        notes=result.split.notes,
        closing_notes=reading_notes,
        code=partial(_code, setup, result),
    )


def focus_of(setup: TeamSetup, result: TeamResult) -> str:
    return setup.focus if setup.focus in result.game.players else result.game.players[0]


def _working(result: TeamResult, worked: Sequence[str]) -> list[Block]:
    """A statement for every player, and then the working of those in `worked`."""
    players = result.game.players
    statements = pd.DataFrame(
        {"Statement": [sections.statement(result, p) for p in players]}, players
    )
    workings = (sections.working_sheet(result, player) for player in worked)
    return [sheet("Statements", "Player", statements), *workings]


def _stability(result: TeamResult) -> Section:
    def work(progress: Progress) -> tuple[Stability, pd.Series | None, str]:
        stable = stability(result.game)
        try:
            return stable, nucleolus(result.game, progress=progress), ""
        except InputError as error:
            return stable, None, str(error)

    def build(found: tuple[Stability, pd.Series | None, str]) -> Iterator[Block]:
        stable, shares, obstacle = found
        yield Text(sections.stability_finding(result, stable))
        if stable.n_leavers:
            yield sections.leavers_sheet(result, stable)
        yield sections.splits_chart(result, shares)
        if obstacle:
            yield Text(obstacle, "note")

    return Section(STABILITY, (), build, Lazy(result.game, work, "Checking every group…"))


def _code(setup: TeamSetup, result: TeamResult) -> str:
    origin, terms = setup.data, setup.terms
    if setup.has_records:
        options = {"kind": setup.kind, "log": result.is_log, **origin.options}
        options |= {} if setup.baseline is None else {"baseline": setup.baseline}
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
    )
    return script(origin, f"game = {game}", f"result = {split}", "print(result.table)")
