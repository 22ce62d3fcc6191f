"""A quota that may have been meant as a share."""

import re
from collections.abc import Sequence

from shapdash.notes import Choice
from shapdash.tables.questions import Question
from shapdash.words import number


def check_quota(
    quota: str, weights: Sequence[float], free_float: float, *, is_meant: bool = False
) -> None:
    """Ask whether a quota such as 0.75 is a share. Where all weights are whole, it can only be."""
    found = re.fullmatch(r"(>?) ?(0?[.,]\d*[1-9]\d*)", quota.strip())
    total = sum(weights) + free_float
    are_whole = not free_float and all(weight == int(weight) for weight in weights)
    is_doubtful = are_whole or (total >= 2 and not is_meant)
    if not found or not is_doubtful:
        return
    strict = found[1]
    amount = float(found[2].replace(",", "."))
    share = f"{100 * amount:.10g}%"
    choices = [Choice(f"Yes, {share}", {"quota": strict + share})]
    if not are_whole:
        as_written = f"more than {amount:g}" if strict else f">={amount:g}"
        choices.append(Choice(f"No, {amount:g} of {number(total)}", {"quota": as_written}))
    raise Question(
        f"The quota is {amount:g} of {number(total)}. Did you mean {share}?", tuple(choices)
    )
