"""Rows such as Others, which stand for several members."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from shapdash import lexicon
from shapdash.analyses.voting.game import can_separate
from shapdash.analyses.voting.reading.line import Line
from shapdash.notes import Choice, Note
from shapdash.words import name_key, number, quoted_listing, verb

_LARGE = 0.1
"""Of all the votes. A smaller row is left whole where splitting it would change nothing."""
_AS_ONE = Choice("They vote as one", {"others": "one"})
_AS_MANY = Choice("They vote separately", {"others": "many"})


class CatchAlls(NamedTuple):
    """How the rows that stand for several members are counted."""

    separate: list[Line]
    """Each of their seats is a member."""
    floating: list[Line]
    """They join the free float."""
    notes: list[Note]


def read_catch_alls(
    lines: Sequence[Line], stated: str | None, settled: Collection[str], *, are_shares: bool
) -> CatchAlls:
    """Count such rows as `stated`, or else leave it in doubt. `settled` names are left alone."""
    found = [
        line
        for line in lines
        if lexicon.is_word(line.name, "others")
        and line.weight > 1
        and name_key(line.name) not in map(name_key, settled)
    ]
    if not found or len(found) == len(lines):
        return CatchAlls([], [], [])
    weight = sum(line.weight for line in found)
    is_large = weight > _LARGE * sum(line.weight for line in lines if line.weight > 0)
    are_many = stated == "many" if stated else is_large

    separate, floating = [], []
    names = quoted_listing((line.name for line in found), 3)
    if are_many:
        separate = [line for line in found if can_separate(line.weight) and not are_shares]
        floating = [line for line in found if line not in separate]
        how = "many tiny holders" if floating else "a member for each seat"
    else:
        how = "one member, who votes as one"
    taken, other = (_AS_MANY, _AS_ONE) if are_many else (_AS_ONE, _AS_MANY)
    sentence = f"{names} {verb(len(found), 'counts', 'each count')} as {how}."
    note = Note(sentence, "role", choices=[other])
    if not stated:
        question = f"Do those under {names}, with {number(weight, 12)}, vote together?"
        note = note.in_doubt(question, taken)
    return CatchAlls(separate, floating, [note])
