"""The report on a voting game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from shapdash.analyses.voting.report import blocs, sections, summary
from shapdash.analyses.voting.report.view import VotingResult
from shapdash.analyses.voting.scenarios import Scenarios
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.parallel import Progress
from shapdash.reports.blocks import Block, Text
from shapdash.reports.code import call, literal, script
from shapdash.reports.report import Lazy, Report, Section
from shapdash.saved.setup import tidy_number
from shapdash.tables.origin import Origin
from shapdash.voting.coalitions import minimal_winning
from shapdash.voting.power import VotingPower, voting_power, why_not_listed
from shapdash.voting.scenarios import merged, moved, power_by_quota
from shapdash.words import count, listing, number

TABLE, COALITION, WINNING, WHAT_IF = "Table", "Build a coalition", "Winning coalitions", "What if"
BLOCS = "Blocs"
_MOST_COALITIONS = 1_000
_METHOD = (
    "Members join in every possible order. A member's power is the share of those orders in which "
    "they cast the deciding vote (the Shapley-Shubik index). It follows from the rules alone, and "
    "takes no account of who agrees with whom."
)


def build_report(
    setup: VotingSetup, result: VotingResult, reading_notes: Sequence[str] = ()
) -> Report:
    game, chosen = result.game, scenarios_of(setup, result)
    coalition, own = chosen.coalition or (), setup.scenarios
    # A scenario that nobody chose fills a tab, but is no slide.
    is_built, is_asked = own.coalition is not None, own.merging is not None or own.what_if == "move"
    settings = {
        "Source": setup.credit,
        "To win": game.describe(),
        "Refusals": "; ".join(" and ".join(pair) for pair in setup.settled.game.refusals),
        "Blocs": "; ".join(f"{b}: {listing(names, 30)}" for b, names in setup.settled.game.blocs),
        "Voting separately": listing(result.parts),
        "Values": "Exact" if result.power.exact else "Estimated",
    }
    curves = Lazy(
        result,
        lambda progress: power_by_quota(game.condition(), game.refusals, progress),
        "Trying each quota…",
    )
    return Report(
        title="Voting power",
        finding=summary.finding(result),
        overview=Section("", result, lambda: [summary.main_chart(result)]),
        sections=[
            Section(
                TABLE,
                (result, setup.all_indices),
                lambda: [
                    summary.main_sheet(result, all_indices=setup.all_indices),
                    sections.everyone_chart(result),
                ],
            ),
            Section(BLOCS, result, partial(blocs.bloc_blocks, result)),
            Section(
                COALITION,
                (result, coalition, is_built),
                lambda: [
                    sections.verdict(result, coalition),
                    replace(sections.seating_chart(result, coalition), is_detail=not is_built),
                ],
            ),
            _winning(result, chosen),
            _what_if(result, chosen, is_asked),
            Section("Other quotas", (), lambda c: [sections.quota_chart(result, c)], curves),
        ],
        settings={name: value for name, value in settings.items() if value},
        base=f"{count(len(result.body.members), 'member')}; a coalition {result.rule}"
        if len(game.rules) == 1
        else f"{count(len(result.body.members), 'member')}, under {len(game.rules)} rules",
        method=_METHOD,
        warnings=result.power.warnings,
        notes=[note for note in result.power.notes if note not in result.power.warnings],
        closing_notes=[*reading_notes, *(decision for decision in setup.settled.notes)],
        code=partial(_code, result),
    )


def scenarios_of(setup: VotingSetup, result: VotingResult) -> Scenarios[str]:
    """The free float can join a coalition, but take no other part."""
    coalition = setup.scenarios.mapped(setup.settled.labels).coalition
    chosen = replace(setup.scenarios.mapped(setup.settled.voters), coalition=coalition)
    return chosen.with_defaults(list(result.body.voters))


def _winning(result: VotingResult, chosen: Scenarios[str]) -> Section:
    if reason := why_not_listed(result.body):
        return Section(WINNING, reason, lambda: [Text(reason, "hint")])
    required, barred = chosen.required, chosen.barred

    def build(found: tuple[Sequence[Sequence[str]], int]) -> Iterator[Block]:
        listed, total = found
        which = f" with {listing(required)}" * bool(required)
        which += f" without {listing(barred, joiner='or')}" * bool(barred)
        cut = f" The {len(listed):,} smallest are listed." if len(listed) < total else ""
        yield Text(
            f"{count(total, 'minimal winning coalition')}{which}: each wins, and has no member "
            f"to spare.{cut}"
        )
        if listed:
            yield sections.coalitions_sheet(result, listed)

    work = Lazy(
        (result, required, barred),
        lambda _: minimal_winning(result.body, required, barred, _MOST_COALITIONS),
        "Listing coalitions…",
    )
    return Section(WINNING, (), build, work)


def _what_if(result: VotingResult, chosen: Scenarios[str], is_asked: bool) -> Section:
    game, names, amount = result.game, list(chosen.merging or ()), chosen.amount or 0
    giver, taker, is_merger = chosen.giver, chosen.taker, chosen.what_if == "merge"
    if giver is None or taker is None or (is_merger and len(names) < 2):
        hint = Text("This needs two or more members.", "hint")
        return Section(WHAT_IF, hint, lambda: [hint])
    bloc = " + ".join(names)

    def count_again(progress: Progress) -> VotingPower:
        condition, refusals = game.condition(), game.refusals
        if is_merger:
            condition, kept = merged(condition, refusals, names, bloc)
            return voting_power(condition, refusals=kept, progress=progress)
        condition = moved(condition, giver, taker, amount)
        return voting_power(condition, refusals=refusals, progress=progress)

    def build(after: VotingPower) -> list[Block]:
        before = result.index
        if is_merger:
            before = pd.concat([pd.Series({bloc: before[names].sum()}), before.drop(names)])
            change = f"Suppose that {listing(names)} merge."
            effect = sections.merger_finding(before[bloc], after.table["shapley_shubik"][bloc])
        else:
            change = (
                f"Suppose that {giver} gives {taker} {number(amount, 12)} of the {result.unit}."
            )
            effect = summary.largest_change(
                result.power, after, "That takes", "Nobody's power changes."
            )
        estimated = " These are estimates." if not after.exact else ""
        chart = replace(sections.change_chart(before, after), is_detail=not is_asked)
        return [Text(f"{change} {effect}{estimated}"), chart]

    key = (result, names) if is_merger else (result, giver, taker, amount)
    return Section(WHAT_IF, is_asked, build, Lazy(key, count_again, "Counting again…"))


def _code(result: VotingResult) -> str:
    game, lines, joined = result.game, [], ""
    for position, rule in enumerate(game.rules, 1):
        weights = dict(zip(game.members, map(tidy_number, rule.numbers), strict=True))
        extra = {"free_float": game.free_float} if game.free_float and position == 1 else {}
        making = call("sd.Rule", literal(weights), repr(rule.quota), **extra)
        lines.append(f"rule{position} = {making}")
        joined += f"{' & ' if rule.join == 'and' else ' | '}rule{position}"
    more = {"refusals": list(game.refusals), "blocs": {b: list(names) for b, names in game.blocs}}
    indices = [index for index in result.power.table if index != "owen"]
    options = {name: value for name, value in more.items() if value}
    power = call("sd.voting_power", joined[3:], indices=indices, **options)
    return script(Origin(), *lines, f"result = {power}", "print(result.table.to_string())")
