"""The few lines of Python that reproduce a result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pprint import pformat
from textwrap import indent

from shapdash.games.game import Game
from shapdash.saved.fields import tidy_number
from shapdash.saved.team import TeamSetup
from shapdash.saved.voting import VotingSetup

_HEADER = "import shapdash as sd\n"


def literal(value: object) -> str:
    return pformat(value, width=88, compact=True, sort_dicts=False)


def call(function: str, *arguments: str, **options: object) -> str:
    """`arguments` are code already; `options` are values."""
    parts = [*arguments, *(f"{name}={literal(value)}" for name, value in options.items())]
    line = f"{function}({', '.join(parts)})"
    if len(line) <= 80 and "\n" not in line:
        return line
    lines = indent("".join(f"{part},\n" for part in parts), "    ")
    return f"{function}(\n{lines})"


@dataclass(frozen=True)
class Origin:
    """Where a table came from: a file with its read options, or an example's function."""

    file_name: str = ""
    example: str = ""
    options: Mapping[str, object] = field(default_factory=dict)

    @property
    def imports(self) -> str:
        return f"from shapdash.examples.datasets import {self.example}\n" if self.example else ""

    @property
    def frame(self) -> str:
        if self.example:
            return call(self.example, **self.options)
        return call("sd.read_table", repr(self.file_name), **self.options)


def for_regression(origin: Origin, options: Mapping[str, object]) -> str:
    analysis = call("sd.attribute_r2", "data", **options)
    return (
        f"{_HEADER}{origin.imports}\ndata = {origin.frame}\nresult = "
        f"{analysis}\nprint(result.table)\n"
    )


def for_voting(setup: VotingSetup, indices: list[str]) -> str:
    lines, joined = [_HEADER], ""
    for position, rule in enumerate(setup.rules, 1):
        weights = dict(zip(setup.members, (tidy_number(w or 0) for w in rule.weights), strict=True))
        extra = (
            {"free_float": tidy_number(setup.free_float)}
            if setup.free_float and position == 1
            else {}
        )
        lines.append(
            f"rule{position} = {call('sd.Rule', literal(weights), repr(rule.quota), **extra)}"
        )
        joined += f"{' & ' if rule.join == 'and' else ' | '}rule{position}"
    refusals = {"refusals": list(setup.refusals)} if setup.refusals else {}
    lines.append(f"result = {call('sd.voting_power', joined[3:], indices=indices, **refusals)}")
    return "\n".join([*lines, "print(result.table)\n"])


def for_team(setup: TeamSetup, game: Game, origin: Origin) -> str:
    options: dict[str, object] = {"kind": setup.kind}
    if setup.is_typed:
        values = literal(dict(setup.coalitions()))
        making = f"\ngame = {call('sd.Game', values, **options, players=list(setup.players))}"
    else:
        options |= {"log": setup.log is not None, **origin.options}
        if setup.log is not None and setup.baseline is not None:
            options["baseline"] = setup.baseline
        source = (
            f"{origin.example}().to_csv(index=False).encode()"
            if origin.example
            else repr(origin.file_name)
        )
        making = f"{origin.imports}\ngame = {call('sd.read_game', source, **options)}"
    terms = setup.terms
    split = call(
        "sd.split_bonus",
        "game",
        repr(tidy_number(terms.amount(game))),
        equal_part=terms.equal_part,
        negative=terms.negative,
        decimals=terms.decimals,
    )
    return f"{_HEADER}{making}\nresult = {split}\nprint(result.table)\n"


def for_model(
    origin: Origin, target: str, features: list[str], kind: str, options: Mapping[str, object]
) -> str:
    training = call("train", "data", repr(target), literal(features), repr(kind))
    explaining = call(
        "sd.explain", "trained.model", "trained.rows", "trained.background", **options
    )
    return (
        f"{_HEADER}{origin.imports}from shapdash.explain.training import train\n\n"
        f"data = {origin.frame}\ntrained = {training}\nresult = "
        f"{explaining}\nprint(result.values)\n"
    )
