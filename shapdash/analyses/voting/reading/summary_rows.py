"""Lines in a list of members that are not members: the total, the quota, turnout, a free float."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from shapdash import lexicon
from shapdash.notes import Choice, Note
from shapdash.tables.guess.totals import TOTAL
from shapdash.tables.numerals import COUNTED
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.voting.quota import MAJORITY
from shapdash.words import name_key, number, quoted

_UNIT = rf"(?:{COUNTED}|parties|voting rights)"
_LABELS = {
    "total": rf"{TOTAL}( (number of |no\. of )?{_UNIT}.*)?|{_UNIT} (in )?{TOTAL}|all {_UNIT}",
    "quota": rf"({_UNIT} )?((needed|required)( (for|to) .*| {_UNIT}| majority)?|to win)|quota"
    r"|(seats |votes )?for (a |an )?(\w+ )?majority"
    rf"|{lexicon.pattern('majority')}( (line|threshold|needed|required))?",
    "statistic": lexicon.pattern("turnout") + "|swing( (to|from) .*)?",
    "free float": lexicon.pattern("free_float"),
}
_ROUNDING = 0.005


@dataclass(frozen=True)
class Line:
    """One row of a list of members, which may turn out to be no member."""

    row: int
    name: str
    weight: float
    """NaN if it has none."""
    left_out: bool = False
    """Whether the file's layout has set it aside already."""


@dataclass(frozen=True)
class Summary:
    """What a list holds besides its members."""

    rows: frozenset[int]
    """The lines that are not members."""
    free_float: float
    notes: tuple[Note, ...]


def find_summary(
    lines: Sequence[Line], kept: Collection[int], quota: str, free_float: float, *, is_settled: bool
) -> Summary:
    """Find the lines that are not members, with a note on each.

    `kept` rows are members whatever their name. Once the quota is settled, it is not doubted.
    """
    doubted = [line for line in lines if line.row not in kept]
    roles = {line: role for line in doubted if (role := _role(line, lines))}
    roles |= dict.fromkeys(_subtotals(doubted), "subtotal")
    members = [line for line in lines if line not in roles and not line.left_out]
    if not members:
        return Summary(frozenset(), free_float, ())
    floats = [line for line, role in roles.items() if role == "free float" and line.weight >= 0]
    free_float = free_float or sum(line.weight for line in floats)
    listed = free_float + sum(line.weight for line in members if line.weight > 0)
    stated = [
        line.weight for line, role in roles.items() if role == "quota" and 0 < line.weight <= listed
    ]
    offers = [Choice(f"Use {number(q, 12)} as the quota", {"quota": f"{q:.12g}"}) for q in stated]

    rows = set()
    notes = []
    for line, role in roles.items():
        undo = keep_rows("It is a member", line.row)
        said = f"{quoted(line.name)} is"
        if role == "total":
            largest = max(member.weight for member in members)
            if _is_a_company(line, listed):
                if line.weight >= largest:
                    sentence = f"{said} counted as a member, since it is not the sum of the others."
                    leave_out = skip_rows("Leave it out", line.row)
                    notes.append(Note(sentence, "role", matters=True, choices=[leave_out]))
                continue
            note = _judge_total(line, listed, quota if is_settled else None, offers)
        elif role == "subtotal":
            sentence = f"{said} left out, since it sums the rows beside it."
            note = Note(sentence, "role", matters=True, choices=[undo])
        elif role == "all":
            if line.left_out or not math.isclose(line.weight, listed):
                continue
            sentence = f"{said} left out, since it is the sum of the others."
            note = Note(sentence, "role", matters=True, choices=[undo])
        elif role == "quota":
            in_force = f"{listed // 2 + 1:.12g}" if quota == MAJORITY else quota
            differs = not is_settled and line.weight in stated and f"{line.weight:.12g}" != in_force
            sentence = f"{said} left out: it gives a quota of {number(line.weight, 12)}."
            choices = (*offers, undo) if differs else (undo,)
            note = Note(sentence, "role", matters=differs, choices=choices)
        elif role == "free float":
            sentence = (
                f"{said} read as many tiny holders with {number(free_float, 12)} between them."
            )
            as_one = keep_rows("They vote as one", line.row)
            note = Note(sentence, "role", matters=True, choices=[as_one])
        else:
            could_be_party = name_key(line.name) == "majority"
            sentence = f"{said} left out: it is not a member."
            note = Note(sentence, "role", matters=could_be_party, choices=[undo])
        rows.add(line.row)
        if note.matters or not line.left_out:
            notes.append(note.changed(rows=[line.row]))
    return Summary(frozenset(rows), free_float, tuple(notes))


def _role(line: Line, lines: Sequence[Line]) -> str | None:
    """Name what a line's label makes it: a key of `_LABELS`, "all", or None for a member."""
    key = name_key(line.name).strip(" :*")
    role = next((role for role, label in _LABELS.items() if re.fullmatch(label, key)), None)
    if key == "majority":  # also the name of a party, and of a government's lead
        others = [other for other in lines if other is not line and other.weight > 0]
        rest = sum(other.weight for other in others if not re.search(TOTAL, name_key(other.name)))
        has_counterpart = any(name_key(o.name) in ("minority", "opposition") for o in others)
        if line.weight > rest or has_counterpart:
            return None
        return role if line.weight > rest / 2 else "statistic"
    if role:
        return role
    ending = r"( .*)?" if line is lines[-1] else r"( together| combined)?"
    return "all" if re.fullmatch(lexicon.pattern("all") + ending, key) else None


def _subtotals(lines: Sequence[Line]) -> list[Line]:
    """Find lines such as "Government total" that sum some, but not all, of the members."""
    called_total = [bool(re.search(rf"\b{TOTAL}\b", name_key(line.name))) for line in lines]
    weights = [
        0 if is_total or math.isnan(line.weight) else line.weight
        for is_total, line in zip(called_total, lines, strict=True)
    ]
    # Each such line may sum the block above it or the one below, as far as the next such line.
    marks = [-1, *(place for place, is_total in enumerate(called_total) if is_total), len(lines)]
    found = []
    for before, place, after in zip(marks, marks[1:], marks[2:], strict=False):
        fewest = 2 if name_key(lines[place].name) == "total" else 1
        for block in weights[before + 1 : place], weights[place + 1 : after]:
            is_part = len(block) >= fewest and not math.isclose(sum(block), sum(weights))
            if is_part and math.isclose(sum(block), lines[place].weight):
                found.append(lines[place])
    return found


def _is_a_company(line: Line, listed: float) -> bool:
    """Tell whether "Total" is the company. A true total is not far below the others' sum."""
    return name_key(line.name) == "total" and line.weight < 0.9 * listed and not line.left_out


def _judge_total(line: Line, listed: float, settled: str | None, offers: list[Choice]) -> Note:
    """Compare a stated total with the members' sum, and ask for the quota if they differ much."""
    undo = keep_rows("It is a member", line.row)
    total = line.weight
    missing = total - listed
    is_near = abs(missing) <= _ROUNDING * total
    is_rounded = listed % 1 and is_near
    if math.isnan(total) or math.isclose(total, listed) or is_rounded:
        return Note(f"{quoted(line.name)} is left out as a total.", "role", choices=[undo])
    sentence = (
        f"{quoted(line.name)} says {number(total, 12)}, but the members have {number(listed, 12)}: "
        f"{number(abs(missing), 12)} are {'missing' if missing > 0 else 'too many'}."
    )
    if settled is not None:
        is_share = not settled.lstrip(">= ").replace(".", "").isdigit()
        if is_share:
            sentence += f" The quota is counted of the {number(listed, 12)}."
        return Note(sentence, "role", matters=True)
    needed = f">{total / 2:.12g}" if total % 1 or listed % 1 else f"{total // 2 + 1:.0f}"
    of_all = Choice(f"A majority of all {number(total, 12)}", {"quota": needed})
    if is_near:
        return Note(sentence, "role", matters=True, choices=[of_all])

    choices = list(offers)
    if listed > total / 2:
        choices.append(of_all)
    choices.append(Choice(f"A majority of the {number(listed, 12)} listed", {"quota": MAJORITY}))
    if missing > 0:
        choices.append(Choice("The rest is a free float", {"free_float": float(f"{missing:.12g}")}))
    choices.append(keep_rows(f"{quoted(line.name)} is a member", line.row))
    raise Question(f"{sentence} Which quota applies?", tuple(choices))
