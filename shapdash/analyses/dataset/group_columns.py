"""Drivers that only say which group of people, or which wave, a row belongs to."""

from shapdash import limits
from shapdash.analyses.dataset.resolve import ResolvedDataset
from shapdash.lexicon import has_word, is_word
from shapdash.notes import Note
from shapdash.words import quoted

_MOST_WORDS = 5
"""A longer header is a question that merely mentions such a word."""


def group_columns(resolved: ResolvedDataset) -> list[str]:
    """List the drivers such as gender or wave, whose gap is the question and not their share."""
    table = resolved.table

    def is_group(name: str) -> bool:
        headers = [h for h in (str(name), table.question(name)) if len(h.split()) <= _MOST_WORDS]
        if any(is_word(header, "gender", "ethnicity", "wave") for header in headers):
            return 1 < table.levels(name) <= limits.SEGMENTS
        # "What is your gender?" is one, but a rating of "Gender equality" is not.
        if any(has_word(header, "gender", "ethnicity") for header in headers):
            most = limits.SEGMENTS if table.kinds[name] == "category" else 2
            return 1 < table.levels(name) <= most
        return False

    return list(filter(is_group, resolved.setup.predictors or ()))


def gap_notes(resolved: ResolvedDataset) -> list[Note]:
    """Say that the first such driver's share does not explain the gap between its groups."""
    return [
        Note(
            f"These shares do not say what accounts for a gap between the groups in "
            f"{quoted(resolved.table.titled(name))}. The Gap page does.",
            "method",
            column=name,
        )
        for name in group_columns(resolved)[:1]
    ]
