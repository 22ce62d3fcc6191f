"""The ways to a voting report other than its page: a result in Python, and Home."""

import operator
from dataclasses import dataclass, replace

from shapdash import lexicon
from shapdash.analyses import Recognised
from shapdash.analyses.voting.examples import example
from shapdash.analyses.voting.game import RuleSetup, VotingGame
from shapdash.analyses.voting.reading.members import read_members
from shapdash.analyses.voting.report.build import build_report
from shapdash.analyses.voting.report.view import solve
from shapdash.analyses.voting.setup import VotingSetup
from shapdash.columns import number_columns
from shapdash.reports.report import Report
from shapdash.tables.file_table import MEMBERS, FileTable
from shapdash.tables.questions import Question
from shapdash.voting.body import build_body
from shapdash.voting.power import MAIN_INDICES, VotingPower
from shapdash.voting.rules import Condition, Rule, rules_of
from shapdash.words import name_key

CONTENT = MEMBERS


@dataclass(frozen=True, kw_only=True)
class _GivenGame(VotingGame):
    """Its rules may be joined with brackets, which the page cannot do."""

    joined: Condition

    def rule(self, position: int) -> Rule:
        return rules_of(self.joined)[position]

    def condition(self) -> Condition:
        return self.joined

    def describe(self) -> str:
        text = self.joined._fold(str, "({} AND {})".format, "({} OR {})".format)
        return text[1:-1] if text.startswith("(") else text


def report_of(power: VotingPower) -> Report:
    condition, refusals, blocs = power.inputs
    names = {name_key(name): str(name) for name in build_body(condition).members}

    def with_everyone(rule: Rule) -> Rule:
        weights = {name_key(name): weight for name, weight in rule.weights.items()}
        every = {name: weights.get(key, 0) for key, name in names.items()}
        return Rule(every, rule.quota, free_float=rule.free_float)

    joined = condition._fold(with_everyone, operator.and_, operator.or_)
    rules = tuple(
        RuleSetup("Votes" if not place else f"Rule {place + 1}", (*map(float, r.weights.values()),))
        for place, r in enumerate(rules_of(joined))
    )
    plain = VotingGame(
        tuple(names.values()),
        rules,
        tuple((names[name_key(first)], names[name_key(second)]) for first, second in refusals),
        float(rules_of(joined)[0].free_float),
        tuple((str(bloc), tuple(map(str, members))) for bloc, members in blocs.items() if members),
    )
    errors = None if power.std_errors is None else power.std_errors.rename(index=str)
    known = replace(
        power,
        table=power.table.rename(index=str),
        roles=power.roles.rename(index=str),
        std_errors=errors,
    )
    is_whole = set(MAIN_INDICES) <= set(power.table)
    result = solve(_GivenGame(**vars(plain), joined=joined), known=known if is_whole else None)
    has_more = bool(set(power.table) - {*MAIN_INDICES, "owen"})
    return build_report(VotingSetup.of(plain, all_indices=has_more), result)


def example_report() -> Report:
    return build_report(example(), solve(example().settled.game))


def recognise(table: FileTable) -> Recognised | None:
    if len(table.columns) > 12 or not (numbers := number_columns(table.frame)):
        return None
    is_pasted = not table.has_header and len(table.columns) == 3  # such as "Reds 411 33.7%"
    is_named = any(lexicon.has_word(n, "seats", "votes", "shares", "party") for n in table.columns)
    try:
        # Of two numbers without a header, the page asks which is the weight.
        read_members(table, weights=numbers[:1] if is_pasted and len(numbers) == 2 else None)
    except Question:  # such as a cell that is no number; the page will ask it
        names_each_row = table.frame.select_dtypes("str").nunique().max() == len(table.rows)
        if not (is_named and names_each_row):
            return None
    is_plain = is_pasted or len(table.columns) == 2
    return Recognised("a list of seats or shares", 4 if is_named else 2 if is_plain else 0)
