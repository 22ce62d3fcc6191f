"""Drivers in which the two groups have too little in common to be compared."""

from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from shapdash.analyses.drivers.defaults.screening import left_out_notes
from shapdash.analyses.gap.sides import Side
from shapdash.gap.overlap import Overlap, overlap
from shapdash.notes import Choice, Note
from shapdash.words import quoted, quoted_listing, verb

_MUCH_OF_A_GROUP = 0.5
_GLANCE = 200


def overlaps(
    rows: pd.DataFrame,
    group: str,
    sides: tuple[Side, Side],
    names: Iterable[str],
    categorical: Collection[str],
) -> dict[str, Overlap]:
    """Compare the two groups' values in each of these columns."""
    is_second = rows[group].isin(sides[1].values).to_numpy()
    is_in = is_second | rows[group].isin(sides[0].values).to_numpy()
    if is_second.sum() in (0, is_in.sum()):  # the run says which group is missing
        return {}
    columns = {name: rows[name][is_in] for name in names}
    return {
        name: overlap(column, is_second[is_in], name in categorical or _is_binary(column))
        for name, column in columns.items()
    }


def _is_binary(column: pd.Series) -> bool:
    return column.iloc[:_GLANCE].nunique() <= 2 and column.nunique() == 2


def to_leave_out(found: dict[str, Overlap], group: str) -> tuple[list[str], list[Note]]:
    """Pick the default drivers that would pass the gap itself off as explained, and say why."""
    one_sided = [name for name, shared in found.items() if shared.is_one_sided]
    restating = [name for name, shared in found.items() if shared.restates]
    doubted = [
        name
        for name, shared in found.items()
        if shared.own_share > _MUCH_OF_A_GROUP and name not in restating
    ]
    notes = left_out_notes(one_sided, "only one of the groups has values there")
    reason = f"{verb(len(restating), 'it restates', 'they restate')} {quoted(group)}"
    notes += left_out_notes(restating, reason, matters=True)
    for name in doubted:
        levels = quoted_listing(found[name].own_levels, 3)
        (note,) = left_out_notes([name], "most of one group has values that the other never has")
        question = (
            f"In {quoted(name)}, some values occur in one group only ({levels}). Is it a driver, "
            f"or does it restate {quoted(group)}?"
        )
        keep = Choice("A driver: keep it", {"include": [name]})
        leave_out = Choice("Leave it out", {"exclude": [name]})
        notes.append(note.changed(choices=[keep]).in_doubt(question, leave_out))
    return [*one_sided, *restating, *doubted], notes


def pay_notes(names: Sequence[str]) -> list[Note]:
    """Say why the other columns of pay are no drivers."""
    reason = (
        f"{verb(len(names), 'it is', 'they are')} pay too, and would pass the gap off as explained"
    )
    return left_out_notes(names, reason, matters=True)


def limits_of(found: dict[str, Overlap], group: str, sides: tuple[Side, Side]) -> list[Note]:
    """Say which of the drivers in use rest on a comparison that only one group can make."""
    notes = []
    for name, shared in found.items():
        remove = Choice("Leave it out", {"exclude": [name]})
        if shared.restates:
            sentence = f"{quoted(name)} nearly restates {quoted(group)}, so its part says little."
            notes.append(Note(sentence, "warning", column=name, choices=[remove]))
            continue
        for place, side in enumerate(sides):
            own = [level for level, owner in shared.own_levels.items() if owner == place]
            if own:
                levels = quoted_listing(own, 3)
                sentence = (
                    f"In {quoted(name)}, {levels} {verb(len(own), 'occurs', 'occur')} only for "
                    f"{side.title}, so that part rests on comparisons within one group."
                )
                notes.append(Note(sentence, "assumption", column=name))
    return notes
