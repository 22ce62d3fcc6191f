"""Which columns hold the members' names and their weights."""

import re
from collections.abc import Sequence

from shapdash import lexicon, limits
from shapdash.columns import find_column, is_numeric, number_columns
from shapdash.errors import InputError
from shapdash.notes import Choice, Note
from shapdash.tables.file_table import FileTable
from shapdash.tables.questions import Question
from shapdash.words import name_key, quoted, quoted_listing

_WEIGHT_CONCEPTS = ("seats", "weight", "votes", "shares", "holding")
"""What a column of weights may be called. The surest name comes first."""
_AROUND_CHAMBER = re.compile(rf"\b({lexicon.pattern('seats', 'votes')}|in|the)\b|[\d\W]")
_COUNTER = re.compile(rf"rank|no\.?|#|position|founded|{lexicon.pattern('year')}")


def _heading(table: FileTable, name: str) -> str:
    return f"{name} {table.columns[name].label}"


def _concept_rank(table: FileTable, name: str) -> int:
    """Find the place among `_WEIGHT_CONCEPTS` of the first that the column's heading names."""
    heading = _heading(table, name)
    for place, concept in enumerate(_WEIGHT_CONCEPTS):
        if lexicon.has_word(heading, concept):
            return place
    return len(_WEIGHT_CONCEPTS)


def _is_derived(heading: str) -> bool:
    """Tell whether a column is worked out from the seats, as a percentage or a change is."""
    is_share = re.search(lexicon.pattern("per_cent"), lexicon.in_words(heading))
    return bool(is_share) or "+/" in heading or lexicon.has_word(heading, "difference")


def _chamber(name: str) -> str | None:
    """Name the chamber that a header such as "Seats in the Senate" stands for, if any."""
    key = " ".join(_AROUND_CHAMBER.sub(" ", name_key(name)).split())
    return key if lexicon.is_word(key, "chamber") and not _is_derived(name) else None


def weight_columns(table: FileTable) -> list[str]:
    """List the columns that could be weights, likeliest first."""

    def rank(name: str) -> tuple[bool, int, bool, bool, bool]:
        return (
            _is_derived(_heading(table, name)),
            _concept_rank(table, name),
            not lexicon.has_word(_heading(table, name), "total", "overall", "win"),
            table.columns[name].kind != "number" or bool(_COUNTER.fullmatch(name_key(name))),
            name == table.frame.columns[0],
        )

    return sorted(number_columns(table.frame), key=rank)


def choose_weights(table: FileTable, wanted: Sequence[str] | None = None) -> list[str]:
    """Choose a column of weights for each rule, or ask if the headers do not settle it."""
    candidates = weight_columns(table)
    if len(table.columns) < 2 or not candidates:
        raise InputError("Two columns are needed: the members' names, and their seats or weights.")
    if wanted:
        chosen = [str(find_column(table.frame, name, "the weights")) for name in wanted]
        not_numbers = [name for name in chosen if name not in candidates]
        if not_numbers:
            raise InputError(f"The weights {quoted(not_numbers[0])} must be numbers.")
        if len(chosen) > limits.RULES:
            raise InputError(f"There can be at most {limits.RULES} columns of weights.")
        return list(dict.fromkeys(chosen))
    each = tuple(Choice(f"Only {quoted(name)}", {"weights": [name]}) for name in candidates[:4])
    if len(table.columns) > 2 and not (table.has_header or table.grid.fallback_names):
        raise Question(
            f"There are {len(table.columns)} columns and no header to tell which holds the "
            "weights. If commas inside numbers have split them, remove those. Otherwise, choose.",
            each,
        )
    # Reversed, so that the likeliest column of each chamber is the one that stays.
    by_chamber = {_chamber(name): name for name in reversed(candidates) if _chamber(name)}
    if len(by_chamber) > 1:
        chambers = [name for name in table.columns if name in by_chamber.values()]
        raise Question(
            f"{quoted_listing(chambers)} look like chambers. Must a coalition win in each?",
            (Choice("A rule for each", {"weights": chambers}), *each),
        )
    if len(table.columns) > 2 and _COUNTER.fullmatch(name_key(candidates[0])):
        raise Question("No column looks like seats or votes. Which holds the weights?", each)
    return candidates[:1]


def choose_names(table: FileTable, weights: Sequence[str], wanted: str | None = None) -> str:
    """Choose the column of names, preferring one of words that are all different."""
    if wanted is not None:
        return str(find_column(table.frame, wanted, "the names"))
    others = [name for name in table.columns if name not in weights]
    if not others:
        raise InputError("Every column is a weight. Leave one for the members' names.")
    worded = [name for name in others if not is_numeric(table.frame[name])]
    return max(worded or others, key=lambda name: table.written[name].dropna().is_unique)


def explain_columns(table: FileTable, names: str, weights: str) -> list[Note]:
    """Note which columns were used.

    The guess matters if another column has as good a claim. Votes have none against seats.
    """
    unused = [name for name in table.columns if name not in (names, weights)]
    if not unused:
        return []
    sentence = (
        f"Names are from {quoted(names)} and weights from {quoted(weights)}; not used: "
        f"{quoted_listing(unused)}."
    )
    rank = _concept_rank(table, weights)
    seats, unnamed = 0, len(_WEIGHT_CONCEPTS)

    def has_claim(name: str) -> bool:
        its_rank = _concept_rank(table, name)
        return its_rank == rank or (rank != seats and its_rank != unnamed)

    rivals = [
        name
        for name in weight_columns(table)
        if name in unused and not _is_derived(_heading(table, name)) and has_claim(name)
    ]
    instead = [Choice(f"Use {quoted(name)}", {"weights": [name]}) for name in rivals[:2]]
    if len(rivals) == 1 and rank in (seats, unnamed):
        instead.append(Choice("A rule for each", {"weights": [weights, *rivals]}))
    return [Note(sentence, "role", matters=bool(rivals), choices=tuple(instead))]
