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
    row: int
    name: str
    weight: float
    """NaN if it has none."""
    left_out: bool = False
    """Whether the file's layout has set it aside already."""


@dataclass(frozen=True)
class Summary:
    rows: frozenset[int]
    """The lines that are not members."""
    free_float: float
    notes: tuple[Note, ...]


def find_summary(
    lines: Sequence[Line], kept: Collection[int], quota: str, free_float: float, *, is_settled: bool
) -> Summary:
    """`kept` rows are members whatever their name. Once the quota is settled, it is not doubted."""
    roles = {line: role for line in lines if line.row not in kept and (role := _role(line, lines))}
    roles |= dict.fromkeys(_subtotals([line for line in lines if line.row not in kept]), "subtotal")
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

    rows, notes = set(), []
    for line, role in roles.items():
        undo = keep_rows("It is a member", line.row)
        said = f"{quoted(line.name)} is"
        if role == "total":
            largest = max(member.weight for member in members)
            if _is_a_company(line, listed):
                if line.weight >= largest:
                    sentence = f"{said} counted as a member, since it is not the sum of the others."
                    notes.append(
                        Note(
                            sentence,
                            "role",
                            matters=True,
                            choices=[skip_rows("Leave it out", line.row)],
                        )
                    )
                continue
            made = _judge_total(line, listed, quota if is_settled else None, offers)
        elif role == "subtotal":
            made = Note(
                f"{said} left out, since it sums the rows beside it.",
                "role",
                matters=True,
                choices=[undo],
            )
        elif role == "all":
            if line.left_out or not math.isclose(line.weight, listed):
                continue
            made = Note(
                f"{said} left out, since it is the sum of the others.",
                "role",
                matters=True,
                choices=[undo],
            )
        elif role == "quota":
            in_force = f"{listed // 2 + 1:.12g}" if quota == MAJORITY else quota
            differs = not is_settled and line.weight in stated and f"{line.weight:.12g}" != in_force
            sentence = f"{said} left out: it gives a quota of {number(line.weight, 12)}."
            made = Note(
                sentence, "role", matters=differs, choices=(*(offers if differs else ()), undo)
            )
        elif role == "free float":
            sentence = (
                f"{said} read as many tiny holders with {number(free_float, 12)} between them."
            )
            made = Note(
                sentence, "role", matters=True, choices=[keep_rows("They vote as one", line.row)]
            )
        else:
            could_be = name_key(line.name) == "majority"
            made = Note(
                f"{said} left out: it is not a member.", "role", matters=could_be, choices=[undo]
            )
        rows.add(line.row)
        if made.matters or not line.left_out:
            notes.append(made.changed(rows=[line.row]))
    return Summary(frozenset(rows), free_float, tuple(notes))


def _role(line: Line, lines: Sequence[Line]) -> str | None:
    key = name_key(line.name).strip(" :*")
    role = next((role for role, label in _LABELS.items() if re.fullmatch(label, key)), None)
    if key == "majority":  # also the name of a party, and of a government's lead
        others = [other for other in lines if other is not line and other.weight > 0]
        rest = sum(other.weight for other in others if not re.search(TOTAL, name_key(other.name)))
        if line.weight > rest or any(
            name_key(o.name) in ("minority", "opposition") for o in others
        ):
            return None
        return role if line.weight > rest / 2 else "statistic"
    more = r"( .*)?" if line is lines[-1] else r"( together| combined)?"
    return role or ("all" if re.fullmatch(lexicon.pattern("all") + more, key) else None)


def _subtotals(lines: Sequence[Line]) -> list[Line]:
    """Lines such as "Government total" that sum some, but not all, of the members."""
    is_called = [bool(re.search(rf"\b{TOTAL}\b", name_key(line.name))) for line in lines]
    members = [
        0 if c or math.isnan(x.weight) else x.weight for c, x in zip(is_called, lines, strict=True)
    ]
    marks = [-1, *(place for place, called in enumerate(is_called) if called), len(lines)]
    found = []
    for before, place, after in zip(marks, marks[1:], marks[2:], strict=False):
        fewest = 2 if name_key(lines[place].name) == "total" else 1
        for block in members[before + 1 : place], members[place + 1 : after]:
            is_part = len(block) >= fewest and not math.isclose(sum(block), sum(members))
            if is_part and math.isclose(sum(block), lines[place].weight):
                found.append(lines[place])
    return found


def _is_a_company(line: Line, listed: float) -> bool:
    """Total is a company, too. A true total is not far below the sum of the others."""
    return name_key(line.name) == "total" and line.weight < 0.9 * listed and not line.left_out


def _judge_total(line: Line, listed: float, settled: str | None, offers: list[Choice]) -> Note:
    undo = keep_rows("It is a member", line.row)
    total, missing = line.weight, line.weight - listed
    rounded = listed % 1 and abs(missing) <= _ROUNDING * total
    if math.isnan(total) or math.isclose(total, listed) or rounded:
        return Note(f"{quoted(line.name)} is left out as a total.", "role", choices=[undo])
    sentence = (
        f"{quoted(line.name)} says {number(total, 12)}, but the members have {number(listed, 12)}: "
        f"{number(abs(missing), 12)} are {'missing' if missing > 0 else 'too many'}."
    )
    if settled is not None:
        is_share = not settled.lstrip(">= ").replace(".", "").isdigit()
        return Note(
            sentence + f" The quota is counted of the {number(listed, 12)}." * is_share,
            "role",
            matters=True,
        )
    needed = f">{total / 2:.12g}" if total % 1 or listed % 1 else f"{total // 2 + 1:.0f}"
    of_all = Choice(f"A majority of all {number(total, 12)}", {"quota": needed})
    of_listed = Choice(f"A majority of the {number(listed, 12)} listed", {"quota": MAJORITY})
    dispersed = Choice("The rest is a free float", {"free_float": float(f"{missing:.12g}")})
    choices = (
        *offers,
        *([of_all] if listed > total / 2 else []),
        of_listed,
        *([dispersed] if missing > 0 else []),
        keep_rows(f"{quoted(line.name)} is a member", line.row),
    )
    if abs(missing) <= _ROUNDING * total:
        return Note(sentence, "role", matters=True, choices=[of_all])
    raise Question(f"{sentence} Which quota applies?", choices)
