"""What stands between the names in a line-up."""

import re

import pandas as pd

from shapdash.notes import Choice, Note
from shapdash.tables.questions import Question
from shapdash.words import quoted

_SIGNS = r"[+,;]| & | and "
_RARER = r"[/|]| [-–] "
_USUAL = rf"{_SIGNS}|\n"
ANY_JOINER = re.compile(f"{_USUAL}|{_RARER}")


def choose_joiner(cells: pd.Series, wanted: str | None) -> tuple[re.Pattern[str], list[Note]]:
    """What stands between the names in these different cells."""
    if wanted == "any":
        return ANY_JOINER, []
    if wanted:
        return re.compile(rf"{re.escape(wanted)}|\n"), []
    for mark in ";+/|":
        joiner = rf"{re.escape(mark)}|\n"
        parts = cells.str.split(joiner, regex=True).explode().str.strip().drop_duplicates()
        halves = parts[parts.str.count(",") == 1].str.split(",")
        if len(halves) > 0.8 * len(parts) and cells.str.contains(joiner).any():
            before, after = ({half[side].strip() for half in halves} for side in (0, 1))
            if len(before & after) <= len(halves) / 10:
                example = quoted(",".join(halves.iloc[0]))
                sentence = f"Names are read with the surname first, as in {example}."
                undo = Choice("Those are two players", {"joiner": "any"})
                return re.compile(joiner), [Note(sentence, "values", choices=[undo])]
    if cells.str.contains("+", regex=False).any():
        return re.compile(r"[+,;\n]"), []  # beside plus signs, "Smith & Co" is one name
    if cells.str.contains(_RARER).mean() > 4 * cells.str.contains(_SIGNS).mean():
        return ANY_JOINER, []
    words = cells.str.split().explode()
    if not cells.str.contains(_USUAL).any() and words.nunique() < len(cells) <= len(words) / 1.5:
        raise Question(
            f"Is {quoted(max(cells, key=len))} several players, with only spaces between them?",
            (Choice("Several players", {"joiner": " "}), Choice("One player", {"joiner": "+"})),
        )
    return re.compile(_USUAL), []
