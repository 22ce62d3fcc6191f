"""Bringing in another table or log, and keeping whatever the user chose that still applies."""

from dataclasses import asdict, replace
from typing import Any

from shapdash import limits
from shapdash.analyses.team.examples import FILES, NEW, example
from shapdash.analyses.team.reading.records import Records
from shapdash.analyses.team.report.view import WORDS
from shapdash.analyses.team.setup import TeamSetup
from shapdash.analyses.team.terms import Terms
from shapdash.tables.origin import Origin
from shapdash.words import listing, number


def as_read(records: Records, now: TeamSetup, origin: Origin) -> TeamSetup:
    fields: dict[str, Any] = {"kind": now.kind, "terms": now.terms, "focus": now.focus}
    fields |= {"log_credit": now.log_credit, "scales_costs": now.scales_costs}
    names = records.roster.names
    if records.is_log:
        if now.is_example:  # the taxi says nothing of a season
            fields["kind"] = "gain"
        return TeamSetup(has_records=True, data=origin, **fields).as_loaded()
    values = records.as_values()
    if len(names) > limits.TYPED_PLAYERS:
        return TeamSetup(has_records=True, data=origin, **fields).as_loaded()
    return TeamSetup.of(names, values, data=origin, **fields)


def replacing(now: TeamSetup, new: TeamSetup, *, is_same_measure: bool) -> tuple[TeamSetup, str]:
    """Another file in place of the current game, and a notice. An example's terms are let go."""
    own = _own_terms(now) if new.kind == now.kind else {}
    terms = replace(Terms() if new.kind == "gain" else Terms(pool=None), **own)
    baseline = now.baseline if now.needs_file and new.has_records and is_same_measure else None
    kept = _described(own, now) + (
        [] if baseline is None else [f"the baseline of {number(baseline)}"]
    )
    kept += ["that these are costs"] * (new.kind == "cost")
    setup = replace(new, terms=terms if now.example in FILES else now.terms, baseline=baseline)
    return setup, f"Kept from before: {listing(kept)}." if kept else ""


def rereading(now: TeamSetup, before: TeamSetup, new: TeamSetup) -> tuple[TeamSetup, str]:
    """Another reading of the same file, changed in the ways that `now` differs from `before`."""
    if new.has_records:
        return replace(new, baseline=now.baseline), ""
    if new.players != before.players:
        lost = "Your edits were for other players. Undo brings them back."
        return new, lost if now.has_new_numbers else ""
    emptied = before.cells.keys() - now.cells.keys()
    cells = {mask: value for mask, value in new.cells.items() if mask not in emptied}
    cells |= dict(now.cells.items() - before.cells.items())
    return replace(new, players=now.players, former=now.former, cells=cells), ""


def starting_from(title: str, now: TeamSetup) -> tuple[TeamSetup, str]:
    """The user's own terms stay, unless a gain gives way to a cost or the reverse."""
    setup, own = example(title), _own_terms(now)
    if title == NEW and not now.is_example:
        setup = replace(setup, kind=now.kind).as_loaded()
    if title == now.example or setup.kind != now.kind or not own:
        return setup, ""
    setup = replace(setup, terms=replace(setup.terms, **own))
    return setup, f"Kept from before: {listing(_described(own, now))}."


def _own_terms(now: TeamSetup) -> dict[str, Any]:
    """Those that the user has changed. A pool goes with its currency."""
    given = asdict(example(now.example).terms if now.example in FILES else Terms())
    own = {name: value for name, value in asdict(now.terms).items() if value != given[name]}
    return own | ({"currency": now.terms.currency} if own.get("pool") else {})


def _described(terms: dict[str, Any], now: TeamSetup) -> list[str]:
    names = {
        "pool": f"your {WORDS[now.kind].pool.lower()}",
        "currency": "the currency",
        "equal_part": "the part shared equally",
        "negative": "the rule for negative values",
    }
    return [names[name] for name in terms]
