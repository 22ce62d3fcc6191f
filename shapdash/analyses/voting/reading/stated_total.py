"""A total that the members do not add up to, and the quota that then applies."""

import math

from shapdash.analyses.voting.reading.line import Line
from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question, keep_rows, skip_rows
from shapdash.voting.quota import MAJORITY
from shapdash.words import name_key, number, quoted

_ROUNDING = 0.005


def is_a_company(line: Line, listed: float) -> bool:
    """Tell whether "Total" is the company. A true total is not far below the others' sum."""
    return name_key(line.name) == "total" and line.weight < 0.9 * listed and not line.left_out


def company_note(line: Line) -> Note:
    """Doubt a "Total" that is larger than any member, and yet is not their sum."""
    name = quoted(line.name)
    sentence = f"{name} is counted as a member, since it is not the sum of the others."
    note = Note(sentence, "role", choices=[skip_rows("No, leave it out", line.row)])
    question = f"{name} is not the sum of the others. Is it a member?"
    return note.in_doubt(question, keep_rows("Yes, it is a member", line.row))


def _majority_of_all(listed: float, total: float) -> Choice:
    needed = f">{total / 2:.12g}" if total % 1 or listed % 1 else f"{total // 2 + 1:.0f}"
    return Choice(f"A majority of all {number(total, 12)}", {"quota": needed})


def _majority_of_listed(listed: float) -> Choice:
    return Choice(f"A majority of the {number(listed, 12)} listed", {"quota": MAJORITY})


def quota_in_doubt(note: Note, listed: float, total: float) -> Note:
    """Leave it open whether seats that nobody holds count towards the majority."""
    note = note.changed(choices=[_majority_of_all(listed, total)])
    return note.in_doubt(f"{note} Which quota applies?", _majority_of_listed(listed))


def judge_total(
    line: Line, listed: float, largest: float, settled: str | None, offers: list[Choice]
) -> Note:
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
    # Whoever has over half of the stated total decides alone, wherever the rest may be.
    if is_near or (missing > 0 and largest > total / 2 and not offers):
        return quota_in_doubt(Note(sentence, "role"), listed, total)

    choices = list(offers)
    if listed > total / 2:
        choices.append(_majority_of_all(listed, total))
    choices.append(_majority_of_listed(listed))
    if missing > 0:
        choices.append(Choice("The rest is a free float", {"free_float": float(f"{missing:.12g}")}))
    choices.append(keep_rows(f"{quoted(line.name)} is a member", line.row))
    raise Question(f"{sentence} Which quota applies?", tuple(choices))
